//! Arrays that several jobs write at once.

use std::{marker::PhantomData, slice, sync::atomic::AtomicU32};

/// An array whose elements are scattered among jobs, so that no slice describes one job's share.
pub(super) struct Shared<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: it gives out only addresses, and whoever uses one must rule out a race.
unsafe impl<T: Send> Sync for Shared<'_, T> {}

impl<T> Clone for Shared<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    #[inline(always)]
    pub(super) fn new(values: &'a mut [T]) -> Self {
        Self {
            start: values.as_mut_ptr(),
            len: values.len(),
            borrow: PhantomData,
        }
    }

    /// The address of an element. Panics past the end, as a slice does.
    #[inline(always)]
    pub(super) fn element(self, index: usize) -> *mut T {
        assert!(index < self.len);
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
