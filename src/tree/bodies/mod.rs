//! Bodies apart from their boxes: ids, user data and filters.

mod body;
mod location;
mod records;
mod rows;

pub use body::{Body, Filter, Hit, Id, NewBodies};
pub(super) use location::{END, Location};
pub use records::MAX_BODIES;
pub(super) use records::{Record, Records, StoredBody};
pub use rows::Moves;
