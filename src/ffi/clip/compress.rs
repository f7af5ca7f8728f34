//! Compressing clips.

use super::handle::into_handle;
use super::modes::{
    bxb_compress_mode, bxb_effort, bxb_estimate, bxb_looping, bxb_scale_composition,
};
use super::raw::with_raw_clip;
use super::{bxb_clip, bxb_raw_clip};
use crate::Error;
use crate::clip::{self, Clip, ClipError, OpenOptions, Options, RawClip};
use crate::ffi::boundary::status;
use crate::ffi::c_types::{c_char, c_void};
use crate::ffi::code::Code;
use crate::ffi::diagnostic::{diagnosed, write_sentence};
use crate::ffi::sized::{self, Growable, Report};
use crate::ffi::{
    BXB_SIMD_AUTO, BXB_STOP, bxb_allocator, bxb_diagnostic, bxb_simd, bxb_status, bxb_transform,
    pointers,
};
use crate::float_traps::Host;
use std::{mem::offset_of, ptr};

/// Gets the share of the work that is done, which never falls and ends at 1. Returns
/// `BXB_CONTINUE`, or `BXB_STOP` to cancel.
pub type bxb_progress_callback =
    Option<unsafe extern "C" fn(context: *mut c_void, done: f64) -> u32>;

/// How to compress. Arrays may be null, and otherwise have an entry for each joint or scalar track.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_compress_options {
    /// Set by `bxb_compress_options_init`.
    pub size: u32,
    /// Put three points on each joint's axes, at its shell distance. At every sample, none moves
    /// further than this in object space, and nor does a vertex in the raw clip's `mesh_boxes`.
    /// Default 0.0001, which is 0.1 mm in metres; a `bxb_animation` has it in its own unit.
    pub precision: f32,
    /// How far from a joint its skin is. Default 0.03, or the raw clip's own shell and mesh. Any
    /// other value replaces those, and the clip's promise is then about its samples.
    pub shell_distance: f32,
    /// How far a scalar track's value may move. Default 0.001.
    pub scalar_precision: f32,
    /// Default `BXB_MODE_BLEND_SAFE`.
    pub mode: bxb_compress_mode,
    /// A flag that leaves out the splines, for faster decoding and larger clips.
    pub fast_decode: u32,
    /// Default `BXB_ESTIMATE_ALL_DESCENDANTS`.
    pub estimate: bxb_estimate,
    /// How your engine composes scale, which is how the error is measured.
    pub scale_composition: bxb_scale_composition,
    /// Stored for playback.
    pub looping: bxb_looping,
    /// A flag that stores the parents, which decoding does not need but tools do.
    pub store_parents: u32,
    /// The length of your unit, stored for tools. The default, 0, is unknown.
    pub meters_per_unit: f32,
    /// The level to encode with, and for the new clip to decode with. All give the same bytes.
    pub simd: bxb_simd,
    /// Replaces `precision`.
    pub joint_precisions: *const f32,
    /// Names a shell for each joint, even one of 0.03. If the raw clip has an `object_shell`, 0
    /// leaves a joint that shell and its mesh.
    pub joint_shell_distances: *const f32,
    /// Replaces `scalar_precision`.
    pub scalar_precisions: *const f32,
    /// When set, tracks that stay at this pose are not stored, and opening the bytes needs it.
    pub rest_pose: *const bxb_transform,
    /// Called now and then on the compressing thread, or null.
    pub progress: bxb_progress_callback,
    /// Passed to `progress`.
    pub progress_context: *mut c_void,
    /// For the new clip and all scratch memory.
    pub allocator: bxb_allocator,
    /// Default `BXB_EFFORT_NORMAL`.
    pub effort: bxb_effort,
    /// Must be 0.
    pub reserved: u32,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and nullable pointers.
unsafe impl Growable for bxb_compress_options {
    const FIRST_SIZE: usize = offset_of!(Self, effort);
}

impl Default for bxb_compress_options {
    fn default() -> Self {
        let options = Options::default();
        Self {
            size: 0,
            precision: options.precision,
            shell_distance: options.shell_distance,
            scalar_precision: options.scalar_precision,
            mode: options.mode.to_c(),
            fast_decode: options.fast_decode.into(),
            estimate: options.estimate.to_c(),
            scale_composition: options.scale_composition.to_c(),
            looping: super::BXB_LOOP_DEFAULT,
            store_parents: options.store_parents.into(),
            meters_per_unit: 0.0,
            simd: BXB_SIMD_AUTO,
            joint_precisions: ptr::null(),
            joint_shell_distances: ptr::null(),
            scalar_precisions: ptr::null(),
            rest_pose: ptr::null(),
            progress: None,
            progress_context: ptr::null_mut(),
            allocator: bxb_allocator::default(),
            effort: options.effort.to_c(),
            reserved: 0,
        }
    }
}

