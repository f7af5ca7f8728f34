//! Mending a sample that breaks the bound by moving a few of its codes by one.

use super::family::Family;
use super::model::{Model, Offender};
use crate::clip::encode::channels::{Strip, middle_code};
use crate::clip::encode::job::Job;
use crate::clip::format::SEGMENT;
use crate::simd::Simd;
use crate::{Buffer, Error};
use std::ops::Range;

/// A sample that this many moves do not mend is given up.
const MOST_MOVES: usize = 12;
/// How many channels above a point are tried for a move.
const MOST_CANDIDATES: usize = 64;
/// What a move pays, against the points' trouble, for each squared step that it adds to its own
/// channel's error. Errors that cancel are undone by a blend, so moves should stay near the source.
const STRAYING_COST: f32 = 0.02;

/// What every point of a segment must keep to, both squared and in precisions.
#[derive(Clone, Copy, Default)]
pub(super) struct Limits {
    pub error: f32,
    /// On the error that the point would have if its channels' errors did not cancel.
    pub variance: f32,
}

/// One channel's residuals over the segment.
#[derive(Clone, Copy, Default)]
pub(super) struct Codes {
    /// In steps from the middle of the range.
    pub levels: [f32; SEGMENT],
    pub step: f32,
    pub nibble: u8,
    /// The largest level that the width holds.
    pub middle: f32,
}

impl Codes {
    pub fn of(strip: &Strip, step: f32) -> Self {
        let middle = middle_code(strip.nibble);
        Self {
            levels: std::array::from_fn(|row| strip.codes[row / 8][row % 8] - middle),
            step,
            nibble: strip.nibble,
            middle,
        }
    }

    /// The samples past `rows` repeat the last, as they do in the source.
    pub fn store(&self, rows: usize, strip: &mut Strip) {
        strip.nibble = self.nibble;
        for (row, code) in strip.codes.as_flattened_mut().iter_mut().enumerate() {
            *code = self.levels[row.min(rows - 1)] + self.middle;
        }
    }

    /// Leaves the levels for the caller to bring into range.
    pub fn set_width(&mut self, nibble: u8) {
        (self.nibble, self.middle) = (nibble, middle_code(nibble));
    }
}

/// A segment's codes and its model, kept in step.
pub(super) struct Mender<S: Simd> {
    simd: S,
    pub family: Family,
    pub model: Model<S>,
    pub codes: Buffer<Codes>,
    pub limits: Limits,
    /// How many more groups of points may be looked at. With none left, nothing is mended. This
    /// keeps the time linear in the joints however deep the skeleton is.
    pub work_left: usize,
    /// The sample, the channel and the earlier level of each change since [`Self::keep`].
    history: Buffer<(usize, usize, f32)>,
}

impl<S: Simd> Mender<S> {
    pub fn new(simd: S, job: &Job, family: Family, model: Model<S>) -> Result<Self, Error> {
        Ok(Self {
            simd,
            codes: job.filled(family.influences.len(), Codes::default())?,
            family,
            model,
            limits: Limits::default(),
            work_left: 0,
            history: Buffer::with_capacity(job.allocator, SEGMENT * (MOST_MOVES + 1))?,
        })
    }

    /// The residual, in steps, that would give a channel its source's value.
    #[inline(always)]
    pub fn ideal_level(&self, sample: usize, channel: usize) -> f32 {
        -self.model.effect(sample, channel).bias / self.codes[channel].step
    }

    /// Between two calls of [`Self::keep`], each sample may be set once and mended once.
    pub fn set_level(&mut self, sample: usize, channel: usize, level: f32) {
        let before = self.codes[channel].levels[sample];
        self.history.push_reserved((sample, channel, before));
        self.change(sample, channel, level);
    }

    fn change(&mut self, sample: usize, channel: usize, level: f32) {
        let (codes, influence) = (&mut self.codes[channel], &self.family.influences[channel]);
        let bias = self.model.effect(sample, channel).bias;
        let deviations = [codes.levels[sample], level].map(|level| bias + level * codes.step);
        codes.levels[sample] = level;
        self.work_left = self.work_left.saturating_sub(influence.groups().len());
        self.simd.enter(
            #[inline(always)]
            || self.model.apply(sample, channel, influence, deviations),
        );
    }

    /// Makes the changes so far final.
    pub fn keep(&mut self) {
        self.history.clear();
    }

    /// Takes back the changes since [`Self::keep`].
    pub fn undo(&mut self) {
        for index in (0..self.history.len()).rev() {
            let (sample, channel, level) = self.history[index];
            self.change(sample, channel, level);
        }
        self.history.clear();
    }

    /// Moves codes until `sample` is within the limits. Only `groups` may break them to start with.
    /// Fails with the place of the joint that is out of bounds, if one is.
    pub fn mend(&mut self, sample: usize, mut groups: Range<usize>) -> Result<(), Option<usize>> {
        self.simd.enter(
            #[inline(always)]
            || {
                let mut moves = 0..MOST_MOVES;
                while let Some(offender) =
                    self.model
                        .offender(sample, groups.clone(), self.limits.error)
                {
                    let found = match moves.next() {
                        Some(_) if self.work_left > 0 => self.best_move(sample, &offender),
                        _ => None,
                    };
                    let (channel, by) = found.ok_or(Some(offender.place))?;
                    self.set_level(sample, channel, self.codes[channel].levels[sample] + by);
                    let moved = self.family.influences[channel].groups();
                    groups = groups.start.min(moved.start)..groups.end.max(moved.end);
                }
                match self
                    .model
                    .spreads_beyond(sample, groups, self.limits.variance)
                {
                    true => Err(None),
                    false => Ok(()),
                }
            },
        )
    }

    /// Among the moves that bring `offender` nearer to its source, the one that does the most good
    /// to all points, if any does.
    #[inline(always)]
    fn best_move(&mut self, sample: usize, offender: &Offender) -> Option<(usize, f32)> {
        let (mut lowest, mut best) = (0.0, None);
        for channel in self
            .family
            .channels_above(offender.place)
            .take(MOST_CANDIDATES)
        {
            let (codes, effect) = (&self.codes[channel], self.model.effect(sample, channel));
            let by = if offender.slope(effect) > 0.0 {
                -1.0
            } else {
                1.0
            };
            let level = codes.levels[sample];
            if (level + by).abs() > codes.middle {
                continue;
            }
            let influence = &self.family.influences[channel];
            self.work_left = self.work_left.saturating_sub(influence.groups().len());
            let off = level + effect.bias / codes.step;
            let cost = self.model.cost(sample, channel, influence, by * codes.step)
                + STRAYING_COST * (1.0 + 2.0 * by * off);
            if cost < lowest {
                (lowest, best) = (cost, Some((channel, by)));
            }
        }
        best
    }
}
