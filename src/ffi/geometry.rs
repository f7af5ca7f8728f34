//! Boxes, transforms and matrices.

use crate::{Aabb, Transform, clip::pose::Matrix};

/// A closed axis-aligned box. One with a NaN, or with `min > max`, is `BXB_ERROR_INVALID_BOX`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_box {
    /// The smallest x, y and z.
    pub min: [f32; 3],
    /// The largest x, y and z.
    pub max: [f32; 3],
}

impl From<Aabb> for bxb_box {
    fn from(Aabb { min, max }: Aabb) -> Self {
        Self { min, max }
    }
}

/// A joint's transform. A point `p` maps to `translation + rotation * (scale * p)`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct bxb_transform {
    /// A quaternion in the order x, y, z, w.
    pub rotation: [f32; 4],
    /// In your unit of length.
    pub translation: [f32; 3],
    /// Zero, negative and unequal factors are allowed.
    pub scale: [f32; 3],
}

/// An affine map: `p` goes to `translation + axes[0] * p.x + axes[1] * p.y + axes[2] * p.z`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_matrix {
    /// Where the unit x, y and z axes point.
    pub axes: [[f32; 3]; 3],
    /// Where the origin goes.
    pub translation: [f32; 3],
}

// Pointers to each are cast to pointers to its twin.
const _: () = {
    assert!(size_of::<bxb_box>() == size_of::<Aabb>());
    assert!(size_of::<bxb_transform>() == size_of::<Transform>());
    assert!(size_of::<bxb_matrix>() == size_of::<Matrix>());
};
