//! Every sample of a clip, in glTF's unit and axes, with whatever the source has to add.

use super::Args;
use super::composition;
use crate::additive::{Bases, Blending};
use crate::output::Problems;
use crate::source::Reader;
use crate::stored::{self, Stored};
use anyhow::{Context, Result, ensure};
use boxbone::clip::{Axes, Clip, Looping, Names, pose};
use boxbone::import::{Animation, Options, limits};
use boxbone::{Stepped, Transform};
use glam::{DMat3, DQuat, DVec3, Mat3, Vec3};
use std::path::Path;

pub struct Decoded {
    pub name: String,
    pub sample_rate: f64,
    /// A wrapped clip has the start of its next loop at the end.
    pub sample_count: usize,
    /// In metres.
    pub shell_distance: f32,
    pub joint_names: Vec<String>,
    /// A forest.
    pub parents: Vec<i32>,
    pub stepped: Vec<Stepped>,
    pub poses: Vec<Transform>,
    /// Laid out as `poses` are, without a repeated sample: the tracks that hold until the next.
    pub held: Vec<Stepped>,
    pub scalar_names: Vec<String>,
    pub stepped_scalars: Vec<bool>,
    pub scalars: Vec<f32>,
    /// The same for `scalars`.
    pub held_scalars: Vec<bool>,
}

pub fn check_size(raw_bytes: usize) -> Result<()> {
    ensure!(
        raw_bytes <= limits::MAX_RESULT_BYTES,
        "its samples are over the limit of {} bytes",
        limits::MAX_RESULT_BYTES
    );
    Ok(())
}

pub fn read(args: &Args, stored: &Stored, problems: &mut Problems) -> Result<Decoded> {
    let (clip, is_alone) = (stored.open(None)?, stored.pack.is_none());
    let (info, unit) = (clip.info(), stored::unit(&clip));
    ensure!(stored::raw_bytes(&clip) > 0, "the clip is empty");
    check_size(stored::raw_bytes(&clip))?;
    let reader = Reader::new(&args.read)?;
    let original = args
        .source
        .as_ref()
        .filter(|_| is_alone || info.additive.is_some())
        .map(|path| original(args, &reader, path, stored));
    let (original, options) = original.transpose()?.unzip();
    let original = original.as_ref();
    if is_alone {
        warn_of_unused_files(args, &clip, problems);
    }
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

    let resting = (info.needs_rest_pose && is_alone).then(|| needing("rest pose"));
    let clip = stored.open(resting.transpose()?)?;
    let mut poses = vec![Transform::IDENTITY; info.sample_count * info.joint_count];
    clip.decode_samples(0, info.sample_count, &mut poses)?;
    let mut scalars = vec![0.0; info.sample_count * info.scalar_count];
    clip.decode_scalar_samples(0, info.sample_count, &mut scalars)?;
    if let Some(mode) = info.additive {
        let mut base = Bases::new(&args.base).under(
            &reader,
            needing("additive base")?,
            &options.unwrap_or_default(),
            reader.units_for_stored(unit),
            Blending::of(&info),
        )?;
        ensure!(
            base.poses.len() == poses.len(),
            "the source has another number of samples"
        );
        pose::apply_additive(&mut base.poses, &poses, mode)?;
        poses = base.poses;
        scalars
            .iter_mut()
            .zip(base.scalars)
            .for_each(|(value, base)| *value += base);
    }
    let warning = composition::warning(&clip, &poses, &parents);
    warning
        .iter()
        .for_each(|it| problems.warn(&stored.path, it));
    let mut sample_count = info.sample_count;
    if info.looping == Looping::Wrap {
        poses.extend_from_within(..info.joint_count);
        clip.add_loop_travel(&mut poses[sample_count * info.joint_count..]);
        scalars.extend_from_within(..info.scalar_count);
        sample_count += 1;
    }
    for (transform, &parent) in poses.iter_mut().zip(parents.iter().cycle()) {
        conform(transform, unit.meters, info.axes.filter(|_| parent < 0));
    }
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
        sample_count,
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
        held: Vec::from_iter((0..info.sample_count).flat_map(|at| clip.held(at))),
        scalar_names: names(
            clip.scalar_names(),
            original.map(|a| &a.scalar_names),
            "",
            info.scalar_count,
        ),
        stepped_scalars: clip.stepped_scalars().collect(),
        scalars,
        held_scalars: Vec::from_iter((0..info.sample_count).flat_map(|at| clip.held_scalars(at))),
    })
}

