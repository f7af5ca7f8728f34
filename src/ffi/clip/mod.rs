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

pub use bounds::*;
pub use compress::*;
pub use decode::*;
pub use handle::*;
pub use info::*;
pub use measure::*;
pub use modes::*;
pub use open::*;
pub use pose::*;
pub use raw::*;
