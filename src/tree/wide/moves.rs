//! Moving bodies: in place while they are at home, and by inserting them again when they stray.

use super::{layout::Wide, wear::Wear};
use crate::{
    Aabb,
    simd::{Simd, dispatch},
    tree::{
        bodies::Location,
        geometry::Corners,
        nodes::{Bvh, Entry, Memory, Shape},
    },
};

/// A batch rebuilds the tree when one body in this many strays. Inserting a body again costs
/// about as much as rebuilding that many.
const BODIES_PER_STRAY_AT_REBUILD: usize = 6;
const FEWEST_STRAYS_AT_REBUILD: usize = 32;

impl Bvh<Wide> {
    #[inline(always)]
    fn is_at_home<S: Simd>(&self, simd: S, location: Location, bounds: Corners<S>) -> bool {
        Corners::load(simd, self.state.accounts().home(location.node())).contains(bounds)
    }

    #[inline(always)]
    pub(super) fn move_one<S: Simd>(&mut self, simd: S, location: Location, to: Corners<S>) {
        self.state.count_move_or_removal();
        if self.is_at_home(simd, location, to) {
            self.move_in_place(simd, location, &to.to_aabb());
        } else {
            self.move_stray(location, &to.to_aabb());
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
            if self.state.accounts().is_near_home(location.node(), bounds) {
                self.note_wear(location.node(), Wear::Drift);
            }
            self.set_moved_box(location, bounds);
            let leaf = self.entry(location);
            self.remove_leaf(simd, location);
            self.insert_leaf(simd, &leaf);
        });
    }

    /// A stray keeps its old box until `settle_batch`, so that it stretches no node.
    #[inline(always)]
    pub(super) fn move_in_batch<S: Simd>(&mut self, simd: S, location: Location, to: Corners<S>) {
        self.state.count_move_or_removal();
        let bounds = to.to_aabb();
        if !self.is_at_home(simd, location, to) {
            let stray = Entry {
                bounds,
                ..self.entry(location)
            };
            if self.workspace.entries.push(stray).is_ok() {
                return;
            }
        }
        self.overwrite(location, &bounds);
    }

    pub(super) fn rebuilds_for(&self, strays: usize) -> bool {
        strays >= FEWEST_STRAYS_AT_REBUILD
            && strays * BODIES_PER_STRAY_AT_REBUILD >= self.records.live()
    }

    /// When most bodies move, a rebuild is coming soon, and near strays can wait for it.
    pub(super) fn lets_near_strays_wait(&self, moves: usize) -> bool {
        let live = self.records.live();
        2 * moves >= live && live >= FEWEST_STRAYS_AT_REBUILD * BODIES_PER_STRAY_AT_REBUILD
    }

    /// Fits the nodes to a batch of so many `moves`, and places its strays.
    pub(super) fn settle_batch(&mut self, moves: usize) {
        let strays = self.workspace.entries.len();
        let (rebuilds, may_wait) = (self.rebuilds_for(strays), self.lets_near_strays_wait(moves));
        let mut far = 0;
        for at in 0..strays {
            let stray = self.workspace.entries[at];
            let location = self.records.location(stray.child);
            if rebuilds
                || may_wait
                    && self
                        .state
                        .accounts()
                        .is_near_home(location.node(), &stray.bounds)
            {
                self.overwrite(location, &stray.bounds);
            } else {
                self.workspace.entries[far] = stray;
                far += 1;
            }
        }
        self.refit_stale();
        for at in 0..far {
            let stray = self.workspace.entries[at];
            self.move_stray(self.records.location(stray.child), &stray.bounds);
        }
        if rebuilds {
            // Without memory the tree stays as it is, which is only slower.
            let _ = self.rebuild(Memory::Keep);
        }
    }
}
