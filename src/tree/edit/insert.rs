//! Adding bodies.

use crate::{
    Aabb, Error,
    memory::Output,
    tree::{
        bodies::{Filter, Id, MAX_BODIES, NewBodies},
        geometry::Margin,
        handle::{Tree, on_layout},
        nodes::{Bvh, DYNAMIC, Edits, Entry, LEAF, MAX_HEIGHT, MOVED, Memory, Width, Workspace},
    },
};

impl Tree {
    /// Adds a body that is not static and has the default filter.
    pub fn insert(&mut self, bounds: &Aabb, user_data: u64) -> Result<Id, Error> {
        self.insert_with(bounds, user_data, Filter::DEFAULT, false)
    }

    /// Adds a body.
    #[inline]
    pub fn insert_with(
        &mut self,
        bounds: &Aabb,
        user_data: u64,
        filter: Filter,
        is_static: bool,
    ) -> Result<Id, Error> {
        bounds.check()?;
        let id = on_layout!(&mut self.bvh, |bvh| bvh.add_one(
            self.margin,
            bounds,
            (user_data, filter, is_static)
        ))?;
        self.after_edits(1);
        Ok(id)
    }

    /// Adds bodies in order, and writes an id for each. In a wide tree, a large batch rebuilds the
    /// tree, and one that lies apart from most bodies goes in as one subtree.
    pub fn insert_batch(&mut self, bodies: &NewBodies, ids: &mut [Id]) -> Result<(), Error> {
        self.add_many(bodies, ids.into(), false)
    }

    /// Adds bodies and rebuilds the whole tree, which is the fastest way to load a scene.
    pub fn build(&mut self, bodies: &NewBodies, ids: &mut [Id]) -> Result<(), Error> {
        self.add_many(bodies, ids.into(), true)
    }

    /// [`Self::build`] or [`Self::insert_batch`], as `build` says.
    pub(crate) fn add_many(
        &mut self,
        bodies: &NewBodies,
        ids: Output<Id>,
        build: bool,
    ) -> Result<(), Error> {
        if ids.len() > MAX_BODIES {
            return Err(Error::LimitExceeded);
        }
        let count = ids.len();
        on_layout!(&mut self.bvh, |bvh| {
            self.bad_row
                .note(bodies.check(bvh.backend, bvh.jobs, ids.len()))?;
            bvh.add(self.margin, bodies, ids, build)
        })?;
        self.after_edits(count);
        Ok(())
    }

    /// Makes room for `bodies` in all, and for the nodes that so many usually need. The tree
    /// never gives this room back.
    pub fn reserve(&mut self, bodies: usize) -> Result<(), Error> {
        on_layout!(&mut self.bvh, |bvh| bvh.reserve(bodies))?;
        self.usage.reserved = self.usage.reserved.max(bodies);
        Ok(())
    }
}

