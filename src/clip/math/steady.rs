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
use crate::clip::format::rarely;
use crate::{Stepped, Transform};

/// `1 − cos Ω` for a turn of 40°, up to which the short form is within 1e-7 radians.
pub(in crate::clip) const NARROW: f32 = 0.0603;
/// The levels of the fraction for a wider turn. They keep a half turn within 1e-7 radians too.
const LEVELS: u8 = 9;
/// What those levels start from, so that the weights come out near to 1.
const SMALL: f32 = 1e-9;

/// The part of a blend that depends only on its share, and so is the same for a whole pose.
#[derive(Clone, Copy)]
pub(in crate::clip) struct Pace<T> {
    /// `1 − α` and `α`.
    pub shares: [T; 2],
    lags: [T; 2],
}

impl<T: Real> Pace<T> {
    #[inline(always)]
    pub fn new(alpha: T) -> Self {
        let rest = alpha.constant(1.0) - alpha;
        Self {
            shares: [rest, alpha],
            lags: [lag(rest, alpha), lag(alpha, rest)],
        }
    }

    /// The weights of two quaternions with these lengths, the shorter way round. `gap` is the
    /// product of the lengths minus their dot product.
    #[inline(always)]
    pub fn weights(&self, gap: T, [first, second]: [T; 2]) -> [T; 2] {
        let (Self { shares, lags }, lengths) = (*self, first * second);
        // Each is weighted by the other's length. A pose waits for this, so few steps are in
        // series.
        let narrow = [
            (second * shares[0]) * lengths - (second * lags[0]) * gap,
            (first * shares[1]) * lengths - (first * lags[1]) * gap,
        ];
        let limit = lengths * gap.constant(NARROW);
        if !limit.any_below(gap) {
            return narrow;
        }
        rarely();
        let (u, dot) = (shares[1] - shares[0], lengths - gap);
        let y = (lengths - dot.flip_by(dot)) / (lengths + dot.flip_by(dot));
        // The fraction is `above / below`, which needs no division either.
        let mut below = u.constant(SMALL);
        let mut above = below * u.constant(f32::from(2 * LEVELS + 1));
        for level in (1..=LEVELS).rev() {
            let [odd, square] = [2 * level - 1, level * level].map(f32::from);
            let next = u.constant(odd) * above + ((u.constant(square) - u * u) * y) * below;
            (above, below) = (next, above);
        }
        [
            limit.where_below(gap, second * (above - u * below), narrow[0]),
            limit.where_below(gap, (first * (above + u * below)).flip_by(dot), narrow[1]),
        ]
    }
}

impl Pace<f32> {
    /// In every lane of a number such as `like`.
    #[inline(always)]
    pub fn spread<T: Real>(&self, like: T) -> Pace<T> {
        Pace {
            shares: [like.constant(self.shares[0]), like.constant(self.shares[1])],
            lags: [like.constant(self.lags[0]), like.constant(self.lags[1])],
        }
    }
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
pub(in crate::clip) fn mix<T: Real>(from: Quat<T>, to: Quat<T>, alpha: T) -> Quat<T> {
    let (dot, one) = (from.dot(to), alpha.constant(1.0));
    let [first, second] = Pace::new(alpha).weights(one - dot.flip_by(dot), [one; 2]);
    from.mix(first, to, second)
}

/// The blend of two quaternions of any length.
#[inline(always)]
pub(in crate::clip) fn slerp<T: Real>(from: Quat<T>, to: Quat<T>, alpha: T) -> Quat<T> {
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
