//! The subtree of the fast movers.
//!
//! While there are any, the root has just two children: the subtree of all other bodies, and
//! theirs, which may be a single body. To every search that is a tree like any other.

use crate::{
    Error,
    simd::{Simd, dispatch},
    tree::{
        bodies::Location,
        nodes::{Bvh, Edits, Entry, LEAF, MAX_HEIGHT, Memory, slots},
        wide::{layout::Wide, upkeep::Score},
    },
};
use std::ops::ControlFlow;

/// A slot of such a root.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Slow,
    Fast,
}

impl Bvh<Wide> {
    #[inline(always)]
    fn has_sides(&self) -> bool {
        self.state.paces.fast_movers() > 0
    }

    /// Has `edit` work on one side as if that were the whole tree. That side must hold a node, and
    /// the edit must leave room for one more level.
    #[inline(always)]
    pub(crate) fn within<T>(&mut self, side: Side, edit: impl FnOnce(&mut Self) -> T) -> T {
        let joint = self.has_sides().then_some(self.root);
        if let Some(joint) = joint {
            self.set_root(self.node(joint).child(side as usize));
        }
        let result = edit(self);
        if let Some(joint) = joint {
            self.hang_root(Location::new(joint, side as usize));
        }
        result
    }

    #[inline(never)]
    fn hang_root(&mut self, place: Location) {
        let node = self.node(self.root);
        let top = Entry {
            bounds: dispatch!(self.backend, |simd| node.corners(simd).to_aabb()),
            child: self.root,
            marks: node.summary_marks(),
        };
        self.root = place.node();
        self.put(place, &top);
        self.refresh_heights(place);
    }

    /// Inserts a body on one side. A fast mover must be counted as one only afterwards.
    #[inline(never)]
    pub(crate) fn insert_on(&mut self, side: Side, leaf: &Entry) {
        if side == Side::Fast && self.state.paces.fast_movers() < 2 {
            return self.start_fast_side(leaf);
        }
        self.within(side, |bvh| {
            dispatch!(bvh.backend, |simd| bvh.insert_leaf(simd, leaf))
        });
    }

    /// Makes the root for the first fast mover, or a node for the first two.
    #[inline(never)]
    fn start_fast_side(&mut self, leaf: &Entry) {
        let place = Location::new(self.root, Side::Fast as usize);
        let beside = if self.has_sides() {
            self.entry(place)
        } else {
            self.entry_for(self.root)
        };
        let index = self.new_node();
        let node = self.fill(index, [beside, *leaf].iter());
        self.state
            .accounts
            .open_each(self.backend, &[node], Score::NEW);
        self.set_root(index);
        if self.has_sides() {
            self.hang_root(place);
        }
    }

    /// Takes a body out of the nodes, from either side. It is then not a fast mover.
    #[inline(always)]
    pub(crate) fn take_out<S: Simd>(&mut self, simd: S, location: Location) {
        let body = self.node(location.node()).child(location.slot());
        if self.state.paces.is_fast(body) {
            self.state.paces.leave(body);
        }
        self.remove_leaf(simd, location);
        if self.has_sides() && self.node(self.root).slot_marks(Side::Slow as usize) & LEAF != 0 {
            self.state.paces.disband();
        }
    }

    /// Without memory the subtree stays as it is, which is only slower.
    pub(crate) fn rebuild_fast_side(&mut self) {
        if self.state.paces.fast_movers() < 2 {
            return;
        }
        let _ = self.within(Side::Fast, |bvh| {
            bvh.with_workspace(Memory::Keep, |bvh, workspace| {
                bvh.gather_whole(bvh.root, bvh.state.paces.fast_movers(), workspace)?;
                let (entries, plan) = (&workspace.entries, &mut workspace.plan);
                bvh.plan(entries, plan)?;
                bvh.reserve_nodes(bvh.node_count() - workspace.opened.len() + plan.node_count())?;
                workspace.opened.iter().for_each(|&old| bvh.free_node(old));
                bvh.root = bvh.carry_out(plan, entries).child;
                bvh.open_accounts(plan);
                bvh.state.paces.note_rebuilt();
                Ok::<(), Error>(())
            })
        });
    }

    /// Sends the fast movers that have settled back among the others, as far as memory allows.
    pub(crate) fn review_fast_side(&mut self) {
        self.with_workspace(Memory::Keep, |bvh, workspace| {
            let settled = &mut workspace.rows;
            settled.clear();
            bvh.for_each_fast(|body| {
                if bvh.state.paces.has_settled(body) {
                    let _ = settled.push(body);
                }
            });
            for &body in settled.iter() {
                if bvh.has_room_to_insert_again() {
                    bvh.insert_again(bvh.records.location(body), Side::Slow);
                }
            }
        });
    }

    fn for_each_fast(&self, mut visit: impl FnMut(u32)) {
        let _ = self.try_descend(self.root, &mut |index, node| {
            let own = if index == self.root {
                1 << Side::Fast as u8
            } else {
                node.used
            };
            slots(own & node.marked(LEAF)).for_each(|slot| visit(node.child(slot)));
            ControlFlow::<(), u8>::Continue(own)
        });
    }

    /// Whether the fast movers are exactly the bodies on their side.
    pub(crate) fn holds_fast_movers_apart(&self) -> bool {
        if !self.has_sides() {
            return true;
        }
        let (root, paces) = (self.node(self.root), &self.state.paces);
        let (mut count, mut are_fast) = (0, true);
        self.for_each_fast(|body| (count, are_fast) = (count + 1, are_fast & paces.is_fast(body)));
        root.used == 0b11
            && root.slot_marks(Side::Slow as usize) & LEAF == 0
            && are_fast
            && count == paces.fast_movers()
    }

    pub(super) fn has_room_to_insert_again(&mut self) -> bool {
        let height = usize::from(self.node(self.root).height);
        height < MAX_HEIGHT && self.reserve_nodes(self.node_count() + height + 1).is_ok()
    }

    /// Takes a body out, and inserts it on one side. There must be room for that.
    #[inline(never)]
    pub(super) fn insert_again(&mut self, location: Location, mut side: Side) {
        let leaf = self.entry(location);
        dispatch!(self.backend, |simd| self.take_out(simd, location));
        // The other side needs a node too, which a tree of one body cannot give it.
        if self.records.live() <= 2 {
            side = Side::Slow;
        }
        self.insert_on(side, &leaf);
        if side == Side::Fast {
            self.state.paces.join(leaf.child);
        }
    }
}
