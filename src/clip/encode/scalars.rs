//! Encoding the scalar tracks, which have a stream of their own. A scalar's error is its own, so
//! these need no phase 1: every step is about twice the track's precision.

use super::Effort;
use super::caution::{Caution, Stop};
use super::channels::{Channels, Clamping, Strip};
use super::job::{Job, TAME};
use super::progress::{Phase, Progress};
use super::segments::find_scale;
use super::source::{blocks_of, samples_of};
use super::splines::{fit_best, fit_tightly};
use super::write::{ScalarPart, StreamWriter, write_bitmap, write_floats};
use crate::Buffer;
use crate::clip::format::codes::{SCALAR_UNIT, SCALE, STEP, half_notch, to_notch};
use crate::simd::Simd;

/// In precisions. The rest covers the rounding of the `f32` subtraction that measures the error.
const LIMIT: f32 = 0.9999;
/// Rounding to a step errs by half of it, so a step is almost two precisions.
const STEP_IN_PRECISIONS: f32 = 1.99;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    Constant,
    Moving,
    Raw,
}

#[derive(Clone, Copy)]
struct Track {
    index: usize,
    storage: Storage,
    base: f32,
    precision: f32,
    /// How far a moving track may be from its [`Self::block`], and the unit of its channel.
    leeway: f32,
    is_stepped: bool,
}

impl Track {
    fn classify(job: &Job, index: usize, caution: &Caution) -> Self {
        let values = job
            .raw
            .scalars
            .iter()
            .skip(index)
            .step_by(job.raw.scalar_count);
        let (low, high) = values.fold((f32::MAX, f32::MIN), |(low, high), &value| {
            (
                if value < low { value } else { low },
                if value > high { value } else { high },
            )
        });
        let (precision, base) = (job.scalar_precision(index), low + (high * 0.5 - low * 0.5));
        let is_stepped = job.raw.stepped_scalars.get(index) == Some(&true);
        let leeway = if is_stepped {
            half_notch(precision)
        } else {
            precision
        };
        let exact = !(1.0 / TAME..TAME).contains(&leeway)
            || caution.needs_exact(low.abs().max(high.abs()) * f32::EPSILON / leeway);
        let storage = match exact {
            _ if low == high => Storage::Constant,
            true => Storage::Raw,
            false if (high - base).max(base - low) <= LIMIT * precision => Storage::Constant,
            false => Storage::Moving,
        };
        Self {
            index,
            storage,
            base,
            precision,
            leeway,
            is_stepped,
        }
    }

    #[inline(always)]
    fn value(&self, job: &Job, sample: usize) -> f32 {
        job.raw.scalars[sample * job.raw.scalar_count + self.index]
    }

    /// What a moving track aims at. A stepped one aims at the values that the decoder rounds to.
    #[inline(always)]
    fn block(&self, job: &Job, block: usize) -> [f32; 8] {
        let values = samples_of(job, block).map(|sample| self.value(job, sample));
        match self.is_stepped {
            true => values.map(|value| to_notch(value, self.leeway)),
            false => values,
        }
    }
}

#[inline(never)]
pub(super) fn encode<S: Simd>(
    simd: S,
    job: &Job,
    caution: &Caution,
    effort: Effort,
    progress: &mut Progress,
) -> Result<ScalarPart, Stop> {
    let tracks = (0..job.raw.scalar_count).map(|index| Track::classify(job, index, caution));
    let tracks = Buffer::collect(job.allocator, tracks)?;
    let stored_as = |storage| tracks.iter().filter(move |track| track.storage == storage);

    let mut bytes = Buffer::new(job.allocator);
    for storage in [Storage::Moving, Storage::Raw] {
        write_bitmap(
            &mut bytes,
            tracks.iter().map(|track| track.storage == storage),
        )?;
    }
    write_bitmap(&mut bytes, tracks.iter().map(|track| track.is_stepped))?;
    tracks
        .iter()
        .try_for_each(|track| write_floats(&mut bytes, &[track.base, track.precision]))?;
    let moving = Buffer::collect(job.allocator, stored_as(Storage::Moving).copied())?;
    if !moving.is_empty() {
        bytes.extend_from_slice(&encode_stream(simd, job, &moving, effort, progress)?)?;
    }
    let raw = Buffer::collect(job.allocator, stored_as(Storage::Raw).copied())?;
    let after_stream = 4 * raw.len() * job.samples();
    bytes.reserve_exact(after_stream)?;
    for sample in 0..job.samples() {
        raw.iter()
            .try_for_each(|track| write_floats(&mut bytes, &[track.value(job, sample)]))?;
    }
    Ok(ScalarPart {
        bytes,
        after_stream,
    })
}

fn encode_stream<S: Simd>(
    simd: S,
    job: &Job,
    tracks: &[Track],
    effort: Effort,
    progress: &mut Progress,
) -> Result<Buffer<u8>, Stop> {
    let mut channels = Channels::new(job, tracks.len(), Clamping::Forbidden)?;
    channels
        .steps
        .fill(STEP.at_most(STEP_IN_PRECISIONS / SCALAR_UNIT));
    for (channel, track) in tracks.iter().enumerate() {
        for (block, values) in channels.values_mut(channel).iter_mut().enumerate() {
            *values = track
                .block(job, block)
                .map(|value| (value - track.base) / (track.leeway * SCALAR_UNIT));
        }
    }
    let mut report = |done| progress.report(Phase::Scalars, 0.5 * done);
    let curves = match effort {
        Effort::Normal => fit_best(simd, job, &channels, &mut report)?,
        Effort::High => {
            let scales = job.filled(job.segments(), SCALE.at_most(1.0))?;
            fit_tightly(simd, job, &channels, &scales, &mut report)?
        }
    };
    let mut writer = StreamWriter::new(job, &channels, &curves)?;
    let mut strips = job.filled(tracks.len(), Strip::default())?;
    let mut sources = job.filled(tracks.len(), [[0.0; 8]; 2])?;
    for segment in 0..job.segments() {
        progress.count(Phase::Scalars, job.segments() + segment, 2 * job.segments())?;
        Strip::load_all(&mut strips, &channels, blocks_of(segment));
        curves.predict(simd, blocks_of(segment), &mut strips);
        for (source, track) in sources.iter_mut().zip(tracks) {
            *source = blocks_of(segment).map(|block| track.block(job, block));
        }
        let found = find_scale(1.0, LIMIT, &mut |scale, _| {
            simd.enter(
                #[inline(always)]
                || {
                    let mut worst = simd.splat(0.0);
                    for ((strip, track), source) in
                        strips.iter_mut().zip(tracks).zip(sources.iter())
                    {
                        let targets = [simd.load(&strip.values[0]), simd.load(&strip.values[1])];
                        let decoded = strip.quantise(
                            simd,
                            targets,
                            channels.step(0) * scale,
                            channels.overhang,
                        );
                        for (decoded, source) in decoded.into_iter().zip(source) {
                            let value = decoded * (track.leeway * SCALAR_UNIT) + track.base;
                            worst = worst.max((value - simd.load(source)).abs() / track.leeway);
                        }
                    }
                    simd.largest(worst)
                },
            )
        })?;
        writer.segment(found.code, &strips)?;
    }
    Ok(writer.finish())
}
