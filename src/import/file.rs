//! Bytes from the file system.

use super::{ImportError, limits};
use crate::Error;
use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
};

/// The size of a regular file. Pipes and devices are refused, since reading one may never end.
pub(super) fn size(path: &Path) -> Result<u64, ImportError> {
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(ImportError::new(Error::Io, "not a regular file"));
    }
    Ok(metadata.len())
}

/// `range` must be within the size that the file had.
pub(super) fn read(path: &Path, range: Range<usize>) -> Result<Vec<u8>, ImportError> {
    let mut bytes = limits::with_room(range.len())?;
    let read = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::Start(range.start as u64))?;
        file.take(range.len() as u64).read_to_end(&mut bytes)
    });
    if read.map_err(unreadable)? < range.len() {
        return Err(changed());
    }
    Ok(bytes)
}

pub(super) fn changed() -> ImportError {
    ImportError::new(Error::Io, "it changed while it was read")
}

pub(super) fn unreadable(error: io::Error) -> ImportError {
    ImportError::new(Error::Io, format!("cannot be read: {error}"))
}

/// Names the kinds of file that are often found where an animation was expected.
pub(super) fn other_format(bytes: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(&[u8], &str); 5] = [
        (b"version https://git-lfs", "a Git LFS pointer"),
        (b"BLENDER", "a Blender file"),
        (b"PK\x03\x04", "a zip archive"),
        (b"\x1f\x8b", "a gzip archive"),
        (b"{\\rtf", "rich text"),
    ];
    let found = SIGNATURES
        .iter()
        .find(|(start, _)| bytes.starts_with(start));
    found.map(|(_, name)| *name)
}
