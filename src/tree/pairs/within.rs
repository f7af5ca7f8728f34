//! The pairs within one tree: choosing between two ways to find them.

use super::pair::{PairSearch, Sink};
use crate::tree::{
    nodes::{Bvh, LEAF, MOVED, Width, slots},
    query::Visits,
    random::Random,
};

/// With fewer than one body in this many moved, sending each down from the root is quicker than
/// walking the tree against itself.
const BODIES_PER_MOVER: usize = 2;
/// With fewer movers, sampling them would cost more than the choice of search can save.
const FEWEST_MOVERS_TO_SAMPLE: usize = 128;
const SAMPLED_PATHS: usize = 24;

impl<W: Width> Bvh<W> {
    pub(super) fn search_within(&self, search: PairSearch, sink: Sink) -> Visits {
        if self.starts_at_root(search) {
            self.search_from_root(search, sink)
        } else {
            self.search_against_itself(search, sink)
        }
    }

    pub(super) fn starts_at_root(&self, search: PairSearch) -> bool {
        search.moved_only && self.has_scattered_movers()
    }

    /// Whether few of a moved body's neighbours moved too, judged by following some moved marks
    /// down. Movers that keep together may be a small share of a large level.
    ///
    /// A path counts for the product of the choices on its way. Otherwise a lone mover that is one
    /// choice from the root would weigh as much as a crowd.
    fn has_scattered_movers(&self) -> bool {
        if self.moved * BODIES_PER_MOVER >= self.records.live() {
            return false;
        }
        if self.moved < FEWEST_MOVERS_TO_SAMPLE {
            return true;
        }
        let (mut neighbours, mut moved_neighbours) = (0.0, 0.0);
        let mut random = Random(0);
        for _ in 0..SAMPLED_PATHS {
            let (mut node, mut weight) = (self.node(self.root), 1.0);
            loop {
                let moved = node.marked(MOVED);
                let choice = random.below(moved.count_ones());
                weight *= f64::from(moved.count_ones());
                let slot = slots(moved).nth(choice as usize).unwrap_or_default();
                if node.slot_marks(slot) & LEAF != 0 {
                    neighbours += weight * f64::from(node.used.count_ones() - 1);
                    moved_neighbours += weight * f64::from(moved.count_ones() - 1);
                    break;
                }
                node = self.node(node.child(slot));
            }
        }
        moved_neighbours * (BODIES_PER_MOVER as f64) < neighbours
    }
}
