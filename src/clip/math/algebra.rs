//! Vectors, quaternions and frames over one number or over lanes.
//!
//! The order of operations is part of the format: one joint in `f32` and eight in lanes must give
//! the same bits, which is also why these are not glam's types.

use crate::Transform;
use crate::clip::{Additive, ScaleComposition};
use crate::simd::{Lanes, Register};
use std::ops::{Add, Div, Mul, Neg, Sub};

pub(in crate::clip) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// `value` as this type.
    fn constant(self, value: f32) -> Self;
    fn sqrt(self) -> Self;
    /// Negates when `sign` has its sign bit set.
    fn flip_by(self, sign: Self) -> Self;
    /// Whether this is less than `other` in any lane.
    fn any_below(self, other: Self) -> bool;
    /// `yes` in the lanes where this is less than `other`, and `no` in the rest.
    fn where_below(self, other: Self, yes: Self, no: Self) -> Self;
}

macro_rules! real_number {
    ($($number:ty),*) => {$(
        impl Real for $number {
            #[inline(always)]
            fn constant(self, value: f32) -> Self {
                value.into()
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                self.sqrt()
            }

            #[inline(always)]
            fn flip_by(self, sign: Self) -> Self {
                Self::from_bits(self.to_bits() ^ (sign.to_bits() & (-0.0 as Self).to_bits()))
            }

            #[inline(always)]
            fn any_below(self, other: Self) -> bool {
                self < other
            }

            #[inline(always)]
            fn where_below(self, other: Self, yes: Self, no: Self) -> Self {
                if self < other { yes } else { no }
            }
        }
    )*};
}
real_number!(f32, f64);

impl<R: Register> Real for Lanes<R> {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Lanes::constant(self, value)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Lanes::sqrt(self)
    }

    #[inline(always)]
    fn flip_by(self, sign: Self) -> Self {
        Lanes::flip_by(self, sign)
    }

    #[inline(always)]
    fn any_below(self, other: Self) -> bool {
        self.lt(other).bits() != 0
    }

    #[inline(always)]
    fn where_below(self, other: Self, yes: Self, no: Self) -> Self {
        self.lt(other).select(yes, no)
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::clip) struct Vec3<T>(pub [T; 3]);

impl<T: Real> Vec3<T> {
    /// `values` in the type of `like`.
    #[inline(always)]
    pub fn constant(like: T, [x, y, z]: [f32; 3]) -> Self {
        Self([like.constant(x), like.constant(y), like.constant(z)])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        let [x, y, z] = (self * other).0;
        x + y + z
    }

    #[inline(always)]
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> T {
        self.length_squared().sqrt()
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let ([ax, ay, az], [bx, by, bz]) = (self.0, other.0);
        Self([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
    }

    #[inline(always)]
    pub fn scaled(self, factor: T) -> Self {
        self * Self([factor; 3])
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, alpha: T) -> Self {
        let ([ax, ay, az], [bx, by, bz]) = (self.0, other.0);
        Self([
            lerp(ax, bx, alpha),
            lerp(ay, by, alpha),
            lerp(az, bz, alpha),
        ])
    }
}

#[inline(always)]
pub(in crate::clip) fn lerp<T: Real>(from: T, to: T, alpha: T) -> T {
    from + (to - from) * alpha
}

macro_rules! by_component {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Real> $operator for Vec3<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ([ax, ay, az], [bx, by, bz]) = (self.0, other.0);
                Self([ax.$method(bx), ay.$method(by), az.$method(bz)])
            }
        }
    )*};
}
by_component!(Add add, Sub sub, Mul mul);

/// In the order x, y, z, w.
#[derive(Clone, Copy, Debug)]
pub(in crate::clip) struct Quat<T>(pub [T; 4]);

impl<T: Real> Quat<T> {
    /// `values` in the type of `like`.
    #[inline(always)]
    pub fn constant(like: T, [x, y, z, w]: [f32; 4]) -> Self {
        Self([
            like.constant(x),
            like.constant(y),
            like.constant(z),
            like.constant(w),
        ])
    }

    /// The stereographic map (modified Rodrigues parameters). The result is not normalised: its
    /// length is `1 - w`, which saves a division wherever a normalisation follows anyway.
    #[inline(always)]
    pub fn from_parameters(parameters: Vec3<T>) -> Self {
        let [x, y, z] = parameters.0;
        let half = x.constant(0.5);
        Self([x, y, z, half - half * parameters.length_squared()])
    }

    /// The stereographic map, normalised.
    #[inline(always)]
    pub fn unit_from_parameters(parameters: Vec3<T>) -> Self {
        let rotation = Self::from_parameters(parameters);
        let one = rotation.w().constant(1.0);
        rotation.scaled(one / (one - rotation.w()))
    }

