//! The names of a pack's clips.
//!
//! A clip has its animation's name. Where that is empty or shared, as every file from one exporter
//! may call its take the same, the clip is named after its file: `walk` if that gives one clip, and
//! `hero@walk` if it gives several. Names that are still equal get `~2`, `~3` and so on.

use crate::compress::order::Opened;
use crate::naming;
use crate::source::Source;
use anyhow::{Result, ensure};
use boxbone::clip::Pack;
use std::collections::{BTreeSet, HashMap, HashSet};
use wildmatch::WildMatch;

fn stem(source: &Source) -> String {
    let stem = source.path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

fn with_file(source: &Source, index: usize) -> String {
    naming::qualified(&stem(source), &source.names[index], index)
}

/// A name for each file's chosen animations, one file after another.
pub fn choose(files: &[Opened]) -> Vec<String> {
    let animations = || {
        let files = files.iter();
        files.flat_map(|file| file.chosen.iter().map(move |&index| (file, index)))
    };
    let mut uses = HashMap::<&str, usize>::new();
    for (file, index) in animations() {
        *uses.entry(&file.source.names[index]).or_default() += 1;
    }
    let wanted =
        Vec::from_iter(
            animations().map(|(file, index)| match file.source.names[index].as_str() {
                own if !own.is_empty() && uses[own] == 1 => own.to_owned(),
                _ if file.chosen.len() == 1 => stem(&file.source),
                _ => with_file(&file.source, index),
            }),
        );
    let (taken, mut counts) = (HashSet::<&String>::from_iter(&wanted), HashMap::new());
    let distinct = wanted.iter().map(|name| {
        let count = counts.entry(name).or_insert(0);
        loop {
            *count += 1;
            match format!("{name}~{count}") {
                _ if *count == 1 => return name.clone(),
                numbered if !taken.contains(&numbered) => return numbered,
                _ => {}
            }
        }
    });
    distinct.collect()
}

/// Every name that [`choose`] can give a clip from this source, before it numbers the repeats.
pub fn possible(source: &Source) -> BTreeSet<String> {
    let qualified = (0..source.names.len()).map(|index| with_file(source, index));
    let own = source.names.iter().cloned();
    own.chain(qualified).chain([stem(source)]).collect()
}

/// A clip's name, and the same without a number that [`choose`] may have added.
pub fn spellings(name: &str) -> impl Iterator<Item = &str> {
    [name]
        .into_iter()
        .chain(name.rsplit_once('~').map(|(plain, _)| plain))
}

/// The indices of the clips that any of `wanted` selects, or of all. There is at least one.
pub fn select(pack: &Pack, wanted: &[String]) -> Result<Vec<usize>> {
    ensure!(pack.clip_count() > 0, "the pack has no clips");
    if wanted.is_empty() {
        return Ok((0..pack.clip_count()).collect());
    }
    let selected = wanted.iter().map(|wanted| select_by(pack, wanted));
    let selected = selected.collect::<Result<Vec<_>>>()?.concat();
    Ok(BTreeSet::from_iter(selected).into_iter().collect())
}

/// The clip with this name or index, or else those that match it as a pattern.
fn select_by(pack: &Pack, wanted: &str) -> Result<Vec<usize>> {
    let indices = 0..pack.clip_count();
    let index = wanted.parse().ok().filter(|index| indices.contains(index));
    if let Some(index) = pack.find(wanted).or(index) {
        return Ok(vec![index]);
    }
    let pattern = WildMatch::new(wanted);
    let matching = pack
        .names()
        .zip(indices)
        .filter(|(name, _)| pattern.matches(name));
    let found = Vec::from_iter(matching.map(|(_, index)| index));
    ensure!(!found.is_empty(), "the pack has no clip {wanted:?}");
    Ok(found)
}
