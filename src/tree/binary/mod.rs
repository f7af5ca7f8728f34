//! The binary layout: the classic broad-phase tree, balanced by height after every edit.

mod balance;
mod build;

pub(super) use balance::Rule;

use super::{
    Aabb,
    hierarchy::{Hierarchy, Shape},
    margin::Move,
    node::{Entry, Location, MOVED, Node, Width},
    rebuild::Plan,
};
use crate::Error;
use std::ops::{Add, Sub};

#[derive(Clone, Copy)]
pub(super) struct Binary;

impl Width for Binary {
    const SLOTS: usize = 2;
    type Slots<T: Copy> = [T; 2];
    type State = Rule;

    #[inline(always)]
    fn repeat<T: Copy>(value: T) -> [T; 2] {
        [value; 2]
    }

    #[inline(always)]
    fn widen<T: Copy>(slots: &[T; 2], padding: T) -> [T; 8] {
        let mut lanes = [padding; 8];
        (lanes[0], lanes[1]) = (slots[0], slots[1]);
        lanes
    }
}

/// How large a box is. Flat boxes have no volume, so the area breaks ties.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Bulk {
    volume: f64,
    area: f64,
}

impl Bulk {
    #[inline(always)]
    fn of(bounds: &Aabb) -> Self {
        Self {
            volume: bounds.volume(),
            area: bounds.surface_area(),
        }
    }
}

impl Add for Bulk {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            volume: self.volume + other.volume,
            area: self.area + other.area,
        }
    }
}

impl Sub for Bulk {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            volume: self.volume - other.volume,
            area: self.area - other.area,
        }
    }
}

impl Hierarchy<Binary> {
    #[inline(always)]
    fn children(&self, index: u32) -> [Entry; 2] {
        let node = self.node(index);
        [node.entry(0), node.entry(1)]
    }

    /// The entry that a new box should be paired with, and where that is.
    ///
    /// Stopping at a node makes a parent as large as the node and the box together. Going on grows
    /// the node by the box, and then costs at least a new parent for a leaf or growth for a node.
    fn choose_sibling(&self, bounds: &Aabb) -> (Location, Entry) {
        let root = self.node(self.root);
        let mut location = Location::NONE;
        let mut sibling = Entry {
            bounds: root.bounds(),
            child: self.root,
            marks: root.summary_marks(),
        };
        while !sibling.is_leaf() {
            let together = Bulk::of(&sibling.bounds.union(bounds));
            let growth = together - Bulk::of(&sibling.bounds);
            let stop = together + together;
            let children = self.children(sibling.child);
            let enter = |child: &Entry| {
                let cost = growth + growth + Bulk::of(&child.bounds.union(bounds));
                if child.is_leaf() {
                    cost
                } else {
                    cost - Bulk::of(&child.bounds)
                }
            };
            let costs = [enter(&children[0]), enter(&children[1])];
            let side = if costs[0] < costs[1] { 0 } else { 1 };
            if stop < costs[side] {
                break;
            }
            (location, sibling) = (Location::new(sibling.child, side), children[side]);
        }
        (location, sibling)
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

impl Shape for Hierarchy<Binary> {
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

    fn relocate(&mut self, location: Location, to: &Move) {
        let mut leaf = self.entry(location);
        self.moved += usize::from(leaf.marks & MOVED == 0);
        (leaf.bounds, leaf.marks) = (to.bounds, leaf.marks | MOVED);
        // Detaching frees the node that attaching needs.
        self.detach(location);
        self.attach(&leaf);
    }

    fn plan(&self, entries: &[Entry]) -> Result<Plan, Error> {
        build::plan(self.allocator(), entries)
    }

    fn expected_nodes(bodies: usize) -> usize {
        bodies + 1
    }
}
