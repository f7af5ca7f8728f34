//! Imported animations.

use crate::ffi::c_types::c_char;
use crate::ffi::sized::Growable;
use crate::ffi::{bxb_matrix, bxb_transform};

/// What a mesh's vertices are bound to, as `bxb_skeleton_options` takes it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_skin {
    /// It may be empty, but is never null.
    pub name: *const c_char,
    /// The joint of each skinning matrix, in the order that the vertices' indices count in.
    pub joints: *const u32,
    /// One for each of `joints`. Null, with a warning, when they could not be read.
    pub inverse_binds: *const bxb_matrix,
    /// The length of both arrays.
    pub joint_count: usize,
}

/// A skeleton's local transforms at a fixed rate; sample `i` is at `i / sample_rate` seconds. Set
/// `size` first. The pointers live as long as the `bxb_import`, and an empty array is null.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_animation {
    /// Your `sizeof(bxb_animation)`.
    pub size: u32,
    /// 0 when the file animates only morph weights.
    pub joint_count: u32,
    /// At least 1.
    pub sample_count: u32,
    /// The number of morph weights.
    pub scalar_count: u32,
    /// Samples a second.
    pub sample_rate: f64,
    /// The length of one unit of these translations, or 0 for Biovision, which does not state it.
    pub meters_per_unit: f64,
    /// A glTF animation's name, an FBX take's, or a Biovision file's stem. It may be empty, but is
    /// never null.
    pub name: *const c_char,
    /// One for each joint. They may repeat.
    pub joint_names: *const *const c_char,
    /// Each joint's parent, which comes before it, or -1 for a root.
    pub parents: *const i32,
    /// Every joint of sample 0, then of sample 1, and so on. Rotations have unit length.
    pub poses: *const bxb_transform,
    /// For each joint, the `BXB_STEP_` bits of the tracks that the file holds from key to key.
    pub stepped: *const u8,
    /// Each joint's transform when nothing animates it.
    pub rest_pose: *const bxb_transform,
    /// One for each morph weight, as "node/target".
    pub scalar_names: *const *const c_char,
    /// Every morph weight of sample 0, then of sample 1, and so on.
    pub scalars: *const f32,
    /// For each morph weight, 1 when the file holds it from key to key, otherwise 0.
    pub stepped_scalars: *const u8,
    /// Unused.
    pub reserved: usize,
    /// The file's skins, in its order.
    pub skins: *const bxb_skin,
    /// A sentence for each thing that was irregular, left out or guessed.
    pub warnings: *const *const c_char,
    /// The length of `skins`.
    pub skin_count: u32,
    /// The length of `warnings`.
    pub warning_count: u32,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and raw pointers.
unsafe impl Growable for bxb_animation {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, reserved);
}
