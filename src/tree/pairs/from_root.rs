//! Finding pairs by sending each moved body down from the root.
//!
//! A few dozen *probes* go down together, level by level, so that their waits for memory overlap.
//! A task is a node's index above a probe's number, and a find is a record's index above one.

use super::{
    pair::{PairSearch, Sink, hand_on},
    share::Share,
};
use crate::{
    Aabb,
    simd::{Simd, dispatch},
    tree::{
        bodies::{Location, MAX_BODIES},
        nodes::{BoxLanes, Bvh, DYNAMIC, LEAF, MOVED, Width, WorkList, rows_to_walk, storage},
        query::Visits,
    },
};
use std::ops::ControlFlow;

/// The most probes at once. Their tasks usually stay in the queue.
const PROBES: usize = 32;
const NUMBER_BITS: i32 = 8;
/// Pairs are handed on in runs of about this many.
const RUN: usize = 128;

// No tree has more nodes than bodies.
const _: () = assert!(MAX_BODIES <= 1 << (32 - NUMBER_BITS));

#[derive(Clone, Copy)]
struct Probe {
    bounds: Aabb,
    body: u32,
    /// Every slot, unless the body is static.
    any_slot: u32,
}

impl<W: Width> Bvh<W> {
    #[inline(never)]
    pub(super) fn search_from_root(&self, search: PairSearch, sink: Sink) -> Visits {
        let mut seeds = storage::<1, { 8 * PROBES }>();
        let (mut seeds, mut share) = (WorkList::new(&mut seeds), Share::new(self, search));
        let mut visits = Visits::default();
        loop {
            dispatch!(self.backend, |simd| {
                while seeds.extent() <= 8 * PROBES - 8
                    && let Some((index, own)) = share.next(simd)
                {
                    seeds.push_slots(simd, index, own & self.node(index).marked(LEAF), 0);
                }
            });
            let [movers] = seeds.take();
            if movers.is_empty() || self.send_down(movers, sink, &mut visits).is_break() {
                return visits;
            }
        }
    }

    /// Finds the pairs that the moved bodies at these locations are responsible for.
    #[inline(never)]
    pub(super) fn send_down(
        &self,
        movers: &[u32],
        sink: Sink,
        visits: &mut Visits,
    ) -> ControlFlow<()> {
        dispatch!(self.backend, |simd| self
            .send_down_in_turn(simd, movers, sink, visits))
    }

    #[inline(always)]
    fn send_down_in_turn<S: Simd>(
        &self,
        simd: S,
        movers: &[u32],
        sink: Sink,
        visits: &mut Visits,
    ) -> ControlFlow<()> {
        let mut tasks = storage::<1, { rows_to_walk(1) }>();
        let mut finds = storage::<1, { RUN + 8 }>();
        let (mut tasks, mut finds) = (WorkList::new(&mut tasks), WorkList::new(&mut finds));
        let mut probes = [Probe {
            bounds: Aabb::EMPTY,
            body: 0,
            any_slot: 0,
        }; PROBES];
        let (top, second) = self.tops();
        for locations in movers.chunks(PROBES) {
            for ((probe, &location), number) in probes.iter_mut().zip(locations).zip(0..) {
                let leaf = self.entry(Location(location));
                *probe = Probe {
                    bounds: leaf.bounds,
                    body: leaf.child,
                    any_slot: 0xff * u32::from(leaf.marks & DYNAMIC != 0),
                };
                tasks.push_one([top << NUMBER_BITS | number]);
                if let Some(second) = second {
                    tasks.push_one([second << NUMBER_BITS | number]);
                }
            }
            while !tasks.is_empty() {
                visits.nodes += self.test_tasks(simd, &probes, &mut tasks, &mut finds);
                let [seconds] = finds.take();
                let firsts = &mut [0; RUN + 8][..seconds.len()];
                for (first, second) in firsts.iter_mut().zip(seconds.iter_mut()) {
                    *first = probes[*second as usize % PROBES].body;
                    *second >>= NUMBER_BITS;
                }
                visits.leaves += firsts.len() as u64;
                hand_on(&self.records, firsts, seconds, sink)?;
            }
            tasks.take();
        }
        ControlFlow::Continue(())
    }

    /// Goes on until there is a run of finds, or no task. It returns the nodes that it tested.
    #[inline(always)]
    fn test_tasks<S: Simd>(
        &self,
        simd: S,
        probes: &[Probe; PROBES],
        tasks: &mut WorkList<1, { rows_to_walk(1) }>,
        finds: &mut WorkList<1, { RUN + 8 }>,
    ) -> u64 {
        let (nodes, has_filters, mut tested) = (&self.nodes[..], self.records.has_filters(), 0);
        while finds.extent() <= RUN
            && let Some([task]) = tasks.pop()
        {
            let number = task % PROBES as u32;
            let (probe, node) = (
                &probes[number as usize],
                &nodes[task as usize >> NUMBER_BITS],
            );
            if has_filters && !self.records.filter(probe.body).matches(node.filter) {
                continue;
            }
            tested += 1;
            let eligible = probe.any_slot as u8 | node.marked(DYNAMIC);
            let met = node.overlapping(simd, &BoxLanes::new(simd, &probe.bounds)) & eligible;
            let (leaves, children) = (node.marked(LEAF), node.child_lanes(simd));
            // Of two moved bodies, only the one with the lower index reports the pair.
            let higher = simd.splat_int(probe.body).int_lt(children).bits() as u8;
            let reported = leaves & (higher | !node.marked(MOVED));
            let next = children.shift_left::<NUMBER_BITS>() | simd.splat_int(number);
            tasks.push(simd, 0, next, met & !leaves);
            finds.push(simd, 0, next, met & reported);
        }
        tested
    }
}
