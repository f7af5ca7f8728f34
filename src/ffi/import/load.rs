//! Importing files, which needs a library built with the `import` feature (the default).

use super::imported::Imported;
use super::{bxb_animation, skeleton};
use crate::ffi::boundary::{Handle, status};
use crate::ffi::c_types::{c_char, c_void};
use crate::ffi::clip::bxb_looping;
use crate::ffi::code::Code;
use crate::ffi::diagnostic::{Diagnose, diagnosed};
use crate::ffi::sized::{self, Growable};
use crate::ffi::{bxb_diagnostic, bxb_status, pointers};
use crate::import::{self, Animation, ImportError, Options};
use crate::{Allocator, Error};
use std::{path::Path, ptr, sync::Arc};

/// The animations of one Biovision (.bvh), glTF 2.0 (.gltf, .glb, .vrm, .vrma) or FBX file. FBX
/// and meshopt-compressed glTF need a library with the features `fbx` and `meshopt`.
pub struct bxb_import {}

/// How a file is read.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_import_options {
    /// Set by `bxb_import_options_init`.
    pub size: u32,
    /// A flag that lets a glTF file name buffers outside its own folder. Default 0. Nothing is
    /// ever fetched from a URL.
    pub allow_outside_buffers: u32,
    /// Samples a second. The default, 0, starts from a rate that has a sample on the keys, and
    /// rises until the animation follows the curves between them.
    pub sample_rate: f64,
    /// Multiplies every translation before it is rounded to a float. Above zero; default 1.
    pub length_scale: f64,
    /// A slower rate is raised to the first multiple of itself that reaches this. Default 0.
    pub min_sample_rate: f64,
    /// Starts each animation at the sample nearest to this many seconds. Default 0.
    pub trim_start: f64,
    /// Ends it at the sample nearest to this many seconds. The default, 0, keeps the end.
    pub trim_end: f64,
    /// A flag that first moves time 0 to each animation's first key. Default 0.
    pub trim_to_first_key: u32,
    /// How the clips will be played. `BXB_LOOP_WRAP` makes a seamless loop: it starts at the first
    /// key unless `trim_start` is set, and drops a repeated end.
    pub looping: bxb_looping,
    /// A flag that drops a last sample which repeats the first, even without `BXB_LOOP_WRAP`.
    pub drop_repeated_end: u32,
    /// A flag that gives one animation of one sample, the rest pose, even if the file has no
    /// animation. With `skeleton`, it is that one with what this file adds. Default 0.
    pub skeleton_only: u32,
    /// Brings every animation to this one's joints, axes, bone lengths and scalar tracks, by name.
    /// They get its rest pose, skins and mesh too. Its samples are not read, and the rest only
    /// during the call. Without `rest_scalars`, each file keeps its own tracks. Default null.
    pub skeleton: *const bxb_animation,
    /// Unused.
    pub reserved: usize,
    /// The precision that the clips will have, in the unit of the result. The default, 0, is
    /// 0.1 mm.
    pub precision: f64,
    /// How far a clip may be from the curves between samples, in the same unit. The default, 0, is
    /// ten precisions, and no bound with a named rate. `INFINITY` is no bound.
    pub between: f64,
    /// Keeps only the joints whose names match one of these patterns, and their ancestors. `*` is
    /// any text, and `?` one character. An animation that is brought to `skeleton` has all of that
    /// one's. Default null.
    pub keep_joints: *const *const c_char,
    /// The length of `keep_joints`.
    pub keep_joint_count: usize,
    /// A flag for the same with the joints that carry a mesh or a socket. With both, either will do.
    pub keep_carrying_joints: u32,
    /// A flag that plays the file's own bone lengths on `skeleton`, even where they differ from
    /// that one's. Default 0.
    pub keep_bone_lengths: u32,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and raw pointers.
unsafe impl Growable for bxb_import_options {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, min_sample_rate);
}

impl Default for bxb_import_options {
    fn default() -> Self {
        let options = Options::default();
        Self {
            size: size_of::<Self>() as u32,
            allow_outside_buffers: options.allow_outside_buffers.into(),
            sample_rate: options.sample_rate.unwrap_or(0.0),
            length_scale: options.length_scale,
            min_sample_rate: 0.0,
            trim_start: 0.0,
            trim_end: 0.0,
            trim_to_first_key: 0,
            looping: 0,
            drop_repeated_end: 0,
            skeleton_only: 0,
            skeleton: ptr::null(),
            reserved: 0,
            precision: 0.0,
            between: 0.0,
            keep_joints: ptr::null(),
            keep_joint_count: 0,
            keep_carrying_joints: 0,
            keep_bone_lengths: 0,
        }
    }
}

