//! Dealing a tree's slots out among the parts of a search.

use super::pair::PairSearch;
use crate::tree::nodes::{Bvh, MAX_HEIGHT, MOVED, Node, Width, slots};

/// A subtree of at most this many bodies goes to one part whole, so the others need not walk it.
const BODIES_PER_DEAL: usize = 64;

/// One part's slots, among the active ones.
pub(super) struct Share<'a, W: Width> {
    bvh: &'a Bvh<W>,
    search: PairSearch,
    /// Which part gets the next slot or small subtree, as a fraction of all parts.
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
    pub(super) fn new(bvh: &'a Bvh<W>, search: PairSearch) -> Self {
        Self {
            bvh,
            search,
            turn: 0,
            stack: [bvh.root; _],
            len: 1,
            own_from: usize::MAX,
        }
    }

    /// This part's slots among `active` of the node just popped, and whether to look below it.
    #[inline(always)]
    fn deal(&mut self, node: &Node<W>, active: u8) -> (u8, bool) {
        if self.search.parts == 1 || self.len >= self.own_from {
            return (active, true);
        }
        self.own_from = usize::MAX;
        if u32::from(node.height) > BODIES_PER_DEAL.ilog(W::SLOTS)
            && node.height > self.search.whole_height
        {
            let own = slots(active).filter(|_| self.takes_turn());
            (own.map(|slot| 1 << slot).sum(), true)
        } else if self.takes_turn() {
            self.own_from = self.len;
            (active, true)
        } else {
            (0, false)
        }
    }

    /// Steps of the golden ratio deal evenly, and cannot fall in with the tree's own period.
    #[inline(always)]
    fn takes_turn(&mut self) -> bool {
        self.turn = self.turn.wrapping_add(0x9e37_79b9);
        (u64::from(self.turn) * u64::from(self.search.parts)) >> 32 == u64::from(self.search.part)
    }
}

impl<W: Width> Iterator for Share<'_, W> {
    /// A node's index and some of its slots.
    type Item = (u32, u8);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.len = self.len.checked_sub(1)?;
            let index = self.stack[self.len];
            let node = self.bvh.node(index);
            let active = self.search.active(node);
            let (own, descend) = self.deal(node, active);
            if descend {
                for slot in slots(active & node.inner()) {
                    self.stack[self.len] = node.children[slot];
                    self.len += 1;
                }
            }
            if own != 0 {
                return Some((index, own));
            }
        }
    }
}
