//! Phase 2: finding each segment's scale.

use super::caution::{Setback, Stop};
use super::curves::Curves;
use super::progress::{Phase, Progress};
use super::reach::{Meter, Reach};
use super::simulate::Simulator;
use super::stage::blocks_of;
use super::stream::StreamWriter;
use super::{Estimate, Report};
use crate::Buffer;
use crate::clip::format::codes::SCALE;
use crate::simd::Simd;

/// Scale codes in a factor of two.
const OCTAVE: i32 = 16;
/// A segment's worst error is partly luck, so the scan starts this many codes above the scale that
/// should just pass.
const LUCK: i32 = 3;
/// The scan goes down one code at a time for this long, and then by [`LONG_STRIDE`].
const PATIENCE: i32 = 12;
const LONG_STRIDE: i32 = 4;

pub(super) struct Found {
    pub code: u8,
    /// The error at the first guess.
    pub starting_error: f32,
}

/// Finds a coarse scale at which `measure` is within `limit`, and leaves that as the last measured.
///
/// `measure` takes a scale, and an error past which it may stop and return early.
pub(super) fn find_scale(
    guess: f32,
    limit: f32,
    measure: &mut dyn FnMut(f32, f32) -> f32,
) -> Result<Found, Stop> {
    let mut code = i32::from(SCALE.at_most(guess));
    let mut error = measure(SCALE.value(code as u8), f32::INFINITY);
    let starting_error = error;
    // Error follows the scale only until channels run out of bits, so move one bit at a time.
    let (mut passing, mut direction) = (-1, 0);
    let expected = loop {
        if error <= limit {
            passing = passing.max(code);
        }
        let jump = (i32::from(SCALE.at_most(SCALE.value(code as u8) * limit / error)) - code)
            .clamp(-OCTAVE, OCTAVE);
        if jump.abs() < OCTAVE || jump == -direction {
            break code + jump;
        }
        (code, direction) = (code + jump, jump);
        error = measure(SCALE.value(code as u8), f32::INFINITY);
    };

    let (mut measured, start) = (code, (expected + LUCK).min(u8::MAX.into()));
    code = start;
    while code > passing {
        if code != measured {
            measured = code;
            if measure(SCALE.value(code as u8), limit) <= limit {
                passing = code;
            }
        }
        code -= if start - code < PATIENCE {
            1
        } else {
            LONG_STRIDE
        };
    }
    let code = u8::try_from(passing).map_err(|_| Stop::Retry(Setback::Segment))?;
    if measured != passing {
        measure(SCALE.value(code), f32::INFINITY);
    }
    Ok(Found {
        code,
        starting_error,
    })
}

/// Returns the joints' stream.
pub(super) fn encode_joints<S: Simd>(
    simulator: &mut Simulator<S>,
    curves: &Curves,
    reach: &[Reach],
    limit: f32,
    report: &mut Report,
    progress: &mut Progress,
) -> Result<Buffer<u8>, Stop> {
    let job = simulator.stage.job;
    if simulator.channels.count() == 0 {
        return Ok(Buffer::new(job.allocator));
    }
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
        let found = find_scale(guess, limit, &mut |scale, give_up| {
            simulator.run(Some(scale), give_up)
        });
        report.evaluations += simulator.evaluations;
        let found = found?;
        report.starting_ratio = report.starting_ratio.max(found.starting_error.into());
        writer.segment(found.code, &simulator.strips)?;
    }
    Ok(writer.finish())
}

/// How much coarser than the clip's steps the staged segment's own furthest descendants allow.
fn shorter_reach<S: Simd>(
    simulator: &Simulator<S>,
    meter: &mut Meter<S>,
    over_clip: &[Reach],
) -> f32 {
    meter.reach.fill(Reach::default());
    meter.include(simulator.stage);
    let tracks = (0..over_clip.len()).flat_map(|joint| [(joint, 0), (joint, 1), (joint, 2)]);
    tracks
        .filter(|&(joint, part)| !simulator.plan.joints[joint].channels(part).is_empty())
        .map(|(joint, part)| over_clip[joint].furthest[part] / meter.reach[joint].furthest[part])
        .fold(f32::INFINITY, f32::min)
}
