//! Sharing work out through the caller's job system.
//!
//! No result may depend on whether there is one, on how work is divided, or on the order in which
//! jobs run. Jobs do not allocate, since an allocator is only ever called on the caller's thread.
//!
//! All unsafe code that threads need is here, and nothing outside can break what it relies on.

mod branches;
mod by_record;
mod loops;
mod shared;
mod system;

pub(super) use branches::{Branch, Pieces, Scope, change_nodes};
pub(super) use by_record::{Boxes, Links};
pub(super) use loops::MOST_CHUNKS;
pub(super) use shared::as_atomics;
pub(super) use system::MOST_JOBS;
pub use system::{JobSystem, ParallelFor};
