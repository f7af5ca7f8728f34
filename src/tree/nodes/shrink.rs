//! Fitting the nodes into a smaller array.

use super::{
    bvh::Bvh,
    edits::Edits,
    node::slots,
    plan::Workspace,
    width::{LayoutState, Width},
};
use crate::tree::{bodies::Location, room::give_back};

impl<W: Width> Bvh<W>
where
    Self: Edits,
{
    /// Gives back the memory that so many bodies do not need. The caller `reserved` room for some
    /// of them, which covers their filters too.
    pub(crate) fn shrink_to(&mut self, bodies: usize, reserved: usize) {
        self.workspace = Workspace::new(self.allocator());
        self.records.shrink(reserved);
        self.close_gaps();
        give_back(&mut self.nodes, Self::expected_nodes(bodies));
        self.state
            .shrink_to(self.nodes.len(), Self::expected_nodes(bodies));
    }

    /// Moves the last nodes into the places of free ones.
    fn close_gaps(&mut self) {
        let count = self.node_count() as u32;
        let is_in_use = |bvh: &Self, index| index == bvh.root || bvh.node(index).used != 0;
        let mut gap = 0;
        for index in count..self.nodes.len() as u32 {
            if is_in_use(self, index) {
                while is_in_use(self, gap) {
                    gap += 1;
                }
                self.move_node(index, gap);
            }
        }
        self.keep_first_nodes(count as usize);
    }

    fn move_node(&mut self, from: u32, to: u32) {
        let node = *self.node(from);
        *self.node_mut(to) = node;
        self.state.copy_node(from, to);
        if node.parent == Location::NONE {
            self.root = to;
        } else {
            self.node_mut(node.parent.node()).children[node.parent.slot()] = to;
        }
        for slot in slots(node.used) {
            self.link(Location::new(to, slot), &node.entry(slot));
        }
    }
}
