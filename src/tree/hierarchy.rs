//! A pool of nodes over the bodies, and the links between them.

use super::{
    Aabb, Filter,
    margin::Move,
    node::{EVERY_MARK, Entry, LEAF, Location, MOVED, Node, Width, slots},
    rebuild::Plan,
    records::{END, Records, make_room},
};
use crate::{
    Allocator, Buffer, Error,
    simd::{Backend, prefetch},
};
use std::ops::ControlFlow;

/// No body is ever deeper than this, which is what makes fixed traversal stacks enough.
pub const MAX_HEIGHT: usize = 64;

/// Every node but the root has at least two children. The root exists even in an empty tree.
pub(super) struct Hierarchy<W: Width> {
    pub(super) nodes: Buffer<Node<W>>,
    pub(super) root: u32,
    pub(super) records: Records,
    /// The number of bodies that are marked as moved.
    pub(super) moved: usize,
    pub(super) state: W::State,
    pub(super) backend: Backend,
    first_free: u32,
    free_nodes: usize,
}

/// The edits in which the layouts differ.
pub(super) trait Shape {
    /// Whether adding `count` bodies should, or must, rebuild the tree.
    fn rebuilds_to_add(&self, count: usize) -> bool;
    /// After this, `attach` can be called `count` times.
    fn reserve_to_attach(&mut self, count: usize) -> Result<(), Error>;
    fn attach(&mut self, leaf: &Entry);
    /// Takes a body out of the nodes, and leaves its record alone.
    fn detach(&mut self, location: Location);
    /// Gives a body a new box, and marks it as moved.
    fn relocate(&mut self, location: Location, to: &Move);
    /// As `relocate`, but the nodes may be inconsistent until `finish_batch`.
    fn relocate_in_batch(&mut self, location: Location, to: &Move) {
        self.relocate(location, to);
    }
    fn finish_batch(&mut self) {}
    /// Optional work after any edit. It is skipped when memory runs out.
    fn keep_up(&mut self) {}
    /// Optional work once a step.
    fn end_step(&mut self) {}

    /// Groups entries into nodes.
    fn plan(&self, entries: &[Entry]) -> Result<Plan, Error>;
    /// Called when every node is new.
    fn note_rebuilt(&mut self) {}
    /// The usual number of nodes for so many bodies.
    fn expected_nodes(bodies: usize) -> usize;
}

impl<W: Width> Hierarchy<W> {
    pub(super) fn new(
        backend: Backend,
        allocator: Allocator,
        state: W::State,
    ) -> Result<Self, Error> {
        Ok(Self {
            nodes: Buffer::filled(allocator, 1, Node::empty())?,
            root: 0,
            records: Records::new(allocator),
            moved: 0,
            state,
            backend,
            first_free: END,
            free_nodes: 0,
        })
    }

