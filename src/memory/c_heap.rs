//! Rust's heap as the C library's, for bare WebAssembly.
//!
//! A module has one memory. On `wasm32-unknown-unknown` Rust brings an allocator of its own, which
//! grows that memory, while a C library's `malloc` takes all of it for its own. So the two would
//! hand out the same bytes. `build.rs` turns this module on only where Boxbone is built as a C
//! library: a Rust program has no `malloc`, and chooses its own allocator.

use libc::c_void;
use std::alloc::{GlobalAlloc, Layout};
use std::ptr;

unsafe extern "C" {
    fn posix_memalign(block: *mut *mut c_void, alignment: usize, size: usize) -> i32;
    fn free(block: *mut c_void);
}

struct CHeap;

#[global_allocator]
static HEAP: CHeap = CHeap;

// SAFETY: `posix_memalign` gives a block of the size and alignment, which lives until `free`.
unsafe impl GlobalAlloc for CHeap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let mut block = ptr::null_mut();
        let alignment = layout.align().max(size_of::<*mut c_void>());
        // SAFETY: the alignment is a power of two, and at least the size of a pointer.
        match unsafe { posix_memalign(&mut block, alignment, layout.size()) } {
            0 => block.cast(),
            _ => ptr::null_mut(),
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the caller's contract says that the block came from `alloc`.
        unsafe { free(block.cast()) }
    }
}
