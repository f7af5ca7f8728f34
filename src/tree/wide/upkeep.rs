//! When to rebuild a wide tree, and how much of it.
//!
//! After a step in which few bodies changed, only their paths are rebuilt, which spreads the work.
//! The summed area is also reviewed now and then, and the whole tree is rebuilt once that has
//! grown. Only counts decide, never time or capacity, so equal edits give equal trees.

use super::{Wide, build, insert::half_areas};
use crate::{
    Buffer, Error,
    simd::{Simd, dispatch},
    tree::{
        MAX_HEIGHT,
        hierarchy::Hierarchy,
        node::{Entry, Location, slots},
    },
};

/// The growth in area at which the time lost in searches starts to exceed that of a rebuild.
const TOLERATED_GROWTH: f64 = 1.15;
/// Repairs leave a somewhat looser tree than a rebuild, and must not bring one on by themselves.
const TOLERATED_GROWTH_UNDER_REPAIR: f64 = 1.4;
/// Below this many changes, a repair is not worth starting.
const FEWEST_CHANGES: u32 = 16;
/// A review is due at this much wear for every two bodies, which is one drift for every two. That
/// makes its cost a small constant for each change.
const WEAR_OF_TWO_BODIES_AT_REVIEW: usize = Change::Drift as usize;
/// Past one change for this many bodies, their paths are most of the tree.
const BODIES_PER_CHANGE_AT_REPAIR: usize = 20;
/// When bodies start to move, their paths are most of the tree until repairs have gathered them.
/// This spreads that work over several steps. At 3, repairs fall behind and queries slow down.
const REPAIRED_ENTRIES_PER_CHANGE: usize = 4;
/// A few changes need more entries each, since they share less of their paths.
const SMALLEST_REPAIR_BUDGET: usize = 2048;
/// One huge box can hide any growth in the sum, so this many reviews rebuild regardless.
const MOST_REVIEWS: u32 = 64;

/// A kind of change, and how much it wears the tree.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// Leaves a node emptier, but grows no box.
    Removal = 1,
    /// Goes where it grows the boxes least.
    Insertion = 2,
    /// Stretches its path a little.
    Drift = 3,
    /// A move clear of the old box, which may stretch its path across the world.
    Jump = 24,
}

#[derive(Clone, Copy, Default)]
pub(in crate::tree) struct Upkeep {
    /// The lowest cost since the last rebuild.
    pub(in crate::tree) best_cost: f64,
    pub(in crate::tree) wear_since_review: u32,
    pub(in crate::tree) changes_in_step: u32,
    /// Reviews since the last rebuild that followed no repair.
    pub(in crate::tree) reviews: u32,
    pub(in crate::tree) repaired_since_review: bool,
    /// Whether the caller commits steps. Until then, each batch of moves is taken as one.
    pub(in crate::tree) is_stepped: bool,
}

impl Upkeep {
    #[inline(always)]
    pub(super) fn note(&mut self, change: Change) {
        self.wear_since_review = self.wear_since_review.saturating_add(change as u32);
        self.changes_in_step = self.changes_in_step.saturating_add(1);
    }
}

impl Hierarchy<Wide> {
    pub(super) fn restart_upkeep(&mut self) {
        self.state = Upkeep {
            best_cost: self.cost(),
            is_stepped: self.state.is_stepped,
            ..Upkeep::default()
        };
    }

    #[inline(always)]
    pub(super) fn review_if_due(&mut self) {
        let bodies = self.records.live().max(2 * FEWEST_CHANGES as usize);
        if self.state.wear_since_review as usize >= bodies / 2 * WEAR_OF_TWO_BODIES_AT_REVIEW {
            self.review();
        }
    }

    #[cold]
    fn review(&mut self) {
        let cost = self.cost();
        let state = &mut self.state;
        state.wear_since_review = 0;
        state.best_cost = state.best_cost.min(cost);
        let tolerated = if std::mem::take(&mut state.repaired_since_review) {
            TOLERATED_GROWTH_UNDER_REPAIR
        } else {
            state.reviews = state.reviews.saturating_add(1);
            TOLERATED_GROWTH
        };
        if cost > tolerated * state.best_cost || state.reviews >= MOST_REVIEWS {
            // Without memory the tree stays as it is, which is only slower.
            let _ = self.rebuild();
        }
    }