    pub(super) fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self {
            nodes: Buffer::from_slice(self.allocator(), &self.nodes)?,
            records: self.records.try_clone()?,
            ..*self
        })
    }

    pub(super) fn allocator(&self) -> Allocator {
        self.nodes.allocator()
    }

    #[inline(always)]
    pub(super) fn node(&self, index: u32) -> &Node<W> {
        &self.nodes[index as usize]
    }

    #[inline(always)]
    pub(super) fn node_mut(&mut self, index: u32) -> &mut Node<W> {
        &mut self.nodes[index as usize]
    }

    /// The index need not be that of a node.
    #[inline(always)]
    pub(super) fn prefetch_node(&self, index: u32) {
        let node = self.nodes.as_ptr().wrapping_add(index as usize);
        for line in 0..size_of::<Node<W>>().div_ceil(64) {
            prefetch(node.wrapping_byte_add(64 * line));
        }
    }

    #[inline(always)]
    pub(super) fn entry(&self, location: Location) -> Entry {
        self.node(location.node()).entry(location.slot())
    }

    #[inline(always)]
    pub(super) fn node_count(&self) -> usize {
        self.nodes.len() - self.free_nodes
    }

    /// Makes room for `total` nodes in use at once.
    #[inline]
    pub(super) fn reserve_nodes(&mut self, total: usize) -> Result<(), Error> {
        make_room(&mut self.nodes, total)
    }

    /// An empty node, from room that was reserved.
    #[inline(always)]
    pub(super) fn new_node(&mut self) -> u32 {
        let index = self.first_free;
        if index == END {
            self.nodes.push_reserved(Node::empty());
            return self.nodes.len() as u32 - 1;
        }
        self.first_free = self.node(index).parent.0;
        self.free_nodes -= 1;
        *self.node_mut(index) = Node::empty();
        index
    }

    #[inline(always)]
    pub(super) fn free_node(&mut self, index: u32) {
        let next = std::mem::replace(&mut self.first_free, index);
        let node = self.node_mut(index);
        (node.used, node.parent) = (0, Location(next));
        self.free_nodes += 1;
    }

    /// Frees the root too, so the caller must make another.
    pub(super) fn free_all_nodes(&mut self) {
        self.nodes.clear();
        (self.first_free, self.free_nodes) = (END, 0);
    }

    #[inline(always)]
    pub(super) fn set_root(&mut self, index: u32) {
        self.root = index;
        self.node_mut(index).parent = Location::NONE;
    }

    /// Stores an entry, and raises the node's filter and height to cover it.
    #[inline(always)]
    pub(super) fn put(&mut self, location: Location, entry: &Entry) {
        let (filter, height) = self.link(location, entry);
        let node = self.node_mut(location.node());
        node.set_entry(location.slot(), entry);
        node.filter = node.filter.union(filter);
        node.height = node.height.max(height + 1);
    }

    /// Tells an entry's child where it is, and returns the child's filter and height.
    #[inline(always)]
    pub(super) fn link(&mut self, location: Location, entry: &Entry) -> (Filter, u8) {
        if entry.is_leaf() {
            self.records.table[entry.child as usize].link = location.0;
            (self.records.filter(entry.child), 0)
        } else {
            let child = self.node_mut(entry.child);
            child.parent = location;
            (child.filter, child.height)
        }
    }

    /// Fills an empty node from its first slot, and returns the entry that stands for it.
    #[inline(always)]
    pub(super) fn fill<'a>(
        &mut self,
        index: u32,
        entries: impl Iterator<Item = &'a Entry>,
    ) -> Entry {
        let (mut bounds, mut filter) = (Aabb::EMPTY, Filter::NOTHING);
        let (mut marks, mut used, mut height) = (0, 0, 0);
        for (slot, entry) in (0..W::SLOTS).zip(entries) {
            let (child_filter, child_height) = self.link(Location::new(index, slot), entry);
            let node = self.node_mut(index);
            node.set_slot_bounds(slot, &entry.bounds);
            node.children[slot] = entry.child;
            bounds = bounds.union(&entry.bounds);
            filter = filter.union(child_filter);
            height = height.max(child_height);
            marks |= (entry.marks & EVERY_MARK) << slot;
            used |= 1 << slot;
        }
        let node = self.node_mut(index);
        (node.marks, node.used, node.filter, node.height) = (marks, used, filter, height + 1);
        Entry {
            bounds,
            child: index,
            marks: node.summary_marks(),
        }
    }

    /// The filter of a body, or the one that stands for a node.
    #[inline(always)]
    pub(super) fn slot_filter(&self, node: &Node<W>, slot: usize) -> Filter {
        if node.slot_marks(slot) & LEAF != 0 {
            self.records.filter(node.children[slot])
        } else {
            self.node(node.children[slot]).filter
        }
    }

    pub(super) fn filter_of_slots(&self, node: &Node<W>) -> Filter {
        let filters = slots(node.used).map(|slot| self.slot_filter(node, slot));
        filters.fold(Filter::NOTHING, Filter::union)
    }

    /// Recomputes the filters of a node and of those above it.
    pub(super) fn refresh_filters(&mut self, mut index: u32) {
        loop {
            let filter = self.filter_of_slots(self.node(index));
            let node = self.node_mut(index);
            if std::mem::replace(&mut node.filter, filter) == filter
                || node.parent == Location::NONE
            {
                return;
            }
            index = node.parent.node();
        }
    }

    /// Gives a body other marks, and updates those of the nodes above it.
    #[inline(always)]
    pub(super) fn set_marks(&mut self, mut location: Location, mut marks: u32) {
        let before = self.node(location.node()).slot_marks(location.slot());
        self.moved += usize::from(marks & !before & MOVED != 0);
        while location != Location::NONE {
            let node = self.node_mut(location.node());
            if node.slot_marks(location.slot()) == marks {
                return;
            }
            node.set_slot_marks(location.slot(), marks);
            (location, marks) = (node.parent, node.summary_marks());
        }
    }

    /// Calls `visit` on the root and, parents first, on the nodes in the slots that it returns.
    pub(super) fn descend(&self, visit: &mut impl FnMut(u32, &Node<W>) -> u8) {
        let _ = self.try_descend(self.root, &mut |index, node| {
            ControlFlow::<(), u8>::Continue(visit(index, node))
        });
    }

    pub(super) fn try_descend<B>(
        &self,
        index: u32,
        visit: &mut impl FnMut(u32, &Node<W>) -> ControlFlow<B, u8>,
    ) -> ControlFlow<B> {
        let node = self.node(index);
        for slot in slots(visit(index, node)? & node.inner()) {
            self.try_descend(node.children[slot], visit)?;
        }
        ControlFlow::Continue(())
    }

    /// Every body's entry, in an order that depends only on the shape.
    pub(super) fn for_each_leaf(&self, mut visit: impl FnMut(Entry)) {
        self.descend(&mut |_, node| {
            slots(node.marked(LEAF)).for_each(|slot| visit(node.entry(slot)));
            W::ALL
        });
    }
}
