//! Telling the caller how far the work is, and letting them stop it.

use crate::Error;

/// The callback is not called for less progress than this.
const SMALLEST_REPORT: f64 = 1.0 / 256.0;

#[derive(Clone, Copy)]
pub(super) enum Phase {
    Leverage,
    Scalars,
    Tracks,
    Constants,
    Splines,
    Segments,
    Blends,
    Verifying,
}

/// Where each phase starts, as a rough share of the time on motion capture.
pub(super) type Schedule = [f64; 9];
pub(super) const NORMAL: Schedule = [0.0, 0.05, 0.1, 0.15, 0.25, 0.4, 0.8, 0.8, 1.0];
/// The high effort runs the normal one first, and then its own phases.
pub(super) const BEFORE_HIGH: Schedule = [0.0, 0.01, 0.015, 0.02, 0.035, 0.055, 0.11, 0.11, 0.14];
pub(super) const HIGH: Schedule = [0.14, 0.14, 0.16, 0.17, 0.22, 0.38, 0.6, 0.97, 1.0];

pub(super) struct Progress<'a> {
    callback: &'a mut dyn FnMut(f64) -> bool,
    /// Where the callback was last called. A retry goes back, and is still reported.
    last: f64,
    highest: f64,
    pub schedule: &'static Schedule,
}

impl<'a> Progress<'a> {
    pub fn new(callback: &'a mut dyn FnMut(f64) -> bool) -> Self {
        Self {
            callback,
            last: -1.0,
            highest: 0.0,
            schedule: &NORMAL,
        }
    }

    pub fn count(&mut self, phase: Phase, done: usize, total: usize) -> Result<(), Error> {
        self.report(phase, done as f64 / total as f64)
    }

    /// `done` is the share of `phase`.
    pub fn report(&mut self, phase: Phase, done: f64) -> Result<(), Error> {
        let (start, end) = (
            self.schedule[phase as usize],
            self.schedule[phase as usize + 1],
        );
        let share = start + (end - start) * done;
        if (share - self.last).abs() < SMALLEST_REPORT {
            return Ok(());
        }
        self.call(share)
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        self.call(1.0)
    }

    fn call(&mut self, share: f64) -> Result<(), Error> {
        (self.last, self.highest) = (share, self.highest.max(share));
        if (self.callback)(self.highest) {
            Ok(())
        } else {
            Err(Error::Cancelled)
        }
    }
}
