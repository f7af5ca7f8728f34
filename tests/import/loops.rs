//! `wrap` alone makes a seamless loop.

use crate::support::*;
use boxbone::clip::{Looping, RootMotion, RootMotionOptions};
use boxbone::import::Animation;
use glam::{Quat, Vec3};
use serde_json::json;
use std::f32::consts::TAU;

fn wrapped(file: impl AsRef<[u8]>) -> Animation {
    only(read_with(file, |it| it.looping = Looping::Wrap))
}

#[test]
fn a_repeated_end_is_dropped_from_a_loop_and_only_from_that() {
    let closed = sliding_through(&[0, 1, 2, 1, 0]);
    assert_eq!(only(read(&closed)).sample_count, 5);
    for dropped in [
        wrapped(&closed),
        only(read_with(&closed, |it| it.drop_repeated_end = true)),
    ] {
        assert_eq!(track(&dropped, 0), [0.0, 1.0, 2.0, 1.0]);
        assert_warns(&dropped, &[]);
    }
}

#[test]
fn a_loop_that_is_open_or_still_keeps_every_sample() {
    for xs in [[0, 1, 2, 1], [3; 4]] {
        let animation = wrapped(sliding_through(&xs));
        assert_eq!(animation.sample_count, 4);
        assert_warns(&animation, &[]);
    }
}

/// Hips that are at `hips(share of the cycle)`, and a crank that goes round once. There are
/// `keys` at 24 Hz from frame `first`, and a cycle takes 24 frames.
fn cycle(first: u16, keys: u16, hips: impl Fn(f32) -> (Quat, Vec3)) -> Gltf {
    let nodes = json!([{"name": "hips", "children": [1]}, {"name": "crank", "translation": [0, -0.5, 0], "children": [3]}, {"name": "camera"}, {"name": "handle", "translation": [0.3, 0, 0]}]);
    let times = Vec::from_iter((first..first + keys).map(|frame| f32::from(frame) / 24.0));
    let shares = || (0..keys).map(|key| f32::from(key) / 24.0);
    let turns = Vec::from_iter(shares().flat_map(|share| hips(share).0.to_array()));
    let places = Vec::from_iter(shares().flat_map(|share| hips(share).1.to_array()));
    let cranks = Vec::from_iter(shares().flat_map(|share| about_z(360.0 * share)));
    Gltf::new(nodes)
        .channel(0, "rotation", "LINEAR", &times, &turns)
        .channel(0, "translation", "LINEAR", &times, &places)
        .channel(1, "rotation", "LINEAR", &times, &cranks)
}

/// The crank turns by 15° in every frame of two and a half cycles.
#[track_caller]
fn assert_no_pause(animation: &Animation) {
    let clip = compress(animation);
    let crank = |frame: u32| Quat::from_array(play(&clip, f64::from(frame) / 24.0)[1].rotation);
    for frame in 0..60 {
        let step = crank(frame).angle_between(crank(frame + 1)).to_degrees();
        assert!((step - 15.0).abs() < 0.3, "{step}° after frame {frame}");
    }
}

/// The root motion of so many cycles.
fn motion(animation: &Animation, cycles: f64, options: &RootMotionOptions) -> boxbone::Transform {
    let motion = RootMotion::new(
        &animation.to_skeleton().unwrap(),
        &compress(animation),
        0,
        options,
    );
    motion.unwrap().between(0.0, cycles).unwrap()
}

fn stride(share: f32) -> (Quat, Vec3) {
    let sway = Quat::from_rotation_y(0.1 * (TAU * share).sin());
    (
        sway,
        Vec3::new(0.0, 1.0, 2.0 * share + 0.1 * (TAU * share).sin()),
    )
}

#[test]
fn a_loop_has_no_pause_wherever_its_keys_start_and_whether_or_not_its_end_repeats() {
    for (first, keys) in [(0, 25), (1, 25), (1, 24), (100, 25)] {
        let animation = wrapped(cycle(first, keys, |_| (Quat::IDENTITY, Vec3::Y)).text());
        assert_no_pause(&animation);
        assert_warns(&animation, &[]);
    }
}

#[test]
fn a_trimmed_loop_counts_its_range_from_time_zero() {
    let file = cycle(1, 40, |_| (Quat::IDENTITY, Vec3::Y)).text();
    for start in [0.0, 1.0 / 24.0] {
        let range = (Looping::Wrap, start, Some(25.0 / 24.0));
        assert_no_pause(&only(read_with(&file, |it| {
            (it.looping, it.trim_start, it.trim_end) = range
        })));
    }
}

#[test]
fn a_loop_that_travels_has_no_pause_and_keeps_its_distance() {
    // A camera beside it need not loop.
    let files = [
        cycle(0, 25, stride),
        cycle(1, 25, stride).slide(2, &[0.5, 25.0 / 24.0]),
    ];
    for animation in files.map(|file| wrapped(file.text())) {
        assert_no_pause(&animation);
        assert_warns(&animation, &[]);
        let moved = motion(&animation, 10.0, &RootMotionOptions::default());
        assert_within(moved.translation, [0.0, 0.0, 20.0], 1e-3);
        assert_within(moved.rotation, [0.0, 0.0, 0.0, 1.0], 1e-5);
    }
}

#[test]
fn so_does_one_that_creeps_climbs_turns_or_only_sways() {
    let mut every_axis = RootMotionOptions::default();
    every_axis.along = [true; 3];
    for step in [Vec3::Z * 0.02, Vec3::new(0.0, 0.4, 0.6), Vec3::ZERO] {
        let hips = |share: f32| {
            (
                Quat::IDENTITY,
                step * share + Vec3::X * 0.2 * (TAU * share).sin(),
            )
        };
        let animation = wrapped(cycle(0, 25, hips).text());
        assert_no_pause(&animation);
        assert_within(
            motion(&animation, 10.0, &every_axis).translation,
            (step * 10.0).into(),
            1e-4,
        );
    }

    let round_a_circle = |share: f32| {
        let heading = Quat::from_rotation_y(TAU / 4.0 * share);
        (heading, Vec3::Y + heading * Vec3::X * 3.0)
    };
    let animation = wrapped(cycle(0, 25, round_a_circle).text());
    assert_no_pause(&animation);
    assert_within(
        motion(&animation, 4.0, &every_axis).translation,
        [0.0; 3],
        1e-3,
    );
}

#[test]
fn a_loop_that_travels_and_does_not_repeat_its_first_pose_is_warned_of() {
    let animation = wrapped(cycle(0, 24, |share| (Quat::IDENTITY, Vec3::Z * 24.0 * share)).text());
    assert_no_pause(&animation);
    assert_warns(&animation, &["the root \"hips\" travels 23.000 m"]);
}
