//! The names of clip files: `walk.bxb` for a Biovision file, and `fox@Run.bxb` for the others.
//!
//! Stems are made distinct before any file is read, and never hold the separator. So the files can
//! be compressed in any order, and no two clips share a name.

use crate::discover::Found;
use std::{collections::HashMap, path::Path, path::PathBuf};

const SEPARATOR: char = '@';
/// Two parts, their numbers and the ending stay within a file system's 255 bytes.
const LONGEST_PART: usize = 100;

/// For each source, the relative path that its clips' names start with.
pub fn stems(sources: &[Found]) -> Vec<PathBuf> {
    let wanted = sources.iter().map(|Found { relative, .. }| {
        let stem = safe(&relative.file_stem().unwrap_or_default().to_string_lossy());
        relative.with_file_name(avoid_devices(stem))
    });
    distinct(wanted.collect())
}

/// `fox@Run`, or `fox@2` for an animation with no name. It is not made safe for a file's name.
pub fn qualified(stem: &str, name: &str, index: usize) -> String {
    match name {
        "" => format!("{stem}{SEPARATOR}{index}"),
        name => format!("{stem}{SEPARATOR}{name}"),
    }
}

/// The relative path of each animation's clip. `has_several` is whether its format can hold more.
pub fn clip_paths(stem: &Path, names: &[String], has_several: bool) -> Vec<PathBuf> {
    let wanted = names.iter().enumerate().map(|(index, name)| match &**name {
        _ if !has_several => stem.to_owned(),
        "" => extended(stem, &format!("{SEPARATOR}{index}")),
        name => extended(stem, &format!("{SEPARATOR}{}", safe(name))),
    });
    distinct(wanted.collect())
        .iter()
        .map(|path| extended(path, ".bxb"))
        .collect()
}

/// The stem that a clip's relative path was made from.
pub fn stem_of(clip: &Path) -> PathBuf {
    let name = clip.file_stem().unwrap_or_default().to_string_lossy();
    clip.with_file_name(name.split(SEPARATOR).next().unwrap_or_default())
}

/// The rest of a clip's name, which says which animation it is.
pub fn ending_of(clip: &Path) -> String {
    let name = clip.file_stem().unwrap_or_default().to_string_lossy();
    name.split_once(SEPARATOR).unwrap_or_default().1.to_owned()
}

fn extended(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// Keeps only what is plain text to every file system and shell.
fn safe(name: &str) -> String {
    let name = &name[..name.floor_char_boundary(LONGEST_PART)];
    let keep = |(at, letter): (usize, char)| {
        let is_plain = letter.is_alphanumeric() || (at > 0 && matches!(letter, '-' | '.' | '+'));
        if is_plain { letter } else { '_' }
    };
    if name.is_empty() {
        "_".to_owned()
    } else {
        name.char_indices().map(keep).collect()
    }
}

/// Windows takes `aux.bxb` for a device.
fn avoid_devices(stem: String) -> String {
    let first = stem
        .split('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    match first.as_bytes() {
        b"con" | b"prn" | b"aux" | b"nul" => format!("_{stem}"),
        [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9'] => format!("_{stem}"),
        _ => stem,
    }
}

/// Numbers the repeats `~2`, `~3` and so on. `safe` lets no `~` through, so those are free. Case
/// is ignored, as some file systems ignore it.
fn distinct(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut uses = HashMap::new();
    for path in &mut paths {
        let count = uses
            .entry(path.to_string_lossy().to_uppercase())
            .or_insert(0);
        *count += 1;
        if *count > 1 {
            *path = extended(path, &format!("~{count}"));
        }
    }
    paths
}
