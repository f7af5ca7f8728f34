//! The clip handle, and opening stored bytes.

use super::codes::{Code, bxb_looping};
use crate::Error;
use crate::clip::{Clip, ClipError, OpenOptions};
use crate::ffi::boundary::{Handle, status};
use crate::ffi::diagnostic::{Diagnose, diagnosed};
use crate::ffi::library::simd_from_c;
use crate::ffi::sized::{self, Growable};
use crate::ffi::{bxb_allocator, bxb_diagnostic, bxb_simd, bxb_status, bxb_transform, pointers};
use std::ffi::c_void;

/// A compressed clip that has been checked. It never changes, so any number of threads may decode.
pub struct bxb_clip {}

/// How a clip is opened.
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
    pub rest_pose_count: u32,
    /// The rest pose that the clip was compressed with, bit for bit, or null. Another one gets
    /// `BXB_ERROR_REST_POSE`. A clip that needs one opens without it, but its joints do not
    /// decode. A clip that needs none ignores it.
    pub rest_pose: *const bxb_transform,
    /// For the handle, its copies, and `bxb_clip_measure_error`.
    pub allocator: bxb_allocator,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and nullable pointers.
unsafe impl Growable for bxb_open_options {}

impl Diagnose for ClipError {
    fn locate(&self, diagnostic: &mut bxb_diagnostic) {
        diagnostic.status = self.kind as bxb_status;
        diagnostic.joint = self.joint.map_or(-1, |joint| joint as i32);
        diagnostic.scalar = self.scalar.map_or(-1, |scalar| scalar as i32);
        diagnostic.sample = self.sample.map_or(-1, |sample| sample as i64);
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
            let given = sized::read(options)?;
            let rest_pose =
                pointers::array(given.rest_pose.cast(), given.rest_pose_count as usize)?;
            let options = OpenOptions {
                rest_pose: (!given.rest_pose.is_null()).then_some(rest_pose),
                looping: Code::from_c(given.looping)?,
                skip_checksum: pointers::flag(given.skip_checksum)?,
                simd: simd_from_c(given.simd)?,
                allocator: given.allocator.to_allocator()?,
            };
            let opened = match pointers::flag(given.copy)? {
                true => Clip::open_copy(bytes, &options)?,
                false => Clip::open(bytes, &options)?,
            };
            output.write(into_handle(opened)?);
            Ok(())
        })
    }
}

/// Frees a clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_destroy(clip: *mut bxb_clip) -> bxb_status {
    status(|| {
        // SAFETY: the conventions; a `bxb_clip` is always a `Handle<Clip>`.
        unsafe { Handle::<Clip>::destroy(clip.cast()) };
        Ok(())
    })
}

pub(super) fn into_handle(clip: Clip) -> Result<*mut bxb_clip, Error> {
    Ok(Handle::create(clip.allocator(), clip)?.cast())
}

/// # Safety
/// `clip` must be null or live.
#[inline(always)]
pub(super) unsafe fn read(
    clip: *const bxb_clip,
    call: impl FnOnce(&Clip) -> Result<(), Error>,
) -> bxb_status {
    // SAFETY: the caller's contract; a `bxb_clip` is always a `Handle<Clip>`.
    unsafe { Handle::read(clip.cast(), call) }
}

/// As [`read`], for a call that fills in a diagnostic.
///
/// # Safety
/// Both pointers must follow the conventions.
pub(super) unsafe fn read_diagnosed(
    clip: *const bxb_clip,
    diagnostic: *mut bxb_diagnostic,
    call: impl FnOnce(&Clip) -> Result<(), ClipError>,
) -> bxb_status {
    // SAFETY: the caller's contract.
    unsafe {
        diagnosed(diagnostic, || {
            let mut result = Ok(());
            let status = read(clip, |clip| {
                result = call(clip);
                Ok(())
            });
            Error::from_code(status).map_or(result, |error| Err(error.into()))
        })
    }
}
