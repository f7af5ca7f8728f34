//! A file is brought to the skeleton's axes, spaces and bone lengths.

use crate::fbx_writer::*;
use crate::support::*;
use boxbone::Error::InvalidArgument;
use boxbone::clip::{Axes, Axis, RootMotion, pose};
use boxbone::import::Animation;
use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};
use std::f32::consts::FRAC_PI_2;

/// Hips on one leg of two bones, which walk 200 forward. An exporter has turned the hips for z up.
fn walker(axes: [i32; 3], thigh: f64) -> Fbx {
    let mut file = Fbx::new(1.0, 30.0).with_axes(axes);
    let (start, end, turn) = match axes {
        Z_UP => ([0.0, 0.0, 2.0 * thigh], [0.0, -200.0, 2.0 * thigh], 90.0),
        _ => ([0.0, 2.0 * thigh, 0.0], [0.0, 2.0 * thigh, 200.0], 0.0),
    };
    let hips = file.bone(
        "hips",
        0,
        &[(SLIDE, &start), ("PreRotation", &[turn, 0.0, 0.0])],
    );
    let knee = file.bone("knee", hips, &[(SLIDE, &[0.0, -thigh, 0.0])]);
    file.bone("foot", knee, &[(SLIDE, &[0.0, -thigh, 0.0])]);
    file.take("walk", 0.0, 1.0);
    file.keys(hips, SLIDE, LINEAR, &[(0.0, start), (1.0, end)]);
    file
}

#[track_caller]
fn assert_matrix(found: Mat4, expected: Mat4) {
    assert_within(found.to_cols_array(), expected.to_cols_array(), 1e-3);
}

fn moved(x: f32, y: f32, z: f32) -> Mat4 {
    Mat4::from_translation(Vec3::new(x, y, z))
}

fn last_matrix(animation: &Animation, name: &str) -> Mat4 {
    object_matrix(
        animation,
        animation.sample_count - 1,
        joint(animation, name),
    )
}

#[test]
fn a_file_alone_keeps_its_axes_and_says_what_they_are() {
    let z_up = only(read(walker(Z_UP, 45.0).text()));
    assert_eq!(z_up.axes, Some(Axes::Z_UP));
    assert_near(ends_at(&z_up, "hips"), [0.0, -200.0, 90.0]);
    let mirrored = only(read(walker([2, 3, -1], 45.0).text()));
    assert_eq!(mirrored.axes, Axes::new(Axis::Y, Axis::Z, true));
    assert_eq!(only(read(WAVE)).axes, Some(Axes::Y_UP));
    let avatar = Gltf::wave().with("/extensions", json!({"VRM": {}}));
    assert_eq!(
        only(read(avatar.text())).axes.unwrap().forward(),
        Axis::NegativeZ
    );
    assert_eq!(only(read(ARM)).axes, None);
}

#[test]
fn a_z_up_clip_stands_on_a_y_up_skeleton_and_the_other_way_round() {
    let [y_up, z_up] = [Y_UP, Z_UP].map(|axes| walker(axes, 45.0).text());
    let animation = only(read_onto(&z_up, &skeleton_of(&y_up)));
    assert_matrix(last_matrix(&animation, "knee"), moved(0.0, 45.0, 200.0));
    assert_eq!(animation.axes, Some(Axes::Y_UP));
    assert_warns(&animation, &[]);
    let animation = only(read_onto(&y_up, &skeleton_of(&z_up)));
    assert_matrix(
        last_matrix(&animation, "knee"),
        moved(0.0, -200.0, 45.0) * Mat4::from_rotation_x(FRAC_PI_2),
    );
}

#[test]
fn a_z_up_walk_has_its_root_motion() {
    let walk = only(read(walker(Z_UP, 45.0).text()));
    let motion = RootMotion::new(
        &walk.to_skeleton().unwrap(),
        &compress(&walk),
        0,
        &Default::default(),
    );
    assert_within(
        motion.unwrap().between(0.0, 1.0).unwrap().translation,
        [0.0, -200.0, 0.0],
        0.05,
    );
}

