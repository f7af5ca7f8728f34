//! One looping layer, and the times at which it keeps step with the others.

use crate::clip::format::Markers;

/// So many of a clip's names, from its earliest marker on, can be beats.
const MOST_NAMES: usize = u64::BITS as usize;

/// One marker of one loop. In a gait with no beats among its markers, the start of the loop.
#[derive(Clone, Copy, Default)]
pub(super) struct Beat {
    round: i64,
    index: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Gait<'a> {
    /// Its place among the layers.
    pub layer: usize,
    pub weight: f64,
    /// The layer's time.
    pub time: f64,
    pub duration: f64,
    /// The clip's own, or those that it has borrowed.
    pub markers: Markers<'a>,
    /// What takes their times to this clip's.
    pub stretch: f64,
    /// A bit for each of their names that is a beat.
    pub beats: u64,
    /// The beat at which its current span starts.
    pub at: Beat,
}

impl<'a> Gait<'a> {
    pub fn names(&self) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        let markers = self.markers;
        (0..markers.name_count().min(MOST_NAMES)).map(move |index| markers.name(index))
    }

    /// The name's bit in [`Self::beats`], or 0 if no marker has it.
    pub fn bit_of(&self, name: &[u8]) -> u64 {
        (self.names().position(|own| own == name)).map_or(0, |index| 1 << index)
    }

    pub fn time_of(&self, beat: Beat) -> f64 {
        let within = match self.beats {
            0 => 0.0,
            _ => (self.markers.time(beat.index) * self.stretch).min(self.duration),
        };
        beat.round as f64 * self.duration + within
    }

    /// The time at a `share` of the span from `beat` to the next.
    pub fn time_in(&self, beat: Beat, share: f64) -> f64 {
        let start = self.time_of(beat);
        start + share * (self.time_of(self.next(beat)) - start)
    }

    /// As a share of the loop.
    pub fn longest_span(&self) -> f64 {
        let beats =
            std::iter::successors(Some(self.next(Beat::default())), |&at| Some(self.next(at)));
        let spans = beats.map(|beat| self.time_of(self.next(beat)) - self.time_of(beat));
        spans.take(self.markers.count()).fold(0.0, f64::max) / self.duration
    }

    pub fn next(&self, mut beat: Beat) -> Beat {
        loop {
            beat.index += 1;
            if self.beats == 0 || beat.index >= self.markers.count() {
                (beat.round, beat.index) = (beat.round + 1, 0);
            }
            if self.is_beat(beat) {
                return beat;
            }
        }
    }

    pub fn previous(&self, mut beat: Beat) -> Beat {
        loop {
            if self.beats == 0 || beat.index == 0 {
                (beat.round, beat.index) = (beat.round - 1, self.markers.count().max(1));
            }
            beat.index -= 1;
            if self.is_beat(beat) {
                return beat;
            }
        }
    }

    fn is_beat(&self, beat: Beat) -> bool {
        self.beats == 0 || {
            let name = self.markers.name_index(beat.index);
            name < MOST_NAMES && self.beats >> name & 1 == 1
        }
    }

    /// The last beat that is not after the layer's time.
    pub fn last_beat(&self) -> Beat {
        // One loop more than the quotient, whose rounding may be off.
        let round = libm::floor(self.time / self.duration) as i64 + 1;
        let mut beat = self.next(self.previous(Beat { round, index: 0 }));
        while self.time_of(beat) > self.time {
            beat = self.previous(beat);
        }
        beat
    }

    /// Whether the names that follow `own` are, for ever, those that follow `theirs` in `other`.
    /// Two repeating lists that agree for as long as both their periods together always agree.
    fn agrees(&self, mut own: Beat, other: &Self, mut theirs: Beat) -> bool {
        let name = |gait: &Self, beat: Beat| gait.markers.name(gait.markers.name_index(beat.index));
        self.beats == 0
            || (0..self.markers.count() + other.markers.count()).all(|_| {
                let is_same = name(self, own) == name(other, theirs);
                (own, theirs) = (self.next(own), other.next(theirs));
                is_same
            })
    }

    /// The beat that matches `theirs` in `other`, and that at this `share` of its span is nearest
    /// to the layer's time. There is none if the two have their beats in different orders.
    pub fn matching(&self, other: &Self, theirs: Beat, share: f64) -> Option<Beat> {
        let ahead = |beat: Beat| self.time_in(beat, share) - self.time;
        let own = self.last_beat();
        let (mut earlier, mut later) = match ahead(own) > 0.0 {
            true => (self.previous(own), own),
            false => (own, self.next(own)),
        };
        // The nearest first. So many in a row take in a whole loop.
        (0..=self.markers.count()).find_map(|_| {
            let nearest;
            if -ahead(earlier) <= ahead(later) {
                (nearest, earlier) = (earlier, self.previous(earlier));
            } else {
                (nearest, later) = (later, self.next(later));
            }
            self.agrees(nearest, other, theirs).then_some(nearest)
        })
    }
}
