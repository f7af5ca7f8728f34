//! With no rate given, a compressed clip passes through the file's own keys.

use crate::support::*;
use boxbone::Transform;
use boxbone::clip::Rounding;
use boxbone::import::{Animation, Options, Source};
use glam::{Mat4, Quat, Vec3};

/// In metres: the default precision, and a tenth for the rounding of the keys' times.
const BOUND: f32 = 0.11e-3;

/// The largest error at the keys of a file's first channel, which must drive its root. The keys are
/// read from the buffer here. One within 0.6 ms of a sample is judged at that sample.
fn error_at_keys(file: &Gltf) -> f32 {
    let animation = only(read(file.text()));
    let (rate, clip) = (animation.sample_rate, compress(&animation));
    let (times, values) = (file.accessor(0), file.accessor(1));
    let (path, width) = match file.json["animations"][0]["channels"][0]["target"]["path"].as_str() {
        Some("rotation") => (0, 4),
        Some("translation") => (1, 3),
        _ => (2, 3),
    };
    let keys = times.iter().zip(values.chunks(values.len() / times.len()));
    let errors = keys.map(|(&time, key)| {
        // A cubic key has a tangent on each side of its value.
        let key = &key[(key.len() - width) / 2..][..width];
        let mut wanted = animation.rest_pose.clone();
        let root = &mut wanted[0];
        [
            &mut root.rotation[..],
            &mut root.translation,
            &mut root.scale,
        ][path]
            .copy_from_slice(key);

        let (time, mut found) = (f64::from(time), wanted.clone());
        let nearest = (time * rate).round() / rate;
        let time = if (nearest - time).abs() <= 6e-4 {
            nearest
        } else {
            time
        };
        clip.decode(time, Rounding::Interpolate, &mut found)
            .unwrap();
        let pairs = shell_of_chain(&wanted)
            .into_iter()
            .zip(shell_of_chain(&found));
        pairs.map(|(a, b)| a.distance(b)).fold(0.0, f32::max)
    });
    errors.fold(0.0, f32::max)
}

/// Points 3 cm along each joint's axes, where each joint hangs from the one before.
fn shell_of_chain(pose: &[Transform]) -> Vec<Vec3> {
    let mut object = Mat4::IDENTITY;
    let points = pose.iter().flat_map(|joint| {
        let rotation = Quat::from_array(joint.rotation).normalize();
        object *= Mat4::from_scale_rotation_translation(
            joint.scale.into(),
            rotation,
            joint.translation.into(),
        );
        Vec3::AXES.map(|axis| object.transform_point3(axis * 0.03))
    });
    points.collect()
}

/// A node that jumps 5 cm from each key to the next.
fn shaking(times: &[f32]) -> Gltf {
    let values = (0..times.len()).flat_map(|key| [0.05 * (key % 2) as f32, 0.0, 0.0]);
    let file = Gltf::new(serde_json::json!([{}]));
    file.channel(0, "translation", "LINEAR", times, &Vec::from_iter(values))
}

fn timing(animation: &Animation) -> (f64, usize) {
    (animation.sample_rate, animation.sample_count)
}

#[test]
fn sparse_rounded_short_stepped_and_cubic_keys_are_all_met() {
    for (name, expected) in [
        ("sparse_24.gltf", (24.0, 25)),
        ("rounded_60.gltf", (60.0, 61)),
        ("short_move.gltf", (100.0, 12)),
        ("step_end.gltf", (24.0, 26)),
        ("cubic_10.gltf", (330.0, 133)),
    ] {
        let file = Gltf::parse(&case(name));
        let animation = only(read(file.text()));
        assert_eq!(timing(&animation), expected, "{name}");
        assert_warns(&animation, &[]);
        let error = error_at_keys(&file);
        assert!(error <= BOUND, "{name}: {error} m");
    }
}

#[test]
fn times_rounded_to_milliseconds_keep_their_rate() {
    for rate in [24.0, 30.0, 60.0, 90.0, 120.0, 240.0] {
        let times = (0..100).map(|key| ((f64::from(key) / rate * 1e3).round() / 1e3) as f32);
        let file = shaking(&Vec::from_iter(times));
        assert_eq!(timing(&only(read(file.text()))), (rate, 100));
        assert!(error_at_keys(&file) <= BOUND, "{rate} Hz");
    }
}

