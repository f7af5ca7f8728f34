//! `boxbone pack`.

pub mod names;
pub mod skeleton;

use crate::compress::build::BuildArgs;
use crate::compress::maker::Maker;
use crate::compress::order::{Opened, Order, PackRig};
use crate::compress::{recipe::Recipe, settings::Settings};
use crate::discover::{self, Found, SOURCE_ENDINGS};
use crate::output::{Existing, Inputs, Problems, Progress, grouped, printable, write_file};
use crate::record::{Digest, Entry, Record, Remarks};
use crate::report::ResultArgs;
use crate::source::Source;
use crate::{inspect, listing, stored};
use anyhow::{Result, anyhow};
use boxbone::clip::Pack;
use boxbone::import::Animation;
use clap::error::ErrorKind;
use rayon::prelude::*;
use serde_json::json;
use std::collections::{BTreeSet, HashMap};
use std::{ffi::OsStr, path::Path, path::PathBuf, sync::Arc};

#[derive(clap::Args)]
pub struct Args {
    /// One character's .bvh, .gltf, .glb, .vrm, .vrma and .fbx files, or folders to search for them
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The pack to write or replace
    #[arg(short, long, value_name = "FILE.bxp", value_parser = pack_path)]
    output: PathBuf,
    /// The skin whose matrices the pack's skeleton gives, by name or index. Every skin is stored
    /// [default: the first]
    #[arg(long, value_name = "NAME")]
    skin: Option<String>,
    #[command(flatten)]
    build: BuildArgs,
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
    remarks: Remarks,
    /// The pack that is there already and its record, unless they are not to be used.
    last: Option<(Pack<'static>, Record)>,
}

pub fn run(args: &Args) -> Result<bool> {
    if let Some(fault) = args.recipe.usage_fault() {
        clap::Error::raw(ErrorKind::ArgumentConflict, format!("{fault}\n")).exit()
    }
    let maker = Maker::new(&args.recipe)?;
    let mut problems = Problems::default();
    let files = discover::files(&args.sources, SOURCE_ENDINGS, &mut problems);
    let inputs = files.iter().map(|file| &file.path);
    Inputs::new(inputs.chain(args.recipe.other_inputs())).protect(&args.output)?;
    let work = || update(args, maker, &files, problems);
    let (pack, record) = args.build.on_threads(work)??;
    let (mut remarks, clips) = (record.remarks, record.clips);
    let Some(pack) = pack else {
        let cause = anyhow!("not written, since a pack holds all of its clips or none");
        remarks.problems.fail(&args.output, &cause);
        return (args.results).finish(json!({"packs": []}), &[], "", remarks.problems);
    };
    args.build.tell(&clips);
    let listings = Vec::from_iter(clips.into_iter().map(|entry| entry.listing));
    let notes = format!(
        "{}{}: {} bytes, with the skeleton and the names\n",
        args.recipe.notes(&listings, remarks.has_biovision),
        printable(&args.output.to_string_lossy()),
        grouped(pack.bytes().len())
    );
    let json = json!({"packs": [inspect::pack::object(&args.output, &pack)]});
    args.results
        .finish(json, &listings, &notes, remarks.problems)
}

/// Brings the pack up to date. There is none if the record has errors. `problems` are those of the
/// search for the `files`.
fn update(
    args: &Args,
    maker: Maker,
    files: &[Found],
    problems: Problems,
) -> Result<(Option<Pack<'static>>, Record)> {
    let name = Path::new(args.output.file_name().unwrap_or_default());
    let place = Record::path(&args.output.with_file_name(""), name);
    let digests = files.par_iter().map(|it| maker.keys.of_source(&it.path));
    let digests: Vec<_> = digests.collect();
    let options = (&args.output, &args.skin, args.results.strict);
    let inputs = maker.keys.of_run(&(files, &digests, &problems, options));
    let key_for = |bytes: &[u8]| Digest::of_value(&(&inputs, Digest::of_bytes(bytes)));

    let bytes = stored::read(&args.output)
        .ok()
        .filter(|_| !args.build.force);
    let pack = (bytes.as_ref()).and_then(|it| Pack::open_copy(it, &Default::default()).ok());
    let last = match (pack.zip(bytes), Record::load(&place)) {
        (Some((pack, bytes)), record)
            if record.answers(&key_for(&bytes), args.results.wants_report()) =>
        {
            return Ok((Some(pack), record));
        }
        (stored, record) => stored.map(|(pack, _)| (pack, record)),
    };
    let mut run = Run {
        args,
        maker,
        remarks: Remarks {
            problems,
            ..Remarks::default()
        },
        last,
    };
    let (pack, clips) = run.make(files, &digests)?.unzip();
    let mut record = Record {
        remarks: run.remarks,
        clips: clips.unwrap_or_default(),
        ..Record::default()
    };
    if let Some(pack) = &pack {
        write_file(&args.output, pack.bytes(), Existing::Replace)?;
        let is_known = record.clips.iter().all(|entry| entry.key.is_some());
        record.key = is_known.then(|| key_for(pack.bytes()));
        record.save(&place);
    }
    Ok((pack, record))
}

impl Run<'_> {
    /// The pack and an entry for each clip, or nothing once the problems are noted.
    fn make(
        &mut self,
        files: &[Found],
        digests: &[Option<Digest>],
    ) -> Result<Option<(Pack<'static>, Vec<Entry>)>> {
        let inputs = self.open_sources(files, digests);
        let sources = Vec::from_iter(inputs.iter().map(Input::source));
        let (reader, recipe) = (&self.maker.reader, &self.args.recipe);
        let Some(units) = sources
            .first()
            .map(|it| reader.units_for_new(it, recipe.output_unit))
        else {
            return Ok(None);
        };
        self.remarks.has_biovision = sources.iter().any(|source| source.is_biovision());
        reader.check_patterns(&mut self.remarks.problems);
        let Some(joints) =
            skeleton::of_sources(reader, &sources, units, &mut self.remarks.problems)?
        else {
            return Ok(None);
        };
        let skeleton = skeleton::build(
            &joints,
            self.args.skin.as_deref(),
            !recipe.settings.no_names,
        )?;
        let rig = PackRig {
            digest: Digest::of_value(&joints),
            joints: Arc::new(joints),
            rest_pose: skeleton.rest_pose(),
        };
        let (mut files, problems) = (Vec::new(), &mut self.remarks.problems);
        for input in inputs {
            if let Input::Animated(mut file) = input {
                file.units = units;
                problems.check(
                    &file.source.path,
                    self.maker.check_limits(&file, Some(&rig)),
                );
                files.push(file);
            }
        }
        for warning in recipe.settings.unmatched_patterns(&rig.joints) {
            problems.warn(&self.args.output, &warning);
        }
        let members = self.members(&files, &rig.joints);
        if self.has_failed() {
            return Ok(None);
        }
        let (made, clips): (Vec<Entry>, Vec<_>) =
            self.compress(&members, &rig)?.into_iter().unzip();
        if self.args.results.strict {
            let listings = made.iter().map(|entry| &entry.listing);
            listing::fail_misses(listings, &mut self.remarks.problems);
        }
        if self.has_failed() {
            return Ok(None);
        }
        let clips = clips.iter().map(|bytes| stored::open(bytes, None));
        let clips = clips.collect::<Result<Vec<_>>>()?;
        let entries = Vec::from_iter(members.iter().map(|member| &*member.name).zip(&clips));
        Ok(Some((Pack::new(&skeleton, &entries)?, made)))
    }

