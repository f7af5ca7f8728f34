//! What a clip says about itself.

use super::axes::bxb_axes;
use super::bxb_clip;
use super::handle::read;
use super::modes::{bxb_additive, bxb_looping, bxb_promise, bxb_scale_composition};
use crate::Error;
use crate::clip::{Clip, Names};
use crate::ffi::c_types::c_char;
use crate::ffi::code::Code;
use crate::ffi::sized::{Growable, Report};
use crate::ffi::{bxb_simd, bxb_status, pointers};
use std::ptr;

/// A clip's shape, its settings, and where its bytes go. Set `size` first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_clip_info {
    /// Your `sizeof(bxb_clip_info)`.
    pub size: u32,
    /// The version of the stored format.
    pub format_version: u32,
    /// The number of joints.
    pub joint_count: u32,
    /// The number of scalar tracks.
    pub scalar_count: u32,
    /// The number of samples.
    pub sample_count: u32,
    /// `BXB_LOOP_CLAMP` or `BXB_LOOP_WRAP`.
    pub looping: bxb_looping,
    /// Samples a second.
    pub sample_rate: f64,
    /// Under `looping`.
    pub duration: f64,
    /// How scale was composed when the error was measured.
    pub scale_composition: bxb_scale_composition,
    /// Whether and how the poses are additive.
    pub additive: bxb_additive,
    /// The precision of all joints, or the smallest when they differ.
    pub precision: f32,
    /// The shell distance of all joints, or the largest when they differ.
    pub shell_distance: f32,
    /// The length of the clip's unit, or 0 when it is unknown.
    pub meters_per_unit: f32,
    /// The level that decodes this clip.
    pub simd: bxb_simd,
    /// A flag: the rest pose was stripped, so decoding needs it.
    pub needs_rest_pose: u32,
    /// A flag: the parents are stored.
    pub has_parents: u32,
    /// A flag: the joints' names are stored.
    pub has_joint_names: u32,
    /// A flag: the scalar tracks' names are stored.
    pub has_scalar_names: u32,
    /// Samples between the joints' spline knots, or 0 for no spline.
    pub knot_spacing: u32,
    /// Of the three tracks of each joint, how many store nothing.
    pub default_tracks: u32,
    /// How many joint tracks store one value.
    pub constant_tracks: u32,
    /// How many joint tracks are quantised over time.
    pub moving_tracks: u32,
    /// How many joint tracks are stored in full.
    pub raw_tracks: u32,
    /// The bytes of the header, bitmaps, padding and checksum. The nine byte counts add up to
    /// the clip's length.
    pub header_bytes: u32,
    /// The bytes of joint tracks that do not move.
    pub constant_bytes: u32,
    /// The bytes that moving joint tracks need once: references, bases and steps.
    pub track_setup_bytes: u32,
    /// The bytes of the joints' spline knots.
    pub knot_bytes: u32,
    /// The bytes of the joints' segment directory, scales and widths.
    pub segment_table_bytes: u32,
    /// The bytes of the joints' residuals.
    pub residual_bytes: u32,
    /// The bytes of joint tracks that are stored in full.
    pub raw_track_bytes: u32,
    /// The bytes of scalar tracks.
    pub scalar_bytes: u32,
    /// The bytes of names, parents and other optional sections.
    pub metadata_bytes: u32,
    /// The clip's name, or null when none is stored. It lives as long as the clip.
    pub name: *const c_char,
    /// Unused.
    pub reserved: usize,
    /// When the clip is within a bound of its source.
    pub promise: bxb_promise,
    /// Under `BXB_PROMISE_ANY_TIME`, the bound between samples. 0 is ten precisions.
    pub between: f32,
    /// A flag: the bound covers the vertices of the source's meshes.
    pub covers_mesh: u32,
    /// Those of its object space, when the encoder was told.
    pub axes: bxb_axes,
    /// The memory that `bxb_skeleton_unpack_clip` added to the stored bytes, or else 0.
    pub unpacked_bytes: usize,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and a raw pointer.
unsafe impl Growable for bxb_clip_info {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, reserved);
}

