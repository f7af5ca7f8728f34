//! A bounding volume hierarchy: a pool of nodes over the bodies, and the links between them.

use super::{
    node::{Entry, LEAF, MOVED, Node, slots},
    plan::Workspace,
    width::{LayoutState, Width},
};
use crate::{
    Allocator, Buffer, Error,
    simd::{Backend, prefetch},
    tree::{
        bodies::{END, Filter, Location, Records},
        copy::copy_fields,
        jobs::JobSystem,
        room::make_room,
    },
};
use std::ops::ControlFlow;

/// No body is ever deeper than this, which is what makes fixed traversal stacks enough.
pub const MAX_HEIGHT: usize = 64;

/// Every node but the root has at least two children. The root exists even in an empty tree.
pub(crate) struct Bvh<W: Width> {
    pub(crate) nodes: Buffer<Node<W>>,
    pub(crate) root: u32,
    pub(crate) records: Records,
    /// The number of bodies that are marked as moved.
    pub(crate) moved: usize,
    pub(crate) state: W::State,
    pub(crate) backend: Backend,
    pub(crate) jobs: JobSystem,
    pub(crate) workspace: Workspace,
    first_free: u32,
    free_nodes: usize,
}

copy_fields!([W: Width] Bvh<W>, [nodes, records, state], [root, moved, first_free, free_nodes]);