impl<W: Width> Bvh<W>
where
    Self: Edits,
{
    fn reserve(&mut self, bodies: usize) -> Result<(), Error> {
        let more = bodies.saturating_sub(self.records.live());
        self.records.reserve(more)?;
        self.records.reserve_filters(more)?;
        self.reserve_nodes(Self::expected_nodes(bodies))
    }

    #[inline(always)]
    fn add_one(
        &mut self,
        margin: Margin,
        bounds: &Aabb,
        (user_data, filter, is_static): (u64, Filter, bool),
    ) -> Result<Id, Error> {
        self.records.reserve(1)?;
        if filter != Filter::DEFAULT {
            self.records.reserve_filters(1)?;
        }
        if self.rebuilds_to_add(1) {
            // Nothing may fail after the rebuild.
            self.reserve_nodes(Self::expected_nodes(self.records.live()) + MAX_HEIGHT)?;
            self.rebuild(Memory::Release)?;
        }
        self.reserve_to_attach(1)?;
        let id = self.records.create(user_data, filter);
        self.moved += 1;
        self.attach(&new_leaf(margin, bounds, id.index(), is_static));
        Ok(id)
    }

    fn add(
        &mut self,
        margin: Margin,
        bodies: &NewBodies,
        mut ids: Output<Id>,
        build: bool,
    ) -> Result<(), Error> {
        self.records.reserve(ids.len())?;
        if bodies
            .filters
            .iter()
            .any(|&filter| filter != Filter::DEFAULT)
        {
            self.records.reserve_filters(ids.len())?;
        }
        if !bodies.groups.is_empty() {
            self.records.reserve_groups(ids.len())?;
        }
        let rebuilds = build || self.rebuilds_to_add(ids.len());
        if rebuilds || self.is_chunk(bodies.boxes) {
            // Bodies that take the place of removed ones are a sign of a steady scene.
            let dead = self.records.extent() as usize - self.records.live();
            let recurs = !build && 2 * dead >= ids.len();
            let memory = if recurs {
                Memory::Keep
            } else {
                Memory::Release
            };
            let built = self.with_workspace(memory, |bvh, workspace| {
                bvh.add_by_building(margin, bodies, &mut ids, rebuilds, workspace)
            });
            // Without the memory to build it apart, a chunk may still fit in one by one.
            if rebuilds || built.is_ok() {
                return built;
            }
        }
        self.reserve_to_attach(ids.len())?;
        for (at, bounds) in bodies.boxes.iter().enumerate() {
            let margin = margin.unless_given(bodies.margins.get(at));
            let is_static = bodies.is_static.get(at) == Some(&true);
            let id = self.enrol(bodies, at);
            ids.set(at, id);
            self.attach(&new_leaf(margin, bounds, id.index(), is_static));
        }
        Ok(())
    }

    /// Builds the new bodies into a chunk, or with `rebuilds`, into a new tree with the others.
    #[inline(never)]
    fn add_by_building(
        &mut self,
        margin: Margin,
        bodies: &NewBodies,
        ids: &mut Output<Id>,
        rebuilds: bool,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        if rebuilds {
            self.gather_leaves(ids.len(), workspace)?;
        } else {
            workspace.start(ids.len())?;
        }
        let first_new = workspace.entries.len();
        for (at, bounds) in bodies.boxes.iter().enumerate() {
            let margin = margin.unless_given(bodies.margins.get(at));
            let is_static = bodies.is_static.get(at) == Some(&true);
            workspace
                .entries
                .push_reserved(new_leaf(margin, bounds, 0, is_static));
        }
        if rebuilds {
            self.prepare_rebuild(workspace)?;
        } else {
            self.plan(&workspace.entries, &mut workspace.plan)?;
            self.reserve_nodes(self.node_count() + workspace.plan.node_count() + MAX_HEIGHT)?;
        }
        for (at, leaf) in workspace.entries[first_new..].iter_mut().enumerate() {
            let id = self.enrol(bodies, at);
            ids.set(at, id);
            leaf.child = id.index();
        }
        if rebuilds {
            self.replace_nodes(workspace);
        } else {
            self.attach_chunk(&workspace.entries, &mut workspace.plan);
        }
        Ok(())
    }

    /// Makes the record of the body at `at`.
    #[inline(always)]
    fn enrol(&mut self, bodies: &NewBodies, at: usize) -> Id {
        let user_data = bodies.user_data.get(at).copied().unwrap_or_default();
        let filter = bodies.filters.get(at).copied().unwrap_or_default();
        let id = self.records.create(user_data, filter);
        if let Some(&group) = bodies.groups.get(at) {
            self.records.set_group(id.index(), group);
        }
        self.moved += 1;
        id
    }
}

#[inline(always)]
fn new_leaf(margin: Margin, bounds: &Aabb, child: u32, is_static: bool) -> Entry {
    Entry {
        bounds: margin.around(bounds),
        child,
        marks: LEAF | MOVED | (DYNAMIC * u32::from(!is_static)),
    }
}
