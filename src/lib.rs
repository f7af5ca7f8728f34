//! A dynamic AABB tree and skeletal clip compression with a hard error bound.
//!
//! Scalar, SSE4.1, AVX2 and NEON paths give the same bits; see [`SimdLevel`]. Each object
//! allocates from its own [`Allocator`], and running out of memory is an [`Error`].

pub mod clip;
#[cfg(feature = "import")]
pub mod import;
pub mod tree;

mod aabb;
mod error;
mod ffi;
mod memory;
mod simd;
mod transform;

pub use aabb::Aabb;
pub use error::Error;
pub use memory::{AllocateFn, Allocator, Buffer, DeallocateFn};
pub use simd::SimdLevel;
pub use transform::{Stepped, Transform};
