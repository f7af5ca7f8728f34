//! What engines do with decoded poses: blend them, add them, and take them to object space.
//!
//! None of these allocates, and a call that fails changes nothing. They do not check the
//! transforms' values: a NaN or a zero quaternion gives NaN.

use super::error::require;
use super::forest::Forest;
use super::lanes::compose;
use super::math::algebra::{Local, Quat, Vec3};
use super::{Additive, ClipError, mix};
use crate::memory::Output;
use crate::simd::{Backend, dispatch};
use crate::{Error, Transform};

pub use super::math::matrix::Matrix;

fn same_length(a: usize, b: usize) -> Result<(), ClipError> {
    require(
        a == b,
        Error::InvalidArgument,
        "the arrays must have one entry for each joint",
    )
}

/// Moves `pose` toward `other`: weight 0 keeps it and 1 reaches `other`. Rotations take the
/// shorter way, by normalised linear interpolation.
pub fn blend(pose: &mut [Transform], other: &[Transform], weight: f32) -> Result<(), ClipError> {
    same_length(pose.len(), other.len())?;
    require(
        weight.is_finite(),
        Error::NotFinite,
        "the weight is NaN or infinite",
    )?;
    mix::move_array_toward(Backend::new(None)?, pose, other, weight);
    Ok(())
}

#[inline]
pub(super) fn blend_one(from: &Transform, to: &Transform, weight: f32) -> Transform {
    Transform {
        rotation: Quat(from.rotation).nlerp(Quat(to.rotation), weight).0,
        translation: Vec3(from.translation).lerp(Vec3(to.translation), weight).0,
        scale: Vec3(from.scale).lerp(Vec3(to.scale), weight).0,
    }
}

/// Puts `additive` on top of `pose`. The rotations come out with unit length.
pub fn apply_additive(
    pose: &mut [Transform],
    additive: &[Transform],
    mode: Additive,
) -> Result<(), ClipError> {
    same_length(pose.len(), additive.len())?;
    mix::add_array(Backend::new(None)?, pose, additive, mode);
    Ok(())
}

/// Replaces `pose` with the additive pose that gives it when applied to `base`. Fails for a joint
/// that no additive transform can reach, as when the base has zero scale and the pose does not.
pub fn make_additive(
    pose: &mut [Transform],
    base: &[Transform],
    mode: Additive,
) -> Result<(), ClipError> {
    same_length(pose.len(), base.len())?;
    let mut pairs = pose.iter().zip(base);
    if let Some(joint) = pairs.position(|(pose, base)| !difference(pose, base, mode).is_finite()) {
        let detail = "no finite additive transform leads from the base to the pose";
        return Err(ClipError::new(Error::NotFinite, detail).at_joint(joint));
    }
    for (transform, base) in pose.iter_mut().zip(base) {
        *transform = difference(transform, base, mode);
    }
    Ok(())
}

fn difference(pose: &Transform, base: &Transform, mode: Additive) -> Transform {
    let (pose, base) = (Local::from(pose), Local::from(base));
    // Zero over zero may be anything, so it is whatever leaves the base alone.
    let over_scale = |values: Vec3<f64>, neutral: f64| {
        Vec3(
            [0, 1, 2].map(|axis| match (values.0[axis], base.scale.0[axis]) {
                (0.0, 0.0) => neutral,
                (value, scale) => value / scale,
            }),
        )
    };
    let unturn = base.rotation.normalized().conjugate();
    let offset = pose.translation - base.translation;
    let ratio = over_scale(pose.scale, 1.0);
    Local {
        rotation: unturn * pose.rotation,
        translation: match mode {
            Additive::Relative => over_scale(unturn.to_matrix().apply(offset), 0.0),
            _ => offset,
        },
        scale: match mode {
            Additive::OnePlusScale => ratio - Vec3([1.0; 3]),
            _ => ratio,
        },
    }
    .rounded()
}

/// Composes a local pose into object space as matrices: [`super::ScaleComposition::Matrix`].
pub fn to_object_matrices(
    local: &[Transform],
    parents: &[i32],
    object: &mut [Matrix],
) -> Result<(), ClipError> {
    write_object_matrices(local, parents, object.into())
}

/// [`to_object_matrices`], for memory that may be a C caller's.
pub(crate) fn write_object_matrices(
    local: &[Transform],
    parents: &[i32],
    mut object: Output<Matrix>,
) -> Result<(), ClipError> {
    same_length(local.len(), parents.len())?;
    same_length(local.len(), object.len())?;
    let forest = Forest::new(parents)?;
    if forest.is_sorted() {
        dispatch!(Backend::new(None)?, |simd| compose::in_order(
            simd, local, parents, object
        ));
        return Ok(());
    }
    let object = object.fill(local.iter().map(Matrix::from));
    forest.for_each(|joint| {
        if let Some(parent) = forest.parent(joint) {
            object[joint] = object[parent].times(&object[joint]);
        }
    });
    Ok(())
}

/// Composes a local pose into object space in place, keeping rotation and scale apart:
/// [`super::ScaleComposition::Separate`].
pub fn to_object_transforms(pose: &mut [Transform], parents: &[i32]) -> Result<(), ClipError> {
    same_length(pose.len(), parents.len())?;
    let forest = Forest::new(parents)?;
    forest.for_each(|joint| {
        if let Some(parent) = forest.parent(joint) {
            pose[joint] = child_in_object_space(&pose[parent], &pose[joint]);
        }
    });
    Ok(())
}

#[inline]
pub(super) fn child_in_object_space(parent: &Transform, child: &Transform) -> Transform {
    let object = Local::constant(0.0f32, parent)
        .with_additive(&Local::constant(0.0, child), Additive::Relative);
    Transform {
        rotation: object.rotation.0,
        translation: object.translation.0,
        scale: object.scale.0,
    }
}
