//! Where two keys of a curve are the two sides of a cut.
//!
//! A reader's curves hold the first side right up to the second key, so that every jump takes no
//! time. `cuts` then finds the tracks and samples that it falls on.

/// Seconds by which a key may miss a time and still count as being at it, since it is an `f32`.
pub(super) const KEY_SLACK: f64 = 1e-5;
/// Seconds. Exporters that may not repeat a time put the two sides a millisecond or so apart.
pub(super) const BRIEF: f64 = 2e-3;
/// The keys beside a cut are this many times as far apart, and move this many times as slowly.
const CONTRAST: f64 = 4.0;

/// [`KEY_SLACK`], or after a minute or two the step of an `f32`, which is then more.
pub(super) fn slack_at(time: f64) -> f64 {
    KEY_SLACK.max(time.abs() * f64::from(f32::EPSILON))
}

/// The first time that no longer counts as `time`, with room to spare.
pub(super) fn just_after(time: f64) -> f64 {
    time + 2.5 * slack_at(time)
}

/// A curve's key times, which never decrease.
pub(super) struct KeyTimes<F> {
    pub count: usize,
    pub time: F,
}

impl<F: Fn(usize) -> f64> KeyTimes<F> {
    fn gap(&self, key: usize) -> f64 {
        (self.time)(key + 1) - (self.time)(key)
    }

    /// The keys that start the gaps before and after that of `key`, where time passes in those.
    fn beside(&self, key: usize) -> impl Iterator<Item = usize> {
        let keys = key.checked_sub(1).into_iter().chain([key + 1]);
        keys.filter(|&key| key + 1 < self.count && self.gap(key) > KEY_SLACK)
    }

    /// Whether `key` and the next are at one time, or nearly so among keys that are far apart.
    pub(super) fn is_brief(&self, key: usize) -> bool {
        let (gap, start) = (self.gap(key), (self.time)(key));
        let is_wide = |other: f64| other >= BRIEF.max(CONTRAST * gap);
        // Two keys alone are measured against the wait for the first.
        gap <= KEY_SLACK
            || (gap < BRIEF
                && self.beside(key).all(|other| is_wide(self.gap(other)))
                && (self.count > 2 || is_wide(start.abs())))
    }

    /// Whether the curve jumps from `key` to the next. `change` gives how far it moves from a key
    /// to the next. A key that is merely close to another, in steady motion, is no cut.
    pub(super) fn is_cut(&self, key: usize, change: impl Fn(usize) -> f64) -> bool {
        let is_slower =
            |other: usize| CONTRAST * change(other) * self.gap(key) < change(key) * self.gap(other);
        self.is_brief(key) && change(key) > 0.0 && self.beside(key).all(is_slower)
    }
}
