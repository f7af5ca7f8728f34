#![doc = include_str!("conventions.md")]
#![allow(non_camel_case_types)]
// Every function's safety contract is the conventions above, plus its own comment.
#![allow(clippy::missing_safety_doc)]

mod allocator;
mod boundary;
mod callback;
pub mod clip;
mod code;
mod diagnostic;
mod geometry;
#[cfg(feature = "import")]
pub mod import;
mod library;
mod pointers;
mod sized;
mod status;
pub mod tree;

pub use allocator::*;
pub use callback::*;
pub use diagnostic::*;
pub use geometry::*;
pub use library::*;
pub use status::*;
