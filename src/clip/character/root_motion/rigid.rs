//! A turn and a move, in `f64`, for root motion.

use crate::Transform;
use crate::clip::math::algebra::{Local, Quat, Vec3};
use std::ops::Mul;

/// Takes `p` to `translation + rotation * p`. The rotation has unit length.
#[derive(Clone, Copy, Debug)]
pub(in crate::clip::character) struct Rigid {
    pub rotation: Quat<f64>,
    pub translation: Vec3<f64>,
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
            translation: Vec3([0.0; 3]) - rotation.turn(self.translation),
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

/// Without the scale.
impl From<Local<f64>> for Rigid {
    #[inline]
    fn from(local: Local<f64>) -> Self {
        Self {
            rotation: local.rotation,
            translation: local.translation,
        }
    }
}

impl Mul for Rigid {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self {
            rotation: self.rotation * other.rotation,
            translation: self.translation + self.rotation.turn(other.translation),
        }
    }
}
