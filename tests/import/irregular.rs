//! Files that other programs open are read, with a warning where they are irregular.

use crate::support::*;
use boxbone::Error::{InvalidFile, NoAnimation};
use serde_json::json;

#[test]
fn the_rows_count_for_more_than_the_header() {
    for (name, expected, warning) in [
        (
            "one_more_frame.bvh",
            &[0.0, 1.0, 2.0][..],
            "says 2 frames, but the file has 3",
        ),
        (
            "one_less_frame.bvh",
            &[0.0, 1.0],
            "says 3 frames, but the file has 2",
        ),
        (
            "spare_column.bvh",
            &[0.0, 1.0],
            "line 19: this frame has 10 values",
        ),
    ] {
        let animation = only(read(case(name)));
        assert_eq!(track(&animation, 0), expected, "{name}");
        assert_near(animation.pose(1)[0].rotation, about_z(90.0));
        assert_warns(&animation, &[warning]);
    }
    let none_stated = only(read(ARM.replace("Frames: 3", "Frames: 0")));
    assert_eq!(none_stated.poses, only(read(ARM)).poses);
}

#[test]
fn frames_that_share_a_row_are_not_taken_for_spare_values() {
    let root = "ROOT a { OFFSET 0 0 0 CHANNELS 2 Xposition Yposition }";
    let file = bvh(root, &["1 2 3 4"]).replace("Frames: 1", "Frames: 2");
    assert_refused(read(file), InvalidFile, "line 6: this frame has 4 values");
}

#[test]
fn a_frame_time_of_zero_needs_a_rate_unless_there_is_one_frame() {
    let file = case("frame_time_zero.bvh");
    assert_refused(read(&file), InvalidFile, "give the sample rate");
    let animation = only(read_at(&file, 50.0));
    assert_eq!(
        (animation.sample_rate, track(&animation, 0)),
        (50.0, vec![0.0, 1.0])
    );
    assert_warns(&animation, &["the frame time is 0"]);

    let pose = bvh("ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition }", &["7"]).replace("0.1", "0");
    assert_eq!(track(&only(read(pose)), 0), [7.0]);
}

#[test]
fn a_pointer_to_a_nodes_rotation_is_that_rotation() {
    let animation = only(read(case("pointer_node.gltf")));
    assert_near(animation.pose(24)[0].rotation, about_z(1f32.to_degrees()));
    assert_warns(&animation, &[]);
}

fn pointing(file: Gltf, channel: usize, pointer: &str) -> Gltf {
    let extensions = json!({"KHR_animation_pointer": {"pointer": pointer}});
    let target = json!({"path": "pointer", "extensions": extensions});
    file.with(&format!("/animations/0/channels/{channel}/target"), target)
}

#[test]
fn pointers_give_what_plain_targets_give() {
    let mut file = Gltf::wave().with("/extensionsRequired", json!(["KHR_animation_pointer"]));
    for channel in 0..4 {
        let target = &file.json["animations"][0]["channels"][channel]["target"];
        let pointer = format!(
            "/nodes/{}/{}",
            target["node"],
            target["path"].as_str().unwrap()
        );
        file = pointing(file, channel, &pointer);
    }
    assert_eq!(only(read(file.text())), only(read(WAVE)));
}

#[test]
fn a_pointer_may_drive_one_weight() {
    let mesh = json!({"primitives": [{"targets": [{}, {}]}], "weights": [5, 6]});
    let file = Gltf::new(json!([{"mesh": 0}]))
        .with("/meshes", json!([mesh]))
        .channel(0, "weights", "LINEAR", &[0.0, 1.0], &[0.0, 1.0]);
    let driving = |pointer| read_at(pointing(file.clone(), 0, pointer).text(), 2.0);
    assert_eq!(
        only(driving("/nodes/0/weights/1")).scalars,
        [5., 0., 5., 0.5, 5., 1.]
    );
    assert_refused(driving("/nodes/0/weights/2"), InvalidFile, "node 0 has 2");
    assert_refused(
        driving("/nodes/4/weights/0"),
        InvalidFile,
        "node 4 does not exist",
    );
    assert_refused(
        driving("/materials/0/alphaCutoff"),
        NoAnimation,
        "no animation",
    );
}

#[test]
fn a_channel_on_anything_else_is_left_out_and_does_not_set_the_rate() {
    for (name, warning) in [
        (
            "pointer_material.gltf",
            "channel 1 drives \"/materials/0/alphaCutoff\"",
        ),
        ("unknown_path.gltf", "channel 1 drives \"visibility\""),
    ] {
        let animation = only(read(case(name)));
        assert_eq!(animation.sample_rate, 24.0);
        for (sample, x) in track(&animation, 0).into_iter().take(25).enumerate() {
            assert_near([x], [0.1 * (sample % 2) as f32]);
        }
        assert_warns(&animation, &[warning]);
    }
    let meshless = only(read(Gltf::wave().with("/nodes/3/mesh", json!(null)).text()));
    assert_warns(&meshless, &["the weights of node 3, which has no mesh"]);
}

#[test]
fn an_animation_with_a_key_before_zero_starts_there() {
    let [good, early] = read(case("negative_time.gltf"))
        .unwrap()
        .try_into()
        .unwrap();
    assert_warns(&good, &[]);
    assert_warns(&early, &["its first key is at -0.125 s"]);
    assert_eq!((good.duration(), early.duration()), (1.0, 1.125));
    let xs = track(&early, 0);
    assert_eq!([xs[0], xs[3], xs[15], xs[27]], [0.0, 0.0, 0.5, 1.0]);
}

#[test]
fn a_repeated_channel_is_read_once_and_warned_of_only_if_it_differs() {
    let same = only(read(case("repeated_channel.gltf")));
    assert_eq!(track(&same, 0)[15], 0.5);
    assert_warns(&same, &[]);

    let file = Gltf::sliding(&[0.0, 1.0]).channel(0, "translation", "STEP", &[0.0], &[9.0; 3]);
    let different = only(read(file.text()));
    assert_eq!(different.poses, same.poses);
    assert_warns(&different, &["channels 0 and 1 drive one target"]);
}

#[test]
fn many_faults_of_one_kind_make_one_warning() {
    let stray = |file: Gltf, _| file.channel(0, "colour", "STEP", &[0.0], &[0.0; 3]);
    let file = (0..50).fold(Gltf::sliding(&[0.0]), stray);
    assert_warns(&only(read(file.text())), &["(and 49 more like it)"]);
}
