//! Bodies apart from their boxes: ids, user data and filters.

#[forbid(unsafe_code)]
mod body;
#[forbid(unsafe_code)]
mod location;
#[forbid(unsafe_code)]
mod moves;
mod records;

pub use body::{Body, Filter, Hit, Id, NewBodies};
pub(super) use location::{END, Location};
pub use moves::Moves;
pub use records::MAX_BODIES;
pub(super) use records::{Records, StoredBody, make_room};
