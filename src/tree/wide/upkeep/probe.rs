//! A probe: the query that the search for a body's pairs would make, with its work counted.

use super::{accounts::Account, policy};
use crate::{
    simd::{Simd, dispatch},
    tree::{
        bodies::Location,
        nodes::{BoxLanes, Bvh, LEAF, slots},
        wide::layout::Wide,
    },
};

/// A probe goes down to no further node after this many, so that a huge body does not make it slow.
const MOST_VISITS: u32 = 1024;

/// What a probe is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// It counts for every node above its body, and leaves its traffic there.
    Check,
    /// It counts only for those that have no par yet. The others have had this body's probe.
    Par,
}

#[derive(Default)]
struct Work {
    visits: u32,
    hits: u32,
}

impl Bvh<Wide> {
    /// Queries a living body's box, from its own node outward, and scores each node on the way up
    /// with the work that was done below it.
    pub(super) fn probe(&mut self, body: u32, purpose: Purpose) {
        if self.state.paces.is_fast(body) {
            return;
        }
        let mut location = self.records.location(body);
        let bounds = self.entry(location).bounds;
        dispatch!(self.backend, |simd| {
            let (lanes, mut work) = (BoxLanes::new(simd, &bounds), Work::default());
            let mut done = 0;
            while location != Location::NONE {
                let index = location.node();
                let below = self.visit(simd, &lanes, index, done, &mut work);
                if below != 0 {
                    self.visit_below(simd, &lanes, index, below, &mut work);
                }
                let (parent, height) = (self.node(index).parent, self.node(index).height);
                let Account { score, traffic, .. } = self.state.accounts.get_mut(index);
                let is_check = purpose == Purpose::Check;
                if policy::is_judged(height, parent == Location::NONE)
                    && (is_check || !score.has_par())
                {
                    score.add(policy::cost_of_probe(work.visits, work.hits), height);
                }
                if is_check {
                    (traffic.probes, traffic.slots) = (traffic.probes + 1, traffic.slots | done);
                }
                (location, done) = (parent, 1 << parent.slot());
            }
        });
    }

    /// Tests a node's slots, except those that are `done`, and returns the nodes to go down to.
    #[inline(always)]
    fn visit<S: Simd>(
        &self,
        simd: S,
        lanes: &BoxLanes<S>,
        index: u32,
        done: u8,
        work: &mut Work,
    ) -> u8 {
        let node = self.node(index);
        let met = node.overlapping(simd, lanes) & !done;
        work.visits += 1;
        work.hits += (met & node.marked(LEAF)).count_ones();
        if work.visits < MOST_VISITS {
            met & node.inner()
        } else {
            0
        }
    }

    fn visit_below<S: Simd>(
        &self,
        simd: S,
        lanes: &BoxLanes<S>,
        index: u32,
        below: u8,
        work: &mut Work,
    ) {
        simd.enter(
            #[inline(always)]
            || {
                for slot in slots(below) {
                    let child = self.node(index).child(slot);
                    let further = self.visit(simd, lanes, child, 0, work);
                    if further != 0 {
                        self.visit_below(simd, lanes, child, further, work);
                    }
                }
            },
        );
    }

    /// Learns the par of the nodes that were just built over so many entries, before they decay.
    /// It probes the bodies that changed last, or where there are none, bodies from all over.
    pub(super) fn learn_par(&mut self, entries: usize) {
        let count = policy::probes_after_rebuilding(entries);
        for (at, latest) in self.state.changes.latest().take(count).enumerate() {
            let any = (at * self.records.extent() as usize / count) as u32;
            if let Some(body) = [latest, any]
                .into_iter()
                .find(|&body| self.records.is_live(body))
            {
                self.probe(body, Purpose::Par);
            }
        }
    }
}
