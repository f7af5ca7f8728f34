//! The rate to start from: one that has a sample on every key, or on all but a stray few.

use super::jumps::slack_at;
use super::keys::Keys;
use super::rate;

/// The fastest rate that is chosen only so that keys land on samples.
pub(super) const FASTEST: f64 = 240.0;
/// Keys that are slower than this are poses, with curves between them that need samples too.
const SLOWEST_KEYED: f64 = 10.0;
/// The slowest rate that is tried for such poses.
const SLOWEST_TRIED: u32 = 24;
/// Seconds by which a key may be moved onto a sample: a little over what rounding a time to
/// milliseconds does.
const ROUNDING: f64 = 5.5e-4;
/// A curve with this many gaps shows a rate of its own, even one above [`FASTEST`].
const TELLING_GAPS: usize = 8;
/// Above this, a few close keys are no frame rate.
const FASTEST_WHEN_SPARSE: f64 = 120.0;
/// In frames: how far from its own rate's grid a key may lie, besides the rounding of its time.
const GRID_SLACK: f64 = 1e-3;
/// One key in this many may be a stray, besides one that any grid may have.
const STRAYS_IN: usize = 20;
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

/// A rate, and the sample that each key stands for. A stray has its place between two.
pub(super) struct Grid {
    pub rate: f64,
    pub samples: Vec<f64>,
}

/// Whether a key is on a sample, as nearly as its time can say.
pub(super) fn lands(key: f64, origin: f64, rate: f64) -> bool {
    let position = (key - origin) * rate;
    (position - position.round()).abs() <= (slack_at(key) * rate).min(0.25)
}

/// The rate that the closest keys show, if all of them are on its grid.
pub(super) fn keyed_rate(keys: &Keys) -> Option<f64> {
    let estimate = fitted_rate(&keys.times, *keys.times.first()?, keys.peak_rate)?;
    let mut candidates = rate::candidates(estimate).into_iter();
    let rate = candidates.find(|&rate| rate >= SLOWEST_KEYED && is_on_grid(keys, rate))?;
    (rate <= FASTEST_WHEN_SPARSE || 1.5 * keys.busiest.1 > rate).then_some(rate)
}

pub(super) fn is_on_grid(keys: &Keys, rate: f64) -> bool {
    let is_on_frame = |key: f64| {
        let frame = key * rate;
        (frame - frame.round()).abs() <= GRID_SLACK + frame.abs() * f64::from(f32::EPSILON)
    };
    keys.unmet(is_on_frame).next().is_none()
}

/// The likeliest rate for the keys, with sample 0 at `origin`. `is_stated` says that the file
/// gives `preferred` as its rate.
pub(super) fn find(keys: &Keys, origin: f64, preferred: f64, is_stated: bool) -> Option<Grid> {
    let own = own_rate(keys);
    let [whole, ntsc, _] = rate::candidates(own);
    let keyed = [whole, ntsc]
        .into_iter()
        .filter(|&rate| rate >= SLOWEST_KEYED);
    let mut likeliest = keyed.clone().chain([preferred]);
    let mut likely = likeliest.clone().chain(USUAL);
    let fit = |rate| rounded_onto(keys, origin, rate);
    let fit_most = |rate| with_strays(keys, origin, rate, is_stated && rate == preferred);
    // One of so many rates is near any few times by chance, which is no reason to move them.
    let fit_any = |rate| {
        let is_exact = keys.unmet(|key| lands(key, origin, rate)).next().is_none();
        (is_exact || keys.times.len() > TELLING_GAPS).then(|| fit(rate))?
    };

    let through_last_key = fitted_rate(&keys.times, origin, own);
    let through_last_key = through_last_key.filter(|&rate| rate >= SLOWEST_KEYED);
    (likeliest.find_map(fit))
        .or_else(|| summed(&keys.times, origin))
        .or_else(|| [preferred].into_iter().chain(keyed).find_map(fit_most))
        .or_else(|| USUAL.into_iter().chain(through_last_key).find_map(fit))
        .or_else(|| other_rates(own).into_iter().find_map(fit_any))
        .or_else(|| likely.find_map(|rate| cut_onto(keys, origin, rate)))
}

/// For keys that fit no rate: one that is not slower than they are, with a sample at `span`.
pub(super) fn covering_rate(keys: &Keys, span: f64) -> f64 {
    // A few close keys are not worth more than the fastest usual rate.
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

/// Whether a key is near enough to a sample to be moved onto it.
fn is_near(key: f64, origin: f64, rate: f64) -> bool {
    // At a high enough rate, every time would be within the rounding of some sample.
    let (position, allowed) = ((key - origin) * rate, ROUNDING * rate.min(FASTEST));
    lands(key, origin, rate) || (position - position.round()).abs() <= allowed
}

fn place(keys: &Keys, origin: f64, rate: f64) -> Grid {
    let positions = keys.times.iter().map(|&key| match (key - origin) * rate {
        position if is_near(key, origin, rate) => position.round(),
        position => position,
    });
    Grid {
        rate,
        samples: positions.collect(),
    }
}

fn rounded_onto(keys: &Keys, origin: f64, rate: f64) -> Option<Grid> {
    let mut strays = keys.unmet(|key| is_near(key, origin, rate));
    strays.next().is_none().then(|| place(keys, origin, rate))
}

/// A grid that a few keys are off. Where the keys are too few to show a rate, only the last may be,
/// and only off the rate that the file states.
fn with_strays(keys: &Keys, origin: f64, rate: f64, is_stated: bool) -> Option<Grid> {
    let (count, mut strays) = (
        keys.times.len(),
        keys.unmet(|key| is_near(key, origin, rate)),
    );
    let fits = match count > TELLING_GAPS {
        true => strays.nth(1 + count / STRAYS_IN).is_none(),
        false => is_stated && count > 2 && strays.next().as_ref() == keys.times.last(),
    };
    fits.then(|| place(keys, origin, rate))
}

/// Keys whose times were cut down to whole milliseconds, and so are early by half of one on average.
fn cut_onto(keys: &Keys, origin: f64, rate: f64) -> Option<Grid> {
    let is_cut = keys.times.iter().all(|&key| lands(key, 0.0, 1e3));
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
