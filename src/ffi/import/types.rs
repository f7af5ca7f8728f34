//! Imported animations.

use crate::ffi::c_types::c_char;
use crate::ffi::clip::{bxb_axes, bxb_looping, bxb_promise, bxb_skin};
use crate::ffi::sized::Growable;
use crate::ffi::{bxb_box, bxb_transform};

/// A skeleton's local transforms at a fixed rate; sample `i` is at `i / sample_rate` seconds. Set
/// `size` first. The pointers live as long as the `bxb_import`, and an empty array is null.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_animation {
    /// Your `sizeof(bxb_animation)`.
    pub size: u32,
    /// 0 when the file animates only scalar tracks.
    pub joint_count: u32,
    /// At least 1.
    pub sample_count: u32,
    /// The number of scalar tracks: morph weights, and then the other numbers that change.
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
    /// One for each scalar track, as "node/target" or "node/property".
    pub scalar_names: *const *const c_char,
    /// Every scalar of sample 0, then of sample 1, and so on.
    pub scalars: *const f32,
    /// For each scalar track, 1 when the file holds it from key to key, otherwise 0.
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
    /// Null, or laid out as `poses` are: the `BXB_STEP_` bits of the tracks that hold this sample
    /// and then jump to the next.
    pub cuts: *const u8,
    /// Null, or a flag for the same, laid out as `scalars` are.
    pub scalar_cuts: *const u8,
    /// For each joint, a box in its own space round the vertices that it carries, or a box of
    /// zeros. Null when no joint carries any.
    pub mesh_boxes: *const bxb_box,
    /// For each joint, how far the blend of two samples gets from the file's curves. Null when
    /// that was not measured.
    pub sampling_errors: *const f32,
    /// The rate before it was raised to follow the curves.
    pub starting_rate: f64,
    /// The precision that the rate was chosen for: by default, 0.1 mm in this unit. Give it to
    /// `bxb_compress_options`.
    pub precision: f32,
    /// 3 cm in this unit.
    pub object_shell: f32,
    /// `BXB_PROMISE_ANY_TIME`, unless the rate was named or its measuring was turned off.
    pub promise: bxb_promise,
    /// The distance that was named in place of ten precisions, or 0.
    pub between: f32,
    /// A flag: these poses are further from the file than the promise allows, because the rate
    /// reached a limit or shear was lost. A warning says where.
    pub misses_promise: u32,
    /// What it was imported for. Give it to `bxb_compress_options`.
    pub looping: bxb_looping,
    /// Each scalar track's value when nothing animates it.
    pub rest_scalars: *const f32,
    /// For each scalar track, the joint that it belongs to, or -1.
    pub scalar_joints: *const i32,
    /// For each scalar track, what its precision is a share of: 1 for a morph weight, and for any
    /// other the distance from its least key to its greatest, if that is more.
    pub scalar_spans: *const f32,
    /// The pose at which the next loop starts, when a repeated end was dropped. Otherwise null.
    pub loop_end: *const bxb_transform,
    /// Those of these poses, unless the file does not say.
    pub axes: bxb_axes,
    /// Unused.
    pub reserved_2: u32,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and raw pointers.
unsafe impl Growable for bxb_animation {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, reserved);
}
