//! Results that go into a caller's array while there is room, and are counted regardless.

use super::Output;
use std::slice;

/// Appends to an [`Output`], and so knows which of its elements may be read back.
pub(crate) struct Tally<'a, T: Copy> {
    /// Its first `count` elements, or all of them if it has fewer, have been written.
    room: Output<'a, T>,
    count: usize,
}

impl<'a, T: Copy> Tally<'a, T> {
    #[inline(always)]
    pub(crate) fn new(room: Output<'a, T>) -> Self {
        Self { room, count: 0 }
    }

    /// How many values were offered, stored or not.
    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub(crate) fn is_full(&self) -> bool {
        self.count >= self.room.len()
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, value: T) {
        self.extend(1, |_| value);
    }

    /// Offers `len` values, and asks `value` only for those that fit.
    #[inline(always)]
    pub(crate) fn extend(&mut self, len: usize, value: impl Fn(usize) -> T) {
        let fitting = len.min(self.room.len().saturating_sub(self.count));
        if let Some(mut free) = self.room.part(self.count, fitting) {
            (0..fitting).for_each(|at| free.set(at, value(at)));
        }
        self.count += len;
    }

    #[inline(always)]
    pub(crate) fn stored(&mut self) -> &mut [T] {
        let len = self.count.min(self.room.len());
        // SAFETY: these elements were written, so they are initialised and are ours alone.
        unsafe { slice::from_raw_parts_mut(self.room.as_mut_ptr(), len) }
    }
}
