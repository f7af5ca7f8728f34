//! From channel values to a rotation, for one track or for eight.
//!
//! A rotation is `reference * turn * basis`. The channels give the turn, and the other two are
//! stored once for the track. A hinge is a track that turns about x alone.

use crate::clip::math::algebra::{Quat, Real, Vec3};
use crate::clip::math::steady::Pace;

/// How a clip blends its rotations at one position.
#[derive(Clone, Copy)]
pub(super) struct Blend {
    pub pace: Pace<f32>,
    /// Format 1 blends in a straight line.
    pub is_steady: bool,
}

impl Blend {
    /// Blends the results of [`Quat::from_parameters`]. Parameters are never blended themselves,
    /// because they jump where a quaternion's sign flips.
    #[inline(always)]
    pub fn of_balls<T: Real>(&self, from: Vec3<T>, to: Vec3<T>) -> Quat<T> {
        let (first, second) = (Quat::from_parameters(from), Quat::from_parameters(to));
        let [a, b] = match self.is_steady {
            true => self.steady(
                [from.length_squared(), to.length_squared()],
                (to - from).length_squared(),
            ),
            false => self.straight([first.w(), second.w()], first.dot(second)),
        };
        first.scaled(a) + second.scaled(b)
    }

    /// The same for [`Hinge::from_parameter`].
    #[inline(always)]
    pub fn of_hinges<T: Real>(&self, from: T, to: T) -> Hinge<T> {
        let (Hinge([ax, aw]), Hinge([bx, bw])) =
            (Hinge::from_parameter(from), Hinge::from_parameter(to));
        let [a, b] = match self.is_steady {
            true => self.steady([from * from, to * to], (to - from) * (to - from)),
            false => self.straight([aw, bw], ax * bx + aw * bw),
        };
        Hinge([ax * a + bx * b, aw * a + bw * b])
    }

    /// The weights, from the squares of both parameters and of their difference. Half of the last
    /// is the product of the quaternions' lengths minus their dot product.
    #[inline(always)]
    fn steady<T: Real>(&self, [first, second]: [T; 2], apart: T) -> [T; 2] {
        let half = apart.constant(0.5);
        let lengths = [half + half * first, half + half * second];
        self.pace.spread(half).weights(half * apart, lengths)
    }

    /// Each is weighted by the other's length, `1 - w`, which makes the two equally long without a
    /// division. The sign of `dot` takes the shorter way round.
    #[inline(always)]
    fn straight<T: Real>(&self, [first_w, second_w]: [T; 2], dot: T) -> [T; 2] {
        let (one, [rest, alpha]) = (dot.constant(1.0), self.pace.spread(dot).shares);
        [
            (one - second_w) * rest,
            ((one - first_w) * alpha).flip_by(dot),
        ]
    }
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
