//! From the paths on the command line to the files that they stand for.

use crate::output::Problems;
use anyhow::{Result, anyhow};
use boxbone::{Error, import::ImportError};
use std::{collections::HashSet, path::Path, path::PathBuf};
use walkdir::WalkDir;

pub const SOURCE_ENDINGS: &[&str] = &["bvh", "gltf", "glb", "vrm", "vrma", "fbx"];
pub const CLIP_ENDINGS: &[&str] = &["bxb"];
pub const PACK_ENDINGS: &[&str] = &["bxp"];
pub const STORED_ENDINGS: &[&str] = &["bxb", "bxp"];

#[derive(Debug)]
pub struct Found {
    pub path: PathBuf,
    /// From the folder that was named, or just the file's name.
    pub relative: PathBuf,
    /// Whether the search of a folder found it.
    pub is_in_folder: bool,
}

impl Found {
    /// What came of reading the file, or nothing once the error is noted. Models lie beside their
    /// animations, so one that a search finds is only worth a warning.
    pub fn check<T>(&self, read: Result<T>, problems: &mut Problems) -> Option<T> {
        let is_model = read.as_ref().is_err_and(is_no_animation);
        if is_model && self.is_in_folder {
            problems.warn(&self.path, "it holds no animation, and is passed over");
            return None;
        }
        problems.check(&self.path, read)
    }
}

pub fn is_no_animation(error: &anyhow::Error) -> bool {
    let error = error.downcast_ref::<ImportError>();
    error.is_some_and(|error| error.kind() == Error::NoAnimation)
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
                is_in_folder: false,
            });
        }
    }
    let mut seen = HashSet::new();
    found.retain(|file| {
        let is_new = seen.insert(identity(&file.path));
        if !is_new {
            problems.warn(&file.path, "it is named more than once, and is used once");
        }
        is_new
    });
    found
}

/// The same for every spelling of one name, such as `a.bvh` and `A.BVH` where case is ignored.
/// A link keeps its own name, which its clip takes.
fn identity(path: &Path) -> PathBuf {
    let may_ignore_case = cfg!(any(windows, target_os = "macos"));
    match may_ignore_case && !path.is_symlink() {
        true => path.canonicalize(),
        false => std::path::absolute(path),
    }
    .unwrap_or_else(|_| path.to_owned())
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
                is_in_folder: true,
                path: entry.into_path(),
            }),
            Err(error) => problems.fail(error.path().unwrap_or(folder), &anyhow!("{error}")),
        }
    }
    found
}
