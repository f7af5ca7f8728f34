//! Checking every invariant, without allocating.

use crate::{
    Aabb, Error,
    tree::{
        bodies::Location,
        handle::{Tree, on_layout},
        nodes::{Bvh, Edits, Entry, MAX_HEIGHT, MOVED, Width},
    },
};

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
        require(self.records().is_consistent() && self.kept.is_consistent())?;
        on_layout!(&self.bvh, |bvh| {
            bvh.check_nodes()?;
            require(bvh.agrees_with_state())?;
            let records = &bvh.records;
            let mut are_known = true;
            bvh.for_each_leaf(|leaf| are_known &= self.kept.knows_resting(&leaf));
            require(are_known)?;
            require(self.kept.agrees_with(records, |index| {
                records
                    .is_live(index)
                    .then(|| bvh.entry(records.location(index)))
            }))
        })
    }
}

impl<W: Width> Bvh<W> {
    fn check_nodes(&self) -> Result<(), Error> {
        let mut census = Census::default();
        let ceiling = MAX_HEIGHT as u8 + 1;
        self.check_node(self.root, Location::NONE, ceiling, &mut census)?;
        require(census.nodes == self.node_count())?;
        require(census.bodies == self.records.live() && census.moved == self.moved)
    }

    /// Each node names its one parent, so none is met twice.
    fn check_node(
        &self,
        index: u32,
        parent: Location,
        parent_height: u8,
        census: &mut Census,
    ) -> Result<(), Error> {
        let node = self.nodes.get(index as usize).ok_or(Error::InvalidTree)?;
        census.nodes += 1;
        require(node.parent == parent && !node.is_stale && node.used & !W::ALL == 0)?;
        require((1..parent_height).contains(&node.height))?;

        for slot in 0..W::SLOTS {
            let (entry, location) = (node.entry(slot), Location::new(index, slot));
            if node.used >> slot & 1 == 0 {
                require(entry.bounds == Aabb::EMPTY && entry.marks == 0)?;
                continue;
            }
            if entry.is_leaf() {
                self.check_leaf(&entry, location, census)?;
            } else {
                self.check_node(entry.child, location, node.height, census)?;
                let child = self.node(entry.child);
                require(entry.bounds == child.bounds() && entry.marks == child.summary_marks())?;
            }
        }
        require(node.filter == self.filter_of_slots(node))?;
        require(self.is_well_formed(index, parent == Location::NONE))
    }

    fn check_leaf(&self, leaf: &Entry, at: Location, census: &mut Census) -> Result<(), Error> {
        census.bodies += 1;
        census.moved += usize::from(leaf.marks & MOVED != 0);
        require(self.records.is_live(leaf.child) && self.records.location(leaf.child) == at)?;
        require(leaf.bounds.check().is_ok())
    }
}
