//! Fitting a spline to each channel, so that only the small residuals need bits at every sample.

mod choice;
mod curves;
mod fit;
mod minimax;
mod nudge;
mod residuals;
mod solver;
mod tight;

pub(super) use curves::{Curves, transpose_eight};
pub(super) use fit::fit_best;
pub(super) use tight::fit_tightly;
