//! From a time to the samples around it.

use crate::Error;
use crate::clip::error::require;
use crate::clip::{ClipError, Looping};

/// A time this close to a sample, in samples, counts as that sample. It covers `i / rate` rounded
/// to `f32` for the first 16,000 samples, so that a stepped track never lands a sample early.
pub const SAMPLE_TOLERANCE: f64 = 1.0 / 1024.0;

/// What a time between two samples gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rounding {
    /// A blend of the two, except on stepped tracks and at cuts, which hold the earlier.
    #[default]
    Interpolate,
    /// The earlier sample.
    Floor,
    /// The later sample.
    Ceiling,
    /// The nearer sample, and the later one at halfway.
    Nearest,
}

/// Two of a clip's samples and the weight of the second. With no weight, the two are the same.
#[derive(Clone, Copy, Debug)]
pub(in crate::clip) struct Position {
    pub first: usize,
    pub second: usize,
    pub alpha: f32,
}

impl Position {
    #[inline(always)]
    pub fn at_sample(sample: usize) -> Self {
        Self {
            first: sample,
            second: sample,
            alpha: 0.0,
        }
    }

    #[inline(always)]
    pub fn is_between(&self) -> bool {
        self.first != self.second
    }

    #[inline(always)]
    pub fn at_time(
        time: f64,
        rate: f64,
        samples: usize,
        looping: Looping,
        rounding: Rounding,
    ) -> Result<Self, Error> {
        if !time.is_finite() {
            return Err(Error::NotFinite);
        }
        if samples <= 1 {
            return Ok(Self::at_sample(0));
        }
        let (along, count) = (time * rate, f64::from(samples as u32));
        let along = match looping {
            Looping::Clamp => along.max(0.0).min(count - 1.0),
            Looping::Wrap if (0.0..count).contains(&along) => along,
            Looping::Wrap => wrap(along, count),
        };
        Ok(Self::along(along, samples, rounding))
    }

    /// The position `along` samples from the first, which is from 0 to `samples`.
    #[inline(always)]
    pub fn along(along: f64, samples: usize, rounding: Rounding) -> Self {
        let first = (along as u32 as usize).min(samples - 1);
        let second = if first + 1 == samples { 0 } else { first + 1 };
        let alpha = along - f64::from(first as u32);
        // Below the first threshold the earlier sample stands, and from the second on, the later.
        let (early, late) = match rounding {
            Rounding::Interpolate => (SAMPLE_TOLERANCE, 1.0 - SAMPLE_TOLERANCE),
            Rounding::Floor => (1.0 - SAMPLE_TOLERANCE, 1.0 - SAMPLE_TOLERANCE),
            Rounding::Ceiling => (SAMPLE_TOLERANCE, SAMPLE_TOLERANCE),
            Rounding::Nearest => (0.5, 0.5),
        };
        match alpha {
            _ if alpha < early => Self::at_sample(first),
            _ if alpha >= late => Self::at_sample(second),
            _ => Self {
                first,
                second,
                alpha: alpha as f32,
            },
        }
    }
}

/// Fails unless the loops before `time` can be counted, in a clip with this rate.
#[inline]
pub(in crate::clip) fn check_loop_time(time: f64, rate: f64) -> Result<(), ClipError> {
    /// From this many samples on, `f64` no longer tells two of them apart.
    const FURTHEST: f64 = (1u64 << 52) as f64;
    require(
        time.is_finite(),
        Error::NotFinite,
        "a time is NaN or infinite",
    )?;
    require(
        (time * rate).abs() < FURTHEST,
        Error::OutOfRange,
        "a time is too large for its loops to be counted",
    )
}

/// `along` modulo `count`, from 0 to `count` inclusive.
fn wrap(along: f64, count: f64) -> f64 {
    /// Below this the quotient is an exact integer, which is far faster than `fmod`.
    const SMALL: f64 = (1u64 << 50) as f64;
    let remainder = match along.abs() {
        ..SMALL => along - (along / count) as i64 as f64 * count,
        f64::INFINITY => 0.0,
        _ => libm::fmod(along, count),
    };
    if remainder < 0.0 {
        remainder + count
    } else {
        remainder
    }
}
