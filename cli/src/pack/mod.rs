//! `boxbone pack`.

pub mod names;
mod rules;
pub mod skeleton;

use crate::compress::recipe::{Maker, Opened, Order, Recipe};
use crate::compress::settings::Settings;
use crate::discover::{self, SOURCE_ENDINGS};
use crate::output::{Existing, Inputs, Problems, Progress, grouped, printable, write_file};
use crate::report::ResultArgs;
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
    /// The skin whose joints and inverse binds are stored, by name or index [default: the first]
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
        let mut files = self.open_sources()?;
        if files.is_empty() {
            return Ok(None);
        }
        let (joints, skeleton) = self.skeleton(&files)?;
        let joints = Arc::new(joints);
        for file in &mut files {
            file.shared_skeleton = Some(joints.clone());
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

    /// The sources, all set to give clips in the unit of the first.
    fn open_sources(&mut self) -> Result<Vec<Opened>> {
        let args = self.args;
        let found = discover::files(&args.sources, SOURCE_ENDINGS, &mut self.problems);
        let inputs = found.iter().map(|file| &file.path).chain(&args.rules);
        Inputs::new(inputs.chain(args.recipe.other_inputs())).protect(&args.output)?;
        let opened = found.par_iter().map(|file| {
            let mut problems = Problems::default();
            let opened = self.maker.open(&file.path, &mut problems);
            (file.check(opened, &mut problems), problems)
        });
        let mut files = Vec::<Opened>::new();
        for (opened, problems) in opened.collect::<Vec<_>>() {
            self.problems.append(problems);
            if let Some(mut opened) = opened {
                opened.units.clip = files.first().unwrap_or(&opened).units.clip;
                self.has_biovision |= opened.source.is_biovision();
                files.push(opened);
            }
        }
        Ok(files)
    }

    /// That of `--skeleton`. Or else that of the first source with a skin, or of the first source,
    /// with the helper joints and the meshes of them all.
    fn skeleton(&mut self, files: &[Opened]) -> Result<(Animation, Skeleton)> {
        let (args, reader) = (self.args, &self.maker.reader);
        let given = args.recipe.read.skeleton.as_ref();
        let (path, joints) = match given.zip(reader.skeleton(files[0].units)?) {
            Some(given) => given,
            None => {
                let own = |Opened { source, units, .. }: &Opened| -> Result<Animation> {
                    Ok(source.file.skeleton(&reader.untrimmed(source, *units)?)?)
                };
                let mut best = (&files[0].source.path, own(&files[0])?);
                for file in &files[1..] {
                    let joints = own(file)?;
                    if let Some(difference) = skeleton::difference(&best.1, &joints) {
                        let error = anyhow!(
                            "{} is on a different skeleton from {}: {difference}; map every clip onto \
                             one with --skeleton FILE",
                            file.source.label(file.chosen[0]),
                            best.0.display()
                        );
                        self.problems.fail(&file.source.path, &error);
                    } else if best.1.skins.is_empty() && !joints.skins.is_empty() {
                        best = (&file.source.path, skeleton::unite(&joints, &best.1));
                    } else {
                        best.1 = skeleton::unite(&best.1, &joints);
                    }
                }
                best
            }
        };
        let skin = skeleton::choose_skin(&joints, args.skin.as_deref(), path, &mut self.problems);
        let has_names = !args.recipe.settings.no_names;
        let built = skin.and_then(|skin| skeleton::build(&joints, skin, has_names));
        Ok((joints, built.context(path.display().to_string())?))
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
