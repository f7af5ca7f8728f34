//! The rates that people mean by a rounded interval.

/// Samples a second for a file that has no rate of its own.
pub(super) const DEFAULT: f64 = 30.0;

/// NTSC rates, such as 29.97, are a whole rate divided by this.
pub(super) const NTSC: f64 = 1.001;

/// The whole rate and the NTSC rate nearest to `rate`, then `rate` itself.
pub(super) fn candidates(rate: f64) -> [f64; 3] {
    [rate.round(), (rate * NTSC).round() / NTSC, rate]
}

/// The rate for a frame time that was printed with few digits, such as `.0083333` or `0.033`.
pub(super) fn from_frame_time(seconds: f64) -> f64 {
    /// Under half of the 0.1% between a whole rate and its NTSC twin.
    const TOLERANCE: f64 = 4e-4;
    /// The usual rates whose frame time has no short decimal form.
    const USUAL: [f64; 6] = [24.0, 30.0, 60.0, 90.0, 120.0, 240.0];

    let [whole, ntsc, exact] = candidates(1.0 / seconds);
    let is_near = |rate: f64| (rate * seconds - 1.0).abs() < TOLERANCE;
    let prints_as_given = |rate: &f64| {
        [1e3, 1e4, 1e5]
            .iter()
            .any(|scale| (scale / rate).round() / scale == seconds)
    };
    if is_near(whole) {
        return whole;
    }
    let usual = USUAL.into_iter().find(prints_as_given);
    usual.unwrap_or(if is_near(ntsc) { ntsc } else { exact })
}
