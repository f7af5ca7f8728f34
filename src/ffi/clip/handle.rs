//! Clips.

use crate::Error;
use crate::clip::{self, Clip, ClipError};
use crate::ffi::boundary::{Handle, result_of};
use crate::ffi::diagnostic::{Diagnose, diagnosed};
use crate::ffi::{bxb_diagnostic, bxb_status};

/// A compressed clip, from `bxb_clip_compress` or `bxb_clip_open`. It never changes, so any number
/// of threads may decode it.
pub struct bxb_clip {}

/// The most joints in a clip.
pub const BXB_MAX_JOINTS: u32 = 65535;
/// The most scalar tracks in a clip.
pub const BXB_MAX_SCALARS: u32 = 65535;
/// The most samples in a clip.
pub const BXB_MAX_SAMPLES: u32 = 16777216;
/// The most markers in a clip.
pub const BXB_MAX_MARKERS: u32 = 65535;
/// The most memory that `bxb_skeleton_unpack_clip` adds to one clip: 256 MiB.
pub const BXB_MAX_UNPACKED_BYTES: u32 = 268435456;

const _: () = {
    assert!(BXB_MAX_JOINTS as usize == clip::MAX_JOINTS);
    assert!(BXB_MAX_SCALARS as usize == clip::MAX_SCALARS);
    assert!(BXB_MAX_SAMPLES as usize == clip::MAX_SAMPLES);
    assert!(BXB_MAX_MARKERS as usize == clip::MAX_MARKERS);
    assert!(BXB_MAX_UNPACKED_BYTES as usize == clip::MAX_UNPACKED_BYTES);
};

/// Frees a clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_destroy(clip: *mut bxb_clip) -> bxb_status {
    // SAFETY: the conventions; a `bxb_clip` is always a `Handle<Clip>`.
    unsafe { Handle::<Clip>::destroy(clip.cast()) }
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
            result_of(status)?;
            result
        })
    }
}

impl Diagnose for ClipError {
    fn locate(&self, diagnostic: &mut bxb_diagnostic) {
        diagnostic.status = self.kind as bxb_status;
        diagnostic.joint = self.joint.map_or(-1, |joint| joint as i32);
        diagnostic.scalar = self.scalar.map_or(-1, |scalar| scalar as i32);
        diagnostic.sample = self.sample.map_or(-1, |sample| sample as i64);
    }
}
