//! Finding the source of each clip in a pack.

use super::{Verdict, Verifier, is_settled, keep_closer};
use crate::discover::{self, Found, SOURCE_ENDINGS};
use crate::output::Problems;
use crate::pack::names;
use crate::source::Source;
use crate::stored::{self, Stored};
use anyhow::{Context, Result};
use boxbone::clip::Pack;
use rayon::prelude::*;
use std::{collections::HashMap, path::Path, path::PathBuf};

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
        results.par_extend(chosen.par_iter().map(|&index| {
            let name = pack.name(index).unwrap_or_default();
            let candidates = names::spellings(name).filter_map(|name| by_name.get(name));
            let verdict = verify_clip(verifier, pack, path, index, candidates.flatten().copied());
            (stored::path_in(path, name), verdict)
        }));
    }
    results
}

fn verify_clip<'a>(
    verifier: &Verifier,
    pack: &Pack,
    path: &Path,
    index: usize,
    candidates: impl Iterator<Item = &'a Source>,
) -> Result<Verdict> {
    let (stored, mut best) = (Stored::extract(pack, path, index)?, None);
    for source in candidates {
        keep_closer(&mut best, verifier.verify(&stored, source));
        if is_settled(&best) {
            break;
        }
    }
    let mut verdict = best.context("none of the sources has this animation")??;
    verdict.summary.bytes = pack.clip_at(index)?.bytes().len();
    Ok(verdict)
}
