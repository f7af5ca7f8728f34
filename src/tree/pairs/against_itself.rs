//! Finding pairs by walking a tree against itself.
//!
//! Every task tests the box in one slot, the *probe*, against the children of one node. A probe
//! that is a body goes on down that node's subtree. A probe that is a node swaps sides: each child
//! that it overlaps becomes a probe against it, so the two subtrees are opened in turn.

use super::{
    pair::{PairSearch, Sink, hand_on},
    share::Share,
};
use crate::{
    simd::{Simd, dispatch},
    tree::{
        bodies::Location,
        nodes::{
            BoxLanes, Bvh, DYNAMIC, LEAF, MOVED, Node, QUEUE_ROWS, Width, WorkList, rows_to_walk,
            slots, storage,
        },
        query::Visits,
    },
};
use std::ops::ControlFlow;

/// New tasks are made until there are this many: enough to overlap their waits for memory, and
/// few enough that they and their offspring usually stay in the queue.
const SEEDS: usize = 64;
/// Pairs are handed on in runs of about this many.
const RUN: usize = 128;
/// The most rows that one node's seeds add to a list: eight slots against eight.
const SEED_ROWS: usize = 64;

/// Each row is the location of a probe and the index of its target.
type Tasks<'a> = WorkList<'a, 2, { rows_to_walk(2) }>;

struct Search<'a, S: Simd, W: Width> {
    simd: S,
    bvh: &'a Bvh<W>,
    nodes: &'a [Node<W>],
    /// The marks that each pair needs on at least one side.
    needed: u32,
    has_filters: bool,
    node_probes: Tasks<'a>,
    body_probes: Tasks<'a>,
    found: WorkList<'a, 2, { RUN + SEED_ROWS + 8 }>,
    visits: Visits,
}

impl<W: Width> Bvh<W> {
    #[inline(never)]
    pub(super) fn search_against_itself(&self, search: PairSearch, sink: Sink) -> Visits {
        dispatch!(self.backend, |simd| {
            let (mut nodes, mut bodies, mut found) = (storage(), storage(), storage());
            let mut state = Search {
                simd,
                bvh: self,
                nodes: &self.nodes,
                needed: DYNAMIC | (MOVED * u32::from(search.moved_only)),
                has_filters: self.records.has_filters(),
                node_probes: WorkList::new(&mut nodes),
                body_probes: WorkList::new(&mut bodies),
                found: WorkList::new(&mut found),
                visits: Visits::default(),
            };
            let _ = state.run(search, sink);
            state.visits
        })
    }
}

impl<S: Simd, W: Width> Search<'_, S, W> {
    #[inline(always)]
    fn run(&mut self, search: PairSearch, sink: Sink) -> ControlFlow<()> {
        let mut share = Share::new(self.bvh, search);
        let mut seeding = true;
        while seeding || !self.node_probes.is_empty() {
            while self.node_probes.extent() + self.body_probes.extent() < SEEDS
                && self.found.extent() < RUN
            {
                let Some((index, own)) = share.next(self.simd) else {
                    seeding = false;
                    break;
                };
                self.seed(index, own, search);
            }
            while self.body_probes.extent() < QUEUE_ROWS / 2
                && let Some([probe, target]) = self.node_probes.pop()
            {
                let met = self.test(Location(probe), target);
                self.follow_node(Location(probe), target, met);
            }
            loop {
                while self.found.extent() < RUN
                    && let Some([probe, target]) = self.body_probes.pop()
                {
                    let met = self.test(Location(probe), target);
                    self.follow_body(Location(probe), target, met);
                }
                if self.found.extent() < RUN {
                    break;
                }
                self.hand_on(sink)?;
            }
        }
        self.hand_on(sink)
    }

    /// Starts the search for the pairs that some of a node's slots are responsible for.
    #[inline(always)]
    fn seed(&mut self, index: u32, own: u8, search: PairSearch) {
        let node = &self.nodes[index as usize];
        let (active, leaves) = (search.active(node), node.marked(LEAF));
        for slot in slots(own) {
            let probe = Location::new(index, slot);
            let already_probed = active & u8::MAX >> (7 - slot);
            let met = self.test(probe, index) & !already_probed;
            if leaves >> slot & 1 == 1 {
                self.follow_body(probe, index, met);
            } else {
                self.follow_node(probe, index, met);
            }
        }
    }

    /// The target's slots that the probe may have a pair with.
    #[inline(always)]
    fn test(&mut self, probe: Location, target: u32) -> u8 {
        let (holder, slot) = (&self.nodes[probe.node() as usize], probe.slot() % W::SLOTS);
        let target = &self.nodes[target as usize];
        if self.has_filters && !self.bvh.slot_filter(holder, slot).matches(target.filter) {
            return 0;
        }
        self.visits.nodes += 1;
        // For each mark, the slots that have it, or all of them if the probe has it or none need.
        let either =
            target.marks | ((holder.slot_marks(slot) | !self.needed & (MOVED | DYNAMIC)) * 0xff);
        let eligible = (either >> MOVED.ilog2()) & (either >> DYNAMIC.ilog2());
        let lanes = BoxLanes::new(self.simd, &holder.slot_bounds(slot));
        target.overlapping(self.simd, &lanes) & eligible as u8
    }

    #[inline(always)]
    fn follow_node(&mut self, probe: Location, target: u32, met: u8) {
        let opened = self.child(probe);
        let leaves = self.nodes[target as usize].marked(LEAF);
        self.node_probes
            .push_slots(self.simd, target, met & !leaves, opened);
        self.body_probes
            .push_slots(self.simd, target, met & leaves, opened);
    }

    #[inline(always)]
    fn follow_body(&mut self, probe: Location, target: u32, met: u8) {
        let (simd, body) = (self.simd, self.child(probe));
        let target = &self.nodes[target as usize];
        let (leaves, children) = (target.marked(LEAF), target.child_lanes(simd));
        // Nearly every body meets only bodies, so this is predictable.
        if met & !leaves != 0 {
            self.body_probes
                .push(simd, probe.0, children, met & !leaves);
        }
        self.found.push(simd, body, children, met & leaves);
    }

    #[inline(always)]
    fn child(&self, location: Location) -> u32 {
        self.nodes[location.node() as usize].child(location.slot())
    }

    #[inline(always)]
    fn hand_on(&mut self, sink: Sink) -> ControlFlow<()> {
        let [firsts, seconds] = self.found.take();
        self.visits.leaves += firsts.len() as u64;
        hand_on(&self.bvh.records, firsts, seconds, sink)
    }
}
