//! A clip's error at every sample, measured in f64 on what the real decoder gives.

use crate::clip::error::require;
use crate::clip::{Clip, ClipError, Gauge, RawClip};
use crate::memory::Output;
use crate::{Buffer, Error, Transform};

/// How far a clip is from its source.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeasureReport {
    /// The furthest that any point of a joint's shell or mesh moves, in the clip's unit.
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
/// If the clip covers a mesh, so does this, where `source` has its boxes.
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
    let gauge = &mut Gauge::of_checked(clip, source, forest)?;
    Ok(measure(clip, source, gauge, errors, &mut |_| Ok(()))?)
}

/// `source` must have been checked and have the clip's shape. `on_sample` can stop the work.
pub(in crate::clip) fn measure(
    clip: &Clip,
    source: &RawClip,
    gauge: &mut Gauge,
    mut errors: Option<Output<f32>>,
    on_sample: &mut dyn FnMut(usize) -> Result<(), Error>,
) -> Result<MeasureReport, Error> {
    let (allocator, joints) = (clip.allocator(), source.joint_count());
    let tolerances = Buffer::collect(allocator, clip.joint_tolerances())?;
    let mut pose = Buffer::filled(allocator, joints, Transform::IDENTITY)?;
    let mut scalars = Buffer::filled(allocator, source.scalar_count, 0.0)?;

    let mut report = MeasureReport::default();
    for sample in 0..source.sample_count {
        on_sample(sample)?;
        clip.decode_sample(sample, &mut pose)?;
        let on_base = |joint, own: &Transform| source.put_on_base(sample, joint, own);
        let found = gauge.compare(source.pose(sample), &pose, on_base);
        for (joint, (&error, &(precision, _))) in found.iter().zip(tolerances.iter()).enumerate() {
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
