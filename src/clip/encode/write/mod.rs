//! Writing the stored form, which `docs/clip-format.md` describes.

mod assemble;
mod fields;
mod holds;
mod stream;

pub(super) use assemble::{ScalarPart, assemble};
pub(super) use fields::{write_bitmap, write_floats};
pub(super) use stream::StreamWriter;
