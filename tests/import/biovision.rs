//! What a Biovision file means, and how a broken one is reported.

use crate::support::*;
use boxbone::Error::{self, InvalidFile, NoAnimation, UnsupportedFile};
use boxbone::import::{Options, load, load_bytes};
use std::fs;

fn one_joint(channels: &str, frames: &[&str]) -> String {
    bvh(
        &format!("ROOT a {{ OFFSET 1 2 3 CHANNELS {channels} }}"),
        frames,
    )
}

#[test]
fn rotations_multiply_in_the_order_of_the_channels() {
    for (order, expected) in [
        ("Zrotation Xrotation Yrotation", [0.0, 0.0, 1.0]),
        ("Xrotation Zrotation Yrotation", [-1.0, 0.0, 0.0]),
        ("Zrotation Zrotation Xrotation", [0.0, -1.0, 0.0]),
    ] {
        let root =
            format!("ROOT a {{ OFFSET 0 0 0 CHANNELS 3 {order} JOINT b {{ OFFSET 0 1 0 }} }}");
        assert_near(
            position(&only(read(bvh(&root, &["90 90 0"]))), 0, 1),
            expected,
        );
    }
}

#[test]
fn joints_may_have_different_channel_counts() {
    let arm = only(read(ARM));
    assert_eq!(arm.joint_names, ["Hips", "Left Arm", "Épaule"]);
    assert_eq!(arm.parents, [-1, 0, 1]);
    assert_eq!(
        (arm.sample_count, arm.sample_rate, arm.meters_per_unit),
        (3, 30.0, None)
    );
    let translations: Vec<_> = arm.pose(1).iter().map(|joint| joint.translation).collect();
    assert_eq!(
        translations,
        [[1.5, 91.125, -2.0], [0.0, 30.5, 0.0], [25.0, 0.5, -1.5]]
    );
    assert_eq!(arm.rest_pose, arm.pose(0));
}

#[test]
fn a_channel_replaces_only_its_own_component() {
    let joint = only(read(one_joint("3 Zposition Yscale Xposition", &["7 8 9"]))).poses[0];
    assert_eq!(
        (joint.translation, joint.scale),
        ([9.0, 2.0, 7.0], [1.0, 8.0, 1.0])
    );
}

#[test]
fn several_roots_and_names_in_any_script_are_read() {
    let roots = "ROOT 腰 { OFFSET 0 0 0 CHANNELS 1 Xposition JOINT rig:bone{1}{\nOFFSET 0 0 0 } }
        ROOT MOTION\n{ OFFSET 0 0 0 CHANNELS 1 Xposition JOINT { OFFSET 0 0 0 } }";
    let animation = only(read(bvh(roots, &["4 5"])));
    assert_eq!(animation.joint_names, ["腰", "rig:bone{1}", "MOTION", ""]);
    assert_eq!(animation.parents, [-1, 0, -1, 2]);
    assert_eq!(position(&animation, 0, 3), [5.0, 0.0, 0.0]);
}

#[test]
fn signs_stay_continuous_through_whole_turns() {
    let spin = only(read(one_joint(
        "1 Zrotation",
        &["360", "480", "240", "1440"],
    )));
    for (pose, degrees) in spin.poses.iter().zip([0.0, 120.0, 240.0, 360.0]) {
        assert_near(pose.rotation, about_z(degrees));
    }
}

#[test]
fn a_rounded_frame_time_gives_the_rate_that_was_meant() {
    for (written, rate) in [
        (".0083333", 120.0),
        ("0.0083", 120.0),
        ("8.333333e-3", 120.0),
        ("0.033", 30.0),
        ("0.008", 125.0),
        ("0.0333667", 30.0 / 1.001),
        ("0.4", 2.5),
    ] {
        assert_eq!(
            only(read(ARM.replace("0.0333333", written))).sample_rate,
            rate,
            "{written}"
        );
    }
}

#[test]
fn another_rate_takes_frames_or_blends_them() {
    let file = one_joint("2 Xposition Zrotation", &["0 0", "4 80", "6 80", "7 80"]);
    let xs = |rate| {
        Vec::from_iter(
            only(read_at(&file, rate))
                .poses
                .iter()
                .map(|p| p.translation[0]),
        )
    };
    assert_eq!(xs(5.0), [0.0, 6.0]);
    assert_eq!(xs(20.0), [0.0, 2.0, 4.0, 5.0, 6.0, 6.5, 7.0]);
    assert_eq!(xs(10.0 / 3.0), [0.0, 7.0]);
    assert_near(only(read_at(&file, 40.0)).poses[1].rotation, about_z(20.0));
}

