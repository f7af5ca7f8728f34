//! `boxbone verify`.

use crate::additive::BaseArgs;
use crate::discover::{self, CLIP_ENDINGS, Found, SOURCE_ENDINGS};
use crate::output::Problems;
use crate::report::{self, ResultArgs};
use crate::source::{ReadArgs, Source};
use crate::summary::Summary;
use crate::{naming, stored, subject::Subject};
use anyhow::{Context, Result, anyhow, bail, ensure};
use boxbone::clip::{self, Clip};
use boxbone::import::Animation;
use rayon::prelude::*;
use std::{collections::HashMap, path::Path, path::PathBuf, slice};

#[derive(clap::Args)]
pub struct Args {
    /// .bxb files, or folders of them
    #[arg(required = true, value_name = "CLIP")]
    clips: Vec<PathBuf>,
    /// The file that they were made from, or the folder that was given to `compress`
    source: PathBuf,
    /// The source's animation, by name or index [default: the one that the clip names]
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    base: BaseArgs,
}

pub fn run(args: &Args) -> Result<bool> {
    let mut problems = Problems::default();
    let clips = discover::files(&args.clips, CLIP_ENDINGS, &mut problems);
    let pairs = pair_with_sources(clips, &args.source, &mut problems);
    let groups = pairs.par_chunk_by(|(_, a), (_, b)| a == b);
    let results: Vec<Result<Summary>> = groups
        .flat_map_iter(|group| {
            let mut last_read = None;
            group
                .iter()
                .map(move |(clip, source)| verify(args, clip, source, &mut last_read))
        })
        .collect();

    let mut summaries = Vec::new();
    for ((clip, _), result) in pairs.iter().zip(results) {
        let Some(summary) = problems.check(clip, result) else {
            continue;
        };
        if !summary.error.within_precision() {
            let (share, source) = (summary.share_of_precision(), summary.source.display());
            problems.fail(
                clip,
                &anyhow!("it differs from {source} by {share} of its precision"),
            );
        }
        summaries.push(summary);
    }
    args.results.finish(&summaries, "", problems)
}

/// With a folder of sources, a clip's name leads back to its source.
fn pair_with_sources(
    clips: Vec<Found>,
    source: &PathBuf,
    problems: &mut Problems,
) -> Vec<(PathBuf, PathBuf)> {
    if !source.is_dir() {
        return clips
            .into_iter()
            .map(|clip| (clip.path, source.clone()))
            .collect();
    }
    let sources = discover::files(slice::from_ref(source), SOURCE_ENDINGS, problems);
    let by_stem: HashMap<_, _> = naming::stems(&sources).into_iter().zip(&sources).collect();
    let paired = clips.into_iter().filter_map(|clip| {
        let found = by_stem.get(&naming::stem_of(&clip.relative));
        let found = found.with_context(|| format!("no file in {} is its source", source.display()));
        problems
            .check(&clip.path, found)
            .map(|found| (clip.path, found.path.clone()))
    });
    paired.collect()
}

/// `last_read` saves reading a source again for each of its clips; it holds the rate used too.
fn verify(
    args: &Args,
    path: &Path,
    source_path: &Path,
    last_read: &mut Option<(f64, Source)>,
) -> Result<Summary> {
    let bytes = stored::read(path)?;
    let clip = stored::open(&bytes, None)?;
    let (info, unit) = (clip.info(), stored::unit(&clip));
    let read = args.read.assuming(unit);
    let source = match last_read.take() {
        Some((rate, source)) if rate == info.sample_rate && source.unit == unit => source,
        _ => read.read(source_path, Some(info.sample_rate), Some(unit))?,
    };
    let (_, source) = last_read.insert((info.sample_rate, source));

    // Names may repeat or be missing, and then the closest animation is the clip's.
    let measured = candidates(args, &clip, source).into_iter().map(|index| {
        let animation = &source.animations[index];
        let measure = || -> Result<_> {
            check_shape(&clip, animation)?;
            let clip = stored::open(&bytes, Some(&animation.rest_pose))?;
            let subject = Subject::new(animation, info.additive, &args.base, read, unit)?;
            Ok((
                clip::measure_error(&clip, &subject.raw(), None)?,
                clip,
                subject,
            ))
        };
        measure().with_context(|| format!("{}: {}", source_path.display(), source.label(index)))
    });
    let closest = measured.reduce(|best, next| match (&best, &next) {
        (Ok(a), Ok(b)) if b.0.max_ratio < a.0.max_ratio => next,
        (Err(_), Ok(_)) => next,
        _ => best,
    });
    let Some(closest) = closest else {
        let wanted = args.animation.as_deref().unwrap_or_default();
        bail!("{} has no animation {wanted:?}", source_path.display());
    };
    let (error, clip, subject) = closest?;
    let mut summary = Summary::new(path, &clip, source_path, subject.animation, error);
    if args.results.wants_report() {
        summary.page = report::clip_page(&summary, &clip, &subject)?;
    }
    Ok(summary)
}

fn candidates(args: &Args, clip: &Clip, source: &Source) -> Vec<usize> {
    if let Some(wanted) = &args.animation {
        return source.select(wanted);
    }
    let all = 0..source.animations.len();
    let named = all
        .clone()
        .filter(|&index| Some(&*source.animations[index].name) == clip.name());
    let named: Vec<usize> = named.collect();
    if named.is_empty() {
        all.collect()
    } else {
        named
    }
}

fn check_shape(clip: &Clip, animation: &Animation) -> Result<()> {
    let info = clip.info();
    for (what, in_clip, in_source) in [
        ("joints", info.joint_count, animation.joint_count()),
        (
            "scalar tracks",
            info.scalar_count,
            animation.scalar_names.len(),
        ),
        ("samples", info.sample_count, animation.sample_count),
    ] {
        ensure!(
            in_clip == in_source,
            "it has {in_source} {what}, but the clip has {in_clip}"
        );
    }
    let same_parents = clip
        .parents()
        .is_none_or(|parents| parents.eq(animation.parents.iter().copied()));
    ensure!(
        same_parents,
        "its joints have other parents than the clip's"
    );
    Ok(())
}
