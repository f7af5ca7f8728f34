//! The walk that visits nearer children first and skips whatever lies past a shrinking limit.

use super::Visits;
use crate::{
    simd::{F8, Simd},
    tree::{
        Filter, MAX_HEIGHT,
        hierarchy::Hierarchy,
        node::{LEAF, Node, Width, slots},
    },
};
use std::mem::MaybeUninit;

pub(super) trait Metric<S: Simd> {
    /// How far each child is, never negative, and the used slots that are within `limit`.
    fn measure<W: Width>(&self, simd: S, node: &Node<W>, limit: f32) -> (F8<S>, u8);
}

/// Takes a record index and its distance. Returns the new limit, which is negative to stop.
pub(super) type Sink<'a> = &'a mut dyn FnMut(u32, f32) -> f32;

/// A child to visit. From the top: its distance, its slot, whether it is a body, and its index.
/// The slot breaks ties among siblings before the index can, which a snapshot does not keep.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
    const IS_BODY: u32 = 1 << 28;

    #[inline(always)]
    fn new<W: Width>(node: &Node<W>, slot: usize, distance: f32) -> Self {
        let is_body = (node.slot_marks(slot) & LEAF) * Self::IS_BODY;
        let low = (slot as u32) << 29 | is_body | node.children[slot % W::SLOTS];
        Self(u64::from(distance.to_bits()) << 32 | u64::from(low))
    }

    #[inline(always)]
    fn distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    fn is_body(self) -> bool {
        self.0 as u32 & Self::IS_BODY != 0
    }

    #[inline(always)]
    fn index(self) -> u32 {
        self.0 as u32 & (Self::IS_BODY - 1)
    }
}

/// Each level leaves at most seven siblings behind.
const STACK_SIZE: usize = 7 * MAX_HEIGHT;

struct Stack<'a> {
    /// Initialised up to `len`.
    storage: &'a mut [MaybeUninit<Candidate>; STACK_SIZE],
    len: usize,
}

impl Stack<'_> {
    /// Adds a candidate to those from `first` on, which are sorted with the nearest on top.
    #[inline(always)]
    fn insert(&mut self, first: usize, mut candidate: Candidate) {
        for place in &mut self.storage[first..self.len] {
            // SAFETY: the place is below `len`.
            let other = unsafe { place.assume_init() };
            place.write(other.max(candidate));
            candidate = other.min(candidate);
        }
        self.storage[self.len].write(candidate);
        self.len += 1;
    }

    #[inline(always)]
    fn pop_within(&mut self, limit: f32) -> Option<Candidate> {
        loop {
            self.len = self.len.checked_sub(1)?;
            // SAFETY: the place was below `len`, so it is in range and initialised.
            let candidate = unsafe { self.storage.get_unchecked(self.len).assume_init() };
            if candidate.distance() <= limit {
                return Some(candidate);
            }
        }
    }
}

impl<W: Width> Hierarchy<W> {
    #[inline(always)]
    pub(super) fn nearest_first<S: Simd>(
        &self,
        simd: S,
        metric: &impl Metric<S>,
        mut limit: f32,
        filter: Option<&Filter>,
        sink: Sink,
    ) -> Visits {
        let mut storage = [MaybeUninit::uninit(); STACK_SIZE];
        let mut stack = Stack {
            storage: &mut storage,
            len: 0,
        };
        let nodes = &self.nodes[..];
        let mut visits = Visits::default();
        let mut current = Candidate(self.root.into());
        loop {
            let index = current.index();
            if current.is_body() {
                visits.leaves += 1;
                if filter.is_none_or(|filter| filter.matches(self.records.filter(index))) {
                    limit = sink(index, current.distance());
                }
            } else if let node = &nodes[index as usize]
                && filter.is_none_or(|filter| filter.matches(node.filter))
            {
                visits.nodes += 1;
                let (distances, within) = metric.measure(simd, node, limit);
                let distances = distances.to_array();
                let mut within = slots(within);
                if let Some(slot) = within.next() {
                    current = Candidate::new(node, slot, distances[slot % 8]);
                    let first = stack.len;
                    for slot in within {
                        let other = Candidate::new(node, slot, distances[slot % 8]);
                        stack.insert(first, other.max(current));
                        current = other.min(current);
                    }
                    continue;
                }
            }
            match stack.pop_within(limit) {
                Some(candidate) => current = candidate,
                None => return visits,
            }
        }
    }
}
