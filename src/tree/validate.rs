//! Checking every invariant, without allocating. A loaded snapshot has to pass too.

use super::{
    Aabb, AnyHierarchy, MAX_HEIGHT, Tree,
    hierarchy::Hierarchy,
    node::{DYNAMIC, Entry, LEAF, Location, MOVED, TRACKED, Width},
    on_layout,
    pairs::KeptPairs,
    records::{List, Records},
};
use crate::Error;

fn require(holds: bool) -> Result<(), Error> {
    if holds {
        Ok(())
    } else {
        Err(Error::InvalidTree)
    }
}

#[derive(Default)]
struct Census {
    nodes: usize,
    bodies: usize,
    moved: usize,
}

impl Tree {
    /// Checks the tree's structure. Only a bug or damaged memory can make it fail.
    pub fn validate(&self) -> Result<(), Error> {
        let balanced = matches!(self.hierarchy, AnyHierarchy::Binary(_));
        check_records(self.records())?;
        on_layout!(&self.hierarchy, |hierarchy| {
            hierarchy.check_nodes(balanced)?;
            hierarchy.check_kept(&self.kept)
        })
    }
}

/// Each record lives, is on one of the two lists, or has used up its generations.
fn check_records(records: &Records) -> Result<(), Error> {
    let table = &records.table[..];
    let count_dead = |list: List, spent: bool| {
        let listed = list.iter(table).map(|index| &table[index as usize]);
        let dead = listed.filter(|record| !record.is_live());
        dead.filter(|record| (record.generation == 0) == spent)
            .count()
    };
    let live = table.iter().filter(|record| record.is_live()).count();
    let spent = table.iter().filter(|record| record.generation == 0).count();
    let retired = count_dead(records.retired, false);
    require(live == records.live())?;
    require(count_dead(records.free, false) == records.free.len)?;
    require(retired + count_dead(records.retired, true) == records.retired.len)?;
    require(live + spent + records.free.len + retired == table.len())
}

impl<W: Width> Hierarchy<W> {
    fn check_nodes(&self, balanced: bool) -> Result<(), Error> {
        let mut census = Census::default();
        let ceiling = MAX_HEIGHT as u8 + 1;
        self.check_node(self.root, Location::NONE, ceiling, balanced, &mut census)?;
        require(census.nodes == self.node_count())?;
        require(census.bodies == self.records.live() && census.moved == self.moved)
    }

    /// Returns the node's height. Each node names its one parent, so none is met twice.
    fn check_node(
        &self,
        index: u32,
        parent: Location,
        parent_height: u8,
        balanced: bool,
        census: &mut Census,
    ) -> Result<u8, Error> {
        let node = self.nodes.get(index as usize).ok_or(Error::InvalidTree)?;
        census.nodes += 1;
        require(node.parent == parent && node.stale == 0 && node.used & !W::ALL == 0)?;
        require((1..parent_height).contains(&node.height))?;
        require(node.used.count_ones() >= 2 || parent == Location::NONE && node.inner() == 0)?;

        let (mut lowest, mut highest) = (u8::MAX, 0);
        for slot in 0..W::SLOTS {
            let (entry, location) = (node.entry(slot), Location::new(index, slot));
            if node.used >> slot & 1 == 0 {
                require(entry.bounds == Aabb::EMPTY && entry.marks == 0)?;
                continue;
            }
            let mut height = 0;
            if entry.is_leaf() {
                self.check_leaf(&entry, location, census)?;
            } else {
                height = self.check_node(entry.child, location, node.height, balanced, census)?;
                let child = self.node(entry.child);
                require(entry.bounds == child.bounds() && entry.marks == child.summary_marks())?;
            }
            (lowest, highest) = (lowest.min(height), highest.max(height));
        }
        require(node.filter == self.filter_of_slots(node))?;
        require(!balanced || node.height == highest + 1 && highest.saturating_sub(lowest) <= 1)?;
        Ok(node.height)
    }

    fn check_leaf(&self, leaf: &Entry, at: Location, census: &mut Census) -> Result<(), Error> {
        census.bodies += 1;
        census.moved += usize::from(leaf.marks & MOVED != 0);
        let record = self.records.table.get(leaf.child as usize);
        require(record.is_some_and(|record| record.is_live() && record.link == at.0))?;
        require(leaf.bounds.check().is_ok())
    }

    /// Each kept pair names bodies whose removal will be noticed, and holds unless one changed.
    fn check_kept(&self, kept: &KeptPairs) -> Result<(), Error> {
        let records = &self.records;
        // A body that is neither could join a pair, and then be removed without an end event.
        let mut accounted_for = true;
        self.for_each_leaf(|leaf| accounted_for &= leaf.marks & (MOVED | TRACKED) != 0);
        require(accounted_for || kept.is_behind)?;
        for &[first, second] in kept.pairs.iter() {
            require(first < second && (second as usize) < records.table.len())?;
            let leaves = [first, second].map(|index| {
                let is_live = records.table[index as usize].is_live();
                is_live.then(|| self.entry(records.location(index)))
            });
            let tracked = |leaf: &Entry| leaf.marks & (LEAF | TRACKED) == LEAF | TRACKED;
            require(leaves.iter().flatten().all(tracked))?;
            if let [Some(a), Some(b)] = leaves
                && (a.marks | b.marks) & MOVED == 0
                && !kept.is_behind
            {
                require(a.bounds.overlaps(&b.bounds) && (a.marks | b.marks) & DYNAMIC != 0)?;
                require(records.filter(first).matches(records.filter(second)))?;
            }
        }
        Ok(())
    }
}
