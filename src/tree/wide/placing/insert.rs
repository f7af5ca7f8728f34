//! Insertion: descend to the node that grows least, and split full nodes as a B-tree does.

use super::split::{LARGEST_HALF, box_costs};
use crate::{
    Error,
    simd::{Simd, dispatch},
    tree::{
        bodies::Location,
        geometry::Corners,
        nodes::{BoxLanes, Bvh, Entry, MAX_HEIGHT, Node, Width},
        wide::layout::Wide,
    },
};

// A child costs what the body adds to its box. The next two terms only settle ties.

/// The weight of the distance between the centres. Where two children overlap, each gets the
/// bodies on its own side, so the overlap empties. At 0.01 it outweighs the growth of long nodes.
const DISTANCE_WEIGHT: f32 = 3e-4;
/// The weight of a child's own cost, so that a huge child loses to a small one.
const SIZE_WEIGHT: f32 = 5e-6;
/// A body that would multiply even the cheapest child's cost by this is put beside that child.
const OVERGROWTH: f32 = 6.0;
/// In a taller tree, every body goes all the way down and stays there; see `height_after_attaching`.
pub(super) const TALLEST_TO_STOP_EARLY: usize = MAX_HEIGHT / 2;

impl Bvh<Wide> {
    /// A bound on the height after `count` insertions.
    ///
    /// Only a split of the root adds a level. While every body goes all the way down, each such
    /// split takes over twice the insertions of the last. The root above the fast movers is one more.
    #[inline(always)]
    pub(crate) fn height_after_attaching(&self, count: usize) -> usize {
        let height = usize::from(self.node(self.root).height);
        let doublings = (usize::BITS - count.leading_zeros()) as usize;
        (height + count).min(height.max(TALLEST_TO_STOP_EARLY + 1) + doublings)
    }

    /// Makes room for the most nodes that `count` insertions can add.
    #[inline(always)]
    pub(crate) fn reserve_to_insert(&mut self, count: usize) -> Result<(), Error> {
        let (nodes, height) = (self.node_count(), self.height_after_attaching(count));
        if count == 1 {
            return self.reserve_nodes(nodes + height);
        }
        // Call a node's entries past `LARGEST_HALF` its excess. An insertion adds at most one to
        // the total, and a split removes three and adds at most one. New roots come on top.
        let total_for =
            |excess: usize| nodes + (count * height).min((excess + count).div_ceil(2) + height);
        // The excess is greatest where each node is either full, or has just two entries.
        let past_two = self.records.live().saturating_sub(nodes);
        let most = past_two * (Wide::SLOTS - LARGEST_HALF) / (Wide::SLOTS - 2);
        self.reserve_nodes(total_for(most)).or_else(|_| {
            // Counting it reads every node, but then the room that is there may do.
            let sizes = self
                .nodes
                .iter()
                .map(|node| node.used.count_ones() as usize);
            self.reserve_nodes(total_for(
                sizes.map(|size| size.saturating_sub(LARGEST_HALF)).sum(),
            ))
        })
    }

    #[inline(always)]
    pub(crate) fn insert_leaf<S: Simd>(&mut self, simd: S, leaf: &Entry) {
        let lanes = BoxLanes::new(simd, &leaf.bounds);
        let filter = self.records.filter(leaf.child);
        let inherited = leaf.summary_marks();
        let mut index = self.root;
        let may_stop = usize::from(self.node(index).height) < TALLEST_TO_STOP_EARLY;
        loop {
            let node = self.node_mut(index);
            if node.inner() == 0 {
                break;
            }
            let holders = node.containing(simd, &lanes) & node.inner();
            let mut slot = holders.trailing_zeros() as usize;
            if !holders.is_power_of_two() {
                let overgrows;
                (slot, overgrows) = cheapest_child(simd, node, &lanes);
                let child = node.slot_bounds(slot);
                // Only a large body is worth splitting a full node for. One that is merely far
                // away may be the first of many.
                if overgrows
                    && may_stop
                    && (node.used != Wide::ALL || leaf.bounds.girth() > child.girth())
                {
                    break;
                }
                node.set_slot_bounds(slot, &child.union(&leaf.bounds));
            }
            node.marks |= inherited << slot;
            node.filter = node.filter.union(filter);
            index = node.child(slot);
            self.state.accounts.prefetch(index);
            self.prefetch_node(index);
        }
        if self.state.keeps_homes(self.records.live()) {
            let node = self.node(index);
            let before = if node.used == 0 {
                None
            } else {
                Some(node.corners(simd))
            };
            self.state
                .accounts
                .admit(simd, index, before, Corners::gather(simd, &leaf.bounds));
        }
        self.add_entry(index, leaf, may_stop);
    }