    /// The inverse of [`Self::unit_from_parameters`], for a unit quaternion with `w > -1`.
    #[inline(always)]
    pub fn to_parameters(self) -> Vec3<T> {
        let one = self.w().constant(1.0);
        self.vector().scaled(one / (one + self.w()))
    }

    #[inline(always)]
    pub fn vector(self) -> Vec3<T> {
        let [x, y, z, _] = self.0;
        Vec3([x, y, z])
    }

    #[inline(always)]
    pub fn w(self) -> T {
        self.0[3]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        let ([ax, ay, az, aw], [bx, by, bz, bw]) = (self.0, other.0);
        (ax * bx + ay * by) + (az * bz + aw * bw)
    }

    #[inline(always)]
    pub fn scaled(self, factor: T) -> Self {
        let [x, y, z, w] = self.0;
        Self([x * factor, y * factor, z * factor, w * factor])
    }

    #[inline(always)]
    pub fn conjugate(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        self.scaled(self.w().constant(1.0) / self.dot(self).sqrt())
    }

    /// A weighted sum, with `other` negated when that is the shorter way round.
    #[inline(always)]
    pub fn mix(self, weight: T, other: Self, other_weight: T) -> Self {
        self.scaled(weight) + other.scaled(other_weight.flip_by(self.dot(other)))
    }

    /// Normalised linear interpolation between two quaternions of any length.
    #[inline(always)]
    pub fn nlerp(self, other: Self, alpha: T) -> Self {
        let rest = alpha.constant(1.0) - alpha;
        self.normalized()
            .mix(rest, other.normalized(), alpha)
            .normalized()
    }

    /// `vector`, turned by a quaternion of any length.
    #[inline(always)]
    pub fn turn(self, vector: Vec3<T>) -> Vec3<T> {
        let across = self.vector().cross(vector);
        let change = across.scaled(self.w()) + self.vector().cross(across);
        vector + change.scaled(self.w().constant(2.0) / self.dot(self))
    }

    /// What a quaternion of unit length adds to `vector` by turning it.
    #[inline(always)]
    pub fn unit_change(self, vector: Vec3<T>) -> Vec3<T> {
        let across = self.vector().cross(vector + vector);
        across.scaled(self.w()) + self.vector().cross(across)
    }

    /// The rotation matrix of a quaternion of any length.
    #[inline(always)]
    pub fn to_matrix(self) -> Mat3<T> {
        self.to_matrix_with(self.matrix_factor())
    }

    /// The slow part of [`Self::to_matrix`].
    #[inline(always)]
    pub fn matrix_factor(self) -> T {
        self.w().constant(2.0) / self.dot(self)
    }

    /// The rest of it.
    #[inline(always)]
    pub fn to_matrix_with(self, factor: T) -> Mat3<T> {
        let [x, y, z, w] = self.0;
        let one = w.constant(1.0);
        let [x2, y2, z2] = self.vector().scaled(factor).0;
        let (xx, yy, zz) = (x * x2, y * y2, z * z2);
        let (xy, yz, zx) = (x * y2, y * z2, z * x2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        Mat3([
            Vec3([one - (yy + zz), xy + wz, zx - wy]),
            Vec3([xy - wz, one - (xx + zz), yz + wx]),
            Vec3([zx + wy, yz - wx, one - (xx + yy)]),
        ])
    }
}

impl Quat<f32> {
    /// Whether the length is 1, to within the rounding that a decoded rotation has too.
    #[inline]
    pub fn is_unit(self) -> bool {
        (self.dot(self) - 1.0).abs() <= 4.0 * f32::EPSILON
    }
}

impl<T: Real> Add for Quat<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let ([ax, ay, az, aw], [bx, by, bz, bw]) = (self.0, other.0);
        Self([ax + bx, ay + by, az + bz, aw + bw])
    }
}

impl<T: Real> Mul for Quat<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let ([ax, ay, az, aw], [bx, by, bz, bw]) = (self.0, other.0);
        Self([
            (aw * bx + ax * bw) + (ay * bz - az * by),
            (aw * by + ay * bw) + (az * bx - ax * bz),
            (aw * bz + az * bw) + (ax * by - ay * bx),
            (aw * bw - ax * bx) - (ay * by + az * bz),
        ])
    }
}

/// Three columns.
#[derive(Clone, Copy, Debug)]
pub(in crate::clip) struct Mat3<T>(pub [Vec3<T>; 3]);

impl<T: Real> Mat3<T> {
    #[inline(always)]
    pub fn identity(like: T) -> Self {
        let (zero, one) = (like.constant(0.0), like.constant(1.0));
        Self([
            Vec3([one, zero, zero]),
            Vec3([zero, one, zero]),
            Vec3([zero, zero, one]),
        ])
    }

