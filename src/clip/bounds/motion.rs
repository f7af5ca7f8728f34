//! Upper bounds on how a joint moves between two samples, as `α` goes from 0 to 1.

use crate::Transform;
use crate::clip::Additive;
use crate::clip::math::algebra::{Local, Quat, Vec3};
use std::ops::{Add, Mul};

/// Bounds on the size of a vector or matrix function of `α`, and of its first two derivatives.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Jet {
    pub size: f64,
    speed: f64,
    pub bend: f64,
}

impl Jet {
    pub const ONE: Self = Self::constant(1.0);

    pub const fn constant(size: f64) -> Self {
        Self {
            size,
            speed: 0.0,
            bend: 0.0,
        }
    }

    fn line(from: Vec3<f64>, to: Vec3<f64>, norm: impl Fn(Vec3<f64>) -> f64) -> Self {
        Self {
            size: norm(from).max(norm(to)),
            speed: norm(to - from),
            bend: 0.0,
        }
    }

    /// Normalised linear interpolation turns about one axis by `2·atan(k·(2α − 1))`, where `k` is
    /// the tangent of a quarter of the whole angle. That changes by at most `4k`, and its rate by
    /// at most `16k³`. A steady turn is slower than `4k`, and its rate does not change.
    fn turn(from: Quat<f64>, to: Quat<f64>) -> Self {
        /// At a half turn, the decoder's rounding may pick the way round that is a little longer.
        const EITHER_WAY: f64 = 1.001;
        let (from, to) = (from.normalized(), to.normalized());
        let (difference, sum) = (from.mix(1.0, to, -1.0), from.mix(1.0, to, 1.0));
        let tangent = (difference.dot(difference) / sum.dot(sum)).sqrt() * EITHER_WAY;
        let speed = 4.0 * tangent;
        Self {
            size: 1.0,
            speed,
            bend: speed * speed * (1.0 + tangent),
        }
    }
}

impl Add for Jet {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            size: self.size + other.size,
            speed: self.speed + other.speed,
            bend: self.bend + other.bend,
        }
    }
}

/// The product rule. The bounds do not depend on the order of the factors, so they hold for both
/// ways of composing scale.
impl Mul for Jet {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            size: self.size * other.size,
            speed: self.speed * other.size + self.size * other.speed,
            bend: self.bend * other.size + 2.0 * self.speed * other.speed + self.size * other.bend,
        }
    }
}

/// The bounds of an affine map: of its linear part, and of its translation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub linear: Jet,
    pub position: Jet,
}

impl Motion {
    pub const STILL: Self = Self {
        linear: Jet::ONE,
        position: Jet::constant(0.0),
    };

    /// A local transform whose tracks are interpolated from `from` to `to`.
    pub fn between(from: &Transform, to: &Transform, additive: Option<Additive>) -> Self {
        let (from, to) = (Local::from(from), Local::from(to));
        let shift = Vec3([f64::from(additive == Some(Additive::OnePlusScale)); 3]);
        let largest = |scale: Vec3<f64>| scale.0.into_iter().map(f64::abs).fold(0.0, f64::max);
        Self {
            linear: Jet::turn(from.rotation, to.rotation)
                * Jet::line(from.scale + shift, to.scale + shift, largest),
            position: Jet::line(from.translation, to.translation, Vec3::length),
        }
    }

    pub fn then(self, child: Self) -> Self {
        Self {
            linear: self.linear * child.linear,
            position: self.position + self.linear * child.position,
        }
    }

    /// This joint in object space, seen from a frame that goes from one of `frames` to the other.
    /// Across a `seam`, the joint goes from one of its ends to the other instead.
    pub fn in_place(mut self, frames: [Transform; 2], seam: Option<[Transform; 2]>) -> Self {
        if let Some([from, to]) = &seam {
            let across = Self::between(from, to, None);
            (self.linear, self.position) = (across.linear * self.linear, across.position);
        }
        let frame = Self::between(&frames[0], &frames[1], None);
        Self {
            linear: frame.linear * self.linear,
            position: frame.linear * (self.position + frame.position),
        }
    }

    /// `additive` on top of this base.
    pub fn with_additive(self, additive: Self, mode: Additive) -> Self {
        match mode {
            Additive::Relative => self.then(additive),
            _ => Self {
                position: self.position + additive.position,
                ..self.then(additive)
            },
        }
    }
}
