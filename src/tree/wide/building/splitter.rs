//! Splitting at midpoints on the way down, and gathering nodes on the way up.
//!
//! An entry's key is twice its centre, and twice its longest edge with the entry's index in the
//! low bits. Splitting on size too keeps large boxes from stretching the nodes of small ones.

use crate::{
    aabb::greater,
    simd::Simd,
    tree::nodes::{Entry, Key, PlannedNodes},
};

/// The children of a wide node.
pub(crate) const SLOTS: usize = 8;
/// Fewer entries than this join their parent's node and do not get one of their own.
pub(super) const SMALLEST_NODE: usize = 4;
/// Keeps the size in a key clear of denormals, whose order depends on the floating-point mode.
const SMALLEST_SIZE: f32 = 1e-20;
const SIZE_AXIS: usize = 3;

/// Entries that are not in a node yet.
#[derive(Clone, Copy, Default)]
pub(super) struct Loose {
    /// Twice a node's worth, so that lists are joined by a copy of fixed size.
    members: [u32; 2 * SLOTS],
    len: usize,
    pub(super) height: usize,
}

#[derive(Default)]
pub(super) struct Splitter<'a> {
    pub(super) nodes: PlannedNodes<'a>,
    /// The low bits of a key's size, which hold its entry's index.
    pub(super) index_mask: u32,
}

impl Splitter<'_> {
    #[inline(always)]
    pub(super) fn key(&self, index: u32, entry: &Entry) -> Key {
        let (min, max) = (entry.bounds.min, entry.bounds.max);
        let size = (2.0 * entry.bounds.longest_edge() + SMALLEST_SIZE).to_bits() & !self.index_mask;
        let tagged_size = f32::from_bits(size | index);
        Key([
            min[0] + max[0],
            min[1] + max[1],
            min[2] + max[2],
            tagged_size,
        ])
    }

    /// Plans the nodes under more than a node's worth of keys, and returns at least two members.
    pub(super) fn split<S: Simd>(
        &mut self,
        simd: S,
        keys: &mut [Key],
        midpoint_levels: u32,
    ) -> Loose {
        simd.enter(
            #[inline(always)]
            || {
                let cut = self.cut(simd, keys, midpoint_levels);
                let (low, high) = keys.split_at_mut(cut);
                let low = self.side(simd, low, midpoint_levels.saturating_sub(1));
                let high = self.side(simd, high, midpoint_levels.saturating_sub(1));
                self.join(low, high)
            },
        )
    }

    /// Sorts two or more keys into two sides, and returns the length of the first.
    #[inline(always)]
    pub(super) fn cut<S: Simd>(&self, simd: S, keys: &mut [Key], midpoint_levels: u32) -> usize {
        let (axis, midpoint) = self.widest_axis(simd, keys);
        let mut cut = 0;
        if midpoint_levels > 0 {
            cut = partition(keys, axis, midpoint);
        }
        if cut == 0 || cut == keys.len() {
            cut = partition_at_median(keys, axis);
        }
        cut
    }

    /// Plans the nodes under one side of a cut.
    #[inline(always)]
    pub(super) fn side<S: Simd>(
        &mut self,
        simd: S,
        keys: &mut [Key],
        midpoint_levels: u32,
    ) -> Loose {
        if keys.len() > SLOTS {
            return self.split(simd, keys, midpoint_levels);
        }
        let mut loose = self.list(keys);
        if loose.len >= SMALLEST_NODE {
            self.close(&mut loose);
        }
        loose
    }

    #[inline(always)]
    pub(super) fn list(&self, keys: &[Key]) -> Loose {
        let mut members = [0; 2 * SLOTS];
        for (member, key) in members.iter_mut().zip(keys) {
            *member = key.0[SIZE_AXIS].to_bits() & self.index_mask;
        }
        Loose {
            members,
            len: keys.len(),
            height: 0,
        }
    }

    /// Puts loose entries into a node, which takes their place.
    #[inline(always)]
    pub(super) fn close(&mut self, loose: &mut Loose) {
        loose.members[0] = self.nodes.add(&loose.members[..loose.len]);
        loose.len = 1;
        loose.height += 1;
    }

    #[inline(always)]
    pub(super) fn join(&mut self, mut low: Loose, mut high: Loose) -> Loose {
        if low.len + high.len > SLOTS {
            // One of the two has over half a node's worth, so the rest then fit.
            if low.len >= SMALLEST_NODE {
                self.close(&mut low);
            }
            if high.len >= SMALLEST_NODE {
                self.close(&mut high);
            }
        }
        low.members[low.len..][..SLOTS].copy_from_slice(&high.members[..SLOTS]);
        low.len += high.len;
        low.height = low.height.max(high.height);
        low
    }

    /// The axis along which the keys spread furthest, and the middle of that spread.
    #[inline(always)]
    fn widest_axis<S: Simd>(&self, simd: S, keys: &[Key]) -> (usize, f32) {
        let last = simd.load4(&keys[keys.len() - 1].0);
        let (mut min, mut max) = ([last; 2], [last; 2]);
        for two in keys.as_chunks::<2>().0 {
            for side in 0..2 {
                let key = simd.load4(&two[side].0);
                (min[side], max[side]) = (min[side].min(key), max[side].max(key));
            }
        }
        let untag = simd.load4(&[!0, !0, !0, !self.index_mask].map(f32::from_bits));
        let (min, max) = (min[0].min(min[1]) & untag, max[0].max(max[1]) & untag);
        let spread = (max - min).to_array();
        let (mut axis, mut widest) = (0, spread[0]);
        for (other, &width) in spread.iter().enumerate().skip(1) {
            axis = std::hint::select_unpredictable(width > widest, other, axis);
            widest = greater(width, widest);
        }
        (axis, ((min + max) * 0.5).to_array()[axis])
    }
}

/// Moves the keys below `midpoint` to the front, without a branch, and returns how many.
#[inline(always)]
fn partition(keys: &mut [Key], axis: usize, midpoint: f32) -> usize {
    let mut cut = 0;
    for at in 0..keys.len() {
        let below = keys[at].0[axis % 4] < midpoint;
        keys.swap(at, cut);
        cut += usize::from(below);
    }
    cut
}

#[inline(never)]
fn partition_at_median(keys: &mut [Key], axis: usize) -> usize {
    // A full sort by a total order, so that the result does not depend on the standard library.
    keys.sort_unstable_by(|a, b| {
        let by_tag = || a.0[SIZE_AXIS].total_cmp(&b.0[SIZE_AXIS]);
        (a.0[axis] + 0.0)
            .total_cmp(&(b.0[axis] + 0.0))
            .then_with(by_tag)
    });
    keys.len() / 2
}
