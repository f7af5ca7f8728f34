//! A turn and a move, in `f64`, for root motion.

use crate::Transform;
use crate::clip::algebra::{Quat, Vec3};
use std::ops::Mul;

/// Takes `p` to `translation + rotation * p`. The rotation has unit length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rigid {
    pub rotation: Quat<f64>,
    pub translation: Vec3<f64>,
}

/// `vector`, turned by a quaternion of any length.
#[inline]
pub(super) fn turn(rotation: Quat<f64>, vector: Vec3<f64>) -> Vec3<f64> {
    let across = rotation.vector().cross(vector);
    let change = across.scaled(rotation.w()) + rotation.vector().cross(across);
    vector + change.scaled(2.0 / rotation.dot(rotation))
}

impl Rigid {
    pub const IDENTITY: Self = Self {
        rotation: Quat([0.0, 0.0, 0.0, 1.0]),
        translation: Vec3([0.0; 3]),
    };

    #[inline]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self {
            rotation,
            translation: Vec3([0.0; 3]) - turn(rotation, self.translation),
        }
    }

    /// Goes toward `other`, with the rotation taking the shorter way.
    #[inline]
    pub fn toward(self, other: Self, alpha: f64) -> Self {
        Self {
            rotation: self
                .rotation
                .mix(1.0 - alpha, other.rotation, alpha)
                .normalized(),
            translation: self.translation.lerp(other.translation, alpha),
        }
    }

    /// This motion, `count` times over. A negative count undoes it.
    pub fn repeated(self, count: i64) -> Self {
        let mut power = if count < 0 { self.inverse() } else { self };
        let (mut total, mut left) = (Self::IDENTITY, count.unsigned_abs());
        while left != 0 {
            if left % 2 == 1 {
                total = total * power;
            }
            left /= 2;
            if left != 0 {
                power = power * power;
                power.rotation = power.rotation.normalized();
            }
        }
        total
    }

    #[inline]
    pub fn rounded(self) -> Transform {
        Transform {
            rotation: self.rotation.0.map(|value| value as f32),
            translation: self.translation.0.map(|value| value as f32),
            scale: [1.0; 3],
        }
    }
}

impl Mul for Rigid {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self {
            rotation: self.rotation * other.rotation,
            translation: self.translation + turn(self.rotation, other.translation),
        }
    }
}
