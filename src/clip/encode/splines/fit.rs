//! Choosing a stream's spline and the widths of its knots, with lanes across eight channels.

use super::choice::Choice;
use super::curves::{Curves, load_group};
use super::solver::Solver;
use crate::clip::encode::channels::Channels;
use crate::clip::encode::job::Job;
use crate::clip::encode::log2::PER_EXPONENT;
use crate::clip::format::codes::WIDTHS;
use crate::clip::format::{SEGMENT, Spline};
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};

/// The splines that are tried on every clip. No other won on real motion by a useful amount.
pub(super) const CANDIDATES: [Spline; 9] = {
    const fn quadratic(spacing: u8) -> Spline {
        Spline {
            spacing,
            quadratic: true,
        }
    }
    let linear = Spline {
        spacing: 4,
        quadratic: false,
    };
    [
        quadratic(2),
        quadratic(3),
        quadratic(4),
        linear,
        quadratic(5),
        quadratic(6),
        quadratic(8),
        quadratic(11),
        quadratic(16),
    ]
};
/// Knot widths to try, around the one whose step matches the typical residual. `None` is no spline.
const QUICK_TRIALS: &[Option<i32>] = &[Some(0)];
const THOROUGH_TRIALS: &[Option<i32>] = &[Some(0), Some(-1), Some(1), Some(2), Some(-2), None];
/// A channel's knot step and width.
pub(super) const CHANNEL_OVERHEAD_BITS: f64 = 12.0;

/// Fits every candidate and keeps the one that promises the fewest bits, or none.
pub(in crate::clip::encode) fn fit_best<S: Simd>(
    simd: S,
    job: &Job,
    channels: &Channels,
    progress: &mut dyn FnMut(f64) -> Result<(), Error>,
) -> Result<Curves, Error> {
    let groups = channels.count().div_ceil(8);
    if groups == 0 || job.options.fast_decode {
        return Curves::new(job, 0, None);
    }
    let mut fitter = Fitter::new(simd, job, channels)?;
    let mut best = (None, fitter.bits_without_spline());
    for (index, spline) in CANDIDATES.into_iter().enumerate() {
        progress(index as f64 / CANDIDATES.len() as f64)?;
        let bits = fitter.fit(spline, QUICK_TRIALS, None)?;
        if bits < best.1 {
            best = (Some(spline), bits);
        }
    }
    let mut curves = Curves::new(job, groups, best.0)?;
    if let Some(spline) = best.0 {
        fitter.fit(spline, THOROUGH_TRIALS, Some(&mut curves))?;
    }
    Ok(curves)
}

/// Scratch space for one group of channels at a time.
struct Fitter<'a, S: Simd> {
    simd: S,
    job: &'a Job<'a>,
    channels: &'a Channels,
    series: Buffer<F8<S>>,
    steps: F8<S>,
    /// The largest residual of each segment.
    largest: Buffer<F8<S>>,
}

impl<'a, S: Simd> Fitter<'a, S> {
    fn new(simd: S, job: &'a Job<'a>, channels: &'a Channels) -> Result<Self, Error> {
        let zero = simd.splat(0.0);
        let (series, largest) = (
            job.filled(8 * job.blocks(), zero)?,
            job.filled(job.segments(), zero)?,
        );
        Ok(Self {
            simd,
            job,
            channels,
            series,
            steps: zero,
            largest,
        })
    }

    /// Returns how many lanes are channels. The others repeat the last.
    #[inline(always)]
    fn load(&mut self, group: usize) -> usize {
        let live;
        (self.steps, live) = load_group(self.simd, self.channels, group, &mut self.series);
        live
    }

    fn bits_without_spline(&mut self) -> f64 {
        let simd = self.simd;
        simd.enter(
            #[inline(always)]
            || {
                let mut total = 0.0;
                for group in 0..self.channels.count().div_ceil(8) {
                    let live = self.load(group);
                    for (largest, segment) in
                        self.largest.iter_mut().zip(self.series.chunks(SEGMENT))
                    {
                        *largest = simd.splat(0.0);
                        for value in segment {
                            *largest = largest.max(value.abs());
                        }
                    }
                    total += self.residual_bits()[..live]
                        .iter()
                        .map(|&bits| f64::from(bits))
                        .sum::<f64>();
                }
                total
            },
        )
    }

