//! With the defaults, a clip follows a glTF or Biovision file between its samples.

use crate::support::*;
use boxbone::clip::{Clip, Promise, Rounding};
use boxbone::import::{Animation, Options};
use glam::DVec3;
use serde_json::json;

fn x_at(clip: &Clip, time: f64) -> f32 {
    play(clip, time)[0].translation[0]
}

fn along_x(how: &str, times: &[f32], xs: &[f32]) -> Gltf {
    let values = Vec::from_iter(xs.iter().flat_map(|&x| [x, 0.0, 0.0]));
    Gltf::new(json!([{}])).channel(0, "translation", how, times, &values)
}

/// x is `4t(1 - t)` for a second.
fn arch() -> String {
    along_x("CUBICSPLINE", &[0.0, 1.0], &[0.0, 0.0, 4.0, -4.0, 0.0, 0.0]).text()
}

fn error_on_arch(animation: &Animation) -> f64 {
    let clip = compress(animation);
    let errors = times_to(1.0).map(|t| (f64::from(x_at(&clip, t)) - 4.0 * t * (1.0 - t)).abs());
    errors.fold(0.0, f64::max)
}

#[test]
fn a_wide_turn_between_two_keys_is_steady_and_needs_no_more_samples() {
    for degrees in [30.0, 60.0, 120.0, 175.0] {
        let nodes = json!([{"children": [1]}, {"translation": [0.6, 0, 0]}]);
        let keys = [about_z(0.0), about_z(degrees)].concat();
        let file = Gltf::new(nodes).channel(0, "rotation", "LINEAR", &[0.0, 0.1], &keys);
        let animation = only(read(file.text()));
        assert!(animation.sample_rate <= 30.0);
        let clip = compress(&animation);
        for time in times_to(0.1) {
            let hand = objects(&play(&clip, time), &[-1])[0].transform_point3(DVec3::X * 0.6);
            let (sine, cosine) = (f64::from(degrees) * time * 10.0).to_radians().sin_cos();
            let miss = hand.distance(DVec3::new(cosine, sine, 0.0) * 0.6);
            assert!(miss < 2e-4, "{degrees} degrees at {time}: {miss}");
        }
    }
}

#[test]
fn a_half_turn_between_two_keys_gets_a_sample_that_says_which_way() {
    let keys = [about_z(0.0), about_z(180.0)].concat();
    let file = Gltf::new(json!([{}])).channel(0, "rotation", "LINEAR", &[0.0, 0.1], &keys);
    assert_eq!(only(read(file.text())).sample_count, 3);
}

#[test]
fn a_cut_inside_a_moving_curve_is_a_jump() {
    // At one time, a millisecond apart, and off every frame.
    for [before, after] in [[1.0, 1.0], [0.999, 1.0], [1.0137, 1.0137]] {
        let xs = [0.0, before, 19.0 + after, 21.0];
        let animation = only(read(
            along_x("LINEAR", &[0.0, before, after, 2.0], &xs).text(),
        ));
        assert!(animation.sample_rate <= 240.0 && !animation.misses_promise);
        assert!(after != 1.0 || animation.sample_rate <= 60.0);
        let clip = compress(&animation);
        let is_between_shots = |x: f32| x > before + 1e-3 && x < 18.999 + after;
        assert!(!times_to(2.0).any(|time| is_between_shots(x_at(&clip, time))));
        for (time, x) in [(0.51, 0.51), (1.06, 20.06), (1.51, 20.51)] {
            assert!((x_at(&clip, time) - x).abs() < 1e-3, "{after}: {time}");
        }
    }
}

#[test]
fn a_cut_holds_only_its_own_track() {
    let turns = [0.0, 10.0, 100.0, 110.0].map(about_z).concat();
    let times = [0.0, 1.0, 1.0, 2.0];
    let nodes = json!([{}, {"mesh": 0}]);
    let file = Gltf::new(nodes).slide(0, &[0.0, 2.0]);
    let file = file.channel(0, "rotation", "LINEAR", &times, &turns);
    let file = file.channel(1, "weights", "LINEAR", &times, &[0.0, 0.1, 0.9, 1.0]);
    let mesh = json!([{"primitives": [{"attributes": {}, "targets": [{}]}]}]);
    let clip = compress(&only(read(file.with("/meshes", mesh).text())));
    for time in times_to(2.0) {
        let joint = play(&clip, time)[0];
        let degrees = 2.0 * joint.rotation[2].atan2(joint.rotation[3]).to_degrees();
        let weight = clip.decode_scalar(time, Rounding::Interpolate, 0).unwrap();
        assert!((f64::from(joint.translation[0]) - time).abs() < 1e-3);
        assert!(
            !(10.5..99.5).contains(&degrees) && !(0.11..0.89).contains(&weight),
            "{time}"
        );
    }
}

