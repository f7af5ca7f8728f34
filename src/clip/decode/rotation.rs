//! From channel values to a rotation, for one track or for eight.

use crate::clip::algebra::{Quat, Real};

/// Blends two results of [`Quat::from_parameters`], giving each the other's length so that they
/// count equally. Parameters are never blended themselves, because they jump where a sign flips.
#[inline(always)]
pub(super) fn blend<T: Real>(first: Quat<T>, second: Quat<T>, alpha: T) -> Quat<T> {
    let [first_weight, second_weight] = weights(first.w(), second.w(), alpha);
    first.mix(first_weight, second, second_weight)
}

#[inline(always)]
fn weights<T: Real>(first_w: T, second_w: T, alpha: T) -> [T; 2] {
    let one = alpha.constant(1.0);
    [(one - second_w) * (one - alpha), (one - first_w) * alpha]
}

/// The x and w of a turn about x, not normalised.
#[derive(Clone, Copy)]
pub(super) struct Hinge<T>(pub [T; 2]);

impl<T: Real> Hinge<T> {
    #[inline(always)]
    pub fn from_parameter(x: T) -> Self {
        let half = x.constant(0.5);
        Self([x, half - half * (x * x)])
    }

    /// As [`blend`].
    #[inline(always)]
    pub fn blend(self, second: Self, alpha: T) -> Self {
        let ([ax, aw], [bx, bw]) = (self.0, second.0);
        let [a, b] = weights(aw, bw, alpha);
        let b = b.flip_by(ax * bx + aw * bw);
        Self([ax * a + bx * b, aw * a + bw * b])
    }

    #[inline(always)]
    pub fn times(self, Quat([bx, by, bz, bw]): Quat<T>) -> Quat<T> {
        let [x, w] = self.0;
        Quat([
            w * bx + x * bw,
            w * by - x * bz,
            w * bz + x * by,
            w * bw - x * bx,
        ])
    }
}

/// The last step of every moving rotation.
#[inline(always)]
pub(super) fn orient<T: Real>(reference: Quat<T>, turn: Quat<T>) -> Quat<T> {
    (reference * turn).normalized()
}
