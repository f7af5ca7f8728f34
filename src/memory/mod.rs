//! Fallible containers on the caller's allocator, and the caller's own output arrays.

mod allocator;
mod block;
mod boxed;
mod buffer;
#[cfg(c_heap)]
mod c_heap;
mod filling;
mod output;
mod tally;

pub use allocator::{AllocateFn, Allocator, DeallocateFn};
pub(crate) use boxed::Boxed;
pub use buffer::Buffer;
pub(crate) use filling::Filling;
pub(crate) use output::Output;
pub(crate) use tally::Tally;
