//! When a take is sampled: the rate, the number of samples, and the file's time at each.

use super::grid::{self, Grid};
use super::keys::slack_at;
use super::take::{Take, Time};
use super::{ImportError, Options, limits};
use crate::Error;

/// Seconds by which keys may be moved onto samples without a warning.
const UNNOTICED: f64 = 6e-4;
/// In frames. Keeps the rounding of a ratio of rates from losing the last sample.
const SLACK: f64 = 1e-6;

/// A position is a time in samples. Public ones count from the first sample that trimming leaves.
pub(super) struct Clock<'a> {
    pub rate: f64,
    pub count: usize,
    pub warnings: Vec<String>,
    keys: &'a [f64],
    /// The file's time at the first sample, before trimming.
    origin: f64,
    /// The position of each key, before trimming, when keys were moved onto samples. Time is
    /// stretched evenly from one to the next.
    moved: Option<Vec<f64>>,
    /// The samples that trimming took from the start.
    skipped: f64,
    /// Whether trimming took any from the end.
    is_cut_short: bool,
}

impl<'a> Clock<'a> {
    pub(super) fn new(take: &'a Take, options: &Options) -> Result<Self, ImportError> {
        let keys = &take.keys.times[..];
        let first_key = keys.first().filter(|_| options.trim_to_first_key);
        let mut clock = Self {
            rate: options.sample_rate.unwrap_or(take.preferred_rate),
            count: 0,
            warnings: Vec::new(),
            keys,
            origin: first_key.copied().unwrap_or(take.start),
            moved: None,
            skipped: 0.0,
            is_cut_short: false,
        };
        let mut least_rate = options.min_sample_rate.unwrap_or(0.0);
        if options.sample_rate.is_none() {
            clock.choose_rate(take, options);
            least_rate = least_rate.max(take.least_rate);
        }
        clock.multiply_rate((least_rate / clock.rate - SLACK).ceil().max(1.0));
        let last = clock.trim(clock.last_sample(take), options)?;
        clock.count = limits::SAMPLES.check((last as u64).saturating_add(1))?;
        Ok(clock)
    }

    fn choose_rate(&mut self, take: &Take, options: &Options) {
        let lands = |&key: &f64| grid::lands(key, self.origin, self.rate);
        if self.keys.iter().all(lands) {
            return;
        }
        let Some(Grid { rate, samples }) = grid::find(&take.keys, self.origin, self.rate) else {
            let span = self.keys[self.keys.len() - 1] - self.origin;
            let covering = || grid::covering_rate(&take.keys, span);
            self.rate = take.fallback_rate.unwrap_or_else(covering);
            // A caller who raises the rate has taken the remedy.
            if options.min_sample_rate.is_none_or(|it| it <= self.rate) {
                self.warnings.push(format!(
                    "no rate up to {} Hz has a sample on every key, so some keys fall between \
                     samples; a higher rate comes closer to them",
                    grid::FASTEST
                ));
            }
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

    fn multiply_rate(&mut self, factor: f64) {
        self.rate *= factor;
        for position in self.moved.iter_mut().flatten() {
            *position *= factor;
        }
    }

    fn last_sample(&self, take: &Take) -> f64 {
        let last_moved = self.moved.as_ref().and_then(|moved| moved.last());
        let (position, time) = match last_moved.zip(self.keys.last()) {
            Some((&position, &time)) => (position, time),
            None => (0.0, self.origin),
        };
        let rounding = if take.never_overshoots {
            SLACK * self.rate / take.preferred_rate
        } else {
            0.5
        };
        position + ((take.end - time) * self.rate + rounding).floor().max(0.0)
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
        let wanted = options
            .trim_end
            .map_or(last, |end| (end * self.rate).round());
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

    /// Each key that trimming leaves: its position, and its own time unless a sample has that.
    pub(super) fn keys(&self) -> impl Iterator<Item = (f64, Option<Time>)> {
        let placed = self.keys.iter().enumerate().map(|(index, &key)| {
            let position = (key - self.origin) * self.rate;
            let (position, is_sampled) = match &self.moved {
                // Of several keys that were moved onto one sample, the sample has the last.
                Some(moved) => {
                    let sampled = self.time(moved[index] - self.skipped).seconds();
                    (moved[index], sampled - key <= slack_at(key))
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
