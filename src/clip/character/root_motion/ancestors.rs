//! The joints above the one that carries a character.

use crate::clip::decode::Position;
use crate::clip::math::algebra::Local;
use crate::clip::{Additive, Clip};
use crate::{Buffer, Error, Transform};

#[derive(Debug)]
pub(super) struct Ancestors {
    /// From the parent up to the root.
    pub joints: Buffer<usize>,
    /// The parent in object space, if it never moves.
    pub fixed: Option<Local<f64>>,
}

/// `transform`, with a rotation of unit length.
#[inline]
pub(super) fn unit(transform: &Transform) -> Local<f64> {
    let local = Local::from(transform);
    Local {
        rotation: local.rotation.normalized(),
        ..local
    }
}

impl Ancestors {
    /// The parent in object space, with rotation and scale kept apart, from each joint's `local`.
    pub fn compose(
        &self,
        local: impl Fn(usize) -> Result<Local<f64>, Error>,
    ) -> Result<Local<f64>, Error> {
        (self.joints.iter()).try_fold(Local::from(&Transform::IDENTITY), |below, &joint| {
            Ok(local(joint)?.with_additive(&below, Additive::Relative))
        })
    }

    /// The same where a clip plays.
    #[inline]
    pub fn at(&self, clip: &Clip, position: Position) -> Result<Local<f64>, Error> {
        match self.fixed {
            Some(parent) => Ok(parent),
            None => self.compose(|joint| Ok(unit(&clip.joint_at(position, joint)?))),
        }
    }
}
