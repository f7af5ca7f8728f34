//! Making room in a full node: by lifting a giant out, or by splitting it in two.

use crate::{
    Aabb,
    aabb::greater,
    simd::{F8, Simd, transpose},
    tree::{
        bodies::Location,
        geometry::Corners,
        nodes::{Bvh, Entry, LEAF, Node, Width, slots},
        wide::{layout::Wide, upkeep::Score},
    },
};

/// The fewest entries on either side of a split; fewer leaves nodes too empty.
const SMALLEST_HALF: usize = 3;
const OVERFULL: usize = Wide::SLOTS + 1;
pub(super) const LARGEST_HALF: usize = OVERFULL - SMALLEST_HALF;
/// The possible sizes of the first half, the most even first.
const CUTS: [usize; 4] = [4, 5, SMALLEST_HALF, LARGEST_HALF];

/// A body is a giant if it is this many times the girth of most entries beside it.
const GIANT_RATIO: f32 = 6.0;

impl Bvh<Wide> {
    /// Among a full node's slots, and `extra` as the ninth, a body that is far larger than most.
    ///
    /// A split would leave it in one half, whose box would then be as large as it is.
    #[inline(always)]
    pub(super) fn giant<S: Simd>(&self, simd: S, index: u32, extra: &Entry) -> Option<usize> {
        let node = self.node(index);
        let mut girths = simd.splat(0.0);
        for axis in 0..3 {
            girths = girths + (node.row(simd, axis + 3) - node.row(simd, axis));
        }
        let of_bodies = girths & simd.mask(node.marked(LEAF).into());
        let of_extra = if extra.is_leaf() {
            extra.bounds.girth()
        } else {
            0.0
        };
        let largest = greater(simd.largest(of_bodies), of_extra);
        let is_tiny = (girths * GIANT_RATIO).lt(simd.splat(largest)).bits() as u8;
        // Bodies beside nodes are no measure, since they are all far smaller than those.
        let judges = if node.inner() == 0 {
            node.used
        } else {
            node.inner()
        };
        let is_giant = 2 * (is_tiny & judges).count_ones() > judges.count_ones();
        is_giant.then(|| (simd.splat(largest).le(of_bodies).bits() as u8).trailing_zeros() as usize)
    }

    /// Takes the giant out, and returns the node's entry and the giant's, for the parent to hold.
    #[inline(never)]
    pub(super) fn lift_out(&mut self, index: u32, slot: usize, extra: &Entry) -> [Entry; 2] {
        let mut giant = *extra;
        if slot < Wide::SLOTS {
            giant = self.node(index).entry(slot);
            self.put(Location::new(index, slot), extra);
        }
        self.node_mut(index).filter = self.filter_of_slots(self.node(index));
        let rest = self.entry_for(index);
        let score = self.state.accounts.score(index);
        self.state.accounts.open_each(self.backend, &[rest], score);
        [rest, giant]
    }

    /// Shares a full node's entries and one more between that node and a new one.
    #[inline(always)]
    pub(super) fn split<S: Simd>(&mut self, simd: S, index: u32, extra: &Entry) -> [Entry; 2] {
        let second = best_cut(simd, self.node(index), &extra.bounds);
        let accounts = &self.state.accounts;
        let (old_home, score) = (*accounts.home(index), accounts.score(index));
        let (other, holds_only_bodies) = (self.new_node(), self.node(index).inner() == 0);
        let whole = *self.node(index);
        self.node_mut(index).take_slots(simd, &whole, !second as u8);
        self.node_mut(other).take_slots(simd, &whole, second as u8);
        for slot in slots(second as u8) {
            self.link(Location::new(other, slot), &whole.entry(slot));
        }
        let holder = if second >> Wide::SLOTS == 1 {
            other
        } else {
            index
        };
        self.put(
            Location::new(holder, self.node(holder).used.trailing_ones() as usize),
            extra,
        );

        let fence = holds_only_bodies.then_some(&old_home);
        [index, other].map(|half| self.finish_half(simd, half, score, fence))
    }

    /// Returns the entry for one half of a split. Where the node held only bodies, its home is their
    /// `fence`: a split must not give them their slack anew.
    #[inline(never)]
    fn finish_half<S: Simd>(
        &mut self,
        simd: S,
        index: u32,
        score: Score,
        fence: Option<&Aabb>,
    ) -> Entry {
        if self.records.has_filters() {
            self.node_mut(index).filter = self.filter_of_slots(self.node(index));
        }
        if fence.is_none() {
            self.node_mut(index).height = self.height_of_slots(self.node(index));
        }
        simd.enter(
            #[inline(always)]
            || {
                let node = self.node(index);
                let (bounds, marks) = (node.corners(simd), node.summary_marks());
                self.state.accounts.open(index, bounds, score);
                if let Some(fence) = fence {
                    self.state.accounts.confine(index, fence);
                }
                Entry {
                    bounds: bounds.to_aabb(),
                    child: index,
                    marks,
                }
            },
        )
    }
}

