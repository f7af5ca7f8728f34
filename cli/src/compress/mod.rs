//! `boxbone compress`.

mod patterns;
mod settings;
mod unit_check;

use crate::additive::BaseArgs;
use crate::discover::{self, CLIP_ENDINGS, Found, SOURCE_ENDINGS, has_ending};
use crate::length::{Length, parse_positive};
use crate::output::{Existing, Problems, write_file};
use crate::report::{self, ResultArgs};
use crate::source::{ReadArgs, Source};
use crate::summary::Summary;
use crate::{naming, stored, subject::Subject};
use anyhow::{Context, Result, ensure};
use clap::error::ErrorKind;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use settings::Settings;
use std::{fs, num::NonZeroUsize, path::Path, path::PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// .bvh, .gltf and .glb files, or folders to search for them
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The folder for the clips, or FILE.bxb for a single clip
    #[arg(short, long, value_name = "PATH", default_value = ".")]
    output: PathBuf,
    /// Take only the animations with this name or index. May be repeated
    #[arg(long, value_name = "NAME")]
    animation: Vec<String>,
    /// Samples a second [default: the file's own rate, or else 30]
    #[arg(long, value_name = "HZ", value_parser = parse_positive)]
    rate: Option<f64>,
    #[command(flatten)]
    read: ReadArgs,
    /// Convert the clips' lengths to this unit [default: the source's unit]
    #[arg(long, value_name = "LENGTH", value_parser = Length::parse_unit)]
    output_unit: Option<Length>,
    /// The number of threads [default: one for each processor]
    #[arg(short, long, value_name = "COUNT")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    base: BaseArgs,
}

/// What came of one source file, or of all.
#[derive(Default)]
struct Outcome {
    summaries: Vec<Summary>,
    problems: Problems,
    has_biovision: bool,
}

pub fn run(args: &Args) -> Result<bool> {
    args.check_usage();
    let mut all = Outcome::default();
    let files = discover::files(&args.sources, SOURCE_ENDINGS, &mut all.problems);
    // The time that a file takes goes roughly with its size.
    let weights = Vec::from_iter(
        files
            .iter()
            .map(|file| fs::metadata(&file.path).map_or(0, |about| about.len())),
    );
    let style = ProgressStyle::with_template("compressing {wide_bar} {percent:>3}%  {elapsed}")?;
    let bar = ProgressBar::new(weights.iter().sum()).with_style(style);
    bar.tick();

    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(args.jobs.map_or(0, NonZeroUsize::get));
    let work = files
        .par_iter()
        .zip(naming::stems(&files))
        .zip(weights)
        .with_max_len(1);
    let work = work.map(|((file, stem), weight)| compress_file(args, file, &stem, &bar, weight));
    let outcomes: Vec<Outcome> = threads.build()?.install(|| work.collect());
    bar.finish_and_clear();

    for outcome in outcomes {
        all.summaries.extend(outcome.summaries);
        all.problems.append(outcome.problems);
        all.has_biovision |= outcome.has_biovision;
    }
    args.results
        .finish(&all.summaries, &args.notes(&all), all.problems)
}

impl Args {
    fn names_one_clip(&self) -> bool {
        has_ending(&self.output, CLIP_ENDINGS) && !self.output.is_dir()
    }

    /// What the parser cannot express. Exits as it would.
    fn check_usage(&self) {
        let has_base = self.base.base.is_some() || self.base.base_sample.is_some();
        let is_one_file = self.sources.len() == 1 && !self.sources[0].is_dir();
        let fault = if has_base && self.settings.additive.is_none() {
            "a base is only used with --additive\n"
        } else if self.names_one_clip() && !is_one_file {
            "--output names one clip, so it needs one source file; name a folder instead\n"
        } else {
            return;
        };
        clap::Error::raw(ErrorKind::ArgumentConflict, fault).exit()
    }

