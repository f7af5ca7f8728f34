//! The encoder. Each step of [`make_bytes`] has a folder:
//!
//! | folder | what it does |
//! |---|---|
//! | `source` | measures each track's leverage: how far an error in it moves the skin |
//! | `classify` | finds the constant tracks, and turns the moving ones into channels |
//! | `steps` | phase 1: guesses each channel's step from its effect on the skin |
//! | `splines` | fits a spline to each channel |
//! | `segments` | phase 2: measures each segment, and scales its steps until the bound holds |
//! | `write` | puts the bytes together |
//!
//! Both phases work in `f32`, so the finished bytes are then decoded and measured in `f64`. If they
//! miss the bound, the encoder starts over with more [`Caution`], as far as storing every track in
//! full. The high effort, in `high`, then tries to better that clip.
//!
//! A *channel* is one number that changes over time. It is stored as a spline plus, at each sample,
//! a *residual* that is rounded to the channel's *step*. A *segment* is 16 samples, for which each
//! channel has one width in bits. SIMD lanes run across time, so a segment is two *blocks* of
//! eight.
//!
//! A compression must fit in 32 KB of stack. So the steps are `#[inline(never)]`: their frames are
//! then gone before the decoder's goes on it.

mod aim;
mod caution;
mod channels;
mod classify;
mod high;
mod job;
mod log2;
mod options;
mod progress;
mod ranking;
mod scalars;
mod segments;
mod source;
mod splines;
mod steps;
mod verify;
mod write;

pub use options::{Compressed, Effort, Estimate, Mode, Options, Report, SizeWarning};

use super::format::Header;
use super::{ClipError, RawClip};
use crate::simd::{Backend, Simd, dispatch_large};
use crate::{Buffer, Error};
use caution::{Caution, Stop};
use classify::Scheme;
use job::Job;
use progress::{Phase, Progress};
use source::{Leverage, Stage};
use steps::Simulator;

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
    dispatch_large!(backend, |simd| encode(simd, &job, progress)).map_err(Header::explain)
}

#[inline(never)]
fn encode<S: Simd>(simd: S, job: &Job, progress: &mut Progress) -> Result<Compressed, Error> {
    let high = job.options.effort == Effort::High;
    if high {
        progress.schedule = &progress::BEFORE_HIGH;
    }
    let mut stage = Stage::new(simd, job)?;
    let leverage = source::measure_leverage(&mut stage, progress)?;
    let mut caution = Caution::default();
    let mut report = Report {
        raw_bytes: size_of_val(job.raw.poses) + size_of_val(job.raw.scalars),
        ..Report::default()
    };
    let mut best = loop {
        match attempt(&mut stage, &leverage, &caution, &mut report, progress) {
            Ok(compressed) => break compressed,
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::Retry(_)) if caution.stores_in_full() => return Err(Error::Internal),
            Err(Stop::Retry(setback)) => caution.learn(setback),
        }
    };
    if high && !caution.stores_in_full() {
        progress.schedule = &progress::HIGH;
        best = high::improve(&mut stage, &leverage, &caution, best, progress)?;
    }
    progress.finish().map(|()| best)
}

fn attempt<S: Simd>(
    stage: &mut Stage<S>,
    leverage: &[Leverage],
    caution: &Caution,
    report: &mut Report,
    progress: &mut Progress,
) -> Result<Compressed, Stop> {
    let (scheme, bytes) = make_bytes(stage, leverage, caution, report, progress)?;
    report.bytes = bytes.len();
    let verified = verify::verify(stage.job, &bytes, caution.stores_in_full(), progress)?;
    caution::check_verified(verified.ratio)?;
    report.error = verified.at_samples;
    report.warning = classify::explain_raw_tracks(stage, &scheme)?;
    Ok(Compressed {
        bytes,
        report: *report,
    })
}

#[inline(never)]
fn make_bytes<S: Simd>(
    stage: &mut Stage<S>,
    leverage: &[Leverage],
    caution: &Caution,
    report: &mut Report,
    progress: &mut Progress,
) -> Result<(Scheme, Buffer<u8>), Stop> {
    let (simd, job) = (stage.simd, stage.job);
    let scalars = scalars::encode(simd, job, caution, Effort::Normal, progress)?;
    let (scheme, channels) = classify::classify(simd, job, leverage, caution, progress)?;
    let mut simulator = Simulator::new(stage, &scheme, channels)?;
    let mut joints = Buffer::new(job.allocator);
    if !caution.stores_in_full() {
        let lever = segments::rounded_lever(&scheme, leverage);
        caution.check_constants(simulator.error_of_constants(progress)?, lever)?;
        steps::choose_steps(&mut simulator, leverage);
        if caution.fears_clamping {
            simulator.channels.coarsen_steps_to_fit();
        }
        let curves = splines::fit_best(simd, job, &simulator.channels, &mut |done| {
            progress.report(Phase::Splines, done)
        })?;
        joints =
            segments::encode_joints(&mut simulator, &curves, leverage, caution, report, progress)?;
    }
    drop(simulator);

    let bytes = write::assemble(job, &scheme, &joints, &scalars)?;
    Ok((scheme, bytes))
}
