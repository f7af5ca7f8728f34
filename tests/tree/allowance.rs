//! A tree whose allocator can be made to fail.

use boxbone::{
    Allocator,
    tree::{Options, Tree},
};
use std::{
    alloc::{Layout, alloc, dealloc},
    ffi::c_void,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

unsafe extern "C" fn allocate(allowance: *mut c_void, size: usize, align: usize) -> *mut c_void {
    // SAFETY: the context is the leaked counter from below.
    let allowance = unsafe { &*allowance.cast::<AtomicUsize>() };
    if allowance
        .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
        .is_err()
    {
        return std::ptr::null_mut();
    }
    // SAFETY: the tree never asks for zero bytes.
    unsafe { alloc(Layout::from_size_align(size, align).unwrap()).cast() }
}

unsafe extern "C" fn deallocate(_: *mut c_void, block: *mut c_void, size: usize, align: usize) {
    // SAFETY: the block came from `allocate`, with this size and alignment.
    unsafe { dealloc(block.cast(), Layout::from_size_align(size, align).unwrap()) }
}

/// The counter is the number of allocations that will still succeed, at first without limit.
pub fn tree_with_allowance() -> (Tree, &'static AtomicUsize) {
    let allowance: &AtomicUsize = Box::leak(Box::new(AtomicUsize::new(usize::MAX)));
    let (context, mut options) = (
        std::ptr::from_ref(allowance).cast_mut().cast(),
        Options::default(),
    );
    // SAFETY: the two functions are the global allocator's, and any thread may call them.
    options.allocator = unsafe { Allocator::new(context, allocate, deallocate) };
    (Tree::new(&options).unwrap(), allowance)
}
