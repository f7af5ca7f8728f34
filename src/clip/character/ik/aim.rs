//! Pointing a joint at a target.
//!
//! The joint takes the least turn that brings its forward direction onto the line to the target. So
//! it gains no roll about that line, and the turn changes smoothly unless the target is straight
//! behind.

use super::space::{
    Entry, Vector, across, check_goal, check_pose, least_turn, sum, turned, vector,
};
use crate::clip::error::require;
use crate::clip::math::algebra::{Local, Quat};
use crate::clip::math::matrix::Matrix;
use crate::clip::math::steady;
use crate::clip::{ClipError, Skeleton};
use crate::{Error, Transform};

/// What a joint is to point at.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AimGoal {
    /// The joint that turns.
    pub joint: usize,
    /// A point in object space.
    pub target: [f32; 3],
    /// The direction that is to point there, in the joint's own space. It may have any length but
    /// 0.
    pub forward: [f32; 3],
    /// The share of the turn to make, from 0 to 1.
    pub weight: f32,
}

impl AimGoal {
    /// A goal of weight 1.
    pub fn new(joint: usize, target: [f32; 3], forward: [f32; 3]) -> Self {
        Self {
            joint,
            target,
            forward,
            weight: 1.0,
        }
    }
}

impl Skeleton {
    /// Turns one joint of a local `pose` toward a target. A target at the joint leaves it as it is.
    ///
    /// If you have the pose's current `object` matrices, they save composing the joints above. This
    /// does not allocate, and a call that fails changes nothing.
    #[inline]
    pub fn aim(
        &self,
        pose: &mut [Transform],
        object: Option<&[Matrix]>,
        goal: &AimGoal,
    ) -> Result<(), ClipError> {
        self.check_arrays(&[pose.len(), object.map_or(pose.len(), <[_]>::len)])?;
        self.check_joint(goal.joint)?;
        let weight = check_goal(sum(vector(goal.target) + vector(goal.forward)), goal.weight)?;
        require(
            goal.forward != [0.0; 3],
            Error::InvalidArgument,
            "the forward direction is zero",
        )?;
        let local = Local::from(&pose[goal.joint]);
        let forward = turned_direction(local.rotation, local.scale * vector(goal.forward));
        check_pose(sum(forward + local.translation) / local.rotation.dot(local.rotation))?;
        let entry = Entry::above(self, goal.joint, pose, object)?;
        let line = entry.point(vector(goal.target)) - local.translation;
        let lengths = forward.length_squared() * line.length_squared();
        if weight == 0.0 || !entry.exists() || lengths < f64::MIN_POSITIVE {
            return Ok(());
        }
        let mut turn = least_turn(forward, line, || across(forward));
        if weight < 1.0 {
            turn = steady::mix(Quat([0.0, 0.0, 0.0, 1.0]), turn.normalized(), weight);
        }
        pose[goal.joint].rotation = turned(&pose[goal.joint], turn)?;
        Ok(())
    }
}

/// `direction` after a `turn`, times that one's squared length. This needs no division.
#[inline(always)]
fn turned_direction(turn: Quat<f64>, direction: Vector) -> Vector {
    let (axis, w) = (turn.vector(), turn.w());
    direction.scaled(w * w - axis.dot(axis))
        + axis.scaled(2.0 * axis.dot(direction))
        + axis.cross(direction).scaled(w + w)
}
