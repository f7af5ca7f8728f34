//! A dynamic AABB tree and skeletal clip compression with a hard error bound.
//!
//! Scalar, SSE4.1, AVX2, NEON and simd128 paths give the same bits; see [`SimdLevel`]. Each object
//! allocates from its own [`Allocator`], and running out of memory is an [`Error`].

// Unit tests are built without most of the C functions.
#![cfg_attr(test, allow(dead_code, unused_imports))]

pub mod clip;
#[cfg(feature = "import")]
#[deny(unsafe_code)]
pub mod import;
pub mod tree;

#[forbid(unsafe_code)]
mod aabb;
#[forbid(unsafe_code)]
mod error;
mod ffi;
mod float_traps;
mod memory;
mod simd;
#[forbid(unsafe_code)]
mod transform;

pub use aabb::Aabb;
pub use error::Error;
pub use memory::{AllocateFn, Allocator, Buffer, DeallocateFn};
pub use simd::SimdLevel;
pub use transform::{Stepped, Transform};
