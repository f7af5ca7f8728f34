//! From object space back to a local pose.

use super::skeleton::Skeleton;
use crate::clip::ClipError;
use crate::clip::math::algebra::{Local, Vec3};
use crate::{Error, Transform};

impl Skeleton {
    /// Turns object-space transforms, with rotation and scale kept apart, into the local pose that
    /// gives them, as for a ragdoll. A subset converts only the joints that it evaluates.
    ///
    /// On an axis where a parent's scale is 0, a joint takes the rest pose's translation and scale.
    pub fn to_local(&self, pose: &mut [Transform]) -> Result<(), ClipError> {
        self.check_arrays(&[pose.len()])?;
        let local = |pose: &[Transform], joint: usize| {
            let parent = self
                .parent(joint)
                .map_or(&Transform::IDENTITY, |it| &pose[it]);
            relative(&pose[joint], parent, &self.rest_pose()[joint])
        };
        let joints = self.evaluated_joints().iter().map(|&joint| joint.into());
        if let Some(joint) = joints
            .clone()
            .find(|&joint| !local(pose, joint).is_finite())
        {
            let detail =
                "it has a NaN, an infinity or a zero quaternion, or its local transform overflows";
            return Err(ClipError::new(Error::NotFinite, detail).at_joint(joint));
        }
        // Children go first, while their parents are still in object space.
        joints
            .rev()
            .for_each(|joint| pose[joint] = local(pose, joint));
        Ok(())
    }
}

fn relative(object: &Transform, parent: &Transform, rest: &Transform) -> Transform {
    let [object, parent, rest] = [object, parent, rest].map(Local::from);
    let unscaled = |values: Vec3<f64>, rest: Vec3<f64>| {
        Vec3(
            [0, 1, 2].map(|axis| match (values.0[axis], parent.scale.0[axis]) {
                (value, 0.0) if value.is_finite() => rest.0[axis],
                (value, scale) => value / scale,
            }),
        )
    };
    let unturn = parent.rotation.conjugate();
    Local {
        rotation: (unturn * object.rotation).normalized(),
        translation: unscaled(
            unturn.turn(object.translation - parent.translation),
            rest.translation,
        ),
        scale: unscaled(object.scale, rest.scale),
    }
    .rounded()
}
