//! What an unpacked clip holds.

use crate::Buffer;

/// One number of eight joints.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Row(pub [f32; 8]);

/// Where one part of one group is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    /// Its first row: among a sample's if it moves, and otherwise among the still ones.
    pub row: u32,
    /// Its number among the parts that move.
    pub moving: Option<u16>,
}

/// How a part that moves goes from one sample to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Passage {
    /// Whether no lane is held, and all rotations have unit length and make narrow turns.
    pub is_plain: bool,
    /// A bit for each lane that keeps the first sample's value.
    pub held: u8,
    /// A bit for each rotation that goes to the negative of the second sample's.
    pub flipped: u8,
}

#[derive(Debug)]
pub(in crate::clip::decode) struct Unpacked {
    /// For each group, in the order of [`crate::clip::format::Part`].
    pub(super) places: Buffer<[Place; 3]>,
    /// Those of the still parts, and then those of each sample.
    pub(super) rows: Buffer<Row>,
    /// For each sample, one for each part that moves. The last sample leads to the first.
    pub(super) passages: Buffer<Passage>,
    pub(super) sizes: Sizes,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sizes {
    pub still_rows: u32,
    /// These two are for one sample.
    pub moving_rows: u32,
    pub moving_parts: u32,
}

impl Unpacked {
    pub fn bytes(&self) -> usize {
        self.places.allocated_bytes()
            + self.rows.allocated_bytes()
            + self.passages.allocated_bytes()
    }
}
