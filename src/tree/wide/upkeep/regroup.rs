//! Rebuilding one branch.
//!
//! A branch that is too large for the budget is *regrouped*: its upper nodes are made again over
//! its lower ones, which stay as they are. The new nodes below its top may count as worn, so later
//! checks go on with the rebuild there, as their probes reach them.

use super::{policy, score::Score};
use crate::{
    Aabb, Error,
    tree::{
        bodies::Location,
        nodes::{Bvh, Entry, LEAF, MAX_HEIGHT, Workspace, slots},
        wide::{building::plan_by_midpoints, layout::Wide},
    },
};

impl Bvh<Wide> {
    /// Opens a branch level by level, for as long as that leaves at most `most` entries. It lists
    /// those and the opened nodes, and returns the greatest height of an entry: 0 for a body.
    pub(super) fn gather(
        &self,
        index: u32,
        most: usize,
        workspace: &mut Workspace,
    ) -> Result<u8, Error> {
        workspace.start(most)?;
        let Workspace {
            entries, opened, ..
        } = workspace;
        opened.reserve(most)?;
        entries.push_reserved(self.entry_for(index));
        for height in (1..=self.node(index).height).rev() {
            let tall = |entry: &Entry| {
                let node = (!entry.is_leaf()).then(|| self.node(entry.child));
                node.filter(|node| node.height >= height)
            };
            let more = entries
                .iter()
                .filter_map(tall)
                .map(|node| node.used.count_ones() as usize - 1);
            if entries.len() + more.sum::<usize>() > most {
                return Ok(height);
            }
            for at in 0..entries.len() {
                let Some(node) = tall(&entries[at]) else {
                    continue;
                };
                opened.push_reserved(entries[at].child);
                entries[at] = node.entry(node.used.trailing_zeros() as usize);
                slots(node.used)
                    .skip(1)
                    .for_each(|slot| entries.push_reserved(node.entry(slot)));
            }
        }
        Ok(0)
    }

    /// As [`Self::gather`], for a branch that is known to have at most `most` bodies.
    pub(crate) fn gather_whole(
        &self,
        index: u32,
        most: usize,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        workspace.start(most)?;
        let Workspace {
            entries, opened, ..
        } = workspace;
        opened.reserve(most)?;
        opened.push_reserved(index);
        let mut done = 0;
        while let Some(&index) = opened.get(done) {
            let node = self.node(index);
            slots(node.marked(LEAF)).for_each(|slot| entries.push_reserved(node.entry(slot)));
            slots(node.inner()).for_each(|slot| opened.push_reserved(node.child(slot)));
            done += 1;
        }
        Ok(())
    }

    /// Replaces the opened nodes with new ones over the gathered entries.
    pub(super) fn regroup(
        &mut self,
        index: u32,
        kept_height: u8,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let Workspace {
            entries,
            opened,
            plan,
            ..
        } = workspace;
        let levels = plan_by_midpoints(self.backend, self.jobs, entries, plan)?;
        let place = self.node(index).parent;
        // One level is left for the root above the fast movers.
        if self.depth(place) + levels + usize::from(kept_height) >= MAX_HEIGHT {
            return Err(Error::LimitExceeded);
        }
        self.reserve_nodes(self.node_count() - opened.len() + plan.node_count())?;
        opened.iter().for_each(|&old| self.free_node(old));
        let top = self.carry_out(plan, entries);
        let below = if policy::goes_on_below(kept_height) {
            Score::WORN
        } else {
            Score::NEW
        };
        for run in plan.made_nodes() {
            self.state.accounts.open_each(self.backend, run, below);
        }
        self.state.accounts.get_mut(top.child).score = Score::NEW;
        if place == Location::NONE {
            self.set_root(top.child);
            self.state.history.note_new_root(self.scene());
            return Ok(());
        }
        self.put(place, &top);
        self.refresh_heights(place);
        if kept_height == 0 {
            self.confine_homes(top.child, &top.bounds);
        }
        Ok(())
    }

    /// Takes away the slack on a rebuilt subtree's outside. Otherwise each rebuild would let its
    /// bodies move further into the next subtree, without ever straying.
    fn confine_homes(&mut self, index: u32, fence: &Aabb) {
        if fence.contains(self.state.accounts.home(index)) {
            return;
        }
        self.state.accounts.confine(index, fence);
        for slot in slots(self.node(index).inner()) {
            self.confine_homes(self.node(index).child(slot), fence);
        }
    }

    pub(crate) fn refresh_heights(&mut self, mut place: Location) {
        while place != Location::NONE {
            let height = self.height_of_slots(self.node(place.node()));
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