/// The walker as a capture, whose joints have the axes of object space.
fn capture(is_z_up: bool, thigh: f32) -> String {
    let (down, frames) = match is_z_up {
        true => (
            format!("0 0 -{thigh}"),
            [0.0, -200.0 / 45.0].map(|y| format!("0 {} {}", y * thigh, 2.0 * thigh)),
        ),
        false => (
            format!("0 -{thigh} 0"),
            [0.0, 200.0 / 45.0].map(|z| format!("0 {} {}", 2.0 * thigh, z * thigh)),
        ),
    };
    let roots = format!(
        "ROOT hips {{ OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition
         JOINT knee {{ OFFSET {down} JOINT foot {{ OFFSET {down} }} }} }}"
    );
    bvh(&roots, &[&frames[0], &frames[1]])
}

#[test]
fn axes_that_are_not_stated_are_told_from_the_joints_with_a_warning() {
    let [y_up, z_up] = [Y_UP, Z_UP].map(|axes| skeleton_of(walker(axes, 45.0).text()));
    assert_warns(&only(read_onto(capture(false, 45.0), &y_up)), &[]);
    let animation = only(read_onto(capture(true, 45.0), &y_up));
    assert_matrix(last_matrix(&animation, "knee"), moved(0.0, 45.0, 200.0));
    assert_warns(&animation, &["from z up to y up"]);
    let animation = only(read_onto(capture(false, 45.0), &z_up));
    assert_within(ends_at(&animation, "knee"), [0.0, -200.0, 45.0], 1e-3);
    assert_warns(&animation, &["from y up to z up"]);

    let mut own = z_up;
    own.axes = None;
    let animation = only(read_onto(walker(Z_UP, 45.0).text(), &own));
    assert_eq!(animation.axes, Some(Axes::Z_UP));
    assert_warns(&animation, &[]);
}

#[test]
fn a_taller_skeleton_keeps_its_bones_and_its_feet_on_the_ground() {
    let tall = skeleton_of(walker(Y_UP, 60.0).text());
    for axes in [Y_UP, Z_UP] {
        let animation = only(read_onto(walker(axes, 45.0).text(), &tall));
        for (name, height) in [("hips", 120.0), ("knee", 60.0), ("foot", 0.0)] {
            assert_within(
                ends_at(&animation, name),
                [0.0, height, 200.0 * 60.0 / 45.0],
                0.01,
            );
        }
        assert_warns(&animation, &["is 75% as long"]);
    }
    let kept = only(read_with(walker(Y_UP, 45.0).text(), |it| {
        (it.skeleton, it.keep_bone_lengths) = (Some(tall.into()), true);
    }));
    assert_near(ends_at(&kept, "knee"), [0.0, 45.0, 200.0]);
    assert_warns(&kept, &[]);
}

#[test]
fn bones_within_a_tenth_are_the_same_rig() {
    let file = walker(Y_UP, 45.0).text();
    let animation = only(read_onto(&file, &skeleton_of(walker(Y_UP, 49.0).text())));
    assert_eq!(animation.poses, only(read(&file)).poses);
    assert_warns(&animation, &[]);
}

/// A root on the ground that travels, with hips that bob and a jaw that slides. Every bone has
/// keys, with the noise of a baked file.
fn rooted(leg: f64, spine: f64) -> String {
    let mut file = Fbx::new(1.0, 30.0).with_axes(Y_UP);
    let root = file.bone("root", 0, &[]);
    let hips = file.bone("hips", root, &[(SLIDE, &[0.0, 2.0 * leg, 0.0])]);
    let knee = file.bone("knee", hips, &[(SLIDE, &[0.0, -leg, 0.0])]);
    let foot = file.bone("foot", knee, &[(SLIDE, &[0.0, -leg, 0.0])]);
    let head = file.bone("head", hips, &[(SLIDE, &[0.0, spine, 0.0])]);
    let jaw = file.bone("jaw", head, &[(SLIDE, &[0.0, 0.0, spine / 10.0])]);
    file.take("crouch", 0.0, 1.0);
    for (bone, from, to) in [
        (root, [0.0; 3], [0.0, 0.0, 100.0]),
        (hips, [0.0, 2.0 * leg, 0.0], [0.0, 1.5 * leg, 0.0]),
        (knee, [0.0, -leg, 0.0], [1e-5, -leg, 0.0]),
        (foot, [0.0, -leg, 0.0], [0.0, 1e-5 - leg, 0.0]),
        (jaw, [0.0, 0.0, spine / 10.0], [0.0, -3.0, spine / 10.0]),
    ] {
        file.keys(bone, SLIDE, LINEAR, &[(0.0, from), (1.0, to)]);
    }
    file.text()
}

