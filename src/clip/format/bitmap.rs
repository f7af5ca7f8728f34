//! Sets of joints or tracks, one bit each, lowest bit first.

use super::bytes_at;

/// The bytes from a bitmap's start to the end of the clip, which leaves room to read whole words.
#[derive(Clone, Copy)]
pub(in crate::clip) struct Bitmap<'a>(pub &'a [u8]);

impl<'a> Bitmap<'a> {
    /// The 64 bits from `first` on, which is a multiple of eight. They may run past the bitmap.
    #[inline(always)]
    pub fn word(self, first: usize) -> u64 {
        u64::from_le_bytes(*bytes_at(self.0, first / 8))
    }

    #[inline(always)]
    pub fn contains(self, index: usize) -> bool {
        self.0[index / 8] >> (index % 8) & 1 == 1
    }

    /// The eight bits from `first` on.
    #[inline(always)]
    pub fn eight(self, first: usize) -> u32 {
        (self.word(first) >> (first % 8)) as u32 & 0xff
    }

    /// How many members are below `index`.
    #[inline(always)]
    pub fn rank(self, index: usize) -> usize {
        let mut count = (self.word(index & !63) & !(u64::MAX << (index % 64))).count_ones();
        for word in 0..index / 64 {
            count += self.word(word * 64).count_ones();
        }
        count as usize
    }

    #[inline(always)]
    pub fn members(self) -> Members<'a> {
        Members {
            bitmap: self,
            first: 0,
            word: self.word(0),
        }
    }
}

/// The members in rising order. It does not know where the bitmap ends, so the caller counts.
#[derive(Clone, Copy)]
pub(in crate::clip) struct Members<'a> {
    bitmap: Bitmap<'a>,
    first: usize,
    word: u64,
}

impl Members<'_> {
    #[inline(always)]
    pub fn pop(&mut self) -> usize {
        while self.word == 0 {
            rarely();
            self.first += 64;
            self.word = self.bitmap.word(self.first);
        }
        let member = self.first + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        member
    }
}

/// Marks a path as unlikely, at no cost. A real call would save and restore every register of
/// lanes, several times in each pose of more than 64 joints.
#[cold]
#[inline(always)]
pub(in crate::clip) fn rarely() {}
