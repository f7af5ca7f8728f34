//! From C arguments to the tree's own types, and the guard against changes from a callback.
//!
//! The safety contract of each function is that of the conventions, for the pointers it is given.

use super::*;
use crate::{
    Error,
    ffi::{BXB_ERROR_BUSY, BXB_OK, boundary::Handle, bxb_status, pointers, sized::Report},
    tree::{self, Found, Strided, Tree, Visits},
};
use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering},
};

pub(super) struct Guarded {
    tree: Tree,
    searches: Searches,
}

/// The callback forms in progress. It has a cache line of its own, since threads write it.
#[repr(align(64))]
struct Searches(AtomicUsize);

pub(super) type TreeHandle = Handle<Guarded>;

pub(super) unsafe fn publish(
    out: *mut *mut bxb_tree,
    make: impl FnOnce() -> Result<Tree, Error>,
) -> Result<(), Error> {
    // SAFETY: the module's contract.
    let out = unsafe { pointers::output(out) }?;
    let tree = make()?;
    let searches = Searches(AtomicUsize::new(0));
    out.write(Handle::create(tree.allocator(), Guarded { tree, searches })?.cast());
    Ok(())
}

#[inline(always)]
pub(super) unsafe fn read(
    tree: *const bxb_tree,
    call: impl FnOnce(&Tree) -> Result<(), Error>,
) -> bxb_status {
    // SAFETY: the module's contract.
    unsafe { TreeHandle::read(tree.cast(), |guarded| call(&guarded.tree)) }
}

/// As `read`, for a call that runs the host's code.
#[inline(always)]
pub(super) unsafe fn read_guarded(
    tree: *const bxb_tree,
    call: impl FnOnce(&Tree) -> Result<(), Error>,
) -> bxb_status {
    struct Leave<'a>(&'a AtomicUsize);
    impl Drop for Leave<'_> {
        fn drop(&mut self) {
            self.0.fetch_sub(1, Ordering::Relaxed);
        }
    }

    // SAFETY: the module's contract.
    unsafe {
        TreeHandle::read(tree.cast(), |guarded| {
            guarded.searches.0.fetch_add(1, Ordering::Relaxed);
            let _leave = Leave(&guarded.searches.0);
            call(&guarded.tree)
        })
    }
}

/// Asks through a shared reference, because a running search still holds one.
#[inline(always)]
pub(super) unsafe fn is_busy(tree: *const bxb_tree) -> bool {
    let refuse_if_busy = |guarded: &Guarded| match guarded.searches.0.load(Ordering::Relaxed) {
        0 => Ok(()),
        _ => Err(Error::Busy),
    };
    // SAFETY: the module's contract.
    unsafe { TreeHandle::read(tree.cast(), refuse_if_busy) == BXB_ERROR_BUSY }
}

#[inline(always)]
pub(super) unsafe fn write(
    tree: *mut bxb_tree,
    call: impl FnOnce(&mut Tree) -> Result<(), Error>,
) -> bxb_status {
    // SAFETY: the module's contract, and no search of this thread is in progress.
    unsafe {
        if is_busy(tree) {
            return BXB_ERROR_BUSY;
        }
        TreeHandle::write(tree.cast(), |guarded| call(&mut guarded.tree))
    }
}

/// The result of a nested call on a second handle.
pub(super) fn result_of(status: bxb_status) -> Result<(), Error> {
    match status {
        BXB_OK => Ok(()),
        _ => Err(Error::from_code(status).unwrap_or(Error::Internal)),
    }
}

/// A C type that is laid out as one of the tree's, so that pointers can be cast.
///
/// # Safety
/// Both must have the same fields in the same order, and be valid for every bit pattern.
pub(super) unsafe trait Mirror: Sized {
    type Rust: Copy;
}

macro_rules! mirrors {
    ($($c:ty = $rust:ty;)*) => {$(
        // SAFETY: both are `repr(C)` structs of numbers, with matching fields.
        unsafe impl Mirror for $c {
            type Rust = $rust;
        }
        const _: () = assert!(
            size_of::<$c>() == size_of::<$rust>() && align_of::<$c>() == align_of::<$rust>()
        );
    )*};
}

