//! A tree as bytes, for rollback and for storage. `docs/snapshot-format.md` is the reference.

mod bytes;
mod load;
mod load_nodes;
mod save;

use super::{
    Layout,
    node::{DYNAMIC, MOVED, TRACKED},
};

const MAGIC: [u8; 8] = *b"BXBTREE\0";
const VERSION: u32 = 1;
/// Where the checksum is. It covers everything after itself.
const CHECKSUM_AT: usize = 12;
const HEADER_SIZE: usize = 24;

type Tag = [u8; 4];
const SETTINGS: Tag = *b"SETS";
const BODIES: Tag = *b"BODY";
const FREE: Tag = *b"FREE";
const RETIRED: Tag = *b"GONE";
const PAIRS: Tag = *b"PAIR";
const BEGAN: Tag = *b"BEGN";
const ENDED: Tag = *b"ENDD";
const NODES: Tag = *b"NODE";

/// In a section's flags: a reader that does not know the section must refuse the snapshot.
const REQUIRED: u32 = 1;
const SECTION_HEADER_SIZE: usize = 16;
const BODY_SIZE: usize = 56;
const EVENT_SIZE: usize = 32;

/// Names the content of the node section. Any other revision is ignored, and the nodes rebuilt.
const NODE_REVISION: u32 = 1;

/// A layout is stored as its position here.
const LAYOUTS: [Layout; 3] = [Layout::Wide, Layout::BinaryVolume, Layout::BinaryHeight];
/// Bit `i` of a body's stored flags is mark `i` here.
const STORED_MARKS: [u32; 3] = [DYNAMIC, MOVED, TRACKED];
