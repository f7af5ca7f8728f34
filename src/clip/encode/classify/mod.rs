//! Deciding how each track is stored: not at all, as a constant, as channels, or in full.

mod basis;
mod explain;
mod extent;
mod rotations;
mod scheme;
mod vectors;

pub(super) use explain::explain_raw_tracks;
pub(super) use rotations::{RADIANS_PER_PARAMETER, short_parameter};
pub(super) use scheme::{JointScheme, Scheme};

use super::caution::Caution;
use super::channels::{Channels, Clamping};
use super::job::Job;
use super::progress::{Phase, Progress};
use super::source::Leverage;
use crate::clip::format::{ByPart, Kind, Part};
use crate::clip::math::algebra::Vec3;
use crate::simd::Simd;
use crate::{Buffer, Error};
use rotations::RotationTrack;

/// From this many samples on, float references pay for themselves by finding more hinges.
const WIDE_REFERENCES_FROM: usize = 400;

/// Returns the scheme, and the values of the moving tracks' channels, in their stored order.
#[inline(never)]
pub(super) fn classify<S: Simd>(
    simd: S,
    job: &Job,
    leverage: &[Leverage],
    caution: &Caution,
    progress: &mut Progress,
) -> Result<(Scheme, Channels), Error> {
    let wide_references = job.samples() >= WIDE_REFERENCES_FROM;
    let mut rotation = RotationTrack::new(simd, job)?;
    let mut joints = Buffer::with_capacity(job.allocator, job.joints())?;
    for (joint, leverage) in leverage.iter().enumerate() {
        progress.count(Phase::Tracks, joint, job.joints())?;
        let mut scheme = JointScheme {
            kinds: ByPart::default(),
            value: job.default_transform(joint),
            reference: Vec3([0.0; 3]),
            basis: Vec3([0.0; 3]),
            first_channels: ByPart::default(),
            verbatim: leverage.is_infinite(),
            hides: false,
        };
        rotation.classify(
            joint,
            leverage.furthest[Part::Rotation],
            caution,
            wide_references,
            &mut scheme,
        );
        vectors::classify(simd, job, joint, leverage, caution, &mut scheme);
        joints.push_reserved(scheme);
    }
    let shorts = vectors::shorten_translations(&mut joints, leverage, caution);
    let channel_exponent = vectors::channel_exponent(&joints, leverage);
    let channel_count = number_channels(&mut joints);
    let scheme = Scheme {
        joints,
        wide_references,
        shorts,
        channel_exponent,
    };

    let mut channels = Channels::new(job, channel_count, Clamping::Allowed)?;
    for (joint, tracks) in scheme.joints.iter().enumerate() {
        rotation.fill_channels(joint, tracks, &mut channels);
        vectors::fill_channels(simd, job, &scheme, joint, &mut channels);
    }
    Ok((scheme, channels))
}

/// Gives each moving track its place among the channels, and returns how many those are.
fn number_channels(joints: &mut [JointScheme]) -> usize {
    let mut next = 0;
    for kind in Kind::ANIMATED {
        for joint in joints
            .iter_mut()
            .filter(|joint| joint.kinds[kind.part()] == Some(kind))
        {
            joint.first_channels[kind.part()] = next;
            next += kind.channels();
        }
    }
    next
}
