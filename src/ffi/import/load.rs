//! Importing files, which needs a library built with the `import` feature (the default).

use super::animation::Imported;
use crate::ffi::boundary::{Handle, status};
use crate::ffi::diagnostic::{Diagnose, diagnosed};
use crate::ffi::sized::{self, Growable};
use crate::ffi::{bxb_diagnostic, bxb_status, pointers};
use crate::import::{self, Animation, ImportError, Options};
use crate::{Allocator, Error};
use std::{
    ffi::{c_char, c_void},
    path::Path,
};

/// The animations of one Biovision (.bvh) or glTF 2.0 (.gltf, .glb) file.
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
    /// Samples a second. The default, 0, is the file's own rate, or 30 for glTF keys without one.
    pub sample_rate: f64,
    /// Multiplies every translation before it is rounded to a float. Above zero; default 1.
    pub length_scale: f64,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers.
unsafe impl Growable for bxb_import_options {}

impl Default for bxb_import_options {
    fn default() -> Self {
        let options = Options::default();
        Self {
            size: size_of::<Self>() as u32,
            allow_outside_buffers: options.allow_outside_buffers.into(),
            sample_rate: options.sample_rate.unwrap_or(0.0),
            length_scale: options.length_scale,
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
            let animations = load(&Options {
                sample_rate: Some(options.sample_rate).filter(|&rate| rate != 0.0),
                length_scale: options.length_scale,
                allow_outside_buffers: pointers::flag(options.allow_outside_buffers)?,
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
