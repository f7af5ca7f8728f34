//! Rebuilding the subtrees that are due, within a step's budget.
//!
//! A subtree that is too large for the budget is *regrouped*: its upper nodes are made again over
//! its lower ones, which stay as they are.

use super::{build::plan_by_midpoints, layout::Wide, splitter::SLOTS, upkeep::Changes};
use crate::{
    Aabb, Error,
    tree::{
        bodies::Location,
        nodes::{Bvh, MAX_HEIGHT, Memory, Workspace, slots},
    },
};
use std::ops::ControlFlow;

/// A step may rebuild this many entries for each of its changes. Rebuilding one costs about half
/// of what moving a body and finding its pairs does.
const ENTRIES_PER_CHANGE: usize = 8;
/// Any step may rebuild this many, which takes about a tenth of a millisecond.
const SMALLEST_BUDGET: usize = 2048;
/// Without commits, the size of the caller's frames is unknown, and they are taken to be large.
const BUDGET_WITHOUT_COMMITS: usize = 32_768;
/// The usual number of children in a node that was just built.
const USUAL_CHILDREN: usize = 5;

struct Budget {
    entries: usize,
    spent: usize,
}

impl Bvh<Wide> {
    /// Ends a step. Without memory the tree stays as it is, which is only slower.
    pub(super) fn repair(&mut self) {
        let Changes {
            insertions,
            moves_and_removals,
        } = self.state.take_changes();
        let (insertions, others) = (insertions as usize, moves_and_removals as usize);
        let live = self.records.live();
        if live > SLOTS && 2 * insertions > live + others {
            // The step loaded the scene, which is unlikely to happen again soon.
            let _ = self.rebuild(Memory::Release);
        } else if self.node(self.root).worn {
            let least = if self.state.is_stepped() {
                SMALLEST_BUDGET
            } else {
                BUDGET_WITHOUT_COMMITS
            };
            let earned = insertions
                .saturating_add(others)
                .saturating_mul(ENTRIES_PER_CHANGE);
            let mut budget = Budget {
                entries: earned.max(least).min(live),
                spent: 0,
            };
            let _ = self.with_workspace(Memory::Keep, |bvh, workspace| {
                workspace.start(budget.entries + SLOTS)?;
                bvh.repair_below(bvh.root, &mut budget, workspace)
            });
        }
    }

    /// Rebuilds the highest nodes that are due, starting with this one.
    fn repair_below(
        &mut self,
        mut index: u32,
        budget: &mut Budget,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        if self.is_due(index) {
            let kept_height = self.gather(index, budget.entries, workspace)?;
            let is_first = budget.spent == 0;
            budget.spent += workspace.entries.len();
            if !is_first && budget.spent > budget.entries {
                return Ok(());
            }
            index = self.regroup(index, kept_height, workspace)?;
        }
        let mut still_worn = false;
        for slot in slots(self.node(index).inner()) {
            let child = |bvh: &Self| bvh.node(index).child(slot);
            if self.node(child(self)).worn && budget.spent < budget.entries {
                self.repair_below(child(self), budget, workspace)?;
            }
            still_worn |= self.node(child(self)).worn;
        }
        self.node_mut(index).worn = still_worn;
        Ok(())
    }

    /// Lists the entries of a subtree at the lowest height that has about `most` or fewer, and the
    /// nodes above those. It returns that height, which is 0 for bodies.
    fn gather(&self, index: u32, most: usize, workspace: &mut Workspace) -> Result<u8, Error> {
        let Workspace {
            entries, opened, ..
        } = workspace;
        let mut expected = (self.state.accounts().bodies(index) as usize).min(self.records.live());
        let mut height = 0;
        while expected > most && height + 1 < self.node(index).height {
            (height, expected) = (height + 1, expected / USUAL_CHILDREN);
        }
        opened.clear();
        opened.reserve(most + SLOTS)?;
        loop {
            entries.clear();
            opened.clear();
            let flow = self.try_descend(index, &mut |index, node| {
                if entries.len().max(opened.len()) > most {
                    return ControlFlow::Break(());
                }
                opened.push_reserved(index);
                let is_above =
                    |&slot: &usize| height == 0 || self.node(node.child(slot)).height > height;
                let above: u8 = slots(node.inner())
                    .filter(is_above)
                    .map(|slot| 1 << slot)
                    .sum();
                slots(node.used & !above).for_each(|slot| entries.push_reserved(node.entry(slot)));
                ControlFlow::Continue(above)
            });
            if flow.is_continue() {
                return Ok(height);
            }
            height += 1;
        }
    }

    /// Replaces the opened nodes with new ones over the gathered entries, and returns the top one.
    fn regroup(
        &mut self,
        index: u32,
        kept_height: u8,
        workspace: &mut Workspace,
    ) -> Result<u32, Error> {
        let Workspace {
            entries,
            opened,
            plan,
            ..
        } = workspace;
        let levels = plan_by_midpoints(self.backend, self.jobs, entries, plan)?;
        let place = self.node(index).parent;
        if self.depth(place) + levels + usize::from(kept_height) > MAX_HEIGHT {
            return Err(Error::LimitExceeded);
        }
        self.reserve_nodes(self.node_count() - opened.len() + plan.node_count())?;
        if opened.len() == self.node_count() {
            // Starting afresh puts neighbours side by side in memory again.
            self.free_all_nodes();
        } else {
            opened.iter().for_each(|&old| self.free_node(old));
        }
        let top = self.carry_out(plan, entries);
        if place == Location::NONE {
            self.set_root(top.child);
            return Ok(top.child);
        }
        self.put(place, &top);
        self.refresh_heights(place);
        if kept_height == 0 {
            self.confine_homes(top.child, &top.bounds);
        }
        Ok(top.child)
    }

    /// Takes away the slack on a rebuilt subtree's outside. Otherwise each rebuild would let its
    /// bodies move further into the next subtree, without ever straying.
    fn confine_homes(&mut self, index: u32, fence: &Aabb) {
        if fence.contains(self.state.accounts().home(index)) {
            return;
        }
        self.state.accounts_mut().confine(index, fence);
        for slot in slots(self.node(index).inner()) {
            self.confine_homes(self.node(index).child(slot), fence);
        }
    }

    fn refresh_heights(&mut self, mut place: Location) {
        while place != Location::NONE {
            let node = self.node(place.node());
            let heights = slots(node.inner()).map(|slot| self.node(node.child(slot)).height);
            let height = heights.max().unwrap_or(0) + 1;
            let node = self.node_mut(place.node());
            (node.height, place) = (height, node.parent);
        }
    }

    /// The number of nodes from the one that holds `place` to the root.
    fn depth(&self, mut place: Location) -> usize {
        let mut depth = 0;
        while place != Location::NONE {
            (depth, place) = (depth + 1, self.node(place.node()).parent);
        }
        depth
    }
}
