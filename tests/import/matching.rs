//! Which of a file's joints are a skeleton's, and skeletons with more joints and with fewer.

use crate::support::*;
use boxbone::Error::{InvalidArgument, InvalidParents};
use boxbone::import::{Animation, Options, Source};
use glam::{Mat4, Vec3};
use serde_json::json;
use std::sync::Arc;

/// Hips, with a spine that carries a head, and then a tail.
fn skeleton() -> Arc<Animation> {
    let joints = "HIERARCHY ROOT Hips { OFFSET 0 9 0
        JOINT Spine { OFFSET 0 2 0 JOINT Head { OFFSET 0 3 0 } } JOINT Tail { OFFSET 0 0 -4 } }";
    Arc::new(only(read_with(joints, |it| it.skeleton_only = true)))
}

fn mapped(roots: &str, frame: &str) -> Imported {
    read_with(bvh(roots, &[frame]), |it| it.skeleton = Some(skeleton()))
}

#[test]
fn joints_are_matched_by_name_in_any_order_namespace_and_spelling() {
    let roots =
        "ROOT rig:Hips { OFFSET 0 8 0 JOINT rig:_tail { OFFSET 0 0 -4 CHANNELS 1 Xposition }
        JOINT rig:Spine { OFFSET 0 2 0 JOINT rig:Head { OFFSET 0 3 0 CHANNELS 1 Xposition } } }";
    let animation = only(mapped(roots, "5 6"));
    assert_eq!(animation.joint_names, ["Hips", "Spine", "Head", "Tail"]);
    assert_eq!(animation.parents, [-1, 0, 1, 0]);
    assert_eq!(animation.rest_pose, skeleton().rest_pose);
    assert_eq!(position(&animation, 0, 2), [6.0, 13.0, 0.0]);
    assert_eq!(position(&animation, 0, 3), [5.0, 8.0, -4.0]);
    assert_warns(&animation, &[]);
}

#[test]
fn a_missing_joint_rests_and_a_spare_one_still_moves_its_children() {
    let roots = "ROOT Reference { OFFSET 1 0 0 CHANNELS 1 Zrotation
        JOINT Hips { OFFSET 0 8 0 JOINT Head { OFFSET 0 7 0 JOINT Hat { OFFSET 0 1 0 } } } }";
    let animation = only(mapped(roots, "90"));
    assert_near(position(&animation, 0, 0), [-7.0, 0.0, 0.0]);
    assert_near(animation.pose(0)[2].translation, [0.0, 5.0, 0.0]);
    assert_eq!(animation.pose(0)[3], skeleton().rest_pose[3]);
    let warnings = [
        "missing from the file stay at rest: \"Spine\", \"Tail\"",
        "are left out: \"Hat\"",
        "keep their place in object space: \"Head\"",
    ];
    assert_warns(&animation, &warnings);
}

#[test]
fn a_skeleton_in_another_unit_is_scaled() {
    let in_centimetres = only(read_with(WAVE, |it| it.length_scale = 100.0));
    let onto = Some(Arc::new(in_centimetres));
    let (animation, plain) = (
        only(read_with(WAVE, |it| it.skeleton = onto)),
        only(read(WAVE)),
    );
    assert_eq!(animation.poses, plain.poses);
    for (found, wanted) in animation.rest_pose.iter().zip(&plain.rest_pose) {
        assert_near(found.translation, wanted.translation);
    }
}

#[test]
fn a_skeleton_that_is_foreign_or_unsound_is_refused() {
    let foreign = mapped("ROOT Wheel { OFFSET 0 0 0 CHANNELS 1 Xposition }", "0");
    assert_refused(foreign, InvalidArgument, "none of its joints (\"Wheel\")");
    let changed = |change: fn(&mut Animation)| {
        let mut unsound = skeleton();
        change(Arc::make_mut(&mut unsound));
        read_with(ARM, |it| it.skeleton = Some(unsound))
    };
    assert_refused(changed(|it| it.parents[1] = 2), InvalidParents, "parent");
    assert_refused(
        changed(|it| it.rest_pose.clear()),
        InvalidArgument,
        "rest transform",
    );
}

