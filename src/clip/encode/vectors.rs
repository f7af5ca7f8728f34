//! Classifying translations and scales.

use super::caution::Caution;
use super::job::Job;
use super::plan::JointPlan;
use super::reach::Reach;
use super::stage::gather;
use crate::clip::algebra::Vec3;
use crate::clip::format::Kind;
use crate::clip::format::codes::{EXPONENTS, power_of_two};
use crate::simd::{F8, Lanes, Register, Simd};

/// The share of a constant's tolerance that snapping it to a default or to an axis may use.
const SNAP: f32 = 0.4;
/// The finest translation step sits this many octaves below a channel's unit, which leaves the
/// step codes about as much room above it as below.
const UNIT_OCTAVES: i32 = 10;

/// The smallest and largest of many vectors.
#[derive(Clone, Copy)]
pub(super) struct Extent<T> {
    low: [T; 3],
    high: [T; 3],
}

impl<R: Register> Extent<Lanes<R>> {
    #[inline(always)]
    pub fn empty(like: Lanes<R>) -> Self {
        Self {
            low: [like.constant(f32::INFINITY); 3],
            high: [like.constant(f32::NEG_INFINITY); 3],
        }
    }

    #[inline(always)]
    pub fn include(&mut self, vector: Vec3<Lanes<R>>) {
        for axis in 0..3 {
            self.low[axis] = self.low[axis].min(vector.0[axis]);
            self.high[axis] = self.high[axis].max(vector.0[axis]);
        }
    }
}

impl Extent<f32> {
    #[inline(always)]
    pub fn over_lanes<S: Simd>(simd: S, lanes: Extent<F8<S>>) -> Self {
        let mut extent = Self {
            low: [0.0; 3],
            high: [0.0; 3],
        };
        for axis in 0..3 {
            (extent.low[axis], extent.high[axis]) = (
                simd.smallest(lanes.low[axis]),
                simd.largest(lanes.high[axis]),
            );
        }
        extent
    }

    /// Exact on an axis that does not vary.
    pub fn middle(&self) -> Vec3<f32> {
        Vec3(self.low) + self.half_size()
    }

    fn half_size(&self) -> Vec3<f32> {
        Vec3(self.high).scaled(0.5) - Vec3(self.low).scaled(0.5)
    }

    /// The furthest from zero on each axis.
    pub fn magnitudes(&self) -> [f32; 3] {
        [0, 1, 2].map(|axis| self.low[axis].abs().max(self.high[axis].abs()))
    }
}

fn largest(values: [f32; 3]) -> f32 {
    values.into_iter().map(f32::abs).fold(0.0, f32::max)
}

/// Sets the translation and scale of `plan`, which holds the joint's defaults.
pub(super) fn classify<S: Simd>(
    simd: S,
    job: &Job,
    joint: usize,
    reach: &Reach,
    caution: &Caution,
    plan: &mut JointPlan,
) {
    let [translations, scales] = simd.enter(
        #[inline(always)]
        || {
            let [mut translations, mut scales] = [Extent::empty(simd.splat(0.0)); 2];
            for block in 0..job.samples().div_ceil(8) {
                let input = gather(simd, job, joint, block);
                translations.include(input.translation);
                scales.include(input.scale);
            }
            [
                Extent::over_lanes(simd, translations),
                Extent::over_lanes(simd, scales),
            ]
        },
    );
    let kinds = [
        Kind::TranslationExact,
        Kind::TranslationMoving,
        Kind::TranslationRaw,
    ];
    plan.kinds[1] = classify_one(
        &translations,
        reach.furthest[1],
        caution,
        kinds,
        &mut plan.value.translation,
    );
    let kinds = [Kind::ScaleExact, Kind::ScaleMoving, Kind::ScaleRaw];
    plan.kinds[2] = classify_one(
        &scales,
        reach.furthest[2],
        caution,
        kinds,
        &mut plan.value.scale,
    );
}

