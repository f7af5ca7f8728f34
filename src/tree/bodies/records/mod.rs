//! The table from ids to bodies. Its fields are private to this folder.

mod links;
#[forbid(unsafe_code)]
mod stored;
#[forbid(unsafe_code)]
mod table;

pub(crate) use stored::StoredBody;
pub use table::MAX_BODIES;
pub(crate) use table::{Records, make_room};
