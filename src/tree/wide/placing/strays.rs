//! Moving bodies: in place while they are at home, and by inserting them again when they stray.

use super::Side;
use crate::{
    Aabb,
    memory::Output,
    simd::{Simd, dispatch},
    tree::{
        bad_row::Refusal,
        bodies::{Location, Moves},
        geometry::{Corners, Margin},
        nodes::{Bvh, Entry, Memory},
        wide::{
            layout::Wide,
            upkeep::{Whereabouts, policy},
        },
    },
};

impl Bvh<Wide> {
    #[inline(always)]
    pub(crate) fn move_one<S: Simd>(&mut self, simd: S, location: Location, to: Corners<S>) {
        let from = self.entry(location).bounds;
        match self
            .state
            .accounts
            .whereabouts(simd, location.node(), (&from, to), false)
        {
            // Moved one by one, fast movers would gain too little for what they cost the queries.
            Whereabouts::Far => self.move_stray(location, &to.to_aabb(), Side::Slow),
            _ => self.move_in_place(simd, location, &to.to_aabb()),
        }
    }

    #[inline(always)]
    fn move_in_place<S: Simd>(&mut self, simd: S, location: Location, bounds: &Aabb) {
        self.set_moved_box(location, bounds);
        self.refit_path(simd, location.node());
    }

    #[inline(never)]
    fn move_stray(&mut self, location: Location, bounds: &Aabb, side: Side) {
        self.set_moved_box(location, bounds);
        if self.has_room_to_insert_again() {
            self.insert_again(location, side);
        } else {
            // The stray stays where it is, which is only slower.
            dispatch!(self.backend, |simd| self.refit_path(simd, location.node()));
        }
    }

    /// Returns whether the body belongs with the fast movers.
    #[inline(always)]
    fn note_stray(&mut self, body: u32) -> bool {
        self.state
            .paces
            .note_stray(body, self.records.extent(), self.records.live())
    }

    /// Carries out a batch, and returns how many stored boxes it replaced.
    pub(crate) fn move_row_by_row(
        &mut self,
        moves: &Moves,
        margin: Margin,
        replaced: &mut Output<bool>,
    ) -> Result<usize, Refusal> {
        self.records.check_batch(moves.ids)?;
        self.workspace.entries.clear();
        let near_may_wait = policy::lets_near_strays_wait(moves.ids.len(), self.records.live());
        let mut near = 0;
        let count = dispatch!(self.backend, |simd| {
            self.move_each(
                simd,
                (moves, margin),
                replaced,
                #[inline(always)]
                |bvh, location, to| {
                    let from = bvh.entry(location).bounds;
                    let whereabouts = bvh.state.accounts.whereabouts(
                        simd,
                        location.node(),
                        (&from, to),
                        near_may_wait,
                    );
                    near += usize::from(whereabouts == Whereabouts::Near);
                    if whereabouts != Whereabouts::Far || !bvh.set_aside(location, to.to_aabb()) {
                        bvh.overwrite(location, &to.to_aabb());
                    }
                },
            )
        });
        self.end_batch(near);
        Ok(count)
    }

    /// A far stray keeps its old box until the others have moved, so that it stretches no node.
    /// Returns whether there was room.
    #[inline(always)]
    fn set_aside(&mut self, location: Location, bounds: Aabb) -> bool {
        let stray = Entry {
            bounds,
            ..self.entry(location)
        };
        self.workspace.entries.push(stray).is_ok()
    }

    /// Ends a batch in which `near` strays stayed in their nodes, and the others were set aside.
    fn end_batch(&mut self, near: usize) {
        let far = self.workspace.entries.len();
        if !policy::rebuilds_for_strays(near + far, self.records.live()) {
            return self.place_strays();
        }
        for at in 0..far {
            let stray = self.workspace.entries[at];
            self.overwrite(self.records.location(stray.child), &stray.bounds);
        }
        self.refit_stale();
        // Without memory the tree stays as it is, which is only slower.
        let _ = self.rebuild(Memory::Keep);
    }

    /// Moves the strays that were set aside. Where those are many of the fast movers, their subtree
    /// is rebuilt instead.
    pub(super) fn place_strays(&mut self) {
        let (paces, strays) = (&self.state.paces, &self.workspace.entries);
        let fast = strays
            .iter()
            .filter(|stray| paces.is_fast(stray.child))
            .count();
        let rebuilds_fast = policy::rebuilds_for_strays(fast, paces.fast_movers());
        let mut left = strays.len();
        if rebuilds_fast {
            left = 0;
            for at in 0..self.workspace.entries.len() {
                let stray = self.workspace.entries[at];
                if self.state.paces.is_fast(stray.child) {
                    self.note_stray(stray.child);
                    self.overwrite(self.records.location(stray.child), &stray.bounds);
                } else {
                    (self.workspace.entries[left], left) = (stray, left + 1);
                }
            }
        }
        self.refit_stale();
        for at in 0..left {
            let stray = self.workspace.entries[at];
            let side = if self.note_stray(stray.child) {
                Side::Fast
            } else {
                Side::Slow
            };
            self.move_stray(self.records.location(stray.child), &stray.bounds, side);
        }
        if rebuilds_fast {
            self.rebuild_fast_side();
        }
    }
}
