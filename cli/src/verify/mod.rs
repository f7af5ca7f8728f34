//! `boxbone verify`.

mod missing;
mod pack;

use crate::additive::{BaseArgs, Bases, Blending};
use crate::between::Between;
use crate::discover::{self, Found, SOURCE_ENDINGS, STORED_ENDINGS, has_ending};
use crate::fidelity::Comparison;
use crate::output::Problems;
use crate::report::{self, ResultArgs};
use crate::source::{ReadArgs, Reader, Source};
use crate::stored::Stored;
use crate::summary::Summary;
use crate::{pairing, stored, subject::Subject};
use anyhow::{Context, Result, anyhow, ensure};
use boxbone::Aabb;
use boxbone::clip::Clip;
use boxbone::import::{Animation, Options};
use missing::{Expected, Findings};
use rayon::prelude::*;
use serde_json::json;
use std::collections::{BTreeMap, HashMap};
use std::{path::Path, path::PathBuf, slice};

const NO_MESH: &str = "the clip's bound covers a mesh that this source lacks, so only its shell is \
                       checked; give the mesh's file with --skeleton";

#[derive(clap::Args)]
pub struct Args {
    /// .bxb and .bxp files, or folders of them. A pack may be followed by several sources
    #[arg(required = true, value_name = "CLIP")]
    clips: Vec<PathBuf>,
    /// The file that they were made from, or the folder that was given to `compress`
    source: PathBuf,
    /// The source's animation, by name, index or pattern [default: the one that the clip names]. For a
    /// pack, or a folder against a folder, which clips to check [default: all]. May be repeated
    #[arg(long, value_name = "NAME")]
    animation: Vec<String>,
    /// Fail if a clip is further than this from the source at any time, or `off` to check only its
    /// samples [default: the clip's own bound]
    #[arg(long, value_name = "LENGTH")]
    between: Option<Between>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    base: BaseArgs,
}

/// A clip measured against one animation.
pub struct Verdict {
    pub summary: Summary,
    /// The animation's index in its source, and how messages refer to it.
    index: usize,
    pub label: String,
    pub warnings: Vec<String>,
    /// The mesh that the source gave.
    mesh_boxes: Vec<Aabb>,
}

/// The options, with the skeleton and the additive base that all of a run's clips share.
pub struct Verifier<'a> {
    args: &'a Args,
    pub reader: Reader<'a>,
    bases: Bases<'a>,
    /// Whether a folder is checked against a folder, all of whose sources must then have clips.
    is_whole: bool,
}

/// The closest that a clip has come to a source so far.
#[derive(Default)]
struct Search {
    best: Option<Result<Verdict>>,
    /// Whether it is of an animation that `--animation` leaves out.
    is_left_out: bool,
}

pub fn run(args: &Args) -> Result<bool> {
    let mut problems = Problems::default();
    let is_source = |path: &PathBuf| {
        stored::is_pack(&args.clips[0]) && (path.is_dir() || has_ending(path, SOURCE_ENDINGS))
    };
    let (more_sources, stored): (Vec<_>, Vec<_>) = args.clips.iter().cloned().partition(is_source);
    let verifier = Verifier {
        args,
        reader: Reader::new(&args.read)?,
        bases: Bases::new(&args.base),
        is_whole: args.source.is_dir() && stored.iter().any(|it| it.is_dir()),
    };
    let stored = discover::files(&stored, STORED_ENDINGS, &mut problems).into_iter();
    let (packs, clips): (Vec<_>, Vec<_>) = stored.partition(|file| stored::is_pack(&file.path));
    // Packs search for their sources again, and report the same problems.
    let of_search = if packs.is_empty() {
        &mut problems
    } else {
        &mut Problems::default()
    };
    let sources = match args.source.is_dir() && (!clips.is_empty() || verifier.is_whole) {
        true => discover::files(slice::from_ref(&args.source), SOURCE_ENDINGS, of_search),
        false => Vec::new(),
    };
    let folder = pairing::Folder::new(&sources);
    let candidates = clips.iter().map(|clip| match args.source.is_dir() {
        true => folder.sources_of(&clip.path),
        false => vec![&*args.source],
    });
    let (searches, expected) = verifier.verify_all(&clips, &Vec::from_iter(candidates));

    let orphan = || {
        Err(anyhow!(
            "no file in {} is its source",
            args.source.display()
        ))
    };
    let results = clips.iter().zip(searches).filter(|(_, it)| !it.is_left_out);
    let results = results.map(|(clip, it)| (clip.path.clone(), it.best.unwrap_or_else(orphan)));
    let mut results = Vec::from_iter(results);
    if !packs.is_empty() {
        let sources = [more_sources, vec![args.source.clone()]].concat();
        results.extend(pack::verify(&verifier, &packs, &sources, &mut problems));
    }
    if verifier.is_whole && !(clips.is_empty() && packs.is_empty()) {
        let findings = Findings {
            expected,
            results: &results,
            has_read_all: !packs.is_empty(),
        };
        missing::check(
            &verifier,
            (&sources, &folder),
            &clips,
            findings,
            &mut problems,
        );
    }
    if results.is_empty() && problems.errors.is_empty() {
        let wanted = &args.animation;
        problems.fail(
            &args.source,
            &anyhow!("it has no animation among {wanted:?}"),
        );
    }

    let (mut summaries, mut warnings) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (clip, result) in results {
        let Some(verdict) = problems.check(&clip, result) else {
            continue;
        };
        let of_source = warnings.entry(verdict.summary.source.clone()).or_default();
        of_source.push((verdict.label, verdict.warnings));
        summaries.push(verdict.summary);
    }
    for (source, warnings) in warnings {
        problems.warn_of_animations(&source, warnings);
    }
    if !summaries.is_empty() && summaries.iter().all(|it| it.info.additive.is_none()) {
        args.base.warn_unused(&mut problems);
    }
    let listings = Vec::from_iter(summaries.into_iter().map(Summary::into_listing));
    args.results.finish(json!({}), &listings, "", problems)
}

