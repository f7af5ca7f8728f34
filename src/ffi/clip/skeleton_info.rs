//! What a skeleton holds.

use super::axes::bxb_axes;
use super::skeleton::{bxb_skeleton, bxb_skin};
use crate::Error;
use crate::clip::{Names, Skeleton};
use crate::ffi::boundary::Handle;
use crate::ffi::c_types::c_char;
use crate::ffi::code::Code;
use crate::ffi::sized::{Growable, Report};
use crate::ffi::{bxb_matrix, bxb_simd, bxb_status, bxb_transform, pointers};
use std::{iter, ptr};

/// What a skeleton holds. The arrays live as long as it does.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_skeleton_info {
    /// Your `sizeof(bxb_skeleton_info)`.
    pub size: u32,
    /// The level that evaluates it.
    pub simd: bxb_simd,
    /// The number of joints, those that a subset leaves out included.
    pub joint_count: usize,
    /// The length of `evaluated_joints`.
    pub evaluated_joint_count: usize,
    /// The number of skinning matrices.
    pub skin_joint_count: usize,
    /// The scratch memory that `bxb_skeleton_evaluate` needs, for any number of layers and
    /// characters. A subset needs as much as its skeleton.
    pub scratch_bytes: usize,
    /// Each joint's parent, or -1.
    pub parents: *const i32,
    /// The rest pose, bit for bit as it was given.
    pub rest_pose: *const bxb_transform,
    /// The joints that are evaluated, each after its parent.
    pub evaluated_joints: *const u16,
    /// The joint of each skinning matrix.
    pub skin_joints: *const u32,
    /// The inverse bind matrix of each skinning matrix.
    pub inverse_binds: *const bxb_matrix,
    /// The number of skins that `bxb_skeleton_get_skin` has.
    pub skin_count: usize,
    /// The number of scalar tracks that it was given. With none, it takes its clips'.
    pub scalar_count: usize,
    /// What each track takes when no blend layer gives it weight.
    pub rest_scalars: *const f32,
    /// The joint through which masks apply to each track, or -1.
    pub scalar_joints: *const i32,
    /// Those of object space, when they were given.
    pub axes: bxb_axes,
    /// Unused.
    pub reserved: u32,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and raw pointers.
unsafe impl Growable for bxb_skeleton_info {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, skin_count);
}

/// Describes a skeleton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_get_info(
    skeleton: *const bxb_skeleton,
    info: *mut bxb_skeleton_info,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_skeleton` is always a `Handle<Skeleton>`.
    unsafe {
        Handle::read(skeleton.cast(), |skeleton: &Skeleton| {
            Report::required(info)?.write(&bxb_skeleton_info {
                size: 0,
                simd: Some(skeleton.simd()).to_c(),
                joint_count: skeleton.joint_count(),
                evaluated_joint_count: skeleton.evaluated_joints().len(),
                skin_joint_count: skeleton.skin_joints().len(),
                scratch_bytes: skeleton.scratch_bytes(),
                parents: skeleton.parents().as_ptr(),
                rest_pose: skeleton.rest_pose().as_ptr().cast(),
                evaluated_joints: skeleton.evaluated_joints().as_ptr(),
                skin_joints: skeleton.skin_joints().as_ptr(),
                inverse_binds: skeleton.inverse_binds().as_ptr().cast(),
                skin_count: skeleton.skins().len(),
                scalar_count: skeleton.scalar_count(),
                rest_scalars: skeleton.rest_scalars().as_ptr(),
                scalar_joints: skeleton.scalar_joints().as_ptr(),
                axes: skeleton.axes().into(),
                reserved: 0,
            });
            Ok(())
        })
    }
}

/// The body of a function that gives some of a skeleton's names, and their number.
///
/// # Safety
/// The pointers must follow the conventions.
unsafe fn get_names(
    skeleton: *const bxb_skeleton,
    names: *mut *const c_char,
    capacity: usize,
    get: fn(&Skeleton) -> (Option<Names>, usize),
) -> bxb_status {
    // SAFETY: the caller's contract; a `bxb_skeleton` is always a `Handle<Skeleton>`.
    unsafe {
        Handle::read(skeleton.cast(), |skeleton: &Skeleton| {
            let (mut room, (names, count)) =
                (pointers::output_array(names, capacity)?, get(skeleton));
            let mut room = room.part(0, count).ok_or(Error::BufferTooSmall)?;
            // A NUL follows each name.
            let names = names.into_iter().flatten().map(|name| name.as_ptr().cast());
            room.fill(names.chain(iter::repeat(ptr::null())));
            Ok(())
        })
    }
}

/// Each joint's name, or null for each when there are none. They live as long as the skeleton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_get_joint_names(
    skeleton: *const bxb_skeleton,
    names: *mut *const c_char,
    capacity: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        get_names(skeleton, names, capacity, |it| {
            (it.joint_names(), it.joint_count())
        })
    }
}

/// The same for each scalar track, in the order that the clips and the output have them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_get_scalar_names(
    skeleton: *const bxb_skeleton,
    names: *mut *const c_char,
    capacity: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        get_names(skeleton, names, capacity, |it| {
            (it.scalar_names(), it.scalar_count())
        })
    }
}

/// One of the skins, whose name and arrays live as long as the skeleton. Past the last,
/// `BXB_ERROR_OUT_OF_RANGE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_get_skin(
    skeleton: *const bxb_skeleton,
    index: usize,
    skin: *mut bxb_skin,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_skeleton` is always a `Handle<Skeleton>`.
    unsafe {
        Handle::read(skeleton.cast(), |skeleton: &Skeleton| {
            let output = pointers::output(skin)?;
            let skin = skeleton.skin(index).ok_or(Error::OutOfRange)?;
            output.write(bxb_skin {
                // A NUL follows it.
                name: skin.name.as_ptr().cast(),
                joints: skin.joints.as_ptr(),
                inverse_binds: skin.inverse_binds.as_ptr().cast(),
                joint_count: skin.joints.len(),
            });
            Ok(())
        })
    }
}

/// The index of the first joint with this name, or `BXB_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_find_joint(
    skeleton: *const bxb_skeleton,
    name: *const c_char,
    joint: *mut u32,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_skeleton` is always a `Handle<Skeleton>`.
    unsafe {
        Handle::read(skeleton.cast(), |skeleton: &Skeleton| {
            let (name, output) = (pointers::text(name)?, pointers::output(joint)?);
            output.write(skeleton.joint(name).ok_or(Error::NotFound)? as u32);
            Ok(())
        })
    }
}

/// A layer's mask that is 1 for `joint` and all below it, and 0 for the other joints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_get_mask(
    skeleton: *const bxb_skeleton,
    joint: usize,
    mask: *mut f32,
    capacity: usize,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_skeleton` is always a `Handle<Skeleton>`.
    unsafe {
        Handle::read(skeleton.cast(), |skeleton: &Skeleton| {
            let written = skeleton.write_mask(joint, pointers::output_array(mask, capacity)?);
            written.map_err(|error| error.kind)
        })
    }
}
