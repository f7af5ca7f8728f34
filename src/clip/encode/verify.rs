//! Measuring the finished bytes with the real decoder.

use super::Options;
use super::job::Job;
use super::progress::{Phase, Progress};
use crate::clip::measure::measure;
use crate::clip::{Clip, ClipError, MeasureReport, OpenOptions};

pub(super) fn open<'a>(job: &Job<'a>, bytes: &'a [u8]) -> Result<Clip<'a>, ClipError> {
    let Options {
        rest_pose,
        simd,
        allocator,
        ..
    } = job.options;
    let options = OpenOptions {
        rest_pose,
        simd,
        allocator,
        ..OpenOptions::default()
    };
    Clip::open(bytes, &options)
}

pub(super) fn verify(
    job: &Job,
    bytes: &[u8],
    progress: &mut Progress,
) -> Result<MeasureReport, ClipError> {
    let clip = open(job, bytes)?;
    measure(&clip, &job.raw, job.forest, None, &mut |sample| {
        progress.count(Phase::Verifying, sample, job.samples())
    })
}
