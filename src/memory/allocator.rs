//! Where an object's memory comes from.

use crate::{Error, float_traps::Host};
use libc::c_void;
use std::{alloc::Layout, ptr::NonNull};

/// Takes the context, a size and an alignment. Returns a block, or null.
pub type AllocateFn = unsafe extern "C" fn(*mut c_void, usize, usize) -> *mut c_void;
/// Takes the context, a block, and the size and alignment that it was allocated with.
pub type DeallocateFn = unsafe extern "C" fn(*mut c_void, *mut c_void, usize, usize);

/// A source of memory. The default is Rust's global allocator.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allocator(Option<Callbacks>);

#[derive(Clone, Copy, Debug)]
struct Callbacks {
    context: *mut c_void,
    allocate: AllocateFn,
    deallocate: DeallocateFn,
}

// SAFETY: `Allocator::new` requires callbacks that work on every thread that uses them.
unsafe impl Send for Callbacks {}
// SAFETY: as for `Send`.
unsafe impl Sync for Callbacks {}

impl Allocator {
    /// An allocator that calls back into the host.
    ///
    /// # Safety
    /// `allocate` must return null or a block of the given size and alignment that stays valid
    /// until `deallocate`. Both must be callable with `context`, from every thread that uses an
    /// object made with this allocator, for as long as such an object lives. Neither may use the
    /// object that it is called for, which is in the middle of a change.
    pub unsafe fn new(
        context: *mut c_void,
        allocate: AllocateFn,
        deallocate: DeallocateFn,
    ) -> Self {
        Self(Some(Callbacks {
            context,
            allocate,
            deallocate,
        }))
    }

    #[inline(never)]
    pub(crate) fn allocate(&self, layout: Layout) -> Result<NonNull<u8>, Error> {
        assert!(layout.size() > 0);
        let block = match self.0 {
            // SAFETY: the size is not zero.
            None => unsafe { std::alloc::alloc(layout) },
            // SAFETY: the contract of `new`.
            Some(host) => Host::current().call(|| unsafe {
                (host.allocate)(host.context, layout.size(), layout.align()).cast()
            }),
        };
        let block = NonNull::new(block).ok_or(Error::OutOfMemory)?;
        if !block.addr().get().is_multiple_of(layout.align()) {
            // A host that wraps plain `malloc` gets an error here, not a crash later.
            // SAFETY: the block was just allocated with this layout.
            unsafe { self.deallocate(block, layout) };
            return Err(Error::NullPointer);
        }
        Ok(block)
    }

    /// # Safety
    /// `block` must come from `allocate` on this allocator with `layout`, and not be used again.
    #[inline(never)]
    pub(crate) unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        let block = block.as_ptr();
        match self.0 {
            // SAFETY: the caller's contract.
            None => unsafe { std::alloc::dealloc(block, layout) },
            // SAFETY: the caller's contract, and that of `new`.
            Some(host) => Host::current().call(|| unsafe {
                (host.deallocate)(host.context, block.cast(), layout.size(), layout.align());
            }),
        }
    }
}
