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
    /// The smallest box that contains both.
    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: from_fn(|axis| lesser(self.min[axis], other.min[axis])),
            max: from_fn(|axis| greater(self.max[axis], other.max[axis])),
        }
    }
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
