//! `boxbone compress`.

mod markers;
mod patterns;
pub mod recipe;
pub mod settings;
mod unit_check;

use crate::discover::{self, CLIP_ENDINGS, Found, SOURCE_ENDINGS, has_ending};
use crate::naming;
use crate::output::{Existing, Inputs, Problems, Progress, write_file};
use crate::report::ResultArgs;
use crate::summary::Summary;
use anyhow::{Result, anyhow, ensure};
use clap::error::ErrorKind;
use rayon::prelude::*;
use recipe::{Maker, Opened, Order, Recipe};
use std::{fs, num::NonZeroUsize, path::Path, path::PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// .bvh, .gltf, .glb, .vrm, .vrma and .fbx files, or folders to search for them
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The folder for the clips, or FILE.bxb for a single clip
    #[arg(short, long, value_name = "PATH", default_value = ".")]
    output: PathBuf,
    /// The number of threads [default: one for each processor]
    #[arg(short, long, value_name = "COUNT")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    recipe: Recipe,
}

/// What came of one source file, or of all.
#[derive(Default)]
struct Outcome {
    summaries: Vec<Summary>,
    problems: Problems,
    has_biovision: bool,
}

/// What all of a run's files share.
struct Run<'a> {
    args: &'a Args,
    maker: Maker<'a>,
    inputs: Inputs,
    bar: Progress,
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
    let run = Run {
        args,
        maker: Maker::new(&args.recipe)?,
        inputs: Inputs::new(
            files
                .iter()
                .map(|file| &file.path)
                .chain(args.recipe.other_inputs()),
        ),
        bar: Progress::new(weights.iter().sum())?,
    };

    run.maker.reader.check_patterns(&mut all.problems);

    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(args.jobs.map_or(0, NonZeroUsize::get));
    let work = files
        .par_iter()
        .zip(naming::stems(&files))
        .zip(weights)
        .with_max_len(1);
    let work = work.map(|((file, stem), weight)| run.compress_file(file, &stem, weight));
    let outcomes: Vec<Outcome> = threads.build()?.install(|| work.collect());
    run.bar.clear();

    for outcome in outcomes {
        all.summaries.extend(outcome.summaries);
        all.problems.append(outcome.problems);
        all.has_biovision |= outcome.has_biovision;
    }
    let notes = match all.summaries.is_empty() {
        true => String::new(),
        false => args.recipe.notes(&all.summaries, all.has_biovision),
    };
    args.results.finish(&all.summaries, &notes, all.problems)
}

impl Args {
    fn names_one_clip(&self) -> bool {
        has_ending(&self.output, CLIP_ENDINGS) && !self.output.is_dir()
    }

    /// What the parser cannot express. Exits as it would.
    fn check_usage(&self) {
        let is_one_file = self.sources.len() == 1 && !self.sources[0].is_dir();
        let too_many = (self.names_one_clip() && !is_one_file).then_some(
            "--output names one clip, so it needs one source file; name a folder instead",
        );
        if let Some(fault) = self.recipe.usage_fault().or(too_many) {
            clap::Error::raw(ErrorKind::ArgumentConflict, format!("{fault}\n")).exit()
        }
    }
}

impl Run<'_> {
    fn open(&self, file: &Found, problems: &mut Problems) -> Result<Opened> {
        let opened = self.maker.open(&file.path, problems)?;
        ensure!(
            opened.chosen.len() == 1 || !self.args.names_one_clip(),
            "--output names one clip, but there are {} animations; name a folder, or choose one \
             with --animation",
            opened.chosen.len()
        );
        self.maker.check_patterns(&opened, problems);
        Ok(opened)
    }

    fn compress_file(&self, file: &Found, stem: &Path, weight: u64) -> Outcome {
        let (args, mut outcome) = (self.args, Outcome::default());
        let opened = self.open(file, &mut outcome.problems);
        let opened = file.check(opened, &mut outcome.problems);
        let is_barred = args.results.strict && !outcome.problems.warnings.is_empty();
        let Some(opened) = opened.filter(|_| !is_barred) else {
            self.bar.part(weight as f64, |_| ());
            return outcome;
        };
        let source = &opened.source;
        outcome.has_biovision = source.is_biovision();

        let paths = naming::clip_paths(stem, &source.names, !source.is_biovision());
        let share = weight as f64 / opened.chosen.len() as f64;
        let results = opened.chosen.par_iter().with_max_len(1).map(|&index| {
            let path = match &args.output {
                clip if args.names_one_clip() => clip.clone(),
                here if here == Path::new(".") => paths[index].clone(),
                folder => folder.join(&paths[index]),
            };
            let compress =
                |advance: &mut dyn FnMut(f64)| self.compress_clip(&opened, index, &path, advance);
            let result = self.bar.part(share, compress);
            (index, result)
        });
        let mut warnings = Vec::new();
        for (index, result) in results.collect::<Vec<_>>() {
            if let Some((summary, own)) = outcome.problems.check(&file.path, result) {
                outcome.summaries.extend(summary);
                warnings.push((source.label(index), own));
            }
        }
        outcome.problems.warn_of_animations(&file.path, warnings);
        outcome
    }

    /// The summary, if the clip was written, and its warnings.
    fn compress_clip(
        &self,
        opened: &Opened,
        index: usize,
        path: &Path,
        advance: &mut dyn FnMut(f64),
    ) -> Result<(Option<Summary>, Vec<String>)> {
        self.inputs.protect(path)?;
        let order = Order {
            opened,
            index,
            settings: &self.args.recipe.settings,
            path,
            pack_rest_pose: None,
            wants_page: self.args.results.wants_report(),
        };
        let made = self.maker.make(&order, advance)?;
        let warnings = made.animation.warnings;
        if self.args.results.strict && !warnings.is_empty() {
            return Ok((None, warnings));
        }
        if let Some(fault) = made.summary.fault().filter(|_| self.args.results.strict) {
            return Err(opened.source.locate(index, anyhow!(fault)));
        }
        let written = write_file(path, &made.bytes, Existing::Replace);
        written.map_err(|error| opened.source.locate(index, error))?;
        Ok((Some(made.summary), warnings))
    }
}