/// A bit for each slot of a full node, and for `extra` as the ninth, that goes to the second half.
#[inline(always)]
fn best_cut<S: Simd>(simd: S, node: &Node<Wide>, extra: &Aabb) -> u32 {
    let mut boxes = [Corners::gather(simd, extra); OVERFULL];
    boxes[..Wide::SLOTS].copy_from_slice(&all_corners(simd, node));
    let orders = [0, 1, 2].map(|axis| order_along(simd, node, extra, axis));
    let best = (0..3)
        .map(|axis| cheapest_cut(simd, &boxes, orders[axis]) | axis as u64)
        .fold(u64::MAX, u64::min);
    let (order, size) = (orders[best as usize % 4], CUTS[best as usize / 4 % 4]);
    (SMALLEST_HALF..OVERFULL).fold(0, |bits, at| bits | u32::from(at >= size) << order.at(at))
}

/// What boxes with these edges cost: the square of their girth. It grows as their area does, but
/// also tells apart boxes that have no area.
#[inline(always)]
pub(super) fn box_costs<S: Simd>([x, y, z]: [F8<S>; 3]) -> F8<S> {
    let girth = x + y + z;
    girth * girth
}

/// Nine numbers of four bits. In an array, each read would wait for every write.
#[derive(Clone, Copy)]
struct Order(u64);

impl Order {
    #[inline(always)]
    fn at(self, place: usize) -> usize {
        ((self.0 >> (4 * place)) as usize % 16).min(Wide::SLOTS)
    }
}

/// A full node's slots, and `extra` as the ninth, sorted by their centres.
#[inline(never)]
fn order_along<S: Simd>(simd: S, node: &Node<Wide>, extra: &Aabb, axis: usize) -> Order {
    simd.enter(
        #[inline(always)]
        || {
            let centres = node.row(simd, axis) + node.row(simd, axis + 3);
            let extra_centre = simd.splat(extra.min[axis] + extra.max[axis]);
            // A true comparison is the integer -1, so subtracting it counts those that come earlier.
            let mut ranks = simd.splat_int(0).int_sub(extra_centre.lt(centres));
            for (slot, centre) in centres.to_array().into_iter().enumerate() {
                let centre = simd.splat(centre);
                let wins_tie = centre.le(centres) & simd.mask(0xfe << slot);
                ranks = ranks.int_sub(centre.lt(centres) | wins_tie);
            }
            // The place that no slot takes is left to the ninth.
            let mut order = 0x8_8888_8888;
            for (rank, slot) in simd.to_ints(ranks).into_iter().zip(0u64..) {
                order ^= (slot ^ 8) << (4 * rank);
            }
            Order(order)
        },
    )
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

/// The bits of the least cost, above four times that cut's place in `CUTS`. Costs are not negative,
/// so their bits sort as they do, and even cuts win ties.
#[inline(never)]
fn cheapest_cut<S: Simd>(simd: S, boxes: &[Corners<S>; OVERFULL], order: Order) -> u64 {
    let costs = simd.enter(
        #[inline(always)]
        || cut_costs(simd, boxes, order),
    );
    let keys = (0..)
        .zip(costs)
        .map(|(rank, cost)| u64::from(cost.to_bits()) << 32 | (4 * rank));
    keys.fold(u64::MAX, u64::min)
}

/// For each of `CUTS`, the total cost of the two halves of this order.
#[inline(always)]
fn cut_costs<S: Simd>(simd: S, boxes: &[Corners<S>; OVERFULL], order: Order) -> [f32; 4] {
    let mut fronts = [boxes[order.at(0)]; LARGEST_HALF + 1];
    let mut backs = [boxes[order.at(OVERFULL - 1)]; LARGEST_HALF + 1];
    for size in 2..=LARGEST_HALF {
        fronts[size] = fronts[size - 1].union(boxes[order.at(size - 1)]);
        backs[size] = backs[size - 1].union(boxes[order.at(OVERFULL - size)]);
    }
    let mut extents = [simd.splat(0.0); 4];
    for (both, size) in extents.iter_mut().zip(CUTS) {
        let (front, back) = (fronts[size], backs[OVERFULL - size]);
        *both = simd.join(front.max - front.min, back.max - back.min);
    }
    let [x, y, z, _] = transpose(extents);
    let [front, back] = simd.halves(box_costs::<S>([x, y, z]));
    (front + back).abs().to_array()
}
