//! The edits of a wide tree, and when upkeep follows them.

use super::{build::plan_by_midpoints, layout::Wide};
use crate::{
    Error,
    memory::Output,
    simd::{Simd, dispatch},
    tree::{
        bodies::{Location, Moves},
        geometry::{Corners, Margin},
        nodes::{Bvh, Entry, MAX_HEIGHT, Plan, Run, Shape},
    },
};

/// A batch rebuilds when the tree has at most this many bodies for each new one. Attaching a body
/// costs about as much as rebuilding five.
const BODIES_PER_NEW_ONE: usize = 4;
/// A smaller batch is attached even to an empty tree, which saves the rebuild's allocations.
const SMALLEST_REBUILDING_BATCH: usize = 32;
/// Until the caller commits a step, one is taken to end when an eighth of the bodies have moved or
/// been removed, within these bounds.
const CHANGES_PER_IMPLIED_STEP: [usize; 2] = [16, 256];

impl Shape for Bvh<Wide> {
    #[inline(always)]
    fn rebuilds_to_add(&self, count: usize) -> bool {
        let large =
            count >= SMALLEST_REBUILDING_BATCH && count * BODIES_PER_NEW_ONE >= self.records.live();
        large || self.height_after_attaching(count) > MAX_HEIGHT
    }

    #[inline(always)]
    fn reserve_to_attach(&mut self, count: usize) -> Result<(), Error> {
        self.reserve_nodes(self.node_count() + self.most_new_nodes(count))
    }

    #[inline(always)]
    fn attach(&mut self, leaf: &Entry) {
        self.state.count_insertion();
        dispatch!(self.backend, |simd| self.insert_leaf(simd, leaf));
    }

    #[inline(always)]
    fn detach(&mut self, location: Location) {
        self.state.count_move_or_removal();
        dispatch!(self.backend, |simd| self.remove_leaf(simd, location));
    }

    #[inline(always)]
    fn relocate<S: Simd>(&mut self, simd: S, location: Location, to: Corners<S>) {
        self.move_one(simd, location, to);
    }

    fn sweep_batch(&mut self, moves: &Moves, margin: Margin, replaced: &mut Output<bool>) -> bool {
        self.is_worth_sweeping(moves.ids.len()) && self.sweep(moves, margin, replaced).is_ok()
    }

    fn start_batch(&mut self) {
        self.workspace.entries.clear();
    }

    #[inline(always)]
    fn prefetch_for_move(&self, index: u32) {
        self.state.accounts().prefetch(index);
    }

    #[inline(always)]
    fn relocate_in_batch<S: Simd>(&mut self, simd: S, location: Location, to: Corners<S>) {
        self.move_in_batch(simd, location, to);
    }

    fn finish_batch(&mut self, moves: usize) {
        self.settle_batch(moves);
    }

    #[inline(always)]
    fn keep_up(&mut self) {
        if self.state.is_stepped() {
            return;
        }
        let [fewest, most] = CHANGES_PER_IMPLIED_STEP;
        let changes = self.state.changes().moves_and_removals as usize;
        if changes >= (self.records.live() / 8).clamp(fewest, most) {
            self.repair();
        }
    }

    fn end_step(&mut self) {
        self.state.note_commit();
        self.repair();
    }

    fn plan(&self, entries: &[Entry], plan: &mut Plan) -> Result<(), Error> {
        plan_by_midpoints(self.backend, self.jobs, entries, plan).map(drop)
    }

    #[inline(always)]
    fn note_built(&mut self, entry: &Entry) {
        self.open_account(entry, 0.0);
    }

    fn note_branches_built(&mut self, runs: &[Run]) {
        let accounts = self.state.accounts_mut();
        accounts.open_branches(self.backend, self.jobs, &self.nodes, runs);
    }

    fn note_rebuilt(&mut self) {
        self.state.take_changes();
        if self.records.live() == 0 {
            self.state.forget(self.root);
        }
    }

    fn expected_nodes(bodies: usize) -> usize {
        // New nodes hold five to six children, and worn ones four or more.
        bodies / 3 + 8
    }
}
