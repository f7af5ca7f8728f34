//! The error that the precision bounds, measured in f64 on what the real decoder gives.

use super::algebra::{Frame, Local, Vec3};
use super::error::require;
use super::forest::Forest;
use super::{Clip, ClipError, RawClip, ScaleComposition};
use crate::memory::Output;
use crate::{Buffer, Error, Transform};

/// How far a clip is from its source.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeasureReport {
    /// The furthest that any joint's shell point moves, in the clip's unit.
    pub max_error: f64,
    /// The joint that has `max_error`.
    pub joint: usize,
    /// The sample that has `max_error`.
    pub sample: usize,
    /// The largest error of any scalar track.
    pub max_scalar_error: f64,
    /// The scalar track that has `max_scalar_error`.
    pub scalar: usize,
    /// The sample that has `max_scalar_error`.
    pub scalar_sample: usize,
    /// The largest ratio of an error to its own joint's or track's precision.
    pub max_ratio: f64,
}

impl MeasureReport {
    /// Whether every joint and scalar track is within its precision at every sample.
    pub fn within_precision(&self) -> bool {
        self.max_ratio <= 1.0
    }
}

/// Measures `clip` against `source`, with the precisions and shell distances stored in the clip.
///
/// `errors`, when given, receives each joint's error at each sample, laid out as the poses are.
/// Scratch memory comes from the clip's allocator.
pub fn measure_error(
    clip: &Clip,
    source: &RawClip,
    errors: Option<&mut [f32]>,
) -> Result<MeasureReport, ClipError> {
    write_errors(clip, source, errors.map(Output::from))
}

/// [`measure_error`], for memory that may be a C caller's.
pub(crate) fn write_errors(
    clip: &Clip,
    source: &RawClip,
    errors: Option<Output<f32>>,
) -> Result<MeasureReport, ClipError> {
    let forest = source.check()?;
    let info = clip.info();
    require(
        (
            info.joint_count,
            info.scalar_count,
            info.sample_count,
            info.additive,
        ) == (
            source.joint_count(),
            source.scalar_count,
            source.sample_count,
            source.additive,
        ),
        Error::InvalidArgument,
        "the clip and the source differ in joints, scalar tracks, samples or additive mode",
    )?;
    let fits = errors
        .as_ref()
        .is_none_or(|errors| errors.len() >= source.poses.len());
    require(
        fits,
        Error::BufferTooSmall,
        "the errors need room for samples × joints values",
    )?;
    measure(clip, source, forest, errors, &mut |_| Ok(()))
}

/// One joint of the source and of the decoded pose, in object space.
#[derive(Clone, Copy)]
struct Compared {
    source: Frame<f64>,
    decoded: Frame<f64>,
    /// The decoded position minus the source's. Summing the differences down the chain stays
    /// accurate far from the origin, where subtracting two positions would not.
    offset: Vec3<f64>,
    /// The joint and its ancestors have the source's own values, so the error is zero even where
    /// the products overflow.
    exact: bool,
}

impl Compared {
    fn child(
        &self,
        source: &Local<f64>,
        decoded: &Local<f64>,
        exact: bool,
        composition: ScaleComposition,
    ) -> Self {
        let source_bone = self.source.axes(composition).apply(source.translation);
        let decoded_bone = self.decoded.axes(composition).apply(decoded.translation);
        Self {
            source: self.source.child(source, composition),
            decoded: self.decoded.child(decoded, composition),
            offset: self.offset + (decoded_bone - source_bone),
            exact: self.exact && exact,
        }
    }

    fn error(&self, shell_distance: f64, composition: ScaleComposition) -> f64 {
        if self.exact {
            return 0.0;
        }
        let turn = self
            .decoded
            .axes(composition)
            .minus(self.source.axes(composition));
        let [x, y, z] = turn
            .0
            .map(|axis| (self.offset + axis.scaled(shell_distance)).length_squared());
        if (x + y + z).is_nan() {
            f64::INFINITY
        } else {
            x.max(y).max(z).sqrt()
        }
    }
}

/// `source` must have been checked and have the clip's shape. `on_sample` can stop the work.
pub(super) fn measure(
    clip: &Clip,
    source: &RawClip,
    forest: Forest,
    mut errors: Option<Output<f32>>,
    on_sample: &mut dyn FnMut(usize) -> Result<(), ClipError>,
) -> Result<MeasureReport, ClipError> {
    let (allocator, composition) = (clip.allocator(), clip.info().scale_composition);
    let joints = source.joint_count();
    let origin = Frame::identity(0.0);
    let origin = Compared {
        source: origin,
        decoded: origin,
        offset: Vec3([0.0; 3]),
        exact: true,
    };
    let order = forest.order(allocator)?;
    let tolerances = Buffer::collect(allocator, clip.joint_tolerances())?;
    let mut object = Buffer::filled(allocator, joints, origin)?;
    let mut pose = Buffer::filled(allocator, joints, Transform::IDENTITY)?;
    let mut scalars = Buffer::filled(allocator, source.scalar_count, 0.0)?;

    let mut report = MeasureReport::default();
    for sample in 0..source.sample_count {
        on_sample(sample)?;
        clip.decode_sample(sample, &mut pose)?;
        for &joint in order.iter() {
            let wanted = source.transform(sample, joint);
            let mut locals = [Local::from(wanted), Local::from(&pose[joint])];
            if let Some(mode) = source.additive {
                let base = Local::from(&source.base(sample, joint));
                locals = locals.map(|local| base.with_additive(&local, mode));
            }
            let parent = forest
                .parent(joint)
                .map_or(&origin, |parent| &object[parent]);
            object[joint] =
                parent.child(&locals[0], &locals[1], *wanted == pose[joint], composition);

            let (precision, shell_distance) = tolerances[joint];
            let error = object[joint].error(shell_distance.into(), composition);
            report.max_ratio = report.max_ratio.max(error / f64::from(precision));
            if error > report.max_error {
                (report.max_error, report.joint, report.sample) = (error, joint, sample);
            }
            if let Some(errors) = &mut errors {
                errors.set(sample * joints + joint, error as f32);
            }
        }

        clip.decode_scalar_samples(sample, 1, &mut scalars)?;
        let wanted = &source.scalars[sample * source.scalar_count..];
        for (scalar, precision) in clip.scalar_precisions().enumerate() {
            let error = (f64::from(scalars[scalar]) - f64::from(wanted[scalar])).abs();
            let error = if error.is_nan() { f64::INFINITY } else { error };
            report.max_ratio = report.max_ratio.max(error / f64::from(precision));
            if error > report.max_scalar_error {
                (report.max_scalar_error, report.scalar, report.scalar_sample) =
                    (error, scalar, sample);
            }
        }
    }
    Ok(report)
}
