//! `boxbone pack`.

pub mod names;
mod rules;
pub mod skeleton;

use crate::compress::recipe::{Maker, Opened, Order, Recipe};
use crate::compress::settings::Settings;
use crate::discover::{self, SOURCE_ENDINGS};
use crate::output::{Existing, Inputs, Problems, Progress, grouped, printable, write_file};
use crate::report::ResultArgs;
use crate::source::Source;
use crate::summary::{self, Summary};
use crate::{inspect, stored};
use anyhow::{Context, Result, anyhow};
use boxbone::clip::{Pack, Skeleton};
use boxbone::import::Animation;
use clap::error::ErrorKind;
use rayon::prelude::*;
use rules::Rule;
use serde_json::json;
use std::{collections::BTreeSet, num::NonZeroUsize, path::PathBuf, sync::Arc};

#[derive(clap::Args)]
pub struct Args {
    /// One character's .bvh, .gltf, .glb, .vrm, .vrma and .fbx files, or folders to search for them
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The pack to write or replace
    #[arg(short, long, value_name = "FILE.bxp", value_parser = pack_path)]
    output: PathBuf,
    /// Encoder options for some clips: a table for each pattern of names, as in ["*_Loop"], with
    /// lines such as looping = "wrap"
    #[arg(long = "settings", value_name = "FILE.toml")]
    rules: Option<PathBuf>,
    /// The skin whose matrices the pack's skeleton gives, by name or index. Every skin is stored
    /// [default: the first]
    #[arg(long, value_name = "NAME")]
    skin: Option<String>,
    /// The number of threads [default: one for each processor]
    #[arg(short, long, value_name = "COUNT")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    recipe: Recipe,
}

fn pack_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = Some(PathBuf::from(text)).filter(|path| stored::is_pack(path));
    path.ok_or("the output's name must end in .bxp")
}

enum Input {
    Animated(Opened),
    /// It gives only its skeleton, its skins and its meshes.
    Model(Source),
}

impl Input {
    fn source(&self) -> &Source {
        match self {
            Self::Animated(opened) => &opened.source,
            Self::Model(source) => source,
        }
    }
}

/// One clip to make.
struct Member<'a> {
    name: String,
    opened: &'a Opened,
    index: usize,
    settings: Settings,
}

struct Run<'a> {
    args: &'a Args,
    maker: Maker<'a>,
    problems: Problems,
    has_biovision: bool,
}

pub fn run(args: &Args) -> Result<bool> {
    // With a settings file, only the settings of each clip can be judged.
    if let Some(fault) = args.recipe.usage_fault().filter(|_| args.rules.is_none()) {
        clap::Error::raw(ErrorKind::ArgumentConflict, format!("{fault}\n")).exit()
    }
    let mut run = Run {
        args,
        maker: Maker::new(&args.recipe)?,
        problems: Problems::default(),
        has_biovision: false,
    };
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(args.jobs.map_or(0, NonZeroUsize::get));
    let Some((pack, summaries)) = threads.build()?.install(|| run.make())? else {
        let cause = anyhow!("not written, since a pack holds all of its clips or none");
        run.problems.fail(&args.output, &cause);
        return args
            .results
            .finish_with(json!({"packs": []}), &[], "", run.problems);
    };
    write_file(&args.output, pack.bytes(), Existing::Replace)?;
    let notes = format!(
        "{}{}: {} bytes, with the skeleton and the names\n",
        args.recipe.notes(&summaries, run.has_biovision),
        printable(&args.output.to_string_lossy()),
        grouped(pack.bytes().len())
    );
    let json = json!({"packs": [inspect::pack::object(&args.output, &pack)]});
    args.results
        .finish_with(json, &summaries, &notes, run.problems)
}

