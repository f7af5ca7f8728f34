//! The nearest body on each of many paths.
//!
//! One walk spends most of its time waiting for a node, or recovering from a wrong guess at how many
//! children it meets. So several walks take turns, a node each, and sort children without a branch.

use super::{
    first_hit::FirstHit,
    path::{Slabs, Sweep, limit},
    results::Visits,
    sight::Sight,
};
use crate::{
    simd::{F8, Simd, dispatch, order},
    tree::{
        bodies::Filter,
        nodes::{Bvh, LEAF, Width},
    },
};

/// The most paths in one volley: a bit for each fits in one word.
pub(super) const VOLLEY: usize = u128::BITS as usize;
const WALKS: usize = 6;
/// The nodes that a walk can leave behind. One that needs more starts again on its own.
const DEPTH: usize = 32;

/// Gives a path of the volley, and the group that it leaves out.
pub(super) type Shots<'a> = &'a dyn Fn(usize) -> (Sweep, u64);

struct Walk<S: Simd> {
    slabs: Slabs<S>,
    shot: usize,
    skipped_group: u64,
    first: FirstHit,
    max_t: f32,
    reach: f32,
    /// The node for the next turn.
    index: u32,
    /// The nodes left behind, the next one last, and about when each is entered.
    indices: [u32; DEPTH + 8],
    keys: [f32; DEPTH + 8],
    len: usize,
}

impl<W: Width> Bvh<W> {
    /// Gives each of `firsts` what [`Self::first_hit`] would for its shot.
    pub(super) fn first_hits(
        &self,
        shots: Shots,
        filter: Option<&Filter>,
        firsts: &mut [FirstHit],
        visits: &mut Visits,
    ) {
        let mut too_deep = dispatch!(self.backend, |simd| self
            .take_turns(simd, shots, filter, firsts, visits));
        while too_deep != 0 {
            let shot = too_deep.trailing_zeros() as usize;
            let (sweep, skipped_group) = shots(shot);
            firsts[shot] = self.first_hit(
                &sweep,
                Sight {
                    filter,
                    skipped_group,
                },
                visits,
            );
            too_deep &= too_deep - 1;
        }
    }

    /// Returns a bit for each shot whose walk ran out of room.
    #[inline(always)]
    fn take_turns<S: Simd>(
        &self,
        simd: S,
        shots: Shots,
        filter: Option<&Filter>,
        firsts: &mut [FirstHit],
        total: &mut Visits,
    ) -> u128 {
        let mut walks: [Option<Walk<S>>; WALKS] = [const { None }; WALKS];
        for (shot, walk) in walks.iter_mut().enumerate().take(firsts.len()) {
            *walk = Some(Walk::new(simd, shot, shots(shot), self.root));
        }
        let (mut finished, mut visits, mut too_deep) = (0, *total, 0);
        let nodes = &self.nodes[..];
        while finished < firsts.len() {
            for place in &mut walks {
                let Some(walk) = place else { continue };
                let node = &nodes[walk.index as usize];
                let sight = Sight {
                    filter,
                    skipped_group: walk.skipped_group,
                };
                if sight.enters(node) {
                    visits.nodes += 1;
                    let (times, mut met) = walk.slabs.meet(simd, node, walk.reach);
                    met = met & simd.mask(W::ALL.into());
                    let bodies = met.bits() as u8 & node.marked(LEAF);
                    if bodies != 0 {
                        visits.leaves += u64::from(bodies.count_ones());
                        walk.first.offer::<S, W>(
                            (&self.records, sight),
                            node,
                            (times, bodies),
                            walk.max_t,
                        );
                        walk.shorten(simd);
                        met =
                            met & simd.mask(node.inner().into()) & times.le(simd.splat(walk.reach));
                    }
                    walk.push(simd, times, node.child_lanes(simd), met);
                }
                if (1..=DEPTH).contains(&walk.len) {
                    walk.len -= 1;
                    walk.index = walk.indices[walk.len];
                    self.prefetch_node(walk.index);
                    continue;
                }
                firsts[walk.shot] = walk.first;
                if walk.len > 0 {
                    too_deep |= 1 << walk.shot;
                }
                let next = finished + WALKS;
                if next < firsts.len() {
                    walk.restart(simd, next, shots(next), self.root);
                } else {
                    *place = None;
                }
                finished += 1;
            }
        }
        *total = visits;
        too_deep
    }
}

