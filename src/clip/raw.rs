//! A clip before compression, and its checks.

use super::error::require;
use super::forest::Forest;
use super::format::{is_sample_rate, is_tolerance};
use super::math::algebra::Local;
use super::{
    Additive, Axes, ClipError, Looping, MAX_MARKERS, MAX_SAMPLES, MAX_SCALARS, Marker, Promise,
    SAMPLE_TOLERANCE, pose,
};
use crate::{Aabb, Error, Stepped, Transform};

/// Local transforms and scalar values, sampled at a fixed rate. Optional arrays may be empty.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RawClip<'a> {
    /// `sample_count` poses, one after another, each with a transform for every joint.
    pub poses: &'a [Transform],
    /// Each joint's parent, or -1 for a root. Joints may come in any order.
    pub parents: &'a [i32],
    /// At least 1, unless the clip has no tracks.
    pub sample_count: usize,
    /// Samples per second.
    pub sample_rate: f64,
    /// Optional: for each joint, the tracks that are not interpolated.
    pub stepped: &'a [Stepped],
    /// The number of scalar tracks, such as morph weights.
    pub scalar_count: usize,
    /// `sample_count` rows of `scalar_count` values.
    pub scalars: &'a [f32],
    /// Optional: for each scalar track, whether it is not interpolated.
    pub stepped_scalars: &'a [bool],
    /// Set when `poses` are additive. The error is then measured on top of `additive_base`.
    pub additive: Option<Additive>,
    /// One or more poses. When their number is not `sample_count`, they are stretched over the
    /// same span of time. They are not stored.
    pub additive_base: &'a [Transform],
    /// Stored when not empty.
    pub name: &'a str,
    /// Optional: stored when given.
    pub joint_names: &'a [&'a str],
    /// Optional: stored when given.
    pub scalar_names: &'a [&'a str],
    /// Optional, and laid out as `poses` are: the tracks that hold this sample and then jump to
    /// the next.
    pub cuts: &'a [Stepped],
    /// Optional: the same for `scalars`.
    pub scalar_cuts: &'a [bool],
    /// Optional: for each joint, a box in its own space round the vertices that it carries. The
    /// bound then covers them too. A joint that carries none has a box of zeros.
    pub mesh_boxes: &'a [Aabb],
    /// Replaces the default shell with one of this size in object space, whatever a joint's scale.
    pub object_shell: Option<f32>,
    /// [`Promise::AnyTime`] says that the samples were taken from a motion that the clip is to
    /// follow between them too.
    pub promise: Promise,
    /// How closely, in place of ten precisions.
    pub between: Option<f32>,
    /// Optional: for each joint, how far the blend of two samples gets from that motion. If that
    /// leaves no room for compression, the clip states the larger distance that it does keep.
    pub sampling_errors: &'a [f32],
    /// Optional: for each scalar track, what [`super::Options::scalar_precision`] is multiplied by.
    pub scalar_spans: &'a [f32],
    /// Optional: the pose one interval after the last sample, where the next loop starts. Root
    /// motion takes a loop's length from it.
    pub loop_end: &'a [Transform],
    /// Stored when given.
    pub axes: Option<Axes>,
    /// Stored when given: named times from 0 to the clip's duration, in any order.
    pub markers: &'a [Marker<'a>],
}

impl<'a> RawClip<'a> {
    /// A clip of joints alone, with nothing optional.
    pub fn new(
        poses: &'a [Transform],
        parents: &'a [i32],
        sample_count: usize,
        sample_rate: f64,
    ) -> Self {
        Self {
            poses,
            parents,
            sample_count,
            sample_rate,
            stepped: &[],
            scalar_count: 0,
            scalars: &[],
            stepped_scalars: &[],
            additive: None,
            additive_base: &[],
            name: "",
            joint_names: &[],
            scalar_names: &[],
            cuts: &[],
            scalar_cuts: &[],
            mesh_boxes: &[],
            object_shell: None,
            promise: Promise::Samples,
            between: None,
            sampling_errors: &[],
            scalar_spans: &[],
            loop_end: &[],
            axes: None,
            markers: &[],
        }
    }

    #[inline(always)]
    pub(super) fn joint_count(&self) -> usize {
        self.parents.len()
    }

