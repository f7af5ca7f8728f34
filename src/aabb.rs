//! The box that the tree holds and that clip bounds return.

use std::array::from_fn;

/// A closed axis-aligned box.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    /// The corner with the smallest x, y and z.
    pub min: [f32; 3],
    /// The corner with the largest x, y and z.
    pub max: [f32; 3],
}

impl Aabb {
    /// A box from two corners, given as arrays or as types that convert to them, such as glam's.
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
    pub(crate) fn volume(&self) -> f64 {
        let [x, y, z] = self.extents();
        x * y * z
    }

    #[inline]
    fn extents(&self) -> [f64; 3] {
        from_fn(|axis| f64::from(self.max[axis]) - f64::from(self.min[axis]))
    }

    /// Whether no minimum exceeds its maximum, and nothing is NaN.
    #[inline(always)]
    pub(crate) fn is_ordered(&self) -> bool {
        all_at_most(self.min, self.max)
    }

    /// The smallest box that contains both.
    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: from_fn(|axis| lesser(self.min[axis], other.min[axis])),
            max: from_fn(|axis| greater(self.max[axis], other.max[axis])),
        }
    }
}

#[inline(always)]
fn all_at_most(a: [f32; 3], b: [f32; 3]) -> bool {
    (a[0] <= b[0]) & (a[1] <= b[1]) & (a[2] <= b[2])
}

// `f32::min` and `f32::max` may pick either zero, so their bits can differ by target.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
