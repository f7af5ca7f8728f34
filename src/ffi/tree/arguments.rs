//! From C arguments to the tree's own types.
//!
//! The safety contract of each function is that of the conventions, for the pointers it is given.

use super::{bxb_filter, bxb_id};
use crate::{
    Aabb, Error,
    ffi::{bxb_box, pointers},
    memory::Output,
    tree::{self, Strided},
};

/// A C type that is laid out as one of the tree's, so that pointers can be cast.
///
/// # Safety
/// Both must have the same fields in the same order, and be valid for every bit pattern.
pub(super) unsafe trait Mirror: Sized {
    type Rust: Copy;
}

/// Implements [`Mirror`] for each `C type = Rust type;`.
macro_rules! mirrors {
    ($($c:ty = $rust:ty;)*) => {$(
        // SAFETY: both are `repr(C)` structs of numbers, with matching fields.
        unsafe impl $crate::ffi::tree::arguments::Mirror for $c {
            type Rust = $rust;
        }
        const _: () = assert!(
            size_of::<$c>() == size_of::<$rust>() && align_of::<$c>() == align_of::<$rust>()
        );
    )*};
}

pub(super) use mirrors;

mirrors! {
    usize = usize;
    bxb_id = tree::Id;
    bxb_box = Aabb;
    bxb_filter = tree::Filter;
}

#[inline(always)]
pub(super) unsafe fn value<'a, C: Mirror>(pointer: *const C) -> Result<&'a C::Rust, Error> {
    // SAFETY: the module's contract, and `Mirror`'s.
    unsafe { pointers::input(pointer.cast()) }
}

#[inline(always)]
pub(super) unsafe fn optional<'a, T>(pointer: *const T) -> Result<Option<&'a T>, Error> {
    // SAFETY: the module's contract.
    unsafe { pointers::optional_array(pointer, 1) }.map(<[T]>::first)
}

#[inline(always)]
pub(super) unsafe fn filter_of<'a>(
    filter: *const bxb_filter,
) -> Result<Option<&'a tree::Filter>, Error> {
    // SAFETY: the module's contract, and `Mirror`'s.
    unsafe { optional(filter.cast()) }
}

#[inline(always)]
pub(super) unsafe fn vector<'a>(xyz: *const f32) -> Result<&'a [f32; 3], Error> {
    // SAFETY: the module's contract.
    unsafe { pointers::input(xyz.cast()) }
}

pub(super) unsafe fn values<'a, C: Mirror>(
    pointer: *const C,
    count: usize,
) -> Result<&'a [C::Rust], Error> {
    // SAFETY: the module's contract, and `Mirror`'s.
    unsafe { pointers::array(pointer.cast(), count) }
}

#[inline(always)]
pub(super) unsafe fn results<'a, C: Mirror>(
    pointer: *mut C,
    count: usize,
) -> Result<Output<'a, C::Rust>, Error> {
    // SAFETY: the module's contract, and `Mirror`'s.
    unsafe { pointers::output_array(pointer.cast(), count) }
}

pub(super) unsafe fn strided<'a, T: Copy>(
    first: *const T,
    count: usize,
    stride: usize,
) -> Result<Strided<'a, T>, Error> {
    let stride = pointers::check_strided(first, count, stride)?;
    // SAFETY: the pointer and the stride are aligned, and the module's contract.
    Ok(unsafe { Strided::from_raw_parts(first, count, stride) })
}
