//! Working out which kept pairs began and which ended.
//!
//! A pair can only change if a member moved or was removed. A pair that the search finds has begun
//! unless its last boxes overlapped, and a kept pair has ended unless its present boxes overlap.
//! Only the pairs of a body whose past was forgotten are looked up.

use super::{
    last_boxes::{LastBoxes, RUN, apart, set_bits},
    movers::Movers,
    pair::PairSearch,
    pair_set::{IndexPair, PairSet, sort_key},
};
use crate::{
    Allocator, Buffer, Error,
    simd::{Backend, dispatch},
    tree::{
        bodies::{END, Location},
        jobs::{JobSystem, as_atomics},
        nodes::{Bvh, Width},
    },
};
use std::sync::atomic::Ordering::Relaxed;

/// Whether marking the changed records, and reading the pairs for those marks, is quicker than
/// testing the boxes of every pair. Most pairs must then have no changed member, and there must be
/// enough to pay for clearing and setting the marks.
fn are_worth_sifting(changed: usize, records: usize, pairs: usize) -> bool {
    4 * changed < records && pairs > changed + records / 256
}

/// How a step's changes compare with the numbers of records and of pairs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Activity {
    /// Following the lists of the changed records is quicker than reading every pair.
    Quiet,
    /// That is barely so, and not worth making the lists again for.
    Moderate,
    /// Reading every pair is quicker, and the lists are not worth keeping up to date.
    Busy,
}

impl Activity {
    fn of(changed: usize, records: usize, pairs: usize) -> Self {
        match records.min(pairs).checked_div(changed) {
            None | Some(24..) => Self::Quiet,
            Some(12..) => Self::Moderate,
            Some(_) => Self::Busy,
        }
    }
}

/// Its memory is kept between updates only so that a steady scene does not allocate.
pub(super) struct Diff {
    pub(super) activity: Activity,
    pub(super) movers: Movers,
    /// A bit for each record.
    is_changed: Buffer<u32>,
    /// The positions of the pairs with a changed member, unless all are tested.
    listed: Buffer<u32>,
    /// The positions of the pairs with an unknown member, each after its pair's key.
    doubtful: Buffer<(u64, u32)>,
    /// A bit for each pair.
    pair_bits: Buffer<u32>,
    /// The pairs that began, in no particular order.
    pub(super) fresh: Buffer<IndexPair>,
    /// The positions of the pairs that ended, lowest first.
    pub(super) lost: Buffer<u32>,
}

impl Diff {
    pub(super) fn new(allocator: Allocator) -> Self {
        Self {
            activity: Activity::Quiet,
            movers: Movers::new(allocator),
            is_changed: Buffer::new(allocator),
            listed: Buffer::new(allocator),
            doubtful: Buffer::new(allocator),
            pair_bits: Buffer::new(allocator),
            fresh: Buffer::new(allocator),
            lost: Buffer::new(allocator),
        }
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.movers.allocated_bytes()
            + self.is_changed.allocated_bytes()
            + self.listed.allocated_bytes()
            + self.doubtful.allocated_bytes()
            + self.pair_bits.allocated_bytes()
            + self.fresh.allocated_bytes()
            + self.lost.allocated_bytes()
    }

    /// Compares the kept pairs that `search` covers with the present ones, and brings `last` up to
    /// date. It may have done that when it fails.
    pub(super) fn compare<W: Width>(
        &mut self,
        bvh: &Bvh<W>,
        search: PairSearch,
        kept: &PairSet,
        last: &mut LastBoxes,
    ) -> Result<(), Error> {
        let (records, pairs) = (&bvh.records, kept.pairs());
        let extent = records.extent() as usize;
        let changed = search.bodies(bvh) + records.retired_count();
        self.activity = Activity::of(changed, extent, pairs.len());
        self.movers.list(bvh, search)?;
        let covered = last.boxes().len() as u32;
        if covered < records.extent()
            && changed_records(bvh, &self.movers).any(|index| index >= covered)
        {
            last.cover(records.extent())?;
        }
        bvh.find_fresh(search, self.movers.locations(), last, &mut self.fresh)?;

        // After a shift every box is new, although most pairs cannot have changed.
        let search = if last.is_shifted() {
            self.movers.list(bvh, PairSearch::ALL)?;
            PairSearch::ALL
        } else {
            search
        };
        let follows_lists =
            search.moved_only && self.activity != Activity::Busy && kept.has_lists();
        let tests_all = !follows_lists
            && (!search.moved_only || !are_worth_sifting(changed, extent, pairs.len()));
        self.lost.clear();
        if follows_lists {
            self.follow_lists(bvh, kept)?;
        } else if !tests_all {
            self.list_by_reading(bvh, pairs)?;
        }
        let has_forgotten = last.has_forgotten();
        if has_forgotten {
            self.look_up_unknown(pairs, tests_all, last)?;
        }
        last.catch_up(bvh, self.movers.locations());
        if tests_all {
            self.test_all(bvh, pairs, last)?;
        } else {
            self.test_listed(bvh.backend, pairs, last)?;
        }
        if follows_lists || has_forgotten {
            self.lost.sort_unstable();
            let mut previous = END;
            self.lost
                .retain(|&at| std::mem::replace(&mut previous, at) != at);
        }
        Ok(())
    }

