//! The markers that playing a clip meets.
//!
//! Every marker of every loop has a place in one list. A time is turned into the number of those
//! that lie before it, and a step meets the markers between its two numbers. That number depends on
//! the time alone, so no way of cutting time into steps can drop a marker or repeat one.

use super::{Clip, check_loop_time};
use crate::Error;
use crate::clip::error::require;
use crate::clip::format::{Markers, Section};
use crate::clip::{ClipError, Looping, Marker};

/// The most markers that one step may meet.
const MOST_MET: i64 = 1 << 20;

impl Clip<'_> {
    /// Every marker, in the order of their times.
    pub fn markers(&self) -> impl ExactSizeIterator<Item = Marker<'_>> {
        let markers = self.marker_table();
        (0..markers.count()).map(move |index| markers.get(index))
    }

    /// The markers that are met from `start` to `end` seconds, in that order: through any number of
    /// loops, and backward too. Each comes with the time between the two at which it is met.
    ///
    /// A marker at `start` is met, and one at `end` is left for the next step, unless the clip
    /// stops there. `repeat` loops a clamped clip, as [`crate::clip::RootMotionOptions::repeat`]
    /// does.
    pub fn markers_between(
        &self,
        start: f64,
        end: f64,
        repeat: bool,
    ) -> Result<impl ExactSizeIterator<Item = Marker<'_>>, ClipError> {
        let duration = self.duration();
        let timeline = Timeline {
            markers: self.marker_table(),
            duration,
            loops: (repeat || self.looping == Looping::Wrap) && duration > 0.0,
            is_forward: start <= end,
        };
        let rate = self.layout.header.sample_rate * f64::from(timeline.loops);
        check_loop_time(start, rate).and(check_loop_time(end, rate))?;
        let count = timeline.markers.count() as i64;
        let [(round, from), (last_round, to)] = [start, end].map(|time| timeline.passed(time));
        let met = ((last_round - round).saturating_mul(count)).saturating_add(to - from);
        require(
            (-MOST_MET..=MOST_MET).contains(&met),
            Error::LimitExceeded,
            "more than 1,048,576 markers lie between the two times",
        )?;
        Ok((0..met.unsigned_abs() as usize).map(move |step| {
            let place = from
                + if met > 0 {
                    step as i64
                } else {
                    -1 - step as i64
                };
            let marker = timeline.markers.get(place.rem_euclid(count) as usize);
            Marker {
                time: timeline.time_of(round + place.div_euclid(count), marker.time),
                ..marker
            }
        }))
    }

    #[inline]
    pub(in crate::clip) fn marker_table(&self) -> Markers<'_> {
        let section = self.section(Section::Markers);
        section.and_then(Markers::read).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
struct Timeline<'a> {
    markers: Markers<'a>,
    duration: f64,
    loops: bool,
    is_forward: bool,
}

impl Timeline<'_> {
    /// A wrapped clip that is opened as clamped is shorter, so a marker can lie past its end.
    fn time_of(&self, round: i64, marker: f64) -> f64 {
        round as f64 * self.duration + marker.min(self.duration)
    }

    /// The whole loops before `time`, and the markers before it in the next.
    fn passed(&self, time: f64) -> (i64, i64) {
        let is_before = |moment: f64| {
            // Where a clamped clip stops, no later step leaves the marker, so arriving meets it.
            let stop = if self.is_forward { self.duration } else { 0.0 };
            let is_stop = !self.loops && self.duration > 0.0 && moment == stop;
            moment < time || (moment == time && self.is_forward == is_stop)
        };
        let mut round = 0;
        if self.loops {
            // The quotient's rounding can be off by one loop either way.
            round = libm::floor(time / self.duration) as i64 + 1;
            while !is_before(self.time_of(round, 0.0)) {
                round -= 1;
            }
        }
        let passed = (self.markers).count_before(|marker| is_before(self.time_of(round, marker)));
        (round, passed as i64)
    }
}
