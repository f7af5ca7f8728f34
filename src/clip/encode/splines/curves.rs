//! A stream's fitted splines, and what they predict.

use super::choice::Choice;
use crate::clip::decode::evaluate_spline;
use crate::clip::encode::channels::{Channels, Strip, middle_code};
use crate::clip::encode::job::Job;
use crate::clip::format::codes::STEP;
use crate::clip::format::{SEGMENT, Spline};
use crate::clip::math::algebra::Real;
use crate::simd::{F8, Simd, transpose};
use crate::{Buffer, Error};

/// The quantised splines of all channels, which are padded to whole groups of eight.
pub(in crate::clip::encode) struct Curves {
    pub spline: Option<Spline>,
    samples: usize,
    pub knot_count: usize,
    pub steps: Buffer<[u8; 8]>,
    pub nibbles: Buffer<[u8; 8]>,
    /// Each group's knots, in steps from the middle of their range.
    pub levels: Buffer<[f32; 8]>,
}

impl Curves {
    pub fn new(job: &Job, groups: usize, spline: Option<Spline>) -> Result<Self, Error> {
        let knot_count = spline.map_or(0, |spline| spline.knots(job.samples()));
        Ok(Self {
            spline,
            samples: job.samples(),
            knot_count,
            steps: job.filled(groups, [0; 8])?,
            nibbles: job.filled(groups, [0; 8])?,
            levels: job.filled(groups * knot_count, [0.0; 8])?,
        })
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, group: usize, choice: &Choice, levels: &[F8<S>]) {
        (self.nibbles[group], self.steps[group]) = (choice.nibbles, choice.steps);
        let stored = &mut self.levels[group * self.knot_count..][..self.knot_count];
        for (stored, level) in stored.iter_mut().zip(levels) {
            *stored = level.to_array();
        }
    }

    pub fn code(&self, channel: usize, knot: usize) -> u32 {
        let (group, lane) = (channel / 8, channel % 8);
        (self.levels[group * self.knot_count + knot][lane] + middle_code(self.nibbles[group][lane]))
            as u32
    }

    /// Sets what the decoder's spline gives for every strip.
    pub fn predict<S: Simd>(&self, simd: S, blocks: [usize; 2], strips: &mut [Strip]) {
        let Some(spline) = self.spline else { return };
        let places: [_; SEGMENT] = std::array::from_fn(|index| {
            let sample = (8 * blocks[index / 8] + index % 8).min(self.samples - 1);
            let span = spline.span_of(sample, spline.spans(self.samples));
            (
                spline.knots_of(span),
                spline.weights(sample - span * usize::from(spline.spacing)),
            )
        });
        simd.enter(
            #[inline(always)]
            || {
                for (group, strips) in strips.chunks_mut(8).enumerate() {
                    let levels = &self.levels[group * self.knot_count..];
                    let step = simd.load(&self.steps[group].map(|code| STEP.value(code)));
                    for (half, places) in places.as_chunks::<8>().0.iter().enumerate() {
                        let mut rows = [step; 8];
                        for (row, &([a, b, c], weights)) in rows.iter_mut().zip(places) {
                            let knots = relative([
                                simd.load(&levels[a]),
                                simd.load(&levels[b]),
                                simd.load(&levels[c]),
                            ]);
                            *row = evaluate_spline(
                                knots,
                                [simd.splat(weights[0]), simd.splat(weights[1])],
                            ) * step;
                        }
                        for (strip, column) in strips.iter_mut().zip(transpose_eight(simd, rows)) {
                            strip.predicted[half] = column.to_array();
                        }
                    }
                }
            },
        );
    }
}

/// Sets `series` to the samples of a group of channels, one channel in each lane. Returns their
/// steps, and how many lanes are channels. The others repeat the last.
#[inline(always)]
pub(super) fn load_group<S: Simd>(
    simd: S,
    channels: &Channels,
    group: usize,
    series: &mut [F8<S>],
) -> (F8<S>, usize) {
    let members: [usize; 8] =
        std::array::from_fn(|lane| (8 * group + lane).min(channels.count() - 1));
    let values = members.map(|channel| channels.values(channel));
    for (block, series) in series.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        for lane in 0..8 {
            series[lane] = simd.load(&values[lane][block]);
        }
        *series = transpose_eight(simd, *series);
    }
    let steps = simd.load(&members.map(|channel| channels.step(channel)));
    (steps, members[7] - members[0] + 1)
}

/// Three knots as [`evaluate_spline`] takes them.
#[inline(always)]
pub(super) fn relative<T: Real>([before, knot, after]: [T; 3]) -> [T; 3] {
    [before - knot, knot, after - knot]
}

#[inline(always)]
pub(in crate::clip::encode) fn transpose_eight<S: Simd>(simd: S, rows: [F8<S>; 8]) -> [F8<S>; 8] {
    let [mut left, mut right] = [[rows[0]; 4]; 2];
    for row in 0..4 {
        let (top, bottom) = (simd.halves(rows[row]), simd.halves(rows[row + 4]));
        (left[row], right[row]) = (simd.join(top[0], bottom[0]), simd.join(top[1], bottom[1]));
    }
    let ([a, b, c, d], [e, f, g, h]) = (transpose(left), transpose(right));
    [a, b, c, d, e, f, g, h]
}
