//! Classifying translations and scales.

use super::extent::Extent;
use super::scheme::{JointScheme, Scheme, Shorts};
use crate::Stepped;
use crate::clip::Additive;
use crate::clip::encode::caution::Caution;
use crate::clip::encode::channels::Channels;
use crate::clip::encode::job::Job;
use crate::clip::encode::source::{Leverage, gather};
use crate::clip::format::codes::{EXPONENTS, power_of_two};
use crate::clip::format::{Kind, Part};
use crate::clip::math::algebra::Vec3;
use crate::simd::Simd;

/// The share of a constant's tolerance that snapping it to a default or to an axis may use.
const SNAP: f32 = 0.4;
/// The finest translation step sits this many octaves below a channel's unit, which leaves the
/// step codes about as much room above it as below.
const UNIT_OCTAVES: i32 = 10;

fn largest(values: [f32; 3]) -> f32 {
    values.into_iter().map(f32::abs).fold(0.0, f32::max)
}

/// Sets the translation and scale of `scheme`, which holds the joint's defaults.
pub(super) fn classify<S: Simd>(
    simd: S,
    job: &Job,
    joint: usize,
    leverage: &Leverage,
    caution: &Caution,
    scheme: &mut JointScheme,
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
    scheme.kinds[Part::Translation] = classify_one(
        &translations,
        leverage.furthest[Part::Translation],
        caution,
        false,
        kinds,
        &mut scheme.value.translation,
    );
    scheme.hides = hides(job, joint, &scales);
    let kinds = [Kind::ScaleExact, Kind::ScaleMoving, Kind::ScaleRaw];
    scheme.kinds[Part::Scale] = classify_one(
        &scales,
        leverage.furthest[Part::Scale],
        caution,
        scheme.hides,
        kinds,
        &mut scheme.value.scale,
    );
}

/// Whether the joint's scale stays at zero for some time, as a held track does at one sample
/// and any track does between two. Channels cannot promise an exact zero, and a mesh that is nearly
/// hidden still shows as specks.
fn hides(job: &Job, joint: usize, scales: &Extent<f32>) -> bool {
    let zero = match job.raw.additive {
        Some(Additive::OnePlusScale) => -1.0,
        _ => 0.0,
    };
    let holds = |sample| job.raw.held(sample, joint).contains(Stepped::SCALE);
    let mut axes = (0..3).filter(|&axis| (scales.low[axis]..=scales.high[axis]).contains(&zero));
    axes.any(|axis| {
        let is_zero = |sample| job.raw.transform(sample, joint).scale[axis] == zero;
        let next = |sample: usize| (sample + 1).min(job.samples() - 1);
        (0..job.samples()).any(|sample| is_zero(sample) && (holds(sample) || is_zero(next(sample))))
    })
}

/// `lever` is the error that one unit of the track causes, in precisions. `value` comes in as the
/// default, and goes out as the constant or the base.
fn classify_one(
    extent: &Extent<f32>,
    lever: f32,
    caution: &Caution,
    keep_exact: bool,
    [constant, moving, raw]: [Kind; 3],
    value: &mut [f32; 3],
) -> Option<Kind> {
    let middle = extent.middle();
    let magnitude = largest(extent.magnitudes());
    let exact = keep_exact
        || caution.needs_exact(magnitude * f32::EPSILON * lever)
        || magnitude > f32::MAX.sqrt();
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

/// Turns constant translations into 16-bit ones, with the step and the axis that suit the most.
pub(super) fn shorten_translations(
    joints: &mut [JointScheme],
    leverage: &[Leverage],
    caution: &Caution,
) -> Shorts {
    if caution.stores_in_full() {
        return Shorts {
            exponent: 0,
            bone_axis: 0,
        };
    }
    let tolerance =
        |joint: usize| caution.constant_tolerance / leverage[joint].furthest[Part::Translation];
    let is_constant =
        |joint: &JointScheme| joint.kinds[Part::Translation] == Some(Kind::TranslationExact);
    let is_along = |joint: usize, value: [f32; 3], axis: usize| {
        (0..3).all(|other| other == axis || value[other].abs() <= SNAP * tolerance(joint))
    };
    // From the finest step that reaches the value, to the coarsest that is within the tolerance.
    let exponents = |joint: usize, value: [f32; 3]| {
        (octave(largest(value) / f32::from(i16::MAX)) + 1).max((*EXPONENTS.start()).into())
            ..=octave(2.0 * tolerance(joint)).min((*EXPONENTS.end()).into())
    };

    let (mut exponent_votes, mut axis_votes) = ([0u32; 256], [0u32; 3]);
    for (joint, scheme) in joints
        .iter()
        .enumerate()
        .filter(|(_, scheme)| is_constant(scheme))
    {
        let value = scheme.value.translation;
        exponents(joint, value).for_each(|exponent| exponent_votes[(exponent + 128) as usize] += 1);
        (0..3).for_each(|axis| axis_votes[axis] += u32::from(is_along(joint, value, axis)));
    }
    let exponent = winner(&exponent_votes).map_or(0, |index| index as i32 - 128);
    let bone_axis = winner(&axis_votes).unwrap_or(0);

    let step = power_of_two(exponent as i8);
    for (joint, scheme) in joints
        .iter_mut()
        .enumerate()
        .filter(|(_, scheme)| is_constant(scheme))
    {
        let value = scheme.value.translation;
        if exponents(joint, value).contains(&exponent) {
            let along = is_along(joint, value, bone_axis);
            let round = |axis: usize| {
                if along && axis != bone_axis {
                    0.0
                } else {
                    libm::roundf(value[axis] / step) * step
                }
            };
            scheme.value.translation = [0, 1, 2].map(round);
            scheme.kinds[Part::Translation] = Some(if along {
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
pub(super) fn channel_exponent(joints: &[JointScheme], leverage: &[Leverage]) -> i8 {
    let moving = joints
        .iter()
        .zip(leverage)
        .filter(|(joint, _)| joint.kinds[Part::Translation] == Some(Kind::TranslationMoving));
    let lever = moving
        .map(|(_, leverage)| leverage.furthest[Part::Translation])
        .reduce(f32::max);
    let exponent = lever.map_or(0, |lever| UNIT_OCTAVES - octave(lever));
    exponent.clamp((*EXPONENTS.start()).into(), (*EXPONENTS.end()).into()) as i8
}

/// Sets the channels of a joint's moving translation and scale: each value's offset from the base.
pub(super) fn fill_channels<S: Simd>(
    simd: S,
    job: &Job,
    scheme: &Scheme,
    joint: usize,
    channels: &mut Channels,
) {
    let tracks = &scheme.joints[joint];
    if !tracks.moves(Part::Translation) && !tracks.moves(Part::Scale) {
        return;
    }
    simd.enter(
        #[inline(always)]
        || {
            for block in 0..job.blocks() {
                let input = gather(simd, job, joint, block);
                for (part, values, base) in [
                    (
                        Part::Translation,
                        input.translation,
                        tracks.value.translation,
                    ),
                    (Part::Scale, input.scale, tracks.value.scale),
                ] {
                    for (axis, channel) in tracks.channels(part).enumerate() {
                        let offset = values.0[axis] - base[axis];
                        channels.values_mut(channel)[block] =
                            (offset * (1.0 / scheme.unit(part))).to_array();
                    }
                }
            }
        },
    );
}
