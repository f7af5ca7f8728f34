//! Quantising the joints' channels, segment by segment.

use super::search::find_scale;
use crate::Buffer;
use crate::clip::encode::caution::{Caution, Stop};
use crate::clip::encode::classify::Plan;
use crate::clip::encode::progress::{Phase, Progress};
use crate::clip::encode::source::{Meter, Reach, blocks_of};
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
    reach: &[Reach],
    caution: &Caution,
    report: &mut Report,
    progress: &mut Progress,
) -> Result<Buffer<u8>, Stop> {
    let job = simulator.stage.job;
    if simulator.channels.count() == 0 {
        return Ok(Buffer::new(job.allocator));
    }
    let limit = caution.limit(rounded_lever(simulator.plan, reach));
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
            .map_or(1.0, |meter| shorter_reach(simulator, meter, reach));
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

/// A first guess at the staged segment's scale. The steps suit the longest reach in the whole clip,
/// so they can grow by the smallest ratio of that to the reach in this segment.
fn shorter_reach<S: Simd>(
    simulator: &Simulator<S>,
    meter: &mut Meter<S>,
    over_clip: &[Reach],
) -> f32 {
    meter.reach.fill(Reach::default());
    meter.include(simulator.stage);
    let tracks = (0..over_clip.len()).flat_map(|joint| Part::ALL.map(|part| (joint, part)));
    tracks
        .filter(|&(joint, part)| simulator.plan.joints[joint].moves(part))
        .map(|(joint, part)| over_clip[joint].furthest[part] / meter.reach[joint].furthest[part])
        .fold(f32::INFINITY, f32::min)
}

/// The most that one radian moves the skin, among the rotations that decoding rounds.
pub(in crate::clip::encode) fn rounded_lever(plan: &Plan, reach: &[Reach]) -> f32 {
    let exact = [None, Some(Kind::RotationExact), Some(Kind::RotationRaw)];
    let rounded = plan
        .joints
        .iter()
        .zip(reach)
        .filter(|(joint, _)| !exact.contains(&joint.kinds[Part::Rotation]));
    rounded
        .map(|(_, reach)| reach.furthest[Part::Rotation])
        .fold(0.0, f32::max)
}
