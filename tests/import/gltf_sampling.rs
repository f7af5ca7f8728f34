//! Keys, accessors and rates.

use crate::support::*;
use boxbone::{Stepped, import::Animation};
use serde_json::json;

fn xs(animation: &Animation) -> Vec<f32> {
    track(animation, 0)
}

fn moving(how: &str, times: &[f32], xs: &[f32]) -> Gltf {
    let values: Vec<f32> = xs.iter().flat_map(|&x| [x, 0.0, 0.0]).collect();
    Gltf::new(json!([{"scale": [1, -2, 3]}])).channel(0, "translation", how, times, &values)
}

#[test]
fn linear_keys_blend_and_the_first_holds_before_its_time() {
    let animation = only(read_at(
        moving("LINEAR", &[1.0, 2.0], &[4.0, 8.0]).text(),
        2.0,
    ));
    assert_eq!(xs(&animation), [4.0, 4.0, 4.0, 6.0, 8.0]);
    assert_eq!(animation.poses[4].scale, [1.0, -2.0, 3.0]);
    assert_eq!(
        (animation.stepped[0], animation.duration()),
        (Stepped::NONE, 2.0)
    );
}

#[test]
fn a_step_lands_on_its_sample_although_its_time_is_rounded_up() {
    for frame in [1, 9002] {
        let time = (frame as f64 / 30.0) as f32;
        assert!(f64::from(time) > frame as f64 / 30.0);
        let animation = only(read_at(
            moving("STEP", &[0.0, time], &[1.0, 2.0]).text(),
            30.0,
        ));
        assert_eq!(xs(&animation)[frame - 1..], [1.0, 2.0]);
        assert_eq!(animation.stepped, [Stepped::TRANSLATION]);
    }
}

#[test]
fn a_cubic_spline_reproduces_a_cubic() {
    // x = t³ + t has the slopes 1 and 13 at the keys. The outer tangents are unused.
    let file = moving(
        "CUBICSPLINE",
        &[0.0, 2.0],
        &[99.0, 0.0, 1.0, 13.0, 10.0, 99.0],
    );
    assert_eq!(
        xs(&only(read_at(file.text(), 2.0))),
        [0.0, 0.625, 2.0, 4.875, 10.0]
    );
}

#[test]
fn rotations_turn_evenly_along_the_shorter_arc() {
    let keys = [about_z(0.0), about_z(120.0).map(|part| -2.0 * part)].concat();
    let file = Gltf::new(json!([{}])).channel(0, "rotation", "LINEAR", &[0.0, 1.0], &keys);
    let animation = only(read_at(file.text(), 4.0));
    for (sample, degrees) in [0.0, 30.0, 60.0, 90.0, 120.0].into_iter().enumerate() {
        assert_near(animation.poses[sample].rotation, about_z(degrees));
    }
}

#[test]
fn a_channel_without_a_node_only_lengthens_the_animation() {
    let file = Gltf::sliding(&[0.0]).slide(0, &[0.0, 2.0]);
    let file = file.with(
        "/animations/0/channels/1/target",
        json!({"path": "pointer"}),
    );
    assert_eq!(xs(&only(read_at(file.text(), 1.0))), [0.0; 3]);
}

#[test]
fn the_rate_is_the_one_that_the_keys_have() {
    let frames = |rate: f64, frames: &[u32]| {
        Vec::from_iter(frames.iter().map(|&f| (f64::from(f) / rate) as f32))
    };
    let ntsc = 30.0 / 1.001;
    for (times, rate, count) in [
        (frames(24.0, &[1, 2, 3, 10]), 24.0, 11),
        (frames(12.5, &[0, 1, 2, 3]), 12.5, 4),
        (frames(ntsc, &[0, 1, 2, 100]), ntsc, 101),
        (frames(500.0, &[0, 1, 2, 3]), 500.0, 4),
        (frames(120.0, &[0, 30_000, 30_001, 30_002]), 120.0, 30_003),
        (vec![0.0, 1.0, 2.0], 30.0, 61),
        (vec![0.0, 0.05, 0.13, 1.0], 100.0, 101),
        (vec![0.0, 0.499, 0.5, 1.0], 30.0, 31),
        (vec![0.0], 30.0, 1),
    ] {
        let animation = only(read(Gltf::sliding(&times).text()));
        assert!(
            (animation.sample_rate - rate).abs() < 1e-5,
            "{times:?}: {}",
            animation.sample_rate
        );
        assert_eq!(animation.sample_count, count, "{times:?}");
    }
}

