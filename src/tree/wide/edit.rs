//! The edits of a wide tree.

use super::{building::plan_by_midpoints, layout::Wide, placing::Side, upkeep::policy};
use crate::{
    Aabb, Error,
    memory::Output,
    simd::{Simd, dispatch},
    tree::{
        bad_row::Refusal,
        bodies::{Location, Moves},
        geometry::{Corners, Margin, Strided},
        nodes::{Bvh, Edits, Entry, MAX_HEIGHT, Occasion, Plan},
    },
};

impl Edits for Bvh<Wide> {
    #[inline(always)]
    fn rebuilds_to_add(&self, count: usize) -> bool {
        policy::rebuilds_to_add(count, self.records.live())
            || self.height_after_attaching(count) > MAX_HEIGHT
    }

    #[inline(always)]
    fn reserve_to_attach(&mut self, count: usize) -> Result<(), Error> {
        self.reserve_to_insert(count)
    }

    #[inline(always)]
    fn attach(&mut self, leaf: &Entry) {
        self.state.changes.note_insertion(leaf.child);
        self.insert_on(Side::Slow, leaf);
    }

    #[inline(always)]
    fn is_chunk(&self, boxes: Strided<Aabb>) -> bool {
        policy::may_be_chunk(boxes.len()) && self.has_room_for_chunk(boxes)
    }

    fn attach_chunk(&mut self, entries: &[Entry], plan: &mut Plan) {
        entries
            .iter()
            .for_each(|leaf| self.state.changes.note_insertion(leaf.child));
        let top = self.carry_out(plan, entries);
        self.open_accounts(plan);
        self.within(Side::Slow, |bvh| {
            dispatch!(bvh.backend, |simd| bvh.insert_branch(simd, &top))
        });
    }

    #[inline(always)]
    fn detach(&mut self, location: Location) {
        self.state.changes.note_removal();
        dispatch!(self.backend, |simd| self.take_out(simd, location));
    }

    #[inline(always)]
    fn relocate<S: Simd>(&mut self, simd: S, location: Location, to: Corners<S>) {
        let body = self.node(location.node()).child(location.slot());
        self.state.changes.note_move(body);
        self.move_one(simd, location, to);
    }

    fn move_batch(
        &mut self,
        moves: &Moves,
        margin: Margin,
        replaced: &mut Output<bool>,
    ) -> Result<(), Refusal> {
        let count = match self.move_by_scanning(moves, margin, replaced) {
            Some(count) => count,
            None => self.move_row_by_row(moves, margin, replaced)?,
        };
        self.state.changes.note_batch(moves.ids, count);
        Ok(())
    }

    fn plan(&self, entries: &[Entry], plan: &mut Plan) -> Result<(), Error> {
        plan_by_midpoints(self.backend, self.jobs, entries, plan).map(drop)
    }

    fn expected_nodes(bodies: usize) -> usize {
        // New nodes hold five to six children, and worn ones four or more.
        bodies / 3 + 8
    }

    #[inline(always)]
    fn keep_up(&mut self, occasion: Occasion) {
        if occasion == Occasion::EndOfStep || self.state.is_overdue(self.records.live()) {
            self.check_shape(occasion);
        }
    }

    fn note_rebuilt(&mut self, plan: Option<&Plan>) {
        match plan.filter(|_| self.records.live() > 0) {
            Some(plan) => self.start_afresh(plan),
            None => self.state.forget(self.root),
        }
    }

    fn agrees_with_state(&self) -> bool {
        self.holds_fast_movers_apart()
    }
}