impl Run<'_> {
    /// The pack and a summary of each clip, or nothing once the problems are noted.
    fn make(&mut self) -> Result<Option<(Pack<'static>, Vec<Summary>)>> {
        let rules = self.args.rules.as_ref();
        let rules = rules.map(|path| rules::read(path).context(path.display().to_string()));
        let rules = rules.transpose()?.unwrap_or_default();
        let inputs = self.open_sources()?;
        let sources = Vec::from_iter(inputs.iter().map(Input::source));
        let (reader, recipe) = (&self.maker.reader, &self.args.recipe);
        let Some(units) = sources
            .first()
            .map(|it| reader.units_for_new(it, recipe.output_unit))
        else {
            return Ok(None);
        };
        self.has_biovision = sources.iter().any(|source| source.is_biovision());
        reader.check_patterns(&mut self.problems);
        let Some(joints) = skeleton::of_sources(reader, &sources, units, &mut self.problems)?
        else {
            return Ok(None);
        };
        let skeleton = skeleton::build(
            &joints,
            self.args.skin.as_deref(),
            !recipe.settings.no_names,
        )?;
        let (joints, mut files) = (Arc::new(joints), Vec::new());
        for input in inputs {
            if let Input::Animated(mut file) = input {
                (file.units, file.shared_skeleton) = (units, Some(joints.clone()));
                files.push(file);
            }
        }
        for warning in recipe.settings.unmatched_patterns(&joints) {
            self.problems.warn(&self.args.output, &warning);
        }
        let members = self.members(&files, &rules, &joints);
        if self.has_failed() {
            return Ok(None);
        }
        let (clips, summaries): (Vec<_>, Vec<Summary>) =
            self.compress(&members, &skeleton)?.into_iter().unzip();
        if self.args.results.strict {
            summary::fail_misses(&summaries, &mut self.problems);
        }
        if self.has_failed() {
            return Ok(None);
        }
        let clips = clips.iter().map(|bytes| stored::open(bytes, None));
        let clips = clips.collect::<Result<Vec<_>>>()?;
        let entries = Vec::from_iter(members.iter().map(|member| &*member.name).zip(&clips));
        Ok(Some((Pack::new(&skeleton, &entries)?, summaries)))
    }

    fn has_failed(&self) -> bool {
        let Problems { errors, warnings } = &self.problems;
        !errors.is_empty() || (self.args.results.strict && !warnings.is_empty())
    }

    /// The sources that have animations, and in their order among those, the character's models.
    fn open_sources(&mut self) -> Result<Vec<Input>> {
        let (args, maker) = (self.args, &self.maker);
        let found = discover::files(&args.sources, SOURCE_ENDINGS, &mut self.problems);
        let inputs = found.iter().map(|file| &file.path).chain(&args.rules);
        Inputs::new(inputs.chain(args.recipe.other_inputs())).protect(&args.output)?;
        let opened = found.par_iter().map(|file| {
            let mut problems = Problems::default();
            (maker.open(&file.path, &mut problems), problems)
        });
        let opened = opened.collect::<Vec<_>>();
        let animated = Vec::from_iter(
            opened
                .iter()
                .filter_map(|it| Some(&it.0.as_ref().ok()?.source)),
        );
        let models = found.iter().zip(&opened).map(|(file, (opened, _))| {
            let error = opened.as_ref().err()?;
            skeleton::model(&maker.reader, &file.path, error, &animated)
        });
        let (models, mut inputs) = (Vec::from_iter(models), Vec::new());
        for ((file, model), (opened, problems)) in found.iter().zip(models).zip(opened) {
            self.problems.append(problems);
            let animated = || file.check(opened, &mut self.problems).map(Input::Animated);
            inputs.extend(model.map(Input::Model).or_else(animated));
        }
        Ok(inputs)
    }

    /// Names the clips, and gives each its settings.
    fn members<'a>(
        &mut self,
        files: &'a [Opened],
        rules: &[Rule],
        joints: &Animation,
    ) -> Vec<Member<'a>> {
        let recipe = &self.args.recipe;
        let chosen = |opened: &'a Opened| opened.chosen.iter().map(move |&index| (opened, index));
        let members = files.iter().flat_map(chosen).zip(names::choose(files));
        let members = Vec::from_iter(members.map(|((opened, index), name)| Member {
            settings: rules::apply(rules, &name, &recipe.settings),
            name,
            opened,
            index,
        }));
        let Some(path) = &self.args.rules else {
            return members;
        };
        let mut warnings = BTreeSet::new();
        for rule in rules {
            if !members.iter().any(|member| rule.matches(&member.name)) {
                warnings.insert(format!("no clip matches {:?}", rule.pattern));
            }
        }
        // Those of the command line have had their warning.
        let known = recipe.settings.unmatched_patterns(joints);
        for Member { name, settings, .. } in &members {
            let unmatched = settings.unmatched_patterns(joints).into_iter();
            warnings.extend(unmatched.filter(|warning| !known.contains(warning)));
            if let Some(fault) = recipe.fault_in(settings) {
                self.problems.fail(path, &anyhow!("clip {name:?}: {fault}"));
            }
        }
        warnings.iter().for_each(|it| self.problems.warn(path, it));
        if members.iter().all(|it| it.settings.additive.is_none()) {
            recipe.base.warn_unused(&mut self.problems);
        }
        members
    }

    /// The bytes and the summary of each clip that could be made.
    fn compress(
        &mut self,
        members: &[Member],
        skeleton: &Skeleton,
    ) -> Result<Vec<(Vec<u8>, Summary)>> {
        /// What each clip counts for in the progress bar.
        const WEIGHT: u32 = 1000;
        let bar = Progress::new(members.len() as u64 * u64::from(WEIGHT))?;
        let results = members.par_iter().with_max_len(1).map(|member| {
            let order = Order {
                opened: member.opened,
                index: member.index,
                settings: &member.settings,
                path: &stored::path_in(&self.args.output, &member.name),
                pack_rest_pose: Some(skeleton.rest_pose()),
                wants_page: self.args.results.wants_report(),
            };
            let made = bar.part(WEIGHT.into(), |advance| self.maker.make(&order, advance))?;
            Ok(((made.bytes, made.summary), made.animation.warnings))
        });
        let mut results = results.collect::<Vec<Result<_>>>().into_iter();
        bar.clear();

        let mut clips = Vec::new();
        for of_file in members.chunk_by(|a, b| std::ptr::eq(a.opened, b.opened)) {
            let (source, mut warnings) = (&of_file[0].opened.source, Vec::new());
            for (member, result) in of_file.iter().zip(&mut results) {
                if let Some((clip, own)) = self.problems.check(&source.path, result) {
                    clips.push(clip);
                    warnings.push((source.label(member.index), own));
                }
            }
            self.problems.warn_of_animations(&source.path, warnings);
        }
        Ok(clips)
    }
}
