//! A clip and its options, checked.

use super::ranking::{self, Ranked};
use super::{Options, aim};
use crate::clip::error::require;
use crate::clip::forest::Forest;
use crate::clip::format::{SEGMENT, is_tolerance};
use crate::clip::math::algebra::{Mat3, Vec3};
use crate::clip::measure::allowance::BLEND_ERROR;
use crate::clip::measure::surface::{Shell, Surface, surfaces};
use crate::clip::raw::{Role, check_transforms, is_optional};
use crate::clip::{ClipError, RawClip, modes};
use crate::{Aabb, Allocator, Buffer, Error, Transform};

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
    pub surfaces: Buffer<Surface>,
    precisions: Buffer<f32>,
    /// [`Surface::radius`] of each joint.
    radii: Buffer<f32>,
    /// With a mesh, each joint's corners, the furthest first, in three sets of three.
    pub corners: Buffer<[Mat3<f32>; 3]>,
}

impl<'a> Job<'a> {
    pub fn new(raw: &RawClip<'a>, options: &Options<'a>) -> Result<Self, ClipError> {
        let forest = raw.check()?;
        raw.check_markers(options.looping)?;
        check_options(raw, options)?;
        let (allocator, raw) = (options.allocator, aim::settle(*raw, options));
        let order = forest.order(allocator)?;
        let shell_of = |joint| aim::shell(&raw, options, joint);
        let surfaces = surfaces(
            &raw,
            &order,
            options.scale_composition,
            &shell_of,
            allocator,
        )?;
        let precisions = (0..raw.joint_count()).map(|joint| {
            let between = (aim::room(&raw, options, joint) / BLEND_ERROR) as f32;
            aim::precision(options, joint)
                .min(between)
                .clamp(1.0 / TAME, TAME)
        });
        let with_mesh = &surfaces[..raw.mesh_boxes.len()];
        Ok(Self {
            precisions: Buffer::collect(allocator, precisions)?,
            radii: Buffer::collect(allocator, surfaces.iter().map(Surface::radius))?,
            corners: Buffer::collect(allocator, with_mesh.iter().map(corners))?,
            raw,
            options: *options,
            forest,
            order,
            allocator,
            surfaces,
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
        self.precisions[joint]
    }

    /// The precision that the caller asked for.
    #[inline(always)]
    pub fn given_precision(&self, joint: usize) -> f32 {
        aim::precision(&self.options, joint)
    }

    pub fn shell(&self, joint: usize) -> Shell {
        aim::shell(&self.raw, &self.options, joint)
    }

    /// How far from a joint its furthest point is, in its own space.
    #[inline(always)]
    pub fn radius(&self, joint: usize) -> f32 {
        self.radii[joint]
    }

    /// How many sets of three points each joint has: its shell, and then its corners.
    #[inline(always)]
    pub fn triples(&self) -> usize {
        if self.corners.is_empty() { 1 } else { 4 }
    }

    /// The set with a joint's furthest points, which stand for them all in a guess.
    #[inline(always)]
    pub fn furthest_triple(&self, joint: usize) -> usize {
        usize::from(self.radius(joint) > self.surfaces[joint].shell)
    }

    pub fn scalar_precision(&self, scalar: usize) -> f32 {
        let span = self.raw.scalar_spans.get(scalar).unwrap_or(&1.0);
        *self
            .options
            .scalar_precisions
            .get(scalar)
            .unwrap_or(&(self.options.scalar_precision * span))
    }

    /// What the decoder gives a track that is not stored.
    pub fn default_transform(&self, joint: usize) -> Transform {
        self.options
            .rest_pose
            .map_or(modes::neutral(self.raw.additive), |pose| pose[joint])
    }

    pub fn filled<T: Copy>(&self, count: usize, value: T) -> Result<Buffer<T>, Error> {
        Buffer::filled(self.allocator, count, value)
    }
}

fn corners(surface: &Surface) -> [Mat3<f32>; 3] {
    let Aabb { min, max } = surface.mesh.unwrap_or_default();
    let corner = |index: usize| Vec3([0, 1, 2].map(|axis| [min, max][index >> axis & 1][axis]));
    let mut order: [_; 8] =
        std::array::from_fn(|index| Ranked::largest_first(corner(index).length_squared(), index));
    ranking::sort(&mut order);
    [0, 3, 6].map(|first| Mat3([0, 1, 2].map(|at| corner(order[(first + at).min(7)].index))))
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
    let bad_shell = (0..options.joint_shell_distances.len())
        .find(|&joint| !is_tolerance(aim::shell(raw, options, joint).distance()));
    let spanned = |span: &f32| span * options.scalar_precision;
    let bad_span = raw
        .scalar_spans
        .iter()
        .map(spanned)
        .position(|it| !is_tolerance(it));
    let fault = first_bad(&[options.precision, options.scalar_precision])
        .map(|_| precision)
        .or(first_bad(&[options.shell_distance]).map(|_| shell))
        .or(first_bad(options.joint_precisions).map(|joint| precision.at_joint(joint)))
        .or(bad_shell.map(|joint| shell.at_joint(joint)))
        .or(first_bad(options.scalar_precisions)
            .or(bad_span)
            .map(|scalar| precision.at_scalar(scalar)));
    match fault {
        Some(error) => Err(error),
        None => check_transforms(
            options.rest_pose.unwrap_or_default(),
            joints,
            Role::RestPose,
        ),
    }
}
