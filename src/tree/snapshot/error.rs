//! Why a snapshot was refused.

use super::format::{Tag, VERSION};
use crate::{Error, tree::bytes::require};
use std::fmt;

/// A refused snapshot. It prints as a sentence that says what is wrong with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnapshotError {
    /// What loading it fails with.
    pub kind: Error,
    fault: Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// A failure that is not the snapshot's, such as running out of memory.
    Other,
    NotASnapshot,
    CutHeader,
    Version(u32),
    Size {
        stated: u64,
        actual: usize,
    },
    Checksum,
    Framing,
    Unknown(Tag),
    Repeated(Tag),
    Missing(Tag),
    Invalid(Tag),
    Inconsistent,
}

impl Fault {
    /// Blames this fault for an error that says that the bytes are bad.
    pub(super) fn explains(self, kind: Error) -> SnapshotError {
        let is_about_bytes = matches!(kind, Error::Corrupt | Error::NewerFormat);
        let fault = if is_about_bytes { self } else { Self::Other };
        SnapshotError { kind, fault }
    }

    pub(super) fn unless(self, holds: bool) -> Result<(), SnapshotError> {
        require(holds).map_err(|kind| self.explains(kind))
    }
}

impl From<Error> for SnapshotError {
    fn from(kind: Error) -> Self {
        Fault::Other.explains(kind)
    }
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tag, complaint) = match self.fault {
            Fault::Other => return self.kind.fmt(out),
            Fault::NotASnapshot => return out.write_str("these bytes are not a tree snapshot"),
            Fault::CutHeader => return out.write_str("the snapshot is cut off inside its header"),
            Fault::Version(version) => {
                return write!(
                    out,
                    "the snapshot has format version {version}, and this library reads version {VERSION}"
                );
            }
            Fault::Size { stated, actual } => {
                return write!(
                    out,
                    "the snapshot should have {stated} bytes, but {actual} were given"
                );
            }
            Fault::Checksum => {
                return out.write_str("the snapshot is damaged: its checksum does not match");
            }
            Fault::Framing => return out.write_str("a section runs past the end of the snapshot"),
            Fault::Inconsistent => {
                return out.write_str("the snapshot's bodies and pairs contradict each other");
            }
            Fault::Unknown(tag) => (tag, "needs a newer library"),
            Fault::Repeated(tag) => (tag, "appears twice"),
            Fault::Missing(tag) => (tag, "is missing"),
            Fault::Invalid(tag) => (tag, "is not valid"),
        };
        write!(
            out,
            "the snapshot's section {} {complaint}",
            tag.escape_ascii()
        )
    }
}

impl std::error::Error for SnapshotError {}