/// A chain along y, in which joint `i` turns by `i` degrees.
fn chain(names: &[String]) -> String {
    let joints = names
        .iter()
        .map(|name| format!("{name} {{ OFFSET 0 1 0 CHANNELS 1 Zrotation\n"));
    let frame = Vec::from_iter((0..names.len()).map(|turn| turn.to_string())).join(" ");
    let roots = format!(
        "ROOT {}{}",
        Vec::from_iter(joints).join("JOINT "),
        "}".repeat(names.len())
    );
    bvh(&roots, &[&frame])
}

#[test]
fn a_prefix_that_the_joints_share_is_left_out_however_it_is_joined() {
    let prefixes = [
        "",
        "mixamorig:",
        "mixamorig1_",
        "mixamorig",
        "Bip01 ",
        "Bip001",
        "DEF-",
        "rig.",
        "a|b|",
        "骨",
    ];
    // The second set starts alike even without a prefix, and the third has no capitals.
    for names in [
        ["Hips", "Spine", "Neck"],
        ["Hips", "Head", "HeadTop"],
        ["hips", "spine", "neck"],
    ] {
        let with = |prefix: &str| names.map(|name| format!("{prefix}{name}"));
        for (ours, theirs) in prefixes
            .iter()
            .flat_map(|ours| prefixes.map(|theirs| (ours, theirs)))
        {
            let skeleton = skeleton_of(chain(&with(ours)));
            let animation = read_onto(chain(&with(theirs)[..]), &skeleton);
            let animation = animation
                .unwrap_or_else(|error| panic!("{error}"))
                .remove(0);
            assert_eq!(animation.joint_names, with(ours));
            assert_near(animation.pose(0)[2].rotation, about_z(2.0));
            assert_warns(&animation, &[]);
        }
    }
}

#[test]
fn a_side_or_a_body_part_is_no_prefix() {
    let of = |names: &[&str]| chain(&Vec::from_iter(names.iter().map(|&name| name.to_owned())));
    let left = skeleton_of(of(&["Hips", "LeftArm", "LeftHand"]));
    let right = only(read_onto(of(&["Hips", "RightArm", "RightHand"]), &left));
    assert_warns(
        &right,
        &["stay at rest: \"LeftArm\", \"LeftHand\"", "spare"],
    );
    let tail = read_onto(
        of(&["Tail1", "Tail2"]),
        &skeleton_of(of(&["Spine1", "Spine2"])),
    );
    assert_refused(tail, InvalidArgument, "none of its joints");
}

#[test]
fn repeated_names_go_by_their_parents() {
    let limb = |name: &str| {
        format!("JOINT {name} {{ OFFSET 0 1 0 JOINT Tip {{ OFFSET 0 1 0 CHANNELS 1 Zrotation }} }}")
    };
    let file = |first, second, frame| {
        bvh(
            &format!(
                "ROOT Hips {{ OFFSET 0 0 0 {} {} }}",
                limb(first),
                limb(second)
            ),
            &[frame],
        )
    };
    let animation = only(read_onto(
        file("Leg", "Arm", "10 20"),
        &skeleton_of(file("Arm", "Leg", "0 0")),
    ));
    assert_near(animation.pose(0)[2].rotation, about_z(20.0));
    assert_warns(&animation, &[]);
}

