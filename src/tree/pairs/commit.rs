//! Committing a step, with or without keeping its pairs.

use super::pair::Pair;
use crate::{
    Error,
    tree::{
        handle::{Tree, on_layout},
        nodes::{Branch, Bvh, LEAF, MOVED, Reach, Shape, TRACKED, Width, change_nodes, slots},
    },
};

impl Tree {
    /// Commits a step: finds the pairs that began or ended since the last update, and clears the
    /// moved marks. The events stay readable until the next update.
    pub fn update_pairs(&mut self) -> Result<(), Error> {
        let all = self.kept.is_behind();
        on_layout!(&mut self.bvh, |bvh| {
            self.kept.diff.compare(bvh, &self.kept.set, all)?;
            self.kept.apply(bvh.jobs, &bvh.records)?;
            bvh.records.free_retired();
            bvh.commit(TRACKED, all);
        });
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

impl<W: Width> Bvh<W>
where
    Self: Shape,
{
    /// Replaces the moved mark with `mark` on the moved bodies, or gives it to `all`.
    fn commit(&mut self, mark: u32, all: bool) {
        let jobs = self
            .jobs
            .for_size(if all { self.records.live() } else { self.moved });
        change_nodes(jobs, &mut self.nodes, self.root, &|branch, reach| {
            unmark(branch, reach, mark, all)
        });
        self.moved = 0;
        self.end_step();
    }
}

fn unmark<W: Width>(mut branch: Branch<W>, reach: Reach, mark: u32, all: bool) {
    let node = branch.node();
    let chosen = if all { node.used } else { node.marked(MOVED) };
    node.marks &= !(MOVED * 0xff);
    node.marks |= mark * u32::from(chosen & node.marked(LEAF));
    if reach == Reach::Subtree {
        for slot in slots(chosen & node.inner()) {
            unmark(branch.child(slot), reach, mark, all);
        }
    }
}