fn is_settled(best: &Option<Result<Verdict>>) -> bool {
    matches!(best, Some(Ok(verdict)) if verdict.summary.fidelity.is_within())
}

fn keep_closer(best: &mut Option<Result<Verdict>>, next: Result<Verdict>) {
    let distance = |verdict: &Verdict| {
        let fidelity = &verdict.summary.fidelity;
        (!fidelity.is_within(), fidelity.at_samples.max_ratio)
    };
    let is_closer = match (&*best, &next) {
        (Some(Ok(best)), Ok(next)) => distance(next) < distance(best),
        (Some(_), Err(_)) => false,
        _ => true,
    };
    if is_closer {
        *best = Some(next);
    }
}

impl Verifier<'_> {
    /// Each round tries the next candidate source of the clips that have not found theirs. Within
    /// a round, a source is read once for all of its clips.
    fn verify_all<'s>(
        &self,
        clips: &[Found],
        candidates: &[Vec<&'s Path>],
    ) -> (Vec<Search>, HashMap<&'s Path, Expected>) {
        let mut searches = Vec::from_iter(clips.iter().map(|_| Search::default()));
        let mut expected = HashMap::new();
        for round in 0..candidates.iter().map(Vec::len).max().unwrap_or(0) {
            let mut groups = BTreeMap::<_, Vec<_>>::new();
            for ((clip, search), sources) in clips.iter().zip(&mut searches).zip(candidates) {
                let is_over = search.is_left_out || is_settled(&search.best);
                if let Some(source) = sources.get(round).filter(|_| !is_over) {
                    groups
                        .entry(*source)
                        .or_default()
                        .push((&*clip.path, search));
                }
            }
            let read = groups.into_par_iter();
            expected.par_extend(
                read.filter_map(|(path, group)| Some((path, self.try_source(path, group)?))),
            );
        }
        (searches, expected)
    }

    /// Measures each of the clips against one source. Returns its animations, if it can be read.
    fn try_source(&self, path: &Path, clips: Vec<(&Path, &mut Search)>) -> Option<Expected> {
        let rate = |clip: &Path| -> Result<f64> {
            Ok(stored::open(&stored::read(clip)?, None)?.info().sample_rate)
        };
        let rate = clips.iter().find_map(|(clip, _)| rate(clip).ok());
        let source = self.reader.open(path, rate);
        let expected = (source.as_ref().ok()).map(|it| Expected::new(it, &self.args.animation));
        clips.into_par_iter().for_each(|(path, search)| {
            let is_left_out = expected.as_ref().is_some_and(|it| it.leaves_out(path));
            search.is_left_out = self.is_whole && search.best.is_none() && is_left_out;
            if search.is_left_out {
                return;
            }
            let verdict = Stored::read(path).and_then(|stored| {
                stored.open(None)?;
                let source = source.as_ref().map_err(|error| anyhow!("{error:#}"))?;
                self.verify(&stored, source)
            });
            keep_closer(&mut search.best, verdict);
        });
        expected
    }

    /// Names may repeat or be missing. The clip's animation is then the first that it is within
    /// the bound of, or else the closest. Its file name says which to try first.
    fn verify(&self, stored: &Stored, source: &Source) -> Result<Verdict> {
        let clip = stored.open(None)?;
        let options = self
            .reader
            .options(source, self.reader.units_for_stored(stored::unit(&clip)))?;
        let options = stored.map_sources(options);
        let wanted = &self.args.animation;
        let named = clip.name().map(|name| source.named(name));
        let named = named.filter(|named| !named.is_empty());
        // Among many clips, `--animation` says which to check, and not what each one holds.
        let is_chosen = stored.pack.is_none() && !wanted.is_empty() && !self.is_whole;
        let selected = is_chosen.then(|| source.select_all(wanted));
        let listed = selected.as_deref().or(named);
        let is_listed = |index: &usize| listed.is_none_or(|it| it.binary_search(index).is_ok());
        let likeliest = source.of_clip(&stored.path).filter(is_listed);
        let count = listed.map_or(source.names.len(), <[usize]>::len);
        let others = (0..count).map(|at| listed.map_or(at, |listed| listed[at]));

        let mut best = None;
        for index in likeliest
            .into_iter()
            .chain(others.filter(|&it| Some(it) != likeliest))
        {
            let locate = |error| match source.locate(index, error) {
                error
                    if error.is::<boxbone::import::ImportError>() && error.chain().count() == 1 =>
                {
                    error
                }
                error => error.context(source.path.display().to_string()),
            };
            let samplings = source.samplings(index, &options, &clip.info());
            let samplings = samplings.unwrap_or_else(|error| {
                keep_closer(&mut best, Err(locate(error)));
                Vec::new()
            });
            for options in samplings {
                let verdict = self.measure(stored, source, index, &options);
                keep_closer(&mut best, verdict.map_err(locate));
                if is_settled(&best) {
                    return best.context("no verdict")?;
                }
            }
        }
        let wanted = Vec::from_iter(wanted.iter().map(|it| format!("{it:?}"))).join(" or ");
        best.with_context(|| format!("{} has no animation {wanted}", source.path.display()))?
    }

    fn measure(
        &self,
        stored: &Stored,
        source: &Source,
        index: usize,
        options: &Options,
    ) -> Result<Verdict> {
        let bare = stored.open(None)?;
        let info = bare.info();
        let animation = source.resample(index, options, &info)?;
        check_shape(&bare, &animation)?;
        let clip = stored.open(Some(&animation))?;
        let units = self.reader.units_for_stored(stored::unit(&clip));
        let base = || {
            self.bases.under(
                &self.reader,
                &animation,
                options,
                units,
                Blending::of(&info),
            )
        };
        let subject = Subject::new(&animation, info.additive, base)?;
        let comparison = Comparison {
            source,
            index,
            options,
            subject: &subject,
            clip: &clip,
        };
        let fidelity = comparison.measure(self.args.between)?;
        let remedy = "compress it again without --rate, or with --between LENGTH";
        let mut warnings = animation.warnings.clone();
        warnings.extend(comparison.missed_keys(&fidelity, remedy));
        if info.covers_mesh && animation.mesh_boxes.is_empty() {
            warnings.push(NO_MESH.to_owned());
        }
        let mut summary = Summary::new(&stored.path, &comparison, fidelity);
        if info.covers_mesh && stored.pack.is_some() && self.args.read.skeleton.is_none() {
            summary.hint = Some("a pack that was made with --skeleton needs it for the mesh");
        }
        if self.args.results.wants_report() {
            summary.page = report::clip_page(&summary, &clip, &subject)?;
        }
        Ok(Verdict {
            summary,
            index,
            label: source.label(index),
            warnings,
            mesh_boxes: animation.mesh_boxes.clone(),
        })
    }
}

fn check_shape(clip: &Clip, animation: &Animation) -> Result<()> {
    let info = clip.info();
    let (in_clip, in_source) = (info.joint_count, animation.joint_count());
    ensure!(
        in_clip == in_source,
        "it has {in_source} joints, but the clip has {in_clip}; a mapped clip needs the same \
         --skeleton"
    );
    for (what, in_clip, in_source) in [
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