    #[inline(always)]
    pub fn apply(&self, Vec3([x, y, z]): Vec3<T>) -> Vec3<T> {
        self.0[0].scaled(x) + self.0[1].scaled(y) + self.0[2].scaled(z)
    }

    #[inline(always)]
    pub fn times(&self, Self([x, y, z]): Self) -> Self {
        Self([self.apply(x), self.apply(y), self.apply(z)])
    }

    /// The rows of the inverse times the determinant, and the determinant.
    #[inline(always)]
    pub fn adjugate(&self) -> ([Vec3<T>; 3], T) {
        let [x, y, z] = self.0;
        let rows = [y.cross(z), z.cross(x), x.cross(y)];
        (rows, x.dot(rows[0]))
    }

    #[inline(always)]
    pub fn minus(&self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }

    #[inline(always)]
    pub fn with_columns_scaled(&self, Vec3([x, y, z]): Vec3<T>) -> Self {
        Self([
            self.0[0].scaled(x),
            self.0[1].scaled(y),
            self.0[2].scaled(z),
        ])
    }
}

/// A [`Transform`] over any number type.
#[derive(Clone, Copy, Debug)]
pub(in crate::clip) struct Local<T> {
    pub rotation: Quat<T>,
    pub translation: Vec3<T>,
    pub scale: Vec3<T>,
}

impl<T: Real> Local<T> {
    /// `transform` in the type of `like`.
    #[inline(always)]
    pub fn constant(like: T, transform: &Transform) -> Self {
        Self {
            rotation: Quat::constant(like, transform.rotation),
            translation: Vec3::constant(like, transform.translation),
            scale: Vec3::constant(like, transform.scale),
        }
    }

    /// Where this transform takes `offset`, leaving out its own translation.
    #[inline(always)]
    pub fn turn_and_scale(&self, offset: Vec3<T>) -> Vec3<T> {
        self.rotation.to_matrix().apply(self.scale * offset)
    }

    /// `additive` on top of this base.
    #[inline(always)]
    pub fn with_additive(&self, additive: &Self, mode: Additive) -> Self {
        Self {
            rotation: self.rotation * additive.rotation,
            translation: self.moved_by(additive.translation, mode),
            scale: self.scaled_by(additive.scale, mode),
        }
    }

    /// The translation with an additive one on top.
    #[inline(always)]
    pub fn moved_by(&self, offset: Vec3<T>, mode: Additive) -> Vec3<T> {
        match mode {
            Additive::Relative => self.translation + self.turn_and_scale(offset),
            _ => self.translation + offset,
        }
    }

    /// The scale with an additive one on top.
    #[inline(always)]
    pub fn scaled_by(&self, scale: Vec3<T>, mode: Additive) -> Vec3<T> {
        match mode {
            Additive::OnePlusScale => {
                self.scale * (scale + Vec3::constant(self.rotation.w(), [1.0; 3]))
            }
            _ => self.scale * scale,
        }
    }
}

impl From<&Transform> for Local<f64> {
    #[inline(always)]
    fn from(transform: &Transform) -> Self {
        Self::constant(0.0, transform)
    }
}

impl Local<f64> {
    pub fn rounded(&self) -> Transform {
        Transform {
            rotation: self.rotation.0.map(|value| value as f32),
            translation: self.translation.0.map(|value| value as f32),
            scale: self.scale.0.map(|value| value as f32),
        }
    }
}

/// A joint's orientation and scale in object space.
#[derive(Clone, Copy, Debug)]
pub(in crate::clip) struct Frame<T> {
    /// Includes the scale when transforms compose as matrices.
    pub basis: Mat3<T>,
    /// Ones when transforms compose as matrices.
    pub scale: Vec3<T>,
}

impl<T: Real> Frame<T> {
    #[inline(always)]
    pub fn identity(like: T) -> Self {
        Self {
            basis: Mat3::identity(like),
            scale: Vec3::constant(like, [1.0; 3]),
        }
    }

    #[inline(always)]
    pub fn child(&self, local: &Local<T>, composition: ScaleComposition) -> Self {
        let basis = self.basis.times(local.rotation.to_matrix());
        match composition {
            ScaleComposition::Matrix => Self {
                basis: basis.with_columns_scaled(local.scale),
                scale: self.scale,
            },
            ScaleComposition::Separate => Self {
                basis,
                scale: self.scale * local.scale,
            },
        }
    }

    /// Where the joint's three unit axes point.
    #[inline(always)]
    pub fn axes(&self, composition: ScaleComposition) -> Mat3<T> {
        match composition {
            ScaleComposition::Matrix => self.basis,
            ScaleComposition::Separate => self.basis.with_columns_scaled(self.scale),
        }
    }
}
