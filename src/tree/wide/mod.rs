//! The wide layout: eight children a node, cheap edits, and rebuilds when those have worn it.

mod build;
mod insert;
mod refit;
mod upkeep;

pub(super) use upkeep::Upkeep;

use super::{
    MAX_HEIGHT,
    hierarchy::{Hierarchy, Shape},
    margin::Move,
    node::{Entry, Location, MOVED, Node, Width},
    rebuild::Plan,
};
use crate::{Error, simd::dispatch};
use upkeep::Change;

/// A batch rebuilds when the tree has at most this many bodies for each new one. Attaching a body
/// costs about as much as rebuilding five.
const BODIES_PER_NEW_ONE: usize = 4;
/// A smaller batch is attached even to an empty tree, which saves the rebuild's allocations.
const SMALLEST_REBUILDING_BATCH: usize = 32;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Wide;

const _: () = assert!(size_of::<Node<Wide>>() == 256);

impl Width for Wide {
    const SLOTS: usize = 8;
    type Slots<T: Copy> = [T; 8];
    type State = Upkeep;

    #[inline(always)]
    fn repeat<T: Copy>(value: T) -> [T; 8] {
        [value; 8]
    }

    #[inline(always)]
    fn widen<T: Copy>(slots: &[T; 8], _padding: T) -> [T; 8] {
        *slots
    }
}

impl Hierarchy<Wide> {
    /// Only a split of the root adds a level, and each takes over twice the inserts of the last.
    #[inline(always)]
    fn height_after_attaching(&self, count: usize) -> usize {
        usize::from(self.node(self.root).height) + (usize::BITS - count.leading_zeros()) as usize
    }
}

impl Shape for Hierarchy<Wide> {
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
        dispatch!(self.backend, |simd| self.insert_leaf(simd, leaf));
        self.state.note(Change::Insertion);
    }

    #[inline(always)]
    fn detach(&mut self, location: Location) {
        self.state.note(Change::Removal);
        dispatch!(self.backend, |simd| self.remove_leaf(simd, location));
    }

    fn relocate(&mut self, location: Location, to: &Move) {
        let bounds = &to.bounds;
        let mut leaf = self.entry(location);
        self.set_marks(location, leaf.marks | MOVED);
        // A body that leaves its neighbours would stretch every box above it.
        let left_its_node = to.is_jump && {
            let parent = self.node(location.node()).parent;
            parent != Location::NONE && !self.entry(parent).bounds.overlaps(bounds)
        };
        if left_its_node && !self.rebuilds_to_add(1) && self.reserve_to_attach(1).is_ok() {
            (leaf.bounds, leaf.marks) = (*bounds, leaf.marks | MOVED);
            self.detach(location);
            self.attach(&leaf);
        } else {
            self.node_mut(location.node())
                .set_slot_bounds(location.slot(), bounds);
            dispatch!(self.backend, |simd| self.refit_path(simd, location.node()));
            self.state.note(Change::Drift);
        }
    }

    #[inline(always)]
    fn relocate_in_batch(&mut self, location: Location, to: &Move) {
        self.state.note(if to.is_jump {
            Change::Jump
        } else {
            Change::Drift
        });
        self.overwrite(location, &to.bounds);
    }

    fn finish_batch(&mut self) {
        self.refit_stale();
        self.end_batch();
    }

    #[inline(always)]
    fn keep_up(&mut self) {
        self.review_if_due();
    }

    fn end_step(&mut self) {
        self.state.is_stepped = true;
        self.repair_if_few_changed();
    }

    fn plan(&self, entries: &[Entry]) -> Result<Plan, Error> {
        build::plan(self.backend, self.allocator(), entries).map(|(plan, _)| plan)
    }

    fn note_rebuilt(&mut self) {
        self.restart_upkeep();
    }

    fn expected_nodes(bodies: usize) -> usize {
        // Nodes hold five to six children, and an insert wants room to split a whole path.
        bodies / 4 + 8
    }
}
