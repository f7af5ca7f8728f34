//! The times at which a take's curves are compared with a clip, and the poses there.

use super::ImportError;
use super::clock::Clock;
use super::cuts::Track;
use super::sampler::Sampler;
use super::take::{Frame, Time};
use crate::clip::{Gauge, SAMPLE_TOLERANCE};
use crate::{Error, Stepped, Transform};

/// Where an error that is zero at both ends of a span peaks: halfway if it is an arch, and at the
/// other two if it is shaped like an S.
const BETWEEN: [f64; 3] = [0.21, 0.5, 0.79];

/// A pose on a file's own curves. See [`super::Source::trace`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Moment<'a> {
    /// Seconds from the animation's first sample.
    pub time: f64,
    /// Whether any curve has a key here.
    pub is_key: bool,
    /// Whether one of the animation's samples, or its dropped end, is this very pose.
    pub is_sample: bool,
    /// Every joint. A track that jumps once between two samples holds the first, as in a clip.
    pub pose: &'a [Transform],
    /// Every scalar track.
    pub scalars: &'a [f32],
    shear: &'a [[[f64; 3]; 4]],
}

impl Moment<'_> {
    /// How far each joint of `found` is from where the file puts it. That includes any shear that
    /// [`Self::pose`] could not hold.
    pub fn errors<'g>(
        &self,
        gauge: &'g mut Gauge,
        found: &[Transform],
    ) -> Result<&'g [f64], Error> {
        gauge.errors_with_shear(self.pose, self.shear, found)
    }

    /// Whether [`Self::pose`] lacks shear that the file has here.
    pub fn has_lost_shear(&self) -> bool {
        !self.shear.is_empty()
    }
}

/// The time from one sample to the next, or from the last sample to any keys after it.
#[derive(Default)]
pub(super) struct Interval {
    pub sample: usize,
    /// Those two samples. After the last, both are that one.
    pub ends: [Frame; 2],
    /// The tracks that a clip holds here.
    pub held: Vec<Stepped>,
    pub held_scalars: Vec<bool>,
}

pub(super) struct Tracer<'s, 'a> {
    sampler: &'s mut Sampler<'a>,
    clock: &'s Clock<'a>,
    /// As [`Clock::keys`] gives them.
    keys: Vec<(f64, Option<Time>)>,
    interval: Interval,
    /// The sample that the interval's second end holds.
    loaded: Option<usize>,
    frame: Frame,
}

impl<'s, 'a> Tracer<'s, 'a> {
    pub(super) fn new(sampler: &'s mut Sampler<'a>, clock: &'s Clock<'a>) -> Self {
        Self {
            sampler,
            clock,
            keys: clock.keys().collect(),
            interval: Interval::default(),
            loaded: None,
            frame: Frame::default(),
        }
    }

    /// Visits `sample`, each key before the next sample, and three times between each of those and
    /// what follows it. It is fastest when the samples come in order.
    pub(super) fn visit(
        &mut self,
        sample: usize,
        visit: &mut dyn FnMut(&Interval, Moment),
    ) -> Result<(), ImportError> {
        let excused = self.load(sample)?;
        let (start, is_last) = (sample as f64, sample + 1 == self.clock.count);
        let end = if is_last { f64::INFINITY } else { start + 1.0 };
        let [first, past] = [start, end].map(|at| self.keys.partition_point(|key| key.0 < at));
        let keys = &self.keys[first..past];
        let rate = self.clock.rate;
        let is_key = keys
            .iter()
            .any(|&(position, time)| position == start && time.is_none());
        visit(
            &self.interval,
            moment(&self.interval.ends[0], start / rate, is_key, true),
        );

        // A clip gives the sample itself at a time that is this near to it.
        let is_apart =
            |position: f64| (position - start).min(end - position) > 1.01 * SAMPLE_TOLERANCE;
        let stops = keys.iter().map(|&(position, time)| (position, time, true));
        let mut previous = start;
        for (stop, time, is_key) in stops.chain((!is_last).then_some((end, None, false))) {
            let between = BETWEEN.map(|share| (previous + share * (stop - previous), None, false));
            let between = between.into_iter().filter(|_| stop > previous);
            for (position, time, is_key) in between
                .chain([(stop, time, is_key)])
                .filter(|it| is_apart(it.0))
            {
                let mut frame = self
                    .sampler
                    .at(time.unwrap_or_else(|| self.clock.time(position)))?;
                if !excused.is_empty() {
                    copy(frame, &mut self.frame);
                    excused
                        .iter()
                        .for_each(|track| track.copy(&self.interval.ends[0], &mut self.frame));
                    frame = &self.frame;
                }
                visit(
                    &self.interval,
                    moment(frame, position / rate, is_key, false),
                );
            }
            previous = stop;
        }
        Ok(())
    }

    /// Sets the interval, and returns the tracks whose hold is no error. One that jumps twice
    /// would lose the value between.
    fn load(&mut self, sample: usize) -> Result<Vec<Track>, ImportError> {
        let (interval, next) = (&mut self.interval, (sample + 1).min(self.clock.count - 1));
        if self.loaded == Some(sample) {
            interval.ends.swap(0, 1);
        } else {
            copy(
                self.sampler.at(self.clock.time(sample as f64))?,
                &mut interval.ends[0],
            );
        }
        copy(
            self.sampler.at(self.clock.time(next as f64))?,
            &mut interval.ends[1],
        );
        (interval.sample, self.loaded) = (sample, Some(next));

        interval.held.clone_from(&self.sampler.stepped);
        interval
            .held_scalars
            .clone_from(&self.sampler.stepped_scalars);
        let ends = interval.ends.each_ref().map(Frame::values);
        let mut cuts = self.sampler.cuts_after(self.clock, sample, ends)?;
        for track in cuts.keys() {
            track.mark(&mut interval.held, &mut interval.held_scalars);
        }
        cuts.retain(|_, jumps| *jumps == 1);
        Ok(cuts.into_keys().collect())
    }
}

/// Without allocating anew.
fn copy(from: &Frame, to: &mut Frame) {
    to.pose.clone_from(&from.pose);
    to.scalars.clone_from(&from.scalars);
    to.shear.clone_from(&from.shear);
}

fn moment(frame: &Frame, time: f64, is_key: bool, is_sample: bool) -> Moment<'_> {
    Moment {
        time,
        is_key,
        is_sample,
        pose: &frame.pose,
        scalars: &frame.scalars,
        shear: &frame.shear,
    }
}
