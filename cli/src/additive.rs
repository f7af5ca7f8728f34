//! The base that an additive clip goes on top of.

use crate::length::Length;
use crate::source::ReadArgs;
use anyhow::{Context, Result, ensure};
use boxbone::{Transform, clip::pose, import::Animation};
use std::path::PathBuf;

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
    pub base_sample: Option<usize>,
}

impl BaseArgs {
    /// One base pose for each of `animation`'s samples, in `unit`.
    pub fn poses(
        &self,
        animation: &Animation,
        read: ReadArgs,
        unit: Length,
    ) -> Result<Vec<Transform>> {
        let Some(path) = &self.base else {
            return stretch(
                animation,
                self.base_sample.or(Some(0)),
                animation.sample_count,
            );
        };
        let source = read.read(path, None, Some(unit)).context("the base")?;
        let poses = source
            .one(self.base_animation.as_deref(), "--base-animation")
            .and_then(|base| {
                ensure!(base.parents == animation.parents, "it has another skeleton");
                stretch(base, self.base_sample, animation.sample_count)
            });
        poses.with_context(|| format!("the base: {}", path.display()))
    }
}

fn stretch(base: &Animation, only: Option<usize>, count: usize) -> Result<Vec<Transform>> {
    let last = base.sample_count - 1;
    if let Some(sample) = only {
        ensure!(
            sample <= last,
            "--base-sample is {sample}, but the last sample is {last}"
        );
        return Ok(base.pose(sample).repeat(count));
    }
    let mut poses = Vec::with_capacity(count * base.joint_count());
    for sample in 0..count {
        let position = sample as f64 * last as f64 / (count - 1).max(1) as f64;
        let (before, start) = (position as usize, poses.len());
        poses.extend_from_slice(base.pose(before));
        if position.fract() > 0.0 {
            pose::blend(
                &mut poses[start..],
                base.pose(before + 1),
                position.fract() as f32,
            )?;
        }
    }
    Ok(poses)
}
