//! From channel values to a rotation, for one track or for eight.
//!
//! A rotation is `reference * turn * basis`. The channels give the turn, and the other two are
//! stored once for the track. A hinge is a track that turns about x alone.

use crate::clip::algebra::{Quat, Real, Vec3};
use crate::clip::steady;

/// Blends two results of [`Quat::from_parameters`], whose lengths are `1 - w`. Each is weighted by
/// the other's length, which makes the two equally long without a division. Parameters are never
/// blended themselves, because they jump where a quaternion's sign flips.
#[inline(always)]
pub(super) fn blend<T: Real>(
    first: Quat<T>,
    second: Quat<T>,
    alpha: T,
    is_steady: bool,
) -> Quat<T> {
    let [a, b] = weights([first.w(), second.w()], first.dot(second), alpha, is_steady);
    first.scaled(a) + second.scaled(b)
}

/// The second weight has the sign of `dot`, which takes the shorter way round.
#[inline(always)]
fn weights<T: Real>([first_w, second_w]: [T; 2], dot: T, alpha: T, is_steady: bool) -> [T; 2] {
    let one = alpha.constant(1.0);
    let (first_length, second_length) = (one - first_w, one - second_w);
    let [first, second] = match is_steady {
        true => steady::weights(dot.flip_by(dot), first_length * second_length, alpha),
        false => [one - alpha, alpha],
    };
    [second_length * first, (first_length * second).flip_by(dot)]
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
    pub fn blend(self, second: Self, alpha: T, is_steady: bool) -> Self {
        let ([ax, aw], [bx, bw]) = (self.0, second.0);
        let [a, b] = weights([aw, bw], ax * bx + aw * bw, alpha, is_steady);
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