    /// Returns the bits that the whole stream would take, and fills in `curves` when given.
    fn fit(
        &mut self,
        spline: Spline,
        trials: &[Option<i32>],
        mut curves: Option<&mut Curves>,
    ) -> Result<f64, Error> {
        let (simd, job) = (self.simd, self.job);
        let solver = Solver::new(job, spline)?;
        let count = solver.knot_count();
        let (mut knots, mut levels) = (
            job.filled(count + 1, self.steps)?,
            job.filled(count + 1, self.steps)?,
        );
        let mut total = CHANNEL_OVERHEAD_BITS * self.channels.count() as f64 + 4.0 * count as f64;
        simd.enter(
            #[inline(always)]
            || {
                for group in 0..self.channels.count().div_ceil(8) {
                    let live = self.load(group);
                    solver.solve(simd, &self.series, &mut knots);
                    let (choice, bits) = self.choose(&solver, &knots, &mut levels, trials);
                    total += bits[..live]
                        .iter()
                        .map(|&bits| f64::from(bits))
                        .sum::<f64>();
                    if let Some(curves) = &mut curves {
                        choice.quantise(simd, &knots, &mut levels);
                        curves.store::<S>(group, &choice, &levels);
                    }
                }
            },
        );
        Ok(total)
    }

    /// Each lane's cheapest trial, and its bits.
    #[inline(always)]
    fn choose(
        &mut self,
        solver: &Solver,
        knots: &[F8<S>],
        scratch: &mut [F8<S>],
        trials: &[Option<i32>],
    ) -> (Choice, [f32; 8]) {
        let simd = self.simd;
        solver.residuals(simd, &self.series, knots, &mut self.largest);
        let typical = self.typical_residuals();
        let mut ranges = simd.splat(0.0);
        for knot in knots {
            ranges = ranges.max(knot.abs());
        }
        let (mut best, mut fewest) = (Choice::default(), [f32::INFINITY; 8]);
        for &trial in trials {
            let choice = Choice::new(ranges.to_array(), typical, trial);
            let steps = choice.quantise(simd, knots, scratch);
            for level in scratch.iter_mut() {
                *level = *level * steps;
            }
            solver.residuals(simd, &self.series, scratch, &mut self.largest);
            for (lane, residual_bits) in self.residual_bits().into_iter().enumerate() {
                let bits = residual_bits
                    + f32::from(WIDTHS[usize::from(choice.nibbles[lane])])
                        * solver.knot_count() as f32;
                if bits < fewest[lane] {
                    (fewest[lane], best.nibbles[lane], best.steps[lane]) =
                        (bits, choice.nibbles[lane], choice.steps[lane]);
                }
            }
        }
        (best, fewest)
    }

    /// The geometric mean of the segments' largest residuals, none counting as under half a step.
    #[inline(always)]
    fn typical_residuals(&self) -> [f32; 8] {
        // A float's bits, read as an integer, are close to its logarithm.
        let mut logarithms = self.simd.splat(0.0);
        let floor = self.steps * 0.5;
        for largest in self.largest.iter() {
            logarithms = logarithms + largest.max(floor).int_sub(floor).int_to_float();
        }
        (logarithms / self.largest.len() as f32)
            .float_to_int()
            .int_add(floor)
            .to_array()
    }

    /// The bits that each lane's residuals will take. A width is a logarithm rounded up, but the
    /// segments' scales are not known yet, so this adds the half bit that rounding up costs on
    /// average.
    #[inline(always)]
    fn residual_bits(&self) -> [f32; 8] {
        let one = self.simd.splat(1.0);
        let (per_step, mut total) = (self.simd.splat(2.0) / self.steps, self.simd.splat(0.0));
        for (segment, &largest) in self.largest.iter().enumerate() {
            let levels = largest * per_step - self.channels.overhang;
            let width =
                (levels.int_sub(one).int_to_float() * PER_EXPONENT + 0.5).max(one) & one.lt(levels);
            total = total + width * (self.job.samples() - segment * SEGMENT).min(SEGMENT) as f32;
        }
        total.to_array()
    }
}
