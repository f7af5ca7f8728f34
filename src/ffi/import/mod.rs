//! Reading Biovision, glTF and FBX files.

mod animation;
#[forbid(unsafe_code)]
mod imported;
mod load;
mod skeleton;
mod types;

pub use load::*;
pub use types::*;
