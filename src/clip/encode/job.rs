//! A clip and its options, checked.

use super::Options;
use crate::clip::error::require;
use crate::clip::forest::Forest;
use crate::clip::format::{SEGMENT, is_tolerance};
use crate::clip::raw::{Role, check_transforms, is_optional};
use crate::clip::{ClipError, RawClip, pose};
use crate::{Allocator, Buffer, Error, Transform};

/// Lengths above this, or below its inverse, are beyond the encoder's arithmetic: the squares that
/// phase 1 sums could overflow or vanish in `f32`.
pub(super) const TAME: f32 = 1e12;

pub(super) struct Job<'a> {
    pub raw: RawClip<'a>,
    pub options: Options<'a>,
    pub forest: Forest<'a>,
    /// Every joint, parents first.
    pub order: Buffer<usize>,
    pub allocator: Allocator,
}

impl<'a> Job<'a> {
    pub fn new(raw: &RawClip<'a>, options: &Options<'a>) -> Result<Self, ClipError> {
        let forest = raw.check()?;
        check_options(raw, options)?;
        let allocator = options.allocator;
        Ok(Self {
            raw: *raw,
            options: *options,
            forest,
            order: forest.order(allocator)?,
            allocator,
        })
    }

    #[inline(always)]
    pub fn joints(&self) -> usize {
        self.raw.joint_count()
    }

    #[inline(always)]
    pub fn samples(&self) -> usize {
        self.raw.sample_count
    }

    pub fn segments(&self) -> usize {
        self.samples().div_ceil(SEGMENT)
    }

    /// Blocks of eight samples, two to a segment. The last sample repeats to fill them.
    pub fn blocks(&self) -> usize {
        2 * self.segments()
    }

    /// The precision to work to. Its square, and one over that, fit an `f32`.
    #[inline(always)]
    pub fn precision(&self, joint: usize) -> f32 {
        self.given_precision(joint).clamp(1.0 / TAME, TAME)
    }

    /// The precision that the caller asked for.
    #[inline(always)]
    pub fn given_precision(&self, joint: usize) -> f32 {
        *self
            .options
            .joint_precisions
            .get(joint)
            .unwrap_or(&self.options.precision)
    }

    #[inline(always)]
    pub fn shell_distance(&self, joint: usize) -> f32 {
        *self
            .options
            .joint_shell_distances
            .get(joint)
            .unwrap_or(&self.options.shell_distance)
    }

    pub fn scalar_precision(&self, scalar: usize) -> f32 {
        *self
            .options
            .scalar_precisions
            .get(scalar)
            .unwrap_or(&self.options.scalar_precision)
    }

    /// What the decoder gives a track that is not stored.
    pub fn default_transform(&self, joint: usize) -> Transform {
        self.options
            .rest_pose
            .map_or(pose::neutral(self.raw.additive), |pose| pose[joint])
    }

    pub fn filled<T: Copy>(&self, count: usize, value: T) -> Result<Buffer<T>, Error> {
        Buffer::filled(self.allocator, count, value)
    }
}

fn check_options(raw: &RawClip, options: &Options) -> Result<(), ClipError> {
    let joints = raw.joint_count();
    require(
        is_optional(options.joint_precisions, joints)
            && is_optional(options.joint_shell_distances, joints)
            && is_optional(options.scalar_precisions, raw.scalar_count)
            && options.rest_pose.is_none_or(|pose| pose.len() == joints),
        Error::InvalidArgument,
        "an array in the options does not have one entry for each joint or scalar track",
    )?;
    require(
        options.meters_per_unit.is_none_or(is_tolerance),
        Error::InvalidArgument,
        "the metres in a unit must be a finite number above zero",
    )?;

    let precision = ClipError::new(
        Error::InvalidPrecision,
        "the precision must be a finite number above zero",
    );
    let shell = ClipError::new(
        Error::InvalidPrecision,
        "the shell distance must be a finite number above zero",
    );
    let first_bad = |values: &[f32]| values.iter().position(|&value| !is_tolerance(value));
    let fault = first_bad(&[options.precision, options.scalar_precision])
        .map(|_| precision)
        .or(first_bad(&[options.shell_distance]).map(|_| shell))
        .or(first_bad(options.joint_precisions).map(|joint| precision.at_joint(joint)))
        .or(first_bad(options.joint_shell_distances).map(|joint| shell.at_joint(joint)))
        .or(first_bad(options.scalar_precisions).map(|scalar| precision.at_scalar(scalar)));
    match fault {
        Some(error) => Err(error),
        None => check_transforms(
            options.rest_pose.unwrap_or_default(),
            joints,
            Role::RestPose,
        ),
    }
}
