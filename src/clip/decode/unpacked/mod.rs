//! A clip's joints, decoded once at every sample and kept in lanes.
//!
//! Each group of eight joints has three *parts*: its rotations, its translations and its scales. A
//! part in which no track moves is kept once, and any other for each sample. `build` makes that
//! `table`, `blend` reads it at a position, and `play` serves the calls that decode.

mod blend;
mod build;
mod play;
mod table;

pub use build::MAX_UNPACKED_BYTES;
pub(in crate::clip) use table::{Request, Unpacked};