mirrors! {
    bxb_id = tree::Id;
    bxb_box = tree::Aabb;
    bxb_filter = tree::Filter;
    bxb_hit = tree::Hit;
    bxb_plane = tree::Plane;
    bxb_neighbor = tree::Neighbor;
    bxb_ray = tree::Ray;
    bxb_sweep = tree::Sweep;
    bxb_cast_hit = tree::CastHit;
    bxb_pair = tree::Pair;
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
) -> Result<&'a mut [C::Rust], Error> {
    // SAFETY: the module's contract, and `Mirror`'s.
    unsafe { pointers::output_array(pointer.cast(), count) }
}

/// One byte for each flag.
pub(super) fn flags(bytes: &[u8]) -> Result<&[bool], Error> {
    bytes
        .iter()
        .try_for_each(|&byte| pointers::flag(byte.into()).map(drop))?;
    // SAFETY: each byte is 0 or 1, which is a `bool`.
    Ok(unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len()) })
}

pub(super) unsafe fn strided<'a, T: Copy>(
    first: *const T,
    count: usize,
    stride: usize,
) -> Result<Strided<'a, T>, Error> {
    let stride = if stride == 0 { size_of::<T>() } else { stride };
    if stride < size_of::<T>() || !stride.is_multiple_of(align_of::<T>()) {
        return Err(Error::InvalidArgument);
    }
    if count > isize::MAX as usize / stride {
        return Err(Error::LimitExceeded);
    }
    if count > 0 {
        pointers::check(first)?;
    }
    // SAFETY: the pointer and the stride are aligned, and the module's contract.
    Ok(unsafe { Strided::from_raw_parts(first, count, stride) })
}

/// The `count + 1` offsets of a batch of searches.
pub(super) unsafe fn offsets_of<'a>(
    offsets: *mut usize,
    count: usize,
) -> Result<&'a mut [usize], Error> {
    // SAFETY: the module's contract.
    unsafe { pointers::output_array(offsets, count.saturating_add(1)) }
}

/// The body of a callback form: checks `visits`, searches, and reports.
#[inline(always)]
pub(super) unsafe fn reporting(
    visits: *mut bxb_visits,
    search: impl FnOnce() -> Result<Visits, Error>,
) -> Result<(), Error> {
    // SAFETY: the module's contract.
    let report = unsafe { Report::optional(visits) }?;
    let Visits { nodes, leaves, .. } = search()?;
    if let Some(report) = report {
        report.write(&bxb_visits {
            nodes,
            leaves,
            ..bxb_visits::default()
        });
    }
    Ok(())
}

/// The body of a buffer form: checks the outputs, searches, and says if the results did not fit.
#[inline(always)]
pub(super) unsafe fn filling<C: Mirror>(
    (buffer, capacity, count): (*mut C, usize, *mut usize),
    visits: *mut bxb_visits,
    search: impl FnOnce(&mut [C::Rust]) -> Result<Found, Error>,
) -> Result<(), Error> {
    // SAFETY: the module's contract.
    unsafe {
        let (buffer, count) = (results(buffer, capacity)?, pointers::output(count)?);
        let mut needed = 0;
        reporting(visits, || {
            let found = search(buffer)?;
            needed = *count.write(found.count);
            Ok(found.visits)
        })?;
        fits(needed, capacity)
    }
}

/// Copies a list of known length to a buffer, unless it does not fit.
pub(super) unsafe fn listing<T: Copy>(
    (buffer, capacity, count): (*mut T, usize, *mut usize),
    needed: usize,
    fill: impl FnOnce(&mut [T]),
) -> Result<(), Error> {
    // SAFETY: the module's contract.
    let (buffer, count) = unsafe {
        (
            pointers::output_array(buffer, capacity)?,
            pointers::output(count)?,
        )
    };
    fits(*count.write(needed), capacity)?;
    fill(&mut buffer[..needed]);
    Ok(())
}

#[inline(always)]
fn fits(needed: usize, capacity: usize) -> Result<(), Error> {
    if needed > capacity {
        return Err(Error::BufferTooSmall);
    }
    Ok(())
}

/// What a callback's answer means.
#[inline(always)]
pub(super) fn flow(answer: u32) -> ControlFlow<()> {
    match answer {
        BXB_STOP => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    }
}
