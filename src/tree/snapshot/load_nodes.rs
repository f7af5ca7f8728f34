//! Putting a snapshot's bodies into nodes: the stored ones, or else new ones.

use super::bytes::{Reader, require};
use crate::{
    Buffer, Error,
    tree::{
        MAX_HEIGHT,
        hierarchy::{Hierarchy, Shape},
        node::{Entry, Location, MOVED, Width, slots},
    },
};

impl<W: Width> Hierarchy<W>
where
    Self: Shape,
{
    pub(super) fn build_nodes(&mut self, leaves: Buffer<Entry>) -> Result<(), Error> {
        self.count_moved(&leaves);
        let mut living = Buffer::with_capacity(self.allocator(), self.records.live())?;
        for &leaf in leaves.iter().filter(|leaf| leaf.is_leaf()) {
            living.push_reserved(leaf);
        }
        let plan = self.prepare_rebuild(&living)?;
        self.replace_nodes(&plan, &mut living);
        Ok(())
    }

    pub(super) fn read_nodes(
        &mut self,
        mut reader: Reader,
        mut leaves: Buffer<Entry>,
    ) -> Result<(), Error> {
        self.count_moved(&leaves);
        // Each node and each body takes four bytes, and bodies outnumber nodes.
        let live = self.records.live();
        let count = (reader.0.len() / 4).saturating_sub(live);
        require((1..=live.max(1)).contains(&count))?;
        self.free_all_nodes();
        self.reserve_nodes(count)?;
        let ceiling = MAX_HEIGHT as u8 + 1;
        self.root = self
            .read_node(&mut reader, &mut leaves, ceiling, count)?
            .child;
        reader.finish()
    }

    fn count_moved(&mut self, leaves: &[Entry]) {
        self.moved = leaves.iter().filter(|leaf| leaf.marks & MOVED != 0).count();
    }

    /// Heights must fall on the way down, which bounds the recursion.
    fn read_node(
        &mut self,
        reader: &mut Reader,
        leaves: &mut [Entry],
        parent_height: u8,
        most_nodes: usize,
    ) -> Result<Entry, Error> {
        let [used, leaf_slots, height, worn] = reader.take()?;
        require(used & !W::ALL == 0 && leaf_slots & !used == 0 && worn <= 1)?;
        require((1..parent_height).contains(&height) && self.node_count() < most_nodes)?;
        let index = self.new_node();
        for slot in slots(leaf_slots) {
            let leaf = leaves.get_mut(reader.u32()? as usize);
            let unplaced = leaf.filter(|leaf| leaf.is_leaf()).ok_or(Error::Corrupt)?;
            self.put(
                Location::new(index, slot),
                &std::mem::replace(unplaced, Entry::EMPTY),
            );
        }
        for slot in slots(used & !leaf_slots) {
            let child = self.read_node(reader, leaves, height, most_nodes)?;
            self.put(Location::new(index, slot), &child);
        }
        let node = self.node_mut(index);
        (node.height, node.worn) = (height, worn == 1);
        Ok(Entry {
            bounds: node.bounds(),
            child: index,
            marks: node.summary_marks(),
        })
    }
}
