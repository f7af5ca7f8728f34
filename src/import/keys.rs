//! When a take has keys, whichever curves they belong to.

use super::ImportError;

/// Seconds by which a key may miss a time and still count as being at it, since it is an `f32`.
pub(super) const KEY_SLACK: f64 = 1e-5;

/// [`KEY_SLACK`], or after a minute or two the step of an `f32`, which is then more.
pub(super) fn slack_at(time: f64) -> f64 {
    KEY_SLACK.max(time.abs() * f64::from(f32::EPSILON))
}

#[derive(Default)]
pub(super) struct Keys {
    /// Rising, with no repeats, once [`Self::finish`] has been called.
    pub times: Vec<f64>,
    /// One over the shortest gap within any one curve, or 0.
    pub peak_rate: f64,
    /// The gaps of the curve that has the most, and how many of its usual gap fill a second.
    pub busiest: (usize, f64),
}

impl Keys {
    /// Adds one curve's times, which never decrease.
    pub(super) fn add(&mut self, curve: impl Iterator<Item = f64>) -> Result<(), ImportError> {
        let first = self.times.len();
        for time in curve {
            if self.times[first..].last() != Some(&time) {
                self.times.try_reserve(1)?;
                self.times.push(time);
            }
        }
        let added = &self.times[first..];
        let gaps = || {
            let gaps = added.windows(2).map(|pair| pair[1] - pair[0]);
            gaps.filter(|&gap| gap > KEY_SLACK)
        };
        self.peak_rate = gaps().map(f64::recip).fold(self.peak_rate, f64::max);
        let count = gaps().count();
        if count > self.busiest.0 {
            let mut sorted = super::limits::with_room(count)?;
            sorted.extend(gaps());
            let median = *sorted.select_nth_unstable_by(count / 2, f64::total_cmp).1;
            // Rounding errors cancel in the mean of the gaps that are about as long.
            let usual = gaps().filter(|gap| (0.6..1.4).contains(&(gap / median)));
            let (number, total) = usual.fold((0.0, 0.0), |(n, total), gap| (n + 1.0, total + gap));
            self.busiest = (count, number / total);
        }
        // Baked curves mostly repeat the times of the one before.
        if self.times[..first].ends_with(added) {
            self.times.truncate(first);
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Self {
        self.times.sort_unstable_by(f64::total_cmp);
        self.times.dedup();
        self.times.shrink_to_fit();
        self
    }
}
