//! What earlier runs made, so that a build does only what has changed.
//!
//! Each source, and each pack, has one record in a hidden folder beside the outputs. So runs with
//! other sources can share a folder, and a run that is cut short keeps what it finished. A record
//! that is missing or damaged only costs time.

mod digest;
mod keys;
pub mod prune;

pub use digest::Digest;
pub use keys::Keys;

use crate::listing::Listing;
use crate::output::{Existing, Problems, write_file};
use prune::Origin;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, ffi::OsString, fs, path::Path, path::PathBuf};

const FOLDER: &str = ".boxbone";

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// That of the last run, unless it had an error.
    pub key: Option<Digest>,
    pub remarks: Remarks,
    /// Those of the last run, in its order.
    pub clips: Vec<Entry>,
    /// Those that earlier runs left in the folder.
    pub older: Vec<Entry>,
}

/// What a run found out besides its clips.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Remarks {
    pub problems: Problems,
    pub has_biovision: bool,
    pub has_additive: bool,
    /// The patterns of the settings file that matched a clip.
    pub matched: BTreeSet<String>,
    /// The name that each of the source's animations gives its clip, chosen or not.
    pub clip_names: Vec<OsString>,
}

/// One clip.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    /// Its path from the output folder, or its name in a pack.
    pub name: OsString,
    pub key: Option<Digest>,
    /// Of its bytes.
    pub digest: Digest,
    pub listing: Listing,
    pub warnings: Vec<String>,
    /// Set for a clip in a file of its own.
    pub origin: Option<Origin>,
    /// Whether this run made it.
    #[serde(skip)]
    pub is_new: bool,
}

impl Record {
    /// Where the record is kept for the outputs in `folder` whose names start with `stem`.
    pub fn path(folder: &Path, stem: &Path) -> PathBuf {
        let name = Digest::of_bytes(stem.as_os_str().as_encoded_bytes());
        folder.join(FOLDER).join(format!("{name:.32}.json"))
    }

    pub fn load(path: &Path) -> Self {
        let bytes = path.is_file().then(|| fs::read(path).ok()).flatten();
        let record = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        record.unwrap_or_default()
    }

    /// A failure only adds a warning to the remarks, since the clips are sound.
    pub fn save(&mut self, path: &Path) {
        let bytes = serde_json::to_vec(self).map_err(Into::into);
        if let Err(error) = bytes.and_then(|bytes| write_file(path, &bytes, Existing::Replace)) {
            let cause = format!("{error:#}; the next run will do this work again");
            self.remarks.problems.warn(path, &cause);
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.clips.iter().chain(&self.older)
    }

    /// Whether the last run had this key, and drew the report's pages if they are wanted.
    pub fn answers(&self, key: &Digest, wants_pages: bool) -> bool {
        let has_page = |entry: &Entry| entry.listing.has_page();
        self.key.as_ref() == Some(key) && (!wants_pages || self.clips.iter().all(has_page))
    }
}

impl Remarks {
    /// Adds those of another source, apart from its names.
    pub fn append(&mut self, other: Self) {
        self.problems.append(other.problems);
        self.has_biovision |= other.has_biovision;
        self.has_additive |= other.has_additive;
        self.matched.extend(other.matched);
    }
}
