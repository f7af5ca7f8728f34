//! Where a pose has scale. Most rigs have none, and many have it on a few joints only.

use std::ops::BitOrAssign;

/// The groups of eight joints in which a scale may be other than neutral. Groups that are 64 apart
/// share a bit, which costs only time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Scaled(u64);

impl Scaled {
    pub const EVERYWHERE: Self = Self(u64::MAX);

    pub fn at(joints: impl Iterator<Item = usize>) -> Self {
        Self(joints.fold(0, |bits, joint| bits | 1 << (joint / 8 % 64)))
    }

    #[inline(always)]
    pub fn has(self, group: usize) -> bool {
        self.0 >> (group % 64) & 1 == 1
    }
}

impl BitOrAssign for Scaled {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
