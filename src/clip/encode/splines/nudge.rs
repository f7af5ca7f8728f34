//! Moving quantised knots by one code at a time, where that saves the residuals bits.

use super::choice::Choice;
use super::residuals::Residuals;
use super::solver::Solver;
use crate::clip::encode::channels::middle_code;
use crate::clip::encode::job::Job;
use crate::clip::format::SEGMENT;
use crate::clip::format::codes::STEP;
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};
use std::ops::Range;

/// Passes of [`Nudger::descend`] over the knots.
const PASSES: usize = 2;
/// A smaller saving, in bits, is rounding noise.
const LEAST_SAVING: f32 = 1e-3;
/// Passes over a segment's knots before [`Nudger::squeeze`] gives up on it.
const SQUEEZES: usize = 12;
/// A segment whose peak is over this many times the narrower width's range is left alone.
const HOPELESS: f32 = 1.6;
/// Squeezing pushes on the residuals that use more than this share of their range.
const CROWDED: f32 = 0.93;
/// Keeps a residual that just fits from needing another bit after rounding.
const SAFETY: f32 = 0.9999;

/// Holds one group's quantised knots, and keeps the residuals in step with them.
pub(super) struct Nudger<S: Simd> {
    /// The knots, in steps from the middle of their range, and a spare one that stays zero.
    pub levels: Buffer<F8<S>>,
    step: F8<S>,
    /// The largest level.
    middle: F8<S>,
    /// A knot's share in each of the samples that it moves.
    shares: Buffer<f32>,
    /// How many samples before its own span a knot's shares start.
    lead: usize,
    spacing: usize,
    /// One over the largest residual that each segment's width holds.
    per_room: Buffer<F8<S>>,
    saved_levels: Buffer<F8<S>>,
    saved_left: Buffer<F8<S>>,
}

impl<S: Simd> Nudger<S> {
    pub fn new(simd: S, job: &Job, solver: &Solver) -> Result<Self, Error> {
        let (zero, spacing) = (simd.splat(0.0), usize::from(solver.spline.spacing));
        let weights = &solver.weights[..spacing];
        let rising = weights.iter().map(|&[_, third]| third);
        let rising = rising.filter(|_| solver.spline.quadratic);
        let middle = weights.iter().map(|&[first, third]| 1.0 - first - third);
        let falling = weights.iter().map(|&[first, _]| first);
        let shares = Buffer::collect(job.allocator, rising.chain(middle).chain(falling))?;
        Ok(Self {
            levels: job.filled(solver.knot_count() + 1, zero)?,
            step: zero,
            middle: zero,
            lead: shares.len() - spacing,
            shares,
            spacing,
            per_room: job.filled(job.segments(), zero)?,
            saved_levels: Buffer::with_capacity(job.allocator, 2 * SEGMENT)?,
            saved_left: Buffer::with_capacity(job.allocator, 12 * SEGMENT)?,
        })
    }

    /// Rounds `knots` as `choice` says, and sets the residuals.
    pub fn start(
        &mut self,
        residuals: &mut Residuals<S>,
        solver: &Solver,
        choice: &Choice,
        knots: &[F8<S>],
    ) {
        let simd = residuals.simd;
        simd.enter(
            #[inline(always)]
            || {
                self.step = choice.quantise(simd, &knots[..solver.knot_count()], &mut self.levels);
                self.middle = simd.load(&choice.nibbles.map(middle_code));
            },
        );
        let steps = choice.steps.map(|code| STEP.value(code));
        residuals.subtract(solver, &self.levels, &steps);
    }

    /// The samples that a knot moves, and its share in each.
    #[inline(always)]
    fn moved_by(&self, knot: usize, samples: usize) -> (Range<usize>, &[f32]) {
        let own = knot * self.spacing;
        let start = own.saturating_sub(self.lead);
        let shares = &self.shares[self.lead - (own - start)..];
        (start..(start + shares.len()).min(samples), shares)
    }

    /// Moves a knot by one in the lanes where that costs less than nothing and is in its range.
    /// Returns those lanes' mask.
    #[inline(always)]
    fn nudge(&mut self, residuals: &mut Residuals<S>, knot: usize, [down, up]: [F8<S>; 2]) -> u32 {
        let (zero, one) = (residuals.simd.splat(0.0), residuals.simd.splat(1.0));
        let level = self.levels[knot];
        let (down, up) = (down & (-self.middle).lt(level), up & level.lt(self.middle));
        let moves = down.min(up).lt(zero);
        if moves.bits() != 0 {
            let by = down.lt(up).select(-one, one) & moves;
            self.levels[knot] = level + by;
            let (samples, shares) = self.moved_by(knot, residuals.samples);
            for (left, &share) in residuals.left[samples].iter_mut().zip(shares) {
                *left = *left - by * self.step * share;
            }
        }
        moves.bits()
    }

