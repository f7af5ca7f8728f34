//! The default lengths, and the likely unit of a file that states none.

use super::matrix;
use crate::Transform;
use glam::DVec3;
use std::ops::RangeInclusive;

/// In metres.
pub(super) const PRECISION: f64 = 1e-4;
pub(super) const SHELL: f64 = 0.03;

pub(super) const CENTIMETER: f64 = 0.01;
/// In metres. Captured subjects run from a dog to a horse.
const BELIEVABLE: RangeInclusive<f64> = 0.5..=4.0;
/// In metres: an adult, from the lowest joint to the highest.
const HUMAN: f64 = 1.6;
/// In metres: a usual unit is taken when it gives a size in this range.
const HUMANS: RangeInclusive<f64> = 1.2..=2.2;
/// Metres, centimetres, millimetres, inches and feet.
const USUAL: [f64; 5] = [1.0, CENTIMETER, 0.001, 0.0254, 0.3048];

/// The longest side of the box round a pose's joints. Several roots may stand far apart, so only
/// the first one's count.
pub(super) fn size(pose: &[Transform], parents: &[i32]) -> f64 {
    let count = 1 + parents
        .iter()
        .skip(1)
        .take_while(|&&parent| parent >= 0)
        .count();
    let objects = matrix::objects(pose, parents);
    let places = || objects.iter().take(count).map(|object| object.translation);
    let corners = places().reduce(DVec3::min).zip(places().reduce(DVec3::max));
    corners.map_or(0.0, |(low, high)| (high - low).max_element())
}

/// Metres in one unit, once a skeleton that is `size` across has been multiplied by `length_scale`.
/// The file has the `assumed` unit if that is believable, and otherwise holds a person.
pub(super) fn likely(size: f64, assumed: f64, length_scale: f64) -> f64 {
    if !size.is_normal() || BELIEVABLE.contains(&(size * assumed)) {
        return assumed / length_scale;
    }
    let size = size * length_scale;
    let usual = USUAL
        .into_iter()
        .find(|unit| HUMANS.contains(&(unit * size)));
    usual.unwrap_or(HUMAN / size)
}

/// A length as a precision or a shell distance, which must be a normal `f32`.
pub(super) fn tolerance(length: f64) -> f32 {
    (length as f32).clamp(f32::MIN_POSITIVE, f32::MAX)
}
