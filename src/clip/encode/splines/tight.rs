//! The high effort's splines. The segments' scales are chosen by now, so the knots are fitted for
//! the widths that the residuals will really have.

use super::choice::Choice;
use super::curves::Curves;
use super::fit::{CANDIDATES, CHANNEL_OVERHEAD_BITS};
use super::minimax::{Row, lower_peaks};
use super::nudge::Nudger;
use super::residuals::Residuals;
use super::solver::Solver;
use crate::clip::encode::channels::Channels;
use crate::clip::encode::job::Job;
use crate::clip::encode::ranking::{self, Ranked};
use crate::clip::format::Spline;
use crate::clip::format::codes::WIDTHS;
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};

/// Tried besides the normal effort's. They suit motion that was made from linear keys.
const LINEAR_SPACINGS: [u8; 4] = [2, 3, 5, 6];
/// How many of the splines that look best are fitted thoroughly.
const FINALISTS: usize = 2;
/// A finalist must look no more than this many times as large as the best.
const WITHIN: f64 = 1.03;
/// Knot widths to try, around the one whose step matches the typical residual.
const QUICK_TRIALS: &[i32] = &[0];
const THOROUGH_TRIALS: &[i32] = &[-1, 0, 1, 2];

type OnProgress<'a> = &'a mut dyn FnMut(f64) -> Result<(), Error>;

/// `scales` has the code of each segment's scale.
pub(in crate::clip::encode) fn fit_tightly<S: Simd>(
    simd: S,
    job: &Job,
    channels: &Channels,
    scales: &[u8],
    progress: OnProgress,
) -> Result<Curves, Error> {
    let mut best = Curves::new(job, 0, None)?;
    if job.options.fast_decode {
        return Ok(best);
    }
    let mut fitter = Fitter {
        job,
        channels,
        scales,
        residuals: Residuals::new(simd, job, channels.overhang)?,
    };
    let linear = LINEAR_SPACINGS.map(|spacing| Spline {
        spacing,
        quadratic: false,
    });
    let mut tried = Buffer::new(job.allocator);
    for spline in CANDIDATES.into_iter().chain(linear) {
        tried.push((fitter.fit(spline, None, &mut |_| progress(0.0))?, spline))?;
    }
    let by_bits = |(index, &(bits, spline)): (usize, &(f64, Spline))| {
        let key = (bits as u64) << 8 | u64::from(Spline::to_byte(Some(spline)));
        Ranked::new(key, index)
    };
    let mut ranked = Buffer::collect(job.allocator, tried.iter().enumerate().map(by_bits))?;
    ranking::sort(&mut ranked);

    let mut fewest = fitter.bits_without_spline();
    for (index, finalist) in ranked[..FINALISTS].iter().enumerate() {
        let (likely, spline) = tried[finalist.index];
        if likely > WITHIN * tried[ranked[0].index].0 {
            break;
        }
        let mut curves = Curves::new(job, fitter.groups(), Some(spline))?;
        let bits = fitter.fit(spline, Some(&mut curves), &mut |done| {
            progress((index as f64 + done) / FINALISTS as f64)
        })?;
        if bits < fewest {
            (fewest, best) = (bits, curves);
        }
    }
    Ok(best)
}

struct Fitter<'a, S: Simd> {
    job: &'a Job<'a>,
    channels: &'a Channels,
    scales: &'a [u8],
    residuals: Residuals<S>,
}

/// Scratch space for one spline.
struct Knots<S: Simd> {
    solver: Solver,
    /// Before quantising, with a spare one.
    ideal: Buffer<F8<S>>,
    rows: Buffer<Row<S>>,
    nudger: Nudger<S>,
}

