//! Moving knots so that each segment's largest residual falls, since that alone sets its width.
//!
//! A segment's bits go with the logarithm of its peak, and the 10-norm of its residuals is a smooth
//! stand-in for the peak. A Newton step on the sum of those logarithms is a least-squares fit to
//! the residuals, each weighted by `(residual / peak)⁸ / peak²`, and shortened.

use super::residuals::Residuals;
use super::solver::Solver;
use crate::clip::format::SEGMENT;
use crate::simd::{F8, Simd};

/// How many steps are taken. Quantising the knots undoes what more would gain.
const ROUNDS: usize = 6;
/// The share of each fit that is taken. Twice Newton's own ninth converges sooner.
const GAIN: f32 = 0.22;
/// Every sample has this much weight, so that the fit cannot throw small residuals far out.
const LEAST_WEIGHT: f32 = 3e-3;
/// Added to the diagonal, as a share of it, for the knots that few samples hold.
const DAMPING: f32 = 1e-3;

/// A row of the normal equations: the diagonal, the two entries to its right, and the right-hand
/// side.
pub(super) type Row<S> = [F8<S>; 4];

/// Improves `knots`, and leaves `residuals` as they leave them. `rows` is scratch space, one longer
/// than `knots`.
pub(super) fn lower_peaks<S: Simd>(
    residuals: &mut Residuals<S>,
    solver: &Solver,
    knots: &mut [F8<S>],
    rows: &mut [Row<S>],
) {
    for _ in 0..ROUNDS {
        residuals.simd.enter(
            #[inline(always)]
            || {
                sum_equations(residuals, solver, rows);
                add_solution(residuals.simd, rows, &mut knots[..solver.knot_count()]);
            },
        );
        residuals.subtract(solver, knots, &[1.0; 8]);
    }
}

#[inline(always)]
fn sum_equations<S: Simd>(residuals: &Residuals<S>, solver: &Solver, rows: &mut [Row<S>]) {
    let zero = residuals.simd.splat(0.0);
    rows.fill([zero; 4]);
    let (mut per_peak, mut importance) = (zero, zero);
    for span in 0..solver.spline.spans(solver.samples) {
        let rows = &mut rows[span..span + 3];
        for (sample, &[first, third]) in solver.samples_in(span).zip(&solver.weights) {
            if sample % SEGMENT == 0 {
                let segment = sample / SEGMENT;
                let peak = residuals.peaks[segment].max(residuals.steps[segment] * 0.5);
                per_peak = residuals.simd.splat(1.0) / peak;
                importance = (residuals.steps[0] * per_peak) * (residuals.steps[0] * per_peak);
            }
            let left = residuals.left[sample];
            let squared = (left * per_peak) * (left * per_peak);
            let weight = ((squared * squared) * (squared * squared) + LEAST_WEIGHT) * importance;
            let shares = [first, 1.0 - first - third, third];
            for row in 0..3 {
                let weighted = weight * shares[row];
                for column in row..3 {
                    rows[row][column - row] = rows[row][column - row] + weighted * shares[column];
                }
                rows[row][3] = rows[row][3] + weighted * left;
            }
        }
    }
}

/// Eliminates downwards, and substitutes back.
#[inline(always)]
fn add_solution<S: Simd>(simd: S, rows: &mut [Row<S>], knots: &mut [F8<S>]) {
    let mut before = simd.splat(0.0);
    for knot in 0..knots.len() {
        let own = rows[knot][0];
        rows[knot][0] = own + (before + own + rows[knot + 1][0]) * DAMPING;
        before = own;
    }
    for knot in 0..knots.len() {
        let [diagonal, near, far, side] = rows[knot];
        let inverse = simd.splat(1.0) / diagonal;
        let (near_share, far_share) = (near * inverse, far * inverse);
        let next = &mut rows[knot + 1];
        next[0] = next[0] - near_share * near;
        next[1] = next[1] - near_share * far;
        next[3] = next[3] - near_share * side;
        let after = &mut rows[knot + 2];
        after[0] = after[0] - far_share * far;
        after[3] = after[3] - far_share * side;
        rows[knot] = [diagonal, near_share, far_share, side * inverse];
    }
    let [mut next, mut after] = [simd.splat(0.0); 2];
    for (knot, row) in knots.iter_mut().zip(rows.iter()).rev() {
        (after, next) = (next, row[3] - row[1] * next - row[2] * after);
        *knot = *knot + next * GAIN;
    }
}
