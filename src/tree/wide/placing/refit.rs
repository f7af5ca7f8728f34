//! Removal and moves, which change a leaf and then fit the boxes above it.

use crate::{
    Aabb,
    simd::{Simd, dispatch},
    tree::{
        bodies::Location,
        geometry::Corners,
        nodes::{Bvh, MOVED, Node},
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
    pub(super) fn overwrite(&mut self, location: Location, bounds: &Aabb) {
        let was_stale = std::mem::replace(&mut self.set_moved_box(location, bounds).is_stale, true);
        // Whether the node was stale is a coin toss, so it is written to the list regardless.
        let list = &mut self.workspace.stale;
        match list.push(location.node()) {
            Ok(()) => list.truncate(list.len() - usize::from(was_stale)),
            Err(_) => self.refit_at_once(location.node(), was_stale),
        }
    }

    #[cold]
    #[inline(never)]
    fn refit_at_once(&mut self, index: u32, is_listed: bool) {
        self.node_mut(index).is_stale = is_listed;
        dispatch!(self.backend, |simd| self.refit_path(simd, index));
    }

    /// Fits the stale nodes' boxes, then their parents', and so on. A node with bodies beside its
    /// other children may get two turns.
    pub(super) fn refit_stale(&mut self) {
        let (nodes, list) = (&mut self.nodes[..], &mut self.workspace.stale[..]);
        dispatch!(self.backend, |simd| {
            let mut len = list.len();
            while len > 0 {
                let mut parents = 0;
                for at in 0..len {
                    let node = &mut nodes[list[at] as usize];
                    node.is_stale = false;
                    let (place, bounds, marks) =
                        (node.parent, node.corners(simd), node.summary_marks());
                    if place != Location::NONE {
                        let parent = &mut nodes[place.node() as usize];
                        parent.set_slot_bounds(place.slot(), &bounds.to_aabb());
                        // Moves only ever add marks.
                        parent.marks |= marks << place.slot();
                        list[parents] = place.node();
                        parents += usize::from(!std::mem::replace(&mut parent.is_stale, true));
                    }
                }
                len = parents;
            }
        });
        self.workspace.stale.clear();
    }
}
