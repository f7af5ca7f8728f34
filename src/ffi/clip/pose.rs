//! Blending poses, adding them, and taking them to object space.

use super::modes::bxb_additive;
use crate::clip::{Additive, ClipError, pose};
use crate::ffi::boundary::status;
use crate::ffi::code::Code;
use crate::ffi::{bxb_matrix, bxb_status, bxb_transform, pointers};
use crate::{Error, Transform};

/// The body of a call that changes `pose` by `other`.
///
/// # Safety
/// Both must follow the conventions and hold `count` transforms.
unsafe fn combine(
    pose: *mut bxb_transform,
    other: *const bxb_transform,
    count: usize,
    call: impl FnOnce(&mut [Transform], &[Transform]) -> Result<(), ClipError>,
) -> bxb_status {
    status(|| {
        if count > 0 && pose.addr().abs_diff(other.addr()) / size_of::<Transform>() < count {
            pointers::check(pose).and(pointers::check(other))?;
            return Err(Error::InvalidArgument);
        }
        // SAFETY: the caller's contract, and the two do not overlap.
        let (pose, other) = unsafe {
            (
                pointers::array_mut(pose.cast(), count)?,
                pointers::array(other.cast(), count)?,
            )
        };
        call(pose, other).map_err(|error| error.kind)
    })
}

fn additive_mode(mode: bxb_additive) -> Result<Additive, Error> {
    Option::from_c(mode)?.ok_or(Error::InvalidArgument)
}

/// Moves `pose` toward `other`, in place: weight 0 keeps it and 1 reaches `other`. Rotations take
/// the shorter way, by normalised linear interpolation. The `bxb_pose_` functions do not check
/// the transforms' values: a NaN or a zero quaternion gives NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pose_blend(
    pose: *mut bxb_transform,
    other: *const bxb_transform,
    count: usize,
    weight: f32,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        combine(pose, other, count, |pose, other| {
            pose::blend(pose, other, weight)
        })
    }
}

/// Puts `additive` on top of `pose`, in place. The rotations come out with unit length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pose_apply_additive(
    pose: *mut bxb_transform,
    additive: *const bxb_transform,
    count: usize,
    mode: bxb_additive,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        combine(pose, additive, count, |pose, additive| {
            pose::apply_additive(pose, additive, additive_mode(mode)?)
        })
    }
}

/// Replaces `pose` with the additive pose that gives it when applied to `base`. A joint that no
/// additive transform can reach, as from a base with zero scale, gets `BXB_ERROR_NOT_FINITE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pose_make_additive(
    pose: *mut bxb_transform,
    base: *const bxb_transform,
    count: usize,
    mode: bxb_additive,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        combine(pose, base, count, |pose, base| {
            pose::make_additive(pose, base, additive_mode(mode)?)
        })
    }
}

/// Composes a local pose into object space as matrices, which is `BXB_SCALE_MATRIX`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pose_to_object_matrices(
    local: *const bxb_transform,
    parents: *const i32,
    count: usize,
    object: *mut bxb_matrix,
) -> bxb_status {
    // SAFETY: the conventions; the Rust types have the layouts of the C ones.
    status(|| unsafe {
        let (local, parents) = (
            pointers::array(local.cast(), count)?,
            pointers::array(parents, count)?,
        );
        pose::write_object_matrices(
            local,
            parents,
            pointers::output_array(object.cast(), count)?,
        )
        .map_err(|error| error.kind)
    })
}

/// Composes a local pose into object space in place, keeping rotation and scale apart, which is
/// `BXB_SCALE_SEPARATE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pose_to_object_transforms(
    pose: *mut bxb_transform,
    parents: *const i32,
    count: usize,
) -> bxb_status {
    // SAFETY: the conventions; `Transform` has the layout of `bxb_transform`.
    status(|| unsafe {
        let (pose, parents) = (
            pointers::array_mut(pose.cast(), count)?,
            pointers::array(parents, count)?,
        );
        pose::to_object_transforms(pose, parents).map_err(|error| error.kind)
    })
}
