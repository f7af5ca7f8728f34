//! Decoding clips.

use super::bxb_clip;
use super::handle::read;
use super::modes::bxb_rounding;
use crate::Error;
use crate::clip::PoseLayout;
use crate::ffi::boundary::status;
use crate::ffi::c_types::c_void;
use crate::ffi::code::Code;
use crate::ffi::sized::{self, Growable};
use crate::ffi::{bxb_status, bxb_transform, pointers};
use std::ptr;

/// In a `bxb_pose_layout`: a field or a joint that is not wanted.
pub const BXB_SKIP: u32 = 0xFFFF_FFFF;

/// Describes your own array of transforms. The defaults describe `bxb_transform`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_pose_layout {
    /// Set by `bxb_pose_layout_init`.
    pub size: u32,
    /// Bytes from one element to the next. It cannot be 0, since only you know your element's size.
    pub stride: u32,
    /// The byte offset of the rotation's four floats, or `BXB_SKIP`. An offset may exceed the
    /// stride, for separate arrays of rotations, translations and scales in one block.
    pub rotation_offset: u32,
    /// The byte offset of the translation's three floats, or `BXB_SKIP`.
    pub translation_offset: u32,
    /// The byte offset of the scale's three floats, or `BXB_SKIP`.
    pub scale_offset: u32,
    /// A flag that writes rotations as w, x, y, z.
    pub w_first: u32,
    /// For each of the clip's joints, its element in your array, or `BXB_SKIP` to leave it out.
    /// No two joints may share an element, which is not checked. Null keeps the clip's order.
    pub slots: *const u32,
    /// The clip's joint count, or 0 when `slots` is null.
    pub slot_count: usize,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and a raw pointer.
unsafe impl Growable for bxb_pose_layout {}

impl Default for bxb_pose_layout {
    fn default() -> Self {
        let layout = PoseLayout::default();
        let offset = |offset: Option<usize>| offset.map_or(BXB_SKIP, |offset| offset as u32);
        Self {
            size: 0,
            stride: layout.stride as u32,
            rotation_offset: offset(layout.rotation),
            translation_offset: offset(layout.translation),
            scale_offset: offset(layout.scale),
            w_first: layout.w_first.into(),
            slots: ptr::null(),
            slot_count: 0,
        }
    }
}

/// # Safety
/// `layout` and its slots must follow the conventions for `'a`.
#[inline]
pub(super) unsafe fn read_layout<'a>(
    layout: *const bxb_pose_layout,
) -> Result<PoseLayout<'a>, Error> {
    // SAFETY: the caller's contract.
    unsafe {
        let given = sized::read(layout)?;
        let offset = |offset: u32| (offset != BXB_SKIP).then_some(offset as usize);
        Ok(PoseLayout {
            stride: given.stride as usize,
            rotation: offset(given.rotation_offset),
            translation: offset(given.translation_offset),
            scale: offset(given.scale_offset),
            w_first: pointers::flag(given.w_first)?,
            slots: pointers::array(given.slots, given.slot_count)?,
        })
    }
}

/// Fills in the defaults. `size` is your `sizeof(bxb_pose_layout)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pose_layout_init(
    layout: *mut bxb_pose_layout,
    size: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe { sized::init(layout, size) })
}

/// Decodes the local pose at any finite `time`. `capacity` counts transforms, and must be at
/// least the clip's joint count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_decode(
    clip: *const bxb_clip,
    time: f64,
    rounding: bxb_rounding,
    pose: *mut bxb_transform,
    capacity: usize,
) -> bxb_status {
    // SAFETY: the conventions; `Transform` has the layout of `bxb_transform`.
    unsafe {
        read(clip, |clip| {
            clip.write_pose(
                time,
                Code::from_c(rounding)?,
                pointers::output_array(pose.cast(), capacity)?,
            )
        })
    }
}

/// Decodes the poses at `count` samples from `first` on, one pose after another. `capacity`
/// counts transforms. Samples past the last get `BXB_ERROR_OUT_OF_RANGE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_decode_samples(
    clip: *const bxb_clip,
    first: usize,
    count: usize,
    poses: *mut bxb_transform,
    capacity: usize,
) -> bxb_status {
    // SAFETY: the conventions; `Transform` has the layout of `bxb_transform`.
    unsafe {
        read(clip, |clip| {
            clip.write_poses(
                first,
                count,
                pointers::output_array(poses.cast(), capacity)?,
            )
        })
    }
}

/// Decodes one joint, with the same bits as in a whole pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_decode_joint(
    clip: *const bxb_clip,
    time: f64,
    rounding: bxb_rounding,
    joint: usize,
    transform: *mut bxb_transform,
) -> bxb_status {
    // SAFETY: the conventions; `Transform` has the layout of `bxb_transform`.
    unsafe {
        read(clip, |clip| {
            let transform = pointers::output_array(transform.cast(), 1)?;
            clip.write_joint(time, Code::from_c(rounding)?, joint, transform)
        })
    }
}

/// Decodes into your own structs, which may be at any address. With `slots` this also reorders the
/// joints or decodes a subset of them. Bytes outside the named fields are neither read nor
/// written, so calls that fill different joints or fields of one array may run at once. A null
/// `layout` is the default one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_decode_into(
    clip: *const bxb_clip,
    time: f64,
    rounding: bxb_rounding,
    layout: *const bxb_pose_layout,
    output: *mut c_void,
    byte_count: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(clip, |clip| {
            let layout = read_layout(layout)?;
            clip.write_fields(
                time,
                Code::from_c(rounding)?,
                &layout,
                pointers::output_array(output.cast(), byte_count)?,
            )
        })
    }
}

/// Decodes every scalar track at any finite `time`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_decode_scalars(
    clip: *const bxb_clip,
    time: f64,
    rounding: bxb_rounding,
    values: *mut f32,
    capacity: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(clip, |clip| {
            clip.write_scalars(
                time,
                Code::from_c(rounding)?,
                pointers::output_array(values, capacity)?,
            )
        })
    }
}

/// Decodes every scalar track at `count` samples from `first` on, one sample after another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_decode_scalar_samples(
    clip: *const bxb_clip,
    first: usize,
    count: usize,
    values: *mut f32,
    capacity: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(clip, |clip| {
            clip.write_scalar_rows(first, count, pointers::output_array(values, capacity)?)
        })
    }
}

/// Decodes one scalar track, with the same bits as when decoding all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_decode_scalar(
    clip: *const bxb_clip,
    time: f64,
    rounding: bxb_rounding,
    scalar: usize,
    value: *mut f32,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(clip, |clip| {
            pointers::output(value)?.write(clip.decode_scalar(
                time,
                Code::from_c(rounding)?,
                scalar,
            )?);
            Ok(())
        })
    }
}
