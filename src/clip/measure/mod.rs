//! The error that a clip's precision bounds.
//!
//! `surface` has the points that count, `gauge` compares them in two poses, and `samples` does that
//! for a whole clip. `allowance` says how far they may be off between samples.

pub(crate) mod allowance;
mod gauge;
mod samples;
pub(crate) mod surface;

pub use gauge::Gauge;
pub(super) use samples::measure;
pub(crate) use samples::write_errors;
pub use samples::{MeasureReport, measure_error};
