//! Lists on the stack that take a mask's worth of items without a branch.

use super::bvh::MAX_HEIGHT;
use crate::{
    simd::{F8, Simd},
    tree::bodies::Location,
};
use std::{mem::MaybeUninit, slice};

/// Columns of `u32`s. It lies apart from its list so that the list's counts stay in registers.
pub(crate) type Storage<const COLUMNS: usize, const ROWS: usize> =
    [[MaybeUninit<u32>; ROWS]; COLUMNS];

#[inline(always)]
pub(crate) fn storage<const COLUMNS: usize, const ROWS: usize>() -> Storage<COLUMNS, ROWS> {
    [const { [const { MaybeUninit::uninit() }; ROWS] }; COLUMNS]
}

/// A list is a queue up to this length, where the next task does not wait for the last one's
/// result. Past it the list is a stack, whose growth the height bounds.
pub(crate) const QUEUE_ROWS: usize = 256;

/// Rows enough for a walk down `trees` trees at once, in which a task makes at most eight more.
pub(crate) const fn rows_to_walk(trees: usize) -> usize {
    QUEUE_ROWS + 7 * trees * MAX_HEIGHT + 16
}

pub(crate) struct WorkList<'a, const COLUMNS: usize, const ROWS: usize> {
    /// The rows before `end` are initialised.
    storage: &'a mut Storage<COLUMNS, ROWS>,
    start: usize,
    end: usize,
}

impl<'a, const COLUMNS: usize, const ROWS: usize> WorkList<'a, COLUMNS, ROWS> {
    #[inline(always)]
    pub(crate) fn new(storage: &'a mut Storage<COLUMNS, ROWS>) -> Self {
        Self {
            storage,
            start: 0,
            end: 0,
        }
    }

    /// The rows in use, counting those that were popped from the front.
    #[inline(always)]
    pub(crate) fn extent(&self) -> usize {
        self.end
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.start == self.end
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<[u32; COLUMNS]> {
        if self.is_empty() {
            (self.start, self.end) = (0, 0);
            return None;
        }
        let mut row = self.start;
        if self.end <= QUEUE_ROWS {
            self.start += 1;
        } else {
            if self.start >= QUEUE_ROWS / 2 {
                move_to_front(self.storage, self.start, self.end);
                (self.start, self.end) = (0, self.end - self.start);
            }
            self.end -= 1;
            row = self.end;
        }
        // SAFETY: the row is before the old `end`.
        Some(unsafe { self.row(row) })
    }

    /// A guess at the row that `pop` will return after `distance` others, for prefetching. It may
    /// be one that was already popped.
    #[inline(always)]
    pub(crate) fn guess_ahead(&self, distance: usize) -> Option<[u32; COLUMNS]> {
        let row = (self.start + distance).min(self.end.checked_sub(1)?);
        // SAFETY: the row is before `end`.
        Some(unsafe { self.row(row) })
    }

    /// # Safety
    /// The row must be before `end`, or have been so since it was last written.
    #[inline(always)]
    unsafe fn row(&self, row: usize) -> [u32; COLUMNS] {
        // SAFETY: such a row is in range and initialised.
        std::array::from_fn(|column| unsafe {
            self.storage[column].get_unchecked(row).assume_init()
        })
    }

    /// Empties the list, and returns what it held.
    #[inline(always)]
    pub(crate) fn take(&mut self) -> [&mut [u32]; COLUMNS] {
        let (start, end) = (self.start, self.end);
        (self.start, self.end) = (0, 0);
        self.storage.each_mut().map(|column| {
            // SAFETY: the rows before `end` are in range and initialised.
            unsafe { slice::from_raw_parts_mut(column.as_mut_ptr().add(start).cast(), end - start) }
        })
    }

    #[inline(always)]
    pub(crate) fn push_one(&mut self, row: [u32; COLUMNS]) {
        for (column, value) in self.storage.iter_mut().zip(row) {
            column[self.end].write(value);
        }
        self.end += 1;
    }

    /// Appends a row for each of `bits`: that lane of `lanes` in the last column, and `constant`
    /// in any other.
    #[inline(always)]
    pub(crate) fn push<S: Simd>(&mut self, simd: S, constant: u32, lanes: F8<S>, bits: u8) {
        for column in 0..COLUMNS - 1 {
            self.write(simd, column, simd.splat_int(constant));
        }
        self.end += simd.pack(lanes, bits, self.window(COLUMNS - 1));
    }

    /// Appends a row for each of `bits`: the location of that slot of `node` in the first column,
    /// and `constant` in any other.
    #[inline(always)]
    pub(crate) fn push_slots<S: Simd>(&mut self, simd: S, node: u32, bits: u8, constant: u32) {
        let first = simd.splat_int(Location::new(node, 0).0);
        self.write(simd, 0, first | simd.positions(bits));
        for column in 1..COLUMNS {
            self.write(simd, column, simd.splat_int(constant));
        }
        self.end += bits.count_ones() as usize;
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, simd: S, column: usize, lanes: F8<S>) {
        *self.window(column) = simd.to_ints(lanes).map(MaybeUninit::new);
    }

    /// The eight rows after the last.
    #[inline(always)]
    fn window(&mut self, column: usize) -> &mut [MaybeUninit<u32>; 8] {
        assert!(self.end <= ROWS - 8);
        // SAFETY: they are in range, as just checked.
        unsafe { &mut *self.storage[column].as_mut_ptr().add(self.end).cast() }
    }
}

#[cold]
fn move_to_front<const ROWS: usize>(
    columns: &mut [[MaybeUninit<u32>; ROWS]],
    start: usize,
    end: usize,
) {
    for column in columns {
        column.copy_within(start..end, 0);
    }
}
