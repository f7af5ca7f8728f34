//! Guessing each channel's step.
//!
//! The fewest bits for a given total error come when every channel causes an equal share of it, so
//! a step is one over the root of the channel's sensitivity. The bound is on the worst joint and
//! not on the total, so a few rounds then give more weight to the joints that come out worst.

use super::simulate::Simulator;
use crate::clip::encode::Estimate;
use crate::clip::encode::classify::{RADIANS_PER_PARAMETER, Scheme};
use crate::clip::encode::ranking::{self, Ranked};
use crate::clip::encode::source::Leverage;
use crate::clip::format::codes::STEP;
use crate::clip::format::{ByPart, Part, SEGMENT};
use crate::simd::Simd;

/// Rounds of measuring the joints' errors and shifting weight to those that are worst.
const REWEIGHTINGS: usize = 3;
/// Pairs of blocks that the estimate looks at, spread over the clip.
const PROBES: usize = 8;
/// A joint is on target when the 8-norm of its error, `mean(error⁸)^⅛`, is this share of its
/// precision. That norm is a smooth stand-in for the maximum, which then lands near the bound.
const TARGET_ERROR: f32 = 0.62;
/// One round changes a joint's weight by the square of a factor in this range.
const REWEIGHTING_RANGE: (f32, f32) = (0.4, 2.0);
pub(super) const WEIGHT_RANGE: (f32, f32) = (1e-3, 1e4);
/// In precisions, how far one step of a rotation, a translation or a scale may move any descendant.
/// The linear model behind the sensitivities fails beyond this, and sooner for scale.
const LONGEST_MOVES: ByPart<f32> = ByPart([8.0, 8.0, 2.0]);
/// A rotation's step has a limit in parameters too, for the same reason.
const LARGEST_STEPS: ByPart<f32> = ByPart([0.02, f32::MAX, f32::MAX]);

pub(in crate::clip::encode) fn choose_steps<S: Simd>(
    simulator: &mut Simulator<S>,
    leverage: &[Leverage],
) {
    let scheme = simulator.scheme;
    let steps = &mut simulator.channels.steps;
    match simulator.stage.job.options.estimate {
        Estimate::OwnShell => set_steps(scheme, steps, |joint, part, _| {
            1.0 / lever(scheme, leverage[joint].own, part)
        }),
        Estimate::FurthestDescendant => set_steps(scheme, steps, |joint, part, _| {
            1.0 / lever(scheme, leverage[joint].furthest, part)
        }),
        Estimate::AllDescendants if steps.is_empty() => {}
        Estimate::AllDescendants => {
            for _ in 0..REWEIGHTINGS {
                steps_from_sensitivity(simulator, leverage);
                reweight(simulator);
            }
            steps_from_sensitivity(simulator, leverage);
        }
    }
}

/// The error, in precisions, for one unit of a channel.
fn lever(scheme: &Scheme, leverage: ByPart<f32>, part: Part) -> f32 {
    leverage[part]
        * if part == Part::Rotation {
            RADIANS_PER_PARAMETER
        } else {
            scheme.unit(part)
        }
}

/// `step` takes a joint, which of its tracks, and the channel.
fn set_steps(scheme: &Scheme, steps: &mut [u8], step: impl Fn(usize, Part, usize) -> f32) {
    for (joint, tracks) in scheme.joints.iter().enumerate() {
        for part in Part::ALL {
            for channel in tracks.channels(part) {
                steps[channel] = STEP.at_most(step(joint, part, channel).min(LARGEST_STEPS[part]));
            }
        }
    }
}

/// The pairs of blocks to look at, evenly spaced.
pub(super) fn probes(samples: usize) -> impl ExactSizeIterator<Item = [usize; 2]> {
    let (blocks, count) = (samples.div_ceil(8), samples.div_ceil(SEGMENT).min(PROBES));
    (0..count).map(move |probe| [1, 3].map(|quarter| (4 * probe + quarter) * blocks / (4 * count)))
}

fn steps_from_sensitivity<S: Simd>(simulator: &mut Simulator<S>, leverage: &[Leverage]) {
    let (scheme, samples) = (simulator.scheme, sum_sensitivities(simulator));
    let totals = &simulator.sensitivity.totals;
    set_steps(
        scheme,
        &mut simulator.channels.steps,
        |joint, part, channel| even_step(scheme, &leverage[joint], part, samples / totals[channel]),
    );
}

/// Sums each channel's sensitivity over the probes, and returns how many samples those have.
pub(super) fn sum_sensitivities<S: Simd>(simulator: &mut Simulator<S>) -> f32 {
    let probes = probes(simulator.stage.job.samples());
    let samples = (SEGMENT * probes.len()) as f32;
    simulator.sensitivity.totals.fill(0.0);
    for blocks in probes {
        simulator.load(blocks, None);
        simulator.analyse();
    }
    samples
}

/// The step at which a channel causes its share of the error. `leeway` is one over its mean
/// sensitivity.
pub(super) fn even_step(scheme: &Scheme, leverage: &Leverage, part: Part, leeway: f32) -> f32 {
    let longest = LONGEST_MOVES[part] / lever(scheme, leverage.furthest, part);
    leeway.sqrt().min(longest).min(LARGEST_STEPS[part])
}

/// Measures each joint's error with the present steps, and weights the joints to even it out.
fn reweight<S: Simd>(simulator: &mut Simulator<S>) {
    let (simd, probes) = (simulator.stage.simd, probes(simulator.stage.job.samples()));
    let samples = (SEGMENT * probes.len()) as f32;
    simulator.sensitivity.eighth_powers.fill(0.0);
    for blocks in probes {
        simulator.load(blocks, None);
        if simulator.sensitivity.steers() {
            simulator.analyse();
        }
        simulator.run(1.0, f32::INFINITY);
        simd.enter(
            #[inline(always)]
            || {
                for (total, [first, second]) in simulator
                    .sensitivity
                    .eighth_powers
                    .iter_mut()
                    .zip(simulator.decoded.iter())
                {
                    let (first, second) = (first.error * first.error, second.error * second.error);
                    *total += simd.sum(first * first + second * second);
                }
            },
        );
    }
    let sensitivity = &mut simulator.sensitivity;
    for (weight, total) in sensitivity
        .weights
        .iter_mut()
        .zip(sensitivity.eighth_powers.iter())
    {
        let excess = (total / samples).sqrt().sqrt().sqrt() / TARGET_ERROR;
        let factor = excess.min(REWEIGHTING_RANGE.1).max(REWEIGHTING_RANGE.0);
        *weight = (*weight * factor * factor).clamp(WEIGHT_RANGE.0, WEIGHT_RANGE.1);
    }
    // The coarsest channel of a rotation goes first, so that the finer ones can make up for it.
    for (order, tracks) in sensitivity
        .axis_orders
        .iter_mut()
        .zip(simulator.scheme.joints.iter())
    {
        if let steps @ [_, _, _] = &simulator.channels.steps[tracks.channels(Part::Rotation)] {
            let mut axes = [0, 1, 2].map(|axis| Ranked::new((!steps[axis]).into(), axis));
            ranking::sort(&mut axes);
            *order = axes.map(|axis| axis.index as u8);
        }
    }
}