/// `value` comes in as the default, and goes out as the constant or the base.
fn classify_one(
    extent: &Extent<f32>,
    lever: f32,
    caution: &Caution,
    [constant, moving, raw]: [Kind; 3],
    value: &mut [f32; 3],
) -> Option<Kind> {
    let middle = extent.middle();
    let magnitude = largest(extent.magnitudes());
    let exact =
        caution.needs_exact(magnitude * f32::EPSILON * lever) || magnitude > f32::MAX.sqrt();
    let (still, default) = if exact {
        (extent.low == extent.high, middle.0 == *value)
    } else {
        let offset = largest((middle - Vec3(*value)).0);
        (
            largest(extent.half_size().0) * lever <= caution.constant_tolerance,
            offset * lever <= SNAP * caution.constant_tolerance,
        )
    };
    if still && default {
        return None;
    }
    *value = middle.0;
    Some(match (still, exact) {
        (true, _) => constant,
        (false, false) => moving,
        (false, true) => raw,
    })
}

/// How a clip stores its 16-bit translations.
#[derive(Clone, Copy)]
pub(super) struct Shorts {
    pub exponent: i8,
    pub bone_axis: u8,
}

/// Turns constant translations into 16-bit ones, with the step and the axis that suit the most.
pub(super) fn shorten_translations(
    joints: &mut [JointPlan],
    reach: &[Reach],
    caution: &Caution,
) -> Shorts {
    if caution.stores_in_full() {
        return Shorts {
            exponent: 0,
            bone_axis: 0,
        };
    }
    let tolerance = |joint: usize| caution.constant_tolerance / reach[joint].furthest[1];
    let is_constant = |joint: &JointPlan| joint.kinds[1] == Some(Kind::TranslationExact);
    let is_along = |joint: usize, value: [f32; 3], axis: usize| {
        (0..3).all(|other| other == axis || value[other].abs() <= SNAP * tolerance(joint))
    };
    // From the finest step that reaches the value, to the coarsest that is within the tolerance.
    let exponents = |joint: usize, value: [f32; 3]| {
        (octave(largest(value) / f32::from(i16::MAX)) + 1).max((*EXPONENTS.start()).into())
            ..=octave(2.0 * tolerance(joint)).min((*EXPONENTS.end()).into())
    };

    let (mut exponent_votes, mut axis_votes) = ([0u32; 256], [0u32; 3]);
    for (joint, plan) in joints
        .iter()
        .enumerate()
        .filter(|(_, plan)| is_constant(plan))
    {
        let value = plan.value.translation;
        exponents(joint, value).for_each(|exponent| exponent_votes[(exponent + 128) as usize] += 1);
        (0..3).for_each(|axis| axis_votes[axis] += u32::from(is_along(joint, value, axis)));
    }
    let exponent = winner(&exponent_votes).map_or(0, |index| index as i32 - 128);
    let bone_axis = winner(&axis_votes).unwrap_or(0);

    let step = power_of_two(exponent as i8);
    for (joint, plan) in joints
        .iter_mut()
        .enumerate()
        .filter(|(_, plan)| is_constant(plan))
    {
        let value = plan.value.translation;
        if exponents(joint, value).contains(&exponent) {
            let along = is_along(joint, value, bone_axis);
            let round = |axis: usize| {
                if along && axis != bone_axis {
                    0.0
                } else {
                    libm::roundf(value[axis] / step) * step
                }
            };
            plan.value.translation = [0, 1, 2].map(round);
            plan.kinds[1] = Some(if along {
                Kind::TranslationAlong
            } else {
                Kind::TranslationShort
            });
        }
    }
    Shorts {
        exponent: exponent as i8,
        bone_axis: bone_axis as u8,
    }
}

/// The first index with the most votes, if anything has a vote.
fn winner(votes: &[u32]) -> Option<usize> {
    let most = *votes.iter().max().filter(|&&most| most > 0)?;
    votes.iter().position(|&count| count == most)
}

/// The base-2 logarithm, rounded down.
fn octave(value: f32) -> i32 {
    (value.to_bits() >> 23 & 0xff) as i32 - 127
}

/// The power of two that translation channels count in.
pub(super) fn channel_exponent(joints: &[JointPlan], reach: &[Reach]) -> i8 {
    let moving = joints
        .iter()
        .zip(reach)
        .filter(|(joint, _)| joint.kinds[1] == Some(Kind::TranslationMoving));
    let lever = moving.map(|(_, reach)| reach.furthest[1]).reduce(f32::max);
    let exponent = lever.map_or(0, |lever| UNIT_OCTAVES - octave(lever));
    exponent.clamp((*EXPONENTS.start()).into(), (*EXPONENTS.end()).into()) as i8
}
