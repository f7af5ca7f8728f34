//! What a spline leaves of eight channels, and what that will cost.

use super::curves::{load_group, relative};
use super::solver::Solver;
use crate::clip::decode::evaluate_spline;
use crate::clip::encode::channels::Channels;
use crate::clip::encode::job::Job;
use crate::clip::encode::log2::PER_EXPONENT;
use crate::clip::format::SEGMENT;
use crate::clip::format::codes::SCALE;
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};

/// One group of channels, with a channel in each lane.
pub(super) struct Residuals<S: Simd> {
    pub simd: S,
    pub samples: usize,
    /// The channels' own values.
    pub series: Buffer<F8<S>>,
    /// What the spline leaves of each sample. Zeros fill the last segment.
    pub left: Buffer<F8<S>>,
    /// The largest of those in each segment.
    pub peaks: Buffer<F8<S>>,
    /// The residuals' steps in each segment.
    pub steps: Buffer<F8<S>>,
    /// See [`Channels::overhang`].
    pub overhang: f32,
}

impl<S: Simd> Residuals<S> {
    pub fn new(simd: S, job: &Job, overhang: f32) -> Result<Self, Error> {
        let zeros = |count| job.filled(count, simd.splat(0.0));
        Ok(Self {
            simd,
            samples: job.samples(),
            series: zeros(8 * job.blocks())?,
            left: zeros(8 * job.blocks())?,
            peaks: zeros(job.segments())?,
            steps: zeros(job.segments())?,
            overhang,
        })
    }

    /// Starts on a group, with no spline. `scales` has each segment's scale code. Returns how many
    /// lanes are channels.
    pub fn load(&mut self, channels: &Channels, group: usize, scales: &[u8]) -> usize {
        self.simd.enter(
            #[inline(always)]
            || {
                let (steps, live) = load_group(self.simd, channels, group, &mut self.series);
                for (scaled, &scale) in self.steps.iter_mut().zip(scales) {
                    *scaled = steps * SCALE.value(scale);
                }
                self.left[..self.samples].copy_from_slice(&self.series[..self.samples]);
                self.find_peaks();
                live
            },
        )
    }

    /// Takes the spline through `knots`, which count in `unit`, from the series.
    pub fn subtract(&mut self, solver: &Solver, knots: &[F8<S>], unit: &[f32; 8]) {
        let simd = self.simd;
        simd.enter(
            #[inline(always)]
            || {
                let unit = simd.load(unit);
                for span in 0..solver.spline.spans(self.samples) {
                    let knots = relative([knots[span], knots[span + 1], knots[span + 2]]);
                    let samples = solver.samples_in(span);
                    let pairs = self.left[samples.clone()]
                        .iter_mut()
                        .zip(&self.series[samples]);
                    for ((left, &value), weights) in pairs.zip(&solver.weights) {
                        let weights = [simd.splat(weights[0]), simd.splat(weights[1])];
                        *left = value - evaluate_spline(knots, weights) * unit;
                    }
                }
                self.find_peaks();
            },
        );
    }

    #[inline(always)]
    fn find_peaks(&mut self) {
        for segment in 0..self.peaks.len() {
            self.peaks[segment] = self.peak(segment);
        }
    }

    /// The largest residual that a segment has now.
    #[inline(always)]
    pub fn peak(&self, segment: usize) -> F8<S> {
        let mut peak = self.simd.splat(0.0);
        for left in &self.left.as_chunks::<SEGMENT>().0[segment] {
            peak = peak.max(left.abs());
        }
        peak
    }

    /// How many codes a segment needs to hold residuals up to `peak`.
    #[inline(always)]
    pub fn levels(&self, segment: usize, peak: F8<S>) -> F8<S> {
        (peak + peak) / self.steps[segment] - self.overhang
    }

    /// The bits of a segment with this peak. Widths are whole bits, but knots that are judged by
    /// those have no slope to follow, so this is the mean over where the thresholds might fall.
    #[inline(always)]
    pub fn likely_bits(&self, segment: usize, peak: F8<S>) -> F8<S> {
        let (one, levels) = (self.simd.splat(1.0), self.levels(segment, peak));
        let width = (levels.max(one).int_sub(one).int_to_float() * PER_EXPONENT + 0.55).max(one);
        (width & one.lt(levels)) * self.rows(segment)
    }

    /// The width that a segment needs now: the base-2 logarithm of its levels, rounded up.
    #[inline(always)]
    pub fn width(&self, segment: usize) -> F8<S> {
        let levels = self
            .levels(segment, self.peaks[segment])
            .max(self.simd.splat(1.0));
        let exponent = levels.int_sub(self.simd.splat_int(1)).shift_right::<23>();
        exponent.int_to_float() - 126.0
    }

    #[inline(always)]
    fn rows(&self, segment: usize) -> f32 {
        (self.samples - segment * SEGMENT).min(SEGMENT) as f32
    }

    /// The [`Self::likely_bits`] of all segments.
    pub fn all_likely_bits(&self) -> [f32; 8] {
        self.simd.enter(
            #[inline(always)]
            || {
                let mut total = self.simd.splat(0.0);
                for (segment, &peak) in self.peaks.iter().enumerate() {
                    total = total + self.likely_bits(segment, peak);
                }
                total.to_array()
            },
        )
    }

    /// The bits of all segments at the widths that they need now.
    pub fn all_bits(&self) -> [f32; 8] {
        self.simd.enter(
            #[inline(always)]
            || {
                let mut total = self.simd.splat(0.0);
                for segment in 0..self.peaks.len() {
                    total = total + self.width(segment) * self.rows(segment);
                }
                total.to_array()
            },
        )
    }

    /// The geometric mean of the peaks, none counting as under half a step.
    #[inline(always)]
    pub fn typical_peak(&self) -> F8<S> {
        // A float's bits, read as an integer, are close to its logarithm.
        let (mut logarithms, first) = (self.simd.splat(0.0), self.steps[0]);
        for (peak, &step) in self.peaks.iter().zip(self.steps.iter()) {
            logarithms = logarithms + peak.max(step * 0.5).int_sub(first).int_to_float();
        }
        (logarithms / self.peaks.len() as f32)
            .float_to_int()
            .int_add(first)
    }
}
