//! When a take is sampled: the rate, the number of samples, and the file's time at each.

use super::grid::{self, Grid};
use super::jumps::slack_at;
use super::take::{Take, Time};
use super::{ImportError, Options, limits, rate};
use crate::Error;
use crate::clip::Looping;

/// Seconds by which keys may be moved onto samples without a warning.
const UNNOTICED: f64 = 6e-4;
/// In frames. Keeps the rounding of a ratio of rates from losing the last sample.
const SLACK: f64 = 1e-6;

/// A position is a time in samples. Public ones count from the first sample that trimming leaves.
#[derive(Clone)]
pub(super) struct Clock<'a> {
    pub rate: f64,
    /// The rate before the options or the measuring multiplied it.
    pub own_rate: f64,
    pub count: usize,
    pub warnings: Vec<String>,
    take: &'a Take,
    keys: &'a [f64],
    /// The file's time at the first sample, before trimming.
    origin: f64,
    /// The seconds before a loop's first key, which its trimmed range still counts.
    lead_in: f64,
    /// The position of each key, before trimming, when keys were moved onto samples. Time is
    /// stretched evenly from one to the next.
    moved: Option<Vec<f64>>,
    /// The samples that trimming took from the start.
    skipped: f64,
    /// Whether trimming took any from the end.
    is_cut_short: bool,
}

impl<'a> Clock<'a> {
    /// `usual_rate` is that of the file's first take that has one.
    pub(super) fn new(
        take: &'a Take,
        usual_rate: Option<f64>,
        options: &Options,
    ) -> Result<Self, ImportError> {
        let keys = &take.keys.times[..];
        let is_whole_loop = options.looping == Looping::Wrap && options.trim_start == 0.0;
        let first_key = keys
            .first()
            .filter(|_| options.trim_to_first_key || is_whole_loop);
        let origin = first_key.copied().unwrap_or(take.start);
        let mut clock = Self {
            rate: options
                .sample_rate
                .unwrap_or_else(|| preferred_rate(take, usual_rate)),
            own_rate: 0.0,
            count: 0,
            warnings: Vec::new(),
            take,
            keys,
            origin,
            lead_in: if options.trim_to_first_key {
                0.0
            } else {
                origin - take.start
            },
            moved: None,
            skipped: 0.0,
            is_cut_short: false,
        };
        let mut least_rate = 0.0;
        if options.sample_rate.is_none() {
            clock.choose_rate();
            least_rate = take.least_rate;
        }
        let reaching = |least: f64| (least / clock.rate - SLACK).ceil().max(1.0);
        let factor = reaching(least_rate.max(options.min_sample_rate.unwrap_or(0.0)));
        clock.own_rate = clock.rate * reaching(least_rate);
        clock.multiplied(factor, options)
    }

    /// The same keys and range, at a whole multiple of the rate.
    pub(super) fn multiplied(
        mut self,
        factor: f64,
        options: &Options,
    ) -> Result<Self, ImportError> {
        self.rate *= factor;
        for (position, &key) in self.moved.iter_mut().flatten().zip(self.keys) {
            *position *= factor;
            if (*position - position.round()).abs() <= (slack_at(key) * self.rate).min(0.25) {
                *position = position.round();
            }
        }
        let last = self.trim(self.last_sample(options), options)?;
        self.count = limits::SAMPLES.check((last as u64).saturating_add(1))?;
        Ok(self)
    }

    fn choose_rate(&mut self) {
        let Take {
            keys,
            stated_rate,
            fallback_rate,
            ..
        } = self.take;
        let lands = |key| grid::lands(key, self.origin, self.rate);
        if keys.unmet(lands).next().is_none() {
            return;
        }
        let found = grid::find(keys, self.origin, self.rate, stated_rate.is_some());
        let Some(Grid { rate, samples }) = found else {
            let span = self.keys[self.keys.len() - 1] - self.origin;
            self.rate = fallback_rate.unwrap_or_else(|| grid::covering_rate(keys, span));
            return;
        };
        let shifts = self.keys.iter().zip(&samples);
        let shifts = shifts.map(|(key, sample)| (key - self.origin - sample / rate).abs());
        let furthest = shifts.fold(0.0, f64::max);
        if furthest > UNNOTICED {
            self.warnings.push(format!(
                "its key times drift up to {:.1} ms from {rate:.2} Hz, as summed or shortened \
                 times do; each key was put on its own sample",
                furthest * 1e3
            ));
        }
        (self.rate, self.moved) = (rate, Some(samples));
    }

