//! The tree's handle, and its guard against changes from a callback.
//!
//! The safety contract of each function is that of the conventions, for the pointers it is given.

use super::bxb_tree;
use crate::{
    Error,
    ffi::{BXB_ERROR_BUSY, boundary::Handle, bxb_status, pointers},
    tree::Tree,
};
use std::sync::atomic::{AtomicUsize, Ordering};

pub(super) struct Guarded {
    tree: Tree,
    searches: Searches,
}

/// How many searches with a callback are running. It has a cache line of its own, so that threads
/// which count here do not slow down those that read the tree.
#[repr(align(64))]
struct Searches(AtomicUsize);

/// Counts one search as running, from `enter` until it is dropped.
pub(super) struct Guard<'a> {
    searches: &'a Searches,
    is_entered: bool,
}

impl Guard<'_> {
    #[inline(always)]
    pub(super) fn enter(&mut self) {
        if !std::mem::replace(&mut self.is_entered, true) {
            self.searches.0.fetch_add(1, Ordering::Relaxed);
        }
    }
}

impl Drop for Guard<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_entered {
            self.searches.0.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

pub(super) type TreeHandle = Handle<Guarded>;

/// Writes a new handle to `out`, for the tree that `make` returns.
pub(super) unsafe fn publish<E: From<Error>>(
    out: *mut *mut bxb_tree,
    make: impl FnOnce() -> Result<Tree, E>,
) -> Result<(), E> {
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
    // SAFETY: the module's contract.
    unsafe {
        read_guarded_on_demand(tree, |tree, guard| {
            guard.enter();
            call(tree)
        })
    }
}

/// As `read_guarded`, but `call` enters the guard itself before it runs the host's code. A search
/// that finds nothing then pays for no atomic.
#[inline(always)]
pub(super) unsafe fn read_guarded_on_demand(
    tree: *const bxb_tree,
    call: impl FnOnce(&Tree, &mut Guard) -> Result<(), Error>,
) -> bxb_status {
    // SAFETY: the module's contract.
    unsafe {
        TreeHandle::read(tree.cast(), |guarded| {
            let mut guard = Guard {
                searches: &guarded.searches,
                is_entered: false,
            };
            call(&guarded.tree, &mut guard)
        })
    }
}

/// Whether a search is running, so that this call comes from one of its callbacks. That holds for
/// a poisoned tree too: the search goes on reading it once the callback returns.
#[inline(always)]
pub(super) unsafe fn is_busy(tree: *const bxb_tree) -> bool {
    // SAFETY: the module's contract. The reference is shared, as a running search's is.
    let guarded = unsafe { TreeHandle::peek(tree.cast()) };
    guarded.is_some_and(|guarded| guarded.searches.0.load(Ordering::Relaxed) > 0)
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

/// As `read`, for a call on many rows. It may fail before it reaches them, with no row at fault.
#[inline(always)]
pub(super) unsafe fn read_batch(
    tree: *const bxb_tree,
    call: impl FnOnce(&Tree) -> Result<(), Error>,
) -> bxb_status {
    // SAFETY: the module's contract.
    unsafe {
        read(tree, |tree| {
            tree.forget_bad_row();
            call(tree)
        })
    }
}

/// As `write`, for a call on many rows.
#[inline(always)]
pub(super) unsafe fn write_batch(
    tree: *mut bxb_tree,
    call: impl FnOnce(&mut Tree) -> Result<(), Error>,
) -> bxb_status {
    // SAFETY: the module's contract.
    unsafe {
        write(tree, |tree| {
            tree.forget_bad_row();
            call(tree)
        })
    }
}
