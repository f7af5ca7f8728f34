//! Which bodies a search sees.

use crate::tree::{
    bodies::{Filter, Records},
    nodes::{Node, Width},
};

#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub(super) filter: Option<&'a Filter>,
    /// The group that is left out, or 0.
    pub(super) skipped_group: u64,
}

impl<'a> From<Option<&'a Filter>> for Sight<'a> {
    #[inline(always)]
    fn from(filter: Option<&'a Filter>) -> Self {
        Self {
            filter,
            skipped_group: 0,
        }
    }
}

impl Sight<'_> {
    /// False only if it sees no body below the node.
    #[inline(always)]
    pub(super) fn enters<W: Width>(self, node: &Node<W>) -> bool {
        self.filter.is_none_or(|filter| filter.matches(node.filter))
    }

    #[inline(always)]
    pub(super) fn sees(self, records: &Records, body: u32) -> bool {
        self.filter
            .is_none_or(|filter| filter.matches(records.filter(body)))
            && (self.skipped_group == 0 || records.group(body) != self.skipped_group)
    }
}
