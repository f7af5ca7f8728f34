//! Measuring the finished bytes with the real decoder.

use super::job::Job;
use super::progress::{Phase, Progress};
use super::{Options, aim};
use crate::clip::decode::Position;
use crate::clip::math::steady;
use crate::clip::measure::measure;
use crate::clip::{Clip, Gauge, MeasureReport, OpenOptions, Promise};
use crate::{Buffer, Error, Transform};

pub(super) fn open<'a>(job: &Job<'a>, bytes: &'a [u8]) -> Result<Clip<'a>, Error> {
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
    Clip::open(bytes, &options).map_err(|error| error.kind)
}

pub(super) struct Verified {
    pub at_samples: MeasureReport,
    /// The largest share of what is allowed, between samples too.
    pub ratio: f64,
}

/// `is_in_full` says that every track has its input's own values. What then shows between samples
/// is the rounding of the blend, which nothing can mend.
pub(super) fn verify(
    job: &Job,
    bytes: &[u8],
    is_in_full: bool,
    progress: &mut Progress,
) -> Result<Verified, Error> {
    let clip = open(job, bytes)?;
    let gauge = &mut Gauge::of_checked(&clip, &job.raw, job.forest)?;
    let has_halves = job.raw.promise == Promise::AnyTime && !is_in_full;
    let work = job.samples() << usize::from(has_halves);
    let mut count = |done| progress.count(Phase::Verifying, done, work);
    let at_samples = measure(&clip, &job.raw, gauge, None, &mut count)?;
    let mut ratio = at_samples.max_ratio;
    if has_halves && at_samples.within_precision() {
        ratio = ratio.max(halfway(job, &clip, gauge, &mut |sample| {
            count(job.samples() + sample)
        })?);
    }
    Ok(Verified { at_samples, ratio })
}

/// The largest share of a joint's room that compression uses halfway between two samples. That is
/// where a blend adds the most to the errors of its two ends.
fn halfway(
    job: &Job,
    clip: &Clip,
    gauge: &mut Gauge,
    on_sample: &mut dyn FnMut(usize) -> Result<(), Error>,
) -> Result<f64, Error> {
    let raw = &job.raw;
    let rooms = (0..job.joints()).map(|joint| aim::room(raw, &job.options, joint));
    let rooms = Buffer::collect(job.allocator, rooms)?;
    let mut wanted = job.filled(job.joints(), Transform::IDENTITY)?;
    let mut found = job.filled(job.joints(), Transform::IDENTITY)?;
    let mut ratio = 0.0f64;
    for second in 1..job.samples() {
        let first = second - 1;
        on_sample(first)?;
        let position = Position {
            first,
            second,
            alpha: 0.5,
        };
        clip.decode_position(position, (&mut found[..]).into())?;
        for (joint, wanted) in wanted.iter_mut().enumerate() {
            let (from, to) = (raw.transform(first, joint), raw.transform(second, joint));
            *wanted = steady::between(from, to, raw.held(first, joint), 0.5);
        }
        let errors = gauge.compare(&wanted, &found, |joint, own| {
            raw.put_on_base(first, joint, own)
        });
        for (error, room) in errors.iter().zip(rooms.iter()) {
            ratio = ratio.max(error / room);
        }
    }
    Ok(ratio)
}
