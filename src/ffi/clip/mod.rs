//! The C ABI of clips.

mod bounds;
mod character;
mod compress;
mod decode;
mod handle;
mod info;
mod measure;
#[forbid(unsafe_code)]
mod modes;
mod open;
mod pack;
mod pose;
mod raw;
mod root_motion;
mod skeleton;

pub use handle::*;
pub use modes::*;
pub use raw::*;
