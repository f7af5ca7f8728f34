//! Choices that need only be fair, and the same everywhere.

/// The state of a linear congruential generator.
#[derive(Clone, Copy)]
pub(crate) struct Random(pub(crate) u32);

impl Random {
    #[inline(always)]
    pub(crate) fn below(&mut self, end: u32) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ((u64::from(self.0) * u64::from(end)) >> 32) as u32
    }
}
