//! Files that appear whole or not at all.

use anyhow::{Context, Result};
use std::{fs, io, io::Write, path::Path};

/// What to do about a file that is already there.
#[derive(Clone, Copy)]
pub enum Existing {
    Replace,
    Keep,
}

/// Makes the folder if need be.
pub fn write_file(path: &Path, bytes: &[u8], existing: Existing) -> Result<()> {
    write(path, bytes, existing).with_context(|| format!("cannot write {}", path.display()))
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