impl<S: Simd> Fitter<'_, S> {
    fn groups(&self) -> usize {
        self.channels.count().div_ceil(8)
    }

    fn bits_without_spline(&mut self) -> f64 {
        let bits = (0..self.groups()).map(|group| {
            let live = self.residuals.load(self.channels, group, self.scales);
            total(&self.residuals.all_bits()[..live])
        });
        bits.sum()
    }

    /// Returns the bits that the whole stream would take. It is thorough when it has `curves` to
    /// fill in.
    fn fit(
        &mut self,
        spline: Spline,
        mut curves: Option<&mut Curves>,
        progress: OnProgress,
    ) -> Result<f64, Error> {
        let (simd, job) = (self.residuals.simd, self.job);
        let solver = Solver::new(job, spline)?;
        let (count, zero) = (solver.knot_count(), simd.splat(0.0));
        let mut knots = Knots {
            ideal: job.filled(count + 1, zero)?,
            rows: job.filled(curves.as_ref().map_or(0, |_| count + 2), [zero; 4])?,
            nudger: Nudger::new(simd, job, &solver)?,
            solver,
        };
        let mut bits = CHANNEL_OVERHEAD_BITS * self.channels.count() as f64 + 4.0 * count as f64;
        for group in 0..self.groups() {
            progress(group as f64 / self.groups() as f64)?;
            let live = self.residuals.load(self.channels, group, self.scales);
            let (choice, mut lanes) = self.choose(&mut knots, curves.is_some());
            if let Some(curves) = &mut curves {
                lanes = self.finish(&mut knots, &choice)?;
                curves.store::<S>(group, &choice, &knots.nudger.levels);
            }
            bits += total(&lanes[..live]);
        }
        Ok(bits)
    }

    /// Fits the loaded group's knots, and returns each lane's cheapest trial and its likely bits.
    fn choose(&mut self, knots: &mut Knots<S>, thorough: bool) -> (Choice, [f32; 8]) {
        let (residuals, solver) = (&mut self.residuals, &knots.solver);
        let (simd, without_knots) = (residuals.simd, residuals.all_likely_bits());
        simd.enter(
            #[inline(always)]
            || solver.solve(simd, &residuals.series, &mut knots.ideal),
        );
        residuals.subtract(solver, &knots.ideal, &[1.0; 8]);
        if thorough {
            lower_peaks(residuals, solver, &mut knots.ideal, &mut knots.rows);
        }
        let (ranges, typical) = simd.enter(
            #[inline(always)]
            || {
                let mut ranges = simd.splat(0.0);
                for knot in knots.ideal.iter() {
                    ranges = knot.abs().max(ranges);
                }
                (ranges.to_array(), residuals.typical_peak().to_array())
            },
        );
        let (mut best, mut fewest) = (Choice::default(), without_knots);
        for &extra in if thorough {
            THOROUGH_TRIALS
        } else {
            QUICK_TRIALS
        } {
            let choice = Choice::new(ranges, typical, Some(extra));
            knots.nudger.start(residuals, solver, &choice, &knots.ideal);
            if thorough {
                knots.nudger.descend(residuals);
            }
            let bits = with_knots(residuals.all_likely_bits(), &choice, solver);
            for lane in 0..8 {
                if bits[lane] < fewest[lane] {
                    (fewest[lane], best.nibbles[lane], best.steps[lane]) =
                        (bits[lane], choice.nibbles[lane], choice.steps[lane]);
                }
            }
        }
        (best, fewest)
    }

    /// Leaves the best knots for `choice` in the nudger, and returns each lane's bits.
    fn finish(&mut self, knots: &mut Knots<S>, choice: &Choice) -> Result<[f32; 8], Error> {
        let (residuals, nudger) = (&mut self.residuals, &mut knots.nudger);
        nudger.start(residuals, &knots.solver, choice, &knots.ideal);
        nudger.descend(residuals);
        nudger.squeeze(residuals)?;
        Ok(with_knots(residuals.all_bits(), choice, &knots.solver))
    }
}

/// Adds the knots' own bits to each lane's.
fn with_knots(bits: [f32; 8], choice: &Choice, solver: &Solver) -> [f32; 8] {
    let width = |lane: usize| f32::from(WIDTHS[usize::from(choice.nibbles[lane])]);
    std::array::from_fn(|lane| bits[lane] + width(lane) * solver.knot_count() as f32)
}

fn total(bits: &[f32]) -> f64 {
    bits.iter().map(|&bits| f64::from(bits)).sum()
}
