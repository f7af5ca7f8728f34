//! Packs: one file for a character.

// A `Named` cannot be boxed, since that allocation could fail too.
#![expect(clippy::result_large_err)]

use super::handle::{bxb_clip, into_handle};
use super::open::{bxb_open_options, read_open_options};
use super::skeleton::{bxb_skeleton, skeleton_handle};
use crate::clip::{Clip, ClipError, PACK_FORMAT_VERSION, Pack, Skeleton};
use crate::ffi::boundary::Handle;
use crate::ffi::c_types::{c_char, c_void};
use crate::ffi::diagnostic::{Diagnose, diagnosed};
use crate::ffi::sized::{Growable, Report};
use crate::ffi::{bxb_diagnostic, bxb_status, pointers};
use crate::{Buffer, Error};
use std::fmt;

/// A character's skeleton, stored once, and its named clips. It never changes, so threads may
/// share it.
pub struct bxb_pack {}

/// An error whose message has the clip's name, where that is known, in place of its index.
struct Named<'a>(ClipError, Option<&'a str>);

impl<E: Into<ClipError>> From<E> for Named<'_> {
    fn from(error: E) -> Self {
        Self(error.into(), None)
    }
}

impl fmt::Display for Named<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut error = self.0;
        if let Some(name) = self.1.filter(|name| !name.is_empty()) {
            error.clip = None;
            write!(out, "clip {name:?}: ")?;
        }
        error.fmt(out)
    }
}

impl Diagnose for Named<'_> {
    fn locate(&self, diagnostic: &mut bxb_diagnostic) {
        self.0.locate(diagnostic);
    }
}

fn pack_handle(pack: Pack) -> Result<*mut bxb_pack, Error> {
    Ok(Handle::create(pack.allocator(), pack)?.cast())
}

/// Stores a skeleton and `count` clips of its joints, in the order given. `names` must differ, and
/// may be null when the clips store theirs. The clips lose their own names, parents and axes,
/// which the pack holds; compress them with the skeleton's rest pose to leave that out too. The
/// pack has the clips' unit, their axes if the skeleton has none, and the skeleton's allocator. It
/// borrows nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pack_create(
    skeleton: *const bxb_skeleton,
    clips: *const *const bxb_clip,
    names: *const *const c_char,
    count: usize,
    pack: *mut *mut bxb_pack,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions; each opaque pointer is the `Handle` of its Rust type.
    unsafe {
        diagnosed(diagnostic, || -> Result<(), Named> {
            let output = pointers::output(pack)?;
            let skeleton: &Skeleton = Handle::borrow(skeleton.cast())?;
            let names = pointers::optional_array(names, count)?;
            let mut entries = Buffer::new(skeleton.allocator());
            for (index, &clip) in pointers::array(clips, count)?.iter().enumerate() {
                let clip: &Clip = Handle::borrow(clip.cast())?;
                let name = names.get(index).map(|&name| pointers::text(name));
                entries.push((name.transpose()?.or(clip.name()).unwrap_or_default(), clip))?;
            }
            let named = |error: ClipError| Named(error, error.clip.map(|index| entries[index].0));
            output.write(pack_handle(Pack::new(skeleton, &entries).map_err(named)?)?);
            Ok(())
        })
    }
}

/// Checks a stored pack's skeleton and its list of clips. No clip's own bytes are read until that
/// clip is opened. The options also apply to its skeletons and clips, except that `rest_pose` is
/// not used. Without `copy`, the bytes must stay alive and unchanged until the pack is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pack_open(
    bytes: *const c_void,
    byte_count: usize,
    options: *const bxb_open_options,
    pack: *mut *mut bxb_pack,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions, and the lifetime that is documented above.
    unsafe {
        diagnosed(diagnostic, || -> Result<(), ClipError> {
            let output = pointers::output(pack)?;
            let bytes = pointers::array(bytes.cast(), byte_count)?;
            output.write(pack_handle(match read_open_options(options)? {
                (options, true) => Pack::open_copy(bytes, &options)?,
                (options, false) => Pack::open(bytes, &options)?,
            })?);
            Ok(())
        })
    }
}

/// Frees a pack. Clips that were opened from it can then only be destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pack_destroy(pack: *mut bxb_pack) -> bxb_status {
    // SAFETY: the conventions; a `bxb_pack` is always a `Handle<Pack>`.
    unsafe { Handle::<Pack>::destroy(pack.cast()) }
}