    #[inline(always)]
    pub(super) fn transform(&self, sample: usize, joint: usize) -> &'a Transform {
        &self.poses[sample * self.joint_count() + joint]
    }

    pub(super) fn pose(&self, sample: usize) -> &'a [Transform] {
        &self.poses[sample * self.joint_count()..][..self.joint_count()]
    }

    /// A joint's tracks that hold from `sample` to the next, because they are stepped or cut.
    pub(crate) fn held(&self, sample: usize, joint: usize) -> Stepped {
        let bits = |flags: &[Stepped], at: usize| flags.get(at).copied().unwrap_or_default();
        bits(self.stepped, joint) | bits(self.cuts, sample * self.joint_count() + joint)
    }

    /// The same for a scalar track.
    pub(crate) fn holds_scalar(&self, sample: usize, scalar: usize) -> bool {
        self.stepped_scalars.get(scalar) == Some(&true)
            || self.scalar_cuts.get(sample * self.scalar_count + scalar) == Some(&true)
    }

    /// A joint's local transform, on top of the additive base if there is one.
    pub(super) fn on_base(&self, sample: usize, joint: usize) -> Local<f64> {
        self.put_on_base(sample, joint, self.transform(sample, joint))
    }

    /// The same, with `own` in place of the joint's value.
    #[inline(always)]
    pub(super) fn put_on_base(&self, sample: usize, joint: usize, own: &Transform) -> Local<f64> {
        match self.additive {
            Some(mode) => Local::from(&self.base(sample, joint)).with_additive(&own.into(), mode),
            None => own.into(),
        }
    }

    /// The additive base under `sample`.
    pub(super) fn base(&self, sample: usize, joint: usize) -> Transform {
        let joints = self.joint_count();
        let base_spans = (self.additive_base.len() / joints - 1) as u64;
        let spans = (self.sample_count as u64 - 1).max(1);
        let along = sample as u64 * base_spans;
        let index = (along / spans) as usize * joints + joint;
        match along % spans {
            0 => self.additive_base[index],
            part => {
                let weight = (part as f64 / spans as f64) as f32;
                pose::blend_one(
                    &self.additive_base[index],
                    &self.additive_base[index + joints],
                    weight,
                )
            }
        }
    }

    pub(super) fn check(&self) -> Result<Forest<'a>, ClipError> {
        check_counts(self.joint_count(), self.scalar_count, self.sample_count)?;
        check_marker_count(self.markers.len())?;
        let forest = Forest::new(self.parents)?;
        self.check_sizes()?;
        self.check_promise()?;
        check_transforms(self.poses, self.joint_count(), Role::Pose)?;
        check_transforms(self.additive_base, self.joint_count(), Role::AdditiveBase)?;
        check_transforms(self.loop_end, self.joint_count(), Role::Pose)
            .map_err(|error| error.at_sample(self.sample_count))?;
        if let Some(index) = self.scalars.iter().position(|value| !value.is_finite()) {
            let error = ClipError::from(Error::NotFinite).at_scalar(index % self.scalar_count);
            return Err(error.at_sample(index / self.scalar_count));
        }
        Ok(forest)
    }

    /// The seconds that the clip lasts if it loops in this way.
    pub fn duration(&self, looping: Looping) -> f64 {
        looping.intervals(self.sample_count) as f64 / self.sample_rate
    }

    /// The rest of the clip must have been checked.
    pub(super) fn check_markers(&self, looping: Looping) -> Result<(), ClipError> {
        let end = self.duration(looping) + SAMPLE_TOLERANCE / self.sample_rate;
        self.markers.iter().try_for_each(|&Marker { time, .. }| {
            require(
                time.is_finite(),
                Error::NotFinite,
                "a marker's time is NaN or infinite",
            )?;
            let detail = "a marker lies before the clip's start or after its end";
            require((0.0..=end).contains(&time), Error::OutOfRange, detail)
        })
    }

    fn check_promise(&self) -> Result<(), ClipError> {
        let joints = self.joint_count();
        require(
            is_optional(self.mesh_boxes, joints) && is_optional(self.sampling_errors, joints),
            Error::InvalidArgument,
            "mesh boxes and sampling errors, when given, need one entry for each joint",
        )?;
        require(
            self.object_shell
                .into_iter()
                .chain(self.between)
                .all(is_tolerance),
            Error::InvalidPrecision,
            "the shell and the distance between samples must be finite numbers above zero",
        )?;
        let is_box = |it: &Aabb| {
            (0..3).all(|at| it.min[at] <= it.max[at] && (it.max[at] - it.min[at]).is_finite())
        };
        if let Some(joint) = self.mesh_boxes.iter().position(|it| !is_box(it)) {
            let detail = "its mesh box is not finite, or its minimum exceeds its maximum";
            return Err(ClipError::new(Error::InvalidBox, detail).at_joint(joint));
        }
        let is_faulty = |error: &f32| !(0.0..=f32::MAX).contains(error);
        if let Some(joint) = self.sampling_errors.iter().position(is_faulty) {
            let detail = "its sampling error is negative or not finite";
            return Err(ClipError::new(Error::InvalidArgument, detail).at_joint(joint));
        }
        Ok(())
    }

    fn check_sizes(&self) -> Result<(), ClipError> {
        let valid = |holds, detail| require(holds, Error::InvalidArgument, detail);
        let (joints, scalars, samples) = (self.joint_count(), self.scalar_count, self.sample_count);
        let rows = |length: usize, row: usize| length as u64 == samples as u64 * row as u64;
        valid(
            samples > 0 || joints + scalars == 0,
            "a clip with tracks needs at least one sample",
        )?;
        valid(
            is_sample_rate(self.sample_rate),
            "the sample rate must be from 1e-9 to 1e9",
        )?;
        valid(
            rows(self.poses.len(), joints),
            "the poses must hold samples × joints transforms",
        )?;
        valid(
            rows(self.scalars.len(), scalars),
            "the scalars must hold samples × tracks values",
        )?;
        valid(
            is_optional(self.stepped, joints) && is_optional(self.joint_names, joints),
            "stepped flags and joint names, when given, need one entry for each joint",
        )?;
        valid(
            is_optional(self.stepped_scalars, scalars) && is_optional(self.scalar_names, scalars),
            "stepped flags and scalar names, when given, need one entry for each scalar track",
        )?;
        valid(
            self.stepped
                .iter()
                .chain(self.cuts)
                .all(|&bits| Stepped::ALL.contains(bits)),
            "a joint's stepped bits are unknown",
        )?;
        valid(
            is_optional(self.cuts, self.poses.len())
                && is_optional(self.scalar_cuts, self.scalars.len()),
            "cuts, when given, need one entry for each sample of each joint or scalar track",
        )?;
        valid(
            is_optional(self.loop_end, joints) && is_optional(self.scalar_spans, scalars),
            "a loop's end and the spans, when given, need one entry for each joint or scalar track",
        )?;
        let mut names = self
            .joint_names
            .iter()
            .chain(self.scalar_names)
            .chain(self.markers.iter().map(|marker| &marker.name))
            .chain([&self.name]);
        valid(
            names.all(|name| !name.contains('\0')),
            "a name holds a NUL character",
        )?;

        let base = self.additive_base.len();
        match self.additive {
            Some(_) => valid(
                base >= joints && base.is_multiple_of(joints),
                "an additive clip needs a base of one or more whole poses",
            ),
            None => valid(
                base == 0,
                "a base was given for a clip that is not additive",
            ),
        }
    }
}

