//! Fallible containers on the caller's allocator.

mod allocator;
mod buffer;

pub use allocator::{AllocateFn, Allocator, DeallocateFn};
pub use buffer::Buffer;
