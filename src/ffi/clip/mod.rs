//! The C ABI of clips.

#[forbid(unsafe_code)]
mod axes;
mod bounds;
mod character;
mod compress;
mod decode;
mod handle;
mod ik;
mod info;
mod markers;
mod measure;
#[forbid(unsafe_code)]
mod modes;
mod open;
mod pack;
mod pose;
mod raw;
mod root_motion;
mod skeleton;
mod skeleton_info;

pub use handle::*;
pub use modes::*;
pub use raw::*;
#[cfg(feature = "import")]
pub use {axes::*, skeleton::*};
