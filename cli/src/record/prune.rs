//! `--prune`: removes the clips that are on record, unchanged, and that no source makes any more.

use super::{Digest, Entry, FOLDER, Record};
use crate::discover::{CLIP_ENDINGS, has_ending};
use crate::output::{Inputs, Problems};
use crate::stored;
use anyhow::Context;
use serde::{Deserialize, Serialize};
use std::path::{Component, Path, PathBuf};
use std::{collections::HashSet, ffi::OsString, fs};

/// Where a clip's source was.
#[derive(Clone, Serialize, Deserialize)]
pub struct Origin {
    /// As it was typed, and from the output folder. The first still finds it after the output has
    /// moved, and the second from another working folder.
    given: OsString,
    from_output: OsString,
    /// Whether `--output` named the clip, and not its animation.
    is_named: bool,
}

impl Origin {
    pub fn new(source: &Path, output: &Path, is_named: bool) -> Option<Self> {
        // The source itself may be a link, which is gone when the link is.
        let folder = Path::new(".").join(source.parent()?).canonicalize().ok()?;
        let output = Path::new(".").join(output).canonicalize().ok()?;
        let from_output = pathdiff::diff_paths(folder, output)?.join(source.file_name()?);
        Some(Self {
            given: source.into(),
            from_output: from_output.into(),
            is_named,
        })
    }

    fn places(&self, output: &Path) -> [PathBuf; 2] {
        [self.given.clone().into(), output.join(&self.from_output)]
    }
}

/// What a run has shown about an output folder.
pub struct Pruner<'a> {
    pub output: &'a Path,
    /// The run's inputs, and every clip that its sources can make.
    pub wanted: Inputs,
    /// The real path of each source that had no error, and the subfolder that its clips go to.
    pub compressed: HashSet<(PathBuf, &'a Path)>,
}

impl Pruner<'_> {
    /// Returns the clips that were removed.
    pub fn prune(&self, problems: &mut Problems) -> Vec<PathBuf> {
        let records = fs::read_dir(Path::new(".").join(self.output).join(FOLDER));
        let records = records.into_iter().flatten().flatten();
        let mut records = Vec::from_iter(records.map(|file| file.path()));
        records.sort();
        let mut removed = Vec::new();
        for path in records {
            let mut record = Record::load(&path);
            let (current, all) = (record.clips.len(), record.entries().count());
            for entries in [&mut record.clips, &mut record.older] {
                entries
                    .retain(|it| !(self.is_stale(it) && self.remove(it, &mut removed, problems)));
            }
            if record.clips.len() < current {
                record.key = None;
            }
            match record.entries().count() {
                left if left == all => {}
                0 => drop(fs::remove_file(&path)),
                _ => record.save(&path),
            }
        }
        removed.sort();
        removed
    }

    fn is_stale(&self, entry: &Entry) -> bool {
        let name = Path::new(&entry.name);
        let is_inside = name
            .components()
            .all(|it| matches!(it, Component::Normal(_)));
        let is_clip = is_inside && has_ending(name, CLIP_ENDINGS);
        let Some(origin) = entry.origin.as_ref().filter(|_| is_clip) else {
            return false;
        };
        let places = origin.places(self.output);
        // A place that cannot be looked at may still hold the source.
        let is_gone = places.iter().all(|it| matches!(it.try_exists(), Ok(false)));
        let subfolder = name.parent().unwrap_or(name);
        let mut sources = places.iter().filter_map(|it| it.canonicalize().ok());
        let is_dropped = sources.any(|it| self.compressed.contains(&(it, subfolder)));
        (is_gone || (is_dropped && !origin.is_named))
            && !self.wanted.contains(&self.output.join(name))
    }

    /// Returns whether the entry can be forgotten.
    fn remove(&self, entry: &Entry, removed: &mut Vec<PathBuf>, problems: &mut Problems) -> bool {
        let path = self.output.join(&entry.name);
        if matches!(path.try_exists(), Ok(false)) {
            return true;
        }
        let Some(bytes) = problems.check(&path, stored::read(&path)) else {
            return false;
        };
        if path.is_symlink() || Digest::of_bytes(&bytes) != entry.digest {
            problems.warn(
                &path,
                "it has changed since it was made, so it is not removed",
            );
            return true;
        }
        let done = problems.check(&path, fs::remove_file(&path).context("cannot be removed"));
        removed.extend(done.map(|()| path));
        done.is_some()
    }
}
