//! Moving bodies.

use crate::{
    Aabb, Error,
    memory::Output,
    simd::dispatch,
    tree::{
        bodies::{Id, Moves},
        geometry::{Margin, Strided, check_coordinates},
        handle::{Tree, on_layout},
        nodes::Edits,
    },
};

impl Tree {
    /// Gives a body a new box. A `displacement` stretches the stored box along the expected motion.
    ///
    /// With a margin, nothing happens while the box stays inside the stored one, unless that has
    /// become several margins too large. Otherwise the body is marked as moved.
    #[inline]
    pub fn move_body(
        &mut self,
        id: Id,
        bounds: &Aabb,
        displacement: Option<&[f32; 3]>,
    ) -> Result<(), Error> {
        self.move_body_with(id, bounds, displacement, None)
            .map(drop)
    }

    /// As [`Self::move_body`], with a `margin` for this move in place of the tree's. It returns
    /// whether the stored box was replaced, and so whether this move marked the body.
    pub fn move_body_with(
        &mut self,
        id: Id,
        bounds: &Aabb,
        displacement: Option<&[f32; 3]>,
        margin: Option<f32>,
    ) -> Result<bool, Error> {
        bounds.check()?;
        displacement.map_or(Ok(()), |values| check_coordinates(values))?;
        let margin = margin.map_or(Ok(self.margin), Margin::new)?;
        let is_replaced = on_layout!(&mut self.bvh, |bvh| {
            let location = bvh.records.locate(id)?;
            dispatch!(bvh.backend, |simd| {
                let stored = bvh.entry(location).bounds;
                let Some(fresh) = margin.replace(simd, &stored, bounds, displacement) else {
                    return false;
                };
                bvh.relocate(simd, location, fresh);
                true
            })
        });
        self.after_edits(1);
        Ok(is_replaced)
    }

    /// Moves many bodies, much faster than one by one. `displacements` may be empty.
    pub fn move_batch(
        &mut self,
        ids: &[Id],
        boxes: Strided<Aabb>,
        displacements: Strided<[f32; 3]>,
    ) -> Result<(), Error> {
        self.move_batch_with(
            &Moves {
                displacements,
                ..Moves::new(ids, boxes)
            },
            &mut [],
        )
    }

    /// As [`Self::move_batch`], with margins. Unless `replaced` is empty, it gets for each move
    /// whether the stored box was replaced.
    pub fn move_batch_with(&mut self, moves: &Moves, replaced: &mut [bool]) -> Result<(), Error> {
        self.move_batch_into(moves, replaced.into())
    }

    pub(crate) fn move_batch_into(
        &mut self,
        moves: &Moves,
        mut replaced: Output<bool>,
    ) -> Result<(), Error> {
        on_layout!(&mut self.bvh, |bvh| {
            self.bad_row
                .note(moves.check(bvh.backend, bvh.jobs, replaced.len()))?;
            self.bad_row
                .note(bvh.move_batch(moves, self.margin, &mut replaced))?;
        });
        self.after_edits(moves.ids.len());
        Ok(())
    }
}
