//! The encoder. Lanes run across time, eight samples to a block.
//!
//! Phase 1 guesses each channel's step from how far its error moves the skin. Phase 2 measures each
//! segment in object space and scales the steps until the bound holds. Both work in `f32`, so the
//! finished bytes are then decoded and measured in `f64`, and any failure starts over with more
//! caution, as far as storing every track in full.

mod basis;
mod caution;
mod channels;
mod curves;
mod estimate;
mod job;
mod options;
mod plan;
mod progress;
mod reach;
mod rotations;
mod scalars;
mod search;
mod sensitivity;
mod simulate;
mod solver;
mod spline;
mod stage;
mod stream;
mod vectors;
mod write;

pub use options::{Compressed, Estimate, Mode, Options, Report};

use super::measure::measure;
use super::{Clip, ClipError, MeasureReport, OpenOptions, RawClip};
use crate::Error;
use crate::simd::{Backend, Simd, dispatch};
use caution::{Caution, Stop};
use job::Job;
use plan::Plan;
use progress::{Phase, Progress};
use reach::Reach;
use simulate::Simulator;
use stage::Stage;

/// Compresses a clip. The result has been decoded and found to be within the precision.
pub fn compress(raw: &RawClip, options: &Options) -> Result<Compressed, ClipError> {
    compress_with_progress(raw, options, &mut |_| true)
}

/// As [`compress`], calling `progress` now and then with the share of the work that is done, which
/// never falls and ends at 1. Returning `false` cancels.
pub fn compress_with_progress(
    raw: &RawClip,
    options: &Options,
    progress: &mut dyn FnMut(f64) -> bool,
) -> Result<Compressed, ClipError> {
    let backend = Backend::new(options.simd)?;
    let job = Job::new(raw, options)?;
    let progress = &mut Progress::new(progress);
    dispatch!(backend, |simd| encode(simd, &job, progress))
}

#[inline(never)]
fn encode<S: Simd>(simd: S, job: &Job, progress: &mut Progress) -> Result<Compressed, ClipError> {
    let mut stage = Stage::new(simd, job)?;
    let reach = reach::over_clip(&mut stage, progress)?;
    let mut caution = Caution::new(job, &reach);
    let mut report = Report {
        raw_bytes: size_of_val(job.raw.poses) + size_of_val(job.raw.scalars),
        ..Report::default()
    };
    loop {
        match attempt(&mut stage, &reach, &caution, &mut report, progress) {
            Ok(compressed) => return progress.finish().map(|()| compressed),
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::Retry(_)) if caution.stores_in_full() => return Err(Error::Internal.into()),
            Err(Stop::Retry(setback)) => caution.learn(setback),
        }
    }
}

fn attempt<S: Simd>(
    stage: &mut Stage<S>,
    reach: &[Reach],
    caution: &Caution,
    report: &mut Report,
    progress: &mut Progress,
) -> Result<Compressed, Stop> {
    let (simd, job) = (stage.simd, stage.job);
    let scalars = scalars::encode(simd, job, caution, progress)?;
    let (plan, channels) = Plan::classify(simd, job, reach, caution, progress)?;
    let mut simulator = Simulator::new(stage, &plan, channels)?;
    let mut joints = crate::Buffer::new(job.allocator);
    if !caution.stores_in_full() {
        caution.check_constants(simulator.error_of_constants(progress)?)?;
        estimate::choose_steps(&mut simulator, reach);
        let curves = spline::fit_best(simd, job, &simulator.channels, &mut |done| {
            progress.report(Phase::Splines, done)
        })?;
        joints = search::encode_joints(
            &mut simulator,
            &curves,
            reach,
            caution.limit(&plan, reach),
            report,
            progress,
        )?;
    }
    drop(simulator);

    let bytes = write::assemble(job, &plan, joints, scalars)?;
    report.bytes = bytes.len();
    report.error = verify(job, &bytes, progress)?;
    caution::check_verified(&report.error)?;
    Ok(Compressed {
        bytes,
        report: *report,
    })
}

fn verify(job: &Job, bytes: &[u8], progress: &mut Progress) -> Result<MeasureReport, ClipError> {
    let Options {
        rest_pose,
        simd,
        allocator,
        ..
    } = job.options;
    let clip = Clip::open(
        bytes,
        &OpenOptions {
            rest_pose,
            simd,
            allocator,
            ..OpenOptions::default()
        },
    )?;
    measure(&clip, &job.raw, job.hierarchy, None, &mut |sample| {
        progress.count(Phase::Verifying, sample, job.samples())
    })
}
