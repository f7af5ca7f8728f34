//! One value on an allocator that can fail.

use super::Allocator;
use crate::Error;
use std::{alloc::Layout, fmt, ops::Deref, ptr::NonNull};

pub(crate) struct Boxed<T> {
    value: NonNull<T>,
    allocator: Allocator,
}

// SAFETY: it owns its value, as a `Box` does, and `Allocator` is `Send`.
unsafe impl<T: Send> Send for Boxed<T> {}
// SAFETY: a shared one only gives out a shared value.
unsafe impl<T: Sync> Sync for Boxed<T> {}

impl<T> Boxed<T> {
    pub(crate) fn new(allocator: Allocator, value: T) -> Result<Self, Error> {
        const { assert!(size_of::<T>() > 0) };
        let block = allocator.allocate(Layout::new::<T>())?.cast::<T>();
        // SAFETY: the block was just allocated for one `T`.
        unsafe { block.write(value) };
        Ok(Self {
            value: block,
            allocator,
        })
    }
}

impl<T> Deref for Boxed<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: `new` wrote the value, and only `drop` ends it.
        unsafe { self.value.as_ref() }
    }
}

impl<T> Drop for Boxed<T> {
    fn drop(&mut self) {
        // SAFETY: the value is live, and its block came from this allocator with this layout.
        unsafe {
            self.value.drop_in_place();
            (self.allocator).deallocate(self.value.cast(), Layout::new::<T>());
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for Boxed<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, out)
    }
}
