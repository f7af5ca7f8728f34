//! Imported animations.

use super::bxb_import;
use crate::ffi::boundary::{Handle, status};
use crate::ffi::clip::bxb_raw_clip;
use crate::ffi::sized::{self, Growable, Report};
use crate::ffi::{bxb_status, bxb_transform, pointers};
use crate::{Error, import::Animation};
use std::{ffi::c_char, ptr};

/// A skeleton's local transforms at a fixed rate; sample `i` is at `i / sample_rate` seconds. Set
/// `size` first. The pointers live as long as the `bxb_import`, and an empty array is null.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_animation {
    /// Your `sizeof(bxb_animation)`.
    pub size: u32,
    /// 0 when the file animates only morph weights.
    pub joint_count: u32,
    /// At least 1.
    pub sample_count: u32,
    /// The number of morph weights.
    pub scalar_count: u32,
    /// Samples a second.
    pub sample_rate: f64,
    /// The length of one unit of these translations, or 0 for Biovision, which does not state it.
    pub meters_per_unit: f64,
    /// A glTF animation's name, or a Biovision file's stem. It may be empty, but is never null.
    pub name: *const c_char,
    /// One for each joint. They may repeat.
    pub joint_names: *const *const c_char,
    /// Each joint's parent, which comes before it, or -1 for a root.
    pub parents: *const i32,
    /// Every joint of sample 0, then of sample 1, and so on. Rotations have unit length.
    pub poses: *const bxb_transform,
    /// For each joint, the `BXB_STEP_` bits of the tracks that the file holds from key to key.
    pub stepped: *const u8,
    /// Each joint's transform when nothing animates it.
    pub rest_pose: *const bxb_transform,
    /// One for each morph weight, as "node/target".
    pub scalar_names: *const *const c_char,
    /// Every morph weight of sample 0, then of sample 1, and so on.
    pub scalars: *const f32,
    /// For each morph weight, 1 when the file holds it from key to key, otherwise 0.
    pub stepped_scalars: *const u8,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and raw pointers.
unsafe impl Growable for bxb_animation {}

/// What a `bxb_import` holds.
pub(super) struct Imported(Vec<Entry>);

/// An animation whose names end with a NUL, and the arrays that point to them.
struct Entry {
    animation: Animation,
    joint_names: Vec<*const c_char>,
    scalar_names: Vec<*const c_char>,
}

impl Imported {
    pub(super) fn new(animations: Vec<Animation>) -> Self {
        let terminate = |name: &mut String| {
            name.push('\0');
            name.as_ptr().cast()
        };
        let entries = animations.into_iter().map(|mut animation| {
            terminate(&mut animation.name);
            Entry {
                joint_names: animation.joint_names.iter_mut().map(terminate).collect(),
                scalar_names: animation.scalar_names.iter_mut().map(terminate).collect(),
                animation,
            }
        });
        Self(entries.collect())
    }
}

impl Entry {
    fn view(&self) -> bxb_animation {
        fn start<T, U>(items: &[T]) -> *const U {
            const { assert!(size_of::<T>() == size_of::<U>()) };
            if items.is_empty() {
                ptr::null()
            } else {
                items.as_ptr().cast()
            }
        }
        let animation = &self.animation;
        bxb_animation {
            size: 0,
            joint_count: animation.joint_count() as u32,
            sample_count: animation.sample_count as u32,
            scalar_count: animation.scalar_names.len() as u32,
            sample_rate: animation.sample_rate,
            meters_per_unit: animation.meters_per_unit.unwrap_or(0.0),
            name: start(animation.name.as_bytes()),
            joint_names: start(&self.joint_names),
            parents: start(&animation.parents),
            poses: start(&animation.poses),
            stepped: start(&animation.stepped),
            rest_pose: start(&animation.rest_pose),
            scalar_names: start(&self.scalar_names),
            scalars: start(&animation.scalars),
            stepped_scalars: start(&animation.stepped_scalars),
        }
    }
}

/// The number of animations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_import_get_count(
    imported: *const bxb_import,
    count: *mut usize,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_import` is always a `Handle<Imported>`.
    unsafe {
        Handle::read(imported.cast(), |imported: &Imported| {
            pointers::output(count)?.write(imported.0.len());
            Ok(())
        })
    }
}

/// One animation, in the order of the file. Past the last, `BXB_ERROR_OUT_OF_RANGE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_import_get_animation(
    imported: *const bxb_import,
    index: usize,
    animation: *mut bxb_animation,
) -> bxb_status {
    // SAFETY: the conventions; a `bxb_import` is always a `Handle<Imported>`.
    unsafe {
        Handle::read(imported.cast(), |imported: &Imported| {
            let report = Report::required(animation)?;
            report.write(&imported.0.get(index).ok_or(Error::OutOfRange)?.view());
            Ok(())
        })
    }
}

/// Makes a raw clip that points at an imported animation's samples, stepped flags and names.
/// `size` is your `sizeof(bxb_raw_clip)`. Set the names to null afterwards to leave them out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_raw_clip_from_animation(
    animation: *const bxb_animation,
    raw: *mut bxb_raw_clip,
    size: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe {
        let animation = sized::read_required(animation)?;
        let value = bxb_raw_clip {
            joint_count: animation.joint_count,
            sample_count: animation.sample_count,
            scalar_count: animation.scalar_count,
            sample_rate: animation.sample_rate,
            poses: animation.poses,
            parents: animation.parents,
            stepped: animation.stepped,
            scalars: animation.scalars,
            stepped_scalars: animation.stepped_scalars,
            name: animation.name,
            joint_names: animation.joint_names,
            scalar_names: animation.scalar_names,
            ..bxb_raw_clip::default()
        };
        sized::init_with(raw, size, &value)
    })
}
