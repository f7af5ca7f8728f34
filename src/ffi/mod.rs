#![doc = include_str!("conventions.md")]
#![allow(non_camel_case_types)]
// Every function's safety contract is the conventions above, plus its own comment.
#![allow(clippy::missing_safety_doc)]

mod allocator;
mod boundary;
pub mod clip;
mod diagnostic;
#[cfg(feature = "import")]
pub mod import;
mod library;
mod pointers;
mod sized;
mod status;
mod transform;
pub mod tree;

pub use allocator::*;
pub use diagnostic::*;
pub use library::*;
pub use status::*;
pub use transform::*;
