//! The bulk build: split at midpoints on the way down, and gather nodes on the way up.
//!
//! An entry's key is its centre and its size. Splitting on size too keeps large boxes from
//! stretching the nodes of small ones.

use super::Wide;
use crate::{
    Allocator, Buffer, Error,
    aabb::greater,
    simd::{Backend, Simd, dispatch},
    tree::{
        MAX_BODIES, MAX_HEIGHT,
        node::{Entry, Width},
        rebuild::Plan,
    },
};

/// Fewer entries than this join their parent's node and do not get one of their own.
pub(super) const SMALLEST_NODE: usize = 4;
/// Midpoints can peel off one entry at a time, so past this depth the splits are at medians.
const MOST_MIDPOINT_LEVELS: u32 = 32;
/// Keeps the size in a key clear of denormals, whose order depends on the floating-point mode.
const SMALLEST_SIZE: f32 = 1e-20;
const SIZE_AXIS: usize = 3;

// Each level of splits adds at most one level of nodes.
const _: () = assert!((MOST_MIDPOINT_LEVELS + MAX_BODIES.ilog2()) as usize + 2 <= MAX_HEIGHT);

/// Twice the centre, and twice the longest edge with the entry's index in its low bits.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Key([f32; 4]);

/// Entries that are not in a node yet.
#[derive(Clone, Copy)]
struct Loose {
    /// Twice a node's worth, so that lists are joined by a copy of fixed size.
    members: [u32; 2 * Wide::SLOTS],
    len: usize,
    height: usize,
}

struct Planner {
    plan: Plan,
    index_mask: u32,
}

/// A plan over `entries`, and the number of levels in it.
pub(super) fn plan(
    backend: Backend,
    allocator: Allocator,
    entries: &[Entry],
) -> Result<(Plan, usize), Error> {
    let index_bits = entries.len().next_power_of_two().ilog2();
    let mut planner = Planner {
        plan: Plan::new(allocator, entries.len())?,
        index_mask: (1 << index_bits) - 1,
    };
    let mut keys = Buffer::with_capacity(allocator, entries.len())?;
    for (index, entry) in entries.iter().enumerate() {
        keys.push_reserved(planner.key(index as u32, entry));
    }
    let midpoint_levels = (2 * index_bits).min(MOST_MIDPOINT_LEVELS);
    let mut top = if entries.len() <= Wide::SLOTS {
        planner.list(&keys)
    } else {
        dispatch!(backend, |simd| planner.split(
            simd,
            &mut keys,
            midpoint_levels
        ))
    };
    planner.close(&mut top);
    Ok((planner.plan, top.height))
}

impl Planner {
    #[inline(always)]
    fn key(&self, index: u32, entry: &Entry) -> Key {
        let (min, max) = (entry.bounds.min, entry.bounds.max);
        let longest = greater(greater(max[0] - min[0], max[1] - min[1]), max[2] - min[2]);
        let size = (2.0 * longest + SMALLEST_SIZE).to_bits() & !self.index_mask;
        let tagged_size = f32::from_bits(size | index);
        Key([
            min[0] + max[0],
            min[1] + max[1],
            min[2] + max[2],
            tagged_size,
        ])
    }

    /// Plans the nodes under more than a node's worth of keys, and returns at least two members.
    fn split<S: Simd>(&mut self, simd: S, keys: &mut [Key], midpoint_levels: u32) -> Loose {
        simd.enter(
            #[inline(always)]
            || {
                let (axis, midpoint) = self.widest_axis(simd, keys);
                let mut cut = 0;
                if midpoint_levels > 0 {
                    cut = partition(keys, axis, midpoint);
                }
                if cut == 0 || cut == keys.len() {
                    cut = partition_at_median(keys, axis);
                }
                let (low, high) = keys.split_at_mut(cut);
                let low = self.side(simd, low, midpoint_levels.saturating_sub(1));
                let high = self.side(simd, high, midpoint_levels.saturating_sub(1));
                self.join(low, high)
            },
        )
    }

    #[inline(always)]
    fn side<S: Simd>(&mut self, simd: S, keys: &mut [Key], midpoint_levels: u32) -> Loose {
        if keys.len() > Wide::SLOTS {
            return self.split(simd, keys, midpoint_levels);
        }
        let mut loose = self.list(keys);
        if loose.len >= SMALLEST_NODE {
            self.close(&mut loose);
        }
        loose
    }

    #[inline(always)]
    fn list(&self, keys: &[Key]) -> Loose {
        let mut members = [0; 2 * Wide::SLOTS];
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
    fn close(&mut self, loose: &mut Loose) {
        self.plan.add_node(&loose.members[..loose.len]);
        loose.len = 1;
        loose.height += 1;
    }

    #[inline(always)]
    fn join(&mut self, mut low: Loose, mut high: Loose) -> Loose {
        if low.len + high.len > Wide::SLOTS {
            // One of the two has over half a node's worth, so the rest then fit.
            if low.len >= SMALLEST_NODE {
                self.close(&mut low);
            }
            if high.len >= SMALLEST_NODE {
                self.close(&mut high);
            }
        }
        low.members[low.len..][..Wide::SLOTS].copy_from_slice(&high.members[..Wide::SLOTS]);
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
