//! One box in two four-lane vectors, for the edits that handle boxes one at a time.

use crate::{
    Aabb,
    simd::{F4, Simd, order},
};

/// The fourth lanes are unspecified.
pub(crate) struct Corners<S: Simd> {
    pub(crate) min: F4<S>,
    pub(crate) max: F4<S>,
}

impl<S: Simd> Clone for Corners<S> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Simd> Copy for Corners<S> {}

#[inline(always)]
pub(crate) fn vector<S: Simd>(simd: S, [x, y, z]: [f32; 3]) -> F4<S> {
    simd.load4(&[x, y, z, 0.0])
}

/// The first three lanes as they are, and turned by one place and by two.
#[inline(always)]
pub(crate) fn turns<S: Simd>(lanes: F4<S>) -> [F4<S>; 3] {
    [
        lanes,
        lanes.shuffle::<{ order(1, 2, 0, 0) }>(lanes),
        lanes.shuffle::<{ order(2, 0, 1, 1) }>(lanes),
    ]
}

#[inline(always)]
fn all_three<S: Simd>(mask: F4<S>) -> bool {
    mask.bits() & 7 == 7
}

impl<S: Simd> Corners<S> {
    /// For a box in memory, which two overlapping loads cover.
    #[inline(always)]
    pub(crate) fn load(simd: S, bounds: &Aabb) -> Self {
        // SAFETY: a box is `repr(C)`, and holds six floats and nothing else.
        let floats: &[f32; 6] = unsafe { &*std::ptr::from_ref(bounds).cast() };
        let last_four = simd.load4(floats.last_chunk().expect("there are six"));
        Self {
            min: simd.load4(floats.first_chunk().expect("there are six")),
            max: last_four.shuffle::<{ order(1, 2, 3, 3) }>(last_four),
        }
    }

    /// For a box whose numbers lie apart.
    #[inline(always)]
    pub(crate) fn gather(simd: S, bounds: &Aabb) -> Self {
        Self {
            min: vector(simd, bounds.min),
            max: vector(simd, bounds.max),
        }
    }

    #[inline(always)]
    pub(crate) fn to_aabb(self) -> Aabb {
        let ([x, y, z, _], [far_x, far_y, far_z, _]) = (self.min.to_array(), self.max.to_array());
        Aabb::new([x, y, z], [far_x, far_y, far_z])
    }

    #[inline(always)]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The part inside `other`, which is inverted if there is none.
    #[inline(always)]
    pub(crate) fn within(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    #[inline(always)]
    pub(crate) fn edges(self) -> F4<S> {
        self.max - self.min
    }

    /// As [`Aabb::girth`].
    #[inline(always)]
    pub(crate) fn girth(self) -> f32 {
        let [x, y, z] = turns::<S>(self.edges());
        (x + y + z).to_array()[0]
    }

    #[inline(always)]
    pub(crate) fn inflate(self, by: f32) -> Self {
        Self {
            min: self.min - by,
            max: self.max + by,
        }
    }

    #[inline(always)]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        all_three::<S>(self.min.le(other.max) & other.min.le(self.max))
    }

    #[inline(always)]
    pub(crate) fn contains(self, other: Self) -> bool {
        all_three::<S>(self.min.le(other.min) & other.max.le(self.max))
    }
}
