//! A joint and all below it: their mask, and their part of object space.

use super::skeleton::Skeleton;
use crate::clip::ClipError;
use crate::clip::error::require;
use crate::clip::lanes::compose;
use crate::clip::math::matrix::Matrix;
use crate::clip::pose::child_in_object_space;
use crate::memory::Output;
use crate::simd::dispatch;
use crate::{Error, Transform};

impl Skeleton {
    /// Writes a layer's mask that is 1 for `joint` and all below it, and 0 for the other joints.
    pub fn mask(&self, joint: usize, mask: &mut [f32]) -> Result<(), ClipError> {
        self.write_mask(joint, mask.into())
    }

    /// [`Self::mask`], for memory that may be a C caller's.
    pub(crate) fn write_mask(&self, joint: usize, mut mask: Output<f32>) -> Result<(), ClipError> {
        self.check_joint(joint)?;
        let mut mask = (mask.part(0, self.joint_count())).ok_or(Error::BufferTooSmall)?;
        let mask = mask.fill(std::iter::repeat(0.0));
        for &below in self.descendants.from(joint) {
            mask[usize::from(below)] = 1.0;
        }
        Ok(())
    }

    /// Brings `object` up to date for `joint` and all below it, once their `local` transforms have
    /// changed. They get the bits of a whole pass, and no other joint is read but the parent.
    pub fn update_object_matrices(
        &self,
        local: &[Transform],
        joint: usize,
        object: &mut [Matrix],
    ) -> Result<(), ClipError> {
        self.check_arrays(&[local.len(), object.len()])?;
        self.check_joint(joint)?;
        let (below, parents) = (self.descendants.from(joint), self.parents());
        let runs = below.split(|&joint| !self.seating.has(joint.into()));
        for joints in runs.filter(|run| !run.is_empty()) {
            dispatch!(self.backend, |simd| compose::again(
                simd, local, parents, joints, object
            ));
        }
        Ok(())
    }

    /// As [`Self::update_object_matrices`], with rotation and scale kept apart.
    pub fn update_object_transforms(
        &self,
        local: &[Transform],
        joint: usize,
        object: &mut [Transform],
    ) -> Result<(), ClipError> {
        self.check_arrays(&[local.len(), object.len()])?;
        self.check_joint(joint)?;
        let below = self.descendants.from(joint).iter().map(|&it| it.into());
        for joint in below.filter(|&joint| self.seating.has(joint)) {
            object[joint] = match self.parent(joint) {
                Some(parent) => child_in_object_space(&object[parent], &local[joint]),
                None => local[joint],
            };
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check_arrays(&self, lengths: &[usize]) -> Result<(), ClipError> {
        require(
            lengths.iter().all(|&length| length == self.joint_count()),
            Error::InvalidArgument,
            "a pose needs one entry for each of the skeleton's joints",
        )
    }
}
