//! Reading Biovision and glTF files.

mod animation;
mod load;

pub use animation::*;
pub use load::*;
