//! Hashes that stand for bytes, for files and for options.

use boxbone::import::{self, limits};
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::{collections::HashMap, fmt, fs, path::Path};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Digest(String);

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).to_string())
    }

    /// A derived `Debug` shows every field, and every bit that a number needs.
    pub fn of_value(value: &impl fmt::Debug) -> Self {
        Self::of_bytes(format!("{value:?}").as_bytes())
    }

    /// Of as much of a regular file as import could read.
    pub fn of_file(path: &Path) -> Option<Self> {
        let file = path.is_file().then(|| fs::File::open(path).ok())??;
        let mut hasher = blake3::Hasher::new();
        let start = file.take(limits::MAX_FILE_BYTES as u64);
        Some(Self(
            hasher.update_reader(start).ok()?.finalize().to_string(),
        ))
    }

    /// Of a source and the files that it names. There is none for one that import refuses outright.
    pub fn of_source(path: &Path, allow_outside_buffers: bool) -> Option<Self> {
        let mut options = import::Options::default();
        options.allow_outside_buffers = allow_outside_buffers;
        let named = import::named_files(path, &options).ok()?;
        // Any number of buffers may name one file.
        let mut known = HashMap::new();
        let named = named.iter().map(|file| {
            let digest = known.entry(file.canonicalize().ok()?);
            digest.or_insert_with(|| Self::of_file(file)).clone()
        });
        let named = Vec::from_iter(named);
        Some(Self::of_value(&(Self::of_file(path)?, named)))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
