//! Moving, changing and removing bodies.

use super::{
    Aabb, Filter, Id, Strided, Tree,
    coordinates::{check_boxes, check_coordinates},
    hierarchy::{Hierarchy, Shape},
    margin::Margin,
    node::{DYNAMIC, Location, MOVED, TRACKED, Width},
    on_layout,
};
use crate::{
    Error,
    simd::{Simd, dispatch},
};

/// How many bodies ahead a batch fetches nodes: enough to hide a miss in the last cache.
const PREFETCH_DISTANCE: usize = 8;

impl Tree {
    /// Gives a body a new box. A `displacement` stretches the stored box along the expected motion.
    ///
    /// With a margin, nothing happens while the box stays inside the stored one, unless that has
    /// become several margins too large. Otherwise the body is marked as moved.
    pub fn move_body(
        &mut self,
        id: Id,
        bounds: &Aabb,
        displacement: Option<&[f32; 3]>,
    ) -> Result<(), Error> {
        bounds.check()?;
        displacement.map_or(Ok(()), |values| check_coordinates(values))?;
        on_layout!(&mut self.hierarchy, |hierarchy| {
            let location = hierarchy.records.locate(id)?;
            let stored = hierarchy.entry(location).bounds;
            let fresh = dispatch!(hierarchy.backend, |simd| self.margin.replace(
                simd,
                &stored,
                bounds,
                displacement
            ));
            if let Some(fresh) = fresh {
                hierarchy.relocate(location, &fresh);
                hierarchy.keep_up();
            }
        });
        Ok(())
    }

    /// Moves many bodies, much faster than one by one. `displacements` may be empty.
    pub fn move_batch(
        &mut self,
        ids: &[Id],
        boxes: Strided<Aabb>,
        displacements: Strided<[f32; 3]>,
    ) -> Result<(), Error> {
        check_lengths(ids, boxes.len())?;
        if !displacements.is_empty() {
            check_lengths(ids, displacements.len())?;
        }
        check_boxes(self.backend(), boxes)?;
        for displacement in displacements.iter() {
            check_coordinates(displacement)?;
        }
        on_layout!(&mut self.hierarchy, |hierarchy| {
            hierarchy.records.check_batch(ids)?;
            dispatch!(hierarchy.backend, |simd| hierarchy.move_all(
                simd,
                self.margin,
                ids,
                boxes,
                displacements
            ));
            hierarchy.finish_batch();
            hierarchy.keep_up();
        });
        Ok(())
    }

    /// Removes a body. Its id is refused from now on.
    pub fn remove(&mut self, id: Id) -> Result<(), Error> {
        on_layout!(&mut self.hierarchy, |hierarchy| {
            hierarchy.remove(hierarchy.records.locate(id)?);
            hierarchy.keep_up();
        });
        Ok(())
    }

    /// Removes many bodies.
    pub fn remove_batch(&mut self, ids: &[Id]) -> Result<(), Error> {
        on_layout!(&mut self.hierarchy, |hierarchy| {
            hierarchy.records.check_batch(ids)?;
            for (at, id) in ids.iter().enumerate() {
                hierarchy.prefetch_ahead(ids, at);
                hierarchy.remove(hierarchy.records.location(id.index()));
            }
            hierarchy.keep_up();
        });
        Ok(())
    }

    /// Removes every body and keeps the memory. Kept pairs end at the next update.
    pub fn clear(&mut self) {
        on_layout!(&mut self.hierarchy, |hierarchy| hierarchy.clear());
    }

    /// Rebuilds the nodes from scratch. This changes speed and the order of results, nothing else.
    pub fn optimize(&mut self) -> Result<(), Error> {
        on_layout!(&mut self.hierarchy, |hierarchy| hierarchy.rebuild())
    }

