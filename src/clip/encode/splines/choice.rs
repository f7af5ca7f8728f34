//! The widths and steps of eight channels' knots.

use crate::clip::encode::channels::middle_code;
use crate::clip::encode::log2::log2;
use crate::clip::format::codes::{STEP, width_nibble};
use crate::simd::{F8, Simd};

/// One way to store a group's knots.
#[derive(Clone, Copy, Default)]
pub(super) struct Choice {
    pub nibbles: [u8; 8],
    pub steps: [u8; 8],
}

impl Choice {
    /// `ranges` are the largest knots and `typical` the typical residuals.
    pub fn new(ranges: [f32; 8], typical: [f32; 8], trial: Option<i32>) -> Self {
        let mut choice = Self::default();
        for lane in 0..8 {
            let Some(extra) = trial.filter(|_| ranges[lane] >= 0.5 * typical[lane]) else {
                continue;
            };
            let bits = (log2(2.0 * ranges[lane] / typical[lane]) + 0.5) as i32;
            choice.nibbles[lane] = width_nibble((bits + extra).max(1) as u32);
            let step = ranges[lane] / (middle_code(choice.nibbles[lane]) + 0.5);
            choice.steps[lane] = STEP.at_most(step).saturating_add(1);
        }
        choice
    }

    /// Returns the steps.
    #[inline(always)]
    pub fn quantise<S: Simd>(&self, simd: S, knots: &[F8<S>], levels: &mut [F8<S>]) -> F8<S> {
        let steps = simd.load(&self.steps.map(|code| STEP.value(code)));
        let (per_step, middle) = (
            simd.splat(1.0) / steps,
            simd.load(&self.nibbles.map(middle_code)),
        );
        for (level, &knot) in levels.iter_mut().zip(knots) {
            *level = ((knot * per_step).floor() + 0.5).min(middle).max(-middle);
        }
        steps
    }
}
