//! The modes of clips.

use crate::Stepped;
use crate::clip::{Additive, Effort, Estimate, Looping, Mode, Promise, Rounding, ScaleComposition};
use crate::ffi::code::codes;

/// One of the `BXB_MODE_` values. Both keep the bound at every sample.
pub type bxb_compress_mode = u32;
/// Each joint is close to its own source, so blends of poses stay close too.
pub const BXB_MODE_BLEND_SAFE: bxb_compress_mode = 0;
/// Children cancel their parents' error. Clips are smaller, but a blend of two poses can show
/// many times the precision.
pub const BXB_MODE_SMALLEST: bxb_compress_mode = 1;

/// One of the `BXB_EFFORT_` values: how long the encoder looks for a smaller clip. The bound and
/// the format are the same.
pub type bxb_effort = u32;
/// Quick enough to run on every save.
pub const BXB_EFFORT_NORMAL: bxb_effort = 0;
/// Takes several times as long, for clips that are about a tenth smaller and never larger.
pub const BXB_EFFORT_HIGH: bxb_effort = 1;

/// One of the `BXB_ESTIMATE_` values: how phase 1 guesses the steps. The bound holds under all.
pub type bxb_estimate = u32;
/// From the points of all descendants at once. This gives the smallest clips.
pub const BXB_ESTIMATE_ALL_DESCENDANTS: bxb_estimate = 0;
/// From the bone lengths and shell distances summed down to the furthest descendant.
pub const BXB_ESTIMATE_FURTHEST_DESCENDANT: bxb_estimate = 1;
/// From the joint's own shell distance alone. It is kept as a baseline.
pub const BXB_ESTIMATE_OWN_SHELL: bxb_estimate = 2;

/// One of the `BXB_SCALE_` values: how a parent's scale reaches its descendants.
pub type bxb_scale_composition = u32;
/// Transforms multiply as matrices, as in glTF.
pub const BXB_SCALE_MATRIX: bxb_scale_composition = 0;
/// Rotations multiply, and scales multiply axis by axis. Unreal and ACL do this too, except under
/// a negative scale, where they compose through a matrix.
pub const BXB_SCALE_SEPARATE: bxb_scale_composition = 1;

/// One of the `BXB_LOOP_` values: what happens outside a clip's duration.
pub type bxb_looping = u32;
/// When compressing, clamp. When opening, whatever the clip has stored.
pub const BXB_LOOP_DEFAULT: bxb_looping = 0;
/// The first and last samples hold. The clip lasts `(samples - 1) / rate`.
pub const BXB_LOOP_CLAMP: bxb_looping = 1;
/// The last sample leads back to the first. The clip lasts `samples / rate`.
pub const BXB_LOOP_WRAP: bxb_looping = 2;

/// One of the `BXB_ADDITIVE_` values. In every additive mode the rotation is `base * additive`.
pub type bxb_additive = u32;
/// A plain clip.
pub const BXB_ADDITIVE_NONE: bxb_additive = 0;
/// The base scales and rotates the additive translation, and scales multiply.
pub const BXB_ADDITIVE_RELATIVE: bxb_additive = 1;
/// Translations add and scales multiply.
pub const BXB_ADDITIVE_MULTIPLIED_SCALE: bxb_additive = 2;
/// Translations add, and the scale is `base * (1 + additive)`.
pub const BXB_ADDITIVE_ONE_PLUS_SCALE: bxb_additive = 3;

/// One of the `BXB_PROMISE_` values: when a clip is within a bound of its source.
pub type bxb_promise = u32;
/// At its samples, where the bound is its precision.
pub const BXB_PROMISE_SAMPLES: bxb_promise = 0;
/// Between them too, where the bound is ten precisions unless a distance is named.
pub const BXB_PROMISE_ANY_TIME: bxb_promise = 1;

/// In a joint's stepped bits: the rotation holds each sample until the next.
pub const BXB_STEP_ROTATION: u8 = 1;
/// In a joint's stepped bits: the translation holds each sample until the next.
pub const BXB_STEP_TRANSLATION: u8 = 2;
/// In a joint's stepped bits: the scale holds each sample until the next.
pub const BXB_STEP_SCALE: u8 = 4;

const _: () = {
    assert!(BXB_STEP_ROTATION == Stepped::ROTATION.0);
    assert!(BXB_STEP_TRANSLATION == Stepped::TRANSLATION.0);
    assert!(BXB_STEP_SCALE == Stepped::SCALE.0);
};

/// One of the `BXB_ROUND_` values: what a time between two samples gives. A time within 1/1024
/// of a sample's spacing from that sample counts as the sample.
pub type bxb_rounding = u32;
/// A blend of the two, except on stepped tracks and at cuts, which hold the earlier.
pub const BXB_ROUND_INTERPOLATE: bxb_rounding = 0;
/// The earlier sample.
pub const BXB_ROUND_FLOOR: bxb_rounding = 1;
/// The later sample.
pub const BXB_ROUND_CEILING: bxb_rounding = 2;
/// The nearer sample, and the later one at halfway.
pub const BXB_ROUND_NEAREST: bxb_rounding = 3;

codes! {
    Mode {
        BXB_MODE_BLEND_SAFE = [Mode::BlendSafe],
        BXB_MODE_SMALLEST = [Mode::Smallest],
    }
    Effort {
        BXB_EFFORT_NORMAL = [Effort::Normal],
        BXB_EFFORT_HIGH = [Effort::High],
    }
    Estimate {
        BXB_ESTIMATE_ALL_DESCENDANTS = [Estimate::AllDescendants],
        BXB_ESTIMATE_FURTHEST_DESCENDANT = [Estimate::FurthestDescendant],
        BXB_ESTIMATE_OWN_SHELL = [Estimate::OwnShell],
    }
    ScaleComposition {
        BXB_SCALE_MATRIX = [ScaleComposition::Matrix],
        BXB_SCALE_SEPARATE = [ScaleComposition::Separate],
    }
    Option<Looping> {
        BXB_LOOP_DEFAULT = [None],
        BXB_LOOP_CLAMP = [Some(Looping::Clamp)],
        BXB_LOOP_WRAP = [Some(Looping::Wrap)],
    }
    Option<Additive> {
        BXB_ADDITIVE_NONE = [None],
        BXB_ADDITIVE_RELATIVE = [Some(Additive::Relative)],
        BXB_ADDITIVE_MULTIPLIED_SCALE = [Some(Additive::MultipliedScale)],
        BXB_ADDITIVE_ONE_PLUS_SCALE = [Some(Additive::OnePlusScale)],
    }
    Promise {
        BXB_PROMISE_SAMPLES = [Promise::Samples],
        BXB_PROMISE_ANY_TIME = [Promise::AnyTime],
    }
    Rounding {
        BXB_ROUND_INTERPOLATE = [Rounding::Interpolate],
        BXB_ROUND_FLOOR = [Rounding::Floor],
        BXB_ROUND_CEILING = [Rounding::Ceiling],
        BXB_ROUND_NEAREST = [Rounding::Nearest],
    }
}
