//! Which tracks hold a sample: the stepped ones always, and others at a cut.

use super::fields::write_bitmap;
use crate::clip::encode::classify::Scheme;
use crate::clip::encode::job::Job;
use crate::clip::format::Kind;
use crate::{Buffer, Error, Stepped};

/// Whether each animated track is among those that `flags` gives for its joint.
fn animated_tracks(
    scheme: &Scheme,
    flags: impl Fn(usize) -> Stepped + Copy,
) -> impl Iterator<Item = bool> {
    Kind::ANIMATED.into_iter().flat_map(move |kind| {
        scheme
            .of_kind(kind)
            .map(move |(joint, _)| flags(joint).contains(kind.part().stepped()))
    })
}

pub(super) fn stepped_tracks(job: &Job, scheme: &Scheme) -> impl Iterator<Item = bool> {
    animated_tracks(scheme, |joint| {
        job.raw.stepped.get(joint).copied().unwrap_or_default()
    })
}

fn held_tracks(job: &Job, scheme: &Scheme, sample: usize) -> impl Iterator<Item = bool> {
    animated_tracks(scheme, move |joint| job.raw.held(sample, joint))
}

fn held_scalars(job: &Job, sample: usize) -> impl Iterator<Item = bool> {
    (0..job.raw.scalar_count).map(move |scalar| job.raw.holds_scalar(sample, scalar))
}

/// The samples at which more tracks hold than the stepped ones.
pub(super) fn cut_samples(job: &Job, scheme: &Scheme) -> Result<Buffer<u32>, Error> {
    let (raw, mut samples) = (&job.raw, Buffer::new(job.allocator));
    if raw.cuts.is_empty() && raw.scalar_cuts.is_empty() {
        return Ok(samples);
    }
    for sample in 0..job.samples() {
        let is_cut = |(scalar, holds): (usize, bool)| {
            holds && raw.stepped_scalars.get(scalar) != Some(&true)
        };
        if held_tracks(job, scheme, sample).ne(stepped_tracks(job, scheme))
            || held_scalars(job, sample).enumerate().any(is_cut)
        {
            samples.push(sample as u32)?;
        }
    }
    Ok(samples)
}

pub(super) fn write_cuts(
    out: &mut Buffer<u8>,
    job: &Job,
    scheme: &Scheme,
    samples: &[u32],
) -> Result<(), Error> {
    for word in [samples.len() as u32].iter().chain(samples) {
        out.extend_from_slice(&word.to_le_bytes())?;
    }
    for &sample in samples {
        write_bitmap(out, held_tracks(job, scheme, sample as usize))?;
        write_bitmap(out, held_scalars(job, sample as usize))?;
    }
    Ok(())
}