/// Checks the limits on a clip's size.
pub(crate) fn check_counts(joints: usize, scalars: usize, samples: usize) -> Result<(), ClipError> {
    let within = |holds, detail| require(holds, Error::LimitExceeded, detail);
    within(
        joints <= super::MAX_JOINTS,
        "there are more than 65,535 joints",
    )?;
    within(
        scalars <= MAX_SCALARS,
        "there are more than 65,535 scalar tracks",
    )?;
    within(
        samples <= MAX_SAMPLES,
        "there are more than 16,777,216 samples",
    )
}

pub(crate) fn check_marker_count(markers: usize) -> Result<(), ClipError> {
    require(
        markers <= MAX_MARKERS,
        Error::LimitExceeded,
        "there are more than 65,535 markers",
    )
}

pub(super) fn is_optional<T>(values: &[T], count: usize) -> bool {
    values.is_empty() || values.len() == count
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Pose,
    AdditiveBase,
    RestPose,
}

/// Quaternions need not be unit length, but their squared length must stay well inside `f32`.
const QUATERNION_LENGTHS_SQUARED: std::ops::RangeInclusive<f32> = 1e-12..=1e12;

pub(super) fn check_transforms(
    transforms: &[Transform],
    joints: usize,
    role: Role,
) -> Result<(), ClipError> {
    let (not_finite, no_rotation) = match role {
        Role::Pose => (
            "a value is NaN or infinite",
            "the quaternion is zero, or far from unit length",
        ),
        Role::AdditiveBase => (
            "a value of the additive base is NaN or infinite",
            "the additive base's quaternion is zero, or far from unit length",
        ),
        Role::RestPose => (
            "a value of the rest pose is NaN or infinite",
            "the rest pose's quaternion is zero, or far from unit length",
        ),
    };
    for (index, transform) in transforms.iter().enumerate() {
        let finite = transform.is_finite();
        let length_squared = transform.rotation.iter().map(|value| value * value).sum();
        let error = match (finite, QUATERNION_LENGTHS_SQUARED.contains(&length_squared)) {
            (true, true) => continue,
            (false, _) => ClipError::new(Error::NotFinite, not_finite),
            (true, false) => ClipError::new(Error::InvalidRotation, no_rotation),
        };
        return Err(match role {
            Role::RestPose => error.at_joint(index),
            _ => error.at_joint(index % joints).at_sample(index / joints),
        });
    }
    Ok(())
}
