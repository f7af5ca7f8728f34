//! The node that both layouts use: its children's boxes side by side, ready for lanes.

use super::width::Width;
use crate::{
    Aabb,
    simd::{F8, Simd, transpose},
    tree::{
        bodies::{Filter, Location},
        geometry::Corners,
    },
};
use std::array::from_fn;

// A slot's marks are the lowest bits of four bytes. A node shifts them by the slot's number, which
// makes each byte of its own marks a mask of slots.

/// The slot holds a body and not a node.
pub(crate) const LEAF: u32 = 1;
/// The slot holds a body that changed in this step, or a node above one.
pub(crate) const MOVED: u32 = 1 << 8;
/// The slot holds a body that is not static, or a node above one.
pub(crate) const DYNAMIC: u32 = 1 << 16;
/// The slot holds a body that the kept pairs may name.
pub(crate) const TRACKED: u32 = 1 << 24;
const EVERY_MARK: u32 = LEAF | MOVED | DYNAMIC | TRACKED;

/// The content of one slot.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) bounds: Aabb,
    /// The index of a record if the marks have `LEAF`, or else of a node.
    pub(crate) child: u32,
    pub(crate) marks: u32,
}

impl Entry {
    pub(crate) const EMPTY: Self = Self {
        bounds: Aabb::EMPTY,
        child: 0,
        marks: 0,
    };

    #[inline(always)]
    pub(crate) fn is_leaf(&self) -> bool {
        self.marks & LEAF != 0
    }

    /// The marks that this entry gives to the slots above it.
    #[inline(always)]
    pub(crate) fn summary_marks(&self) -> u32 {
        self.marks & (MOVED | DYNAMIC)
    }
}

/// The box, marks and filter that stand for a node are exactly the union of its slots'.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct Node<W: Width> {
    /// Minimum x, y and z, then maximum x, y and z. An unused slot holds [`Aabb::EMPTY`].
    pub(crate) rows: [W::Slots<f32>; 6],
    pub(crate) children: W::Slots<u32>,
    pub(crate) marks: u32,
    /// For a free node, the index of the next one.
    pub(crate) parent: Location,
    pub(crate) used: u8,
    /// Whether it is listed for a refit, within one batch of moves.
    pub(crate) is_stale: bool,
    /// Greater than each child's, where a body has 0. Exact in the binary layout.
    pub(crate) height: u8,
    pub(crate) filter: Filter,
    alignment: [W; 0],
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn slots(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let slot = (mask != 0).then_some(mask.trailing_zeros() as usize);
            mask &= mask.wrapping_sub(1);
            slot
        },
    )
}

/// [`Node::set_slot_bounds`], for one who may change only a node's rows.
#[inline(always)]
pub(crate) fn set_bounds_in<W: Width>(rows: &mut [W::Slots<f32>; 6], slot: usize, bounds: &Aabb) {
    for axis in 0..3 {
        rows[axis][slot] = bounds.min[axis];
        rows[axis + 3][slot] = bounds.max[axis];
    }
}

impl<W: Width> Node<W> {
    #[inline(always)]
    pub(crate) fn empty() -> Self {
        let (min, max) = (W::repeat(Aabb::EMPTY.min[0]), W::repeat(Aabb::EMPTY.max[0]));
        Self {
            rows: [min, min, min, max, max, max],
            children: W::repeat(0),
            marks: 0,
            parent: Location::NONE,
            used: 0,
            is_stale: false,
            height: 1,
            filter: Filter::NOTHING,
            alignment: [],
        }
    }

    /// The slots that have one of the marks above.
    #[inline(always)]
    pub(crate) fn marked(&self, mark: u32) -> u8 {
        (self.marks >> mark.trailing_zeros()) as u8
    }

    /// The slots that hold nodes.
    #[inline(always)]
    pub(crate) fn inner(&self) -> u8 {
        self.used & !self.marked(LEAF)
    }

    /// The marks of the slot that holds this node.
    #[inline(always)]
    pub(crate) fn summary_marks(&self) -> u32 {
        (MOVED * u32::from(self.marked(MOVED) != 0))
            | (DYNAMIC * u32::from(self.marked(DYNAMIC) != 0))
    }

    #[inline(always)]
    pub(crate) fn child(&self, slot: usize) -> u32 {
        self.children[slot % W::SLOTS]
    }

    #[inline(always)]
    pub(crate) fn slot_marks(&self, slot: usize) -> u32 {
        self.marks >> slot & EVERY_MARK
    }

    #[inline(always)]
    pub(crate) fn set_slot_marks(&mut self, slot: usize, marks: u32) {
        self.marks = self.marks & !(EVERY_MARK << slot) | marks << slot;
    }

    #[inline(always)]
    pub(crate) fn slot_bounds(&self, slot: usize) -> Aabb {
        Aabb {
            min: from_fn(|axis| self.rows[axis][slot]),
            max: from_fn(|axis| self.rows[axis + 3][slot]),
        }
    }

