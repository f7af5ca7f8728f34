//! The values of a stream's channels, and quantising them one segment at a time.

use super::job::Job;
use crate::clip::format::codes::{STEP, WIDTHS, width_nibble};
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};

/// The widest code holds 2²³ steps each way. This leaves room for a segment's scale to halve them.
const MOST_STEPS: f32 = (1 << 22) as f32;

/// Whether a residual may lie a little outside its width's range.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clamping {
    /// By a quarter step, for an error of three quarters, which is cheaper than another bit.
    Allowed,
    Forbidden,
}

pub(super) struct Channels {
    /// Each channel's blocks, one channel after another.
    values: Buffer<[f32; 8]>,
    blocks: usize,
    /// Each channel's step code.
    pub steps: Buffer<u8>,
    /// How many steps wider than its codes a range may be.
    pub overhang: f32,
}

impl Channels {
    pub fn new(job: &Job, count: usize, clamping: Clamping) -> Result<Self, Error> {
        let length = count.checked_mul(job.blocks()).ok_or(Error::OutOfMemory)?;
        Ok(Self {
            values: job.filled(length, [0.0; 8])?,
            blocks: job.blocks(),
            steps: job.filled(count, 0)?,
            overhang: if clamping == Clamping::Allowed {
                0.5
            } else {
                0.0
            },
        })
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.steps.len()
    }

    #[inline(always)]
    pub fn values(&self, channel: usize) -> &[[f32; 8]] {
        &self.values[channel * self.blocks..][..self.blocks]
    }

    #[inline(always)]
    pub fn values_mut(&mut self, channel: usize) -> &mut [[f32; 8]] {
        &mut self.values[channel * self.blocks..][..self.blocks]
    }

    #[inline(always)]
    pub fn step(&self, channel: usize) -> f32 {
        STEP.value(self.steps[channel])
    }

    /// Coarsens the steps at which the widest code could not hold a channel's largest value.
    pub fn coarsen_steps_to_fit(&mut self) {
        for channel in 0..self.count() {
            let values = self.values(channel).as_flattened().iter();
            let largest = values.fold(0.0, |largest, value| value.abs().max(largest));
            let finest = STEP.at_most(largest / MOST_STEPS);
            self.steps[channel] = self.steps[channel].max(finest);
        }
    }
}

/// One channel over one segment.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Strip {
    pub values: [[f32; 8]; 2],
    /// What the spline gives.
    pub predicted: [[f32; 8]; 2],
    /// From the last [`Self::quantise`].
    pub codes: [[f32; 8]; 2],
    /// The code for their width in bits.
    pub nibble: u8,
}

impl Strip {
    /// Loads every channel's strip. The prediction is zero until a spline sets it.
    pub fn load_all(strips: &mut [Self], channels: &Channels, blocks: [usize; 2]) {
        for (channel, strip) in strips.iter_mut().enumerate() {
            strip.values = blocks.map(|block| channels.values(channel)[block]);
            strip.predicted = [[0.0; 8]; 2];
        }
    }

    /// Picks the width and the codes that come closest to `targets`, and returns what the decoder
    /// will make of them.
    #[inline(always)]
    pub fn quantise<S: Simd>(
        &mut self,
        simd: S,
        targets: [F8<S>; 2],
        step: f32,
        overhang: f32,
    ) -> [F8<S>; 2] {
        let mut decoded = [simd.load(&self.predicted[0]), simd.load(&self.predicted[1])];
        let per_step = 1.0 / step;
        let residuals = [
            (targets[0] - decoded[0]) * per_step,
            (targets[1] - decoded[1]) * per_step,
        ];
        let levels = 2.0 * simd.largest(residuals[0].abs().max(residuals[1].abs())) - overhang;
        // The bits needed are ceil(log2(levels)): one more than the exponent of the next float
        // down.
        self.nibble = width_nibble(((levels.max(1.0).to_bits() - 1) >> 23) - 126);
        let middle = simd.splat(middle_code(self.nibble));
        for half in 0..2 {
            let level = (residuals[half].floor() + 0.5).min(middle).max(-middle);
            self.codes[half] = (level + middle).to_array();
            decoded[half] = decoded[half] + level * step;
        }
        decoded
    }

    /// What the decoder will make of the codes.
    #[inline(always)]
    pub fn decode<S: Simd>(&self, simd: S, step: f32) -> [F8<S>; 2] {
        let mut decoded = [simd.load(&self.predicted[0]), simd.load(&self.predicted[1])];
        for (decoded, codes) in decoded.iter_mut().zip(&self.codes) {
            *decoded = *decoded + (simd.load(codes) - middle_code(self.nibble)) * step;
        }
        decoded
    }
}

/// The code that stands for zero, halfway between two whole ones.
#[inline(always)]
pub(super) fn middle_code(nibble: u8) -> f32 {
    ((1i32 << WIDTHS[usize::from(nibble & 15)]) - 1) as f32 * 0.5
}