/// The source's animation, as it was when the clip was made, and the options that give it.
fn original(
    args: &Args,
    reader: &Reader,
    path: &Path,
    stored: &Stored,
) -> Result<(Animation, Options)> {
    let clip = &stored.open(None)?;
    let info = clip.info();
    let source = reader.open(path, Some(info.sample_rate))?;
    let units = reader.units_for_stored(stored::unit(clip));
    // Only an additive base differs between the animations of one file.
    if info.additive.is_none() {
        let options = reader.untrimmed(&source, units)?;
        return Ok((source.tracks(0, &options)?, options));
    }
    let chosen = args.animation.as_deref().filter(|_| stored.pack.is_none());
    let wanted = chosen.or(clip.name());
    let index = source.one(wanted.filter(|_| source.names.len() > 1), "--animation");
    let index = index.context("the source")?;
    let options = stored.map_sources(reader.options(&source, units)?);
    let samplings = source.samplings(index, &options, &info);
    let options = samplings.context("the source")?.swap_remove(0);
    Ok((source.resample(index, &options, &info)?, options))
}

fn warn_of_unused_files(args: &Args, clip: &Clip, problems: &mut Problems) {
    let info = clip.info();
    let has_joints =
        info.joint_count == 0 || (clip.parents().is_some() && clip.joint_names().is_some());
    let has_scalars = info.scalar_count == 0 || clip.scalar_names().is_some();
    let is_whole = has_joints && has_scalars && !info.needs_rest_pose && info.additive.is_none();
    if let Some(path) = args.source.as_ref().filter(|_| is_whole) {
        problems.warn(
            path,
            "the source is not used, since the clip leaves nothing out",
        );
    }
    if let Some(path) = args
        .read
        .skeleton
        .as_ref()
        .filter(|_| args.source.is_none())
    {
        problems.warn(path, "the skeleton is only used with --source");
    }
    if info.additive.is_none() {
        args.base.warn_unused(problems);
    }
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

/// glTF wants metres, y up and unit quaternions. A track stored in full may have any length. `axes`
/// are given for a root.
fn conform(transform: &mut Transform, meters_per_unit: f64, axes: Option<Axes>) {
    /// Rounding leaves a unit quaternion this close, and normalising it again would only add error.
    const ROUNDING: f64 = 1e-6;
    if let Some(axes) = axes.filter(|&axes| axes != Axes::Y_UP) {
        turn_root(
            transform,
            Mat3::from_cols_array_2d(&axes.matrix_to(Axes::Y_UP)),
        );
    }
    let rotation = DQuat::from_array(transform.rotation.map(f64::from));
    if (rotation.length() - 1.0).abs() > ROUNDING {
        transform.rotation = rotation.normalize().as_quat().to_array();
    }
    transform.rotation = transform.rotation.map(|part| part.clamp(-1.0, 1.0));
    transform.translation = transform
        .translation
        .map(|part| (f64::from(part) * meters_per_unit) as f32);
}

/// Puts `matrix` before a transform. If it mirrors, the x scale takes that.
fn turn_root(root: &mut Transform, matrix: Mat3) {
    let sign = matrix.determinant().signum();
    let turn = matrix.as_dmat3() * DMat3::from_diagonal(DVec3::new(sign.into(), 1.0, 1.0));
    let [x, y, z, w] = root.rotation;
    let mirrored = DQuat::from_array([x, y * sign, z * sign, w].map(f64::from));
    root.rotation = (DQuat::from_mat3(&turn) * mirrored).as_quat().to_array();
    root.translation = (matrix * Vec3::from(root.translation)).into();
    root.scale[0] *= sign;
}
