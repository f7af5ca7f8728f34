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
        let all = self.kept.is_behind();
        let applied = on_layout!(&mut self.bvh, |bvh| {
            let compared = self.kept.diff.compare(bvh, &self.kept.set, all);
            compared.and_then(|()| self.kept.apply(bvh.jobs, &bvh.records))
        });
        applied.inspect_err(|_| self.note_need())?;
        on_layout!(&mut self.bvh, |bvh| {
            bvh.records.free_retired();
            bvh.commit(TRACKED, all);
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
            bvh.commit(0, false);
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
    /// Replaces the moved mark with `mark` on the moved bodies, or gives it to `all`.
    fn commit(&mut self, mark: u32, all: bool) {
        let jobs = self
            .jobs
            .for_size(if all { self.records.live() } else { self.moved });
        change_nodes(jobs, &mut self.nodes, self.root, &|branch, scope| {
            unmark(branch, scope, mark, all)
        });
        self.moved = 0;
    }
}

fn unmark<W: Width>(mut branch: Branch<W>, scope: Scope, mark: u32, all: bool) {
    let below = unmark_node(&mut branch, mark, all);
    if scope == Scope::Subtree {
        unmark_below(branch, below, mark, all);
    }
}

fn unmark_below<W: Width>(mut branch: Branch<W>, below: u8, mark: u32, all: bool) {
    for slot in slots(below) {
        let mut child = branch.child(slot);
        let further = unmark_node(&mut child, mark, all);
        if further != 0 {
            unmark_below(child, further, mark, all);
        }
    }
}

/// Returns the slots of the nodes that need it too.
#[inline(always)]
fn unmark_node<W: Width>(branch: &mut Branch<W>, mark: u32, all: bool) -> u8 {
    let node = branch.node();
    let chosen = if all { node.used } else { node.marked(MOVED) };
    let (bodies, inner) = (chosen & node.marked(LEAF), chosen & node.inner());
    let marks = branch.marks_mut();
    *marks = *marks & !(MOVED * 0xff) | (mark * u32::from(bodies));
    inner
}