    /// Moves each knot while that lowers the likely bits of the segments that it moves.
    pub fn descend(&mut self, residuals: &mut Residuals<S>) {
        let simd = residuals.simd;
        simd.enter(
            #[inline(always)]
            || {
                for _ in 0..PASSES {
                    for knot in 0..self.levels.len() - 1 {
                        let (samples, shares) = self.moved_by(knot, residuals.samples);
                        let segments = samples.start / SEGMENT..samples.end.div_ceil(SEGMENT);
                        let mut costs = [simd.splat(LEAST_SAVING); 2];
                        for segment in segments.clone() {
                            let mut peaks = [simd.splat(0.0); 2];
                            let lefts = &residuals.left.as_chunks::<SEGMENT>().0[segment];
                            for (row, &left) in lefts.iter().enumerate() {
                                let at = (segment * SEGMENT + row).wrapping_sub(samples.start);
                                let share = shares[..samples.len()].get(at).unwrap_or(&0.0);
                                let change = self.step * *share;
                                peaks[0] = peaks[0].max((left + change).abs());
                                peaks[1] = peaks[1].max((left - change).abs());
                            }
                            let now = residuals.likely_bits(segment, residuals.peaks[segment]);
                            for (cost, peak) in costs.iter_mut().zip(peaks) {
                                *cost = *cost + (residuals.likely_bits(segment, peak) - now);
                            }
                        }
                        if self.nudge(residuals, knot, costs) != 0 {
                            for segment in segments {
                                residuals.peaks[segment] = residuals.peak(segment);
                            }
                        }
                    }
                }
            },
        );
    }

    /// For each segment, looks for knots that save it a bit and cost its neighbours none.
    pub fn squeeze(&mut self, residuals: &mut Residuals<S>) -> Result<(), Error> {
        let simd = residuals.simd;
        simd.enter(
            #[inline(always)]
            || {
                for segment in 0..self.per_room.len() {
                    self.per_room[segment] = per_room(residuals, segment, residuals.width(segment));
                }
                for segment in 0..self.per_room.len() {
                    residuals.peaks[segment] = residuals.peak(segment);
                    let (zero, width) = (simd.splat(0.0), residuals.width(segment));
                    let (wide, narrow) = (
                        per_room(residuals, segment, width),
                        per_room(residuals, segment, width - 1.0),
                    );
                    let hopeful = zero.lt(width)
                        & zero.lt(self.middle)
                        & (residuals.peaks[segment] * narrow).lt(simd.splat(HOPELESS));
                    self.per_room[segment] = hopeful.select(narrow, wide);
                    if hopeful.bits() != 0 {
                        let failed = self.fit_into_room(residuals, segment, hopeful)?;
                        self.per_room[segment] = failed.select(wide, self.per_room[segment]);
                    }
                }
                for segment in 0..self.per_room.len() {
                    residuals.peaks[segment] = residuals.peak(segment);
                }
                Ok(())
            },
        )
    }

    /// Nudges the knots around a segment until every residual is within its room, in the lanes of
    /// `trying`. Returns the lanes where that failed, which are left as they were.
    #[inline(always)]
    fn fit_into_room(
        &mut self,
        residuals: &mut Residuals<S>,
        segment: usize,
        mut trying: F8<S>,
    ) -> Result<F8<S>, Error> {
        let (simd, total) = (residuals.simd, residuals.samples);
        let first = (segment * SEGMENT / self.spacing).saturating_sub(1);
        let last = (((segment + 1) * SEGMENT - 1) / self.spacing + 3).min(self.levels.len() - 2);
        let first = first.min(last);
        let samples = self.moved_by(first, total).0.start..self.moved_by(last, total).0.end;
        self.saved_levels.clear();
        self.saved_levels
            .extend_from_slice(&self.levels[first..=last])?;
        self.saved_left.clear();
        self.saved_left
            .extend_from_slice(&residuals.left[samples.clone()])?;

        for _ in 0..SQUEEZES {
            let mut moved = 0;
            for knot in first..=last {
                let [down, up] = self.crowding(residuals, knot);
                moved |= self.nudge(residuals, knot, [down & trying, up & trying]);
            }
            let mut fullest = simd.splat(0.0);
            for (sample, left) in samples.clone().zip(&residuals.left[samples.clone()]) {
                fullest = fullest.max(left.abs() * self.per_room[sample / SEGMENT]);
            }
            trying = trying & simd.splat(1.0).lt(fullest);
            if moved & trying.bits() == 0 {
                break;
            }
        }
        for (level, &saved) in self.levels[first..]
            .iter_mut()
            .zip(self.saved_levels.iter())
        {
            *level = trying.select(saved, *level);
        }
        for (left, &saved) in residuals.left[samples]
            .iter_mut()
            .zip(self.saved_left.iter())
        {
            *left = trying.select(saved, *left);
        }
        Ok(trying)
    }

    /// How much more the residuals would crowd their rooms with a knot one lower, and one higher.
    #[inline(always)]
    fn crowding(&self, residuals: &Residuals<S>, knot: usize) -> [F8<S>; 2] {
        let zero = residuals.simd.splat(0.0);
        let (samples, shares) = self.moved_by(knot, residuals.samples);
        let mut sums = [zero; 3];
        let lefts = samples.clone().zip(&residuals.left[samples]);
        for ((sample, &left), &share) in lefts.zip(shares) {
            let per_room = self.per_room[sample / SEGMENT];
            let (now, change) = (left * per_room, self.step * per_room * share);
            for (sum, value) in sums.iter_mut().zip([now + change, now, now - change]) {
                let over = (value.abs() - CROWDED).max(zero);
                *sum = *sum + over * over;
            }
        }
        [sums[0] - sums[1], sums[2] - sums[1]]
    }
}

/// One over the largest residual that `width` bits hold in a segment.
#[inline(always)]
fn per_room<S: Simd>(residuals: &Residuals<S>, segment: usize, width: F8<S>) -> F8<S> {
    let levels = (width + 127.0).float_to_int().shift_left::<23>();
    residuals.simd.splat(2.0 / SAFETY) / ((levels + residuals.overhang) * residuals.steps[segment])
}