    /// Inserts a subtree among others of its height, in a tree that is low enough to stop early.
    #[inline(always)]
    pub(crate) fn insert_branch<S: Simd>(&mut self, simd: S, top: &Entry) {
        let (lanes, &Node { filter, height, .. }) =
            (BoxLanes::new(simd, &top.bounds), self.node(top.child));
        let mut index = self.root;
        while self.node(index).inner() != 0 {
            let (slot, overgrows) = cheapest_child(simd, self.node(index), &lanes);
            let child = self.node(index).entry(slot);
            if overgrows || self.node(child.child).height <= height {
                break;
            }
            let node = self.node_mut(index);
            node.set_slot_bounds(slot, &child.bounds.union(&top.bounds));
            node.marks |= top.marks << slot;
            (node.filter, index) = (node.filter.union(filter), child.child);
        }
        self.add_entry(index, top, true);
    }

    #[inline(always)]
    fn add_entry(&mut self, index: u32, entry: &Entry, may_lift: bool) {
        let used = self.node(index).used;
        if used == Wide::ALL {
            self.add_to_full(index, *entry, may_lift);
        } else {
            self.put(Location::new(index, used.trailing_ones() as usize), entry);
        }
    }

    #[inline(never)]
    fn add_to_full(&mut self, index: u32, entry: Entry, may_lift: bool) {
        dispatch!(self.backend, |simd| self
            .make_room_for(simd, index, entry, may_lift));
    }

    /// Puts a new root above the two halves of the old one, whose score it takes over.
    #[inline(never)]
    fn add_root(&mut self, halves: &[Entry; 2]) {
        let score = self.state.accounts.score(self.root);
        self.root = self.new_node();
        let root = self.fill(self.root, halves.iter());
        self.state.accounts.open_each(self.backend, &[root], score);
    }

    /// A full node passes one entry on to its parent: a giant, if `may_lift`, or else a new node
    /// with about half of its entries.
    #[inline(always)]
    fn make_room_for<S: Simd>(
        &mut self,
        simd: S,
        mut index: u32,
        mut entry: Entry,
        may_lift: bool,
    ) {
        while self.node(index).used == Wide::ALL {
            let parent = self.node(index).parent;
            let giant = if may_lift {
                self.giant(simd, index, &entry)
            } else {
                None
            };
            let halves = match giant {
                Some(slot) => self.lift_out(index, slot, &entry),
                None => self.split(simd, index, &entry),
            };
            if parent == Location::NONE {
                return self.add_root(&halves);
            }
            self.put(parent, &halves[0]);
            (index, entry) = (parent.node(), halves[1]);
        }
        let slot = self.node(index).used.trailing_ones() as usize;
        self.put(Location::new(index, slot), &entry);
    }
}

/// The inner child whose cost grows least, and whether the body would overgrow it.
#[inline(always)]
fn cheapest_child<S: Simd>(simd: S, node: &Node<Wide>, leaf: &BoxLanes<S>) -> (usize, bool) {
    let mut before = [simd.splat(0.0); 3];
    let mut after = before;
    let mut distance = simd.splat(0.0);
    for axis in 0..3 {
        let (min, max) = (node.row(simd, axis), node.row(simd, axis + 3));
        before[axis] = max - min;
        let apart = (min + max) - (leaf.min[axis] + leaf.max[axis]);
        distance = distance + apart * apart;
        after[axis] = max.max(leaf.max[axis]) - min.min(leaf.min[axis]);
    }
    let (before, after) = (box_costs::<S>(before), box_costs::<S>(after));
    let costs = (after - before) + (before * SIZE_WEIGHT + distance * DISTANCE_WEIGHT);
    let costs = simd
        .mask(node.inner().into())
        .select(costs, simd.splat(f32::INFINITY));
    let cheapest = costs.le(simd.splat(simd.smallest(costs)));
    let slot = cheapest.bits().trailing_zeros() as usize % Wide::SLOTS;
    (
        slot,
        (before * OVERGROWTH).lt(after).bits() >> slot & 1 == 1,
    )
}
