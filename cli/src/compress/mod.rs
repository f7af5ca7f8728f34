//! `boxbone compress`.

pub mod build;
mod file;
pub mod maker;
mod markers;
pub mod order;
mod patterns;
pub mod recipe;
pub mod rules;
pub mod settings;
mod unit_check;

use crate::discover::{self, CLIP_ENDINGS, Found, SOURCE_ENDINGS, has_ending};
use crate::naming;
use crate::output::{Inputs, Problems, Progress, printable};
use crate::record::{Record, Remarks, prune::Pruner};
use crate::report::ResultArgs;
use anyhow::Result;
use build::BuildArgs;
use clap::error::ErrorKind;
use file::{Job, Run};
use maker::Maker;
use rayon::prelude::*;
use recipe::Recipe;
use serde_json::json;
use std::{fs, path::Path, path::PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// .bvh, .gltf, .glb, .vrm, .vrma and .fbx files, or folders to search for them
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The folder for the clips, or FILE.bxb for a single clip
    #[arg(short, long, value_name = "PATH", default_value = ".")]
    output: PathBuf,
    /// Remove the clips that earlier runs made in that folder, if their file or animation has gone
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    recipe: Recipe,
}

pub fn run(args: &Args) -> Result<bool> {
    args.check_usage();
    let mut all = Remarks::default();
    let files = discover::files(&args.sources, SOURCE_ENDINGS, &mut all.problems);
    let stems = match args.only_clip() {
        Some(name) => vec![naming::stem_of(name)],
        None => naming::stems(&files),
    };
    let jobs = Vec::from_iter(files.iter().zip(&stems).map(|(file, stem)| Job {
        file,
        stem,
        // The time that a file takes goes roughly with its size.
        weight: fs::metadata(&file.path).map_or(0.0, |about| about.len() as f64),
    }));
    let run = Run {
        args,
        maker: Maker::new(&args.recipe)?,
        inputs: Inputs::new(args.inputs(&files)),
        bar: Progress::new(jobs.iter().map(|job| job.weight as u64).sum())?,
    };
    run.maker.reader.check_patterns(&mut all.problems);
    let work = jobs.par_iter().with_max_len(1).map(|job| run.compress(job));
    let records: Vec<Record> = args.build.on_threads(|| work.collect())?;
    run.bar.clear();

    let mut of_pruning = Problems::default();
    let removed = args.prune(&files, &stems, &records, &mut of_pruning);
    let mut listings = Vec::new();
    for record in records {
        args.build.tell(&record.clips);
        all.append(record.remarks);
        listings.extend(record.clips.into_iter().map(|entry| entry.listing));
    }
    run.maker.check_rules(&mut all);
    all.problems.append(of_pruning);

    let mut notes = args.recipe.notes(&listings, all.has_biovision);
    notes.extend(
        removed
            .iter()
            .map(|it| format!("removed {}\n", printable(it))),
    );
    let json = json!({"removed": removed});
    args.results.finish(json, &listings, &notes, all.problems)
}

impl Args {
    fn names_one_clip(&self) -> bool {
        has_ending(&self.output, CLIP_ENDINGS) && !self.output.is_dir()
    }

    /// The file name that `--output` gives the clip.
    fn only_clip(&self) -> Option<&Path> {
        let name = self.output.file_name().filter(|_| self.names_one_clip());
        name.map(Path::new)
    }

    /// Where the clips go. It is empty for the working folder.
    fn folder(&self) -> &Path {
        match self.output.parent() {
            Some(folder) if self.names_one_clip() || self.output == Path::new(".") => folder,
            _ => &self.output,
        }
    }

    fn inputs<'a>(&'a self, files: &'a [Found]) -> impl Iterator<Item = &'a PathBuf> {
        let sources = files.iter().map(|file| &file.path);
        sources.chain(self.recipe.other_inputs())
    }

    /// What the parser cannot express. Exits as it would.
    fn check_usage(&self) {
        let is_one_file = self.sources.len() == 1 && !self.sources[0].is_dir();
        let of_output = match self.names_one_clip() {
            true if !is_one_file => {
                Some("--output names one clip, so it needs one source file; name a folder instead")
            }
            true if self.prune => Some("--prune needs a folder for --output"),
            _ => None,
        };
        if let Some(fault) = self.recipe.usage_fault().or(of_output) {
            clap::Error::raw(ErrorKind::ArgumentConflict, format!("{fault}\n")).exit()
        }
    }

    /// Returns the clips that were removed. There is a stem and a record for each file.
    fn prune(
        &self,
        files: &[Found],
        stems: &[PathBuf],
        records: &[Record],
        problems: &mut Problems,
    ) -> Vec<String> {
        // A folder that is mistyped or not mounted would make every source look gone.
        if !self.prune || !self.sources.iter().all(|source| source.exists()) {
            return Vec::new();
        }
        // A source that failed keeps the clips that it had.
        let failed = records.iter().filter(|record| record.key.is_none());
        let names = failed.flat_map(Record::entries).map(|entry| &entry.name);
        let names = names.chain(records.iter().flat_map(|it| &it.remarks.clip_names));
        let clips = Vec::from_iter(names.map(|name| self.folder().join(name)));
        let compressed = files.iter().zip(stems).zip(records);
        let compressed = compressed.filter(|(_, record)| record.key.is_some());
        let pruner = Pruner {
            output: self.folder(),
            wanted: Inputs::new(self.inputs(files).chain(&clips)),
            compressed: compressed
                .filter_map(|((file, stem), _)| {
                    Some((file.path.canonicalize().ok()?, stem.parent()?))
                })
                .collect(),
        };
        let removed = pruner.prune(problems);
        removed.iter().map(|it| it.display().to_string()).collect()
    }
}
