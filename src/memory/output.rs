//! An array that a call fills in, and that may belong to a C caller.

use std::{marker::PhantomData, ptr::NonNull, slice};

/// Room for `len` values, which can be written but not read.
///
/// A `&mut [T]` would claim that every element is initialised and that nobody else uses any of
/// them. A C caller promises neither: its array may come straight from `malloc`, and another
/// thread may be filling other elements. This type touches only the elements that it writes.
pub(crate) struct Output<'a, T: Copy> {
    start: NonNull<T>,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T: Copy> Output<'a, T> {
    /// # Safety
    /// `start` must be aligned and valid for writing `len` elements. For `'a`, nothing else may
    /// use those that get written.
    #[inline(always)]
    pub(crate) unsafe fn from_raw_parts(start: NonNull<T>, len: usize) -> Self {
        Self {
            start,
            len,
            borrow: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Where the room starts. Only valid values of `T` may be written there.
    #[inline(always)]
    pub(crate) fn as_mut_ptr(&mut self) -> *mut T {
        self.start.as_ptr()
    }

    /// The same, which is never null.
    #[inline(always)]
    pub(crate) fn start(&mut self) -> NonNull<T> {
        self.start
    }

    /// The `len` elements from `first` on, if there are so many.
    #[inline(always)]
    pub(crate) fn part(&mut self, first: usize, len: usize) -> Option<Output<'_, T>> {
        // SAFETY: the part lies inside this room, which stays borrowed while the part lives.
        (first <= self.len && len <= self.len - first)
            .then(|| unsafe { Output::from_raw_parts(self.start.add(first), len) })
    }

    /// Writes one element. Panics past the end, as a slice does.
    #[inline(always)]
    pub(crate) fn set(&mut self, index: usize, value: T) {
        assert!(index < self.len);
        // SAFETY: the index is inside the room.
        unsafe { self.start.add(index).write(value) };
    }

    /// Writes `values` from `first` on. Panics past the end, as a slice does.
    #[inline(always)]
    pub(crate) fn copy_from(&mut self, first: usize, values: &[T]) {
        let part = self.part(first, values.len()).expect("the values fit");
        // SAFETY: `part` has room for them, and by the constructor's contract they are elsewhere.
        unsafe { (part.start.as_ptr()).copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    }

    /// Writes as many of `values` as fit, from the start, and lends what it wrote as a slice.
    #[inline(always)]
    pub(crate) fn fill(&mut self, values: impl IntoIterator<Item = T>) -> &mut [T] {
        let mut written = 0;
        for (index, value) in (0..self.len).zip(values) {
            self.set(index, value);
            written = index + 1;
        }
        // SAFETY: these elements were just written, so they are initialised and are ours alone.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), written) }
    }
}

impl<T: Copy + Default> Output<'_, T> {
    /// Gives the first `len` elements the default value, and lends them. Panics past the end.
    #[inline(always)]
    pub(crate) fn afresh(&mut self, len: usize) -> &mut [T] {
        assert!(len <= self.len);
        // Through `fill`, large elements take measurably longer.
        for index in 0..len {
            // SAFETY: the index is inside the room.
            unsafe { self.start.add(index).write(T::default()) };
        }
        // SAFETY: these elements were just written, so they are initialised and are ours alone.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), len) }
    }
}

impl<'a, T: Copy> From<&'a mut [T]> for Output<'a, T> {
    #[inline(always)]
    fn from(values: &'a mut [T]) -> Self {
        let len = values.len();
        // SAFETY: the borrow is exclusive, and an `Output` writes only valid values.
        unsafe { Self::from_raw_parts(NonNull::from(values).cast(), len) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_stay_inside_a_part() {
        let mut values = [0; 5];
        let mut output = Output::from(&mut values[..]);
        assert!(output.part(4, 2).is_none() && output.part(6, 0).is_none());
        assert!(output.part(1, usize::MAX).is_none());
        assert_eq!(output.part(1, 2).unwrap().fill(7..), [7, 8]);
        assert_eq!(output.part(3, 2).unwrap().fill([9]), [9]);
        assert_eq!(values, [0, 7, 8, 9, 0]);
    }

    #[test]
    #[should_panic(expected = "the values fit")]
    fn a_copy_past_the_end_panics() {
        Output::from(&mut [0; 3][..]).copy_from(2, &[1, 2]);
    }
}
