//! The high effort's steps: the coarsest at which no point's RMS error passes [`AIMED_ERROR`].
//!
//! That error is too large for plain rounding to keep the bound, which is the point: the few
//! samples that break it are repaired afterwards.

use super::estimate::{WEIGHT_RANGE, even_step, probes, sum_sensitivities};
use super::simulate::Simulator;
use super::spread::Spread;
use crate::Error;
use crate::clip::encode::source::Leverage;
use crate::clip::format::codes::{SCALE, STEP};
use crate::clip::format::{Part, SEGMENT};
use crate::simd::Simd;

/// In precisions. More saves under 1%, and brings blends nearer to their limit.
const AIMED_ERROR: f32 = 0.7;
/// The RMS error of rounding, in steps: 1/√12.
const ROUNDING_ERROR: f32 = 0.2887;
/// Rounds of shifting weight to the joints that are worst. More gain under 0.1%.
const ROUNDS: usize = 8;
/// One round changes a joint's weight by a factor in this range.
const REWEIGHTING_RANGE: (f32, f32) = (0.25, 4.0);
/// Half the gap between two step codes, so that rounding down gives the nearest.
const TO_NEAREST: f32 = 1.04;
/// The linear model behind the steps fails beyond this scale.
const LARGEST_SCALE: f32 = 4.0;

pub(in crate::clip::encode) fn refine_steps<S: Simd>(
    simulator: &mut Simulator<S>,
    spread: &mut Spread<S>,
    leverage: &[Leverage],
) -> Result<(), Error> {
    let (job, scheme) = (simulator.stage.job, simulator.scheme);
    let mut steps = job.filled(simulator.channels.count(), 0.0)?;
    let mut totals = job.filled(job.joints() * job.triples(), [0.0; 3])?;
    for round in 0..=ROUNDS {
        if round > 0 {
            reweight(simulator, spread, &steps, &mut totals);
        }
        let samples = sum_sensitivities(simulator);
        for (tracks, leverage) in scheme.joints.iter().zip(leverage) {
            for part in Part::ALL {
                for channel in tracks.channels(part) {
                    let leeway = samples / simulator.sensitivity.totals[channel];
                    steps[channel] = even_step(scheme, leverage, part, leeway);
                }
            }
        }
    }
    for (code, step) in simulator.channels.steps.iter_mut().zip(steps.iter()) {
        *code = STEP.at_most(step * TO_NEAREST);
    }
    Ok(())
}

/// Weights each joint by how far `steps` put it from the aim. `totals` is scratch space.
fn reweight<S: Simd>(
    simulator: &mut Simulator<S>,
    spread: &mut Spread<S>,
    steps: &[f32],
    totals: &mut [[f32; 3]],
) {
    let (simd, probes) = (simulator.stage.simd, probes(simulator.stage.job.samples()));
    let aimed = (SEGMENT * probes.len()) as f32 * AIMED_ERROR * AIMED_ERROR;
    totals.fill([0.0; 3]);
    for blocks in probes {
        simulator.load(blocks, None);
        spread_rounding(simulator, spread, &|channel| steps[channel]);
        simd.enter(
            #[inline(always)]
            || {
                for (totals, [first, second]) in totals.iter_mut().zip(spread.variances.iter()) {
                    for point in 0..3 {
                        totals[point] += simd.sum(first[point] + second[point]);
                    }
                }
            },
        );
    }
    let totals = totals.chunks(simulator.stage.job.triples());
    for (weight, totals) in simulator.sensitivity.weights.iter_mut().zip(totals) {
        let excess = totals.as_flattened().iter().copied().fold(0.0, f32::max) / aimed;
        let factor = (excess * excess.sqrt())
            .min(REWEIGHTING_RANGE.1)
            .max(REWEIGHTING_RANGE.0);
        *weight = (*weight * factor).clamp(WEIGHT_RANGE.0, WEIGHT_RANGE.1);
    }
}

/// The code of the scale that puts the loaded segment's worst point at the aimed error.
pub(in crate::clip::encode) fn scale_by_spread<S: Simd>(
    simulator: &Simulator<S>,
    spread: &mut Spread<S>,
) -> u8 {
    let simd = simulator.stage.simd;
    spread_rounding(simulator, spread, &|channel| {
        simulator.channels.step(channel)
    });
    let worst = simd.enter(
        #[inline(always)]
        || {
            let mut worst = simd.splat(0.0);
            for variance in spread.variances.as_flattened().as_flattened() {
                worst = variance.max(worst);
            }
            simd.largest(worst)
        },
    );
    SCALE.at_most((AIMED_ERROR * TO_NEAREST / worst.sqrt()).min(LARGEST_SCALE))
}

/// Finds the spread of rounding each channel to its `step`, over the loaded blocks.
fn spread_rounding<S: Simd>(
    simulator: &Simulator<S>,
    spread: &mut Spread<S>,
    step: &dyn Fn(usize) -> f32,
) {
    for (channel, deviations) in spread.deviations.iter_mut().enumerate() {
        *deviations = [simulator.stage.simd.splat(step(channel) * ROUNDING_ERROR); 2];
    }
    spread.find_axes(simulator);
    spread.sum(simulator);
}
