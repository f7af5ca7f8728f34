//! How close to the bound an attempt goes, and how the next one backs off.
//!
//! All errors here are multiples of the precision.

use super::job::Job;
use super::plan::Plan;
use super::reach::Reach;
use crate::Error;
use crate::clip::format::Kind;
use crate::clip::{ClipError, MeasureReport};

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
/// After this many setbacks every track is stored in full, which keeps the time linear.
const MOST_SETBACKS: u32 = 12;
/// Beyond this factor either way, the squares that the estimates sum could leave `f32`.
const TAME: f32 = 1e12;

pub(super) enum Setback {
    /// The constants alone reached this error.
    Constants(f32),
    /// A segment failed even at the finest scale.
    Segment,
    /// The finished bytes reached this error.
    Verification(f32),
}

pub(super) enum Stop {
    Retry(Setback),
    Failed(ClipError),
}

impl From<ClipError> for Stop {
    fn from(error: ClipError) -> Self {
        Self::Failed(error)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error.into())
    }
}

pub(super) struct Caution {
    pub constant_tolerance: f32,
    rounding_tolerance: f32,
    headroom: f32,
    setbacks: u32,
}

impl Caution {
    pub fn new(job: &Job, reach: &[Reach]) -> Self {
        let tame = (0..job.joints()).all(|joint| {
            let lengths = [job.precision(joint), job.shell_distance(joint)];
            lengths.into_iter().all(is_tame)
                && reach[joint].furthest.iter().all(|&lever| lever < TAME)
        });
        Self {
            constant_tolerance: CONSTANT_TOLERANCE,
            rounding_tolerance: ROUNDING_TOLERANCE,
            headroom: 1.0 - MARGIN,
            setbacks: if tame { 0 } else { MOST_SETBACKS },
        }
    }

    pub fn stores_in_full(&self) -> bool {
        self.setbacks >= MOST_SETBACKS
    }

    /// Whether a track that rounding can move by `error` must keep its input's own values.
    pub fn needs_exact(&self, error: f32) -> bool {
        self.stores_in_full() || error > self.rounding_tolerance
    }

    /// What phase 2 holds each segment to.
    pub fn limit(&self, plan: &Plan, reach: &[Reach]) -> f32 {
        let exact = [None, Some(Kind::RotationExact), Some(Kind::RotationRaw)];
        let rounded = plan
            .joints
            .iter()
            .zip(reach)
            .filter(|(joint, _)| !exact.contains(&joint.kinds[0]));
        let lever = rounded
            .map(|(_, reach)| reach.furthest[0])
            .fold(0.0, f32::max);
        self.headroom * (1.0 - lever * ROTATION_ROUNDING)
    }

    pub fn check_constants(&self, error: f32) -> Result<(), Stop> {
        if error <= CONSTANTS_BUDGET * self.headroom {
            Ok(())
        } else {
            Err(Stop::Retry(Setback::Constants(error)))
        }
    }

    pub fn learn(&mut self, setback: Setback) {
        // A fault that survives the first, cheap remedies is put down to rounding.
        let blame_rounding = self.setbacks >= 2 || matches!(setback, Setback::Segment);
        match setback {
            Setback::Constants(error) => {
                self.constant_tolerance *= (CONSTANTS_BUDGET / error * 0.8).clamp(0.05, 0.5)
            }
            Setback::Segment => self.constant_tolerance *= 0.5,
            Setback::Verification(error) => self.headroom *= 0.95 / error.min(1.25),
        }
        if blame_rounding {
            self.rounding_tolerance *= 0.25;
        }
        self.setbacks += 1;
    }
}

pub(super) fn is_tame(length: f32) -> bool {
    (1.0 / TAME..TAME).contains(&length)
}

pub(super) fn check_verified(report: &MeasureReport) -> Result<(), Stop> {
    if report.within_precision() {
        Ok(())
    } else {
        Err(Stop::Retry(Setback::Verification(report.max_ratio as f32)))
    }
}
