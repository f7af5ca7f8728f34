//! Every sample of a clip, in metres, with whatever the source has to add.

use super::Args;
use crate::stored;
use anyhow::{Context, Result, ensure};
use boxbone::clip::{Clip, Names, pose};
use boxbone::import::{Animation, limits};
use boxbone::{Stepped, Transform};
use glam::DQuat;

pub struct Decoded {
    pub name: String,
    pub sample_rate: f64,
    pub sample_count: usize,
    /// In metres.
    pub shell_distance: f32,
    pub joint_names: Vec<String>,
    /// A forest.
    pub parents: Vec<i32>,
    pub stepped: Vec<Stepped>,
    pub poses: Vec<Transform>,
    pub scalar_names: Vec<String>,
    pub stepped_scalars: Vec<bool>,
    pub scalars: Vec<f32>,
}

pub fn read(args: &Args) -> Result<Decoded> {
    let bytes = stored::read(&args.clip)?;
    let clip = stored::open(&bytes, None)?;
    let (info, unit) = (clip.info(), stored::unit(&clip));
    ensure!(stored::raw_bytes(&clip) > 0, "the clip is empty");
    ensure!(
        stored::raw_bytes(&clip) <= limits::MAX_RESULT_BYTES,
        "its samples are over the limit of {} bytes",
        limits::MAX_RESULT_BYTES
    );
    let read = args.read.assuming(unit);
    let source = args
        .source
        .as_ref()
        .map(|path| read.read(path, Some(info.sample_rate), Some(unit)));
    let source = source.transpose()?;
    let original = source.as_ref().map(|source| {
        // Only an additive base differs between the animations of one file.
        if source.animations.len() == 1 || info.additive.is_none() {
            return Ok(&source.animations[0]);
        }
        source
            .one(args.animation.as_deref().or(clip.name()), "--animation")
            .context("the source")
    });
    let original = original.transpose()?;
    ensure!(
        original.is_none_or(|original| fits(&clip, original)),
        "the source has other joints or scalar tracks"
    );
    let needing = |what: &str| {
        original.with_context(|| format!("the clip does not hold its {what}; give --source"))
    };

    let parents = match clip.parents() {
        Some(parents) => parents.collect(),
        None if info.joint_count == 0 => Vec::new(),
        None => needing("parents")?.parents.clone(),
    };
    // This refuses parents that are out of range or form a loop.
    pose::to_object_transforms(&mut vec![Transform::IDENTITY; info.joint_count], &parents)?;

    let rest_pose = info
        .needs_rest_pose
        .then(|| needing("rest pose"))
        .transpose()?;
    let clip = stored::open(&bytes, rest_pose.map(|original| &original.rest_pose[..]))?;
    let mut poses = vec![Transform::IDENTITY; info.sample_count * info.joint_count];
    clip.decode_samples(0, info.sample_count, &mut poses)?;
    if let Some(mode) = info.additive {
        let mut base = args.base.poses(needing("additive base")?, read, unit)?;
        ensure!(
            base.len() == poses.len(),
            "the source has another number of samples"
        );
        pose::apply_additive(&mut base, &poses, mode)?;
        poses = base;
    }
    poses
        .iter_mut()
        .for_each(|transform| conform(transform, unit.meters));
    let mut scalars = vec![0.0; info.sample_count * info.scalar_count];
    clip.decode_scalar_samples(0, info.sample_count, &mut scalars)?;
    let mut values = poses
        .iter()
        .flat_map(Transform::to_array)
        .chain(scalars.iter().copied());
    ensure!(
        values.all(f32::is_finite),
        "it decodes to values that are not finite"
    );

    let stem = args.clip.file_stem().unwrap_or_default().to_string_lossy();
    Ok(Decoded {
        name: clip.name().unwrap_or(&stem).to_owned(),
        sample_rate: info.sample_rate,
        sample_count: info.sample_count,
        shell_distance: unit.times(info.shell_distance.into()).meters as f32,
        joint_names: names(
            clip.joint_names(),
            original.map(|a| &a.joint_names),
            "joint_",
            info.joint_count,
        ),
        parents,
        stepped: clip.stepped().collect(),
        poses,
        scalar_names: names(
            clip.scalar_names(),
            original.map(|a| &a.scalar_names),
            "",
            info.scalar_count,
        ),
        stepped_scalars: clip.stepped_scalars().collect(),
        scalars,
    })
}

fn fits(clip: &Clip, animation: &Animation) -> bool {
    let info = clip.info();
    (info.joint_count, info.scalar_count) == (animation.joint_count(), animation.scalar_names.len())
}

fn names(
    stored: Option<Names>,
    source: Option<&Vec<String>>,
    prefix: &str,
    count: usize,
) -> Vec<String> {
    let stored = stored.map(|names| names.map(str::to_owned).collect());
    let numbered = || (0..count).map(|index| format!("{prefix}{index}")).collect();
    stored.or_else(|| source.cloned()).unwrap_or_else(numbered)
}

/// glTF wants metres and unit quaternions. A track stored in full may have any length.
fn conform(transform: &mut Transform, meters_per_unit: f64) {
    /// Rounding leaves a unit quaternion this close, and normalising it again would only add error.
    const ROUNDING: f64 = 1e-6;
    let rotation = DQuat::from_array(transform.rotation.map(f64::from));
    if (rotation.length() - 1.0).abs() > ROUNDING {
        transform.rotation = rotation.normalize().as_quat().to_array();
    }
    transform.rotation = transform.rotation.map(|part| part.clamp(-1.0, 1.0));
    transform.translation = transform
        .translation
        .map(|part| (f64::from(part) * meters_per_unit) as f32);
}
