//! A tree as bytes, for rollback and for storage. `docs/snapshot-format.md` is the reference.

mod error;
mod format;
mod load;
mod load_nodes;
mod save;

pub use error::SnapshotError;
