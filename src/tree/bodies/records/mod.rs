//! The table from ids to bodies. Its fields are private to this folder.

mod stored;
mod table;

pub(crate) use stored::StoredBody;
pub use table::MAX_BODIES;
pub(crate) use table::{Record, Records};
