//! The search for a rate that has a sample on every key.

use super::keys::{Keys, slack_at};
use super::rate;

/// The fastest rate that is chosen only so that keys land on samples.
pub(super) const FASTEST: f64 = 240.0;
/// Keys that are slower than this are poses, with curves between them that need samples too.
pub(super) const SLOWEST_KEYED: f64 = 10.0;
/// The slowest rate that is tried for such poses.
const SLOWEST_TRIED: u32 = 24;
/// Seconds by which a key may be moved onto a sample: a little over what rounding a time to
/// milliseconds does.
const ROUNDING: f64 = 5.5e-4;
/// A curve with this many gaps shows a rate of its own, even one above [`FASTEST`].
const TELLING_GAPS: usize = 8;
/// The rates that animators work at, the likeliest first.
const USUAL: [f64; 12] = [
    24.0,
    30.0,
    25.0,
    60.0,
    50.0,
    48.0,
    24.0 / rate::NTSC,
    30.0 / rate::NTSC,
    60.0 / rate::NTSC,
    90.0,
    100.0,
    120.0,
];

/// A rate, and the sample that each key stands for.
pub(super) struct Grid {
    pub rate: f64,
    pub samples: Vec<f64>,
}

/// Whether a key is on a sample, as nearly as its time can say.
pub(super) fn lands(key: f64, origin: f64, rate: f64) -> bool {
    let position = (key - origin) * rate;
    (position - position.round()).abs() <= (slack_at(key) * rate).min(0.25)
}

/// The likeliest rate that has a sample for every key, with sample 0 at `origin`.
pub(super) fn find(keys: &Keys, origin: f64, preferred: f64) -> Option<Grid> {
    let own = own_rate(keys);
    let [whole, ntsc, _] = rate::candidates(own);
    let keyed = [whole, ntsc].into_iter();
    let likely = keyed.filter(|&rate| rate >= SLOWEST_KEYED);
    let mut likely = likely.chain([preferred]).chain(USUAL);
    let fit = |rate| rounded_onto(&keys.times, origin, rate);

    let through_last_key = fitted_rate(&keys.times, origin, own);
    let through_last_key = through_last_key.filter(|&rate| rate >= SLOWEST_KEYED);
    (likely.clone().chain(through_last_key).find_map(fit))
        .or_else(|| summed(&keys.times, origin))
        .or_else(|| other_rates(own).into_iter().find_map(fit))
        .or_else(|| likely.find_map(|rate| cut_onto(&keys.times, origin, rate)))
}

/// For keys that fit no rate: one that is not slower than they are, with a sample at `span`.
pub(super) fn covering_rate(keys: &Keys, span: f64) -> f64 {
    // A few close keys are a cut, which is not worth more than the fastest usual rate.
    let least = rate::DEFAULT.max(keys.peak_rate.min(FASTEST));
    let least = least.max(own_rate(keys));
    let intervals = (span * least).ceil();
    if intervals > 0.0 {
        intervals / span
    } else {
        least
    }
}

/// The rate of the curve with the most keys, or 0.
fn own_rate(keys: &Keys) -> f64 {
    match keys.busiest {
        (gaps, rate) if gaps >= TELLING_GAPS || rate <= FASTEST => rate,
        _ => 0.0,
    }
}

fn rounded_onto(keys: &[f64], origin: f64, rate: f64) -> Option<Grid> {
    // At a high enough rate, every time would be within the rounding of some sample.
    let allowed = ROUNDING * rate.min(FASTEST);
    let position = |key: &f64| (key - origin) * rate;
    let is_near = |key: &f64| {
        lands(*key, origin, rate) || (position(key) - position(key).round()).abs() <= allowed
    };
    keys.iter().all(is_near).then(|| Grid {
        rate,
        samples: keys.iter().map(|key| position(key).round()).collect(),
    })
}

/// Keys whose times were cut down to whole milliseconds, and so are early by half of one on average.
fn cut_onto(keys: &[f64], origin: f64, rate: f64) -> Option<Grid> {
    let is_cut = keys.iter().all(|&key| lands(key, 0.0, 1e3));
    let grid = rounded_onto(keys, origin - 5e-4, rate).filter(|_| is_cut);
    grid.filter(|grid| grid.samples.is_sorted_by(|a, b| a < b))
}

/// The rate near `estimate` that has a sample exactly on the last key.
fn fitted_rate(keys: &[f64], origin: f64, estimate: f64) -> Option<f64> {
    let before = [&origin].into_iter().chain(keys);
    let gaps = keys.iter().zip(before).map(|(key, before)| key - before);
    let intervals: f64 = gaps.map(|gap| (gap * estimate).round()).sum();
    Some(intervals / (keys.last()? - origin)).filter(|rate| rate.is_finite())
}

/// Keys whose times were made by adding the frame time to an `f32`. After a minute or so they have
/// drifted off any grid, but each gap is still one frame to within the step of an `f32`.
fn summed(keys: &[f64], origin: f64) -> Option<Grid> {
    let [first, second, ..] = *keys else {
        return None;
    };
    let is_one_frame = |pair: &[f64], rate: f64| {
        (pair[1] - pair[0] - 1.0 / rate).abs() <= pair[1].abs() * f64::from(f32::EPSILON)
    };
    let rate = rate::candidates(1.0 / (second - first))
        .into_iter()
        .find(|&rate| {
            let is_steady = keys.windows(2).all(|pair| is_one_frame(pair, rate));
            rate >= SLOWEST_KEYED && is_steady && lands(first, origin, rate)
        })?;
    let start = ((first - origin) * rate).round();
    let samples = (0..keys.len()).map(|key| start + key as f64).collect();
    (keys.len() > TELLING_GAPS).then_some(Grid { rate, samples })
}

/// Every whole rate, and the multiples of NTSC rates and of the keys' own, which a late first key needs.
fn other_rates(own: f64) -> Vec<f64> {
    let mut rates = Vec::from_iter((SLOWEST_TRIED..=FASTEST as u32).map(f64::from));
    rates.extend([48.0, 120.0, 240.0].map(|whole| whole / rate::NTSC));
    if own >= SLOWEST_KEYED {
        for base in &rate::candidates(own)[1..] {
            let multiples = (2..).map(|factor| base * f64::from(factor));
            rates.extend(multiples.take_while(|&rate| rate <= FASTEST));
        }
    }
    rates
}
