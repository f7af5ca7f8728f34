//! Room that is given its first values only as far as it is used.

use super::Output;
use std::slice;

pub(crate) struct Filling<'a, T: Copy> {
    room: Output<'a, T>,
    /// The elements before this one are initialised.
    filled: usize,
}

impl<'a, T: Copy + Default> Filling<'a, T> {
    #[inline(always)]
    pub(crate) fn new(room: Output<'a, T>) -> Self {
        Self { room, filled: 0 }
    }

    /// The first `len` elements. Those that were never lent before have the default value. Panics
    /// past the end, as a slice does.
    #[inline(always)]
    pub(crate) fn first(&mut self, len: usize) -> &mut [T] {
        if len > self.filled {
            let more = self.room.part(self.filled, len - self.filled);
            more.expect("they fit").afresh(len - self.filled);
            self.filled = len;
        }
        // SAFETY: these elements were written, so they are initialised and are ours alone.
        unsafe { slice::from_raw_parts_mut(self.room.as_mut_ptr(), len) }
    }
}
