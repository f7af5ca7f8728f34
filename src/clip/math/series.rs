//! Blending two unit quaternions into a third that needs no normalising, for narrow turns.
//!
//! With `α` as one's share, and the *gap* `g` as 1 minus their dot product, its weight for a steady
//! turn is
//!
//! ```text
//! α · (1 + (1 − α²)/3 · g · (1 + (4 − α²)/10 · g · (1 + (9 − α²)/21 · g · …)))
//! ```
//!
//! and for a blend in a straight line it is `α / √(1 − 2·α·(1 − α)·g)`. Up to `g³`, both are within
//! 2e-7 while the gap is at most [`super::steady::NARROW`]. The first holds for `α` from -1 to 2.

use super::algebra::{Quat, Real};

/// The factor of each power of the gap, from 0 on, in one quaternion's weight.
#[derive(Clone, Copy)]
pub(in crate::clip) struct Series<T>([T; 4]);

impl<T: Real> Series<T> {
    #[inline(always)]
    pub fn steady(share: T) -> Self {
        let (squared, one) = (share * share, share.constant(1.0));
        // Each reciprocal is worked out in `T`, and at compile time.
        Self::from_ratios(
            share,
            [
                (one - squared) * (one / share.constant(3.0)),
                (share.constant(4.0) - squared) * (one / share.constant(10.0)),
                (share.constant(9.0) - squared) * (one / share.constant(21.0)),
            ],
        )
    }

    #[inline(always)]
    pub fn straight(share: T) -> Self {
        let both = share * (share.constant(1.0) - share);
        let ratios = [
            both,
            both * share.constant(1.5),
            both * share.constant(5.0 / 3.0),
        ];
        Self::from_ratios(share, ratios)
    }

    #[inline(always)]
    fn from_ratios(share: T, [a, b, c]: [T; 3]) -> Self {
        let first = share * a;
        Self([share, first, first * b, first * (b * c)])
    }

    #[inline(always)]
    pub fn weight(&self, gap: T) -> T {
        let [a, b, c, d] = self.0;
        (gap * b + a) + (gap * d + c) * (gap * gap)
    }
}

/// Half the square of their difference, which is exact where the two are close.
#[inline]
pub(in crate::clip) fn gap<T: Real>(from: Quat<T>, to: Quat<T>) -> T {
    let difference = from + to.scaled(to.w().constant(-1.0));
    difference.dot(difference) * to.w().constant(0.5)
}

/// Turns steadily by the share `alpha`.
#[inline(always)]
pub(in crate::clip) fn turn<T: Real>(from: Quat<T>, to: Quat<T>, gap: T, alpha: T) -> Quat<T> {
    from.scaled(Series::steady(alpha.constant(1.0) - alpha).weight(gap))
        + to.scaled(Series::steady(alpha).weight(gap))
}
