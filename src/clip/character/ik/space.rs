//! The geometry and the checks that the solvers share.

use crate::clip::character::layer::WEIGHT_SLACK;
use crate::clip::error::require;
use crate::clip::math::algebra::{Local, Mat3, Quat, Vec3};
use crate::clip::math::matrix::Matrix;
use crate::clip::{ClipError, Skeleton};
use crate::{Error, Transform};

pub(super) type Vector = Vec3<f64>;

/// The way into a space: `p` goes to `rows · (p − origin) / determinant`.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    rows: [Vector; 3],
    determinant: f64,
    origin: Vector,
}

impl Entry {
    #[inline(always)]
    pub fn of(axes: &Mat3<f64>) -> Self {
        let (rows, determinant) = axes.adjugate();
        Self {
            rows,
            determinant,
            origin: Vec3([0.0; 3]),
        }
    }

    /// From object space into that of a joint's parent, which is read from `object` if there is one,
    /// and otherwise composed from `local`. It fails for a NaN.
    #[inline(always)]
    pub fn above(
        skeleton: &Skeleton,
        joint: usize,
        local: &[Transform],
        object: Option<&[Matrix]>,
    ) -> Result<Self, ClipError> {
        let (axes, origin) = match (skeleton.parent(joint), object) {
            (None, _) => widened(&Matrix::IDENTITY),
            (Some(parent), Some(object)) => widened(&object[parent]),
            (Some(parent), None) => composed(skeleton, parent, local),
        };
        let entry = Self {
            origin,
            ..Self::of(&axes)
        };
        check_pose(entry.determinant + sum(origin))?;
        Ok(entry)
    }

    /// There is no way into a space that a scale of 0 has made flat.
    #[inline(always)]
    pub fn exists(&self) -> bool {
        self.determinant.abs() >= f64::MIN_POSITIVE
    }

    #[inline(always)]
    pub fn point(&self, point: Vector) -> Vector {
        let ([x, y, z], offset) = (self.rows, point - self.origin);
        Vec3([x.dot(offset), y.dot(offset), z.dot(offset)]).scaled(1.0 / self.determinant)
    }
}

#[inline(always)]
fn widened(matrix: &Matrix) -> (Mat3<f64>, Vector) {
    let [x, y, z] = matrix.axes;
    (
        Mat3([vector(x), vector(y), vector(z)]),
        vector(matrix.translation),
    )
}

/// A joint's axes and origin in object space.
#[inline(never)]
fn composed(skeleton: &Skeleton, joint: usize, local: &[Transform]) -> (Mat3<f64>, Vector) {
    let (mut axes, mut origin) = (axes_of(&local[joint]), vector(local[joint].translation));
    for above in skeleton.ancestors(joint).map(|above| &local[above]) {
        let outer = axes_of(above);
        (axes, origin) = (
            outer.times(axes),
            outer.apply(origin) + vector(above.translation),
        );
    }
    (axes, origin)
}

#[inline(always)]
pub(super) fn vector([x, y, z]: [f32; 3]) -> Vector {
    Vec3([x.into(), y.into(), z.into()])
}

/// It is finite only if all three are.
#[inline(always)]
pub(super) fn sum(Vec3([x, y, z]): Vector) -> f64 {
    x + y + z
}

/// A joint's rotation and scale.
#[inline(always)]
pub(super) fn axes_of(transform: &Transform) -> Mat3<f64> {
    let local = Local::from(transform);
    local.rotation.to_matrix().with_columns_scaled(local.scale)
}

/// With length 1, or nothing if it has no length.
#[inline(always)]
pub(super) fn unit(vector: Vector) -> Option<Vector> {
    let squared = vector.length_squared();
    (squared >= f64::MIN_POSITIVE).then(|| vector.scaled(1.0 / squared.sqrt()))
}

/// Some vector at right angles to one that is not zero.
pub(super) fn across(vector: Vector) -> Vector {
    let Vec3([x, y, z]) = vector;
    match x.abs() > z.abs() {
        true => Vec3([-y, x, 0.0]),
        false => Vec3([0.0, -z, y]),
    }
}

/// The least turn from one direction to another, not normalised. Between opposites, it is half a
/// turn about `axis`, which must be at right angles to them.
#[inline(always)]
pub(super) fn least_turn(from: Vector, to: Vector, axis: impl FnOnce() -> Vector) -> Quat<f64> {
    /// `1 + cos` of the angle, below which the cross product is mostly rounding.
    const OPPOSITE: f64 = 1e-15;
    let lengths = (from.length_squared() * to.length_squared()).sqrt();
    let w = lengths + from.dot(to);
    let (Vec3([x, y, z]), w) = match w > OPPOSITE * lengths {
        true => (from.cross(to), w),
        false => (axis(), 0.0),
    };
    Quat([x, y, z, w])
}

/// A joint's rotation after a `turn` in its parent's space. It fails unless that is finite.
#[inline(always)]
pub(super) fn turned(transform: &Transform, turn: Quat<f64>) -> Result<[f32; 4], ClipError> {
    let rotation = turn * Local::from(transform).rotation;
    let squared = rotation.dot(rotation);
    let factor = 1.0 / squared.sqrt();
    check_pose(squared + factor)?;
    let Quat([x, y, z, w]) = rotation.scaled(factor);
    Ok([x as f32, y as f32, z as f32, w as f32])
}

/// Fails unless a value that was worked out from the pose is finite.
#[inline(always)]
pub(super) fn check_pose(value: f64) -> Result<(), ClipError> {
    require(
        value.is_finite(),
        Error::NotFinite,
        "a joint of the chain, or one above it, has a NaN, an infinity or a zero quaternion",
    )
}

/// Fails unless the sum of a goal's numbers is finite, and returns its weight, from 0 to 1.
#[inline(always)]
pub(super) fn check_goal(numbers: f64, weight: f32) -> Result<f64, ClipError> {
    require(
        (numbers + f64::from(weight)).is_finite(),
        Error::NotFinite,
        "a number of the goal is NaN or infinite",
    )?;
    require(
        (-WEIGHT_SLACK..=1.0 + WEIGHT_SLACK).contains(&weight),
        Error::OutOfRange,
        "the weight must be from 0 to 1",
    )?;
    Ok(weight.clamp(0.0, 1.0).into())
}