impl<W: Width> Bvh<W> {
    pub(crate) fn new(
        backend: Backend,
        jobs: JobSystem,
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
            jobs,
            workspace: Workspace::new(allocator),
            first_free: END,
            free_nodes: 0,
        })
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.nodes.allocated_bytes()
            + self.records.allocated_bytes()
            + self.state.allocated_bytes()
            + self.workspace.allocated_bytes()
    }

    pub(crate) fn allocator(&self) -> Allocator {
        self.nodes.allocator()
    }

    #[inline(always)]
    pub(crate) fn node(&self, index: u32) -> &Node<W> {
        &self.nodes[index as usize]
    }

    #[inline(always)]
    pub(crate) fn node_mut(&mut self, index: u32) -> &mut Node<W> {
        &mut self.nodes[index as usize]
    }

    /// The one or two nodes that a search starts at.
    #[inline(always)]
    pub(crate) fn tops(&self) -> (u32, Option<u32>) {
        if !self.state.has_two_tops() {
            return (self.root, None);
        }
        let root = self.node(self.root);
        (root.child(0), Some(root.child(1)))
    }

    /// The index need not be that of a node.
    #[inline(always)]
    pub(crate) fn prefetch_node(&self, index: u32) {
        let node = self.nodes.as_ptr().wrapping_add(index as usize);
        for line in 0..size_of::<Node<W>>().div_ceil(64) {
            prefetch(node.wrapping_byte_add(64 * line));
        }
    }

    /// As [`Self::prefetch_node`], without the boxes.
    #[inline(always)]
    pub(crate) fn prefetch_links(&self, index: u32) {
        let node = self.nodes.as_ptr().wrapping_add(index as usize);
        prefetch(node.wrapping_byte_add(std::mem::offset_of!(Node<W>, marks)));
    }

    #[inline(always)]
    pub(crate) fn entry(&self, location: Location) -> Entry {
        self.node(location.node()).entry(location.slot())
    }

    #[inline(always)]
    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len() - self.free_nodes
    }

    /// Makes room for `total` nodes in use at once.
    #[inline]
    pub(crate) fn reserve_nodes(&mut self, total: usize) -> Result<(), Error> {
        make_room(&mut self.nodes, total)?;
        self.state.reserve_nodes(total)
    }

    /// An empty node, from room that was reserved.
    #[inline(always)]
    pub(crate) fn new_node(&mut self) -> u32 {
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
    pub(crate) fn free_node(&mut self, index: u32) {
        let next = std::mem::replace(&mut self.first_free, index);
        let node = self.node_mut(index);
        (node.used, node.parent) = (0, Location(next));
        self.free_nodes += 1;
    }

    /// Frees the root too, so the caller must make another.
    pub(crate) fn free_all_nodes(&mut self) {
        self.keep_first_nodes(0);
    }

    /// Drops all other nodes. None of these may be free.
    pub(super) fn keep_first_nodes(&mut self, count: usize) {
        self.nodes.truncate(count);
        (self.first_free, self.free_nodes) = (END, 0);
    }

    #[inline(always)]
    pub(crate) fn set_root(&mut self, index: u32) {
        self.root = index;
        self.node_mut(index).parent = Location::NONE;
    }

    /// Stores an entry, and raises the node's filter and height to cover it.
    #[inline(always)]
    pub(crate) fn put(&mut self, location: Location, entry: &Entry) {
        let (filter, height) = self.link(location, entry);
        let node = self.node_mut(location.node());
        node.set_entry(location.slot(), entry);
        node.filter = node.filter.union(filter);
        node.height = node.height.max(height + 1);
    }

    /// Tells an entry's child where it is, and returns the child's filter and height.
    #[inline(always)]
    pub(crate) fn link(&mut self, location: Location, entry: &Entry) -> (Filter, u8) {
        if entry.is_leaf() {
            self.records.set_location(entry.child, location);
            (self.records.filter(entry.child), 0)
        } else {
            let child = self.node_mut(entry.child);
            child.parent = location;
            (child.filter, child.height)
        }
    }

    /// Fills an empty node from its first slot, and returns the entry that stands for it.
    #[inline(always)]
    pub(crate) fn fill<'a>(
        &mut self,
        index: u32,
        entries: impl Iterator<Item = &'a Entry> + Clone,
    ) -> Entry {
        let (mut filter, mut height) = (Filter::NOTHING, 0);
        for (slot, entry) in (0..W::SLOTS).zip(entries.clone()) {
            let (child_filter, child_height) = self.link(Location::new(index, slot), entry);
            (filter, height) = (filter.union(child_filter), height.max(child_height));
        }
        self.node_mut(index).fill(index, entries, (filter, height))
    }

    /// The filter of a body, or the one that stands for a node.
    #[inline(always)]
    pub(crate) fn slot_filter(&self, node: &Node<W>, slot: usize) -> Filter {
        if node.slot_marks(slot) & LEAF != 0 {
            self.records.filter(node.children[slot])
        } else {
            self.node(node.children[slot]).filter
        }
    }

    pub(crate) fn filter_of_slots(&self, node: &Node<W>) -> Filter {
        let filters = slots(node.used).map(|slot| self.slot_filter(node, slot));
        filters.fold(Filter::NOTHING, Filter::union)
    }

    #[inline(always)]
    pub(crate) fn height_of_slots(&self, node: &Node<W>) -> u8 {
        let heights = slots(node.inner()).map(|slot| self.node(node.child(slot)).height);
        heights.max().unwrap_or(0) + 1
    }

    /// Recomputes the filters of a node and of those above it.
    pub(crate) fn refresh_filters(&mut self, mut index: u32) {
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
    pub(crate) fn set_marks(&mut self, mut location: Location, mut marks: u32) {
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

    /// Whether a node has the children and the height that its layout asks for.
    #[inline(always)]
    pub(crate) fn is_well_formed(&self, index: u32, is_root: bool) -> bool {
        let node = self.node(index);
        let heights = || {
            slots(node.used).map(|slot| match node.slot_marks(slot) & LEAF {
                0 => self.node(node.children[slot]).height,
                _ => 0,
            })
        };
        let is_balanced = || {
            heights().max().unwrap_or(0) + 1 == node.height
                && heights().all(|height| height + 2 >= node.height)
        };
        (node.used.count_ones() >= 2 || is_root && node.inner() == 0)
            && (!W::IS_BALANCED || is_balanced())
    }

    /// The entry that stands for a node.
    pub(crate) fn entry_for(&self, index: u32) -> Entry {
        let node = self.node(index);
        Entry {
            bounds: node.bounds(),
            child: index,
            marks: node.summary_marks(),
        }
    }

    /// Calls `visit` on the root and, parents first, on the nodes in the slots that it returns.
    pub(crate) fn descend(&self, visit: &mut impl FnMut(u32, &Node<W>) -> u8) {
        let _ = self.try_descend(self.root, &mut |index, node| {
            ControlFlow::<(), u8>::Continue(visit(index, node))
        });
    }

    pub(crate) fn try_descend<B>(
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
    pub(crate) fn for_each_leaf(&self, mut visit: impl FnMut(Entry)) {
        self.descend(&mut |_, node| {
            slots(node.marked(LEAF)).for_each(|slot| visit(node.entry(slot)));
            W::ALL
        });
    }
}
