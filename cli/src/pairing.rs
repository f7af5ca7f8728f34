//! From a clip's path back to the files in a folder that may be its source.

use crate::discover::Found;
use crate::naming;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

pub struct Folder<'a> {
    /// By the relative path that a source's clips start with.
    by_stem: HashMap<PathBuf, &'a Path>,
    /// By that path's last part, where only one source has it.
    by_name: HashMap<OsString, Option<&'a Path>>,
}

impl<'a> Folder<'a> {
    pub fn new(sources: &'a [Found]) -> Self {
        let (mut by_stem, mut by_name) = (HashMap::new(), HashMap::new());
        for (stem, source) in naming::stems(sources).into_iter().zip(sources) {
            let entry = by_name.entry(stem.file_name().unwrap_or_default().to_owned());
            entry
                .and_modify(|only| *only = None)
                .or_insert(Some(&*source.path));
            by_stem.insert(stem, &*source.path);
        }
        Self { by_stem, by_name }
    }

    /// The likeliest first. `compress` repeats the sources' subfolders in its output, but the clip
    /// may have been named from anywhere above or within that.
    pub fn sources_of(&self, clip: &Path) -> Vec<&'a Path> {
        let whole = naming::stem_of(clip);
        let found = tails(&whole).filter_map(|tail| self.by_stem.get(&tail).copied());
        let mut found = Vec::from_iter(found);
        if found.is_empty() {
            found.extend(whole.file_name().and_then(|name| *self.by_name.get(name)?));
        }
        found
    }

    /// The subfolder of sources that each folder among `named` holds the clips of: `hero` for
    /// `clips/hero`, and the empty path for all. `clips` are the files that were found there.
    pub fn parts_for(&self, named: &[PathBuf], clips: &[Found]) -> Vec<PathBuf> {
        let part_for = |folder: &PathBuf| {
            let inside = clips
                .iter()
                .filter_map(|it| it.path.strip_prefix(folder).ok());
            let stems = Vec::from_iter(inside.map(naming::stem_of));
            let paired = |part: &PathBuf| {
                let has_source = |stem: &&PathBuf| self.by_stem.contains_key(&part.join(stem));
                stems.iter().filter(has_source).count()
            };
            // Of those that pair the most clips, the deepest.
            let parts = tails(folder).chain([PathBuf::new()]);
            let parts = parts
                .map(|part| (paired(&part), part))
                .filter(|it| it.0 > 0);
            parts.min_by_key(|it| Reverse(it.0)).unwrap_or_default().1
        };
        named
            .iter()
            .filter(|it| it.is_dir())
            .map(part_for)
            .collect()
    }
}

/// The whole path, and then what is left without each further part of its start.
fn tails(path: &Path) -> impl Iterator<Item = PathBuf> {
    let whole = path::absolute(path).unwrap_or(path.to_owned());
    let count = whole.components().count();
    (0..count).map(move |skipped| whole.components().skip(skipped).collect())
}
