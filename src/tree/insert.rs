//! Adding bodies.

use super::{
    Aabb, Filter, Id, NewBodies, Tree,
    coordinates::check_boxes,
    hierarchy::{Hierarchy, Shape},
    margin::Margin,
    node::{DYNAMIC, Entry, LEAF, MOVED, Width},
    on_layout,
    records::MAX_BODIES,
};
use crate::{
    Error,
    simd::{Simd, dispatch},
};

impl Tree {
    /// Adds a body that is not static and has the default filter.
    pub fn insert(&mut self, bounds: &Aabb, user_data: u64) -> Result<Id, Error> {
        self.insert_with(bounds, user_data, Filter::DEFAULT, false)
    }

    /// Adds a body.
    pub fn insert_with(
        &mut self,
        bounds: &Aabb,
        user_data: u64,
        filter: Filter,
        is_static: bool,
    ) -> Result<Id, Error> {
        let bodies = NewBodies {
            boxes: std::slice::from_ref(bounds).into(),
            user_data: &[user_data],
            filters: &[filter],
            is_static: &[is_static],
        };
        let mut id = [Id::default()];
        on_layout!(&mut self.hierarchy, |hierarchy| {
            hierarchy.add(self.margin, &bodies, &mut id, false)
        })?;
        Ok(id[0])
    }

    /// Adds bodies in order, and writes an id for each. A large batch rebuilds a wide tree.
    pub fn insert_batch(&mut self, bodies: &NewBodies, ids: &mut [Id]) -> Result<(), Error> {
        self.add_many(bodies, ids, false)
    }

    /// Adds bodies and rebuilds the whole tree, which is the fastest way to load a scene.
    pub fn build(&mut self, bodies: &NewBodies, ids: &mut [Id]) -> Result<(), Error> {
        self.add_many(bodies, ids, true)
    }

    fn add_many(&mut self, bodies: &NewBodies, ids: &mut [Id], build: bool) -> Result<(), Error> {
        if ids.len() > MAX_BODIES {
            return Err(Error::LimitExceeded);
        }
        on_layout!(&mut self.hierarchy, |hierarchy| {
            hierarchy.add(self.margin, bodies, ids, build)
        })
    }

    /// Makes room for `bodies` in all, and for the nodes that so many usually need.
    pub fn reserve(&mut self, bodies: usize) -> Result<(), Error> {
        on_layout!(&mut self.hierarchy, |hierarchy| hierarchy.reserve(bodies))
    }
}

impl<W: Width> Hierarchy<W>
where
    Self: Shape,
{
    fn reserve(&mut self, bodies: usize) -> Result<(), Error> {
        self.records
            .reserve(bodies.saturating_sub(self.records.live()))?;
        self.reserve_nodes(Self::expected_nodes(bodies))
    }

    #[inline(always)]
    fn add(
        &mut self,
        margin: Margin,
        bodies: &NewBodies,
        ids: &mut [Id],
        build: bool,
    ) -> Result<(), Error> {
        bodies.check_lengths(ids.len())?;
        check_boxes(self.backend, bodies.boxes)?;
        self.records.reserve(ids.len())?;
        if build || self.rebuilds_to_add(ids.len()) {
            return self.add_by_rebuilding(margin, bodies, ids);
        }
        self.reserve_to_attach(ids.len())?;
        for (at, (bounds, id)) in bodies.boxes.iter().zip(ids).enumerate() {
            let mut leaf = dispatch!(self.backend, |simd| new_leaf(simd, margin, bounds));
            *id = self.enrol(bodies, at, &mut leaf);
            self.attach(&leaf);
        }
        self.keep_up();
        Ok(())
    }

    #[inline(never)]
    fn add_by_rebuilding(
        &mut self,
        margin: Margin,
        bodies: &NewBodies,
        ids: &mut [Id],
    ) -> Result<(), Error> {
        let mut entries = self.gather_leaves(ids.len())?;
        let first_new = entries.len();
        dispatch!(self.backend, |simd| for bounds in bodies.boxes.iter() {
            entries.push_reserved(new_leaf(simd, margin, bounds));
        });
        let plan = self.prepare_rebuild(&entries)?;
        for (at, (leaf, id)) in entries[first_new..].iter_mut().zip(ids).enumerate() {
            *id = self.enrol(bodies, at, leaf);
        }
        self.replace_nodes(&plan, &mut entries);
        Ok(())
    }

    /// Makes the record of the body at `at`, and completes its entry.
    #[inline(always)]
    fn enrol(&mut self, bodies: &NewBodies, at: usize, leaf: &mut Entry) -> Id {
        let user_data = bodies.user_data.get(at).copied().unwrap_or_default();
        let filter = bodies.filters.get(at).copied().unwrap_or_default();
        let id = self.records.create(user_data, filter);
        leaf.child = id.index();
        if bodies.is_static.get(at) == Some(&true) {
            leaf.marks &= !DYNAMIC;
        }
        self.moved += 1;
        id
    }
}

#[inline(always)]
fn new_leaf<S: Simd>(simd: S, margin: Margin, bounds: &Aabb) -> Entry {
    Entry {
        bounds: margin.grow(simd, bounds, None).to_aabb(),
        child: 0,
        marks: LEAF | MOVED | DYNAMIC,
    }
}
