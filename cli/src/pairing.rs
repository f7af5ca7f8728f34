//! From a clip's path back to the files in a folder that may be its source.

use crate::discover::Found;
use crate::naming;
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
    pub fn sources_of(&self, clip: &Found) -> Vec<&'a Path> {
        let whole = naming::stem_of(&path::absolute(&clip.path).unwrap_or(clip.path.clone()));
        let parts = Vec::from_iter(whole.components());
        let tails = (0..parts.len()).map(|skipped| PathBuf::from_iter(&parts[skipped..]));
        let mut found = Vec::from_iter(tails.filter_map(|tail| self.by_stem.get(&tail).copied()));
        if found.is_empty() {
            found.extend(whole.file_name().and_then(|name| *self.by_name.get(name)?));
        }
        found
    }
}
