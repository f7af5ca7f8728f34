//! Transforms in `f64`, and their one rounding to `f32`.

use super::ImportError;
use crate::{Error, Transform};
use glam::{DQuat, DVec3};

#[derive(Clone, Copy)]
pub(super) struct Exact {
    pub rotation: DQuat,
    pub translation: DVec3,
    pub scale: DVec3,
}

impl Exact {
    pub(super) const IDENTITY: Self = Self {
        rotation: DQuat::IDENTITY,
        translation: DVec3::ZERO,
        scale: DVec3::ONE,
    };

    /// Both rotations must have unit length.
    pub(super) fn towards(&self, other: &Self, fraction: f64) -> Self {
        Self {
            rotation: slerp(self.rotation, other.rotation, fraction),
            translation: self.translation.lerp(other.translation, fraction),
            scale: self.scale.lerp(other.scale, fraction),
        }
    }

    /// The distance between the two quaternions, which for a small angle is half of it.
    pub(super) fn turn_to(&self, other: &Self) -> f64 {
        let (from, to) = (self.rotation, other.rotation);
        (from - to).length().min((from + to).length())
    }

    pub(super) fn round(&self, length_scale: f64) -> Result<Transform, ImportError> {
        Ok(Transform {
            rotation: round(unit(self.rotation)?.to_array())?,
            translation: round((self.translation * length_scale).to_array())?,
            scale: round(self.scale.to_array())?,
        })
    }
}

impl From<&Transform> for Exact {
    fn from(transform: &Transform) -> Self {
        Self {
            rotation: DQuat::from_array(transform.rotation.map(f64::from)),
            translation: transform.translation.map(f64::from).into(),
            scale: transform.scale.map(f64::from).into(),
        }
    }
}

pub(super) fn round<const N: usize>(values: [f64; N]) -> Result<[f32; N], ImportError> {
    let rounded = values.map(|value| value as f32);
    if !rounded.iter().all(|value| value.is_finite()) {
        let message = "a value is NaN, infinite or too large for a 32-bit float";
        return Err(ImportError::new(Error::NotFinite, message));
    }
    Ok(rounded)
}

pub(super) fn unit(rotation: DQuat) -> Result<DQuat, ImportError> {
    let length = rotation.length();
    if length == 0.0 {
        return Err(Error::InvalidRotation.into());
    }
    if !length.is_finite() {
        return Err(Error::NotFinite.into());
    }
    Ok(rotation / length)
}

/// Along the shorter arc between unit quaternions, with no cheaper form for small angles.
pub(super) fn slerp(from: DQuat, to: DQuat, fraction: f64) -> DQuat {
    let cosine = from.dot(to);
    let to = if cosine < 0.0 { -to } else { to };
    let angle = libm::acos(cosine.abs().min(1.0));
    if angle == 0.0 {
        return from * (1.0 - fraction) + to * fraction;
    }
    let blend = from * libm::sin((1.0 - fraction) * angle) + to * libm::sin(fraction * angle);
    blend / libm::sin(angle)
}

/// Starts each joint's rotation at `w >= 0`, and keeps every later one on the side of the last.
pub(super) fn align_signs(poses: &mut [Transform], joint_count: usize) {
    let widened = |pose: &Transform| DQuat::from_array(pose.rotation.map(f64::from));
    for index in 0..poses.len() {
        let before = index.checked_sub(joint_count);
        let before = before.map_or(DQuat::IDENTITY, |before| widened(&poses[before]));
        if before.dot(widened(&poses[index])) < 0.0 {
            poses[index].rotation = poses[index].rotation.map(|part| -part);
        }
    }
}
