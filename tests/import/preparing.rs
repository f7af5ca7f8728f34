//! One skeleton for many files, trimming, and the seam of a loop.

use crate::support::*;
use boxbone::Error::{InvalidArgument, InvalidParents, OutOfRange};
use boxbone::clip::Looping;
use boxbone::import::Animation;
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
    let roots = "ROOT rig:Hips { OFFSET 0 8 0 JOINT rig:_tail { OFFSET 0 0 0 CHANNELS 1 Xposition }
        JOINT rig:Spine { OFFSET 0 1 0 JOINT rig:Head { OFFSET 0 0 0 CHANNELS 1 Xposition } } }";
    let animation = only(mapped(roots, "5 6"));
    assert_eq!(animation.joint_names, ["Hips", "Spine", "Head", "Tail"]);
    assert_eq!(animation.parents, [-1, 0, 1, 0]);
    assert_eq!(animation.rest_pose, skeleton().rest_pose);
    assert_eq!(position(&animation, 0, 2), [6.0, 9.0, 0.0]);
    assert_eq!(position(&animation, 0, 3), [5.0, 8.0, 0.0]);
    assert_warns(&animation, &[]);
}

#[test]
fn a_missing_joint_rests_and_a_spare_one_still_moves_its_children() {
    let roots = "ROOT Reference { OFFSET 1 0 0 CHANNELS 1 Zrotation
        JOINT Hips { OFFSET 0 8 0 JOINT Head { OFFSET 0 7 0 } } }";
    let animation = only(mapped(roots, "90"));
    assert_near(position(&animation, 0, 0), [-7.0, 0.0, 0.0]);
    assert_near(animation.pose(0)[2].translation, [0.0, 5.0, 0.0]);
    assert_eq!(animation.pose(0)[3], skeleton().rest_pose[3]);
    let warnings = [
        "missing from the file stay at rest: \"Spine\", \"Tail\"",
        "are left out: \"Reference\"",
        "keep their place in object space: \"Hips\", \"Head\"",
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

#[test]
fn trimming_keeps_the_samples_nearest_to_the_range() {
    let file = sliding_through(&[0, 1, 2, 3, 4]);
    let trimmed = |range| read_with(&file, |it| (it.trim_start, it.trim_end) = range);
    assert_eq!(
        track(&only(trimmed((0.11, Some(0.29)))), 0),
        [1.0, 2.0, 3.0]
    );
    assert_eq!(track(&only(trimmed((0.3, Some(9.0)))), 0), [3.0, 4.0]);
    assert_eq!(track(&only(trimmed((0.4, None))), 0), [4.0]);
    assert_refused(trimmed((0.5, None)), OutOfRange, "it ends at 0.4 s");
    assert_refused(
        trimmed((0.2, Some(0.1))),
        InvalidArgument,
        "before it starts",
    );
}

/// At 10 Hz.
fn sliding_through(xs: &[i32]) -> String {
    let rows = Vec::from_iter(xs.iter().map(i32::to_string));
    let root = "ROOT Hips { OFFSET 0 0 0 CHANNELS 1 Xposition }";
    bvh(root, &Vec::from_iter(rows.iter().map(String::as_str)))
}

fn wrapped(xs: &[i32], drops: bool) -> Animation {
    let options = (Looping::Wrap, drops);
    only(read_with(sliding_through(xs), |it| {
        (it.looping, it.drop_repeated_end) = options
    }))
}

#[test]
fn a_repeated_end_is_warned_of_or_dropped() {
    let closed = [0, 1, 2, 1, 0];
    assert_warns(&only(read(sliding_through(&closed))), &[]);
    assert_warns(
        &wrapped(&closed, false),
        &["the last sample repeats the first"],
    );
    let dropped = wrapped(&closed, true);
    assert_eq!(track(&dropped, 0), [0.0, 1.0, 2.0, 1.0]);
    assert_warns(&dropped, &[]);
}

#[test]
fn a_loop_that_is_open_or_still_keeps_every_sample() {
    for xs in [[0, 1, 2, 1], [3; 4]] {
        let animation = wrapped(&xs, true);
        assert_eq!(animation.sample_count, 4);
        assert_warns(&animation, &[]);
    }
}

#[test]
fn a_wrapped_root_that_travels_is_warned_of() {
    assert_warns(
        &wrapped(&[0, 1, 2, 3], false),
        &["the root \"Hips\" travels 3.000 units"],
    );
}
