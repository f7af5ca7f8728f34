//! Finding the coarsest scale at which a segment keeps the bound.
//!
//! A scale multiplies every step of the segment, and is stored as a code: a higher code is coarser
//! and saves bits. Error grows with the scale only on average, since each scale rounds the values
//! differently. A bisection would be misled by that, so the search first estimates where the bound
//! lies, and then scans down from a little above there for the first code that passes.

use crate::clip::encode::caution::{Setback, Stop};
use crate::clip::format::codes::SCALE;

/// Scale codes in a factor of two.
const OCTAVE: i32 = 16;
/// A coarser scale may pass by luck, so the scan starts this many codes above the estimate.
const LUCK: i32 = 3;
/// The scan goes down one code at a time for this many codes, and then by [`LONG_STRIDE`].
const PATIENCE: i32 = 12;
const LONG_STRIDE: i32 = 4;
/// Below every code.
const NONE_PASSES: i32 = -1;

pub(in crate::clip::encode) struct Found {
    pub code: u8,
    /// The error at the first guess.
    pub starting_error: f32,
}

struct Search<'a> {
    measure: &'a mut dyn FnMut(f32, f32) -> f32,
    limit: f32,
    /// The code that was measured last.
    measured: i32,
    /// The coarsest code that was within the limit.
    passing: i32,
}

/// Finds a coarse scale whose error is within `limit`, starting from `guess`.
///
/// `measure` quantises the segment at a scale and returns its error. Its second argument is an
/// error past which it may stop early. The last call is at the scale that is returned, so the
/// caller finds the segment quantised at that one.
pub(in crate::clip::encode) fn find_scale(
    guess: f32,
    limit: f32,
    measure: &mut dyn FnMut(f32, f32) -> f32,
) -> Result<Found, Stop> {
    let first = i32::from(SCALE.at_most(guess));
    let mut search = Search {
        measure,
        limit,
        measured: first,
        passing: NONE_PASSES,
    };
    let starting_error = search.try_code(first, f32::INFINITY);
    let estimate = search.estimate(starting_error);
    search.scan_down((estimate + LUCK).min(u8::MAX.into()));

    let code = u8::try_from(search.passing).map_err(|_| Stop::Retry(Setback::Segment))?;
    if search.measured != search.passing {
        search.try_code(search.passing, f32::INFINITY);
    }
    Ok(Found {
        code,
        starting_error,
    })
}

impl Search<'_> {
    fn try_code(&mut self, code: i32, give_up: f32) -> f32 {
        let error = (self.measure)(SCALE.value(code as u8), give_up);
        self.measured = code;
        if error <= self.limit {
            self.passing = self.passing.max(code);
        }
        error
    }

    /// The code whose error should just meet the limit, given the `error` of the last measured.
    ///
    /// If error were proportional to scale, that would be `scale · limit / error`. This holds only
    /// nearby, because a channel that has no bits left stops following the scale. So while that
    /// code is an octave or more away, this moves one octave towards it and measures again. It also
    /// stops rather than go back the way it came.
    fn estimate(&mut self, mut error: f32) -> i32 {
        let mut last_jump = 0;
        loop {
            let code = self.measured;
            let proportional = SCALE.at_most(SCALE.value(code as u8) * self.limit / error);
            let jump = (i32::from(proportional) - code).clamp(-OCTAVE, OCTAVE);
            if jump.abs() < OCTAVE || jump == -last_jump {
                return code + jump;
            }
            error = self.try_code(code + jump, f32::INFINITY);
            last_jump = jump;
        }
    }

    /// Tries ever finer codes from `start` on, until one passes or is known to be no better than
    /// one that has.
    fn scan_down(&mut self, start: i32) {
        let mut code = start;
        while code > self.passing {
            if code != self.measured {
                self.try_code(code, self.limit);
            }
            code -= if start - code < PATIENCE {
                1
            } else {
                LONG_STRIDE
            };
        }
    }
}
