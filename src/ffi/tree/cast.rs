//! Rays and swept boxes.

use super::{arguments::*, bxb_filter, bxb_id, bxb_tree, bxb_visits, handle::*, output::*};
use crate::ffi::c_types::c_void;
use crate::{
    Error,
    ffi::{
        bxb_box, bxb_status,
        code::{Code, codes},
    },
    float_traps::Host,
    tree::{CastHit, CastMode, Ray, Sweep},
};
use std::ptr;

/// The points `origin + t * direction` for `t` from 0 to `max_t`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_ray {
    /// Where `t` is 0. It is checked as a box of no size.
    pub origin: [f32; 3],
    /// Of any length, zero included.
    pub direction: [f32; 3],
    /// At least 0, and possibly infinite.
    pub max_t: f32,
}

/// A box moved by `t * direction` for `t` from 0 to `max_t`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_sweep {
    /// The box where `t` is 0.
    pub bounds: bxb_box,
    /// Of any length, zero included.
    pub direction: [f32; 3],
    /// At least 0, and possibly infinite.
    pub max_t: f32,
}

/// A body on the path of a ray or a swept box.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_cast_hit {
    /// Its id.
    pub id: bxb_id,
    /// Its user data.
    pub user_data: u64,
    /// Where its stored box is first touched: 0 if the cast starts in it.
    pub t: f32,
    /// Zero.
    pub reserved: u32,
}

mirrors! {
    bxb_ray = Ray;
    bxb_sweep = Sweep;
    bxb_cast_hit = CastHit;
}

/// One of the `BXB_CAST_` values.
pub type bxb_cast_mode = u32;

/// The hit with the least `t`, and among those the least id.
pub const BXB_CAST_NEAREST: bxb_cast_mode = 0;
/// The first hit that is found, which is the quickest answer.
pub const BXB_CAST_ANY: bxb_cast_mode = 1;
/// Every hit, sorted by `t` and then by id.
pub const BXB_CAST_ALL: bxb_cast_mode = 2;

codes! {
    CastMode {
        BXB_CAST_NEAREST = [CastMode::Nearest],
        BXB_CAST_ANY = [CastMode::Any],
        BXB_CAST_ALL = [CastMode::All],
    }
}

/// Takes one hit, which is valid during the call, and the current end of the path. Returns `max_t`
/// to go on, a smaller value to clip the path there, or a negative one to stop. A larger value or
/// NaN counts as `max_t`.
pub type bxb_cast_callback =
    Option<unsafe extern "C" fn(context: *mut c_void, hit: *const bxb_cast_hit, max_t: f32) -> f32>;

#[inline(always)]
unsafe fn cast<P: Mirror<Rust: Into<Sweep>>>(
    tree: *const bxb_tree,
    (path, mode, filter): (*const P, bxb_cast_mode, *const bxb_filter),
    output: (*mut bxb_cast_hit, usize, *mut usize),
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read(tree, |tree| {
            filling(output, visits, |hits| {
                tree.cast_into(
                    *value(path)?,
                    CastMode::from_c(mode)?,
                    filter_of(filter)?,
                    hits,
                )
            })
        })
    }
}

#[inline(always)]
unsafe fn cast_each<P: Mirror<Rust: Into<Sweep>>>(
    tree: *const bxb_tree,
    (path, filter): (*const P, *const bxb_filter),
    (callback, context): (bxb_cast_callback, *mut c_void),
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read_guarded(tree, |tree| {
            let callback = callback.ok_or(Error::NullPointer)?;
            let host = Host::current();
            let visit = |hit: &CastHit, max_t| {
                host.call(|| callback(context, ptr::from_ref(hit).cast(), max_t))
            };
            reporting(visits, || {
                tree.cast_each(*value(path)?, filter_of(filter)?, visit)
            })
        })
    }
}

unsafe fn cast_batch<P: Mirror<Rust: Into<Sweep>>>(
    tree: *const bxb_tree,
    (paths, count, stride): (*const P, usize, usize),
    (mode, filter): (bxb_cast_mode, *const bxb_filter),
    output: (*mut bxb_cast_hit, usize, *mut usize),
    offsets: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        read_batch(tree, |tree| {
            let paths = strided(paths.cast::<P::Rust>(), count, stride)?;
            let (mode, offsets) = (CastMode::from_c(mode)?, offsets_of(offsets, count)?);
            filling(output, visits, |hits| {
                tree.cast_batch_into(paths, mode, filter_of(filter)?, hits, offsets)
            })
        })
    }
}

/// Finds the bodies on a ray. Rounding never causes a miss; it may add a box that is within a few
/// ulps of the path. A path ends at `t = FLT_MAX`, and a subnormal component of its direction may
/// add further boxes. A miss is a `count` of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_cast_ray(
    tree: *const bxb_tree,
    ray: *const bxb_ray,
    mode: bxb_cast_mode,
    filter: *const bxb_filter,
    hits: *mut bxb_cast_hit,
    capacity: usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { cast(tree, (ray, mode, filter), (hits, capacity, count), visits) }
}

/// Calls back for each body on a ray, roughly nearest first. The callback can test the real shape,
/// and clip or stop the ray.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_cast_ray_each(
    tree: *const bxb_tree,
    ray: *const bxb_ray,
    filter: *const bxb_filter,
    callback: bxb_cast_callback,
    context: *mut c_void,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { cast_each(tree, (ray, filter), (callback, context), visits) }
}

/// Casts many rays. The hits of ray `i` are those from `offsets[i]` up to `offsets[i + 1]`, so
/// `offsets` has `ray_count + 1` elements. It is filled even when `hits` is too small.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_cast_ray_batch(
    tree: *const bxb_tree,
    rays: *const bxb_ray,
    ray_count: usize,
    stride: usize,
    mode: bxb_cast_mode,
    filter: *const bxb_filter,
    hits: *mut bxb_cast_hit,
    capacity: usize,
    offsets: *mut usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        let (paths, output) = ((rays, ray_count, stride), (hits, capacity, count));
        cast_batch(tree, paths, (mode, filter), output, offsets, visits)
    }
}

/// As `bxb_tree_cast_ray`, for a swept box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_cast_box(
    tree: *const bxb_tree,
    sweep: *const bxb_sweep,
    mode: bxb_cast_mode,
    filter: *const bxb_filter,
    hits: *mut bxb_cast_hit,
    capacity: usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { cast(tree, (sweep, mode, filter), (hits, capacity, count), visits) }
}

/// As `bxb_tree_cast_ray_each`, for a swept box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_cast_box_each(
    tree: *const bxb_tree,
    sweep: *const bxb_sweep,
    filter: *const bxb_filter,
    callback: bxb_cast_callback,
    context: *mut c_void,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe { cast_each(tree, (sweep, filter), (callback, context), visits) }
}

/// As `bxb_tree_cast_ray_batch`, for swept boxes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_tree_cast_box_batch(
    tree: *const bxb_tree,
    sweeps: *const bxb_sweep,
    sweep_count: usize,
    stride: usize,
    mode: bxb_cast_mode,
    filter: *const bxb_filter,
    hits: *mut bxb_cast_hit,
    capacity: usize,
    offsets: *mut usize,
    count: *mut usize,
    visits: *mut bxb_visits,
) -> bxb_status {
    // SAFETY: the conventions.
    unsafe {
        let (paths, output) = ((sweeps, sweep_count, stride), (hits, capacity, count));
        cast_batch(tree, paths, (mode, filter), output, offsets, visits)
    }
}
