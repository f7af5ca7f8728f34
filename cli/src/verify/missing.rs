//! In a check of one folder against another: the animations that have no clip.

use super::{Verdict, Verifier};
use crate::discover::Found;
use crate::output::Problems;
use crate::source::Source;
use crate::{naming, pairing};
use anyhow::{Result, anyhow};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// What one source must have clips for.
pub struct Expected {
    /// Each animation's index, its label, and what follows the stem in its clip's name.
    animations: Vec<(usize, String, String)>,
    /// Those endings for the animations that are not wanted.
    left_out: HashSet<String>,
}

impl Expected {
    pub fn new(source: &Source, wanted: &[String]) -> Self {
        let clips = naming::clip_paths(Path::new("_"), &source.names, !source.is_biovision());
        let describe = |index| (index, source.label(index), naming::ending_of(&clips[index]));
        let animations = Vec::from_iter(source.select_all(wanted).into_iter().map(describe));
        let mut left_out = HashSet::from_iter(clips.iter().map(|clip| naming::ending_of(clip)));
        for (.., ending) in &animations {
            left_out.remove(ending);
        }
        Self {
            animations,
            left_out,
        }
    }

    pub fn leaves_out(&self, clip: &Path) -> bool {
        self.left_out.contains(&naming::ending_of(clip))
    }
}

/// What the check of the clips has shown.
pub struct Findings<'a> {
    /// For the sources that were read.
    pub expected: HashMap<&'a Path, Expected>,
    pub results: &'a [(PathBuf, Result<Verdict>)],
    /// Whether the faults of every source have been reported already.
    pub has_read_all: bool,
}

/// Notes an error for each of the sources that lacks a clip.
pub fn check(
    verifier: &Verifier,
    (sources, folder): (&[Found], &pairing::Folder),
    clips: &[Found],
    findings: Findings,
    problems: &mut Problems,
) {
    let verdicts = findings.results.iter().flat_map(|(_, result)| result);
    let measured = HashSet::<_>::from_iter(verdicts.map(|it| (&*it.summary.source, it.index)));
    // A clip that could not be measured has an error of its own, and is not missing.
    let failed = findings
        .results
        .iter()
        .filter(|(_, result)| result.is_err());
    let failed = HashSet::<_>::from_iter(failed.filter_map(|(clip, _)| {
        Some((*folder.sources_of(clip).first()?, naming::ending_of(clip)))
    }));
    let faulty = HashSet::<_>::from_iter(failed.iter().map(|(source, _)| *source));

    let parts = folder.parts_for(&verifier.args.clips, clips);
    let is_covered = |file: &&Found| parts.iter().any(|part| file.relative.starts_with(part));
    let sources = Vec::from_iter(sources.iter().filter(is_covered));
    let unread = sources.par_iter().map(|file| {
        let is_known = findings.expected.contains_key(&*file.path) || faulty.contains(&*file.path);
        let source = (!is_known).then(|| verifier.reader.open(&file.path, None))?;
        Some(source.map(|source| Expected::new(&source, &verifier.args.animation)))
    });
    for (file, unread) in sources.iter().zip(unread.collect::<Vec<_>>()) {
        let read = match unread {
            Some(Err(_)) if findings.has_read_all => None,
            unread => unread.and_then(|result| file.check(result, problems)),
        };
        let expected = read.as_ref().or(findings.expected.get(&*file.path));
        let animations = expected.iter().flat_map(|it| &it.animations);
        let mut missing = animations.filter(|(index, _, ending)| {
            !measured.contains(&(&*file.path, *index))
                && !failed.contains(&(&*file.path, ending.clone()))
        });
        if let Some((_, label, _)) = missing.next() {
            let cause = match missing.count() {
                0 => format!("{label} has no clip"),
                more => format!("{label} and {more} more have no clip"),
            };
            let remedy = "compress it, or leave it out with --animation";
            problems.fail(&file.path, &anyhow!("{cause}; {remedy}"));
        }
    }
}
