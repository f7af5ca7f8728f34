//! Scaling the angle of rotations in lanes, with the same bits on every platform.
//!
//! Narrow turns take a `Series`. For any other:
//! a unit quaternion `(v, w)` that turns by `4φ` has `tan φ = |v| / (1 + w)`. With `s` and `c` in
//! the ratio of `sin kφ` to `cos kφ`, the turn by `4kφ` is `(2sc · v/|v|, c² − s²)`.

use crate::clip::lanes::eight::select;
use crate::clip::math::algebra::Quat;
use crate::clip::math::series::Series;
use crate::clip::math::steady::NARROW;
use crate::simd::{F8, Simd};
use std::f32::consts::{FRAC_2_PI, FRAC_PI_2};

/// `atan(t) / t` in right angles, as a polynomial in `t²`, the highest power first. It is a
/// least-squares fit at Chebyshev nodes, and within 2e-7 for `t` up to 1.
const ARC_TANGENT: [f32; 8] = [
    -0.002_972_233_3,
    0.015_384_674,
    -0.037_794_27,
    0.063_064_17,
    -0.089_232_355,
    0.127_128_1,
    -0.212_197_84,
    FRAC_2_PI,
];

/// Each unit `rotation`, taken the shorter way round, with its angle times `factor`. Only the lanes
/// in `wanted` are meaningful.
#[inline(always)]
pub(super) fn with_angle_scaled<S: Simd>(
    simd: S,
    rotation: Quat<F8<S>>,
    factor: F8<S>,
    wanted: u32,
) -> Quat<F8<S>> {
    let one = simd.splat(1.0);
    let is_whole = factor.int_eq(one);
    if wanted & !is_whole.bits() == 0 {
        return rotation;
    }
    // This is a steady turn from the identity.
    let (w, along) = (rotation.w().abs(), Series::steady(factor));
    let (gap, rest) = (one - w, Series::steady(one - factor));
    let [x, y, z] = (rotation
        .vector()
        .scaled(along.weight(gap).flip_by(rotation.w())))
    .0;
    let mut scaled = [x, y, z, rest.weight(gap) + w * along.weight(gap)];
    let is_narrow = gap.le(simd.splat(NARROW)) & (factor - 0.5).abs().le(simd.splat(1.5));
    if wanted & !is_narrow.bits() != 0 {
        scaled = select::<S, 4>(
            is_narrow,
            scaled,
            any_angle_scaled(simd, rotation, factor).0,
        );
    }
    Quat(select::<S, 4>(is_whole, rotation.0, scaled))
}

#[inline(always)]
fn any_angle_scaled<S: Simd>(simd: S, rotation: Quat<F8<S>>, factor: F8<S>) -> Quat<F8<S>> {
    let one = simd.splat(1.0);
    // Each group waits for this, so the steps that need not be in series are not.
    let (length, w) = (rotation.vector().length(), rotation.w().abs());
    let over_length = one / length.max(simd.splat(f32::MIN_POSITIVE));
    let share = one / (one + w);
    let t2 = (one - w) * share;
    let (t4, [a, b, c, d, e, f, g, h]) = (t2 * t2, ARC_TANGENT);
    let arc = ((t2 * a + b) * t4 + (t2 * c + d)) * (t4 * t4) + ((t2 * e + f) * t4 + (t2 * g + h));
    // A right angle more of φ is a whole turn more of the rotation.
    let right_angles = arc * ((length * factor) * share);
    let angle = (right_angles - (right_angles + 0.5).floor()) * FRAC_PI_2;
    // Lambert's continued fraction for the tangent, cut off at its 9. It is within 2e-8 up to π/4.
    let squared = angle * angle;
    let sine = angle * ((squared * (1.0 / 945.0) - 1.0 / 9.0) * squared + 1.0);
    let cosine = (squared * (1.0 / 63.0) - 4.0 / 9.0) * squared + 1.0;
    let along = (sine + sine) * (cosine * over_length);
    let [x, y, z] = rotation.vector().scaled(along.flip_by(rotation.w())).0;
    Quat([x, y, z, cosine * cosine - sine * sine]).scaled(one / (cosine * cosine + sine * sine))
}
