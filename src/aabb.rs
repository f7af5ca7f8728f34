//! The box that the tree holds and that clip bounds return.

/// A closed axis-aligned box.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    /// The corner with the smallest x, y and z.
    pub min: [f32; 3],
    /// The corner with the largest x, y and z.
    pub max: [f32; 3],
}
