//! Sets of joints or tracks, one bit each, lowest bit first.

use super::bytes_at;

/// The bytes from a bitmap's start to the end of the clip, which leaves room to read whole words.
#[derive(Clone, Copy)]
pub(in crate::clip) struct Bitmap<'a>(pub &'a [u8]);

impl<'a> Bitmap<'a> {
    #[inline(always)]
    fn word(self, first: usize) -> u64 {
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
        if self.word == 0 {
            (self.first, self.word) = next_word(self.bitmap, self.first);
        }
        let member = self.first + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        member
    }
}

/// The next word after `first` that has members. Most skeletons fit in one word.
#[cold]
fn next_word(bitmap: Bitmap, mut first: usize) -> (usize, u64) {
    loop {
        first += 64;
        if let word @ 1.. = bitmap.word(first) {
            return (first, word);
        }
    }
}
