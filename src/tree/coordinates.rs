//! The checks on boxes and coordinates.

use super::{Strided, corners::Corners};
use crate::{
    Aabb, Error,
    simd::{Backend, dispatch},
};

/// The largest magnitude of any coordinate. It keeps areas and squared distances finite in `f32`.
pub const MAX_COORDINATE: f32 = 1e18;

impl Aabb {
    /// Overlaps nothing, and changes no union.
    pub(super) const EMPTY: Self = Self {
        min: [f32::INFINITY; 3],
        max: [f32::NEG_INFINITY; 3],
    };
    const WORLD: Self = Self {
        min: [-MAX_COORDINATE; 3],
        max: [MAX_COORDINATE; 3],
    };

    #[inline(always)]
    pub(super) fn check(&self) -> Result<(), Error> {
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
pub(super) fn check_boxes(backend: Backend, boxes: Strided<Aabb>) -> Result<(), Error> {
    let all_right = boxes.len() > 1
        && dispatch!(backend, |simd| {
            let world = Corners::load(simd, &Aabb::WORLD);
            let mut right = world.min.le(world.max);
            for bounds in boxes.iter() {
                let Corners { min, max } = Corners::load(simd, bounds);
                right = right & (world.min.le(min) & min.le(max) & max.le(world.max));
            }
            right.bits() & 7 == 7
        });
    if all_right {
        return Ok(());
    }
    boxes.iter().try_for_each(Aabb::check)
}

/// Checks numbers that are not a box: points, directions, radii and planes.
#[inline(always)]
pub(super) fn check_coordinates(values: &[f32]) -> Result<(), Error> {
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
pub(super) fn check_reach(reach: f32) -> Result<(), Error> {
    if reach >= 0.0 {
        Ok(())
    } else if reach.is_nan() {
        Err(Error::NotFinite)
    } else {
        Err(Error::InvalidArgument)
    }
}