#[test]
fn the_root_and_the_hips_go_by_the_legs_and_any_other_joint_keeps_its_movement() {
    let animation = only(read_onto(
        rooted(40.0, 50.0),
        &skeleton_of(rooted(60.0, 30.0)),
    ));
    assert_within(ends_at(&animation, "root"), [0.0, 0.0, 150.0], 1e-3);
    assert_within(ends_at(&animation, "hips"), [0.0, 90.0, 150.0], 1e-3);
    assert_within(ends_at(&animation, "jaw"), [0.0, 117.0, 153.0], 1e-3);
}

/// Hips with a knee and a foot below `armature`, bound at rest. Their lengths are in centimetres.
fn after_blender(armature: Value, hips: Mat4) -> Gltf {
    let nodes = json!([
        armature,
        {"name": "hips", "matrix": hips.to_cols_array(), "children": [2]},
        {"name": "knee", "translation": [0, -45, 0], "children": [3]},
        {"name": "foot", "translation": [0, -45, 0]},
    ]);
    let file = Gltf::new(nodes)
        .with("/nodes/0/children", json!([1]))
        .skin(&[1, 2, 3], &[Mat4::IDENTITY; 3]);
    let rest = skeleton_of(file.text());
    file.skin(
        &[1, 2, 3],
        &[1, 2, 3].map(|joint| object_matrix(&rest, 0, joint).inverse()),
    )
}

fn blender_rig() -> Gltf {
    let turn = Quat::from_rotation_x(FRAC_PI_2).to_array();
    let armature = json!({"name": "Armature", "rotation": turn, "scale": [0.01, 0.01, 0.01]});
    after_blender(
        armature,
        moved(0.0, 0.0, -90.0) * Mat4::from_rotation_x(-FRAC_PI_2),
    )
}

/// The skinning matrix of the foot in the last sample.
fn skinning(animation: &Animation) -> Mat4 {
    let [x, y, z, origin] = animation.skins[0].inverse_binds[2].to_columns();
    last_matrix(animation, "foot")
        * Mat4::from(glam::Affine3A::from_cols_array_2d(&[x, y, z, origin]))
}

#[test]
fn a_mixamo_clip_fits_the_same_rig_after_blender() {
    let animation = only(read_onto(
        walker(Y_UP, 45.0).text(),
        &skeleton_of(blender_rig().text()),
    ));
    assert_matrix(skinning(&animation), moved(0.0, 0.0, 200.0));
    assert_warns(&animation, &[]);
}

#[test]
fn a_rig_that_was_resized_in_its_wrapper_keeps_that_size() {
    for size in [1.05, 2.0] {
        let rig = after_blender(
            json!({"scale": vec![0.01 * size; 3]}),
            moved(0.0, 90.0, 0.0),
        );
        let animation = only(read_onto(
            walker(Y_UP, 45.0).text(),
            &skeleton_of(rig.text()),
        ));
        let found = skinning(&animation);
        assert_within(
            found.to_cols_array(),
            moved(0.0, 0.0, 200.0 * size).to_cols_array(),
            0.01,
        );
    }
}

#[test]
fn a_capture_in_an_unknown_unit_takes_the_skeletons() {
    let animation = only(read_onto(
        capture(false, 45.0 / 2.54),
        &skeleton_of(blender_rig().text()),
    ));
    assert_matrix(skinning(&animation), moved(0.0, 0.0, 2.0));
    assert_eq!(
        (animation.meters_per_unit, animation.precision),
        (Some(1.0), 1e-4)
    );
}

