//! Banded least squares for one spline, with lanes across eight channels.

use super::curves::relative;
use crate::clip::decode::evaluate_spline;
use crate::clip::encode::job::Job;
use crate::clip::format::{SEGMENT, Spline};
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};

/// Penalties on the difference of neighbouring knots. Few samples hold the knots at the ends.
const END_STIFFNESS: f64 = 2e-3;
const INNER_STIFFNESS: f64 = 1e-5;

/// The least-squares problem of one spline, which all channels share.
pub(super) struct Solver {
    pub spline: Spline,
    pub samples: usize,
    /// Of the first and third knot, at each offset into a span.
    pub weights: [[f32; 2]; 17],
    /// The Cholesky factor's rows: one over the diagonal, then the two entries to its left.
    factor: Buffer<[f32; 3]>,
}

impl Solver {
    pub fn new(job: &Job, spline: Spline) -> Result<Self, Error> {
        let (samples, count) = (job.samples(), spline.knots(job.samples()));
        let weights = std::array::from_fn(|offset| spline.weights(offset));
        let mut solver = Self {
            spline,
            samples,
            weights,
            factor: Buffer::with_capacity(job.allocator, count)?,
        };
        let mut bands = job.filled(count + 1, [0.0f64; 3])?;
        for span in 0..spline.spans(samples) {
            for &[first, third] in &weights[..solver.samples_in(span).len()] {
                let weights = [first, 1.0 - first - third, third].map(f64::from);
                for (row, column) in [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (2, 2)] {
                    bands[span + row][row - column] += weights[row] * weights[column];
                }
            }
        }
        let stiffness = |knot: usize| match knot {
            _ if knot == 0 || knot == count => 0.0,
            _ if knot <= 2 || knot + 2 >= count => END_STIFFNESS,
            _ => INNER_STIFFNESS,
        };
        let [mut previous, mut before] = [[0.0; 3]; 2];
        for (knot, band) in bands[..count].iter().enumerate() {
            let far = band[2] * before[0];
            let near = (band[1] - stiffness(knot) - far * previous[1]) * previous[0];
            let diagonal =
                band[0] + stiffness(knot) + stiffness(knot + 1) - near * near - far * far;
            (before, previous) = (previous, [1.0 / diagonal.sqrt(), near, far]);
            solver
                .factor
                .push_reserved(previous.map(|value| value as f32));
        }
        Ok(solver)
    }

    #[inline(always)]
    pub fn knot_count(&self) -> usize {
        self.factor.len()
    }

    #[inline(always)]
    pub fn samples_in(&self, span: usize) -> std::ops::Range<usize> {
        let spacing = usize::from(self.spline.spacing);
        let end = (span + 1) * spacing;
        span * spacing..if end + 1 >= self.samples {
            self.samples
        } else {
            end
        }
    }

    /// Sets the `knots` that fit `series` best: sums the right-hand side, then substitutes forward
    /// and back through the factor. `knots` has one spare entry, which is left zero.
    #[inline(always)]
    pub fn solve<S: Simd>(&self, simd: S, series: &[F8<S>], knots: &mut [F8<S>]) {
        let zero = simd.splat(0.0);
        knots.fill(zero);
        for span in 0..self.spline.spans(self.samples) {
            let [mut first, mut all, mut third] = [zero; 3];
            for (&value, weights) in series[self.samples_in(span)].iter().zip(&self.weights) {
                (first, all, third) = (
                    first + value * weights[0],
                    all + value,
                    third + value * weights[1],
                );
            }
            let sums = &mut knots[span..span + 3];
            (sums[0], sums[1], sums[2]) = (
                sums[0] + first,
                sums[1] + (all - first - third),
                sums[2] + third,
            );
        }
        let [mut previous, mut before] = [zero; 2];
        for (knot, row) in knots.iter_mut().zip(self.factor.iter()) {
            *knot = (*knot - before * row[2] - previous * row[1]) * row[0];
            (before, previous) = (previous, *knot);
        }
        let [mut owed, mut owed_next] = [zero; 2];
        for (knot, row) in knots.iter_mut().zip(self.factor.iter()).rev() {
            *knot = (*knot - owed) * row[0];
            (owed, owed_next) = (owed_next + *knot * row[1], *knot * row[2]);
        }
    }

    /// Sets each segment's largest residual.
    #[inline(always)]
    pub fn residuals<S: Simd>(
        &self,
        simd: S,
        series: &[F8<S>],
        knots: &[F8<S>],
        largest: &mut [F8<S>],
    ) {
        let mut running = simd.splat(0.0);
        for span in 0..self.spline.spans(self.samples) {
            let knots = relative([knots[span], knots[span + 1], knots[span + 2]]);
            for (sample, weights) in self.samples_in(span).zip(&self.weights) {
                let predicted =
                    evaluate_spline(knots, [simd.splat(weights[0]), simd.splat(weights[1])]);
                running = running.max((series[sample] - predicted).abs());
                largest[sample / SEGMENT] = running;
                if sample % SEGMENT == SEGMENT - 1 {
                    running = simd.splat(0.0);
                }
            }
        }
    }
}
