//! A growable array whose allocations can fail.

use super::block::Block;
use super::{Allocator, Output};
use crate::Error;
use std::{
    alloc::Layout,
    fmt,
    marker::PhantomData,
    ops::{Deref, DerefMut},
    ptr::NonNull,
    slice,
};

/// An owned array of plain values on an [`Allocator`]. It reads and writes as a slice.
pub struct Buffer<T: Copy> {
    block: Block,
    len: usize,
    element: PhantomData<*const T>,
}

// SAFETY: a buffer owns its elements, as a `Vec` does, and `Allocator` is `Send`.
unsafe impl<T: Copy + Send> Send for Buffer<T> {}
// SAFETY: a shared buffer only gives out shared elements.
unsafe impl<T: Copy + Sync> Sync for Buffer<T> {}

impl<T: Copy> Buffer<T> {
    /// An empty buffer, which has not allocated.
    pub(crate) const fn new(allocator: Allocator) -> Self {
        const { assert!(size_of::<T>() > 0) };
        Self {
            block: Block::empty(allocator, NonNull::<T>::dangling().cast()),
            len: 0,
            element: PhantomData,
        }
    }

    pub(crate) fn with_capacity(allocator: Allocator, capacity: usize) -> Result<Self, Error> {
        let mut buffer = Self::new(allocator);
        buffer.reserve_exact(capacity)?;
        Ok(buffer)
    }

    pub(crate) fn filled(allocator: Allocator, len: usize, value: T) -> Result<Self, Error> {
        let mut buffer = Self::with_capacity(allocator, len)?;
        buffer.extend_reserved(len, value);
        Ok(buffer)
    }

    pub(crate) fn from_slice(allocator: Allocator, values: &[T]) -> Result<Self, Error> {
        let mut buffer = Self::with_capacity(allocator, values.len())?;
        buffer.extend_from_slice(values)?;
        Ok(buffer)
    }

    pub(crate) fn collect(
        allocator: Allocator,
        values: impl IntoIterator<Item = T>,
    ) -> Result<Self, Error> {
        let mut values = values.into_iter();
        let mut buffer = Self::with_capacity(allocator, values.size_hint().0)?;
        values.try_for_each(|value| buffer.push(value))?;
        Ok(buffer)
    }

    #[inline(always)]
    fn start(&self) -> NonNull<T> {
        self.block.start().cast()
    }

    pub(crate) fn allocator(&self) -> Allocator {
        self.block.allocator()
    }

    #[inline(always)]
    pub(crate) fn capacity(&self) -> usize {
        self.block.capacity()
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }

    /// Makes room for `additional` more elements, growing by at least half.
    #[inline]
    pub(crate) fn reserve(&mut self, additional: usize) -> Result<(), Error> {
        if additional <= self.capacity() - self.len {
            return Ok(());
        }
        self.grow(additional)
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, additional: usize) -> Result<(), Error> {
        let growth = self.capacity() / 2 + 4;
        self.reserve_exact(additional.max(self.capacity() - self.len + growth))
    }

    /// Makes room for `additional` more elements and no more.
    pub(crate) fn reserve_exact(&mut self, additional: usize) -> Result<(), Error> {
        let needed = self.len.checked_add(additional).ok_or(Error::OutOfMemory)?;
        if needed <= self.capacity() {
            return Ok(());
        }
        self.reallocate(needed)
    }

    /// Gives back the room past `capacity` elements, or past those that it holds. Without memory
    /// for the smaller block, it keeps the one it has.
    pub(crate) fn shrink_to(&mut self, capacity: usize) {
        match capacity.max(self.len) {
            0 => *self = Self::new(self.allocator()),
            needed if needed < self.capacity() => _ = self.reallocate(needed),
            _ => {}
        }
    }

    /// `needed` must be neither 0 nor less than the length.
    fn reallocate(&mut self, needed: usize) -> Result<(), Error> {
        // SAFETY: the block is only ever used for `T`, and the length is within both capacities.
        unsafe { self.block.reallocate(Layout::new::<T>(), needed, self.len) }
    }

    #[inline]
    pub(crate) fn push(&mut self, value: T) -> Result<(), Error> {
        self.reserve(1)?;
        self.push_reserved(value);
        Ok(())
    }

    /// Appends into room made earlier, for the half of an edit that must not fail.
    #[inline]
    pub(crate) fn push_reserved(&mut self, value: T) {
        assert!(self.len < self.capacity());
        // SAFETY: `len` is inside the allocation.
        unsafe { self.start().add(self.len).write(value) };
        self.len += 1;
    }

    #[inline]
    pub(crate) fn extend_from_slice(&mut self, values: &[T]) -> Result<(), Error> {
        self.reserve(values.len())?;
        // SAFETY: there is room, and `values` cannot overlap a buffer that is borrowed mutably.
        unsafe {
            let end = self.start().as_ptr().add(self.len);
            end.copy_from_nonoverlapping(values.as_ptr(), values.len());
        }
        self.len += values.len();
        Ok(())
    }

    pub(crate) fn resize(&mut self, len: usize, value: T) -> Result<(), Error> {
        self.reserve(len.saturating_sub(self.len))?;
        self.extend_reserved(len, value);
        Ok(())
    }

    /// [`Self::resize`], within the capacity.
    fn extend_reserved(&mut self, len: usize, value: T) {
        assert!(len <= self.capacity());
        for index in self.len..len {
            // SAFETY: `index` is inside the allocation.
            unsafe { self.start().add(index).write(value) };
        }
        self.len = len;
    }

    /// The reserved room for the next `len` elements.
    pub(crate) fn spare_room(&mut self, len: usize) -> Output<'_, T> {
        assert!(len <= self.capacity() - self.len);
        // SAFETY: the room is inside the allocation, and the buffer stays borrowed.
        unsafe { Output::from_raw_parts(self.start().add(self.len), len) }
    }

    /// Takes in the first `len` elements of [`Self::spare_room`].
    ///
    /// # Safety
    /// They must have been written.
    pub(crate) unsafe fn assume_appended(&mut self, len: usize) {
        self.len += len;
    }

    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Keeps the elements that are wanted, in order.
    pub(crate) fn retain(&mut self, mut is_wanted: impl FnMut(&T) -> bool) {
        let mut kept = 0;
        for at in 0..self.len() {
            let value = self[at];
            self[kept] = value;
            kept += usize::from(is_wanted(&value));
        }
        self.truncate(kept);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }
}

impl<T: Copy> Drop for Buffer<T> {
    fn drop(&mut self) {
        // SAFETY: `reallocate` is the block's only other user, and gives the same layout.
        unsafe { self.block.release(Layout::new::<T>()) };
    }
}

impl<T: Copy> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` elements are initialised.
        unsafe { slice::from_raw_parts(self.start().as_ptr(), self.len) }
    }
}

impl<T: Copy> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` elements are initialised, and the borrow is exclusive.
        unsafe { slice::from_raw_parts_mut(self.start().as_ptr(), self.len) }
    }
}

impl<T: Copy> AsRef<[T]> for Buffer<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: Copy + fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(out)
    }
}
