//! Adding, removing and moving one body, and balancing the path above it.

use super::{build::plan_by_medians, layout::Binary};
use crate::{
    Aabb, Error,
    memory::Output,
    simd::{Simd, dispatch},
    tree::{
        bad_row::Refusal,
        bodies::{Location, Moves},
        geometry::{Corners, Margin},
        nodes::{Bvh, Edits, Entry, MOVED, Node, Plan, Width},
    },
};

impl Bvh<Binary> {
    fn reinsert(&mut self, location: Location, bounds: &Aabb) {
        let mut leaf = self.entry(location);
        self.moved += usize::from(leaf.marks & MOVED == 0);
        (leaf.bounds, leaf.marks) = (*bounds, leaf.marks | MOVED);
        // Detaching frees the node that attaching needs.
        self.detach(location);
        self.attach(&leaf);
    }

    /// Stores `entry` at `location`, and balances and refits every node from there to the root.
    fn settle(&mut self, mut location: Location, mut entry: Entry) {
        while location != Location::NONE {
            let index = location.node();
            let mut children = self.children(index);
            children[location.slot()] = entry;
            location = self.node(index).parent;
            entry = self.join(index, children);
        }
        if entry.is_leaf() {
            *self.node_mut(self.root) = Node::empty();
            self.put(Location::new(self.root, 0), &entry);
        } else {
            self.set_root(entry.child);
        }
    }
}

impl Edits for Bvh<Binary> {
    fn rebuilds_to_add(&self, _count: usize) -> bool {
        false
    }

    fn reserve_to_attach(&mut self, count: usize) -> Result<(), Error> {
        self.reserve_nodes(self.node_count() + count)
    }

    fn attach(&mut self, leaf: &Entry) {
        let root = self.node(self.root);
        if root.used != Binary::ALL {
            let slot = root.used.trailing_ones() as usize;
            return self.put(Location::new(self.root, slot), leaf);
        }
        let (location, sibling) = self.choose_sibling(&leaf.bounds);
        let index = self.new_node();
        let parent = self.join(index, [sibling, *leaf]);
        self.settle(location, parent);
    }

    fn detach(&mut self, location: Location) {
        let index = location.node();
        let node = self.node_mut(index);
        if node.used != Binary::ALL {
            *node = Node::empty();
            return;
        }
        let (parent, sibling) = (node.parent, node.entry(1 - location.slot()));
        if parent != Location::NONE || !sibling.is_leaf() {
            self.free_node(index);
        }
        self.settle(parent, sibling);
    }

    #[inline(always)]
    fn relocate<S: Simd>(&mut self, _simd: S, location: Location, to: Corners<S>) {
        self.reinsert(location, &to.to_aabb());
    }

    fn move_batch(
        &mut self,
        moves: &Moves,
        margin: Margin,
        replaced: &mut Output<bool>,
    ) -> Result<(), Refusal> {
        self.records.check_batch(moves.ids)?;
        dispatch!(self.backend, |simd| {
            self.move_each(
                simd,
                (moves, margin),
                replaced,
                #[inline(always)]
                |bvh, location, to| bvh.relocate(simd, location, to),
            )
        });
        Ok(())
    }

    fn plan(&self, entries: &[Entry], plan: &mut Plan) -> Result<(), Error> {
        plan_by_medians(entries, plan)
    }

    fn expected_nodes(bodies: usize) -> usize {
        bodies + 1
    }
}