impl Diagnose for ImportError {
    fn locate(&self, diagnostic: &mut bxb_diagnostic) {
        diagnostic.status = self.kind() as bxb_status;
        diagnostic.line = self.line().map_or(-1, |line| line as i64);
    }
}

/// Fills in the defaults. `size` is your `sizeof(bxb_import_options)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_import_options_init(
    options: *mut bxb_import_options,
    size: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe { sized::init(options, size) })
}

/// Reads every animation in a file, telling the format from its contents. On success there is at
/// least one; a file with none gets `BXB_ERROR_NO_ANIMATION`. The diagnostic's message names the
/// file, and the line or the animation and channel.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_import_file(
    path: *const c_char,
    options: *const bxb_import_options,
    imported: *mut *mut bxb_import,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        create(options, imported, diagnostic, |options| {
            import::load(read_path(path)?, options)
        })
    }
}

/// Like `bxb_import_file`, for a file's contents, which are not needed after the call. A glTF
/// file's external buffers are read from `folder`; when that is null, no file is opened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_import_memory(
    bytes: *const c_void,
    byte_count: usize,
    folder: *const c_char,
    options: *const bxb_import_options,
    imported: *mut *mut bxb_import,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        create(options, imported, diagnostic, |options| {
            let folder = (!folder.is_null()).then(|| read_path(folder)).transpose()?;
            import::load_bytes(pointers::array(bytes.cast(), byte_count)?, folder, options)
        })
    }
}

/// Frees the handle and everything that its `bxb_animation`s point to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_import_destroy(imported: *mut bxb_import) -> bxb_status {
    // SAFETY: the conventions; a `bxb_import` is always a `Handle<Imported>`.
    unsafe { Handle::<Imported>::destroy(imported.cast()) }
}

/// # Safety
/// The pointers must follow the conventions.
unsafe fn create(
    options: *const bxb_import_options,
    imported: *mut *mut bxb_import,
    diagnostic: *mut bxb_diagnostic,
    load: impl FnOnce(&Options) -> Result<Vec<Animation>, ImportError>,
) -> bxb_status {
    // SAFETY: the caller's contract.
    unsafe {
        diagnosed(diagnostic, || -> Result<(), ImportError> {
            let output = pointers::output(imported)?;
            let options = sized::read(options)?;
            let given = |value: f64| Some(value).filter(|&value| value != 0.0);
            let skeleton = (!options.skeleton.is_null()).then(|| skeleton::read(options.skeleton));
            let animations = load(&Options {
                sample_rate: given(options.sample_rate),
                length_scale: options.length_scale,
                allow_outside_buffers: pointers::flag(options.allow_outside_buffers)?,
                min_sample_rate: given(options.min_sample_rate),
                skeleton_only: pointers::flag(options.skeleton_only)?,
                skeleton: skeleton.transpose()?.map(Arc::new),
                trim_to_first_key: pointers::flag(options.trim_to_first_key)?,
                trim_start: options.trim_start,
                trim_end: given(options.trim_end),
                looping: Option::from_c(options.looping)?.unwrap_or_default(),
                drop_repeated_end: pointers::flag(options.drop_repeated_end)?,
                precision: given(options.precision),
                between: given(options.between),
                keep_joints: skeleton::texts(options.keep_joints, options.keep_joint_count)?,
                keep_carrying_joints: pointers::flag(options.keep_carrying_joints)?,
                keep_bone_lengths: pointers::flag(options.keep_bone_lengths)?,
                ..Options::default()
            })?;
            output.write(Handle::create(Allocator::default(), Imported::new(animations))?.cast());
            Ok(())
        })
    }
}

/// A Unix path is any bytes, and need not be UTF-8.
///
/// # Safety
/// `path` must be null or NUL-terminated.
unsafe fn read_path<'a>(path: *const c_char) -> Result<&'a Path, Error> {
    #[cfg(unix)]
    {
        use std::{ffi::CStr, ffi::OsStr, os::unix::ffi::OsStrExt};
        pointers::check(path)?;
        // SAFETY: not null, and the caller's contract.
        Ok(Path::new(OsStr::from_bytes(
            unsafe { CStr::from_ptr(path) }.to_bytes(),
        )))
    }
    #[cfg(not(unix))]
    // SAFETY: the caller's contract.
    unsafe { pointers::text(path) }.map(Path::new)
}