    /// A pair of two changed bodies is listed twice.
    fn follow_lists<W: Width>(&mut self, bvh: &Bvh<W>, kept: &PairSet) -> Result<(), Error> {
        self.listed.clear();
        for index in changed_records(bvh, &self.movers) {
            for position in kept.positions_of(index) {
                self.listed.push(position)?;
            }
        }
        Ok(())
    }

    fn list_by_reading<W: Width>(
        &mut self,
        bvh: &Bvh<W>,
        pairs: &[IndexPair],
    ) -> Result<(), Error> {
        self.is_changed.clear();
        self.is_changed
            .resize(bvh.records.extent().div_ceil(32) as usize, 0)?;
        let words = &mut self.is_changed[..];
        changed_records(bvh, &self.movers)
            .for_each(|index| words[index as usize / 32] |= 1 << (index % 32));
        let words = &*words;
        let bit = |index: u32| words[index as usize / 32] >> (index % 32);
        self.listed.clear();
        sieve(
            bvh.jobs,
            pairs,
            &mut self.pair_bits,
            &mut self.listed,
            |run| {
                let each = run
                    .iter()
                    .rev()
                    .map(|&[first, second]| (bit(first) | bit(second)) & 1);
                dispatch!(bvh.backend, |_simd| each
                    .fold(0, |bits, bit| 2 * bits + bit))
            },
        )
    }

    /// The search took every pair with an unknown member for a fresh one. So a kept pair with such
    /// a member goes on if it is among those, and has ended otherwise.
    #[inline(never)]
    fn look_up_unknown(
        &mut self,
        pairs: &[IndexPair],
        tests_all: bool,
        last: &LastBoxes,
    ) -> Result<(), Error> {
        self.doubtful.clear();
        let mut note = |at: u32| match pairs[at as usize] {
            [first, second] if last.known(first).and(last.known(second)).is_some() => Ok(()),
            pair => self.doubtful.push((sort_key(&pair), at)),
        };
        if tests_all {
            (0..pairs.len() as u32).try_for_each(&mut note)?;
        } else {
            self.listed.iter().copied().try_for_each(&mut note)?;
        }
        if self.doubtful.is_empty() {
            return Ok(());
        }
        self.doubtful.sort_unstable_by_key(|&(key, _)| key);
        self.fresh.sort_unstable_by_key(sort_key);
        let mut fresh = self.fresh.iter_mut().peekable();
        for same in self.doubtful.chunk_by(|a, b| a == b) {
            let (key, at) = same[0];
            while fresh.next_if(|pair| sort_key(pair) < key).is_some() {}
            match fresh.next_if(|pair| sort_key(pair) == key) {
                Some(pair) => *pair = [END; 2],
                None => self.lost.push(at)?,
            }
        }
        self.fresh.retain(|&pair| pair != [END; 2]);
        Ok(())
    }

    fn test_listed(
        &mut self,
        backend: Backend,
        pairs: &[IndexPair],
        present: &LastBoxes,
    ) -> Result<(), Error> {
        let boxes = present.boxes();
        for run in self.listed.chunks(RUN) {
            let listed = run.iter().map(|&at| pairs[at as usize]);
            let ended = dispatch!(backend, |simd| apart(simd, boxes, listed));
            set_bits(ended).try_for_each(|at| self.lost.push(run[at]))?;
        }
        Ok(())
    }

    fn test_all<W: Width>(
        &mut self,
        bvh: &Bvh<W>,
        pairs: &[IndexPair],
        present: &LastBoxes,
    ) -> Result<(), Error> {
        let boxes = present.boxes();
        sieve(
            bvh.jobs,
            pairs,
            &mut self.pair_bits,
            &mut self.lost,
            |run| dispatch!(bvh.backend, |simd| apart(simd, boxes, run.iter().copied())),
        )
    }
}

/// Appends the position of each pair whose bit `test` sets for its run.
fn sieve(
    jobs: JobSystem,
    pairs: &[IndexPair],
    bits: &mut Buffer<u32>,
    positions: &mut Buffer<u32>,
    test: impl Fn(&[IndexPair]) -> u32 + Sync,
) -> Result<(), Error> {
    bits.resize(pairs.len().div_ceil(RUN), 0)?;
    let words = as_atomics(bits);
    jobs.for_ranges(pairs.len(), &|range| {
        // A word goes with the range that has its first pair.
        for word in range.start.div_ceil(RUN)..range.end.div_ceil(RUN) {
            let run = &pairs[word * RUN..pairs.len().min((word + 1) * RUN)];
            words[word].store(test(run), Relaxed);
        }
    });
    for (word, &wanted) in bits.iter().enumerate() {
        set_bits(wanted).try_for_each(|at| positions.push((word * RUN + at) as u32))?;
    }
    Ok(())
}

fn changed_records<W: Width>(bvh: &Bvh<W>, movers: &Movers) -> impl Iterator<Item = u32> {
    let locations = movers
        .locations()
        .iter()
        .map(|&location| Location(location));
    let moved = locations.map(|location| bvh.node(location.node()).child(location.slot()));
    bvh.records.retired().chain(moved)
}