#[test]
fn times_cut_down_to_milliseconds_keep_their_rate_with_a_warning() {
    let times = Vec::from_iter((0..100).map(|key| (key * 1000 / 60) as f32 / 1e3));
    let animation = only(read(shaking(&times).text()));
    assert_eq!(timing(&animation), (60.0, 100));
    assert_eq!(track(&animation, 0), [0.0, 0.05].repeat(50));
    assert_warns(&animation, &["up to 0.7 ms from 60.00 Hz"]);
}

#[test]
fn sparse_keys_between_ntsc_frames_are_met() {
    let frames = [0.5, 17.5, 230.5, 501.5, 1002.5, 1777.5];
    let file = shaking(&frames.map(|frame| (frame * 1.001 / 24.0) as f32));
    assert_eq!(only(read(file.text())).sample_rate, 48.0 / 1.001);
    assert!(error_at_keys(&file) <= BOUND);
}

#[test]
fn times_summed_in_floats_keep_their_rate() {
    for (rate, count) in [(30.0, 300), (60.0, 20_000)] {
        let times = std::iter::successors(Some(0.0f32), |time| Some(time + 1.0 / rate));
        let animation = only(read(shaking(&Vec::from_iter(times.take(count))).text()));
        assert_eq!(timing(&animation), (rate.into(), count));
        for (key, x) in track(&animation, 0).into_iter().enumerate() {
            assert!((x - 0.05 * (key % 2) as f32).abs() < 1e-5, "key {key}: {x}");
        }
    }
}

#[test]
fn a_late_first_key_gets_a_multiple_of_the_rate_or_is_trimmed_to() {
    let times = Vec::from_iter((0..20).map(|key| (0.5 + key as f32) / 30.0));
    let file = shaking(&times);
    assert_eq!(timing(&only(read(file.text()))), (60.0, 40));
    assert!(error_at_keys(&file) <= BOUND);
    let trimmed = only(read_with(file.text(), |it| it.trim_to_first_key = true));
    assert_eq!(timing(&trimmed), (30.0, 20));
    assert_near([track(&trimmed, 0)[19]], [0.05]);
}

#[test]
fn keys_that_fit_no_rate_are_never_sampled_thinly_and_the_last_ends_the_clip() {
    let times = Vec::from_iter((0..60).map(|key| key as f32 * 0.0137 + (key as f32).sin() * 0.004));
    let animation = only(read(Gltf::sliding(&times).text()));
    let shortest = times
        .windows(2)
        .map(|pair| pair[1] - pair[0])
        .fold(1.0, f32::min);
    assert!(animation.sample_rate * f64::from(shortest) >= 1.0);
    assert_near([animation.duration() as f32], [times[59]]);
    assert_near([*track(&animation, 0).last().unwrap()], [times[59]]);
    assert_warns(&animation, &[]);
}

#[test]
fn a_named_rate_is_kept_and_a_least_rate_multiplies() {
    let file = case("sparse_24.gltf");
    assert_eq!(timing(&only(read_at(&file, 30.0))), (30.0, 31));
    for (least, expected) in [(10.0, (24.0, 25)), (48.0, (48.0, 49)), (50.0, (72.0, 73))] {
        let animation = only(read_with(&file, |it| it.min_sample_rate = Some(least)));
        assert_eq!(timing(&animation), expected);
    }
}

#[test]
fn a_trace_visits_the_keys_the_samples_and_what_lies_between() {
    let mut options = Options::default();
    options.sample_rate = Some(1.0);
    let file = Gltf::sliding(&[0.0, 0.25, 2.0]).text();
    let source = Source::from_bytes(file.as_bytes(), None, &options).unwrap();
    let (mut marked, mut between) = (Vec::new(), 0);
    let traced = source.trace(0, &options, |moment| {
        assert_near([moment.pose[0].translation[0]], [moment.time as f32]);
        match (moment.is_key, moment.is_sample) {
            (false, false) => between += 1,
            (is_key, is_sample) => marked.push((moment.time, is_key, is_sample)),
        }
    });
    traced.unwrap();
    let expected = [
        (0.0, true, true),
        (0.25, true, false),
        (1.0, false, true),
        (2.0, true, true),
    ];
    assert_eq!((&marked[..], between), (&expected[..], 9));
    assert_eq!(
        source.sample(1, &options).unwrap_err().kind(),
        boxbone::Error::OutOfRange
    );
}
