//! Files that appear whole or not at all.

use super::interrupt;
use anyhow::{Context, Result, ensure};
use std::{collections::HashSet, fs, io, io::Write, path::Path, path::PathBuf};

/// What to do about a file that is already there.
#[derive(Clone, Copy)]
pub enum Existing {
    Replace,
    Keep,
}

/// The files that a run reads, which it must not write over.
pub struct Inputs(HashSet<PathBuf>);

impl Inputs {
    pub fn new<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Self {
        Self(paths.filter_map(|path| path.canonicalize().ok()).collect())
    }

    /// By whatever path.
    pub fn contains(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.0.contains(&path))
    }

    /// Fails if `output` is one of them.
    pub fn protect(&self, output: &Path) -> Result<()> {
        ensure!(
            !self.contains(output),
            "{} is an input, and is not replaced",
            output.display()
        );
        Ok(())
    }
}

/// Makes the folder if need be. A file that already has these bytes is left alone, so that its
/// date does not make a build do its work again.
pub fn write_file(path: &Path, bytes: &[u8], existing: Existing) -> Result<()> {
    let has_length =
        fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() == bytes.len() as u64);
    if has_length && fs::read(path).is_ok_and(|held| held == bytes) {
        return Ok(());
    }
    interrupt::held_back(|| write(path, bytes, existing))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn write(path: &Path, bytes: &[u8], existing: Existing) -> io::Result<()> {
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    fs::create_dir_all(folder.components().as_path())?;
    // Opened like any other file, since a temporary one is readable by its owner alone.
    let mut draft = tempfile::Builder::new()
        .prefix(".boxbone")
        .make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    match existing {
        Existing::Replace => draft.persist(path)?,
        Existing::Keep => draft.persist_noclobber(path)?,
    };
    Ok(())
}
