//! The base that an additive clip goes on top of.

use crate::output::Problems;
use crate::source::{Reader, Units};
use anyhow::{Context, Result, anyhow, ensure};
use boxbone::clip::{Info, pose};
use boxbone::{Transform, import::Animation};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(clap::Args)]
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
    /// That of clip format 1, whose rates were not measured.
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

/// The base's file is read once for each unit that a run's clips have.
pub struct Bases<'a> {
    args: &'a BaseArgs,
    read: Mutex<Vec<((Units, Blending), Base)>>,
}

/// The animation, or why it cannot be had.
type Base = Result<Arc<Animation>, String>;

impl<'a> Bases<'a> {
    pub fn new(args: &'a BaseArgs) -> Self {
        Self {
            args,
            read: Mutex::default(),
        }
    }

    /// One base pose for each of `animation`'s samples.
    pub fn poses(
        &self,
        reader: &Reader,
        animation: &Animation,
        units: Units,
        blending: Blending,
    ) -> Result<Vec<Transform>> {
        let (only, count) = (self.args.base_sample, animation.sample_count);
        let Some(path) = &self.args.base else {
            return repeat(animation, only.unwrap_or(0), count);
        };
        let base = self
            .cached(reader, path, units, blending)
            .map_err(|cause| anyhow!("the base: {cause}"))?;
        let poses = || {
            ensure!(base.parents == animation.parents, "it has another skeleton");
            match only {
                Some(sample) => repeat(&base, sample, count),
                None => stretch(&base, count, blending),
            }
        };
        poses().with_context(|| format!("the base: {}", path.display()))
    }

    fn cached(&self, reader: &Reader, path: &Path, units: Units, blending: Blending) -> Base {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, base)) = read.iter().find(|(known, _)| *known == (units, blending)) {
            return base.clone();
        }
        let base = reader.open(path, None).and_then(|source| {
            let index = source.one(self.args.base_animation.as_deref(), "--base-animation");
            let index = index.with_context(|| path.display().to_string())?;
            let mut options = reader.untrimmed(&source, units)?;
            options.between = (blending == Blending::Linear).then_some(f64::INFINITY);
            Ok(source.file.sample(index, &options)?)
        });
        let base = base.map(Arc::new).map_err(|error| format!("{error:#}"));
        read.push(((units, blending), base.clone()));
        base
    }
}

/// `sample` counts at the rate that the file has, unless the user had that raised.
fn repeat(base: &Animation, sample: usize, count: usize) -> Result<Vec<Transform>> {
    let factor = match base.between {
        Some(_) => 1,
        None => (base.sample_rate / base.starting_rate).round().max(1.0) as usize,
    };
    let last = (base.sample_count - 1) / factor;
    ensure!(
        sample <= last,
        "--base-sample is {sample}, but the last sample is {last}"
    );
    Ok(base.pose(sample * factor).repeat(count))
}

fn stretch(base: &Animation, count: usize, blending: Blending) -> Result<Vec<Transform>> {
    let mut poses = Vec::with_capacity(count * base.joint_count());
    for sample in 0..count {
        let position = sample as f64 * (base.sample_count - 1) as f64 / (count - 1).max(1) as f64;
        let (before, alpha, start) = (position as usize, position.fract(), poses.len());
        poses.extend_from_slice(base.pose(before));
        let pose = &mut poses[start..];
        match blending {
            _ if alpha == 0.0 => {}
            Blending::Steady => pose.copy_from_slice(&base.pose_after(before, alpha)),
            Blending::Linear => pose::blend(pose, base.pose(before + 1), alpha as f32)?,
        }
    }
    Ok(poses)
}