#[test]
fn a_clip_that_scales_the_hips_still_does() {
    let mut giant = Fbx::new(1.0, 30.0).with_axes(Y_UP);
    let hips = giant.bone(
        "hips",
        0,
        &[(SLIDE, &[0.0, 180.0, 0.0]), (SCALE, &[2.0; 3])],
    );
    let knee = giant.bone("knee", hips, &[(SLIDE, &[0.0, -45.0, 0.0])]);
    giant.bone("foot", knee, &[(SLIDE, &[0.0, -45.0, 0.0])]);
    giant.take("giant", 0.0, 1.0);
    giant.keys(hips, SCALE, LINEAR, &[(0.0, [2.0; 3])]);
    let animation = only(read_onto(giant.text(), &skeleton_of(blender_rig().text())));
    assert_matrix(skinning(&animation), Mat4::from_scale(Vec3::splat(2.0)));
}

#[test]
fn a_wrapper_that_both_have_stays_at_the_skeletons_rest_so_that_clips_blend() {
    // As Blender writes an FBX file of a rig that it writes to glTF with no turn and no scale.
    let mut file = Fbx::new(1.0, 30.0).with_axes(Y_UP);
    let armature = file.null(
        "Armature",
        0,
        &[(TURN, &[-90.0, 0.0, 0.0]), (SCALE, &[100.0; 3])],
    );
    let hips = file.bone(
        "hips",
        armature,
        &[(SLIDE, &[0.0, 0.0, 0.9]), (TURN, &[90.0, 0.0, 0.0])],
    );
    let knee = file.bone("knee", hips, &[(SLIDE, &[0.0, -0.45, 0.0])]);
    file.bone("foot", knee, &[(SLIDE, &[0.0, -0.45, 0.0])]);
    file.take("stand", 0.0, 1.0);
    file.keys(hips, SLIDE, LINEAR, &[(0.0, [0.0, 0.0, 0.9])]);
    let rig = after_blender(
        json!({"name": "Armature", "scale": [0.01, 0.01, 0.01]}),
        moved(0.0, 90.0, 0.0),
    );
    let mut animation = only(read_onto(file.text(), &skeleton_of(rig.text())));
    assert_warns(&animation, &[]);
    let (last, rest) = (animation.poses.len() - 4, animation.rest_pose.clone());
    pose::blend(&mut animation.poses[last..], &rest, 0.5).unwrap();
    assert_matrix(skinning(&animation), Mat4::IDENTITY);
}

#[test]
fn a_root_that_was_saved_in_mid_turn_keeps_its_turn() {
    let saved_at = |degrees: f64| {
        let mut file = Fbx::new(1.0, 30.0).with_axes(Y_UP);
        let root = file.bone("root", 0, &[(TURN, &[0.0, degrees, 0.0])]);
        let hips = file.bone("hips", root, &[(SLIDE, &[0.0, 90.0, 0.0])]);
        file.bone("foot", hips, &[(SLIDE, &[0.0, -90.0, 0.0])]);
        file.take("turn", 0.0, 1.0);
        file.keys(
            root,
            TURN,
            LINEAR,
            &[(0.0, [0.0; 3]), (1.0, [0.0, 180.0, 0.0])],
        );
        file.text()
    };
    for degrees in [30.0, 90.0, 180.0] {
        let animation = only(read_onto(saved_at(degrees), &skeleton_of(saved_at(0.0))));
        assert_eq!(animation.poses, only(read(saved_at(degrees))).poses);
    }
}

#[test]
fn a_mirror_is_split_as_the_skeleton_splits_it() {
    let mirror = Mat4::from_rotation_z(0.5) * Mat4::from_scale(Vec3::new(1.0, -2.0, 1.0));
    let as_parts = |scale: [f32; 3]| {
        let turn = Quat::from_mat4(&(mirror * Mat4::from_scale(Vec3::from(scale).recip())));
        json!({"name": "hand", "rotation": turn.to_array(), "scale": scale})
    };
    let forms = [
        json!({"name": "hand", "matrix": mirror.to_cols_array()}),
        as_parts([1.0, -2.0, 1.0]),
        as_parts([1.0, 2.0, -1.0]),
        as_parts([-1.0, -2.0, -1.0]),
    ];
    // Under a spare joint, the hand is found from its matrix.
    let file = |hand: &Value, is_rehung: bool| {
        let nodes = json!([{"name": "arm", "children": [if is_rehung { 2 } else { 1 }]}, hand, {"children": if is_rehung { vec![1] } else { vec![] }}]);
        Gltf::new(nodes)
            .skin(&[0, 1], &[Mat4::IDENTITY; 2])
            .slide(0, &[0.0, 1.0])
            .text()
    };
    for (ours, theirs) in forms
        .iter()
        .flat_map(|ours| forms.iter().map(move |theirs| (ours, theirs)))
    {
        for is_rehung in [false, true] {
            let mut animation = only(read_onto(
                file(theirs, is_rehung),
                &skeleton_of(file(ours, false)),
            ));
            pose::blend(&mut animation.poses[..2], &animation.rest_pose, 0.5).unwrap();
            assert_matrix(object_matrix(&animation, 0, 1), mirror);
        }
    }
}

