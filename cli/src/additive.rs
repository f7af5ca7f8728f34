//! The base that an additive clip goes on top of.

use crate::output::Problems;
use crate::source::{Reader, Units};
use anyhow::{Context, Result, anyhow, ensure};
use boxbone::Transform;
use boxbone::clip::{Info, pose};
use boxbone::import::{Animation, Options};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Additive clips")]
pub struct BaseArgs {
    /// The file whose animation is the base, stretched to the clip's length [default: the first
    /// sample of the clip's own source]
    #[arg(long, value_name = "FILE")]
    pub base: Option<PathBuf>,
    /// Which of that file's animations, by name or index
    #[arg(long, value_name = "NAME", requires = "base")]
    base_animation: Option<String>,
    /// Use only this sample of the base, counted from 0
    #[arg(long, value_name = "INDEX")]
    base_sample: Option<usize>,
}

impl BaseArgs {
    pub fn is_given(&self) -> bool {
        self.base.is_some() || self.base_sample.is_some()
    }

    /// For a run that met no additive clip.
    pub fn warn_unused(&self, problems: &mut Problems) {
        if let Some(path) = &self.base {
            problems.warn(path, "the base is not used, since no clip is additive");
        }
    }
}

/// How a clip plays between two samples. Its base was stretched in the same way.
#[derive(Clone, Copy, PartialEq)]
pub enum Blending {
    Steady,
    /// That of clip format 1, whose rates were not measured, and whose scalar tracks have no base.
    Linear,
}

impl Blending {
    pub fn of(clip: &Info) -> Self {
        match clip.format_version {
            1 => Self::Linear,
            _ => Self::Steady,
        }
    }
}

/// The base's file is read once for each unit and skeleton that a run's clips have.
pub struct Bases<'a> {
    args: &'a BaseArgs,
    read: Mutex<Vec<(Key, Read)>>,
}

type Key = (Units, Blending, Option<Arc<Animation>>);
/// The animation, or why it cannot be had.
type Read = Result<Arc<Animation>, String>;

impl<'a> Bases<'a> {
    pub fn new(args: &'a BaseArgs) -> Self {
        Self {
            args,
            read: Mutex::default(),
        }
    }

    /// The base of an animation that was read with `options`.
    pub fn under(
        &self,
        reader: &Reader,
        animation: &Animation,
        options: &Options,
        units: Units,
        blending: Blending,
    ) -> Result<Base> {
        let (only, count) = (self.args.base_sample, animation.sample_count);
        let Some(path) = &self.args.base else {
            let positions = repeat(animation, only.unwrap_or(0), count)?;
            return Base::new(animation, animation, &positions, blending);
        };
        let base = self
            .cached(reader, path, (units, blending, options.skeleton.clone()))
            .map_err(|cause| anyhow!("the base: {cause}"))?;
        let sampled = || {
            ensure!(base.parents == animation.parents, "it has another skeleton");
            if let Some((theirs, ours)) = base.axes.zip(animation.axes) {
                ensure!(
                    theirs == ours,
                    "it has {theirs}, but the source has {ours}; give --skeleton"
                );
            }
            let positions = match only {
                Some(sample) => repeat(&base, sample, count)?,
                None => stretch(&base, count),
            };
            Base::new(&base, animation, &positions, blending)
        };
        sampled().with_context(|| format!("the base: {}", path.display()))
    }

    fn cached(&self, reader: &Reader, path: &Path, key: Key) -> Read {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, base)) = read.iter().find(|(known, _)| *known == key) {
            return base.clone();
        }
        let (units, blending, skeleton) = key.clone();
        let base = reader.open(path, None).and_then(|source| {
            let index = source.one(self.args.base_animation.as_deref(), "--base-animation");
            let index = index.with_context(|| path.display().to_string())?;
            let mut options = reader.untrimmed(&source, units)?;
            options.skeleton = skeleton;
            options.between = (blending == Blending::Linear).then_some(f64::INFINITY);
            Ok(source.file.sample(index, &options)?)
        });
        let base = base.map(Arc::new).map_err(|error| format!("{error:#}"));
        read.push((key, base.clone()));
        base
    }
}

/// A pose and the scalar tracks for each of an animation's samples.
#[derive(Default)]
pub struct Base {
    pub poses: Vec<Transform>,
    pub scalars: Vec<f32>,
}

impl Base {
    /// `base` at each of `positions`, which count its samples. A scalar track of `animation` that
    /// it lacks is at rest.
    fn new(
        base: &Animation,
        animation: &Animation,
        positions: &[f64],
        blending: Blending,
    ) -> Result<Self> {
        let (mut all, tracks) = (Self::default(), base.scalar_names.len());
        let by_name = HashMap::<_, _>::from_iter(base.scalar_names.iter().zip(0..tracks));
        let source = |track: usize, name| {
            Some(track)
                .filter(|_| base.scalar_names.get(track) == Some(name))
                .or(by_name.get(name).copied())
        };
        let sources = Vec::from_iter(
            animation
                .scalar_names
                .iter()
                .enumerate()
                .map(|(track, name)| source(track, name)),
        );
        for &position in positions {
            let (before, alpha, start) = (position as usize, position.fract(), all.poses.len());
            all.poses.extend_from_slice(base.pose(before));
            let pose = &mut all.poses[start..];
            match blending {
                _ if alpha == 0.0 => {}
                Blending::Steady => pose.copy_from_slice(&base.pose_after(before, alpha)),
                Blending::Linear => pose::blend(pose, base.pose(before + 1), alpha as f32)?,
            }
            let values = sources.iter().zip(&animation.rest_scalars);
            all.scalars
                .extend(values.map(|(source, &rest)| match (blending, *source) {
                    (Blending::Linear, _) => 0.0,
                    (_, Some(track)) => scalar_at(&base.scalars, tracks, track, position),
                    (_, None) => rest,
                }));
        }
        Ok(all)
    }
}

/// One of the `tracks` in each row, at a position that counts the rows. The last row holds.
pub fn scalar_at(rows: &[f32], tracks: usize, track: usize, position: f64) -> f32 {
    let at = |row: usize| rows[row.min(rows.len() / tracks - 1) * tracks + track];
    let (from, to) = (at(position as usize), at(position as usize + 1));
    from + (to - from) * position.fract() as f32
}

/// `sample` counts at the rate that the file has, unless the user had that raised.
fn repeat(base: &Animation, sample: usize, count: usize) -> Result<Vec<f64>> {
    let factor = match base.between {
        Some(_) => 1,
        None => (base.sample_rate / base.starting_rate).round().max(1.0) as usize,
    };
    let last = (base.sample_count - 1) / factor;
    ensure!(
        sample <= last,
        "--base-sample is {sample}, but the last sample is {last}"
    );
    Ok(vec![(sample * factor) as f64; count])
}

fn stretch(base: &Animation, count: usize) -> Vec<f64> {
    let position =
        |sample| sample as f64 * (base.sample_count - 1) as f64 / (count - 1).max(1) as f64;
    (0..count).map(position).collect()
}
