//! The range of a track's values.

use crate::clip::math::algebra::Vec3;
use crate::simd::{F8, Lanes, Register, Simd};

/// The smallest and largest of many vectors.
#[derive(Clone, Copy)]
pub(super) struct Extent<T> {
    pub low: [T; 3],
    pub high: [T; 3],
}

impl<R: Register> Extent<Lanes<R>> {
    #[inline(always)]
    pub fn empty(like: Lanes<R>) -> Self {
        Self {
            low: [like.constant(f32::INFINITY); 3],
            high: [like.constant(f32::NEG_INFINITY); 3],
        }
    }

    #[inline(always)]
    pub fn include(&mut self, vector: Vec3<Lanes<R>>) {
        for axis in 0..3 {
            self.low[axis] = self.low[axis].min(vector.0[axis]);
            self.high[axis] = self.high[axis].max(vector.0[axis]);
        }
    }
}

impl Extent<f32> {
    #[inline(always)]
    pub fn over_lanes<S: Simd>(simd: S, lanes: Extent<F8<S>>) -> Self {
        let mut extent = Self {
            low: [0.0; 3],
            high: [0.0; 3],
        };
        for axis in 0..3 {
            (extent.low[axis], extent.high[axis]) = (
                simd.smallest(lanes.low[axis]),
                simd.largest(lanes.high[axis]),
            );
        }
        extent
    }

    /// Exact on an axis that does not vary.
    pub fn middle(&self) -> Vec3<f32> {
        Vec3(self.low) + self.half_size()
    }

    pub fn half_size(&self) -> Vec3<f32> {
        Vec3(self.high).scaled(0.5) - Vec3(self.low).scaled(0.5)
    }

    /// The furthest from zero on each axis.
    pub fn magnitudes(&self) -> [f32; 3] {
        [0, 1, 2].map(|axis| self.low[axis].abs().max(self.high[axis].abs()))
    }
}
