//! How close to the bound an attempt goes, and how the next one backs off.
//!
//! All errors here are multiples of the precision.

use crate::Error;

/// A track that moves the skin by less than this is constant.
const CONSTANT_TOLERANCE: f32 = 0.15;
/// All constants together may use this much; the rest is for quantising.
const CONSTANTS_BUDGET: f32 = 0.6;
/// A track whose `f32` rounding alone moves the skin by more than this is stored in full.
const ROUNDING_TOLERANCE: f32 = 0.25;
/// What decoding a quantised rotation in `f32` can add, in radians.
pub(super) const ROTATION_ROUNDING: f32 = 2.5e-7;
/// Phase 2 aims this far under the bound, besides what it allows for rounding.
const MARGIN: f32 = 0.001;
/// What each setback multiplies a tolerance by. Every track that a tighter one stores in full costs
/// several times its bytes, so the first steps are short: most clips need only one track more.
const TIGHTENINGS: [f32; 8] = [0.95, 0.92, 0.88, 0.8, 0.65, 0.5, 0.3, 0.1];
/// After this many setbacks every track is stored in full, which keeps the time linear.
const MOST_SETBACKS: u32 = 12;

/// How an attempt missed the bound.
pub(super) enum Setback {
    /// The constants alone reached this error.
    Constants(f32),
    /// A segment failed even at the finest scale.
    Segment,
    /// The finished bytes reached this error.
    Verification(f32),
}

/// Why an attempt ended without a clip.
pub(super) enum Stop {
    Retry(Setback),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct Caution {
    pub constant_tolerance: f32,
    rounding_tolerance: f32,
    headroom: f32,
    /// Whether steps must be coarse enough for the widest code to hold their channels' ranges. A
    /// segment that fails at every scale is most often one whose residuals were clamped.
    pub fears_clamping: bool,
    setbacks: u32,
}

impl Default for Caution {
    fn default() -> Self {
        Self {
            constant_tolerance: CONSTANT_TOLERANCE,
            rounding_tolerance: ROUNDING_TOLERANCE,
            headroom: 1.0 - MARGIN,
            fears_clamping: false,
            setbacks: 0,
        }
    }
}

impl Caution {
    pub fn stores_in_full(&self) -> bool {
        self.setbacks >= MOST_SETBACKS
    }

    /// Whether a track that rounding can move by `error` must keep its input's own values.
    pub fn needs_exact(&self, error: f32) -> bool {
        self.stores_in_full() || error > self.rounding_tolerance || error.is_nan()
    }

    /// What phase 2 holds each segment to. `lever` is the most that one radian of a rounded
    /// rotation moves the skin.
    pub fn limit(&self, lever: f32) -> f32 {
        self.headroom * (1.0 - lever * ROTATION_ROUNDING)
    }

    /// `error` includes rounding, which tighter constants would not cure, so that is allowed for.
    /// `lever` is as for [`Self::limit`].
    pub fn check_constants(&self, error: f32, lever: f32) -> Result<(), Stop> {
        if error <= (CONSTANTS_BUDGET + lever * ROTATION_ROUNDING) * self.headroom {
            Ok(())
        } else {
            Err(Stop::Retry(Setback::Constants(error)))
        }
    }

    /// Tightens whichever tolerance is to blame, for the next attempt.
    pub fn learn(&mut self, setback: Setback) {
        // A fault that survives the first, cheap remedies is put down to rounding.
        let blame_rounding =
            self.setbacks >= 2 || (matches!(setback, Setback::Segment) && self.fears_clamping);
        let tightening = TIGHTENINGS[(self.setbacks as usize).min(TIGHTENINGS.len() - 1)];
        match setback {
            Setback::Constants(error) => {
                self.constant_tolerance *= (CONSTANTS_BUDGET / error * 0.8).clamp(0.05, 0.5)
            }
            Setback::Segment => {
                self.constant_tolerance *= tightening.max(0.5);
                self.fears_clamping = true;
            }
            Setback::Verification(error) => self.headroom *= 0.95 / error.min(1.25),
        }
        if blame_rounding {
            self.rounding_tolerance *= tightening;
        }
        self.setbacks += 1;
    }
}

pub(super) fn check_verified(ratio: f64) -> Result<(), Stop> {
    if ratio <= 1.0 {
        Ok(())
    } else {
        Err(Stop::Retry(Setback::Verification(ratio as f32)))
    }
}
