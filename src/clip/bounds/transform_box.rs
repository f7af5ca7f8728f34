//! Moving a box from object space into the world.

use super::rounding::{is_finite, round_outward};
use crate::clip::math::algebra::{Local, Mat3, Vec3};
use crate::clip::pose::Matrix;
use crate::{Aabb, Error, Transform};

/// A caller who builds a matrix and moves a point in `f32` errs by less than this share of the
/// terms.
const ROUNDING: f64 = 8.0 * f32::EPSILON as f64;

/// The box around `bounds` once `world` has moved it. It is rounded outward, by enough to hold
/// points that were moved in `f32` too.
pub fn transform_box(bounds: &Aabb, world: &Transform) -> Result<Aabb, Error> {
    if world.rotation == [0.0; 4] {
        return Err(Error::InvalidRotation);
    }
    let world = Local::from(world);
    move_box(
        bounds,
        world.rotation.to_matrix().with_columns_scaled(world.scale),
        world.translation,
    )
}

/// As [`transform_box`], for a matrix.
pub fn transform_box_by_matrix(bounds: &Aabb, world: &Matrix) -> Result<Aabb, Error> {
    move_box(
        bounds,
        Mat3(world.axes.map(|axis| Vec3::constant(0.0, axis))),
        Vec3::constant(0.0, world.translation),
    )
}

fn move_box(bounds: &Aabb, axes: Mat3<f64>, translation: Vec3<f64>) -> Result<Aabb, Error> {
    if !bounds.is_ordered() {
        return Err(Error::InvalidBox);
    }
    let (mut min, mut max) = (translation.0, translation.0);
    let mut terms: f64 = translation.0.into_iter().map(f64::abs).sum();
    for (from, direction) in axes.0.into_iter().enumerate() {
        for to in 0..3 {
            let [a, b] =
                [bounds.min[from], bounds.max[from]].map(|end| f64::from(end) * direction.0[to]);
            min[to] += a.min(b);
            max[to] += a.max(b);
            terms += a.abs() + b.abs();
        }
    }
    Some(round_outward(min, max, terms * ROUNDING))
        .filter(is_finite)
        .ok_or(Error::NotFinite)
}