impl bxb_compress_options {
    /// # Safety
    /// The pointers must follow the conventions, with an entry for each of the tracks of `raw`.
    unsafe fn to_options<'a>(self, raw: &RawClip) -> Result<Options<'a>, Error> {
        let joints = raw.parents.len();
        if self.reserved != 0 {
            return Err(Error::StructSize);
        }
        // SAFETY: the caller's contract.
        unsafe {
            let rest_pose = pointers::optional_array(self.rest_pose.cast(), joints)?;
            Ok(Options {
                precision: self.precision,
                shell_distance: self.shell_distance,
                joint_precisions: pointers::optional_array(self.joint_precisions, joints)?,
                joint_shell_distances: pointers::optional_array(
                    self.joint_shell_distances,
                    joints,
                )?,
                scalar_precision: self.scalar_precision,
                scalar_precisions: pointers::optional_array(
                    self.scalar_precisions,
                    raw.scalar_count,
                )?,
                mode: Code::from_c(self.mode)?,
                effort: Code::from_c(self.effort)?,
                fast_decode: pointers::flag(self.fast_decode)?,
                estimate: Code::from_c(self.estimate)?,
                scale_composition: Code::from_c(self.scale_composition)?,
                looping: Option::from_c(self.looping)?.unwrap_or_default(),
                rest_pose: (!self.rest_pose.is_null()).then_some(rest_pose),
                store_parents: pointers::flag(self.store_parents)?,
                meters_per_unit: Some(self.meters_per_unit).filter(|&unit| unit != 0.0),
                simd: Code::from_c(self.simd)?,
                allocator: self.allocator.to_allocator()?,
            })
        }
    }
}

/// What the encoder reached, and what that took. Set `size` first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_compress_report {
    /// Your `sizeof(bxb_compress_report)`.
    pub size: u32,
    /// The joint that has `max_error`.
    pub joint: u32,
    /// The sample that has `max_error`.
    pub sample: u32,
    /// The scalar track that has `max_scalar_error`.
    pub scalar: u32,
    /// The furthest that any point of a shell or a mesh moves, measured on the finished bytes.
    pub max_error: f64,
    /// The largest error of any scalar track.
    pub max_scalar_error: f64,
    /// The largest ratio of an error to its own precision. It is at most 1.
    pub max_ratio: f64,
    /// The largest error that phase 1's guess left for phase 2, as a multiple of the precision.
    pub starting_ratio: f64,
    /// How often phase 2 measured one joint over one segment in object space.
    pub evaluations: u64,
    /// The size of the poses and scalars that went in.
    pub raw_bytes: u64,
    /// The size of the clip.
    pub bytes: u64,
    /// With a warning: the joint that it names.
    pub warning_joint: u32,
    /// With a warning: the sample that it names.
    pub warning_sample: u32,
    /// Empty, or a NUL-terminated sentence that says which joint and sample force tracks to be
    /// stored in full, which makes the clip large.
    pub warning: [c_char; 256],
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers.
unsafe impl Growable for bxb_compress_report {
    const FIRST_SIZE: usize = offset_of!(Self, warning_joint);
}

impl From<&clip::Report> for bxb_compress_report {
    fn from(report: &clip::Report) -> Self {
        let mut warning = [0; 256];
        if let Some(sentence) = report.warning {
            write_sentence(&mut warning, sentence);
        }
        Self {
            size: 0,
            joint: report.error.joint as u32,
            sample: report.error.sample as u32,
            scalar: report.error.scalar as u32,
            max_error: report.error.max_error,
            max_scalar_error: report.error.max_scalar_error,
            max_ratio: report.error.max_ratio,
            starting_ratio: report.starting_ratio,
            evaluations: report.evaluations,
            raw_bytes: report.raw_bytes as u64,
            bytes: report.bytes as u64,
            warning_joint: report.warning.map_or(0, |warning| warning.joint as u32),
            warning_sample: report.warning.map_or(0, |warning| warning.sample as u32),
            warning,
        }
    }
}

/// Fills in the defaults. `size` is your `sizeof(bxb_compress_options)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_compress_options_init(
    options: *mut bxb_compress_options,
    size: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe { sized::init(options, size) })
}

/// Compresses a clip, decodes the result, and checks in double precision that it is within the
/// bound. Valid input never fails on precision. The new clip is ready to play and borrows
/// nothing; `bxb_clip_get_bytes` gives what to store. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_compress(
    raw: *const bxb_raw_clip,
    options: *const bxb_compress_options,
    clip: *mut *mut bxb_clip,
    report: *mut bxb_compress_report,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        diagnosed(diagnostic, || -> Result<(), ClipError> {
            let (output, report) = (pointers::output(clip)?, Report::optional(report)?);
            let given = sized::read(options)?;
            let mut progress = |done| {
                given.progress.is_none_or(|progress| {
                    Host::current().call(|| progress(given.progress_context, done)) != BXB_STOP
                })
            };
            with_raw_clip(raw, given.allocator.to_allocator()?, |raw| {
                let options = given.to_options(raw)?;
                let compressed = clip::compress_with_progress(raw, &options, &mut progress)?;
                let Options {
                    rest_pose,
                    simd,
                    allocator,
                    ..
                } = options;
                let options = OpenOptions {
                    rest_pose,
                    simd,
                    allocator,
                    skip_checksum: true,
                    looping: None,
                };
                output.write(into_handle(Clip::open_owned(compressed.bytes, &options)?)?);
                if let Some(report) = report {
                    report.write(&(&compressed.report).into());
                }
                Ok(())
            })
        })
    }
}
