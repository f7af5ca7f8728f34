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
