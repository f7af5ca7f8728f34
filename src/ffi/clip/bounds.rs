//! Clip bounds: boxes that hold a character over a span of time.

use super::bxb_clip;
use super::handle::read_diagnosed;
use super::root_motion::bxb_root_motion;
use crate::clip::{BoundsOptions, ClipBounds, transform_box, transform_box_by_matrix};
use crate::ffi::boundary::{Handle, status};
use crate::ffi::sized::{self, Growable};
use crate::ffi::{
    bxb_allocator, bxb_box, bxb_diagnostic, bxb_matrix, bxb_status, bxb_transform, pointers,
};

/// A clip's object-space boxes over time. It never changes, and does not refer to the clip.
pub struct bxb_clip_bounds {}

/// How a clip is bounded.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bxb_clip_bounds_options {
    /// Set by `bxb_clip_bounds_options_init`.
    pub size: u32,
    /// The number of poses in `additive_base`: 1, or the clip's sample count.
    pub additive_base_pose_count: u32,
    /// What an additive clip plays on. A base with a pose for each sample is taken to be
    /// interpolated and rounded as the clip is.
    pub additive_base: *const bxb_transform,
    /// For the bounds and for scratch memory.
    pub allocator: bxb_allocator,
    /// Optional: the clip's own root motion, to bound it as it plays in place. The bounds loop if
    /// this does.
    pub root_motion: *const bxb_root_motion,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and nullable pointers.
unsafe impl Growable for bxb_clip_bounds_options {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, root_motion);
}

/// Fills in the defaults. `size` is your `sizeof(bxb_clip_bounds_options)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_bounds_options_init(
    options: *mut bxb_clip_bounds_options,
    size: usize,
) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe { sized::init(options, size) })
}

/// Decodes a whole clip once and bounds it. Each of its `joint_count` joints has a parent, and a
/// radius in object space that its scale does not change. The rest pose, looping and scale
/// composition of the open clip all apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_bounds_create(
    clip: *const bxb_clip,
    parents: *const i32,
    radii: *const f32,
    joint_count: usize,
    options: *const bxb_clip_bounds_options,
    bounds: *mut *mut bxb_clip_bounds,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: the conventions; `Transform` has the layout of `bxb_transform`, and a
    // `bxb_root_motion` is always a `Handle<RootMotion>`.
    unsafe {
        read_diagnosed(clip, diagnostic, |clip| {
            let (output, given) = (pointers::output(bounds)?, sized::read(options)?);
            let base_length = joint_count.saturating_mul(given.additive_base_pose_count as usize);
            let options = BoundsOptions {
                additive_base: pointers::array(given.additive_base.cast(), base_length)?,
                root_motion: Handle::borrow_optional(given.root_motion.cast())?,
                allocator: given.allocator.to_allocator()?,
            };
            let (parents, radii) = (
                pointers::array(parents, joint_count)?,
                pointers::array(radii, joint_count)?,
            );
            output.write(
                Handle::create(
                    options.allocator,
                    ClipBounds::new(clip, parents, radii, &options)?,
                )?
                .cast(),
            );
            Ok(())
        })
    }
}

/// Frees the bounds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_bounds_destroy(bounds: *mut bxb_clip_bounds) -> bxb_status {
    // SAFETY: the conventions; a `bxb_clip_bounds` is always a `Handle<ClipBounds>`.
    unsafe { Handle::<ClipBounds>::destroy(bounds.cast()) }
}

/// A box that holds every joint's sphere at every time from `start` to `end`: between samples,
/// across a loop's seam, on stepped tracks and under every rounding. A blend of two clips is not
/// guaranteed to stay inside their boxes. The times may be infinite, but not NaN or reversed.
/// This takes time logarithmic in the clip's length, and does not allocate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_bounds_over(
    bounds: *const bxb_clip_bounds,
    start: f64,
    end: f64,
    result: *mut bxb_box,
) -> bxb_status {
    // SAFETY: the conventions; the handle is as above, and `Aabb` has the layout of `bxb_box`.
    unsafe {
        Handle::read(bounds.cast(), |bounds: &ClipBounds| {
            pointers::output(result.cast())?.write(bounds.over(start, end)?);
            Ok(())
        })
    }
}

/// The box around `bounds` once `world` has moved it, rounded outward. `result` may be `bounds`.
/// Any finite coordinate is accepted, also past `BXB_MAX_COORDINATE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_box_transform(
    bounds: *const bxb_box,
    world: *const bxb_transform,
    result: *mut bxb_box,
) -> bxb_status {
    // SAFETY: the conventions; the Rust types have the layouts of the C ones, and `bounds` is no
    // longer borrowed when `result` is.
    status(|| unsafe {
        let moved = transform_box(
            pointers::input(bounds.cast())?,
            pointers::input(world.cast())?,
        )?;
        pointers::output(result.cast())?.write(moved);
        Ok(())
    })
}

/// As `bxb_box_transform`, for a matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_box_transform_matrix(
    bounds: *const bxb_box,
    world: *const bxb_matrix,
    result: *mut bxb_box,
) -> bxb_status {
    // SAFETY: as in `bxb_box_transform`.
    status(|| unsafe {
        let moved = transform_box_by_matrix(
            pointers::input(bounds.cast())?,
            pointers::input(world.cast())?,
        )?;
        pointers::output(result.cast())?.write(moved);
        Ok(())
    })
}
