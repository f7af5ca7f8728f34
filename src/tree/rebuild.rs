//! Building nodes in two halves: a plan, which can fail, and carrying it out, which cannot.

use super::{
    hierarchy::{Hierarchy, Shape},
    node::{Entry, Width},
};
use crate::{Allocator, Buffer, Error, simd::prefetch};

/// How many members ahead an entry is fetched: a few nodes' worth hides a miss.
const PREFETCH_DISTANCE: usize = 24;

/// The nodes to make, children first and the root last.
pub(super) struct Plan {
    /// Each node's members, as indices of entries. A node then takes its first member's index.
    members: Buffer<u32>,
    sizes: Buffer<u8>,
}

impl Plan {
    /// Has room for any tree over `count` entries.
    pub(super) fn new(allocator: Allocator, count: usize) -> Result<Self, Error> {
        Ok(Self {
            members: Buffer::with_capacity(allocator, 2 * count)?,
            sizes: Buffer::with_capacity(allocator, count + 1)?,
        })
    }

    #[inline(always)]
    pub(super) fn add_node(&mut self, members: &[u32]) {
        for &member in members {
            self.members.push_reserved(member);
        }
        self.sizes.push_reserved(members.len() as u8);
    }

    pub(super) fn node_count(&self) -> usize {
        self.sizes.len()
    }
}

impl<W: Width> Hierarchy<W>
where
    Self: Shape,
{
    /// Every body's entry, with room for `spare` more.
    pub(super) fn gather_leaves(&self, spare: usize) -> Result<Buffer<Entry>, Error> {
        let mut entries = Buffer::with_capacity(self.allocator(), self.records.live() + spare)?;
        self.for_each_leaf(|entry| entries.push_reserved(entry));
        Ok(entries)
    }

    pub(super) fn rebuild(&mut self) -> Result<(), Error> {
        let mut entries = self.gather_leaves(0)?;
        let plan = self.prepare_rebuild(&entries)?;
        self.replace_nodes(&plan, &mut entries);
        Ok(())
    }

    /// Needs only the entries' boxes.
    pub(super) fn prepare_rebuild(&mut self, entries: &[Entry]) -> Result<Plan, Error> {
        let plan = self.plan(entries)?;
        self.reserve_nodes(plan.node_count())?;
        Ok(plan)
    }

    pub(super) fn replace_nodes(&mut self, plan: &Plan, entries: &mut [Entry]) {
        self.free_all_nodes();
        self.carry_out(plan, entries);
        self.note_rebuilt();
    }

    /// Makes the plan's nodes from reserved room. The last becomes the root.
    pub(super) fn carry_out(&mut self, plan: &Plan, entries: &mut [Entry]) {
        let mut start = 0;
        for &size in plan.sizes.iter() {
            let end = start + usize::from(size);
            let members = &plan.members[start..end];
            if let Some(later) = plan.members.get(start + PREFETCH_DISTANCE..) {
                for &member in later.iter().take(W::SLOTS) {
                    prefetch(entries.as_ptr().wrapping_add(member as usize));
                }
            }
            let index = self.new_node();
            let node = self.fill(index, members.iter().map(|&at| &entries[at as usize]));
            if let Some(&first) = members.first() {
                entries[first as usize] = node;
            }
            self.root = index;
            start = end;
        }
    }
}
