//! Quantising the joints' channels, segment by segment.

use super::search::find_scale;
use crate::Buffer;
use crate::clip::encode::caution::{Caution, Stop};
use crate::clip::encode::classify::Scheme;
use crate::clip::encode::progress::{Phase, Progress};
use crate::clip::encode::source::{Leverage, Meter, blocks_of};
use crate::clip::encode::splines::Curves;
use crate::clip::encode::steps::Simulator;
use crate::clip::encode::write::StreamWriter;
use crate::clip::encode::{Estimate, Report};
use crate::clip::format::{Kind, Part};
use crate::simd::Simd;

/// Returns the joints' stream.
pub(in crate::clip::encode) fn encode_joints<S: Simd>(
    simulator: &mut Simulator<S>,
    curves: &Curves,
    leverage: &[Leverage],
    caution: &Caution,
    report: &mut Report,
    progress: &mut Progress,
) -> Result<Buffer<u8>, Stop> {
    let job = simulator.stage.job;
    if simulator.channels.count() == 0 {
        return Ok(Buffer::new(job.allocator));
    }
    let limit = caution.limit(rounded_lever(simulator.scheme, leverage));
    let mut writer = StreamWriter::new(job, &simulator.channels, curves)?;
    let by_segment = job.options.estimate == Estimate::FurthestDescendant;
    let mut meter = by_segment
        .then(|| Meter::new(simulator.stage))
        .transpose()?;
    report.starting_ratio = 0.0;
    for segment in 0..job.segments() {
        progress.count(Phase::Segments, segment, job.segments())?;
        simulator.load(blocks_of(segment), Some(curves));
        if simulator.sensitivity.steers() {
            simulator.analyse();
        }
        let guess = meter
            .as_mut()
            .map_or(1.0, |meter| scale_by_leverage(simulator, meter, leverage));
        simulator.evaluations = 0;
        let mut run = |scale, give_up| simulator.run(scale, give_up);
        // The limit allows for the worst that rounding can do. Where that leaves no room, going
        // without is better than storing more tracks in full: the final check still decides.
        let found = find_scale(guess, limit, &mut run)
            .or_else(|_| find_scale(guess, caution.limit(0.0), &mut run));
        report.evaluations += simulator.evaluations;
        let found = found?;
        report.starting_ratio = report.starting_ratio.max(found.starting_error.into());
        writer.segment(found.code, &simulator.strips)?;
    }
    Ok(writer.finish())
}

/// A first guess at the staged segment's scale. The steps suit the greatest leverage in the whole
/// clip, so they can grow by the smallest ratio of that to the leverage in this segment.
fn scale_by_leverage<S: Simd>(
    simulator: &Simulator<S>,
    meter: &mut Meter<S>,
    over_clip: &[Leverage],
) -> f32 {
    meter.leverage.fill(Leverage::default());
    meter.include(simulator.stage);
    let tracks = (0..over_clip.len()).flat_map(|joint| Part::ALL.map(|part| (joint, part)));
    tracks
        .filter(|&(joint, part)| simulator.scheme.joints[joint].moves(part))
        .map(|(joint, part)| over_clip[joint].furthest[part] / meter.leverage[joint].furthest[part])
        .fold(f32::INFINITY, f32::min)
}

/// The most that one radian moves the skin, among the rotations that decoding rounds.
pub(in crate::clip::encode) fn rounded_lever(scheme: &Scheme, leverage: &[Leverage]) -> f32 {
    let exact = [None, Some(Kind::RotationExact), Some(Kind::RotationRaw)];
    let rounded = scheme
        .joints
        .iter()
        .zip(leverage)
        .filter(|(joint, _)| !exact.contains(&joint.kinds[Part::Rotation]));
    rounded
        .map(|(_, leverage)| leverage.furthest[Part::Rotation])
        .fold(0.0, f32::max)
}