impl From<&Clip<'_>> for bxb_clip_info {
    fn from(clip: &Clip) -> Self {
        let (info, bytes) = (clip.info(), clip.byte_counts());
        Self {
            size: 0,
            format_version: info.format_version.into(),
            joint_count: info.joint_count as u32,
            scalar_count: info.scalar_count as u32,
            sample_count: info.sample_count as u32,
            looping: Some(info.looping).to_c(),
            sample_rate: info.sample_rate,
            duration: info.duration,
            scale_composition: info.scale_composition.to_c(),
            additive: info.additive.to_c(),
            precision: info.precision,
            shell_distance: info.shell_distance,
            meters_per_unit: info.meters_per_unit.unwrap_or(0.0),
            simd: Some(info.simd).to_c(),
            needs_rest_pose: info.needs_rest_pose.into(),
            has_parents: clip.parents().is_some().into(),
            has_joint_names: clip.joint_names().is_some().into(),
            has_scalar_names: clip.scalar_names().is_some().into(),
            knot_spacing: info.knot_spacing as u32,
            default_tracks: info.default_tracks as u32,
            constant_tracks: info.constant_tracks as u32,
            moving_tracks: info.moving_tracks as u32,
            raw_tracks: info.raw_tracks as u32,
            header_bytes: bytes.header as u32,
            constant_bytes: bytes.constants as u32,
            track_setup_bytes: bytes.track_setup as u32,
            knot_bytes: bytes.knots as u32,
            segment_table_bytes: bytes.segment_tables as u32,
            residual_bytes: bytes.residuals as u32,
            raw_track_bytes: bytes.raw as u32,
            scalar_bytes: bytes.scalars as u32,
            metadata_bytes: bytes.metadata as u32,
            name: clip.name().map_or(ptr::null(), |name| name.as_ptr().cast()),
            reserved: 0,
            promise: info.promise.to_c(),
            between: info.between.unwrap_or(0.0),
            covers_mesh: info.covers_mesh.into(),
            unpacked_bytes: info.unpacked_bytes,
            axes: info.axes.into(),
        }
    }
}

/// What a clip stores about one joint.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_joint_info {
    /// Null when names are not stored. It lives as long as the clip.
    pub name: *const c_char,
    /// -1 for a root, and for every joint when parents are not stored.
    pub parent: i32,
    /// The `BXB_STEP_` bits of its tracks that move.
    pub stepped: u32,
    /// How far its shell points may move.
    pub precision: f32,
    /// How far from the joint those points are.
    pub shell_distance: f32,
}

/// What a clip stores about one scalar track.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_scalar_info {
    /// Null when names are not stored. It lives as long as the clip.
    pub name: *const c_char,
    /// A flag: it holds each sample until the next.
    pub stepped: u32,
    /// How far its value may move.
    pub precision: f32,
}

/// In the clip's bytes a NUL follows each name, so the pointers are C strings.
fn next_name(names: &mut Option<Names>) -> *const c_char {
    names
        .as_mut()
        .and_then(Iterator::next)
        .map_or(ptr::null(), |name| name.as_ptr().cast())
}

/// # Safety
/// `output` must follow the conventions, with room for `capacity` elements.
unsafe fn fill<T: Copy>(
    output: *mut T,
    capacity: usize,
    values: impl ExactSizeIterator<Item = T>,
) -> Result<(), Error> {
    // SAFETY: the caller's contract.
    let mut output = unsafe { pointers::output_array(output, capacity) }?;
    if values.len() > capacity {
        return Err(Error::BufferTooSmall);
    }
    output.fill(values);
    Ok(())
}

/// Describes a clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_get_info(
    clip: *const bxb_clip,
    info: *mut bxb_clip_info,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(clip, |clip| {
            Report::required(info).map(|info| info.write(&clip.into()))
        })
    }
}

/// Describes every joint. `capacity` must be at least the joint count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_get_joint_infos(
    clip: *const bxb_clip,
    joints: *mut bxb_joint_info,
    capacity: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(clip, |clip| {
            let (mut names, mut parents) = (clip.joint_names(), clip.parents());
            let describe =
                |((precision, shell_distance), stepped): (_, crate::Stepped)| bxb_joint_info {
                    name: next_name(&mut names),
                    parent: parents.as_mut().and_then(Iterator::next).unwrap_or(-1),
                    stepped: stepped.0.into(),
                    precision,
                    shell_distance,
                };
            fill(
                joints,
                capacity,
                clip.joint_tolerances().zip(clip.stepped()).map(describe),
            )
        })
    }
}

/// Describes every scalar track. `capacity` must be at least the scalar count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_get_scalar_infos(
    clip: *const bxb_clip,
    scalars: *mut bxb_scalar_info,
    capacity: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(clip, |clip| {
            let mut names = clip.scalar_names();
            let describe = |(precision, stepped): (_, bool)| bxb_scalar_info {
                name: next_name(&mut names),
                stepped: stepped.into(),
                precision,
            };
            fill(
                scalars,
                capacity,
                clip.scalar_precisions()
                    .zip(clip.stepped_scalars())
                    .map(describe),
            )
        })
    }
}
