//! Skeletons.

use crate::clip::{ClipError, Skeleton, SkeletonOptions, check_counts};
use crate::ffi::boundary::{Handle, status};
use crate::ffi::c_types::c_char;
use crate::ffi::code::Code;
use crate::ffi::diagnostic::diagnosed;
use crate::ffi::sized::{self, Growable, Report};
use crate::ffi::{
    bxb_allocator, bxb_diagnostic, bxb_matrix, bxb_simd, bxb_status, bxb_transform, pointers,
};
use crate::{Buffer, Error};
use std::ptr;

/// A hierarchy of joints that is ready to evaluate. It never changes, so threads may share it.
pub struct bxb_skeleton {}

/// What a skeleton has besides its parents. Every pointer may be null, and everything is copied.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bxb_skeleton_options {
    /// Set by `bxb_skeleton_options_init`.
    pub size: u32,
    /// The level to evaluate with. Each clip decodes at its own.
    pub simd: bxb_simd,
    /// For each joint, what it takes when no blend layer gives it weight. Null is the identity.
    pub rest_pose: *const bxb_transform,
    /// One for each joint.
    pub joint_names: *const *const c_char,
    /// The joint of each skinning matrix. Null is every joint in order.
    pub skin_joints: *const u32,
    /// The length of `skin_joints`, or 0 when that is null. At most `BXB_MAX_JOINTS`.
    pub skin_joint_count: usize,
    /// One for each skinning matrix. Null is the inverse of its joint's rest pose in object space,
    /// or the identity where that has no inverse.
    pub inverse_binds: *const bxb_matrix,
    /// For the skeleton and its subsets.
    pub allocator: bxb_allocator,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and nullable pointers.
unsafe impl Growable for bxb_skeleton_options {}

/// Fills in the defaults. `size` is your `sizeof(bxb_skeleton_options)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_options_init(
    options: *mut bxb_skeleton_options,
    size: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe { sized::init(options, size) })
}

/// Makes a skeleton from each joint's parent, or -1 for a root. Joints may come in any order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_create(
    parents: *const i32,
    joint_count: usize,
    options: *const bxb_skeleton_options,
    skeleton: *mut *mut bxb_skeleton,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions; the Rust types have the layouts of the C ones.
    unsafe {
        diagnosed(diagnostic, || -> Result<(), ClipError> {
            let (output, given) = (pointers::output(skeleton)?, sized::read(options)?);
            check_counts(joint_count, 0, 0)?;
            let allocator = given.allocator.to_allocator()?;
            let mut names = Buffer::new(allocator);
            for &name in pointers::optional_array(given.joint_names, joint_count)? {
                names.push(pointers::text(name)?)?;
            }
            let skin_joints = pointers::array(given.skin_joints, given.skin_joint_count)?;
            let matrices = if skin_joints.is_empty() {
                joint_count
            } else {
                skin_joints.len()
            };
            let options = SkeletonOptions {
                rest_pose: pointers::optional_array(given.rest_pose.cast(), joint_count)?,
                joint_names: &names,
                skin_joints,
                inverse_binds: pointers::optional_array(given.inverse_binds.cast(), matrices)?,
                simd: Code::from_c(given.simd)?,
                allocator,
            };
            let made = Skeleton::new(pointers::array(parents, joint_count)?, &options)?;
            output.write(skeleton_handle(made)?);
            Ok(())
        })
    }
}

/// Makes the same skeleton, but one that evaluates only `joints` and their ancestors, for a level
/// of detail or a socket. Joints keep their numbers, so it takes the same layers and arrays, and
/// gives the same bits. The outputs of the other joints are left alone. It does not refer to
/// `skeleton`, and is destroyed as any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_create_subset(
    skeleton: *const bxb_skeleton,
    joints: *const u32,
    count: usize,
    subset: *mut *mut bxb_skeleton,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_skeleton` is always a `Handle<Skeleton>`.
    unsafe {
        Handle::read(skeleton.cast(), |skeleton: &Skeleton| {
            let (output, joints) = (pointers::output(subset)?, pointers::array(joints, count)?);
            output.write(skeleton_handle(
                skeleton.subset(joints).map_err(|error| error.kind)?,
            )?);
            Ok(())
        })
    }
}

/// Frees a skeleton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_destroy(skeleton: *mut bxb_skeleton) -> bxb_status {
    // SAFETY: the conventions; a `bxb_skeleton` is always a `Handle<Skeleton>`.
    unsafe { Handle::<Skeleton>::destroy(skeleton.cast()) }
}

pub(super) fn skeleton_handle(skeleton: Skeleton) -> Result<*mut bxb_skeleton, Error> {
    Ok(Handle::create(skeleton.allocator(), skeleton)?.cast())
}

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
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and raw pointers.
unsafe impl Growable for bxb_skeleton_info {}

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
            });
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
    // SAFETY: the conventions; a `bxb_skeleton` is always a `Handle<Skeleton>`.
    unsafe {
        Handle::read(skeleton.cast(), |skeleton: &Skeleton| {
            let mut room = pointers::output_array(names, capacity)?;
            let mut room = room
                .part(0, skeleton.joint_count())
                .ok_or(Error::BufferTooSmall)?;
            // A NUL follows each name.
            let names = skeleton.joint_names().into_iter().flatten();
            room.fill(
                names
                    .map(|name| name.as_ptr().cast())
                    .chain(std::iter::repeat(ptr::null())),
            );
            Ok(())
        })
    }
}
