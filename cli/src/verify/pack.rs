//! Finding the source of each clip in a pack.

use super::{Verdict, Verifier, is_settled, keep_closer};
use crate::discover::{self, Found, SOURCE_ENDINGS};
use crate::output::Problems;
use crate::pack::{names, skeleton};
use crate::source::Source;
use crate::stored::{self, Stored};
use anyhow::{Context, Result};
use boxbone::{Aabb, clip::Pack};
use rayon::prelude::*;
use std::{collections::HashMap, path::PathBuf};

/// What came of each clip, with the path that messages give it.
pub fn verify(
    verifier: &Verifier,
    files: &[Found],
    sources: &[PathBuf],
    problems: &mut Problems,
) -> Vec<(PathBuf, Result<Verdict>)> {
    let wanted = verifier.args.animation.as_deref();
    let read = |file: &Found| {
        let pack = stored::read_pack(&file.path)?;
        Ok((names::select(&pack, wanted)?, pack))
    };
    let packs = files.iter().filter_map(|file| {
        let (chosen, pack) = problems.check(&file.path, read(file))?;
        Some((&*file.path, pack, chosen))
    });
    let packs = Vec::from_iter(packs);

    let rate = |pack: &Pack| Some(pack.clip_at(0).ok()?.info().sample_rate);
    let rate = packs.iter().find_map(|(_, pack, _)| rate(pack));
    let found = discover::files(sources, SOURCE_ENDINGS, problems);
    let opened = found
        .par_iter()
        .map(|file| verifier.reader.open(&file.path, rate));
    let opened = found.iter().zip(opened.collect::<Vec<_>>());
    let sources = Vec::from_iter(opened.filter_map(|(file, source)| file.check(source, problems)));
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for source in &sources {
        for name in names::possible(source) {
            by_name.entry(name).or_default().push(source);
        }
    }

    let mut results = Vec::new();
    for (path, pack, chosen) in &packs {
        let check = |index: usize, mesh_boxes: &[Aabb]| {
            let name = pack.name(index).unwrap_or_default();
            let candidates = names::spellings(name).filter_map(|name| by_name.get(name));
            let mut stored = Stored::extract(pack, path, index)?;
            stored.mesh_boxes = mesh_boxes;
            let mut verdict = verify_clip(verifier, &stored, candidates.flatten().copied())?;
            verdict.summary.bytes = pack.clip_at(index)?.bytes().len();
            Ok(verdict)
        };
        let first: Vec<Result<_>> = chosen.par_iter().map(|&index| check(index, &[])).collect();
        // A clip from a file with no mesh was made for that of the other sources.
        let mut mesh = Vec::new();
        for verdict in first.iter().flatten() {
            skeleton::widen(&mut mesh, &verdict.mesh_boxes);
        }
        let lacks_mesh = |it: &Verdict| it.summary.info.covers_mesh && it.mesh_boxes.is_empty();
        results.par_extend(chosen.par_iter().zip(first).map(|(&index, verdict)| {
            let verdict = match verdict {
                Ok(verdict) if lacks_mesh(&verdict) && !mesh.is_empty() => check(index, &mesh),
                verdict => verdict,
            };
            (
                stored::path_in(path, pack.name(index).unwrap_or_default()),
                verdict,
            )
        }));
    }
    results
}

fn verify_clip<'a>(
    verifier: &Verifier,
    stored: &Stored,
    candidates: impl Iterator<Item = &'a Source>,
) -> Result<Verdict> {
    let mut best = None;
    for source in candidates {
        keep_closer(&mut best, verifier.verify(stored, source));
        if is_settled(&best) {
            break;
        }
    }
    best.context("none of the sources has this animation")?
}