    /// Gives each body the user data at its position.
    pub fn set_user_data(&mut self, ids: &[Id], user_data: &[u64]) -> Result<(), Error> {
        check_lengths(ids, user_data.len())?;
        on_layout!(&mut self.hierarchy, |hierarchy| {
            hierarchy.records.check_batch(ids)?;
            for (id, &value) in ids.iter().zip(user_data) {
                hierarchy.records.table[id.index() as usize].user_data = value;
            }
        });
        Ok(())
    }

    /// Gives each body the filter at its position, and marks it as moved.
    pub fn set_filters(&mut self, ids: &[Id], filters: &[Filter]) -> Result<(), Error> {
        check_lengths(ids, filters.len())?;
        self.touch(ids)?;
        on_layout!(&mut self.hierarchy, |hierarchy| {
            for (id, &filter) in ids.iter().zip(filters) {
                hierarchy.records.set_filter(id.index(), filter);
                hierarchy.refresh_filters(hierarchy.records.location(id.index()).node());
            }
        });
        Ok(())
    }

    /// Makes each body static or not, and marks it as moved.
    pub fn set_static(&mut self, ids: &[Id], is_static: &[bool]) -> Result<(), Error> {
        check_lengths(ids, is_static.len())?;
        self.change_marks(ids, &|at, marks| {
            (marks & !DYNAMIC) | (DYNAMIC * u32::from(!is_static[at]))
        })
    }

    /// Marks bodies as moved, so that the next search for moved pairs reports theirs.
    pub fn touch(&mut self, ids: &[Id]) -> Result<(), Error> {
        self.change_marks(ids, &|_, marks| marks)
    }

    fn change_marks(
        &mut self,
        ids: &[Id],
        change: &dyn Fn(usize, u32) -> u32,
    ) -> Result<(), Error> {
        on_layout!(&mut self.hierarchy, |hierarchy| {
            hierarchy.records.check_batch(ids)?;
            for (at, id) in ids.iter().enumerate() {
                let location = hierarchy.records.location(id.index());
                let marks = change(at, hierarchy.entry(location).marks);
                hierarchy.set_marks(location, marks | MOVED);
            }
        });
        Ok(())
    }
}

fn check_lengths(ids: &[Id], values: usize) -> Result<(), Error> {
    if ids.len() != values {
        return Err(Error::InvalidArgument);
    }
    Ok(())
}

impl<W: Width> Hierarchy<W>
where
    Self: Shape,
{
    #[inline(always)]
    fn move_all<S: Simd>(
        &mut self,
        simd: S,
        margin: Margin,
        ids: &[Id],
        boxes: Strided<Aabb>,
        displacements: Strided<[f32; 3]>,
    ) {
        for (at, id) in ids.iter().enumerate() {
            let Some(bounds) = boxes.get(at) else { break };
            self.prefetch_ahead(ids, at);
            let location = self.records.location(id.index());
            let stored = self.entry(location).bounds;
            if let Some(fresh) = margin.replace(simd, &stored, bounds, displacements.get(at)) {
                self.relocate_in_batch(location, &fresh);
            }
        }
    }

    #[inline(always)]
    fn prefetch_ahead(&self, ids: &[Id], at: usize) {
        if let Some(id) = ids.get(at + PREFETCH_DISTANCE) {
            self.prefetch_node(self.records.location(id.index()).node());
        }
    }

    #[inline(always)]
    fn remove(&mut self, location: Location) {
        self.prefetch_node(location.node());
        let leaf = self.entry(location);
        self.detach(location);
        self.moved -= usize::from(leaf.marks & MOVED != 0);
        self.records.destroy(leaf.child, leaf.marks & TRACKED != 0);
    }

    fn clear(&mut self) {
        for index in (0..self.records.table.len() as u32).rev() {
            if self.records.table[index as usize].is_live() {
                let marks = self.entry(self.records.location(index)).marks;
                self.records.destroy(index, marks & TRACKED != 0);
            }
        }
        self.free_all_nodes();
        self.root = self.new_node();
        self.moved = 0;
        self.note_rebuilt();
    }
}