    fn has_failed(&self) -> bool {
        let Problems { errors, warnings } = &self.remarks.problems;
        !errors.is_empty() || (self.args.results.strict && !warnings.is_empty())
    }

    /// The sources that have animations, and in their order among those, the character's models.
    fn open_sources(&mut self, found: &[Found], digests: &[Option<Digest>]) -> Vec<Input> {
        let maker = &self.maker;
        let opened = found.par_iter().zip(digests).map(|(file, digest)| {
            let mut problems = Problems::default();
            (
                maker.open(&file.path, digest.as_ref(), &mut problems),
                problems,
            )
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
            self.remarks.problems.append(problems);
            let animated = || {
                file.check(opened, &mut self.remarks.problems)
                    .map(Input::Animated)
            };
            inputs.extend(model.map(Input::Model).or_else(animated));
        }
        inputs
    }

    /// Names the clips, and gives each its settings.
    fn members<'a>(&mut self, files: &'a [Opened], joints: &Animation) -> Vec<Member<'a>> {
        let recipe = &self.args.recipe;
        let chosen = |opened: &'a Opened| opened.chosen.iter().map(move |&index| (opened, index));
        let members = files.iter().flat_map(chosen).zip(names::choose(files));
        let members = Vec::from_iter(members.map(|((opened, index), name)| Member {
            settings: (self.maker).settings(|rule| rule.matches(&name), &mut self.remarks),
            name,
            opened,
            index,
        }));
        let Some(path) = &recipe.rules else {
            return members;
        };
        self.maker.check_rules(&mut self.remarks);
        let mut warnings = BTreeSet::new();
        // Those of the command line have had their warning.
        let known = recipe.settings.unmatched_patterns(joints);
        for Member { name, settings, .. } in &members {
            let unmatched = settings.unmatched_patterns(joints).into_iter();
            warnings.extend(unmatched.filter(|warning| !known.contains(warning)));
            if let Some(fault) = recipe.fault_in(settings) {
                self.remarks
                    .problems
                    .fail(path, &anyhow!("clip {name:?}: {fault}"));
            }
        }
        warnings
            .iter()
            .for_each(|it| self.remarks.problems.warn(path, it));
        members
    }

    /// Each clip that could be made, with its bytes.
    fn compress(&mut self, members: &[Member], rig: &PackRig) -> Result<Vec<(Entry, Vec<u8>)>> {
        /// What each clip counts for in the progress bar.
        const WEIGHT: u32 = 1000;
        let bar = Progress::new(members.len() as u64 * u64::from(WEIGHT))?;
        let entries = self.last.iter().flat_map(|(_, record)| record.entries());
        let entries = HashMap::<_, _>::from_iter(entries.map(|entry| (&*entry.name, entry)));
        let known = |name: &str| {
            let clip = self.last.as_ref()?.0.clip(name).ok()?;
            Some((*entries.get(OsStr::new(name))?, clip.bytes().to_vec()))
        };
        let results = members.par_iter().with_max_len(1).map(|member| {
            let order = Order {
                opened: member.opened,
                index: member.index,
                settings: &member.settings,
                name: member.name.as_ref(),
                path: &stored::path_in(&self.args.output, &member.name),
                pack: Some(rig),
                wants_page: self.args.results.wants_report(),
            };
            let known = known(&member.name);
            bar.part(WEIGHT.into(), |advance| {
                self.maker.update(&order, known, advance)
            })
        });
        let mut results = results.collect::<Vec<Result<_>>>().into_iter();
        bar.clear();

        let mut clips = Vec::new();
        for of_file in members.chunk_by(|a, b| std::ptr::eq(a.opened, b.opened)) {
            let (source, mut warnings) = (&of_file[0].opened.source, Vec::new());
            let total = of_file[0].opened.check_total();
            let fits = self.remarks.problems.check(&source.path, total).is_some();
            for (member, result) in of_file.iter().zip(&mut results).filter(|_| fits) {
                if let Some(clip) = self.remarks.problems.check(&source.path, result) {
                    warnings.push((source.label(member.index), clip.0.warnings.clone()));
                    clips.push(clip);
                }
            }
            self.remarks
                .problems
                .warn_of_animations(&source.path, warnings);
        }
        Ok(clips)
    }
}
