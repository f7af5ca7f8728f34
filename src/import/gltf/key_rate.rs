//! The rate at which an animation was keyed.

use super::channel::{KEY_SLACK, Timeline};
use crate::import::rate;

/// Slower keys are poses with curves between them, which sampling only the keys would flatten.
const SLOWEST: f64 = 10.0;
/// Above this, a few close keys are more likely a cut than a frame rate.
const FASTEST_WHEN_SPARSE: f64 = 120.0;
/// In frames: how far from the grid a key may lie, besides the rounding of its time.
const GRID_SLACK: f64 = 1e-3;

/// For each animation: its own key rate; or else the file's first such rate, if that has a sample
/// on every key; or else the default.
pub(super) fn choose(timelines: &[Timeline]) -> Vec<f64> {
    let own: Vec<Option<f64>> = timelines.iter().map(own_rate).collect();
    let of_file = own.iter().flatten().next().copied();
    let rates = timelines
        .iter()
        .zip(&own)
        .map(|(timeline, own)| own.or_else(|| of_file.filter(|&rate| is_on_grid(timeline, rate))));
    rates.map(|rate| rate.unwrap_or(rate::DEFAULT)).collect()
}

fn own_rate(timeline: &Timeline) -> Option<f64> {
    let gaps = || {
        let pairs = timeline
            .channels
            .iter()
            .flat_map(|c| c.times().zip(c.times().skip(1)));
        pairs
            .map(|(earlier, later)| later - earlier)
            .filter(|&gap| gap > KEY_SLACK)
    };
    let shortest = gaps().reduce(f64::min)?;
    // Rounding errors cancel in the mean of the gaps that are one frame long.
    let single = gaps().filter(|&gap| gap < 1.5 * shortest);
    let (count, total) = single.fold((0, 0.0), |(count, total), gap| (count + 1, total + gap));
    let mut candidates = rate::candidates(count as f64 / total).into_iter();
    let rate = candidates.find(|&rate| rate >= SLOWEST && is_on_grid(timeline, rate))?;
    (rate <= FASTEST_WHEN_SPARSE || 2 * count > gaps().count()).then_some(rate)
}

fn is_on_grid(timeline: &Timeline, rate: f64) -> bool {
    let mut frames = timeline
        .channels
        .iter()
        .flat_map(|c| c.times())
        .map(|time| time * rate);
    frames
        .all(|frame| (frame - frame.round()).abs() <= GRID_SLACK + frame * f64::from(f32::EPSILON))
}
