//! Working out which kept pairs began and which ended.
//!
//! A pair can only change if a member moved or was removed. So an update sets those kept pairs
//! aside as *suspects* and searches for moved pairs: a suspect that is not found again has ended,
//! and a found pair that is not a suspect has begun.

use super::{
    pair::PairSearch,
    pair_set::{IndexPair, PairSet},
    suspects::{Suspects, suspect},
};
use crate::{
    Allocator, Buffer, Error,
    tree::{
        bodies::END,
        jobs::{JobSystem, MOST_CHUNKS, Pieces, as_atomics},
        nodes::{Bvh, LEAF, MOVED, Width, slots},
    },
};
use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// A job collects this many fresh pairs before it claims room for them.
const FRESH_PER_CLAIM: usize = 64;

/// How large a share of the records changed in a step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Activity {
    /// Following the lists of the changed records is quicker than reading every pair.
    Quiet,
    Moderate,
    /// Keeping the lists up to date would cost more than making them again later.
    Busy,
}

impl Activity {
    fn of(changed: usize, records: usize) -> Self {
        match records.checked_div(changed) {
            None | Some(32..) => Self::Quiet,
            Some(8..) => Self::Moderate,
            Some(_) => Self::Busy,
        }
    }
}

/// Its memory is kept between updates only so that a steady scene does not allocate.
pub(super) struct Diff {
    pub(super) activity: Activity,
    /// The records that moved or were removed.
    changed: Buffer<u32>,
    /// A bit for each record. All are clear between calls.
    is_changed: Buffer<u64>,
    pub(super) suspects: Suspects,
    /// The pairs that began, in no particular order.
    pub(super) fresh: Buffer<IndexPair>,
    /// The positions of the pairs that ended, lowest first.
    pub(super) lost: Buffer<u32>,
}

impl Diff {
    pub(super) fn new(allocator: Allocator) -> Self {
        Self {
            activity: Activity::Quiet,
            changed: Buffer::new(allocator),
            is_changed: Buffer::new(allocator),
            suspects: Suspects::new(allocator),
            fresh: Buffer::new(allocator),
            lost: Buffer::new(allocator),
        }
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.changed.allocated_bytes()
            + self.is_changed.allocated_bytes()
            + self.suspects.allocated_bytes()
            + self.fresh.allocated_bytes()
            + self.lost.allocated_bytes()
    }

    /// Compares the kept pairs that have a changed member, or `all` of them, with the present ones.
    pub(super) fn compare<W: Width>(
        &mut self,
        bvh: &Bvh<W>,
        kept: &PairSet,
        all: bool,
    ) -> Result<(), Error> {
        let (search, searched) = if all {
            (PairSearch::ALL, bvh.records.live())
        } else {
            (PairSearch::MOVED, bvh.moved)
        };
        self.set_aside(bvh, kept, all)?;
        if bvh.jobs.for_size(searched).is_parallel() {
            self.search_in_jobs(bvh, search, searched)?;
        } else {
            self.search(bvh, search)?;
        }
        self.lost.clear();
        let list = &self.suspects.list;
        let position = |at: usize| list[at][2];
        bvh.jobs.append_wanted(
            &mut self.lost,
            list.len(),
            |at| position(at) != END,
            position,
        )?;
        self.lost.sort_unstable();
        Ok(())
    }

    fn set_aside<W: Width>(
        &mut self,
        bvh: &Bvh<W>,
        kept: &PairSet,
        all: bool,
    ) -> Result<(), Error> {
        let (changed, pairs) = (bvh.moved + bvh.records.retired_count(), kept.pairs());
        self.activity = Activity::of(changed, bvh.records.extent() as usize);
        if all || bvh.moved == bvh.records.live() || pairs.is_empty() {
            self.suspects.list_all(bvh.jobs, pairs)?;
        } else {
            self.note_changed(bvh)?;
            let gathered = self.gather_suspects(bvh.jobs, kept);
            for &index in self.changed.iter() {
                self.is_changed[index as usize / 64] = 0;
            }
            gathered?;
        }
        self.suspects.index(bvh.jobs).map(drop)
    }

