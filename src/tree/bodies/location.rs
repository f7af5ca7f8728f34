//! Where a body, or a node, is held.

/// Ends a list of records, nodes or pairs.
pub(crate) const END: u32 = u32::MAX;

/// A node's index and one of its slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Location(pub(crate) u32);

impl Location {
    /// The root's parent.
    pub(crate) const NONE: Self = Self(END);

    #[inline(always)]
    pub(crate) fn new(node: u32, slot: usize) -> Self {
        Self(node * 8 + slot as u32)
    }

    #[inline(always)]
    pub(crate) fn node(self) -> u32 {
        self.0 / 8
    }

    #[inline(always)]
    pub(crate) fn slot(self) -> usize {
        self.0 as usize % 8
    }
}
