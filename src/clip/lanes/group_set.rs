//! Which groups of eight joints have something, such as a scale or a track that moves.

use std::ops::{BitOr, BitOrAssign};

/// Groups that are 64 apart share a bit, so it may have more than were put in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::clip) struct GroupSet(u64);

impl GroupSet {
    pub const ALL: Self = Self(u64::MAX);

    /// The groups of these joints.
    #[inline]
    pub fn of(joints: impl IntoIterator<Item = usize>) -> Self {
        Self((joints.into_iter()).fold(0, |bits, joint| bits | 1 << (joint / 8 % 64)))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn has(self, group: usize) -> bool {
        self.0 >> (group % 64) & 1 == 1
    }
}

impl BitOr for GroupSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for GroupSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