#[test]
fn a_rig_with_other_joint_axes_is_refused_with_both_names_and_the_bones() {
    let along_x = "ROOT hips { OFFSET 0 90 0 CHANNELS 1 Zrotation
        JOINT knee { OFFSET 45 0 0 JOINT foot { OFFSET 45 0 0 } } }";
    let mut skeleton = skeleton_of(walker(Y_UP, 45.0).text());
    skeleton.name = "hero.fbx".to_owned();
    let words = "other axes than those of the skeleton \"hero.fbx\", since these bones point elsewhere: \"knee\", \"foot\"";
    assert_refused(
        read_onto(bvh(along_x, &["-90"]), &skeleton),
        InvalidArgument,
        words,
    );
    let kept = read_with(bvh(along_x, &["-90"]), |it| {
        (it.skeleton, it.keep_bone_lengths) = (Some(skeleton.into()), true);
    });
    assert_warns(&only(kept), &[words]);
}

#[test]
fn so_is_one_whose_hips_alone_have_other_axes() {
    let rig = |fork: [&str; 3]| {
        let names = ["spine", "left", "right"].into_iter();
        let limbs = String::from_iter(names.zip(fork).map(|(name, offset)| {
            format!("JOINT {name} {{ OFFSET {offset} JOINT {name}_tip {{ OFFSET 45 0 0 }} }} ")
        }));
        let hips = format!("ROOT hips {{ OFFSET 0 90 0 CHANNELS 1 Zrotation {limbs} }}");
        bvh(&hips, &["0"])
    };
    let skeleton = skeleton_of(rig(["8 0 0", "-7 0 9", "-7 0 -9"]));
    let file = rig(["3 8 3", "11 0 0", "-11 0 0"]);
    assert_refused(
        read_onto(file, &skeleton),
        InvalidArgument,
        "\"spine\", \"left\", \"right\"",
    );
}

#[test]
fn a_rolled_joint_does_not_lay_a_capture_on_its_back() {
    let mut model = Fbx::new(1.0, 30.0).with_axes(Y_UP);
    let hips = model.bone(
        "hips",
        0,
        &[(SLIDE, &[0.0, 90.0, 0.0]), (TURN, &[0.0, 0.0, 90.0])],
    );
    let head = model.bone("head", hips, &[(SLIDE, &[45.0, 0.0, 0.0])]);
    model.bone("nose", head, &[(SLIDE, &[0.0, 0.0, 9.0])]);
    for nose in [-9, 9] {
        let hips = format!(
            "ROOT hips {{ OFFSET 0 90 0 CHANNELS 1 Zrotation
             JOINT head {{ OFFSET 45 0 0 JOINT nose {{ OFFSET 0 {nose} 0 }} }} }}"
        );
        let animation = only(read_onto(bvh(&hips, &["90"]), &skeleton_of(model.text())));
        assert_within(ends_at(&animation, "head"), [0.0, 135.0, 0.0], 1e-3);
    }
}

#[test]
fn a_take_with_no_keys_is_left_out() {
    let mut file = Fbx::new(1.0, 30.0);
    let hips = file.bone("mixamorig:Hips", 0, &[]);
    file.take("Take 001", 0.0, 10.0 / 3.0);
    file.take("mixamo.com", 0.0, 1.0);
    file.keys(
        hips,
        SLIDE,
        LINEAR,
        &[(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 100.0])],
    );
    let animation = only(read(file.text()));
    assert_eq!(animation.name, "mixamo.com");
    assert_warns(&animation, &[]);
    assert_eq!(
        read(Gltf::sliding(&[0.0, 1.0]).next_animation().text())
            .unwrap()
            .len(),
        1
    );
}
