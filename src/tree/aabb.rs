//! The axis-aligned box, and the checks on coordinates.

pub use crate::Aabb;
use crate::Error;
pub(super) use crate::aabb::{greater, lesser};
use std::array::from_fn;

/// The largest magnitude of any coordinate. It keeps areas and squared distances finite in `f32`.
pub const MAX_COORDINATE: f32 = 1e18;

#[inline(always)]
fn all_at_most(a: [f32; 3], b: [f32; 3]) -> bool {
    (a[0] <= b[0]) & (a[1] <= b[1]) & (a[2] <= b[2])
}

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

    /// A box from two corners, given as arrays or as `glam::Vec3`.
    pub fn new(min: impl Into<[f32; 3]>, max: impl Into<[f32; 3]>) -> Self {
        Self {
            min: min.into(),
            max: max.into(),
        }
    }

    /// Whether the boxes share a point.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        all_at_most(self.min, other.max) & all_at_most(other.min, self.max)
    }

    /// Whether every point of `other` is in this box.
    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        all_at_most(self.min, other.min) & all_at_most(other.max, self.max)
    }

    /// The area of all six faces.
    #[inline]
    pub fn surface_area(&self) -> f64 {
        let [x, y, z] = self.extents();
        2.0 * (x * y + y * z + z * x)
    }

    #[inline]
    pub(super) fn volume(&self) -> f64 {
        let [x, y, z] = self.extents();
        x * y * z
    }

    #[inline]
    fn extents(&self) -> [f64; 3] {
        from_fn(|axis| f64::from(self.max[axis]) - f64::from(self.min[axis]))
    }

    #[inline(always)]
    pub(super) fn check(&self) -> Result<(), Error> {
        let ordered = all_at_most(self.min, self.max);
        if ordered & Self::WORLD.contains(self) {
            Ok(())
        } else if ordered {
            Err(Error::OutOfRange)
        } else {
            Err(Error::InvalidBox)
        }
    }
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
