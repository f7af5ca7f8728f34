//! The values of a stream's channels, and quantising them one segment at a time.

use super::curves::Curves;
use super::job::Job;
use crate::clip::format::codes::{STEP, WIDTHS, width_nibble};
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};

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
    pub nibble: u8,
}

impl Strip {
    /// Loads every channel's strip. With no curves, the prediction is zero.
    pub fn load_all<S: Simd>(
        simd: S,
        strips: &mut [Self],
        channels: &Channels,
        blocks: [usize; 2],
        curves: Option<&Curves>,
    ) {
        for (channel, strip) in strips.iter_mut().enumerate() {
            strip.values = blocks.map(|block| channels.values(channel)[block]);
            strip.predicted = [[0.0; 8]; 2];
        }
        if let Some(curves) = curves {
            curves.predict(simd, blocks, strips);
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
        // The exponent of the next float down is the base-2 logarithm rounded up, less one.
        self.nibble = width_nibble(((levels.max(1.0).to_bits() - 1) >> 23) - 126);
        let middle = simd.splat(middle_code(self.nibble));
        for half in 0..2 {
            let level = (residuals[half].floor() + 0.5).min(middle).max(-middle);
            self.codes[half] = (level + middle).to_array();
            decoded[half] = decoded[half] + level * step;
        }
        decoded
    }
}

/// The code that stands for zero, halfway between two whole ones.
#[inline(always)]
pub(super) fn middle_code(nibble: u8) -> f32 {
    ((1i32 << WIDTHS[usize::from(nibble & 15)]) - 1) as f32 * 0.5
}
