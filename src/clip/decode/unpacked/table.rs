//! What an unpacked clip holds.

use crate::Buffer;
use crate::clip::decode::Position;
use crate::clip::format::Part;
use crate::clip::lanes::group::{Group, Roster};
use crate::clip::lanes::group_set::GroupSet;
use crate::simd::Backend;

/// The unit of [`Passage::gaps`]. Sixteen bits of it reach past the gap of a narrow turn.
pub(super) const GAP_STEP: f32 = 1.0 / (1 << 20) as f32;

/// One part of one group at one sample.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(super) struct Rows<const N: usize>(pub [[f32; 8]; N]);

/// How a group's rotations go from one sample to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Passage {
    /// For each lane, its gap in steps of [`GAP_STEP`], minus 2¹⁵, as a little-endian `i16`.
    pub gaps: [u8; 16],
    /// Whether no lane is held, and all have unit length and make narrow turns. Then the gaps are
    /// all that is needed, and otherwise they are meaningless.
    pub is_plain: bool,
    /// A bit for each lane that keeps the first sample's value.
    pub held: u8,
    /// A bit for each that goes to the negative of the second sample's.
    pub flipped: u8,
}

/// The parts of one kind that move. `P` says how one goes from a sample to the next.
#[derive(Debug)]
pub(super) struct Moving<const N: usize, P: Copy> {
    /// Each one's group, in rising order, and which part of that it is.
    pub parts: Buffer<(u16, Part)>,
    /// These have an entry for each of those, sample after sample. The last sample leads to the
    /// first.
    pub rows: Buffer<Rows<N>>,
    pub passages: Buffer<P>,
}

/// Which groups are wanted, and where each goes.
pub(in crate::clip) struct Request<'a> {
    /// The first group that may be wanted.
    pub first: usize,
    /// For each group from there on, its index in the output, or one past the end to leave it out.
    pub seats: &'a [u16],
    /// One for each group of the output.
    pub rosters: &'a [Roster],
    /// Those that lack the parts that do not move.
    pub stale: GroupSet,
}

#[derive(Debug)]
pub(in crate::clip) struct Unpacked {
    /// The first sample, which stands for every time in the parts that do not move.
    pub(super) still: Buffer<Group>,
    pub(super) rotations: Moving<4, Passage>,
    /// Translations and scales. A passage is a bit for each lane that is held.
    pub(super) vectors: Moving<3, u8>,
    /// Format 1 blends rotations in a straight line.
    pub(super) is_steady: bool,
    /// Only unpacking names this function, so a program that never unpacks does not link it.
    pub(super) reader: fn(&Self, Backend, &Position, &Request, &mut [Group]),
}

impl<const N: usize, P: Copy> Moving<N, P> {
    fn bytes(&self) -> usize {
        self.parts.allocated_bytes() + self.rows.allocated_bytes() + self.passages.allocated_bytes()
    }
}

impl Unpacked {
    #[inline(always)]
    pub fn read(
        &self,
        backend: Backend,
        position: &Position,
        request: &Request,
        groups: &mut [Group],
    ) {
        (self.reader)(self, backend, position, request, groups);
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.still.allocated_bytes()
            + self.rotations.bytes()
            + self.vectors.bytes()
    }
}
