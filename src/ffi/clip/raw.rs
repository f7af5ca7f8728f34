//! A clip before compression.

use super::axes::bxb_axes;
use super::modes::{bxb_additive, bxb_promise};
use crate::clip::{ClipError, Marker, RawClip, check_counts, check_marker_count};
use crate::ffi::boundary::status;
use crate::ffi::c_types::c_char;
use crate::ffi::code::Code;
use crate::ffi::sized::{self, Growable};
use crate::ffi::{bxb_box, bxb_status, bxb_transform, pointers};
use crate::{Allocator, Buffer};

/// Local transforms and scalar values, sampled at a fixed rate. Pointers that are called optional
/// may be null. Nothing here is needed after the call that takes it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bxb_raw_clip {
    /// Set by `bxb_raw_clip_init`.
    pub size: u32,
    /// At most `BXB_MAX_JOINTS`.
    pub joint_count: u32,
    /// At most `BXB_MAX_SAMPLES`, and at least 1 unless there are no tracks.
    pub sample_count: u32,
    /// The number of scalar tracks, such as morph weights. At most `BXB_MAX_SCALARS`.
    pub scalar_count: u32,
    /// Samples a second, from 1e-9 to 1e9.
    pub sample_rate: f64,
    /// Every joint of sample 0, then of sample 1, and so on. Quaternions need not have unit
    /// length, but a track that is stored in full gives them back as they are.
    pub poses: *const bxb_transform,
    /// Each joint's parent, or -1 for a root. Joints may come in any order.
    pub parents: *const i32,
    /// Optional: each joint's `BXB_STEP_` bits.
    pub stepped: *const u8,
    /// Every scalar of sample 0, then of sample 1, and so on.
    pub scalars: *const f32,
    /// Optional: for each scalar track, a flag that makes it hold each sample until the next.
    pub stepped_scalars: *const u8,
    /// Set when `poses` are additive. The error is then measured on top of `additive_base`.
    pub additive: bxb_additive,
    /// The number of poses in `additive_base`. When it is not `sample_count`, they are stretched
    /// over the same span of time.
    pub additive_base_pose_count: u32,
    /// One or more poses for an additive clip. They are not stored.
    pub additive_base: *const bxb_transform,
    /// Optional, and stored when given.
    pub name: *const c_char,
    /// Optional, and stored when given: one for each joint.
    pub joint_names: *const *const c_char,
    /// Optional, and stored when given: one for each scalar track.
    pub scalar_names: *const *const c_char,
    /// Unused.
    pub reserved: usize,
    /// Optional, and laid out as `poses` are: the `BXB_STEP_` bits of the tracks that hold this
    /// sample and then jump to the next.
    pub cuts: *const u8,
    /// Optional, and laid out as `scalars` are: a flag for the same.
    pub scalar_cuts: *const u8,
    /// Optional: for each joint, a box in its own space round the vertices that it carries. The
    /// bound then covers them too. A joint that carries none has a box of zeros.
    pub mesh_boxes: *const bxb_box,
    /// Optional: for each joint, how far the blend of two samples gets from the motion that they
    /// were taken from. If that leaves no room for compression, the clip states the larger
    /// distance that it does keep.
    pub sampling_errors: *const f32,
    /// Optional: for each scalar track, what the options' `scalar_precision` is multiplied by.
    pub scalar_spans: *const f32,
    /// Optional: the pose one interval after the last sample, where the next loop starts. Root
    /// motion takes a loop's length from it.
    pub loop_end: *const bxb_transform,
    /// Unless it is 0, this replaces the default shell with one of this size in object space,
    /// whatever a joint's scale.
    pub object_shell: f32,
    /// `BXB_PROMISE_ANY_TIME` has the clip follow that motion between samples too.
    pub promise: bxb_promise,
    /// How closely. 0 is ten precisions.
    pub between: f32,
    /// Stored when given.
    pub axes: bxb_axes,
    /// Stored when given: a name for each marker. Several may have one name.
    pub marker_names: *const *const c_char,
    /// Each marker's time, from 0 to the clip's duration, in any order.
    pub marker_times: *const f64,
    /// At most `BXB_MAX_MARKERS`.
    pub marker_count: usize,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and raw pointers.
unsafe impl Growable for bxb_raw_clip {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, reserved);
}

/// Makes an empty raw clip. `size` is your `sizeof(bxb_raw_clip)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_raw_clip_init(raw: *mut bxb_raw_clip, size: usize) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe { sized::init(raw, size) })
}

/// Lends `call` the Rust view of a raw clip.
///
/// # Safety
/// `raw` and the pointers in it must follow the conventions.
pub(super) unsafe fn with_raw_clip<T>(
    raw: *const bxb_raw_clip,
    allocator: Allocator,
    call: impl FnOnce(&RawClip) -> Result<T, ClipError>,
) -> Result<T, ClipError> {
    // SAFETY: the caller's contract. `Transform`, `Aabb` and `Stepped` have the layouts of
    // `bxb_transform`, `bxb_box` and a byte.
    unsafe {
        let raw = sized::read_required(raw)?;
        let [joints, scalars, samples] =
            [raw.joint_count, raw.scalar_count, raw.sample_count].map(|count| count as usize);
        check_counts(joints, scalars, samples)?;
        check_marker_count(raw.marker_count)?;
        let mut markers = Buffer::new(allocator);
        let names = pointers::array(raw.marker_names, raw.marker_count)?;
        for (&name, &time) in (names.iter()).zip(pointers::array(raw.marker_times, names.len())?) {
            let name = pointers::text(name)?;
            markers.push(Marker { name, time })?;
        }
        call(&RawClip {
            poses: pointers::array(raw.poses.cast(), joints.saturating_mul(samples))?,
            parents: pointers::array(raw.parents, joints)?,
            sample_count: samples,
            sample_rate: raw.sample_rate,
            stepped: pointers::optional_array(raw.stepped.cast(), joints)?,
            scalar_count: scalars,
            scalars: pointers::array(raw.scalars, scalars.saturating_mul(samples))?,
            stepped_scalars: pointers::flags(pointers::optional_array(
                raw.stepped_scalars,
                scalars,
            )?)?,
            additive: Code::from_c(raw.additive)?,
            additive_base: pointers::array(
                raw.additive_base.cast(),
                joints.saturating_mul(raw.additive_base_pose_count as usize),
            )?,
            name: if raw.name.is_null() {
                ""
            } else {
                pointers::text(raw.name)?
            },
            joint_names: &pointers::texts(raw.joint_names, joints, allocator)?,
            scalar_names: &pointers::texts(raw.scalar_names, scalars, allocator)?,
            cuts: pointers::optional_array(raw.cuts.cast(), joints.saturating_mul(samples))?,
            scalar_cuts: pointers::flags(pointers::optional_array(
                raw.scalar_cuts,
                scalars.saturating_mul(samples),
            )?)?,
            mesh_boxes: pointers::optional_array(raw.mesh_boxes.cast(), joints)?,
            object_shell: Some(raw.object_shell).filter(|&it| it != 0.0),
            promise: Code::from_c(raw.promise)?,
            between: Some(raw.between).filter(|&it| it != 0.0),
            sampling_errors: pointers::optional_array(raw.sampling_errors, joints)?,
            scalar_spans: pointers::optional_array(raw.scalar_spans, scalars)?,
            loop_end: pointers::optional_array(raw.loop_end.cast(), joints)?,
            axes: raw.axes.to_axes()?,
            markers: &markers,
        })
    }
}
