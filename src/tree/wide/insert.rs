//! Insertion: descend to the node that grows least, and split full nodes as a B-tree does.

use super::Wide;
use crate::{
    simd::{F8, Simd, transpose},
    tree::{
        Aabb,
        corners::Corners,
        hierarchy::Hierarchy,
        node::{BoxLanes, Entry, Location, Node, Width},
    },
};

/// The share of a child's own area in its cost, so that the smallest of those that fit wins.
const AREA_WEIGHT: f32 = 0.002;
/// The fewest entries on either side of a split; fewer leaves nodes too empty.
const SMALLEST_HALF: usize = 3;
const OVERFULL: usize = Wide::SLOTS + 1;
const LARGEST_HALF: usize = OVERFULL - SMALLEST_HALF;
/// The possible sizes of the first half, the most even first.
const CUTS: [usize; 4] = [4, 5, SMALLEST_HALF, LARGEST_HALF];

impl Hierarchy<Wide> {
    /// A bound on the nodes that `count` insertions can add.
    #[inline(always)]
    pub(super) fn most_new_nodes(&self, count: usize) -> usize {
        let height = self.height_after_attaching(count);
        let by_paths = count * height;
        if count == 1 || by_paths <= self.node_count() / 4 {
            return by_paths;
        }
        // Call a node's entries past `LARGEST_HALF` its excess. An insertion adds at most one to
        // the total, and a split removes three and adds at most one. New roots come on top.
        let sizes = self
            .nodes
            .iter()
            .map(|node| node.used.count_ones() as usize);
        let excess: usize = sizes.map(|size| size.saturating_sub(LARGEST_HALF)).sum();
        by_paths.min((excess + count) / 2 + height)
    }

    #[inline(always)]
    pub(super) fn insert_leaf<S: Simd>(&mut self, simd: S, leaf: &Entry) {
        let lanes = BoxLanes::new(simd, &leaf.bounds);
        let filter = self.records.filter(leaf.child);
        let inherited = leaf.summary_marks();
        let mut index = self.root;
        loop {
            let node = self.node_mut(index);
            node.worn = true;
            if node.inner() == 0 {
                break;
            }
            let slot = cheapest_child(simd, node, &lanes);
            node.set_slot_bounds(slot, &node.slot_bounds(slot).union(&leaf.bounds));
            node.marks |= inherited << slot;
            node.filter = node.filter.union(filter);
            index = node.children[slot];
        }
        self.add_entry(simd, index, *leaf);
    }

    #[inline(always)]
    fn add_entry<S: Simd>(&mut self, simd: S, mut index: u32, mut entry: Entry) {
        while self.node(index).used == Wide::ALL {
            let parent = self.node(index).parent;
            let halves = self.split(simd, index, &entry);
            if parent == Location::NONE {
                self.root = self.new_node();
                self.fill(self.root, halves.iter());
                self.node_mut(self.root).worn = true;
                return;
            }
            self.put(parent, &halves[0]);
            (index, entry) = (parent.node(), halves[1]);
        }
        let slot = self.node(index).used.trailing_ones() as usize;
        self.put(Location::new(index, slot), &entry);
    }

    /// Shares a full node's entries and one more between that node and a new one.
    #[inline(always)]
    fn split<S: Simd>(&mut self, simd: S, index: u32, extra: &Entry) -> [Entry; 2] {
        let node = self.node(index);
        let mut entries = [*extra; OVERFULL];
        for (slot, entry) in entries[..Wide::SLOTS].iter_mut().enumerate() {
            *entry = node.entry(slot);
        }
        let mut boxes = [Corners::gather(simd, &extra.bounds); OVERFULL];
        boxes[..Wide::SLOTS].copy_from_slice(&all_corners(simd, node));
        let (mut orders, mut best) = ([[0; OVERFULL]; 3], u64::MAX);
        for (axis, order) in orders.iter_mut().enumerate() {
            *order = order_along(simd, node, &extra.bounds, axis);
            // Costs are not negative, so their bits sort as they do. Even cuts win ties.
            for (rank, cost) in cut_costs(simd, &boxes, order).into_iter().enumerate() {
                best = best.min(u64::from(cost.to_bits()) << 32 | (rank * 4 + axis) as u64);
            }
        }
        let (best_order, best_size) = (&orders[best as usize % 4], CUTS[best as usize / 4 % 4]);
        *self.node_mut(index) = Node::empty();
        let (first, second) = best_order.split_at(best_size);
        let mut halves = [Entry::EMPTY; 2];
        let targets = [(index, first), (self.new_node(), second)];
        for (half, (target, members)) in halves.iter_mut().zip(targets) {
            *half = self.fill(target, members.iter().map(|&at| &entries[usize::from(at)]));
            self.node_mut(target).worn = true;
        }
        halves
    }
}

