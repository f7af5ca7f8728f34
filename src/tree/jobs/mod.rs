//! Sharing work out through the caller's job system.
//!
//! No result may depend on whether there is one, on how work is divided, or on the order in which
//! jobs run. Jobs do not allocate, since an allocator is only ever called on the caller's thread.

mod loops;
mod shared;
mod system;

pub(super) use loops::MOST_JOBS;
pub(super) use shared::{Shared, as_atomics};
pub use system::{JobSystem, ParallelFor};
