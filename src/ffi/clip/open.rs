//! Storing and opening clips.

use super::handle::{bxb_clip, into_handle, read};
use super::modes::bxb_looping;
use crate::Error;
use crate::clip::{Clip, ClipError, OpenOptions};
use crate::ffi::boundary::status;
use crate::ffi::c_types::c_void;
use crate::ffi::code::Code;
use crate::ffi::diagnostic::diagnosed;
use crate::ffi::sized::{self, Growable};
use crate::ffi::{bxb_allocator, bxb_diagnostic, bxb_simd, bxb_status, bxb_transform, pointers};

/// The bytes to store. They live as long as the clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_get_bytes(
    clip: *const bxb_clip,
    bytes: *mut *const c_void,
    byte_count: *mut usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(clip, |clip| {
            let (bytes, byte_count) = (pointers::output(bytes)?, pointers::output(byte_count)?);
            bytes.write(clip.bytes().as_ptr().cast());
            byte_count.write(clip.bytes().len());
            Ok(())
        })
    }
}

/// How a clip or a pack is opened.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bxb_open_options {
    /// Set by `bxb_open_options_init`.
    pub size: u32,
    /// A flag that gives the clip its own copy of the bytes and the rest pose. By default it
    /// borrows both, and they must stay alive and unchanged until it is destroyed.
    pub copy: u32,
    /// A flag that skips the checksum, for bytes checked before. The structure is always checked.
    pub skip_checksum: u32,
    /// Replaces the stored way of looping.
    pub looping: bxb_looping,
    /// The level to decode with.
    pub simd: bxb_simd,
    /// The number of transforms in `rest_pose`.
    pub rest_pose_joint_count: u32,
    /// The rest pose that the clip was compressed with, bit for bit, or null. Another one gets
    /// `BXB_ERROR_REST_POSE`. A clip that needs one opens without it, but its joints do not
    /// decode. A clip that needs none ignores it.
    pub rest_pose: *const bxb_transform,
    /// For the handle, its copies, and `bxb_clip_measure_error`.
    pub allocator: bxb_allocator,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and nullable pointers.
unsafe impl Growable for bxb_open_options {}

/// The options, and whether they ask for a copy.
///
/// # Safety
/// `options` and the pointers in it must follow the conventions for `'a`.
pub(super) unsafe fn read_open_options<'a>(
    options: *const bxb_open_options,
) -> Result<(OpenOptions<'a>, bool), Error> {
    // SAFETY: the caller's contract; `Transform` has the layout of `bxb_transform`.
    unsafe {
        let given = sized::read(options)?;
        let rest_pose =
            pointers::array(given.rest_pose.cast(), given.rest_pose_joint_count as usize)?;
        let options = OpenOptions {
            rest_pose: (!given.rest_pose.is_null()).then_some(rest_pose),
            looping: Code::from_c(given.looping)?,
            skip_checksum: pointers::flag(given.skip_checksum)?,
            simd: Code::from_c(given.simd)?,
            allocator: given.allocator.to_allocator()?,
        };
        Ok((options, pointers::flag(given.copy)?))
    }
}

/// Fills in the defaults. `size` is your `sizeof(bxb_open_options)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_open_options_init(
    options: *mut bxb_open_options,
    size: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe { sized::init(options, size) })
}

/// Checks stored bytes and makes a clip of them. Bytes past the clip's own length are ignored.
/// A clip that opens is safe to decode at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_open(
    bytes: *const c_void,
    byte_count: usize,
    options: *const bxb_open_options,
    clip: *mut *mut bxb_clip,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions, and the lifetime that `copy` documents.
    unsafe {
        diagnosed(diagnostic, || -> Result<(), ClipError> {
            let output = pointers::output(clip)?;
            let bytes = pointers::array(bytes.cast(), byte_count)?;
            let opened = match read_open_options(options)? {
                (options, true) => Clip::open_copy(bytes, &options)?,
                (options, false) => Clip::open(bytes, &options)?,
            };
            output.write(into_handle(opened)?);
            Ok(())
        })
    }
}
