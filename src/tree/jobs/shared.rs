//! Arrays that several jobs write at once.

use std::{marker::PhantomData, slice, sync::atomic::AtomicU32};

/// An array whose elements are scattered among jobs, so that no slice describes one job's share.
pub(crate) struct Shared<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: by the contract of `get_mut`, each element is with one thread at a time.
unsafe impl<T: Send> Sync for Shared<'_, T> {}

impl<T> Clone for Shared<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    #[inline(always)]
    pub(crate) fn new(values: &'a mut [T]) -> Self {
        Self {
            start: values.as_mut_ptr(),
            len: values.len(),
            borrow: PhantomData,
        }
    }

    /// Panics past the end, as a slice does.
    ///
    /// # Safety
    /// Nothing else may use this element while the reference lives.
    #[inline(always)]
    pub(crate) unsafe fn get_mut(self, index: usize) -> &'a mut T {
        assert!(index < self.len);
        // SAFETY: the element is inside the array, and the caller has it alone.
        unsafe { &mut *self.start.add(index) }
    }

    /// For prefetching. The index need not be inside the array.
    #[inline(always)]
    pub(crate) fn address(self, index: usize) -> *const T {
        self.start.wrapping_add(index)
    }
}

/// The end of a parallel-for orders its jobs' writes, so relaxed loads and stores are enough.
#[inline(always)]
pub(crate) fn as_atomics(values: &mut [u32]) -> &[AtomicU32] {
    const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
    // SAFETY: the two types have one layout, and the exclusive borrow rules out plain access.
    unsafe { slice::from_raw_parts(values.as_mut_ptr().cast(), values.len()) }
}
