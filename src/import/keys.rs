//! When a take has keys, whichever curves they belong to.

use super::ImportError;

use super::jumps::KeyTimes;

#[derive(Default)]
pub(super) struct Keys {
    /// Rising, with no repeats, once [`Self::finish`] has been called.
    pub times: Vec<f64>,
    /// One over the shortest gap within any one curve, cuts apart, or 0.
    pub peak_rate: f64,
    /// The gaps of the curve that has the most, and how many of its usual gap fill a second.
    pub busiest: (usize, f64),
    /// When any curve takes a step or has a cut: the first time that shows the new value. These
    /// rise too, with no repeats.
    pub jumps: Vec<f64>,
    /// Each time of two that may be the sides of a cut, with the other. They rise by the first.
    twins: Vec<[f64; 2]>,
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
        let curve = KeyTimes {
            count: added.len(),
            time: |key: usize| added[key],
        };
        let pairs = || added.windows(2).enumerate();
        for (_, pair) in pairs().filter(|&(key, _)| curve.is_brief(key)) {
            self.twins.try_reserve(2)?;
            self.twins.extend([[pair[0], pair[1]], [pair[1], pair[0]]]);
        }
        let gaps = || {
            let pairs = pairs().filter(|&(key, _)| !curve.is_brief(key));
            pairs.map(|(_, pair)| pair[1] - pair[0])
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

    pub(super) fn add_jump(&mut self, time: f64) -> Result<(), ImportError> {
        self.jumps.try_reserve(1)?;
        self.jumps.push(time);
        Ok(())
    }

    pub(super) fn finish(mut self) -> Self {
        for times in [&mut self.times, &mut self.jumps] {
            times.sort_unstable_by(f64::total_cmp);
            times.dedup();
            times.shrink_to_fit();
        }
        self.twins
            .sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        self.twins.dedup();
        self
    }

    /// The keys that fail `is_met`. A sample on one side of a cut does for both.
    pub(super) fn unmet(&self, is_met: impl Fn(f64) -> bool) -> impl Iterator<Item = f64> {
        self.times.iter().copied().filter(move |&key| {
            if is_met(key) {
                return false;
            }
            let later = &self.twins[self.twins.partition_point(|twin| twin[0] < key)..];
            !later
                .iter()
                .take_while(|twin| twin[0] == key)
                .any(|twin| is_met(twin[1]))
        })
    }
}
