//! Dealing a tree's nodes out among the parts of a search.

use super::PairSearch;
use crate::tree::{
    MAX_HEIGHT,
    hierarchy::Hierarchy,
    node::{MOVED, Node, Width, slots},
};

/// A subtree of at most this many bodies goes to one part whole, so the others need not walk it.
const BODIES_PER_DEAL: usize = 64;

/// The nodes of one part, among those that hold a body that the search starts from.
pub(super) struct Share<'a, W: Width> {
    hierarchy: &'a Hierarchy<W>,
    search: PairSearch,
    /// The part that gets the next node or small subtree.
    turn: u32,
    /// Node indices. Those from `own_from` on are inside a subtree that this part was dealt.
    stack: [u32; 7 * MAX_HEIGHT + 1],
    len: usize,
    own_from: usize,
}

impl PairSearch {
    /// The slots that hold, or lie above, the bodies that each pair must have one of.
    #[inline(always)]
    pub(super) fn active<W: Width>(self, node: &Node<W>) -> u8 {
        if self.moved_only {
            node.marked(MOVED)
        } else {
            node.used
        }
    }
}

impl<'a, W: Width> Share<'a, W> {
    pub(super) fn new(hierarchy: &'a Hierarchy<W>, search: PairSearch) -> Self {
        Self {
            hierarchy,
            search,
            turn: 0,
            stack: [hierarchy.root; _],
            len: 1,
            own_from: usize::MAX,
        }
    }

    /// Decides whether the node just popped is this part's, and whether to look below it.
    #[inline(always)]
    fn deal(&mut self, node: &Node<W>) -> (bool, bool) {
        if self.search.parts == 1 || self.len >= self.own_from {
            return (true, true);
        }
        let own = self.turn == self.search.part;
        self.turn = (self.turn + 1) % self.search.parts;
        let whole = u32::from(node.height) <= BODIES_PER_DEAL.ilog(W::SLOTS);
        self.own_from = if own && whole { self.len } else { usize::MAX };
        (own, own || !whole)
    }
}

impl<W: Width> Iterator for Share<'_, W> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        loop {
            self.len = self.len.checked_sub(1)?;
            let index = self.stack[self.len];
            let node = self.hierarchy.node(index);
            let (own, descend) = self.deal(node);
            if descend {
                for slot in slots(self.search.active(node) & node.inner()) {
                    self.stack[self.len] = node.children[slot];
                    self.len += 1;
                }
            }
            if own {
                return Some(index);
            }
        }
    }
}
