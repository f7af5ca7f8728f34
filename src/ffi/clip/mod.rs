//! The C ABI of clips.

mod bounds;
mod compress;
mod decode;
mod handle;
mod info;
mod measure;
mod modes;
mod open;
mod pose;
mod raw;

pub use handle::*;
pub use modes::*;
pub use raw::*;
