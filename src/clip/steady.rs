//! Blending two rotations at a steady rate, as slerp does, with no trigonometry.
//!
//! Let Ω be the angle between two quaternions of equal length, `u = 2α − 1`, and
//! `y = tan²(Ω/2) = (1 − cos Ω) / (1 + cos Ω)`. Their sum with the weights `1 − r` and `1 + r` has
//! turned by the share `α` when `r = tan(uΩ/2) / tan(Ω/2)`, which is the continued fraction
//!
//! ```text
//! r = u / (1 + (1 − u²)·y / (3 + (4 − u²)·y / (5 + (9 − u²)·y / (7 + …))))
//! ```
//!
//! The sum is normalised afterwards, so only the ratio of the weights matters. Cut off at the 5,
//! the fraction then needs no division. That serves the narrow turns, which are nearly all.

use super::algebra::{Local, Quat, Real};
use crate::{Stepped, Transform};

/// `1 − cos Ω` for a turn of 40°, up to which the short form is within 1e-7 radians.
const NARROW: f32 = 0.0603;
/// The levels of the fraction for a wider turn. They keep a half turn within 1e-7 radians too.
const LEVELS: u8 = 9;

/// The weights of two equally long quaternions. `cosine` is the size of their dot product, and
/// `lengths` the product of their lengths.
#[inline(always)]
pub(super) fn weights<T: Real>(cosine: T, lengths: T, alpha: T) -> [T; 2] {
    let number = |value: f32| alpha.constant(value);
    let (rest, gap) = (number(1.0) - alpha, lengths - cosine);
    let narrow = [
        rest * lengths - lag(rest, alpha) * gap,
        alpha * lengths - lag(alpha, rest) * gap,
    ];
    let limit = lengths * number(NARROW);
    if !limit.any_below(gap) {
        return narrow;
    }
    let (u, y) = (alpha - rest, gap / (lengths + cosine));
    let mut fraction = number(f32::from(2 * LEVELS + 1));
    for level in (1..=LEVELS).rev() {
        let square = number(f32::from(level * level));
        fraction = number(f32::from(2 * level - 1)) + (square - u * u) * y / fraction;
    }
    [
        limit.where_below(gap, fraction - u, narrow[0]),
        limit.where_below(gap, fraction + u, narrow[1]),
    ]
}

/// What a weight of `own` loses for each unit of `1 − cos Ω`: `own·(2 + v)·(3 + v) / 30`, where
/// `v = own − other`.
#[inline(always)]
fn lag<T: Real>(own: T, other: T) -> T {
    let v = own - other;
    (own * own.constant(1.0 / 30.0)) * ((own.constant(2.0) + v) * (own.constant(3.0) + v))
}

/// The blend of two unit quaternions, the shorter way round. It is not normalised.
#[inline(always)]
pub(super) fn mix<T: Real>(from: Quat<T>, to: Quat<T>, alpha: T) -> Quat<T> {
    let dot = from.dot(to);
    let [first, second] = weights(dot.flip_by(dot), alpha.constant(1.0), alpha);
    from.mix(first, to, second)
}

/// The blend of two quaternions of any length.
#[inline(always)]
pub(super) fn slerp<T: Real>(from: Quat<T>, to: Quat<T>, alpha: T) -> Quat<T> {
    mix(from.normalized(), to.normalized(), alpha).normalized()
}

/// What a clip plays between two samples of one joint, if it stores them exactly.
pub(crate) fn between(from: &Transform, to: &Transform, held: Stepped, alpha: f64) -> Transform {
    if from == to {
        return *from;
    }
    let (mut local, to) = (Local::from(from), Local::from(to));
    if !held.contains(Stepped::ROTATION) && local.rotation.0 != to.rotation.0 {
        local.rotation = slerp(local.rotation, to.rotation, alpha);
    }
    if !held.contains(Stepped::TRANSLATION) {
        local.translation = local.translation.lerp(to.translation, alpha);
    }
    if !held.contains(Stepped::SCALE) {
        local.scale = local.scale.lerp(to.scale, alpha);
    }
    local.rounded()
}