#[test]
fn a_fast_move_between_two_frames_is_no_cut() {
    let times = Vec::from_iter((0..=30).map(|frame| frame as f32 / 30.0));
    let xs = Vec::from_iter((0..=30).map(|frame| if frame > 15 { 10.0 } else { 0.0 }));
    let clip = compress(&only(read(along_x("LINEAR", &times, &xs).text())));
    assert!((x_at(&clip, 15.5 / 30.0) - 5.0).abs() < 1e-3);
}

#[test]
fn the_rate_rises_only_until_the_curve_is_followed() {
    // Chords at a rate of r miss this curve by 1 / r² metres.
    let with = |change: fn(&mut Options)| only(read_with(arch(), change));
    for (animation, rate, bound) in [
        (with(|_| ()), 60.0, 1e-3),
        (with(|it| it.between = Some(0.01)), 30.0, 0.01),
        (with(|it| it.between = Some(2.5e-4)), 120.0, 2.5e-4),
        (with(|it| it.precision = Some(1e-5)), 120.0, 1e-4),
        (
            with(|it| (it.sample_rate, it.between) = (Some(10.0), Some(1e-3))),
            40.0,
            1e-3,
        ),
    ] {
        assert_eq!(
            (animation.sample_rate, animation.promise),
            (rate, Promise::AnyTime)
        );
        assert!(error_on_arch(&animation) <= bound, "{rate}");
        assert_warns(&animation, &[]);
    }
    assert_eq!(with(|_| ()).starting_rate, 30.0);
}

#[test]
fn a_named_rate_or_no_bound_makes_the_promise_one_about_samples() {
    let changes: [fn(&mut Options); 2] = [
        |it| it.sample_rate = Some(30.0),
        |it| it.between = Some(f64::INFINITY),
    ];
    for change in changes {
        let animation = only(read_with(arch(), change));
        let info = compress(&animation).info();
        assert_eq!((info.sample_rate, info.promise), (30.0, Promise::Samples));
        assert!(error_on_arch(&animation) > 1e-3 && !animation.misses_promise);
    }
}

#[test]
fn a_curve_that_no_rate_follows_still_loads_and_says_where() {
    let file = along_x("CUBICSPLINE", &[0.0, 1.0], &[0.0, 0.0, 4e4, -4e4, 0.0, 0.0]);
    let animation = only(read(file.text()));
    assert!(animation.misses_promise && animation.sample_rate <= 1000.0);
    assert_warns(&animation, &["joint \"node_0\" is "]);
    // The clip states the distance that it does keep.
    let clip = compress(&animation);
    let between = f64::from(clip.info().between.unwrap());
    let miss = |t: f64| (f64::from(x_at(&clip, t)) - 4e4 * t * (1.0 - t)).abs();
    assert!(between > 1e-3 && times_to(1.0).all(|time| miss(time) <= between));
}

#[test]
fn a_biovision_skeleton_of_no_believable_size_gets_its_precision_from_that_size() {
    // A person in centimetres and in metres, a dog in centimetres, and a unit of its own.
    for (height, precision) in [
        (170.0, 0.01),
        (1.7, 1e-4),
        (67.0, 0.01),
        (25.0, 25.0 / 16e3),
    ] {
        let root = format!(
            "ROOT a {{ OFFSET 0 0 0 CHANNELS 1 Xposition JOINT b {{ OFFSET 0 {height} 0 }} }}"
        );
        let animation = only(read(bvh(&root, &["0", "1"])));
        assert_near([compress(&animation).info().precision / precision], [1.0]);
        assert_near([animation.object_shell / precision / 300.0], [1.0]);
    }
}
