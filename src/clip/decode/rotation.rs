//! From channel values to a rotation, for one track or for eight.
//!
//! A rotation is `reference * turn * basis`. The channels give the turn, and the other two are
//! stored once for the track. A hinge is a track that turns about x alone.

use crate::clip::algebra::{Quat, Real, Vec3};

/// Blends two results of [`Quat::from_parameters`], whose lengths are `1 - w`. Each is weighted by
/// the other's length, which makes the two equally long without a division. Parameters are never
/// blended themselves, because they jump where a quaternion's sign flips.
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
}

/// A rotation that is not normalised, and its length.
///
/// Lengths multiply, so the square root and the division need not wait for the products.
#[derive(Clone, Copy)]
pub(super) struct Turn<T> {
    pub rotation: Quat<T>,
    pub length: T,
}

impl<T: Real> Turn<T> {
    #[inline(always)]
    pub fn new(rotation: Quat<T>) -> Self {
        Self {
            rotation,
            length: rotation.dot(rotation).sqrt(),
        }
    }

    /// `hinge * basis`.
    #[inline(always)]
    pub fn hinge(Hinge([x, w]): Hinge<T>, basis: Vec3<T>) -> Self {
        let [bx, by, bz, bw] = Quat::from_parameters(basis).0;
        Self {
            length: (x * x + w * w).sqrt() * (bw.constant(1.0) - bw),
            rotation: Quat([
                w * bx + x * bw,
                w * by - x * bz,
                w * bz + x * by,
                w * bw - x * bx,
            ]),
        }
    }

    /// `self * basis`.
    #[inline(always)]
    pub fn before(self, basis: Vec3<T>) -> Self {
        let basis = Quat::from_parameters(basis);
        Self {
            length: self.length * (basis.w().constant(1.0) - basis.w()),
            rotation: self.rotation * basis,
        }
    }

    /// `reference * self`, normalised.
    #[inline(always)]
    pub fn after(self, reference: Vec3<T>) -> Quat<T> {
        let (reference, one) = (Quat::from_parameters(reference), self.length.constant(1.0));
        let factor = one / (self.length * (one - reference.w()));
        (reference * self.rotation).scaled(factor)
    }
}
