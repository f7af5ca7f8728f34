//! From the paths on the command line to the files that they stand for.

use crate::output::Problems;
use anyhow::anyhow;
use std::{collections::HashSet, path::Path, path::PathBuf};
use walkdir::WalkDir;

pub const SOURCE_ENDINGS: &[&str] = &["bvh", "gltf", "glb"];
pub const CLIP_ENDINGS: &[&str] = &["bxb"];

pub struct Found {
    pub path: PathBuf,
    /// From the folder that was named, or just the file's name.
    pub relative: PathBuf,
}

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let ending = path.extension().unwrap_or_default();
    endings
        .iter()
        .any(|wanted| ending.eq_ignore_ascii_case(wanted))
}

/// A file is taken as it is. A folder gives, in the order of their names, the files below it that
/// have one of `endings` and are not hidden. No file is listed twice.
pub fn files(inputs: &[PathBuf], endings: &[&str], problems: &mut Problems) -> Vec<Found> {
    let mut found = Vec::new();
    for input in inputs {
        if input.is_dir() {
            let before = found.len();
            found.extend(walk(input, endings, problems));
            if found.len() == before {
                problems.fail(
                    input,
                    &anyhow!("the folder has no .{} file", endings.join(" or .")),
                );
            }
        } else {
            let relative = input.file_name().unwrap_or_default().into();
            found.push(Found {
                path: input.clone(),
                relative,
            });
        }
    }
    let mut seen = HashSet::new();
    found.retain(|file| seen.insert(std::path::absolute(&file.path).unwrap_or(file.path.clone())));
    found
}

fn walk(folder: &Path, endings: &[&str], problems: &mut Problems) -> Vec<Found> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    // macOS leaves a hidden `._walk.bvh` beside `walk.bvh` on other file systems.
    let visible = entries.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    let mut found = Vec::new();
    for entry in visible {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || !has_ending(entry.path(), endings) => {}
            Ok(entry) => found.push(Found {
                relative: entry
                    .path()
                    .strip_prefix(folder)
                    .unwrap_or(entry.path())
                    .to_owned(),
                path: entry.into_path(),
            }),
            Err(error) => problems.fail(error.path().unwrap_or(folder), &anyhow!("{error}")),
        }
    }
    found
}
