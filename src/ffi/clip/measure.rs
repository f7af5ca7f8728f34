//! Measuring a clip against its source.

use super::handle::read_diagnosed;
use super::raw::with_raw_clip;
use super::{bxb_clip, bxb_raw_clip};
use crate::clip::write_errors;
use crate::ffi::sized::{Growable, Report};
use crate::ffi::{bxb_diagnostic, bxb_status, pointers};

/// How far a clip is from its source. Set `size` first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_measure_report {
    /// Your `sizeof(bxb_measure_report)`.
    pub size: u32,
    /// A flag: every joint and scalar track is within its precision at every sample.
    pub within_precision: u32,
    /// The joint that has `max_error`.
    pub joint: u32,
    /// The sample that has `max_error`.
    pub sample: u32,
    /// The scalar track that has `max_scalar_error`.
    pub scalar: u32,
    /// The sample that has `max_scalar_error`.
    pub scalar_sample: u32,
    /// The furthest that any point of a shell or a mesh moves.
    pub max_error: f64,
    /// The largest error of any scalar track.
    pub max_scalar_error: f64,
    /// The largest ratio of an error to its own precision.
    pub max_ratio: f64,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers.
unsafe impl Growable for bxb_measure_report {}

/// Measures a clip against `source` in double precision, with the precisions and shell distances
/// stored in the clip, and on the `mesh_boxes` of `source` if the clip covers a mesh.
/// `errors` may be null; otherwise it needs room for samples × joints values,
/// and gets each joint's error at each sample, laid out as the poses are. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_measure_error(
    clip: *const bxb_clip,
    source: *const bxb_raw_clip,
    errors: *mut f32,
    capacity: usize,
    report: *mut bxb_measure_report,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read_diagnosed(clip, diagnostic, |clip| {
            let report = Report::optional(report)?;
            let wanted = !errors.is_null();
            let errors = pointers::output_array(errors, capacity)?;
            let measured = with_raw_clip(source, clip.allocator(), |source| {
                write_errors(clip, source, wanted.then_some(errors))
            })?;
            if let Some(report) = report {
                report.write(&bxb_measure_report {
                    size: 0,
                    within_precision: measured.within_precision().into(),
                    joint: measured.joint as u32,
                    sample: measured.sample as u32,
                    scalar: measured.scalar as u32,
                    scalar_sample: measured.scalar_sample as u32,
                    max_error: measured.max_error,
                    max_scalar_error: measured.max_scalar_error,
                    max_ratio: measured.max_ratio,
                });
            }
            Ok(())
        })
    }
}
