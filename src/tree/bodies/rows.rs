//! The rows of a batch of moves.

use super::body::Id;
use crate::{
    Aabb, Error,
    simd::{Backend, Simd},
    tree::{
        bad_row::{Refusal, check_rows},
        geometry::{Corners, Margin, Strided, check_boxes, check_coordinates, check_margins},
        jobs::JobSystem,
    },
};

/// A batch of moves. Each array after `boxes` is as long as `ids`, or empty for the default.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Moves<'a> {
    /// The bodies, none of them twice.
    pub ids: &'a [Id],
    /// A new box for each.
    pub boxes: Strided<'a, Aabb>,
    /// Each stretches its stored box along the expected motion. The default is none.
    pub displacements: Strided<'a, [f32; 3]>,
    /// Each is used for this move in place of the tree's margin, which is the default.
    pub margins: &'a [f32],
}

impl<'a> Moves<'a> {
    /// Moves to these boxes, with the defaults for the rest.
    pub fn new(ids: &'a [Id], boxes: impl Into<Strided<'a, Aabb>>) -> Self {
        Self {
            ids,
            boxes: boxes.into(),
            displacements: Strided::default(),
            margins: &[],
        }
    }

    /// Checks all but the ids. `outputs` is the length of the optional array of results.
    pub(crate) fn check(
        &self,
        backend: Backend,
        jobs: JobSystem,
        outputs: usize,
    ) -> Result<(), Refusal> {
        let (count, optional) = (
            self.ids.len(),
            [self.displacements.len(), self.margins.len(), outputs],
        );
        if self.boxes.len() != count || optional.iter().any(|&len| len != 0 && len != count) {
            return Err(Error::InvalidArgument.into());
        }
        check_boxes(backend, jobs, self.boxes)?;
        check_rows(self.displacements.iter(), |values| {
            check_coordinates(values)
        })?;
        check_margins(self.margins)
    }

    /// The box to store after the move in `row`, unless the one that is `stored` will still do.
    #[inline(always)]
    pub(crate) fn replacement<S: Simd>(
        &self,
        simd: S,
        row: usize,
        usual: Margin,
        stored: &Aabb,
    ) -> Option<Corners<S>> {
        let margin = usual.unless_given(self.margins.get(row));
        margin.replace(
            simd,
            stored,
            self.boxes.get(row)?,
            self.displacements.get(row),
        )
    }
}
