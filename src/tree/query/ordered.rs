//! The walk that visits nearer children first and skips whatever lies past a shrinking limit.

use super::{results::Visits, sight::Sight};
use crate::{
    simd::{F8, Simd},
    tree::nodes::{Bvh, LEAF, MAX_HEIGHT, Node, Width, slots},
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
#[derive(Clone, Copy)]
pub(super) struct Candidate(u64);

impl Candidate {
    const IS_BODY: u32 = 1 << 28;
    const SLOT_SHIFT: i32 = 29;

    /// The low half of each child's candidate.
    #[inline(always)]
    fn tags<S: Simd, W: Width>(simd: S, node: &Node<W>) -> [u32; 8] {
        let slots = simd
            .load_ints(&[0, 1, 2, 3, 4, 5, 6, 7])
            .shift_left::<{ Self::SLOT_SHIFT }>();
        let bodies = simd.mask(node.marked(LEAF).into()) & simd.splat_int(Self::IS_BODY);
        simd.to_ints(node.child_lanes(simd) | slots | bodies)
    }

    #[inline(always)]
    pub(super) fn of_node(distance: f32, slot: usize, index: u32) -> Self {
        Self::new(distance, (slot as u32) << Self::SLOT_SHIFT | index)
    }

    #[inline(always)]
    fn new(distance: f32, tag: u32) -> Self {
        Self(u64::from(distance.to_bits()) << 32 | u64::from(tag))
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
    pub(super) fn index(self) -> u32 {
        self.0 as u32 & (Self::IS_BODY - 1)
    }
}

#[inline(always)]
fn sort(near: &mut Candidate, far: &mut Candidate) {
    let nearer = std::hint::select_unpredictable(near.0 < far.0, near.0, far.0);
    (near.0, far.0) = (nearer, near.0 ^ far.0 ^ nearer);
}

/// Each level leaves at most seven siblings behind.
pub(super) const STACK_SIZE: usize = 7 * MAX_HEIGHT;

pub(super) struct Stack<'a> {
    /// Initialised up to `len`.
    storage: &'a mut [MaybeUninit<Candidate>; STACK_SIZE],
    len: usize,
}

impl<'a> Stack<'a> {
    /// It starts with `node`, if there is one.
    #[inline(always)]
    pub(super) fn new(
        storage: &'a mut [MaybeUninit<Candidate>; STACK_SIZE],
        node: Option<u32>,
    ) -> Self {
        let mut stack = Self { storage, len: 0 };
        if let Some(node) = node {
            stack.push(Candidate::new(0.0, node));
        }
        stack
    }

    #[inline(always)]
    fn push(&mut self, candidate: Candidate) {
        self.storage[self.len].write(candidate);
        self.len += 1;
    }

    /// Returns the nearest child among `within`, and pushes the others, the next nearest on top.
    /// Only the nearest four are put in order, which is nearly always all of them, and the
    /// nearest three are fetched.
    #[inline(always)]
    pub(super) fn push_all_but_nearest(
        &mut self,
        within: u8,
        child: impl Fn(usize) -> Candidate,
        fetch: impl Fn(Candidate),
    ) -> Option<Candidate> {
        let mut children = slots(within).map(child);
        let mut first = children.next()?;
        let Some(mut second) = children.next() else {
            return Some(first);
        };
        sort(&mut first, &mut second);
        if let Some(mut third) = children.next() {
            sort(&mut second, &mut third);
            sort(&mut first, &mut second);
            if let Some(mut fourth) = children.next() {
                loop {
                    sort(&mut third, &mut fourth);
                    sort(&mut second, &mut third);
                    sort(&mut first, &mut second);
                    let Some(mut further) = children.next() else {
                        break;
                    };
                    sort(&mut fourth, &mut further);
                    self.push(further);
                }
                self.push(fourth);
            }
            self.push(third);
            fetch(third);
        }
        self.push(second);
        fetch(first);
        fetch(second);
        Some(first)
    }

    #[inline(always)]
    pub(super) fn pop_within(&mut self, limit: f32) -> Option<Candidate> {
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

impl<W: Width> Bvh<W> {
    #[inline(always)]
    pub(super) fn nearest_first<S: Simd>(
        &self,
        simd: S,
        metric: &impl Metric<S>,
        mut limit: f32,
        sight: Sight,
        sink: Sink,
    ) -> Visits {
        let mut storage = [MaybeUninit::uninit(); STACK_SIZE];
        let (top, second) = self.tops();
        let mut stack = Stack::new(&mut storage, second);
        let nodes = &self.nodes[..];
        let mut visits = Visits::default();
        let mut current = Candidate::new(0.0, top);
        loop {
            let index = current.index();
            if current.is_body() {
                visits.leaves += 1;
                if sight.sees(&self.records, index) {
                    limit = sink(index, current.distance());
                }
            } else if let node = &nodes[index as usize]
                && sight.enters(node)
            {
                visits.nodes += 1;
                let (distances, within) = metric.measure(simd, node, limit);
                let (distances, tags) = (distances.to_array(), Candidate::tags(simd, node));
                let child = |slot: usize| Candidate::new(distances[slot % 8], tags[slot % 8]);
                let fetch = |next: Candidate| {
                    if next.is_body() {
                        self.records.prefetch(next.index());
                    } else {
                        self.prefetch_node(next.index());
                    }
                };
                if let Some(nearest) = stack.push_all_but_nearest(within, child, fetch) {
                    current = nearest;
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
