//! Moving bodies: in place while they are at home, and by inserting them again when they stray.

use crate::{
    Aabb,
    memory::Output,
    simd::{Simd, dispatch},
    tree::{
        bad_row::Refusal,
        bodies::{Location, Moves},
        geometry::{Corners, Margin},
        nodes::{Bvh, Edits, Entry, Memory},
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
            Whereabouts::Far => self.move_stray(location, &to.to_aabb()),
            _ => self.move_in_place(simd, location, &to.to_aabb()),
        }
    }

    #[inline(always)]
    fn move_in_place<S: Simd>(&mut self, simd: S, location: Location, bounds: &Aabb) {
        self.set_moved_box(location, bounds);
        self.refit_path(simd, location.node());
    }

    #[inline(never)]
    pub(super) fn move_stray(&mut self, location: Location, bounds: &Aabb) {
        // Without room, the stray stays where it is, which is only slower.
        let has_room = !self.rebuilds_to_add(1) && self.reserve_to_attach(1).is_ok();
        dispatch!(self.backend, |simd| {
            if !has_room {
                return self.move_in_place(simd, location, bounds);
            }
            self.set_moved_box(location, bounds);
            let leaf = self.entry(location);
            self.remove_leaf(simd, location);
            self.insert_leaf(simd, &leaf);
        });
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
        self.place_strays(near);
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
    fn place_strays(&mut self, near: usize) {
        let far = self.workspace.entries.len();
        let each_far = |bvh: &mut Self, place: fn(&mut Self, Location, &Aabb)| {
            for at in 0..far {
                let stray = bvh.workspace.entries[at];
                place(bvh, bvh.records.location(stray.child), &stray.bounds);
            }
        };
        if policy::rebuilds_for_strays(near + far, self.records.live()) {
            each_far(self, Self::overwrite);
            self.refit_stale();
            // Without memory the tree stays as it is, which is only slower.
            let _ = self.rebuild(Memory::Keep);
        } else {
            self.refit_stale();
            each_far(self, Self::move_stray);
        }
    }
}
