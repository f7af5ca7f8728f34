//! The joints' stream at the high effort, whose segments can be encoded again one by one.

use super::segment::{Daring, SegmentEncoder};
use crate::Buffer;
use crate::clip::encode::caution::{Caution, Stop};
use crate::clip::encode::progress::{Phase, Progress};
use crate::clip::encode::segments::{find_scale, rounded_lever};
use crate::clip::encode::source::{Leverage, blocks_of};
use crate::clip::encode::splines::{Curves, fit_best, fit_tightly};
use crate::clip::encode::steps::{Simulator, Spread, choose_steps, refine_steps, scale_by_spread};
use crate::clip::encode::write::StreamWriter;
use crate::simd::Simd;

/// For a segment that has failed in blends this many times: its guard, and how many codes below
/// the chosen one its scale starts.
const RETREATS: [(f32, u8); 4] = [(1.1, 0), (0.85, 4), (0.6, 12), (0.35, 24)];
/// See [`crate::clip::encode::channels::Channels::overhang`]. Narrowing clamps more where it can.
const OVERHANG: f32 = 0.3;
/// Steered segments can be mended at a scale this many codes above the one that rounding allows.
const STEERED_LEAP: u8 = 5;

/// Where the steps and the scales come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strategy {
    /// From the spread of the errors. It counts on moves, so it needs chains of channels, and says
    /// nothing about errors that are steered to cancel.
    BySpread,
    /// The normal effort's steps, and about the scales that it would find.
    AsNormal,
}

#[derive(Clone, Copy, Default)]
struct Segment {
    /// How often it has failed in blends.
    retreats: u8,
    /// Where it is in the stream that was written last.
    start: usize,
    end: usize,
}

pub(super) struct JointStream<'s, 'a, S: Simd> {
    simulator: Simulator<'s, 'a, S>,
    encoder: SegmentEncoder<S>,
    curves: Curves,
    /// The code of each segment's chosen scale.
    scales: Buffer<u8>,
    segments: Buffer<Segment>,
    /// On every point's error, in precisions.
    pub limit: f32,
    bytes: Buffer<u8>,
}

impl<'s, 'a, S: Simd> JointStream<'s, 'a, S> {
    /// Chooses the steps, the scales and the splines.
    #[inline(never)]
    pub fn new(
        mut simulator: Simulator<'s, 'a, S>,
        leverage: &[Leverage],
        caution: &Caution,
        strategy: Strategy,
        progress: &mut Progress,
    ) -> Result<Self, Stop> {
        let (simd, job) = (simulator.stage.simd, simulator.stage.job);
        let limit = caution.limit(rounded_lever(simulator.scheme, leverage));
        let mut spread = Spread::new(&simulator)?;
        let mut scales = job.filled(job.segments(), 0)?;
        let mut curves = Curves::new(job, 0, None)?;
        simulator.channels.overhang = OVERHANG;
        if simulator.channels.count() > 0 {
            if strategy == Strategy::AsNormal {
                choose_as_normal(
                    &mut simulator,
                    leverage,
                    caution,
                    limit,
                    &mut scales,
                    progress,
                )?;
            } else {
                refine_steps(&mut simulator, &mut spread, leverage)?;
                for (segment, scale) in scales.iter_mut().enumerate() {
                    progress.count(Phase::Constants, segment, job.segments())?;
                    simulator.load(blocks_of(segment), None);
                    *scale = scale_by_spread(&simulator, &mut spread);
                }
            }
            curves = fit_tightly(simd, job, &simulator.channels, &scales, &mut |done| {
                progress.report(Phase::Splines, done)
            })?;
        }
        Ok(Self {
            encoder: SegmentEncoder::new(&simulator, spread)?,
            simulator,
            curves,
            scales,
            segments: job.filled(job.segments(), Segment::default())?,
            limit,
            bytes: Buffer::new(job.allocator),
        })
    }

    /// Returns the stream. The segments that are not `wanted` keep their bytes from the last call.
    #[inline(never)]
    pub fn encode(&mut self, wanted: &[bool], progress: &mut Progress) -> Result<&[u8], Stop> {
        let simulator = &mut self.simulator;
        let (job, channels) = (simulator.stage.job, simulator.channels.count());
        if channels == 0 {
            return Ok(&[]);
        }
        let mut writer = StreamWriter::new(job, &simulator.channels, &self.curves)?;
        for (index, segment) in self.segments.iter_mut().enumerate() {
            progress.count(Phase::Segments, index, job.segments())?;
            let start = writer.position();
            if wanted[index] {
                let (guard, finer) =
                    RETREATS[usize::from(segment.retreats).min(RETREATS.len() - 1)];
                let steers = simulator.sensitivity.steers();
                let daring = Daring {
                    scale: self.scales[index].saturating_sub(finer),
                    limit: self.limit,
                    guard: if steers { f32::INFINITY } else { guard },
                };
                let scale = self
                    .encoder
                    .encode(simulator, &self.curves, index, daring)?;
                writer.segment(scale, &simulator.strips)?;
            } else {
                writer.repeat_segment(&self.bytes[segment.start..segment.end], channels)?;
            }
            (segment.start, segment.end) = (start, writer.position());
        }
        self.bytes = writer.finish();
        Ok(&self.bytes)
    }

    /// Makes the segments that `failed` less daring.
    pub fn retreat(&mut self, failed: &[bool]) {
        for (segment, &failed) in self.segments.iter_mut().zip(failed) {
            segment.retreats += u8::from(failed);
        }
    }

    /// Aims lower, after the finished bytes reached `error` precisions.
    pub fn lower_limit(&mut self, error: f32) {
        self.limit *= 0.97 / error.min(1.25);
    }

    pub fn evaluations(&self) -> u64 {
        self.simulator.evaluations
    }
}

fn choose_as_normal<S: Simd>(
    simulator: &mut Simulator<S>,
    leverage: &[Leverage],
    caution: &Caution,
    limit: f32,
    scales: &mut [u8],
    progress: &mut Progress,
) -> Result<(), Stop> {
    let (simd, job) = (simulator.stage.simd, simulator.stage.job);
    choose_steps(simulator, leverage);
    if caution.fears_clamping {
        simulator.channels.coarsen_steps_to_fit();
    }
    let curves = fit_best(simd, job, &simulator.channels, &mut |_| Ok(()))?;
    for (segment, scale) in scales.iter_mut().enumerate() {
        progress.count(Phase::Constants, segment, job.segments())?;
        simulator.load(blocks_of(segment), Some(&curves));
        let steers = simulator.sensitivity.steers();
        if steers {
            simulator.analyse();
        }
        let found = find_scale(1.0, limit, &mut |scale, give_up| {
            simulator.run(scale, give_up)
        })?;
        *scale = found
            .code
            .saturating_add(if steers { STEERED_LEAP } else { 0 });
    }
    Ok(())
}
