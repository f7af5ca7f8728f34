//! Removal and moves, which change a leaf and then fit the boxes above it.

use crate::{
    Aabb,
    simd::{Simd, dispatch},
    tree::{
        bodies::Location,
        geometry::Corners,
        nodes::{Bvh, MOVED, Node, slots},
        wide::layout::Wide,
    },
};

impl Bvh<Wide> {
    #[inline(always)]
    pub(crate) fn remove_leaf<S: Simd>(&mut self, simd: S, location: Location) {
        let mut index = location.node();
        let parent = self.node(index).parent;
        self.prefetch_node(parent.node());
        let node = self.node_mut(index);
        node.clear_slot(location.slot());
        if node.used == 0 {
            *node = Node::empty();
            return self.state.forget(index);
        } else if node.used.is_power_of_two() {
            let only_child = node.entry(node.used.trailing_zeros() as usize);
            if parent != Location::NONE {
                self.free_node(index);
                self.put(parent, &only_child);
                index = parent.node();
            } else if !only_child.is_leaf() {
                self.free_node(index);
                self.set_root(only_child.child);
                return;
            }
        }
        if self.records.has_filters() {
            self.refresh_filters(index);
        }
        self.refit_path(simd, index);
    }

    /// Updates the boxes and marks above a node until one is already right.
    #[inline(always)]
    pub(super) fn refit_path<S: Simd>(&mut self, simd: S, index: u32) {
        let mut node = self.node_mut(index);
        while node.parent != Location::NONE {
            let (bounds, marks) = (node.corners(simd), node.summary_marks());
            let slot = node.parent.slot();
            let parent = node.parent.node();
            node = self.node_mut(parent);
            let old = Corners::gather(simd, &node.slot_bounds(slot));
            let same_box = old.contains(bounds) & bounds.contains(old);
            if same_box & (node.slot_marks(slot) == marks) {
                return;
            }
            node.set_slot_bounds(slot, &bounds.to_aabb());
            node.set_slot_marks(slot, marks);
        }
    }

    /// Replaces a leaf's box and marks it as moved, but leaves the nodes above it alone.
    #[inline(always)]
    pub(super) fn set_moved_box(&mut self, location: Location, bounds: &Aabb) -> &mut Node<Wide> {
        let (node, slot) = (&mut self.nodes[location.node() as usize], location.slot());
        self.moved += usize::from(node.slot_marks(slot) & MOVED == 0);
        node.set_slot_bounds(slot, bounds);
        node.marks |= MOVED << slot;
        node
    }

    /// Replaces a leaf's box, and leaves its path for `refit_stale`.
    #[inline(always)]
    pub(super) fn overwrite(&mut self, mut location: Location, bounds: &Aabb) {
        let slot = location.slot();
        let node = self.set_moved_box(location, bounds);
        node.stale |= 1 << slot;
        // Whether a body's own node was stale is a coin toss, so its parent is marked regardless.
        location = node.parent;
        while location != Location::NONE {
            let node = self.node_mut(location.node());
            let was_stale = node.stale != 0;
            node.stale |= 1 << location.slot();
            if was_stale {
                return;
            }
            location = node.parent;
        }
    }

    pub(super) fn refit_stale(&mut self) {
        if self.node(self.root).stale != 0 {
            dispatch!(self.backend, |simd| self.refit_below(simd, self.root));
        }
    }

    fn refit_below<S: Simd>(&mut self, simd: S, index: u32) {
        simd.enter(
            #[inline(always)]
            || {
                let node = self.node_mut(index);
                let stale = std::mem::take(&mut node.stale) & node.inner();
                node.marks |= MOVED * u32::from(stale);
                let children = node.children;
                for slot in slots(stale) {
                    let child = self.node_mut(children[slot]);
                    if child.stale & child.inner() == 0 {
                        child.stale = 0;
                    } else {
                        self.refit_below(simd, children[slot]);
                    }
                    let bounds = self.node(children[slot]).corners(simd).to_aabb();
                    self.node_mut(index).set_slot_bounds(slot, &bounds);
                }
            },
        );
    }
}
