//! How far a track may be from its source between samples, under [`crate::clip::Promise::AnyTime`].

/// The bound between samples, in precisions, unless a distance is named.
const PRECISIONS: f64 = 10.0;
/// The default precision of a scalar track.
pub(crate) const SCALAR_PRECISION: f32 = 1e-3;
/// In precisions: what compression adds between two samples. Blends of two poses of real clips
/// reach 1.11.
pub(crate) const BLEND_ERROR: f64 = 1.25;

/// A joint's bound. One whose precision is looser than the named distance keeps the default.
pub(crate) fn for_joint(precision: f64, named: Option<f64>) -> f64 {
    named
        .filter(|&distance| distance >= precision)
        .unwrap_or(PRECISIONS * precision)
}

/// A scalar track's bound. A precision finer than the default does not tighten it, so that samples
/// which were taken for the default keep the promise at any precision.
pub(crate) fn for_scalar(precision: f64) -> f64 {
    PRECISIONS * precision.max(SCALAR_PRECISION.into())
}

/// How much of a bound sampling may use. The rest is for compression.
#[cfg(feature = "import")]
pub(crate) fn for_sampling(bound: f64, precision: f64) -> f64 {
    (bound - BLEND_ERROR * precision).max(0.5 * bound)
}
