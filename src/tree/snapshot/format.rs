//! The constants of the stored format.

use crate::tree::{
    nodes::{DYNAMIC, MOVED, TRACKED},
    options::Layout,
};

pub(super) const MAGIC: [u8; 8] = *b"BXBTREE\0";
pub(super) const VERSION: u32 = 1;
/// Where the checksum is. It covers everything after itself.
pub(super) const CHECKSUM_AT: usize = 12;
pub(super) const HEADER_SIZE: usize = 24;

pub(super) type Tag = [u8; 4];
pub(super) const SETTINGS: Tag = *b"SETS";
pub(super) const BODIES: Tag = *b"BODY";
pub(super) const FREE: Tag = *b"FREE";
pub(super) const RETIRED: Tag = *b"GONE";
pub(super) const PAIRS: Tag = *b"PAIR";
pub(super) const BEGAN: Tag = *b"BEGN";
pub(super) const ENDED: Tag = *b"ENDD";
pub(super) const GROUPS: Tag = *b"GRUP";
pub(super) const GENERATIONS: Tag = *b"GENS";
pub(super) const NODES: Tag = *b"NODE";

/// In a section's flags: a reader that does not know the section must refuse the snapshot.
pub(super) const REQUIRED: u32 = 1;
pub(super) const SECTION_HEADER_SIZE: usize = 16;

/// Names the content of the node section. Any other revision is ignored, and the nodes rebuilt.
pub(super) const NODE_REVISION: u32 = 4;

/// A layout is stored as its position here.
pub(super) const LAYOUTS: [Layout; 3] = [Layout::Wide, Layout::BinaryVolume, Layout::BinaryHeight];
/// Bit `i` of a body's stored flags is mark `i` here.
pub(super) const STORED_MARKS: [u32; 3] = [DYNAMIC, MOVED, TRACKED];
