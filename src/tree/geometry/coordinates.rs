//! The checks on boxes and coordinates.

use super::{corners::Corners, strided::Strided};
use crate::{
    Aabb, Error,
    aabb::greater,
    simd::{Backend, dispatch},
    tree::{
        bad_row::{Refusal, check_rows},
        jobs::JobSystem,
    },
};
use std::sync::atomic::{AtomicBool, Ordering};

/// The largest magnitude of any coordinate. It keeps areas and squared distances finite in `f32`.
pub const MAX_COORDINATE: f32 = 1e18;

impl Aabb {
    /// Overlaps nothing, and changes no union.
    pub(crate) const EMPTY: Self = Self {
        min: [f32::INFINITY; 3],
        max: [f32::NEG_INFINITY; 3],
    };
    const WORLD: Self = Self {
        min: [-MAX_COORDINATE; 3],
        max: [MAX_COORDINATE; 3],
    };

    /// The sum of the three edges. Unlike area and volume, it is 0 only for a point.
    #[inline(always)]
    pub(crate) fn girth(&self) -> f32 {
        (self.max[0] - self.min[0]) + (self.max[1] - self.min[1]) + (self.max[2] - self.min[2])
    }

    #[inline(always)]
    pub(crate) fn longest_edge(&self) -> f32 {
        let edge = |axis: usize| self.max[axis] - self.min[axis];
        greater(greater(edge(0), edge(1)), edge(2))
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<(), Error> {
        let ordered = self.is_ordered();
        if ordered & Self::WORLD.contains(self) {
            Ok(())
        } else if ordered {
            Err(Error::OutOfRange)
        } else {
            Err(Error::InvalidBox)
        }
    }
}

/// As [`Aabb::check`] on each box, without a branch while all are right.
#[inline(always)]
pub(crate) fn check_boxes(
    backend: Backend,
    jobs: JobSystem,
    boxes: Strided<Aabb>,
) -> Result<(), Refusal> {
    if boxes.len() > 1 && are_all_right(backend, jobs, boxes) {
        return Ok(());
    }
    check_rows(boxes.iter(), Aabb::check)
}

fn are_all_right(backend: Backend, jobs: JobSystem, boxes: Strided<Aabb>) -> bool {
    let all_right = AtomicBool::new(true);
    jobs.for_ranges(boxes.len(), &|rows| {
        let right = dispatch!(backend, |simd| {
            let world = Corners::load(simd, &Aabb::WORLD);
            let mut right = world.min.le(world.max);
            for bounds in rows.map_while(|row| boxes.get(row)) {
                let Corners { min, max } = Corners::load(simd, bounds);
                right = right & (world.min.le(min) & min.le(max) & max.le(world.max));
            }
            right.bits()
        });
        if right & 7 != 7 {
            all_right.store(false, Ordering::Relaxed);
        }
    });
    all_right.into_inner()
}

/// Checks numbers that are not a box: points, directions, radii and planes.
#[inline(always)]
pub(crate) fn check_coordinates(values: &[f32]) -> Result<(), Error> {
    if values.iter().all(|value| value.abs() <= MAX_COORDINATE) {
        Ok(())
    } else if values.iter().all(|value| value.is_finite()) {
        Err(Error::OutOfRange)
    } else {
        Err(Error::NotFinite)
    }
}

/// Checks how far a search may reach, which may be infinite.
#[inline(always)]
pub(crate) fn check_distance(distance: f32) -> Result<(), Error> {
    if distance >= 0.0 {
        Ok(())
    } else if distance.is_nan() {
        Err(Error::NotFinite)
    } else {
        Err(Error::InvalidArgument)
    }
}
