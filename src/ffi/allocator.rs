//! Allocators.

use super::c_types::c_void;
use crate::{Allocator, Error};

/// Where an object gets its memory. Leave both functions null for the process's heap.
/// They are called on whichever thread uses the object, until it is destroyed.
/// They must not pass that object to any `bxb_` function, not even to one that only reads: it is
/// in the middle of a change, and such a call is not detected.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bxb_allocator {
    /// Passed to both functions.
    pub context: *mut c_void,
    /// Returns `size` bytes (never 0) at a multiple of `alignment` (a power of two, at most 64),
    /// or null when there is no memory.
    pub allocate: Option<
        unsafe extern "C" fn(context: *mut c_void, size: usize, alignment: usize) -> *mut c_void,
    >,
    /// Frees a block, given the size and alignment that it was allocated with.
    pub deallocate: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            block: *mut c_void,
            size: usize,
            alignment: usize,
        ),
    >,
}

impl bxb_allocator {
    /// # Safety
    /// The functions must behave as their comments say.
    pub(super) unsafe fn to_allocator(self) -> Result<Allocator, Error> {
        match (self.allocate, self.deallocate) {
            (None, None) => Ok(Allocator::default()),
            (Some(allocate), Some(deallocate)) => {
                // SAFETY: the caller's contract.
                Ok(unsafe { Allocator::new(self.context, allocate, deallocate) })
            }
            _ => Err(Error::NullPointer),
        }
    }
}
