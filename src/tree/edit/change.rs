//! Changing and removing bodies.

use crate::{
    Error,
    tree::{
        bodies::{Filter, Id, Location},
        handle::{Tree, on_layout},
        nodes::{Bvh, DYNAMIC, Edits, MOVED, Memory, TRACKED, Width},
    },
};

impl Tree {
    /// Removes a body. Its id is refused from now on.
    pub fn remove(&mut self, id: Id) -> Result<(), Error> {
        on_layout!(&mut self.bvh, |bvh| bvh.remove(bvh.records.locate(id)?));
        self.after_edits(1);
        Ok(())
    }

    /// Removes many bodies.
    pub fn remove_batch(&mut self, ids: &[Id]) -> Result<(), Error> {
        self.check_ids(ids, ids.len())?;
        on_layout!(&mut self.bvh, |bvh| {
            for (at, id) in ids.iter().enumerate() {
                bvh.prefetch_ahead(ids, at);
                bvh.remove(bvh.records.location(id.index()));
            }
        });
        self.after_edits(ids.len());
        Ok(())
    }

    /// Removes every body, and keeps the memory for the next ones. Kept pairs end at the next update.
    pub fn clear(&mut self) {
        on_layout!(&mut self.bvh, |bvh| bvh.clear());
    }

    /// Rebuilds the nodes from scratch. This changes speed and the order of results, nothing else.
    pub fn optimize(&mut self) -> Result<(), Error> {
        on_layout!(&mut self.bvh, |bvh| bvh.rebuild(Memory::Release))
    }

    /// Gives each body the user data at its position.
    pub fn set_user_data(&mut self, ids: &[Id], user_data: &[u64]) -> Result<(), Error> {
        self.check_ids(ids, user_data.len())?;
        on_layout!(&mut self.bvh, |bvh| {
            for (id, &value) in ids.iter().zip(user_data) {
                bvh.records.set_user_data(id.index(), value);
            }
        });
        Ok(())
    }

    /// Gives each body the filter at its position, and marks it as moved.
    pub fn set_filters(&mut self, ids: &[Id], filters: &[Filter]) -> Result<(), Error> {
        self.forget_bad_row();
        on_layout!(&mut self.bvh, |bvh| bvh.records.reserve_filters(0))?;
        self.change_marks(ids, filters.len(), &|_, marks| marks)?;
        on_layout!(&mut self.bvh, |bvh| {
            for (id, &filter) in ids.iter().zip(filters) {
                if filter == bvh.records.filter(id.index()) {
                    continue;
                }
                self.kept.forget_past(id.index());
                bvh.records.set_filter(id.index(), filter);
                bvh.refresh_filters(bvh.records.location(id.index()).node());
            }
        });
        Ok(())
    }

    /// Gives each body the group at its position, and marks it as moved. Two bodies with the same
    /// group never pair, in one tree or between two, unless that group is 0.
    pub fn set_groups(&mut self, ids: &[Id], groups: &[u64]) -> Result<(), Error> {
        self.forget_bad_row();
        on_layout!(&mut self.bvh, |bvh| bvh.records.reserve_groups(0))?;
        self.change_marks(ids, groups.len(), &|_, marks| marks)?;
        on_layout!(&mut self.bvh, |bvh| {
            for (id, &group) in ids.iter().zip(groups) {
                if group != bvh.records.group(id.index()) {
                    self.kept.forget_past(id.index());
                    bvh.records.set_group(id.index(), group);
                }
            }
        });
        Ok(())
    }

    /// Makes each body static or not, and marks it as moved.
    pub fn set_static(&mut self, ids: &[Id], is_static: &[bool]) -> Result<(), Error> {
        self.change_marks(ids, is_static.len(), &|at, marks| {
            (marks & !DYNAMIC) | (DYNAMIC * u32::from(!is_static[at]))
        })
    }

    /// Marks bodies as moved, so that the next search for moved pairs reports theirs.
    pub fn touch(&mut self, ids: &[Id]) -> Result<(), Error> {
        self.change_marks(ids, ids.len(), &|_, marks| marks)
    }

    fn change_marks(
        &mut self,
        ids: &[Id],
        values: usize,
        change: &dyn Fn(usize, u32) -> u32,
    ) -> Result<(), Error> {
        self.check_ids(ids, values)?;
        on_layout!(&mut self.bvh, |bvh| {
            for (at, id) in ids.iter().enumerate() {
                let location = bvh.records.location(id.index());
                let before = bvh.entry(location).marks;
                let marks = change(at, before);
                if marks != before {
                    self.kept.forget_past(id.index());
                }
                bvh.set_marks(location, marks | MOVED);
            }
        });
        Ok(())
    }

    /// Checks that each id lives, comes once, and has one of so many `values`.
    fn check_ids(&mut self, ids: &[Id], values: usize) -> Result<(), Error> {
        self.bad_row.note(if ids.len() == values {
            on_layout!(&mut self.bvh, |bvh| bvh.records.check_batch(ids))
        } else {
            Err(Error::InvalidArgument.into())
        })
    }
}

impl<W: Width> Bvh<W>
where
    Self: Edits,
{
    #[inline(always)]
    fn remove(&mut self, location: Location) {
        self.prefetch_node(location.node());
        let leaf = self.entry(location);
        self.detach(location);
        self.moved -= usize::from(leaf.marks & MOVED != 0);
        self.records.destroy(leaf.child, leaf.marks & TRACKED != 0);
    }

    fn clear(&mut self) {
        for index in (0..self.records.extent()).rev() {
            if self.records.is_live(index) {
                let marks = self.entry(self.records.location(index)).marks;
                self.records.destroy(index, marks & TRACKED != 0);
            }
        }
        self.free_all_nodes();
        self.root = self.new_node();
        self.moved = 0;
        self.note_rebuilt(None);
    }
}