    fn note_changed<W: Width>(&mut self, bvh: &Bvh<W>) -> Result<(), Error> {
        let records = &bvh.records;
        self.changed.clear();
        self.changed.reserve(bvh.moved + records.retired_count())?;
        self.is_changed
            .resize(records.extent().div_ceil(64) as usize, 0)?;
        let mut note = |index: u32| {
            self.changed.push_reserved(index);
            self.is_changed[index as usize / 64] |= 1 << (index % 64);
        };
        records.retired().for_each(&mut note);
        bvh.descend(&mut |_, node| {
            let moved = node.marked(MOVED);
            slots(moved & node.marked(LEAF)).for_each(|slot| note(node.children[slot]));
            moved
        });
        Ok(())
    }

    fn gather_suspects(&mut self, jobs: JobSystem, kept: &PairSet) -> Result<(), Error> {
        let is_changed = |index: u32| self.is_changed[index as usize / 64] >> (index % 64) & 1 == 1;
        let (pairs, list) = (kept.pairs(), &mut self.suspects.list);
        list.clear();
        if self.activity != Activity::Quiet || !kept.has_lists() {
            let is_suspect = |at: usize| is_changed(pairs[at][0]) | is_changed(pairs[at][1]);
            return jobs.append_wanted(list, pairs.len(), is_suspect, |at| suspect(pairs, at));
        }
        for &index in self.changed.iter() {
            for position in kept.positions_of(index) {
                // A pair of two changed bodies is taken from the list of the first.
                let [first, _] = pairs[position as usize];
                if first == index || !is_changed(first) {
                    list.push(suspect(pairs, position as usize))?;
                }
            }
        }
        Ok(())
    }

    fn search<W: Width>(&mut self, bvh: &Bvh<W>, search: PairSearch) -> Result<(), Error> {
        let (lookup, fresh) = (self.suspects.lookup(), &mut self.fresh);
        fresh.clear();
        let mut noted = Ok(());
        bvh.search_within(search, &mut |firsts, seconds| {
            lookup.note_found(firsts, seconds, |pair| {
                noted = noted.and_then(|()| fresh.push(pair))
            });
            noted.map_or(ControlFlow::Break(()), ControlFlow::Continue)
        });
        noted
    }

    /// Jobs cannot allocate, so the search is repeated if it finds more than there was room for.
    #[inline(never)]
    fn search_in_jobs<W: Width>(
        &mut self,
        bvh: &Bvh<W>,
        search: PairSearch,
        bodies: usize,
    ) -> Result<(), Error> {
        let search = PairSearch {
            whole_height: Pieces::new(&bvh.nodes, bvh.root).cut(),
            ..search
        };
        let mut wanted = bodies.max(self.fresh.len() + self.fresh.len() / 2);
        loop {
            self.fresh.resize(wanted, [END; 2])?;
            let (lookup, count) = (self.suspects.lookup(), AtomicUsize::new(0));
            let room = as_atomics(self.fresh.as_flattened_mut());
            let store = |pairs: &[IndexPair]| {
                let first = count.fetch_add(pairs.len(), Relaxed);
                for (place, &index) in room.iter().skip(2 * first).zip(pairs.as_flattened()) {
                    place.store(index, Relaxed);
                }
            };
            bvh.jobs.run(MOST_CHUNKS, &|job| {
                let (mut fresh, mut len) = ([[END; 2]; FRESH_PER_CLAIM], 0);
                bvh.search_within(
                    search.part(job as u32, MOST_CHUNKS as u32),
                    &mut |firsts, seconds| {
                        lookup.note_found(firsts, seconds, |pair| {
                            (fresh[len], len) = (pair, (len + 1) % FRESH_PER_CLAIM);
                            if len == 0 {
                                store(&fresh);
                            }
                        });
                        ControlFlow::Continue(())
                    },
                );
                store(&fresh[..len]);
            });
            let count = count.into_inner();
            if count <= wanted {
                self.fresh.truncate(count);
                return Ok(());
            }
            wanted = count;
        }
    }
}
