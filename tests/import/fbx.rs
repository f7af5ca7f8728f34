//! What an FBX file means. Each scene is read both as text and as binary.

use crate::fbx_writer::{Fbx, LINEAR, Properties, SCALE, SLIDE, STEP, TURN};
use crate::support::*;
use boxbone::Error::{InvalidFile, LimitExceeded, NoAnimation};
use boxbone::Stepped;
use boxbone::import::{Animation, limits};
use glam::{DMat4, DVec3, Mat4, Vec3};

#[track_caller]
pub fn both(file: &Fbx) -> Imported {
    let imported = read(file.text());
    assert_eq!(imported, read(file.binary()));
    imported
}

/// One bone in a file of 30 Hz, whose x equals the time at each key. The take lasts a second.
fn sliding(times: &[f64]) -> Fbx {
    let mut file = Fbx::new(1.0, 30.0);
    let bone = file.bone("a", 0, &[]);
    file.take("slide", 0.0, 1.0);
    let keys = Vec::from_iter(times.iter().map(|&time| (time, [time, 0.0, 0.0])));
    file.keys(bone, SLIDE, LINEAR, &keys);
    file
}

/// A parent, a child that is turned by these angles, and a tip one unit along the child's x.
fn chain(parent: Properties, child: Properties, angles: [f64; 3]) -> Animation {
    let mut file = Fbx::new(1.0, 30.0);
    let parent = file.bone("parent", 0, parent);
    let child = file.bone("child", parent, child);
    file.bone("tip", child, &[(SLIDE, &[1.0, 0.0, 0.0])]);
    file.take("pose", 0.0, 0.0);
    file.keys(child, TURN, LINEAR, &[(0.0, angles)]);
    only(both(&file))
}

#[test]
fn every_take_is_read_over_its_own_range_at_the_files_rate_and_in_its_unit() {
    let mut file = Fbx::new(2.54, 25.0);
    let hips = file.bone("Hips", 0, &[(SLIDE, &[0.0, 9.0, 0.0])]);
    let head = file.bone("Tête {;", hips, &[]);
    file.take("Walk", 0.0, 1.0);
    file.keys(
        hips,
        SLIDE,
        LINEAR,
        &[(0.0, [0.0; 3]), (1.0, [25.0, 0.0, 0.0])],
    );
    file.take("Nod", 2.0, 2.4);
    file.keys(
        head,
        TURN,
        LINEAR,
        &[(0.0, [0.0; 3]), (4.0, [0.0, 0.0, 100.0])],
    );

    let [walk, nod] = both(&file).unwrap().try_into().unwrap();
    assert_eq!([&walk.name, &nod.name], ["Walk", "Nod"]);
    assert_eq!(walk.joint_names, ["Hips", "Tête {;"]);
    assert_eq!((&walk.parents[..], walk.sample_rate), (&[-1, 0][..], 25.0));
    assert_near([walk.meters_per_unit.unwrap() as f32], [0.0254]);
    assert_eq!(track(&walk, 0), Vec::from_iter((0..26u8).map(f32::from)));
    assert_eq!(
        (nod.sample_count, nod.pose(0)[0].translation),
        (11, [0.0, 9.0, 0.0])
    );
    assert_near(nod.pose(0)[1].rotation, about_z(50.0));
    assert_near(nod.pose(10)[1].rotation, about_z(60.0));
    assert_warns(&walk, &[]);
}

#[test]
fn keys_between_frames_of_a_straight_line_raise_the_rate_only_if_they_show_one() {
    let rate = |times: &[f64]| only(both(&sliding(times))).sample_rate;
    assert_eq!(rate(&[0.0, 1.0 / 60.0, 1.0]), 60.0);
    let frames = (0..=30).map(|frame| f64::from(frame) / 30.0);
    let mut subdivided = Vec::from_iter(frames.chain([0.5013, 0.5029, 0.5071, 0.5113]));
    subdivided.sort_by(f64::total_cmp);
    assert_eq!(rate(&subdivided), 30.0);
    assert_warns(&only(both(&sliding(&subdivided))), &[]);
    let jittered = (0..70).map(|key| f64::from(key) / 75.0 + f64::from(key).sin() / 500.0);
    assert_eq!(rate(&Vec::from_iter(jittered)), 90.0);
}

#[test]
fn pre_rotations_orders_and_pivots_are_baked() {
    let tip = |own: Properties, angles| position(&chain(&[], own, angles), 0, 2);
    assert_near(tip(&[], [90.0, 0.0, 90.0]), [0.0, 1.0, 0.0]);
    const Z_FIRST: f64 = 5.0;
    assert_near(
        tip(&[("RotationOrder", &[Z_FIRST])], [90.0, 0.0, 90.0]),
        [0.0, 0.0, 1.0],
    );
    assert_near(
        tip(&[("PreRotation", &[90.0, 0.0, 0.0])], [0.0, 0.0, 90.0]),
        [0.0, 0.0, 1.0],
    );
    assert_near(
        tip(&[("PostRotation", &[0.0, 0.0, 90.0])], [0.0; 3]),
        [0.0, -1.0, 0.0],
    );
    assert_near(
        tip(&[("RotationPivot", &[3.0, 0.0, 0.0])], [0.0, 0.0, 90.0]),
        [3.0, -2.0, 0.0],
    );
}

