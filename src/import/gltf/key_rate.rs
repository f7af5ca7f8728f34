//! The rate that an animation's keys suggest. It stands if it has a sample on each of them, and
//! otherwise `grid` searches further.

use super::channel::{Timeline, Times};
use crate::import::{grid::SLOWEST_KEYED, keys::KEY_SLACK, rate};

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
    if timeline.stated_rate.is_some() {
        return timeline.stated_rate;
    }
    let gaps = || {
        let pairs = timeline
            .all_times()
            .flat_map(|times| times.iter().zip(times.iter().skip(1)));
        pairs
            .map(|(earlier, later)| later - earlier)
            .filter(|&gap| gap > KEY_SLACK)
    };
    let shortest = gaps().reduce(f64::min)?;
    // Rounding errors cancel in the mean of the gaps that are one frame long.
    let single = gaps().filter(|&gap| gap < 1.5 * shortest);
    let (count, total) = single.fold((0, 0.0), |(count, total), gap| (count + 1, total + gap));
    let mut candidates = rate::candidates(count as f64 / total).into_iter();
    let rate = candidates.find(|&rate| rate >= SLOWEST_KEYED && is_on_grid(timeline, rate))?;
    (rate <= FASTEST_WHEN_SPARSE || 2 * count > gaps().count()).then_some(rate)
}

fn is_on_grid(timeline: &Timeline, rate: f64) -> bool {
    let mut frames = timeline
        .all_times()
        .flat_map(Times::iter)
        .map(|time| time * rate);
    frames.all(|frame| {
        (frame - frame.round()).abs() <= GRID_SLACK + frame.abs() * f64::from(f32::EPSILON)
    })
}