    /// The area of the nodes under the root, scaled so that it hardly depends on the body count.
    fn cost(&self) -> f64 {
        let area = dispatch!(self.backend, |simd| self.area_below(simd, self.root));
        area / libm::cbrt(self.records.live().max(1) as f64)
    }

    fn area_below<S: Simd>(&self, simd: S, index: u32) -> f64 {
        simd.enter(
            #[inline(always)]
            || {
                let node = self.node(index);
                let mut extents = [simd.splat(0.0); 3];
                for (axis, extent) in extents.iter_mut().enumerate() {
                    *extent = node.row(simd, axis + 3) - node.row(simd, axis);
                }
                let areas = half_areas::<S>(extents) & simd.mask(node.inner().into());
                let mut total = f64::from(simd.sum(areas));
                // The children of a node of height 2 hold only bodies.
                if node.height > 2 {
                    for slot in slots(node.inner()) {
                        total += self.area_below(simd, node.children[slot]);
                    }
                }
                total
            },
        )
    }

    pub(super) fn end_batch(&mut self) {
        if !self.state.is_stepped {
            self.repair_if_few_changed();
        }
    }

    pub(super) fn repair_if_few_changed(&mut self) {
        let changes = self.state.changes_in_step;
        if changes < FEWEST_CHANGES {
            return;
        }
        self.state.changes_in_step = 0;
        if changes as usize >= self.records.live() / BODIES_PER_CHANGE_AT_REPAIR {
            return;
        }
        let budget = SMALLEST_REPAIR_BUDGET.max(changes as usize * REPAIRED_ENTRIES_PER_CHANGE);
        if let Ok(complete) = self.repair(budget) {
            self.state.repaired_since_review = true;
            if complete {
                // Every worn path is new, so there is nothing for a review to find.
                self.state.wear_since_review = 0;
            }
        }
    }

    /// Sparse nodes beside a worn path are opened too, or repairs would leave ever more of them.
    fn needs_repair(&self, index: u32) -> bool {
        let node = self.node(index);
        node.worn || (node.used.count_ones() as usize) < build::SMALLEST_NODE
    }

    /// Rebuilds worn nodes over their other children, which stay as they are. It stops opening
    /// nodes at `budget` entries, and returns whether it reached them all.
    fn repair(&mut self, budget: usize) -> Result<bool, Error> {
        let allocator = self.allocator();
        let mut waiting = Buffer::<Entry>::new(allocator);
        let mut entries = Buffer::<Entry>::with_capacity(allocator, budget)?;
        let mut worn = Buffer::<u32>::new(allocator);
        // Depth first, so that a repair that runs out has finished some branches.
        let mut next = Some(self.root);
        while let Some(index) = next.take() {
            worn.push(index)?;
            let node = self.node(index);
            for entry in slots(node.used).map(|slot| node.entry(slot)) {
                if entry.is_leaf() || !self.needs_repair(entry.child) {
                    entries.push(entry)?;
                } else {
                    waiting.push(entry)?;
                }
            }
            if let Some(entry) = waiting.last().filter(|_| entries.len() < budget) {
                next = Some(entry.child);
                waiting.truncate(waiting.len() - 1);
            }
        }
        entries.extend_from_slice(&waiting)?;
        let (plan, levels) = build::plan(self.backend, self.allocator(), &entries)?;
        if usize::from(self.node(self.root).height) + levels > MAX_HEIGHT {
            return self.rebuild().map(|()| true);
        }
        self.reserve_nodes(self.node_count() - worn.len() + plan.node_count())?;
        for &index in worn.iter() {
            self.free_node(index);
        }
        self.carry_out(&plan, &mut entries);
        // The next repair finds what is left by following worn nodes from the root.
        for entry in waiting.iter() {
            let mut above = self.node(entry.child).parent;
            while above != Location::NONE && !self.node(above.node()).worn {
                let node = self.node_mut(above.node());
                (node.worn, above) = (true, node.parent);
            }
        }
        Ok(waiting.is_empty())
    }
}