/// Half the surface area of boxes with these extents.
#[inline(always)]
pub(super) fn half_areas<S: Simd>([x, y, z]: [F8<S>; 3]) -> F8<S> {
    x * y + z * (x + y)
}

/// The inner child whose area grows least.
#[inline(always)]
fn cheapest_child<S: Simd>(simd: S, node: &Node<Wide>, leaf: &BoxLanes<S>) -> usize {
    let mut before = [simd.splat(0.0); 3];
    let mut after = before;
    for axis in 0..3 {
        let (min, max) = (node.row(simd, axis), node.row(simd, axis + 3));
        before[axis] = max - min;
        after[axis] = max.max(leaf.max[axis]) - min.min(leaf.min[axis]);
    }
    let costs = half_areas::<S>(after) - half_areas::<S>(before) * (1.0 - AREA_WEIGHT);
    let costs = simd
        .mask(node.inner().into())
        .select(costs, simd.splat(f32::INFINITY));
    let cheapest = costs.le(simd.splat(simd.smallest(costs)));
    cheapest.bits().trailing_zeros() as usize % Wide::SLOTS
}

/// A full node's slots, and `extra` as the ninth, sorted by their centres.
#[inline(always)]
fn order_along<S: Simd>(simd: S, node: &Node<Wide>, extra: &Aabb, axis: usize) -> [u8; OVERFULL] {
    let centres = node.row(simd, axis) + node.row(simd, axis + 3);
    let extra_centre = simd.splat(extra.min[axis] + extra.max[axis]);
    // A true comparison is the integer -1, so subtracting it counts those that come earlier.
    let mut ranks = simd.splat_int(0).int_sub(extra_centre.lt(centres));
    for (slot, centre) in centres.to_array().into_iter().enumerate() {
        let centre = simd.splat(centre);
        let wins_tie = centre.le(centres) & simd.mask(0xfe << slot);
        ranks = ranks.int_sub(centre.lt(centres) | wins_tie);
    }
    let mut order = [Wide::SLOTS as u8; OVERFULL];
    for (slot, rank) in simd.to_ints(ranks).into_iter().enumerate() {
        order[rank as usize] = slot as u8;
    }
    order
}

/// The box of each slot.
#[inline(always)]
fn all_corners<S: Simd>(simd: S, node: &Node<Wide>) -> [Corners<S>; Wide::SLOTS] {
    let (z, far_z) = (node.row(simd, 2), node.row(simd, 5));
    let mins = transpose([node.row(simd, 0), node.row(simd, 1), z, z]);
    let maxes = transpose([node.row(simd, 3), node.row(simd, 4), far_z, far_z]);
    let mut boxes = [Corners::gather(simd, &Aabb::EMPTY); Wide::SLOTS];
    for slot in 0..4 {
        let (min, max) = (simd.halves(mins[slot]), simd.halves(maxes[slot]));
        boxes[slot] = Corners {
            min: min[0],
            max: max[0],
        };
        boxes[slot + 4] = Corners {
            min: min[1],
            max: max[1],
        };
    }
    boxes
}

/// For each of `CUTS`, half the total area of the two halves of this order.
#[inline(always)]
fn cut_costs<S: Simd>(simd: S, boxes: &[Corners<S>; OVERFULL], order: &[u8; OVERFULL]) -> [f32; 4] {
    let mut fronts = [boxes[usize::from(order[0])]; LARGEST_HALF + 1];
    let mut backs = [boxes[usize::from(order[OVERFULL - 1])]; LARGEST_HALF + 1];
    for size in 2..=LARGEST_HALF {
        fronts[size] = fronts[size - 1].union(boxes[usize::from(order[size - 1])]);
        backs[size] = backs[size - 1].union(boxes[usize::from(order[OVERFULL - size])]);
    }
    let mut extents = [simd.splat(0.0); 4];
    for (both, size) in extents.iter_mut().zip(CUTS) {
        let (front, back) = (fronts[size], backs[OVERFULL - size]);
        *both = simd.join(front.max - front.min, back.max - back.min);
    }
    let [x, y, z, _] = transpose(extents);
    let [front, back] = simd.halves(half_areas::<S>([x, y, z]));
    (front + back).abs().to_array()
}
