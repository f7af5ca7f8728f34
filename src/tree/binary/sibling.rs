//! Choosing the entry that a new body is paired with.
//!
//! With C(x) for the cost of a box, pairing the body b with an entry E makes a node that costs
//! C(E ∪ b), and grows each node A above E by C(A ∪ b) − C(A). The search is for the least sum.
//!
//! Always entering the child that grows less would not do: a child that holds one huge box never
//! grows, and would take every body. So the other child is kept for later, and is opened if the
//! least that anything in it can cost, the growth so far plus C(b), is below the best sum yet.

use super::layout::Binary;
use crate::{
    Aabb,
    tree::{
        bodies::Location,
        nodes::{Bvh, Entry, MAX_HEIGHT},
    },
};

/// The search opens at most this many nodes for each level of the tree, so it stays logarithmic.
/// At 4, trees whose bodies jump about wear half again as much.
const VISITS_PER_LEVEL: usize = 8;
/// The share of the squared girth in a box's cost. It tells apart boxes that have no area.
const GIRTH_WEIGHT: f64 = 0.05;
/// The share of a child's own cost in its rank, so that the smaller of two that fit comes first.
const SIZE_WEIGHT: f64 = 0.01;

#[inline(always)]
fn cost(bounds: &Aabb) -> f64 {
    let girth = f64::from(bounds.girth());
    bounds.surface_area() + GIRTH_WEIGHT * girth * girth
}

/// A node that is still to be opened.
#[derive(Clone, Copy, Default)]
struct Pending {
    index: u32,
    /// How much the body grows this node and those above it.
    growth: f64,
}

impl Bvh<Binary> {
    /// The entry that a new box should be paired with, and where that is.
    pub(super) fn choose_sibling(&self, bounds: &Aabb) -> (Location, Entry) {
        let root = self.entry_for(self.root);
        let own_cost = cost(bounds);
        let (mut best, mut best_sum) = (Location::NONE, cost(&root.bounds.union(bounds)));
        let mut stack = [Pending::default(); MAX_HEIGHT + 1];
        stack[0] = Pending {
            index: self.root,
            growth: best_sum - cost(&root.bounds),
        };
        let mut len = 1;
        let mut visits = VISITS_PER_LEVEL * usize::from(self.node(self.root).height);
        while len > 0 && visits > 0 {
            len -= 1;
            let Pending { index, growth } = stack[len];
            if growth + own_cost >= best_sum {
                continue;
            }
            visits -= 1;
            let (first, mut joined) = (len, [0.0; 2]);
            for (side, child) in self.children(index).iter().enumerate() {
                joined[side] = cost(&child.bounds.union(bounds));
                let sum = growth + joined[side];
                if sum < best_sum {
                    (best, best_sum) = (Location::new(index, side), sum);
                }
                if !child.is_leaf() {
                    stack[len] = Pending {
                        index: child.child,
                        growth: sum - cost(&child.bounds),
                    };
                    len += 1;
                }
            }
            // The child that grows less goes on top, or the smaller one if they grow alike.
            let rank = |side: usize| stack[first + side].growth + SIZE_WEIGHT * joined[side];
            if len == first + 2 && rank(0) < rank(1) {
                stack.swap(first, first + 1);
            }
        }
        if best == Location::NONE {
            (best, root)
        } else {
            (best, self.entry(best))
        }
    }
}