    fn last_sample(&self, options: &Options) -> f64 {
        let take = self.take;
        let last_moved = self.moved.as_ref().and_then(|moved| moved.last());
        let (position, time) = match last_moved.zip(self.keys.last()) {
            Some((&position, &time)) => (position, time),
            None => (0.0, self.origin),
        };
        let rounding = match take.stated_rate.filter(|_| take.never_overshoots) {
            Some(own) => SLACK * self.rate / own,
            None => 0.5,
        };
        let last = (position + ((take.end - time) * self.rate).max(0.0) + rounding).floor();
        if options.sample_rate.is_some() {
            return last;
        }
        // A jump after the last sample would never show.
        let reached = time + (last - position) / self.rate;
        let is_missed =
            |&jump: &f64| jump > reached + slack_at(jump) && jump <= take.end + slack_at(jump);
        last + f64::from(take.keys.jumps.iter().rev().take(2).any(is_missed))
    }

    /// Seconds from the untrimmed start to a position, which mean the same at any rate.
    pub(super) fn untrimmed_seconds(&self, position: f64) -> f64 {
        (position + self.skipped) / self.rate
    }

    /// The sample that starts the interval in which such a time falls.
    pub(super) fn interval_at(&self, untrimmed_seconds: f64) -> usize {
        ((untrimmed_seconds * self.rate - self.skipped) as usize).min(self.count - 1)
    }

    /// The take's jumps that `sample` does not show yet, and the next sample does.
    pub(super) fn jumps_after(&self, sample: usize) -> &'a [f64] {
        self.jumps_between(sample, sample + 1)
    }

    fn jumps_between(&self, from: usize, to: usize) -> &'a [f64] {
        let jumps = &self.take.keys.jumps[..];
        if jumps.is_empty() || to >= self.count {
            return &[];
        }
        let [first, end] = [from, to].map(|sample| {
            let time = self.time(sample as f64).seconds();
            jumps.partition_point(|&jump| jump <= time + slack_at(time))
        });
        &jumps[first..end.max(first)]
    }

    /// Takes the samples nearest to the range's ends, and returns the position of the later.
    fn trim(&mut self, last: f64, options: &Options) -> Result<f64, ImportError> {
        self.skipped = (options.trim_start * self.rate).round();
        if self.skipped > last {
            let (start, end) = (options.trim_start, (last / self.rate) as f32);
            let message =
                format!("it ends at {end} s, so it cannot be trimmed to start at {start} s");
            return Err(ImportError::new(Error::OutOfRange, message));
        }
        let wanted = options.trim_end.map_or(last, |end| {
            ((end - self.lead_in).max(0.0) * self.rate).round()
        });
        self.is_cut_short = wanted < last;
        Ok(wanted.min(last) - self.skipped)
    }

    /// The file's time at a position.
    pub(super) fn time(&self, position: f64) -> Time {
        let position = position + self.skipped;
        let from = |origin, samples| Time {
            origin,
            samples,
            rate: self.rate,
        };
        let Some(moved) = &self.moved else {
            return from(self.origin, position);
        };
        let next = moved.partition_point(|&key| key <= position);
        let key = next.saturating_sub(1);
        if next == 0 || next == moved.len() {
            return from(self.keys[key], position - moved[key]);
        }
        let fraction = (position - moved[key]) / (moved[next] - moved[key]);
        Time::exactly(self.keys[key] + fraction * (self.keys[next] - self.keys[key]))
    }

    /// How many of the keys that trimming leaves have no sample.
    pub(super) fn keys_between_samples(&self) -> usize {
        self.keys()
            .filter(|(_, own_time)| own_time.is_some())
            .count()
    }

    /// How many jumps trimming leaves.
    pub(super) fn jump_count(&self) -> usize {
        self.jumps_between(0, self.count - 1).len()
    }

    /// Each key that trimming leaves: its position, and its own time unless a sample has that.
    pub(super) fn keys(&self) -> impl Iterator<Item = (f64, Option<Time>)> {
        let placed = self.keys.iter().enumerate().map(|(index, &key)| {
            let position = (key - self.origin) * self.rate;
            let (position, is_sampled) = match &self.moved {
                // Of several keys that were moved onto one sample, the sample has the last.
                Some(moved) => {
                    let sampled = self.time(moved[index] - self.skipped).seconds();
                    let is_whole = moved[index].fract() == 0.0;
                    (moved[index], is_whole && sampled - key <= slack_at(key))
                }
                None if grid::lands(key, self.origin, self.rate) => (position.round(), true),
                None => (position, false),
            };
            let own_time = (!is_sampled).then(|| Time::exactly(key));
            (position - self.skipped, own_time)
        });
        let last = (self.count - 1) as f64;
        placed.filter(move |&(at, _)| at >= 0.0 && (at <= last || !self.is_cut_short))
    }
}

/// The rate to use if it has a sample on every key.
fn preferred_rate(take: &Take, usual_rate: Option<f64>) -> f64 {
    let usual = || usual_rate.filter(|&rate| grid::is_on_grid(&take.keys, rate));
    own_rate(take).or_else(usual).unwrap_or(rate::DEFAULT)
}

/// The rate that a take states, or that its keys show.
pub(super) fn own_rate(take: &Take) -> Option<f64> {
    take.stated_rate.or_else(|| grid::keyed_rate(&take.keys))
}