#[test]
fn lengths_are_scaled_before_they_are_rounded() {
    let mut options = Options::default();
    options.length_scale = 1e-40;
    let file = one_joint("1 Xposition", &["3e40"]);
    assert_eq!(
        only(load_bytes(file.as_bytes(), None, &options)).poses[0].translation[0],
        3.0
    );
    assert_refused(read(&file), Error::NotFinite, "line 6: ");
    options.length_scale = 0.0;
    assert_refused(
        load_bytes(b"", None, &options),
        Error::InvalidArgument,
        "length scale",
    );
    assert_refused(
        read_at(&file, f64::NAN),
        Error::InvalidArgument,
        "sample rate",
    );
}

#[test]
fn a_fault_is_reported_with_its_line_whatever_the_line_ends() {
    for (from, to, message) in [
        (
            " 3.0 .5",
            " 3.0",
            "line 25: this frame has 14 values, but the hierarchy has 15",
        ),
        (" 3.0 .5", " 3.0\n.5", "line 25: this frame has 14 values"),
        (" 6.0 1.0", "", "line 26: this frame has 13 values"),
        (
            "Frames: 3",
            "Frames: -3",
            "line 22: expected a whole number of frames",
        ),
        (
            "0.0333333",
            "0",
            "line 23: the frame time is 0, so give the sample rate",
        ),
        (
            "0.0333333",
            "-0.1",
            "line 23: expected a frame time above zero",
        ),
        ("400.0", "NaN", "line 25: \"NaN\" is not a finite number"),
        ("400.0", "-1.#IND", "line 25: \"-1.#IND\" is not a number"),
        (
            "1250.5",
            "1,250.5",
            "line 26: \"1,250.5\" is not a number; a comma",
        ),
        ("1250.5", "1,250", "line 26: the comma in \"1,250\" may be"),
        (
            "CHANNELS 3",
            "CHANNELS 4",
            "line 10: expected channel 4 of 4",
        ),
        (
            "CHANNELS 3",
            "CHANNELS 2",
            "line 9: expected OFFSET, CHANNELS, JOINT",
        ),
        (
            "Yposition",
            "Xposition",
            "line 5: joint \"Hips\" has the channel Xposition twice",
        ),
        (
            "OFFSET 0.0 30.5 0.0",
            "",
            "line 19: joint \"Left Arm\" has no OFFSET",
        ),
        (
            "30.5 0.0",
            "30.5 0 OFFSET 0 0 0",
            "line 8: joint \"Left Arm\" has OFFSET twice",
        ),
        ("}\nMOTION", "MOTION", "line 20: expected OFFSET"),
        (
            "}\nMOTION",
            "}}\nMOTION",
            "line 20: expected ROOT or MOTION",
        ),
    ] {
        for line_end in ["\n", "\r\n", "\r", "\r\r\n"] {
            assert_refused(
                read(ARM.replace(from, to).replace('\n', line_end)),
                InvalidFile,
                message,
            );
        }
    }
}

#[test]
fn a_file_without_animation_says_so() {
    let (skeleton, _) = ARM.split_once("MOTION").unwrap();
    for file in [
        skeleton,
        &one_joint("1 Xposition", &[]),
        &one_joint("0", &["", ""]),
    ] {
        assert_refused(read(file), NoAnimation, "no animation");
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    assert_refused(read(" \n"), InvalidFile, "empty");
    assert_refused(read("hello"), UnsupportedFile, "starts with \"hello\"");
    #[cfg(not(feature = "fbx"))]
    assert_refused(read(b"Kaydara FBX Binary  \0"), UnsupportedFile, "`fbx`");
    assert_refused(read("version https://git-lfs"), UnsupportedFile, "Git LFS");
}

#[test]
fn a_path_names_the_animation_and_every_failure() {
    let folder = scratch("paths");
    let (path, options) = (folder.join("take 1.BVH"), Options::default());
    assert_refused(
        load(&path, &options),
        Error::Io,
        "take 1.BVH: cannot be read",
    );
    assert_refused(
        load(&folder, &options),
        Error::Io,
        "paths: not a regular file",
    );
    fs::write(&path, ARM).unwrap();
    assert_eq!(only(load(&path, &options)).name, "take 1");
    fs::write(&path, ARM.replace("400.0", "x")).unwrap();
    let error = load(&path, &options).unwrap_err();
    assert_eq!(
        (error.path(), error.line()),
        (Some(path.as_path()), Some(25))
    );
}