    fn notes(&self, all: &Outcome) -> String {
        let Settings {
            precision, shell, ..
        } = self.settings;
        let unit = match self.read.unit {
            _ if !all.has_biovision => String::new(),
            Some(unit) => format!("; BVH unit {}", unit.unit_name()),
            None => format!(
                "; BVH unit {} (assumed; set it with --unit)",
                Length::CENTIMETER.unit_name()
            ),
        };
        if all.summaries.is_empty() {
            String::new()
        } else {
            format!("precision {precision} at a shell of {shell}{unit}\n")
        }
    }

    /// The indices of the animations to compress.
    fn choose(&self, source: &Source) -> Result<Vec<usize>> {
        let named = Vec::from_iter(
            self.animation
                .iter()
                .flat_map(|wanted| source.select(wanted)),
        );
        let all = 0..source.animations.len();
        let chosen =
            Vec::from_iter(all.filter(|index| self.animation.is_empty() || named.contains(index)));
        ensure!(
            !chosen.is_empty(),
            "it has no animation among {:?}",
            self.animation
        );
        ensure!(
            chosen.len() == 1 || !self.names_one_clip(),
            "--output names one clip, but there are {} animations; name a folder, or choose one \
             with --animation",
            chosen.len()
        );
        Ok(chosen)
    }
}

fn compress_file(
    args: &Args,
    file: &Found,
    stem: &Path,
    bar: &ProgressBar,
    weight: u64,
) -> Outcome {
    let mut outcome = Outcome::default();
    let read = args.read.read(&file.path, args.rate, args.output_unit);
    let read = read.and_then(|source| Ok((args.choose(&source)?, source)));
    let Some((chosen, source)) = outcome.problems.check(&file.path, read) else {
        bar.inc(weight);
        return outcome;
    };
    outcome.has_biovision = !source.is_gltf;
    let absent = args
        .animation
        .iter()
        .filter(|wanted| source.select(wanted).is_empty());
    let absent = absent.map(|wanted| format!("it has no animation {wanted:?}"));
    let unmatched = args.settings.unmatched_patterns(&source.animations[0]);
    for warning in unit_check::doubt(&source)
        .into_iter()
        .chain(absent)
        .chain(unmatched)
    {
        outcome.problems.warn(&file.path, &warning);
    }

    let paths = naming::clip_paths(stem, &source.animations, source.is_gltf);
    let share = weight as f64 / chosen.len() as f64;
    let results = chosen.par_iter().with_max_len(1).map(|&index| {
        let path = match &args.output {
            clip if args.names_one_clip() => clip.clone(),
            here if here == Path::new(".") => paths[index].clone(),
            folder => folder.join(&paths[index]),
        };
        let mut shown = 0;
        let mut advance = |fraction: f64| {
            let reached = shown.max((fraction * share) as u64);
            bar.inc(reached - std::mem::replace(&mut shown, reached));
        };
        let summary = compress_clip(args, &file.path, &source, index, &path, &mut advance);
        advance(1.0);
        summary.with_context(|| source.label(index))
    });
    for result in results.collect::<Vec<_>>() {
        outcome
            .summaries
            .extend(outcome.problems.check(&file.path, result));
    }
    outcome
}

fn compress_clip(
    args: &Args,
    source_path: &Path,
    source: &Source,
    index: usize,
    path: &Path,
    advance: &mut dyn FnMut(f64),
) -> Result<Summary> {
    let animation = &source.animations[index];
    let subject = Subject::new(
        animation,
        args.settings.additive,
        &args.base,
        args.read,
        source.unit,
    )?;
    let compressed = args.settings.compress(&subject, source.unit, advance)?;
    let clip = stored::open(&compressed.bytes, Some(&animation.rest_pose))?;
    let mut summary = Summary::new(path, &clip, source_path, animation, compressed.report.error);
    summary.encoding = Some(compressed.report);
    if args.results.wants_report() {
        summary.page = report::clip_page(&summary, &clip, &subject)?;
    }
    write_file(path, &compressed.bytes, Existing::Replace)?;
    Ok(summary)
}
