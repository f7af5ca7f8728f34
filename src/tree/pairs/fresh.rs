//! Searching for the pairs that may have begun: those whose last boxes did not overlap.

use super::{
    last_boxes::{LastBoxes, RUN, apart, set_bits},
    pair::PairSearch,
    pair_set::IndexPair,
};
use crate::{
    Buffer, Error,
    simd::dispatch,
    tree::{
        bodies::END,
        jobs::{MOST_CHUNKS, as_atomics},
        nodes::{Bvh, Width},
        query::Visits,
    },
};
use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// A job collects this many pairs before it claims room for them.
const PAIRS_PER_CLAIM: usize = 64;

struct Finder<'a, W: Width> {
    bvh: &'a Bvh<W>,
    last: &'a LastBoxes,
    /// The locations of the bodies to send down from the root, if the search goes that way.
    movers: Option<&'a [u32]>,
}

impl<W: Width> Bvh<W> {
    /// Fills `fresh`, in no particular order. `movers` has the locations of the searched bodies.
    pub(super) fn find_fresh(
        &self,
        search: PairSearch,
        movers: &[u32],
        last: &LastBoxes,
        fresh: &mut Buffer<IndexPair>,
    ) -> Result<(), Error> {
        let finder = Finder {
            bvh: self,
            last,
            movers: self.starts_at_root(search).then_some(movers),
        };
        if let Some(search) = search.for_jobs(self) {
            return finder.run_in_jobs(search, fresh);
        }
        fresh.clear();
        let mut noted = Ok(());
        finder.run(search, |pair| {
            noted = fresh.push(pair);
            noted.map_or(ControlFlow::Break(()), ControlFlow::Continue)
        });
        noted
    }
}

impl<W: Width> Finder<'_, W> {
    fn run(&self, search: PairSearch, mut take: impl FnMut(IndexPair) -> ControlFlow<()>) {
        let (bvh, boxes) = (self.bvh, self.last.boxes());
        let sink = &mut |firsts: &[u32], seconds: &[u32]| {
            for (firsts, seconds) in firsts.chunks(RUN).zip(seconds.chunks(RUN)) {
                let run = firsts
                    .iter()
                    .zip(seconds)
                    .map(|(&first, &second)| [first, second]);
                let fresh = dispatch!(bvh.backend, |simd| apart(simd, boxes, run));
                set_bits(fresh).try_for_each(|at| take([firsts[at], seconds[at]]))?;
            }
            ControlFlow::Continue(())
        };
        if let Some(movers) = self.movers {
            let start = |part: u32| {
                (movers.len() as u64 * u64::from(part) / u64::from(search.parts)) as usize
            };
            let own = &movers[start(search.part)..start(search.part + 1)];
            let _ = bvh.send_down(own, sink, &mut Visits::default());
        } else {
            bvh.search_against_itself(search, sink);
        }
    }

    /// Jobs cannot allocate, so the search is repeated if it finds more than there was room for.
    #[inline(never)]
    fn run_in_jobs(&self, search: PairSearch, fresh: &mut Buffer<IndexPair>) -> Result<(), Error> {
        let mut wanted = search.bodies(self.bvh).max(fresh.len() + fresh.len() / 2);
        loop {
            fresh.resize(wanted, [END; 2])?;
            let (room, count) = (as_atomics(fresh.as_flattened_mut()), AtomicUsize::new(0));
            let store = |pairs: &[IndexPair]| {
                let first = count.fetch_add(pairs.len(), Relaxed);
                for (place, &index) in room.iter().skip(2 * first).zip(pairs.as_flattened()) {
                    place.store(index, Relaxed);
                }
            };
            self.bvh.jobs.run(MOST_CHUNKS, &|job| {
                let (mut held, mut len) = ([[END; 2]; PAIRS_PER_CLAIM], 0);
                self.run(search.of_job(job), |pair| {
                    (held[len], len) = (pair, (len + 1) % PAIRS_PER_CLAIM);
                    if len == 0 {
                        store(&held);
                    }
                    ControlFlow::Continue(())
                });
                store(&held[..len]);
            });
            let count = count.into_inner();
            if count <= wanted {
                fresh.truncate(count);
                return Ok(());
            }
            wanted = count;
        }
    }
}
