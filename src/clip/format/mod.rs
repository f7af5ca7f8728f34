//! The stored form of a clip, which `docs/clip-format.md` describes in full.

mod bitmap;
pub(super) mod codes;
mod cuts;
mod header;
mod kind;
mod layout;
mod markers;
mod names;
mod part;
mod reader;
mod relabel;
mod sections;
mod stream;
mod travel;

pub(super) use bitmap::{Bitmap, Members, rarely};
pub(super) use header::{Header, is_sample_rate, is_tolerance};
pub(super) use kind::{Kind, Kinds};
pub use layout::ByteCounts;
pub(super) use layout::{Layout, rest_pose_hash};
pub use markers::Marker;
pub(super) use markers::Markers;
pub use names::Names;
pub(super) use names::{holds_names, write_names};
pub(super) use part::{ByPart, Part};
pub(super) use reader::{Reader, bytes_at, floats_at, intact};
pub(super) use relabel::with_sections;
pub(super) use sections::{NO_PARENT, Section, next_section, write_section};
pub(super) use stream::{Spline, StreamLayout};
pub(super) use travel::Travel;

/// The version of the format that this library writes, and the newest that it reads.
pub const FORMAT_VERSION: u16 = 2;
/// The most joints in a clip.
pub const MAX_JOINTS: usize = 65_535;
/// The most scalar tracks in a clip.
pub const MAX_SCALARS: usize = 65_535;
/// The most markers in a clip.
pub const MAX_MARKERS: usize = 65_535;
/// The most samples in a clip.
pub const MAX_SAMPLES: usize = 1 << 24;

/// Samples in a segment. Segments of 8 and of 32 both measured larger.
pub(super) const SEGMENT: usize = 16;
/// Bytes that must follow the streams, so that a decoder may read whole registers past their end.
pub(super) const OVERREAD: usize = 32;
/// The CRC-32 of everything before it ends the clip.
pub(super) const CHECKSUM_BYTES: usize = 4;