    #[inline(always)]
    pub(crate) fn set_slot_bounds(&mut self, slot: usize, bounds: &Aabb) {
        set_bounds_in::<W>(&mut self.rows, slot, bounds);
    }

    #[inline(always)]
    pub(crate) fn entry(&self, slot: usize) -> Entry {
        Entry {
            bounds: self.slot_bounds(slot),
            child: self.children[slot],
            marks: self.slot_marks(slot),
        }
    }

    #[inline(always)]
    pub(crate) fn set_entry(&mut self, slot: usize, entry: &Entry) {
        self.set_slot_bounds(slot, &entry.bounds);
        self.set_slot_marks(slot, entry.marks);
        self.children[slot] = entry.child;
        self.used |= 1 << slot;
    }

    #[inline(always)]
    pub(crate) fn clear_slot(&mut self, slot: usize) {
        self.set_entry(slot, &Entry::EMPTY);
        self.used &= !(1 << slot);
    }

    /// Fills an empty node from its first slot, given its children's filters and greatest height.
    /// It returns the entry that stands for it, as node number `index`.
    #[inline(always)]
    pub(crate) fn fill<'a>(
        &mut self,
        index: u32,
        entries: impl Iterator<Item = &'a Entry>,
        (filter, height): (Filter, u8),
    ) -> Entry {
        let (mut bounds, mut marks, mut used) = (Aabb::EMPTY, 0, 0);
        for (slot, entry) in (0..W::SLOTS).zip(entries) {
            self.set_slot_bounds(slot, &entry.bounds);
            self.children[slot] = entry.child;
            bounds = bounds.union(&entry.bounds);
            marks |= (entry.marks & EVERY_MARK) << slot;
            used |= 1 << slot;
        }
        (self.marks, self.used, self.filter, self.height) = (marks, used, filter, height + 1);
        Entry {
            bounds,
            child: index,
            marks: self.summary_marks(),
        }
    }

    /// The union of the slots' boxes, without lanes.
    pub(crate) fn bounds(&self) -> Aabb {
        (0..W::SLOTS).fold(Aabb::EMPTY, |all, slot| all.union(&self.slot_bounds(slot)))
    }

    /// The union of the slots' boxes.
    #[inline(always)]
    pub(crate) fn corners<S: Simd>(&self, simd: S) -> Corners<S> {
        let mut folded = [simd.splat4(0.0); 6];
        for (row, four) in folded.iter_mut().enumerate() {
            let [low, high] = simd.halves(self.row(simd, row));
            *four = if row < 3 {
                low.min(high)
            } else {
                low.max(high)
            };
        }
        let [x, y, z, far_x, far_y, far_z] = folded;
        let [a, b, c, d] = transpose([x, y, z, z]);
        let min = a.min(b).min(c.min(d));
        let [a, b, c, d] = transpose([far_x, far_y, far_z, far_z]);
        Corners {
            min,
            max: a.max(b).max(c.max(d)),
        }
    }

    #[inline(always)]
    pub(crate) fn row<S: Simd>(&self, simd: S, row: usize) -> F8<S> {
        simd.load(&W::widen(&self.rows[row], 0.0))
    }

    #[inline(always)]
    pub(crate) fn child_lanes<S: Simd>(&self, simd: S) -> F8<S> {
        simd.load_ints(&W::widen(&self.children, 0))
    }

    /// The slots whose boxes contain `other`.
    #[inline(always)]
    pub(crate) fn containing<S: Simd>(&self, simd: S, other: &BoxLanes<S>) -> u8 {
        let mut hit = self.row(simd, 0).le(other.min[0]) & other.max[0].le(self.row(simd, 3));
        for axis in 1..3 {
            hit = hit
                & self.row(simd, axis).le(other.min[axis])
                & other.max[axis].le(self.row(simd, axis + 3));
        }
        hit.bits() as u8 & W::ALL
    }

    /// The slots whose boxes overlap `other`.
    #[inline(always)]
    pub(crate) fn overlapping<S: Simd>(&self, simd: S, other: &BoxLanes<S>) -> u8 {
        let mut hit = self.row(simd, 0).le(other.max[0]) & other.min[0].le(self.row(simd, 3));
        for axis in 1..3 {
            hit = hit
                & self.row(simd, axis).le(other.max[axis])
                & other.min[axis].le(self.row(simd, axis + 3));
        }
        hit.bits() as u8 & W::ALL
    }
}

/// Each of three values in every lane of its own vector.
#[inline(always)]
pub(crate) fn splat3<S: Simd>(simd: S, [x, y, z]: [f32; 3]) -> [F8<S>; 3] {
    [simd.splat(x), simd.splat(y), simd.splat(z)]
}

/// One box in every lane.
pub(crate) struct BoxLanes<S: Simd> {
    pub(crate) min: [F8<S>; 3],
    pub(crate) max: [F8<S>; 3],
}

impl<S: Simd> BoxLanes<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, bounds: &Aabb) -> Self {
        Self {
            min: splat3(simd, bounds.min),
            max: splat3(simd, bounds.max),
        }
    }
}