#[test]
fn sparse_keys_take_the_rate_of_the_file_when_they_fit_it() {
    let file = Gltf::sliding(&[0.0, 0.125])
        .next_animation()
        .slide(0, &[0.0, 1.0 / 24.0]);
    let animations = read(file.next_animation().slide(0, &[0.0, 0.7]).text()).unwrap();
    assert_eq!(
        Vec::from_iter(animations.iter().map(|a| a.sample_rate)),
        [24.0, 24.0, 30.0]
    );
}

#[test]
fn normalised_integers_span_their_range() {
    let cases: [(u32, &[u8], [f32; 3]); 4] = [
        (5120, &[127, 0x80, 0], [1.0, -1.0, 0.0]),
        (5121, &[255, 51, 0], [1.0, 0.2, 0.0]),
        (5122, &[0xff, 0x7f, 0, 0x80, 0, 0], [1.0, -1.0, 0.0]),
        (5123, &[0xff, 0xff, 0x33, 0x33, 0, 0], [1.0, 0.2, 0.0]),
    ];
    for (code, bytes, expected) in cases {
        let mut file = Gltf::sliding(&[0.0]);
        let view = file.view(bytes);
        file.json["accessors"][1] = json!({
            "bufferView": view, "componentType": code, "normalized": true, "count": 1, "type": "VEC3",
        });
        assert_eq!(only(read(file.text())).poses[0].translation, expected);
    }
}

#[test]
fn strides_and_offsets_pick_out_interleaved_values() {
    let file = moving("LINEAR", &[0.0, 1.0], &[1.0, 2.0, 3.0, 4.0])
        .with("/accessors/1/count", json!(2))
        .with("/accessors/1/byteOffset", json!(12))
        .with("/bufferViews/1/byteStride", json!(24));
    assert_eq!(xs(&only(read_at(file.text(), 1.0))), [2.0, 4.0]);
}

#[test]
fn sparse_values_replace_dense_ones_or_zeros() {
    let indices: [(u32, &[u8]); 3] = [
        (5121, &[1, 3]),
        (5123, &[1, 0, 3, 0]),
        (5125, &[1, 0, 0, 0, 3, 0, 0, 0]),
    ];
    for (code, indices) in indices {
        let mut file = Gltf::sliding(&[0.0, 1.0, 2.0, 3.0]);
        let values = [7.0f32, 0.0, 0.0, 9.0, 0.0, 0.0]
            .map(f32::to_le_bytes)
            .concat();
        let (indices, values) = (file.view(indices), file.view(&values));
        file.json["accessors"][1]["sparse"] = json!({
            "count": 2,
            "indices": {"bufferView": indices, "componentType": code},
            "values": {"bufferView": values},
        });
        assert_eq!(xs(&only(read_at(file.text(), 1.0))), [0.0, 7.0, 2.0, 9.0]);
        let file = file.with("/accessors/1/bufferView", json!(null));
        assert_eq!(xs(&only(read_at(file.text(), 1.0))), [0.0, 7.0, 0.0, 9.0]);
    }
}

#[test]
fn morph_weights_become_scalar_tracks() {
    let nodes = json!([{"name": "a", "mesh": 0}, {"name": "b", "mesh": 0, "weights": [7, 8]}]);
    let mesh = json!({
        "primitives": [{"targets": [{}, {}]}], "weights": [5, 6], "extras": {"targetNames": ["smile"]},
    });
    // Per key: both tangents in, both values, both tangents out.
    let cubic = [0., 0., 0., 4., 8., 0., 0., 0., 2., 0., 0., 0.];
    let file = Gltf::new(nodes)
        .with("/meshes", json!([mesh]))
        .channel(1, "weights", "STEP", &[0.0, 1.0], &[0.0, 1.0, 2.0, 3.0])
        .next_animation()
        .channel(0, "weights", "CUBICSPLINE", &[0.0, 1.0], &cubic);
    let [stepped, smooth] = read_at(file.text(), 2.0).unwrap().try_into().unwrap();
    assert_eq!(stepped.joint_count(), 0);
    assert_eq!(stepped.scalar_names, ["a/smile", "a/1", "b/smile", "b/1"]);
    assert_eq!(
        stepped.scalars,
        [5., 6., 0., 1., 5., 6., 0., 1., 5., 6., 2., 3.]
    );
    assert_eq!(stepped.stepped_scalars, [false, false, true, true]);
    assert_eq!(
        smooth.scalars,
        [0., 4., 7., 8., 2., 2., 7., 8., 2., 0., 7., 8.]
    );
}
