//! The memory of a [`Buffer`](super::Buffer), without its type. All buffers share this code, which
//! would otherwise be compiled for each element type and at each place where one is dropped.

use super::Allocator;
use crate::Error;
use std::{alloc::Layout, ptr::NonNull};

pub(super) struct Block {
    start: NonNull<u8>,
    /// In elements. With none, nothing is allocated.
    capacity: usize,
    allocator: Allocator,
}

impl Block {
    pub const fn empty(allocator: Allocator, dangling: NonNull<u8>) -> Self {
        Self {
            start: dangling,
            capacity: 0,
            allocator,
        }
    }

    #[inline(always)]
    pub fn start(&self) -> NonNull<u8> {
        self.start
    }

    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    pub fn allocator(&self) -> Allocator {
        self.allocator
    }

    /// Moves the first `kept` elements to a new allocation for `capacity`, which is not 0.
    ///
    /// # Safety
    /// Every call on one block must give the same `element`, and `kept` must be within both the old
    /// capacity and the new.
    #[inline(never)]
    pub unsafe fn reallocate(
        &mut self,
        element: Layout,
        capacity: usize,
        kept: usize,
    ) -> Result<(), Error> {
        let size = element.size().checked_mul(capacity);
        let layout = size.and_then(|size| Layout::from_size_align(size, element.align()).ok());
        let start = self.allocator.allocate(layout.ok_or(Error::OutOfMemory)?)?;
        // SAFETY: the two allocations are distinct and hold `kept` elements, and the old one is
        // forgotten below.
        unsafe {
            start.copy_from_nonoverlapping(self.start, kept * element.size());
            self.release(element);
        }
        (self.start, self.capacity) = (start, capacity);
        Ok(())
    }

    /// # Safety
    /// `element` must be what [`Self::reallocate`] was given, and the memory is not used again.
    #[inline(never)]
    pub unsafe fn release(&mut self, element: Layout) {
        if self.capacity > 0 {
            // SAFETY: `reallocate` allocated it with this same, checked, layout.
            unsafe {
                let size = self.capacity * element.size();
                let layout = Layout::from_size_align_unchecked(size, element.align());
                self.allocator.deallocate(self.start, layout);
            }
        }
    }
}
