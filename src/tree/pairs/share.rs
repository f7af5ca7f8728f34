//! Dealing a tree's slots out among the parts of a search.

use super::pair::PairSearch;
use crate::simd::Simd;
use crate::tree::{
    jobs::{MOST_CHUNKS, Pieces},
    nodes::{Bvh, MAX_HEIGHT, MOVED, Node, Width, slots},
};

/// A subtree of at most this many bodies goes to one part whole, so the others need not walk it.
const BODIES_PER_DEAL: usize = 64;

/// One part's slots, among the active ones.
pub(super) struct Share<'a, W: Width> {
    bvh: &'a Bvh<W>,
    search: PairSearch,
    /// Which part gets the next slot or small subtree, as a fraction of all parts.
    turn: u32,
    /// Node indices. Those from `own_from` on are inside a subtree that this part was dealt.
    stack: [u32; 7 * MAX_HEIGHT + 8],
    len: usize,
    own_from: usize,
}

impl PairSearch {
    /// The number of bodies that each pair must have one of.
    pub(super) fn bodies<W: Width>(self, bvh: &Bvh<W>) -> usize {
        if self.moved_only {
            bvh.moved
        } else {
            bvh.records.live()
        }
    }

    /// This search, made ready for [`Self::of_job`], if the tree's jobs are to share it.
    pub(super) fn for_jobs<W: Width>(self, bvh: &Bvh<W>) -> Option<Self> {
        bvh.jobs
            .for_size(self.bodies(bvh))
            .is_parallel()
            .then(|| Self {
                whole_height: Pieces::new(&bvh.nodes, bvh.root).cut(),
                ..self
            })
    }

    /// The part of one job among [`MOST_CHUNKS`].
    pub(super) fn of_job(self, job: usize) -> Self {
        self.part(job as u32, MOST_CHUNKS as u32)
    }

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

    /// A node's index and some of its slots.
    #[inline(always)]
    pub(super) fn next<S: Simd>(&mut self, simd: S) -> Option<(u32, u8)> {
        loop {
            self.len = self.len.checked_sub(1)?;
            let index = self.stack[self.len];
            let node = self.bvh.node(index);
            let active = self.search.active(node);
            let (own, descend) = self.deal(node, active);
            if descend {
                let below = active & node.inner();
                let window = self.stack[self.len..]
                    .first_chunk_mut()
                    .expect("the height is bounded");
                *window = simd.to_ints(simd.pick(node.child_lanes(simd), simd.positions(below)));
                self.len += below.count_ones() as usize;
            }
            if own != 0 {
                return Some((index, own));
            }
        }
    }
}
