//! The C ABI. Each function's safety contract is `conventions.md`, plus its own comment.
//!
//! It is private to Rust, because its structs grow, which would break a struct literal.

#![allow(non_camel_case_types)]

mod allocator;
mod boundary;
mod callback;
mod clip;
mod code;
mod diagnostic;
mod geometry;
#[cfg(feature = "import")]
mod import;
mod library;
mod pointers;
mod sized;
mod status;
mod tree;

pub use allocator::*;
pub use callback::*;
pub use diagnostic::*;
pub use geometry::*;
pub use library::*;
pub use status::*;