#[test]
fn a_union_adds_joints_beside_above_and_between_and_keeps_the_rest_pose() {
    let roots = "ROOT b_Root { OFFSET 0 0 0 JOINT b_Hips { OFFSET 0 9 0 JOINT b_Spine { OFFSET 0 2 0
        JOINT b_Neck { OFFSET 0 1 0 CHANNELS 1 Zrotation JOINT b_Head { OFFSET 0 2 0 JOINT b_Hat { OFFSET 0 1 0 } } } }
        JOINT b_Tail { OFFSET 0 0 -4 } } }";
    let file = bvh(roots, &["90"]);
    let whole = united(&skeleton(), &file);
    assert_eq!(
        whole.joint_names,
        ["Root", "Hips", "Spine", "Neck", "Head", "Tail", "Hat"]
    );
    assert_eq!(whole.parents, [-1, 0, 1, 2, 3, 1, 4]);
    assert_near(ends_at(&whole, "Head"), ends_at(&skeleton(), "Head"));
    let animation = only(read_onto(&file, &whole));
    assert_near(ends_at(&animation, "Hat"), [-3.0, 12.0, 0.0]);
    assert_warns(&animation, &[]);

    let source = Source::from_bytes(file.as_bytes(), None, &Options::default()).unwrap();
    assert_eq!(
        source.bones_missing_from(&skeleton()).unwrap(),
        ["b_Root", "b_Neck", "b_Hat"]
    );
    assert!(source.bones_missing_from(&whole).unwrap().is_empty());
}

/// A skinned arm with a vertex on each of its last two joints, and a control that carries nothing.
fn arm_and_control() -> String {
    let nodes = json!([
        {"name": "shoulder", "children": [1]},
        {"name": "hand", "translation": [2, 0, 0], "children": [2, 3]},
        {"name": "finger", "translation": [1, 0, 0]},
        {"name": "unweighted"},
        {"name": "control"},
        {"mesh": 0, "skin": 0},
    ]);
    let binds = [2.0, 3.0, 2.0].map(|x| Mat4::from_translation(Vec3::NEG_X * x));
    let mut file = Gltf::new(nodes)
        .skin(&[1, 2, 3], &binds)
        .slide(0, &[0.0, 1.0])
        .slide(4, &[0.0, 1.0]);
    let attributes = json!({
        "POSITION": file.floats(&[2.5, 0.0, 0.0, 3.5, 0.0, 0.0], "VEC3", 3),
        "JOINTS_0": file.floats(&[0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0], "VEC4", 4),
        "WEIGHTS_0": file.floats(&[1.0, 0.0, 0.0, 0.0].repeat(2), "VEC4", 4),
    });
    file.with(
        "/meshes",
        json!([{"primitives": [{"attributes": attributes}]}]),
    )
    .text()
}

#[test]
fn only_the_joints_that_match_or_carry_something_are_kept() {
    let kept = |patterns: &[&str], carrying| {
        read_with(arm_and_control(), |it| {
            it.keep_joints = patterns.iter().map(|&pattern| pattern.to_owned()).collect();
            it.keep_carrying_joints = carrying;
        })
    };
    let carrying = only(kept(&[], true));
    assert_eq!(carrying.joint_names, ["shoulder", "hand", "finger"]);
    assert_near(ends_at(&carrying, "finger"), [4.0, 0.0, 0.0]);
    assert_warns(&carrying, &[]);
    assert_eq!(only(kept(&["con*"], true)).joint_count(), 4);

    // The finger's vertex goes to the hand, and stays where it was.
    let hand = only(kept(&["h?nd", "foot"], false));
    assert_eq!(hand.joint_names, ["shoulder", "hand"]);
    assert_eq!(hand.skins[0].joints, [1, 1, 1]);
    assert_eq!(hand.skins[0].inverse_binds[1].translation, [-2.0, 0.0, 0.0]);
    assert_eq!(
        (hand.mesh_boxes[1].min[0], hand.mesh_boxes[1].max[0]),
        (0.5, 1.5)
    );
    assert_warns(&hand, &["no joint to keep matches \"foot\""]);
    assert_refused(
        kept(&["foot"], false),
        InvalidArgument,
        "none of its joints",
    );
}
