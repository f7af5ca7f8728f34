//! Reading Biovision and glTF files.

mod animation;
mod load;

pub use load::*;
