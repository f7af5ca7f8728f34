//! Moving bodies.

use crate::{
    Aabb, Error,
    memory::Output,
    simd::{Simd, dispatch},
    tree::{
        bodies::{Id, Moves},
        geometry::{Margin, Strided, check_coordinates},
        handle::{Tree, on_layout},
        nodes::{Bvh, Shape, Width},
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
        on_layout!(&mut self.bvh, |bvh| {
            let location = bvh.records.locate(id)?;
            let is_replaced = dispatch!(bvh.backend, |simd| {
                let stored = bvh.entry(location).bounds;
                let Some(fresh) = margin.replace(simd, &stored, bounds, displacement) else {
                    return false;
                };
                bvh.relocate(simd, location, fresh);
                true
            });
            bvh.keep_up();
            Ok(is_replaced)
        })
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
            if !bvh.sweep_batch(moves, self.margin, &mut replaced) {
                self.bad_row.note(bvh.records.check_batch(moves.ids))?;
                bvh.start_batch();
                dispatch!(bvh.backend, |simd| bvh.move_each(
                    simd,
                    moves,
                    self.margin,
                    &mut replaced
                ));
                bvh.finish_batch(moves.ids.len());
            }
            bvh.keep_up();
        });
        Ok(())
    }
}

impl<W: Width> Bvh<W>
where
    Self: Shape,
{
    #[inline(always)]
    fn move_each<S: Simd>(
        &mut self,
        simd: S,
        moves: &Moves,
        margin: Margin,
        replaced: &mut Output<bool>,
    ) {
        for (row, id) in moves.ids.iter().enumerate() {
            self.prefetch_ahead(moves.ids, row);
            let location = self.records.location(id.index());
            let fresh = moves.replacement(simd, row, margin, &self.entry(location).bounds);
            if row < replaced.len() {
                replaced.set(row, fresh.is_some());
            }
            if let Some(fresh) = fresh {
                self.relocate_in_batch(simd, location, fresh);
            }
        }
    }
}
