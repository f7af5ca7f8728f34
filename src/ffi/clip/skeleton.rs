//! Skeletons.

use super::axes::bxb_axes;
use super::handle::{bxb_clip, into_handle};
use crate::clip::{ClipError, Skeleton, SkeletonOptions, Skin, check_counts};
use crate::ffi::boundary::{Handle, status};
use crate::ffi::c_types::c_char;
use crate::ffi::code::Code;
use crate::ffi::diagnostic::diagnosed;
use crate::ffi::sized::{self, Growable};
use crate::ffi::{
    bxb_allocator, bxb_diagnostic, bxb_matrix, bxb_simd, bxb_status, bxb_transform, pointers,
};
use crate::{Buffer, Error};

/// A hierarchy of joints that is ready to evaluate. It never changes, so threads may share it.
pub struct bxb_skeleton {}

/// What one mesh's vertices are bound to.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_skin {
    /// It may be empty, but is never null.
    pub name: *const c_char,
    /// The joint of each skinning matrix, in the order that the vertices' indices count in.
    pub joints: *const u32,
    /// One for each of `joints`. Null when import could not read them; in a skeleton, each then
    /// undoes its joint's rest pose.
    pub inverse_binds: *const bxb_matrix,
    /// The length of both arrays.
    pub joint_count: usize,
}

impl bxb_skin {
    /// # Safety
    /// The pointers must follow the conventions, and their data must live for `'a`.
    pub(in crate::ffi) unsafe fn to_skin<'a>(self) -> Result<Skin<'a>, Error> {
        // SAFETY: the caller's contract, and C's matrices are laid out as Rust's.
        unsafe {
            Ok(Skin {
                name: pointers::text(self.name)?,
                joints: pointers::array(self.joints, self.joint_count)?,
                inverse_binds: pointers::optional_array(
                    self.inverse_binds.cast(),
                    self.joint_count,
                )?,
            })
        }
    }
}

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
    /// The joint of each skinning matrix. Null is those of the first of `skins`, or else every
    /// joint in order.
    pub skin_joints: *const u32,
    /// The length of `skin_joints`, or 0 when that is null. At most `BXB_MAX_JOINTS`.
    pub skin_joint_count: usize,
    /// One for each skinning matrix. Null is the inverse of its joint's rest pose in object space,
    /// or the identity where that has no inverse.
    pub inverse_binds: *const bxb_matrix,
    /// For the skeleton and its subsets.
    pub allocator: bxb_allocator,
    /// Every skin of the character, for `bxb_skeleton_create_for_skins`.
    pub skins: *const bxb_skin,
    /// The length of `skins`.
    pub skin_count: usize,
    /// The number of scalar tracks, and so the length of the next three. At most `BXB_MAX_SCALARS`.
    /// With 0, the skeleton takes whatever tracks its clips have.
    pub scalar_count: usize,
    /// A clip that names other tracks is refused.
    pub scalar_names: *const *const c_char,
    /// What each track takes when no blend layer gives it weight. Null is 0.
    pub rest_scalars: *const f32,
    /// The joint through which masks apply to each track, or -1 for none, as with null.
    pub scalar_joints: *const i32,
    /// Those of object space. A clip that states others is refused.
    pub axes: bxb_axes,
    /// Unused.
    pub reserved: u32,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and nullable pointers.
unsafe impl Growable for bxb_skeleton_options {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, skins);
}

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
            let scalars = given.scalar_count;
            check_counts(joint_count, scalars, 0)?;
            let allocator = given.allocator.to_allocator()?;
            let mut skins = Buffer::new(allocator);
            for skin in pointers::array(given.skins, given.skin_count)? {
                skins.push(skin.to_skin()?)?;
            }
            let mut rest_scalars = Buffer::from_slice(
                allocator,
                pointers::optional_array(given.rest_scalars, scalars)?,
            )?;
            rest_scalars.resize(scalars, 0.0)?;
            let skin_joints = pointers::array(given.skin_joints, given.skin_joint_count)?;
            let matrices = if skin_joints.is_empty() {
                joint_count
            } else {
                skin_joints.len()
            };
            let options = SkeletonOptions {
                rest_pose: pointers::optional_array(given.rest_pose.cast(), joint_count)?,
                joint_names: &pointers::texts(given.joint_names, joint_count, allocator)?,
                skin_joints,
                inverse_binds: pointers::optional_array(given.inverse_binds.cast(), matrices)?,
                skins: &skins,
                scalar_names: &pointers::texts(given.scalar_names, scalars, allocator)?,
                rest_scalars: &rest_scalars,
                scalar_joints: pointers::optional_array(given.scalar_joints, scalars)?,
                axes: given.axes.to_axes()?,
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
/// gives the same bits. In the skinning output, each other joint follows its nearest evaluated
/// ancestor, as it lies in the rest pose. Its other outputs are left alone. The subset does not
/// refer to `skeleton`, and is destroyed as any other.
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

/// Makes the same skeleton, but one whose skinning output has the matrices of the skins with these
/// indices, one skin after another. So a character of several meshes is still evaluated once. It
/// does not refer to `skeleton`, and is destroyed as any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_create_for_skins(
    skeleton: *const bxb_skeleton,
    skins: *const u32,
    count: usize,
    made: *mut *mut bxb_skeleton,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_skeleton` is always a `Handle<Skeleton>`.
    unsafe {
        Handle::read(skeleton.cast(), |skeleton: &Skeleton| {
            let (output, skins) = (pointers::output(made)?, pointers::array(skins, count)?);
            output.write(skeleton_handle(
                skeleton.for_skins(skins).map_err(|error| error.kind)?,
            )?);
            Ok(())
        })
    }
}

/// Makes a copy of `clip` that plays faster, for about a dozen times the memory: its joints are
/// decoded once, at every sample. It works wherever a clip does, with any skeleton that `clip`
/// fits, and with the root motion and bounds of `clip`. It has the same bits at samples, and
/// differs only by rounding between them. It uses the skeleton's allocator, does not refer to
/// `skeleton` or `clip`, and is freed with `bxb_clip_destroy`. `bxb_clip_get_info` gives its
/// `unpacked_bytes`; a clip that would need more than `BXB_MAX_UNPACKED_BYTES` gets
/// `BXB_ERROR_LIMIT_EXCEEDED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_unpack_clip(
    skeleton: *const bxb_skeleton,
    clip: *const bxb_clip,
    unpacked: *mut *mut bxb_clip,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions; each opaque pointer is the `Handle` of its Rust type.
    unsafe {
        diagnosed(diagnostic, || -> Result<(), ClipError> {
            let skeleton: &Skeleton = Handle::borrow(skeleton.cast())?;
            let (clip, output) = (Handle::borrow(clip.cast())?, pointers::output(unpacked)?);
            output.write(into_handle(skeleton.unpack(clip)?)?);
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
