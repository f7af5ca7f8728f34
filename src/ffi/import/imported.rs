//! Imported animations, with their names as C strings.

use crate::ffi::c_types::c_char;
use crate::ffi::clip::bxb_skin;
use crate::import::Animation;

/// What a `bxb_import` holds.
pub(super) struct Imported(pub Vec<Entry>);

/// An animation whose names end with a NUL, and the arrays that point to them.
pub(super) struct Entry {
    pub animation: Animation,
    pub joint_names: Vec<*const c_char>,
    pub scalar_names: Vec<*const c_char>,
    pub warnings: Vec<*const c_char>,
    pub skins: Vec<bxb_skin>,
}

/// An array for C, where an empty one is null.
pub(super) fn start<T, U>(items: &[T]) -> *const U {
    const { assert!(size_of::<T>() == size_of::<U>()) };
    if items.is_empty() {
        std::ptr::null()
    } else {
        items.as_ptr().cast()
    }
}

impl Imported {
    pub(super) fn new(animations: Vec<Animation>) -> Self {
        let terminate = |name: &mut String| {
            name.push('\0');
            name.as_ptr().cast()
        };
        let entries = animations.into_iter().map(|mut animation| {
            terminate(&mut animation.name);
            let skins = animation.skins.iter_mut().map(|skin| bxb_skin {
                name: terminate(&mut skin.name),
                joints: start(&skin.joints),
                inverse_binds: start(&skin.inverse_binds),
                joint_count: skin.joints.len(),
            });
            Entry {
                skins: skins.collect(),
                warnings: animation.warnings.iter_mut().map(terminate).collect(),
                joint_names: animation.joint_names.iter_mut().map(terminate).collect(),
                scalar_names: animation.scalar_names.iter_mut().map(terminate).collect(),
                animation,
            }
        });
        Self(entries.collect())
    }
}
