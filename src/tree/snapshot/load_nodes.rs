//! Putting a snapshot's bodies into nodes: the stored ones, or else new ones.

use super::format::NODE_REVISION;
use crate::{
    Aabb, Buffer, Error,
    simd::prefetch,
    tree::{
        bodies::{Filter, Location},
        bytes::{Reader, require},
        nodes::{Bvh, Edits, Entry, LayoutState, MAX_HEIGHT, MOVED, Width, Workspace, slots},
    },
};

const ABOVE_THE_ROOT: u8 = MAX_HEIGHT as u8 + 1;

impl<W: Width> Bvh<W>
where
    Self: Edits,
{
    /// `leaves` has an entry for each record, which is empty for a dead one.
    pub(super) fn load_nodes(
        &mut self,
        section: Option<Reader>,
        leaves: Buffer<Entry>,
    ) -> Result<(), Error> {
        self.moved = leaves.iter().filter(|leaf| leaf.marks & MOVED != 0).count();
        match section.and_then(|section| section.0.strip_prefix(&NODE_REVISION.to_le_bytes())) {
            Some(nodes) => self.read_nodes(Reader(nodes), leaves),
            None => self.build_nodes(leaves),
        }
    }

    fn build_nodes(&mut self, leaves: Buffer<Entry>) -> Result<(), Error> {
        let mut workspace = Workspace::new(self.allocator());
        workspace.start(self.records.live())?;
        for &leaf in leaves.iter().filter(|leaf| leaf.is_leaf()) {
            workspace.entries.push_reserved(leaf);
        }
        self.prepare_rebuild(&mut workspace)?;
        self.replace_nodes(&mut workspace);
        Ok(())
    }

    fn read_nodes(&mut self, mut reader: Reader, mut leaves: Buffer<Entry>) -> Result<(), Error> {
        self.state.load(&mut reader, self.records.extent())?;
        // Each body takes four bytes, and bodies outnumber nodes.
        let (live, len, node_size) = (
            self.records.live(),
            reader.0.len(),
            4 + W::State::SAVED_NODE_SIZE,
        );
        let count = len.saturating_sub(4 * live) / node_size;
        require((1..=live.max(1)).contains(&count))?;
        self.free_all_nodes();
        self.reserve_nodes(count.max(Self::expected_nodes(live)))?;
        self.root = self
            .read_node(&mut reader, &mut leaves, ABOVE_THE_ROOT, count)?
            .child;
        // Each body was read at most once, so the length says whether all were.
        require(4 * live + self.node_count() * node_size == len && self.agrees_with_state())?;
        reader.finish()
    }

    /// Heights must fall on the way down, which bounds the recursion.
    fn read_node(
        &mut self,
        reader: &mut Reader,
        leaves: &mut [Entry],
        parent_height: u8,
        most_nodes: usize,
    ) -> Result<Entry, Error> {
        let [used, leaf_slots, height, padding] = *reader.take()?;
        require(used & !W::ALL == 0 && leaf_slots & !used == 0 && padding == 0)?;
        require((1..parent_height).contains(&height) && self.node_count() < most_nodes)?;
        let index = self.new_node();
        self.state.load_node(index, reader)?;
        let mut bounds = self.read_leaves(reader, leaves, index, leaf_slots)?;
        for slot in slots(used & !leaf_slots) {
            let child = self.read_node(reader, leaves, height, most_nodes)?;
            self.put(Location::new(index, slot), &child);
            bounds = bounds.union(&child.bounds);
        }
        let node = self.node_mut(index);
        node.height = height;
        let marks = node.summary_marks();
        require(self.is_well_formed(index, parent_height == ABOVE_THE_ROOT))?;
        Ok(Entry {
            bounds,
            child: index,
            marks,
        })
    }

    /// Puts bodies that are in no node yet into these slots, and returns the box around them.
    #[inline(always)]
    fn read_leaves(
        &mut self,
        reader: &mut Reader,
        leaves: &mut [Entry],
        index: u32,
        leaf_slots: u8,
    ) -> Result<Aabb, Error> {
        // Some of the words that lie a node or two ahead are the indices of bodies.
        for &word in reader.0.get(64..128).unwrap_or_default().as_chunks().0 {
            let guess = (u32::from_le_bytes(word) as usize).min(leaves.len());
            prefetch(leaves.as_ptr().wrapping_add(guess));
        }
        let node = &mut self.nodes[index as usize];
        let (mut bounds, mut marks, mut filter) = (Aabb::EMPTY, 0, Filter::NOTHING);
        for slot in slots(leaf_slots) {
            let leaf = leaves.get_mut(reader.u32()? as usize);
            let leaf = leaf.filter(|leaf| leaf.is_leaf()).ok_or(Error::Corrupt)?;
            node.set_slot_bounds(slot, &leaf.bounds);
            node.children[slot] = leaf.child;
            marks |= std::mem::take(&mut leaf.marks) << slot;
            bounds = bounds.union(&leaf.bounds);
            filter = filter.union(self.records.filter(leaf.child));
            self.records
                .set_location(leaf.child, Location::new(index, slot));
        }
        (node.used, node.marks, node.filter) = (leaf_slots, marks, filter);
        Ok(bounds)
    }
}
