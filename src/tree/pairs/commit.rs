//! Committing a step, with or without keeping its pairs.

use super::pair::Pair;
use crate::{
    Error,
    tree::{
        handle::{Tree, on_layout},
        jobs::{Branch, Scope, change_nodes},
        nodes::{Bvh, LEAF, MOVED, TRACKED, Width, slots},
    },
};

impl Tree {
    /// Commits a step: finds the pairs that began or ended since the last update, and clears the
    /// moved marks. The events stay readable until the next update.
    pub fn update_pairs(&mut self) -> Result<(), Error> {
        let applied = on_layout!(&mut self.bvh, |bvh| self.kept.update(bvh));
        applied.inspect_err(|_| self.note_need())?;
        on_layout!(&mut self.bvh, |bvh| {
            bvh.records.free_retired();
            bvh.track(self.kept.searched_nodes());
        });
        self.after_step();
        Ok(())
    }

    /// Commits a step without keeping pairs: it clears the moved marks.
    ///
    /// A later [`Self::update_pairs`] is still right, at the cost of one search for all pairs.
    pub fn clear_moved(&mut self) {
        on_layout!(&mut self.bvh, |bvh| {
            if bvh.moved > 0 {
                self.kept.fall_behind();
            }
            bvh.unmark();
        });
        self.after_step();
    }

    /// The pairs that began in the last update, sorted by their first id and then their second.
    pub fn began_pairs(&self) -> &[Pair] {
        &self.kept.began
    }

    /// The pairs that ended in the last update, sorted likewise. A removed member has its old id
    /// and user data.
    pub fn ended_pairs(&self) -> &[Pair] {
        &self.kept.ended
    }
}

impl<W: Width> Bvh<W> {
    /// Clears the moved marks in these nodes, which must be all that have any. Each body there that
    /// did not move was at an earlier update, unless this one searched for every body.
    fn track(&mut self, nodes: &[u32]) {
        for &index in nodes {
            let node = self.node_mut(index);
            node.marks = node.marks & !(MOVED * 0xff) | (TRACKED * u32::from(node.marked(LEAF)));
        }
        self.moved = 0;
    }

    fn unmark(&mut self) {
        let jobs = self.jobs.for_size(self.moved);
        change_nodes(jobs, &mut self.nodes, self.root, &|mut branch, scope| {
            let below = unmark_node(&mut branch);
            if scope == Scope::Subtree {
                unmark_below(branch, below);
            }
        });
        self.moved = 0;
    }
}

fn unmark_below<W: Width>(mut branch: Branch<W>, below: u8) {
    for slot in slots(below) {
        let mut child = branch.child(slot);
        let further = unmark_node(&mut child);
        if further != 0 {
            unmark_below(child, further);
        }
    }
}

/// Returns the slots of the nodes that need it too.
#[inline(always)]
fn unmark_node<W: Width>(branch: &mut Branch<W>) -> u8 {
    let inner = branch.node().marked(MOVED) & branch.node().inner();
    *branch.marks_mut() &= !(MOVED * 0xff);
    inner
}