/// Makes the pack's skeleton, ready to evaluate its clips. It does not refer to the pack, and is
/// destroyed as any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pack_create_skeleton(
    pack: *const bxb_pack,
    skeleton: *mut *mut bxb_skeleton,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_pack` is always a `Handle<Pack>`.
    unsafe {
        Handle::read(pack.cast(), |pack: &Pack| {
            let output = pointers::output(skeleton)?;
            let joints = 0..pack.skeleton().joint_count() as u32;
            let whole = pack
                .skeleton()
                .subset(&Buffer::collect(pack.allocator(), joints)?);
            output.write(skeleton_handle(whole.map_err(|error| error.kind)?)?);
            Ok(())
        })
    }
}

/// The body of a function that makes a clip.
///
/// # Safety
/// The pointers must follow the conventions, and the pack must live for `'a`.
unsafe fn make_clip<'a>(
    pack: *const bxb_pack,
    clip: *mut *mut bxb_clip,
    diagnostic: *mut bxb_diagnostic,
    make: impl FnOnce(&'a Pack<'a>) -> Result<Clip<'a>, Named<'a>>,
) -> bxb_status {
    // SAFETY: the caller's contract; a `bxb_pack` is always a `Handle<Pack>`.
    unsafe {
        diagnosed(diagnostic, || -> Result<(), Named> {
            let output = pointers::output(clip)?;
            output.write(into_handle(make(Handle::borrow(pack.cast())?)?)?);
            Ok(())
        })
    }
}

/// Finds a clip by its name, or gives `BXB_ERROR_NOT_FOUND`, and checks that clip alone. The clip
/// borrows from the pack, which must outlive its use, and is destroyed as any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pack_open_clip(
    pack: *const bxb_pack,
    name: *const c_char,
    clip: *mut *mut bxb_clip,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions, and the lifetime that is documented above.
    unsafe {
        make_clip(pack, clip, diagnostic, |pack| {
            let name = pointers::text(name)?;
            pack.clip(name).map_err(|error| Named(error, Some(name)))
        })
    }
}

/// As `bxb_pack_open_clip`, for the clip with this index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pack_open_clip_at(
    pack: *const bxb_pack,
    index: usize,
    clip: *mut *mut bxb_clip,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: as for `bxb_pack_open_clip`.
    unsafe {
        make_clip(pack, clip, diagnostic, |pack| {
            let opened = pack.clip_at(index);
            opened.map_err(|error| Named(error, pack.name(index)))
        })
    }
}

/// Makes a copy of one clip that outlives the pack, and has its names, parents and axes again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pack_extract_clip(
    pack: *const bxb_pack,
    index: usize,
    clip: *mut *mut bxb_clip,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        make_clip(pack, clip, diagnostic, |pack| {
            let copy = pack.extract(index);
            copy.map_err(|error| Named(error, pack.name(index)))
        })
    }
}

/// What a pack holds. Set `size` first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_pack_info {
    /// Your `sizeof(bxb_pack_info)`.
    pub size: u32,
    /// The version of the stored format.
    pub format_version: u32,
    /// The number of joints in the skeleton and in every clip.
    pub joint_count: u32,
    /// The length of the pack's unit, or 0 when no clip stated it.
    pub meters_per_unit: f32,
    /// The number of clips.
    pub clip_count: usize,
    /// The bytes to store. They live as long as the pack.
    pub bytes: *const c_void,
    /// The length of `bytes`.
    pub byte_count: usize,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and a raw pointer.
unsafe impl Growable for bxb_pack_info {}

/// Describes a pack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pack_get_info(
    pack: *const bxb_pack,
    info: *mut bxb_pack_info,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_pack` is always a `Handle<Pack>`.
    unsafe {
        Handle::read(pack.cast(), |pack: &Pack| {
            Report::required(info)?.write(&bxb_pack_info {
                size: 0,
                format_version: PACK_FORMAT_VERSION.into(),
                joint_count: pack.skeleton().joint_count() as u32,
                meters_per_unit: pack.meters_per_unit().unwrap_or(0.0),
                clip_count: pack.clip_count(),
                bytes: pack.bytes().as_ptr().cast(),
                byte_count: pack.bytes().len(),
            });
            Ok(())
        })
    }
}

/// The name of the clip with this index. It lives as long as the pack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_pack_get_clip_name(
    pack: *const bxb_pack,
    index: usize,
    name: *mut *const c_char,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_pack` is always a `Handle<Pack>`.
    unsafe {
        Handle::read(pack.cast(), |pack: &Pack| {
            let output = pointers::output(name)?;
            // A NUL follows each name.
            output.write(pack.name(index).ok_or(Error::OutOfRange)?.as_ptr().cast());
            Ok(())
        })
    }
}