impl<S: Simd> Walk<S> {
    #[inline(always)]
    fn new(simd: S, shot: usize, (sweep, skipped_group): (Sweep, u64), root: u32) -> Self {
        let first = FirstHit::none(&sweep);
        Self {
            slabs: Slabs::new(simd, &sweep),
            shot,
            skipped_group,
            first,
            max_t: first.t,
            reach: limit(first.t),
            index: root,
            indices: [0; _],
            keys: [0.0; _],
            len: 0,
        }
    }

    /// As [`Self::new`], without making and copying the lists.
    #[inline(always)]
    fn restart(&mut self, simd: S, shot: usize, (sweep, skipped_group): (Sweep, u64), root: u32) {
        (self.slabs, self.first) = (Slabs::new(simd, &sweep), FirstHit::none(&sweep));
        (self.max_t, self.reach) = (self.first.t, limit(self.first.t));
        (self.shot, self.skipped_group) = (shot, skipped_group);
        (self.index, self.len) = (root, 0);
    }

    /// Leaves behind the `children` that were `met`, the nearest last.
    #[inline(always)]
    fn push(&mut self, simd: S, times: F8<S>, children: F8<S>, met: F8<S>) {
        // A key is a time whose lowest bits are its slot. A subnormal one could be read as zero.
        let times = times.max(simd.splat(f32::MIN_POSITIVE)) & simd.splat_int(!7);
        let keys = (times | simd.load_ints(&[0, 1, 2, 3, 4, 5, 6, 7])) & met;
        let keys = sort_falling(simd, keys);
        self.store(simd, self.len, keys, simd.pick(children, keys));
        self.len += met.bits().count_ones() as usize;
    }

    #[inline(always)]
    fn store(&mut self, simd: S, at: usize, keys: F8<S>, indices: F8<S>) {
        assert!(at <= DEPTH);
        self.keys[at..at + 8].copy_from_slice(&keys.to_array());
        self.indices[at..at + 8].copy_from_slice(&simd.to_ints(indices));
    }

    /// Ends the path at the first hit, and drops the nodes beyond it.
    #[inline(always)]
    fn shorten(&mut self, simd: S) {
        self.reach = limit(self.first.t);
        let furthest = simd.splat_int(self.reach.to_bits() | 7);
        let (mut at, mut kept) = (0, 0);
        loop {
            let keys = simd.load(self.keys[at..].first_chunk().expect("there is room"));
            let indices = simd.load_ints(self.indices[at..].first_chunk().expect("there is room"));
            let are_listed = (1u32 << (self.len - at).min(8)) - 1;
            let near = (keys.le(furthest).bits() & are_listed) as u8;
            let places = simd.positions(near);
            self.store(
                simd,
                kept,
                simd.pick(keys, places),
                simd.pick(indices, places),
            );
            (at, kept) = (at + 8, kept + near.count_ones() as usize);
            if at >= self.len {
                break;
            }
        }
        self.len = kept;
    }
}

/// A bitonic sort. In each step, a lane and its partner swap unless the lower has the greater key.
#[inline(always)]
fn sort_falling<S: Simd>(simd: S, mut keys: F8<S>) -> F8<S> {
    const NEIGHBOUR: i32 = order(1, 0, 3, 2);
    const ACROSS: i32 = order(2, 3, 0, 1);
    const MIRROR: i32 = order(3, 2, 1, 0);
    keys = exchange(simd, keys, keys.shuffle::<NEIGHBOUR>(keys), 0x55);
    keys = exchange(simd, keys, keys.shuffle::<MIRROR>(keys), 0x33);
    keys = exchange(simd, keys, keys.shuffle::<NEIGHBOUR>(keys), 0x55);
    let [low, high] = simd.halves(keys.shuffle::<MIRROR>(keys));
    keys = exchange(simd, keys, simd.join(high, low), 0x0f);
    keys = exchange(simd, keys, keys.shuffle::<ACROSS>(keys), 0x33);
    exchange(simd, keys, keys.shuffle::<NEIGHBOUR>(keys), 0x55)
}

#[inline(always)]
fn exchange<S: Simd>(simd: S, keys: F8<S>, partners: F8<S>, lower_lanes: u32) -> F8<S> {
    simd.mask(lower_lanes)
        .select(keys.max(partners), keys.min(partners))
}
