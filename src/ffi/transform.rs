//! The transform that clips and file readers share.

use crate::Transform;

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

// Pointers to one are cast to pointers to the other.
const _: () = assert!(size_of::<bxb_transform>() == size_of::<Transform>());

/// In a joint's stepped bits: the rotation holds each sample until the next.
pub const BXB_STEP_ROTATION: u8 = 1;
/// In a joint's stepped bits: the translation holds each sample until the next.
pub const BXB_STEP_TRANSLATION: u8 = 2;
/// In a joint's stepped bits: the scale holds each sample until the next.
pub const BXB_STEP_SCALE: u8 = 4;
