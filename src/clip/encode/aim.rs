//! What the encoder holds each joint to, from the raw clip and the options together.

use super::Options;
use crate::clip::measure::allowance::{self, BLEND_ERROR};
use crate::clip::measure::surface::Shell;
use crate::clip::{Promise, RawClip};

/// With less room than this for compression, in precisions, a promise is not worth its bytes.
const LEAST_ROOM: f64 = 0.45;

/// A shell that the options name replaces the raw clip's. The default distance looks like any other,
/// so only the array can name that one.
pub(super) fn shell(raw: &RawClip, options: &Options, joint: usize) -> Shell {
    let is_default = options.shell_distance == Options::default().shell_distance;
    match (options.joint_shell_distances.get(joint), raw.object_shell) {
        (Some(0.0), Some(distance)) => Shell::Object(distance),
        (Some(&named), _) => Shell::Named(named),
        (None, _) if !is_default => Shell::Named(options.shell_distance),
        (None, Some(distance)) => Shell::Object(distance),
        (None, None) => Shell::Local(options.shell_distance),
    }
}

pub(super) fn precision(options: &Options, joint: usize) -> f32 {
    *options
        .joint_precisions
        .get(joint)
        .unwrap_or(&options.precision)
}

/// The raw clip, with the promise that its clip can keep.
pub(super) fn settle<'a>(mut raw: RawClip<'a>, options: &Options) -> RawClip<'a> {
    let joints = 0..raw.joint_count();
    let is_named = |joint| matches!(shell(&raw, options, joint), Shell::Named(_));
    if !joints.is_empty() && joints.clone().all(is_named) {
        // The sampling errors are those of the points that the named shells replace.
        if raw.object_shell.is_some() || !raw.mesh_boxes.is_empty() {
            raw.promise = Promise::Samples;
        }
        (raw.object_shell, raw.mesh_boxes) = (None, &[]);
    }
    let own = |joint| f64::from(precision(options, joint));
    if raw.promise == Promise::Samples {
        raw.between = None;
    } else if joints
        .clone()
        .any(|joint| room(&raw, options, joint) < LEAST_ROOM * own(joint))
    {
        let needs = joints.map(|joint| sampling_error(&raw, joint) + BLEND_ERROR * own(joint));
        let distance = (needs.fold(0.0, f64::max) as f32).next_up();
        raw.between = Some(distance.min(f32::MAX));
    }
    raw
}

/// How far compression may move a joint between samples.
pub(super) fn room(raw: &RawClip, options: &Options, joint: usize) -> f64 {
    if raw.promise == Promise::Samples {
        return f64::INFINITY;
    }
    let named = raw.between.map(f64::from);
    allowance::for_joint(precision(options, joint).into(), named) - sampling_error(raw, joint)
}

fn sampling_error(raw: &RawClip, joint: usize) -> f64 {
    raw.sampling_errors.get(joint).map_or(0.0, |&it| it.into())
}
