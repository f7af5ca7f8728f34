//! Boxes and paths in double precision.

use super::{arguments::strided, cast::bxb_sweep};
use crate::{
    Aabb, Error,
    ffi::{boundary::status, bxb_box, bxb_status, pointers},
    tree::Sweep,
};

/// A closed axis-aligned box in double precision.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_double_box {
    /// The corner with the smallest x, y and z.
    pub min: [f64; 3],
    /// The corner with the largest x, y and z.
    pub max: [f64; 3],
}

/// As `bxb_sweep`, in double precision. A ray has its origin as both corners.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_double_sweep {
    /// The box where `t` is 0.
    pub bounds: bxb_double_box,
    /// Of any length, zero included.
    pub direction: [f64; 3],
    /// At least 0, and possibly infinite.
    pub max_t: f64,
}

/// Converts every element, or none if one is refused.
unsafe fn convert_all<Given: Copy, Made: Copy>(
    (given, count, stride): (*const Given, usize, usize),
    made: *mut Made,
    convert: impl Fn(&Given) -> Result<Made, Error>,
) -> bxb_status {
    status(|| {
        // SAFETY: the conventions.
        let (given, mut made) = unsafe {
            (
                strided(given, count, stride)?,
                pointers::output_array(made, count)?,
            )
        };
        if count > 1 {
            given
                .iter()
                .try_for_each(|element| convert(element).map(drop))?;
        }
        for (index, element) in given.iter().enumerate() {
            made.set(index, convert(element)?);
        }
        Ok(())
    })
}

/// Rounds `count` boxes outward, so that those which overlap still do. `stride` is that of `given`.
/// A box that a tree would refuse gets the same status here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_boxes_from_doubles(
    given: *const bxb_double_box,
    count: usize,
    stride: usize,
    boxes: *mut bxb_box,
) -> bxb_status {
    let convert = |given: &bxb_double_box| Aabb::from_doubles(given.min, given.max);
    // SAFETY: the conventions, and an `Aabb` mirrors a `bxb_box`.
    unsafe { convert_all((given, count, stride), boxes.cast(), convert) }
}

/// Converts `count` rays or sweeps for `bxb_tree_cast_box`, which then finds every body that they
/// would have hit. `stride` is that of `given`.
///
/// Far from the origin, a ray whose start is merely rounded to `float` passes beside the true one.
/// So a ray becomes the sweep of the smallest box around its true start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_sweeps_from_doubles(
    given: *const bxb_double_sweep,
    count: usize,
    stride: usize,
    sweeps: *mut bxb_sweep,
) -> bxb_status {
    let convert = |given: &bxb_double_sweep| {
        Sweep::from_doubles(
            given.bounds.min,
            given.bounds.max,
            given.direction,
            given.max_t,
        )
    };
    // SAFETY: the conventions, and a `Sweep` mirrors a `bxb_sweep`.
    unsafe { convert_all((given, count, stride), sweeps.cast(), convert) }
}
