//! The nearest body on one path. Most casts ask for that, so it has a walk of its own, which
//! settles a node's bodies on the spot and reads no record before the end.

use super::{
    ordered::{Candidate, Metric, STACK_SIZE, Stack},
    path::{Slabs, Sweep, limit},
    results::Visits,
    sight::Sight,
};
use crate::{
    aabb::lesser,
    simd::{F8, Simd, dispatch},
    tree::{
        bodies::{END, Records},
        nodes::{Bvh, LEAF, Node, Width, slots},
    },
};
use std::{hint::select_unpredictable, mem::MaybeUninit};

/// The nearest body so far, and among those the one with the least id.
#[derive(Clone, Copy)]
pub(super) struct FirstHit {
    /// A record's index, or `END`.
    pub(super) body: u32,
    /// Where it is touched, or else the end of the path.
    pub(super) t: f32,
}

impl FirstHit {
    #[inline(always)]
    pub(super) fn none(sweep: &Sweep) -> Self {
        Self {
            body: END,
            t: sweep.max_t.abs(),
        }
    }

    /// Takes the `bodies` among a node's slots, which are entered at these times.
    #[inline(always)]
    pub(super) fn offer<S: Simd, W: Width>(
        &mut self,
        (records, sight): (&Records, Sight),
        node: &Node<W>,
        (times, bodies): (F8<S>, u8),
        max_t: f32,
    ) {
        let times = times.to_array();
        for slot in slots(bodies) {
            let (body, t) = (node.child(slot), lesser(times[slot % 8], max_t));
            if !sight.sees(records, body) {
                continue;
            }
            records.prefetch(body);
            if t == self.t {
                self.settle_tie(records, body);
            }
            self.body = select_unpredictable(t < self.t, body, self.body);
            self.t = lesser(t, self.t);
        }
    }

    #[inline(always)]
    fn settle_tie(&mut self, records: &Records, body: u32) {
        if self.body == END || records.hit(body).id < records.hit(self.body).id {
            self.body = body;
        }
    }
}

impl<W: Width> Bvh<W> {
    #[inline(never)]
    pub(super) fn first_hit(&self, sweep: &Sweep, sight: Sight, visits: &mut Visits) -> FirstHit {
        dispatch!(self.backend, |simd| self
            .walk_to_first_hit(simd, sweep, sight, visits))
    }

    #[inline(always)]
    fn walk_to_first_hit<S: Simd>(
        &self,
        simd: S,
        sweep: &Sweep,
        sight: Sight,
        total: &mut Visits,
    ) -> FirstHit {
        let mut storage = [MaybeUninit::uninit(); STACK_SIZE];
        let (top, second) = self.tops();
        let mut stack = Stack::new(&mut storage, second);
        let (nodes, slabs, mut first) = (
            &self.nodes[..],
            Slabs::new(simd, sweep),
            FirstHit::none(sweep),
        );
        let (max_t, mut reach) = (first.t, limit(first.t));
        let (mut index, mut visits) = (top, *total);
        loop {
            let node = &nodes[index as usize];
            let (times, mut met) = slabs.measure(simd, node, reach);
            let enters = sight.enters(node);
            visits.nodes += u64::from(enters);
            if enters && met != 0 {
                let leaves = node.marked(LEAF);
                // The branches below are often guessed wrong, and these need not wait for that.
                for slot in [met.trailing_zeros(), met.ilog2()] {
                    let is_node = leaves >> slot & 1 == 0;
                    self.prefetch_node(select_unpredictable(
                        is_node,
                        node.child(slot as usize),
                        index,
                    ));
                }
                if met & leaves != 0 {
                    visits.leaves += u64::from((met & leaves).count_ones());
                    first.offer::<S, W>((&self.records, sight), node, (times, met & leaves), max_t);
                    reach = limit(first.t);
                    met &= !leaves & times.le(simd.splat(reach)).bits() as u8;
                }
                // A lone child need not wait for its time.
                if met.is_power_of_two() {
                    index = node.child(met.trailing_zeros() as usize);
                    continue;
                }
                let times = times.to_array();
                let child =
                    |slot: usize| Candidate::of_node(times[slot % 8], slot, node.child(slot));
                if let Some(nearest) = stack.push_all_but_nearest(met, child, |_| {}) {
                    index = nearest.index();
                    continue;
                }
            }
            let Some(next) = stack.pop_within(reach) else {
                *total = visits;
                return first;
            };
            index = next.index();
        }
    }
}
