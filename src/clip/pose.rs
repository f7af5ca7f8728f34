//! What engines do with decoded poses: blend them, add them, and take them to object space.
//!
//! None of these allocates, and a call that fails changes nothing. They do not check the
//! transforms' values: a NaN or a zero quaternion gives NaN.

use super::algebra::{Local, Mat3, Quat, Vec3};
use super::error::require;
use super::hierarchy::Hierarchy;
use super::{Additive, ClipError};
use crate::{Error, Transform};

/// An affine map: a point `p` goes to `translation + axes[0] * p.x + axes[1] * p.y + axes[2] * p.z`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Matrix {
    /// Where the unit x, y and z axes point.
    pub axes: [[f32; 3]; 3],
    /// Where the origin goes.
    pub translation: [f32; 3],
}

impl From<&Transform> for Matrix {
    #[inline]
    fn from(transform: &Transform) -> Self {
        let axes = Quat(transform.rotation)
            .to_matrix()
            .with_columns_scaled(Vec3(transform.scale));
        Self {
            axes: axes.0.map(|axis| axis.0),
            translation: transform.translation,
        }
    }
}

impl Matrix {
    /// The three axes and then the translation, as `glam::Affine3A::from_cols_array_2d` takes them.
    pub fn to_columns(&self) -> [[f32; 3]; 4] {
        let [x, y, z] = self.axes;
        [x, y, z, self.translation]
    }
}

/// The transform that changes nothing, in a plain clip or an additive one.
#[inline]
pub(super) fn neutral(additive: Option<Additive>) -> Transform {
    match additive {
        Some(Additive::OnePlusScale) => Transform {
            scale: [0.0; 3],
            ..Transform::IDENTITY
        },
        _ => Transform::IDENTITY,
    }
}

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
    for (transform, other) in pose.iter_mut().zip(other) {
        *transform = blend_one(transform, other, weight);
    }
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

/// Puts `additive` on top of `pose`.
pub fn apply_additive(
    pose: &mut [Transform],
    additive: &[Transform],
    mode: Additive,
) -> Result<(), ClipError> {
    same_length(pose.len(), additive.len())?;
    for (transform, additive) in pose.iter_mut().zip(additive) {
        *transform = Local::from(&*transform)
            .with_additive(&additive.into(), mode)
            .rounded();
    }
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
    let is_finite =
        |transform: Transform| transform.to_array().iter().all(|value| value.is_finite());
    let mut pairs = pose.iter().zip(base);
    if let Some(joint) = pairs.position(|(pose, base)| !is_finite(difference(pose, base, mode))) {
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
    same_length(local.len(), parents.len())?;
    same_length(local.len(), object.len())?;
    let hierarchy = Hierarchy::new(parents)?;
    hierarchy.for_each(|joint| {
        let mut matrix = Matrix::from(&local[joint]);
        if let Some(parent) = hierarchy.parent(joint).map(|parent| &object[parent]) {
            let axes = Mat3(parent.axes.map(Vec3));
            matrix = Matrix {
                axes: matrix.axes.map(|axis| axes.apply(Vec3(axis)).0),
                translation: (Vec3(parent.translation) + axes.apply(Vec3(matrix.translation))).0,
            };
        }
        object[joint] = matrix;
    });
    Ok(())
}

/// Composes a local pose into object space in place, keeping rotation and scale apart:
/// [`super::ScaleComposition::Separate`].
pub fn to_object_transforms(pose: &mut [Transform], parents: &[i32]) -> Result<(), ClipError> {
    same_length(pose.len(), parents.len())?;
    let hierarchy = Hierarchy::new(parents)?;
    hierarchy.for_each(|joint| {
        if let Some(parent) = hierarchy.parent(joint) {
            let parent = Local::constant(0.0f32, &pose[parent]);
            let object =
                parent.with_additive(&Local::constant(0.0, &pose[joint]), Additive::Relative);
            pose[joint] = Transform {
                rotation: object.rotation.0,
                translation: object.translation.0,
                scale: object.scale.0,
            };
        }
    });
    Ok(())
}
