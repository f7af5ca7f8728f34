//! Each body's stored box as of the last update, which says whether two bodies were a pair then.

use super::pair_set::IndexPair;
use crate::{
    Aabb, Allocator, Buffer, Error,
    simd::Simd,
    tree::{
        bodies::Location,
        copy::copy_fields,
        geometry::Corners,
        jobs::Boxes,
        nodes::{Bvh, Width},
        room::make_room,
    },
};

/// Pairs are tested in runs of this many, which gives a word of bits.
pub(super) const RUN: usize = u32::BITS as usize;

/// Two bodies that may pair today are a kept pair exactly if their boxes here overlap, unless one
/// is *unknown*. An unknown body has an empty box, or none. It is new, or its past was forgotten.
///
/// No result depends on which bodies are unknown, so a snapshot does not hold these boxes.
pub(super) struct LastBoxes {
    /// By record.
    boxes: Buffer<Aabb>,
    /// Whether a kept pair may have an unknown member. The next update searches for such a body.
    has_forgotten: bool,
    /// Whether the origin has moved. The boxes can still be compared with one another.
    is_shifted: bool,
}

copy_fields!([] LastBoxes, [boxes], [has_forgotten, is_shifted]);

impl LastBoxes {
    pub(super) fn new(allocator: Allocator) -> Self {
        Self {
            boxes: Buffer::new(allocator),
            has_forgotten: false,
            is_shifted: false,
        }
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.boxes.allocated_bytes()
    }

    /// Gives back the room of the last records, as far as they are unknown.
    pub(super) fn shrink(&mut self) {
        let last = self.boxes.iter().rposition(|&bounds| bounds != Aabb::EMPTY);
        self.boxes.truncate(last.map_or(0, |last| last + 1));
        self.boxes.shrink_to(0);
    }

    /// After this, any of so many records can be compared or set.
    pub(super) fn cover(&mut self, records: u32) -> Result<(), Error> {
        make_room(&mut self.boxes, records as usize)?;
        self.boxes.resize(records as usize, Aabb::EMPTY)
    }

    #[inline(always)]
    pub(super) fn known(&self, index: u32) -> Option<&Aabb> {
        let bounds = self.boxes.get(index as usize);
        bounds.filter(|bounds| bounds.min[0] <= bounds.max[0])
    }

    pub(super) fn set(&mut self, index: u32, bounds: Aabb) {
        self.boxes[index as usize] = bounds;
    }

    pub(super) fn forget(&mut self, index: u32) {
        self.has_forgotten = true;
        if let Some(bounds) = self.boxes.get_mut(index as usize) {
            *bounds = Aabb::EMPTY;
        }
    }

    pub(super) fn has_forgotten(&self) -> bool {
        self.has_forgotten
    }

    pub(super) fn note_shift(&mut self) {
        self.is_shifted = true;
    }

    pub(super) fn is_shifted(&self) -> bool {
        self.is_shifted
    }

    pub(super) fn boxes(&self) -> &[Aabb] {
        &self.boxes
    }

    /// Takes the present boxes of the `movers`, which must be all bodies if the origin has moved.
    /// Every living body is then known, and no removed one.
    pub(super) fn catch_up<W: Width>(&mut self, bvh: &Bvh<W>, movers: &[u32]) {
        for index in bvh.records.retired() {
            self.set(index, Aabb::EMPTY);
        }
        let boxes = Boxes::new(&mut self.boxes);
        bvh.jobs.for_ranges(movers.len(), &|range| {
            for &location in &movers[range] {
                let leaf = bvh.entry(Location(location));
                boxes.set(leaf.child, &leaf.bounds);
            }
        });
        (self.has_forgotten, self.is_shifted) = (false, false);
    }
}

/// A bit for each pair of a run, which is set if their boxes do not overlap.
#[inline(always)]
pub(super) fn apart<S: Simd>(
    simd: S,
    boxes: &[Aabb],
    pairs: impl DoubleEndedIterator<Item = IndexPair>,
) -> u32 {
    let mut bits = 0;
    for [first, second] in pairs.rev() {
        let first = Corners::load(simd, &boxes[first as usize]);
        let overlap = first.overlaps(Corners::load(simd, &boxes[second as usize]));
        bits = 2 * bits + u32::from(!overlap);
    }
    bits
}

/// Lowest first.
pub(super) fn set_bits(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        position
    })
}
