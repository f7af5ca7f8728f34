//! The C ABI of clips.

mod bounds;
mod codes;
mod compress;
mod decode;
mod info;
mod measure;
mod open;
mod pose;
mod raw;

pub use bounds::*;
pub use codes::*;
pub use compress::*;
pub use decode::*;
pub use info::*;
pub use measure::*;
pub use open::*;
pub use pose::*;
pub use raw::*;