#[test]
fn each_way_of_inheriting_scale_is_baked() {
    let (by_axis, as_matrices, ignoring) = (0.0, 1.0, 2.0);
    for (scale, mode, reach) in [
        ([2.0; 3], by_axis, 2.0),
        ([2.0; 3], as_matrices, 2.0),
        ([2.0; 3], ignoring, 1.0),
        ([2.0, 3.0, 1.0], by_axis, 2.0),
        ([2.0, 3.0, 1.0], as_matrices, 3.0),
        ([2.0, 3.0, 1.0], ignoring, 1.0),
    ] {
        let own: Properties = &[("InheritType", &[mode]), (SLIDE, &[1.0, 0.0, 0.0])];
        let animation = chain(&[(SCALE, &scale)], own, [0.0, 0.0, 90.0]);
        assert_near(position(&animation, 0, 2), [2.0, reach, 0.0]);
        assert_warns(&animation, &[]);
    }
    let own: Properties = &[("InheritType", &[ignoring])];
    let oblique = chain(&[(SCALE, &[2.0, 1.0, 1.0])], own, [0.0, 0.0, 45.0]);
    assert_eq!(
        oblique.joint_names,
        ["parent", "child_ScaleCompensation", "child", "tip"]
    );
    assert_near(
        position(&oblique, 0, 3),
        [0.5f32.sqrt(), 0.5f32.sqrt(), 0.0],
    );
    assert_warns(&oblique, &[]);
}

#[test]
fn blend_shapes_are_scalar_tracks_and_constant_keys_are_steps() {
    let mut file = Fbx::new(1.0, 4.0);
    let (bone, face) = (file.bone("a", 0, &[]), file.mesh("Face"));
    let [smile, blink, _] =
        ["smile", "blink", "frown"].map(|name| file.blend_shape(face, name, 25.0));
    file.take("talk", 0.0, 0.5);
    file.keys(
        smile,
        "DeformPercent",
        LINEAR,
        &[(0.0, [0.0]), (0.5, [100.0])],
    );
    file.keys(
        blink,
        "DeformPercent",
        STEP,
        &[(0.0, [0.0]), (0.5, [100.0])],
    );
    file.keys(bone, SCALE, STEP, &[(0.0, [1.0; 3]), (0.5, [0.0; 3])]);
    let animation = only(both(&file));
    assert_eq!(animation.joint_names, ["a"]);
    assert_eq!(
        animation.scalar_names,
        ["Face/smile", "Face/blink", "Face/frown"]
    );
    assert_eq!(
        animation.scalars,
        [0.0, 0.0, 0.25, 0.5, 0.0, 0.25, 1.0, 1.0, 0.25]
    );
    assert_eq!(animation.stepped_scalars, [false, true, false]);
    assert_eq!(animation.stepped, [Stepped::SCALE]);
    assert_eq!(
        [1, 2].map(|sample| animation.pose(sample)[0].scale[0]),
        [1.0, 0.0]
    );
}

#[test]
fn a_model_has_no_animation_but_gives_its_skeleton_and_skins() {
    let mut file = Fbx::new(1.0, 30.0);
    let hips = file.bone("Hips", 0, &[(SLIDE, &[0.0, 9.0, 0.0])]);
    let head = file.bone("Head", hips, &[(SLIDE, &[0.0, 2.0, 0.0])]);
    let body = file.mesh("Body");
    let lowering = |by: f64| DMat4::from_translation(DVec3::NEG_Y * by).to_cols_array();
    file.skin(body, &[(head, lowering(11.0)), (hips, lowering(9.0))]);
    assert_refused(both(&file), NoAnimation, "no animation");

    let model = only(read_with(file.binary(), |it| it.skeleton_only = true));
    let skin = &model.skins[0];
    assert_eq!((&*skin.name, &skin.joints[..]), ("Body", &[1, 0][..]));
    for (&joint, bind) in skin.joints.iter().zip(&skin.inverse_binds) {
        let bind = Mat4::from_translation(Vec3::from(bind.translation));
        assert_eq!(
            object_matrix(&model, 0, joint as usize) * bind,
            Mat4::IDENTITY
        );
    }
    assert_eq!(skin.inverse_binds.len(), 2);
}

#[test]
fn a_name_that_is_not_unicode_gets_a_warning() {
    let mut bytes = sliding(&[0.0, 1.0]).binary();
    let name = bytes
        .windows(8)
        .position(|it| it == b"a\0\x01Model")
        .unwrap();
    bytes[name] = 0xe9;
    assert_warns(&only(read(bytes)), &["is not UTF-8"]);
}

#[test]
fn faults_and_limits_are_named() {
    let whole = sliding(&[0.0, 1.0]).binary();
    for length in (20..whole.len() - 26).step_by(37) {
        assert_refused(read(&whole[..length]), InvalidFile, "cut off");
    }
    let whole = sliding(&[0.0, 1.0]).text();
    let (before_last_link, _) = whole.rsplit_once("\tC:").unwrap();
    assert_refused(read(before_last_link), InvalidFile, "cut off");
    assert_refused(
        both(&sliding(&[1.0, 0.0])),
        InvalidFile,
        "animation 0 \"slide\": ",
    );

    let mut long = sliding(&[0.0]);
    let bone = long.bone("long", 0, &[]);
    long.take("long", 0.0, 1e6);
    long.keys(bone, SLIDE, LINEAR, &[(0.0, [0.0; 3])]);
    assert_refused(both(&long), LimitExceeded, "samples");
    let mut deep = sliding(&[0.0]);
    (0..=limits::MAX_DEPTH).fold(0, |parent, _| deep.bone("b", parent, &[]));
    assert_refused(read(deep.binary()), LimitExceeded, "nested joints");
}
