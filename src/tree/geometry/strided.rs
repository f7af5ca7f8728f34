//! Arrays whose elements may lie inside larger structs.

use crate::simd::prefetch;
use std::marker::PhantomData;

/// A borrowed array with any distance between its elements. Slices convert into one.
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a, T> {
    first: *const T,
    len: usize,
    stride: usize,
    borrow: PhantomData<&'a [T]>,
}

// SAFETY: this is a shared borrow of `T`s, as a slice is.
unsafe impl<T: Sync> Send for Strided<'_, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Strided<'_, T> {}

impl<'a, T: Copy> Strided<'a, T> {
    /// `len` elements that start at `first` and are `stride` bytes apart.
    ///
    /// # Safety
    /// Each element must be aligned, initialised, in one allocation and unchanged for `'a`.
    pub unsafe fn from_raw_parts(first: *const T, len: usize, stride: usize) -> Self {
        Self {
            first,
            len,
            stride,
            borrow: PhantomData,
        }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The element at `index`, if there is one.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&'a T> {
        // SAFETY: the index is in range, and the constructors vouch for every element.
        (index < self.len).then(|| unsafe { &*self.first.byte_add(index * self.stride) })
    }

    /// The index need not be in range.
    #[inline(always)]
    pub(crate) fn prefetch(&self, index: usize) {
        prefetch(
            self.first
                .wrapping_byte_add(index.wrapping_mul(self.stride)),
        );
    }

    /// The elements in order.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = &'a T> {
        (0..self.len).map_while(move |index| self.get(index))
    }
}

impl<'a, T: Copy, A: AsRef<[T]> + ?Sized> From<&'a A> for Strided<'a, T> {
    fn from(values: &'a A) -> Self {
        let values = values.as_ref();
        // SAFETY: a slice is such an array.
        unsafe { Self::from_raw_parts(values.as_ptr(), values.len(), size_of::<T>()) }
    }
}

impl<T: Copy> Default for Strided<'_, T> {
    fn default() -> Self {
        // SAFETY: there are no elements to vouch for.
        unsafe { Self::from_raw_parts(std::ptr::null(), 0, 0) }
    }
}
