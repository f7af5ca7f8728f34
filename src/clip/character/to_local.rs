//! From object space back to a local pose.

use super::skeleton::Skeleton;
use crate::clip::algebra::Quat;
use crate::clip::pose::difference;
use crate::clip::{Additive, ClipError};
use crate::{Error, Transform};

impl Skeleton {
    /// Turns object-space transforms, with rotation and scale kept apart, into the local pose that
    /// gives them, as for a ragdoll. A subset converts only the joints that it evaluates.
    ///
    /// It fails for a NaN, and for a joint that no finite transform reaches from its parent.
    pub fn to_local(&self, pose: &mut [Transform]) -> Result<(), ClipError> {
        self.check_arrays(&[pose.len()])?;
        let local = |pose: &[Transform], joint: usize| {
            let parent = self
                .parent(joint)
                .map_or(&Transform::IDENTITY, |it| &pose[it]);
            let mut local = difference(&pose[joint], parent, Additive::Relative);
            local.rotation = Quat(local.rotation).normalized().0;
            local
        };
        let joints = self.evaluated_joints().iter().map(|&joint| joint.into());
        let is_finite = |it: Transform| it.to_array().iter().all(|value| value.is_finite());
        if let Some(joint) = joints.clone().find(|&joint| !is_finite(local(pose, joint))) {
            let detail = "no finite local transform leads from its parent to it";
            return Err(ClipError::new(Error::NotFinite, detail).at_joint(joint));
        }
        // Children go first, while their parents are still in object space.
        joints
            .rev()
            .for_each(|joint| pose[joint] = local(pose, joint));
        Ok(())
    }
}
