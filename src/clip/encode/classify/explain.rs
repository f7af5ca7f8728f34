//! Finding the joint and the sample that force tracks to be stored in full.

use super::scheme::{JointScheme, Scheme};
use crate::clip::encode::SizeWarning;
use crate::clip::encode::source::{Stage, blocks_of, largest_factor, longest_column, samples_of};
use crate::clip::format::{Kind, Part};
use crate::simd::Simd;

/// A track is stored in full when a bone or a shell at or below its joint is too many precisions
/// long. So this blames the longest one, counted in its own joint's precision, among the joints
/// that have such a track or hang under one.
pub(in crate::clip::encode) fn explain_raw_tracks<S: Simd>(
    stage: &mut Stage<S>,
    scheme: &Scheme,
) -> Result<Option<SizeWarning>, crate::Error> {
    let job = stage.job;
    let tracks = scheme.joints.iter().map(forced_tracks).sum();
    if tracks == 0 {
        return Ok(None);
    }
    let mut suspects = job.filled(job.joints() + 1, false)?;
    for &joint in job.order.iter() {
        suspects[joint] = suspects[stage.parent(joint)] || forced_tracks(&scheme.joints[joint]) > 0;
    }
    let (mut longest, mut culprit) = (0.0, (0, 0));
    for segment in 0..job.segments() {
        stage.load(blocks_of(segment));
        for (half, block) in blocks_of(segment).into_iter().enumerate() {
            for joint in (0..job.joints()).filter(|&joint| suspects[joint]) {
                let lengths = lengths(stage, joint, half).into_iter();
                for (length, sample) in lengths.zip(samples_of(job, block)) {
                    let length = f64::from(length) / f64::from(job.given_precision(joint));
                    if length > longest {
                        (longest, culprit) = (length, (joint, sample));
                    }
                }
            }
        }
    }
    Ok(Some(SizeWarning {
        tracks,
        joint: culprit.0,
        sample: culprit.1,
    }))
}

/// How many of a joint's tracks are stored in full for want of precision.
fn forced_tracks(joint: &JointScheme) -> usize {
    let is = |kind: Kind| joint.kinds[kind.part()] == Some(kind);
    let scale = joint.kinds[Part::Scale] == Some(Kind::ScaleRaw) && !joint.hides;
    usize::from(is(Kind::RotationRaw)) + usize::from(is(Kind::TranslationRaw)) + usize::from(scale)
}

/// The longer of a joint's bone and its shell, in object space, over one block.
fn lengths<S: Simd>(stage: &Stage<S>, joint: usize, half: usize) -> [f32; 8] {
    stage.simd.enter(
        #[inline(always)]
        || {
            let local = stage.local(joint, half);
            let shell = largest_factor::<S>(local.scale) * stage.job.radius(joint);
            let gain = longest_column::<S>(stage.axes(stage.parent(joint), half));
            (largest_factor::<S>(local.translation).max(shell) * gain).to_array()
        },
    )
}
