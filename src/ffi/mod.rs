//! The C ABI. Each function's safety contract is `conventions.md`, plus its own comment.
//!
//! It is private to Rust, because its structs grow, which would break a struct literal.

#![allow(non_camel_case_types)]

mod allocator;
mod boundary;
#[forbid(unsafe_code)]
mod c_types;
#[forbid(unsafe_code)]
mod callback;
// The unit tests need neither this nor `import`, which would have them compile the whole library.
#[cfg(not(test))]
mod clip;
#[forbid(unsafe_code)]
mod code;
mod diagnostic;
#[forbid(unsafe_code)]
mod geometry;
#[cfg(all(feature = "import", not(test)))]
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
