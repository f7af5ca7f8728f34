//! A hash table of the kept pairs that may have ended, which jobs can fill and search at once.

use super::pair_set::IndexPair;
use crate::{
    Allocator, Buffer, Error,
    simd::prefetch,
    tree::{
        bodies::END,
        jobs::{JobSystem, as_atomics},
    },
};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// A pair's two members, and its position among the kept pairs, or `END` once it is found again.
type Suspect = [u32; 3];

#[inline(always)]
pub(super) fn suspect(pairs: &[IndexPair], position: usize) -> Suspect {
    let [first, second] = pairs[position];
    [first, second, position as u32]
}

pub(super) struct Suspects {
    pub(super) list: Buffer<Suspect>,
    /// Indices into `list`, with linear probing.
    table: Buffer<u32>,
}

pub(super) struct Lookup<'a> {
    list: &'a [[AtomicU32; 3]],
    table: &'a [AtomicU32],
}

impl Suspects {
    pub(super) fn new(allocator: Allocator) -> Self {
        Self {
            list: Buffer::new(allocator),
            table: Buffer::new(allocator),
        }
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.list.allocated_bytes() + self.table.allocated_bytes()
    }

    pub(super) fn list_all(&mut self, jobs: JobSystem, pairs: &[IndexPair]) -> Result<(), Error> {
        self.list.clear();
        self.list.reserve(pairs.len())?;
        jobs.append(&mut self.list, pairs.len(), |at| suspect(pairs, at));
        Ok(())
    }

    /// Makes the table for the present list, and returns whether each pair is in that only once.
    pub(super) fn index(&mut self, jobs: JobSystem) -> Result<bool, Error> {
        let (count, jobs) = (self.list.len(), jobs.for_size(self.list.len()));
        // At most a third full, so that a probe usually ends at its first place.
        let size = (3 * count).next_power_of_two();
        self.table.clear();
        if !jobs.is_parallel() {
            self.table.resize(size, END)?;
            let lookup = self.lookup();
            let mut are_distinct = true;
            for at in 0..count {
                let place = lookup.place_of(lookup.pair(at));
                are_distinct &= place.load(Relaxed) == END;
                place.store(at as u32, Relaxed);
            }
            return Ok(are_distinct);
        }
        self.table.reserve(size)?;
        jobs.append(&mut self.table, size, |_| END);
        let (lookup, are_distinct) = (self.lookup(), AtomicBool::new(true));
        jobs.for_ranges(count, &|range| {
            // A locked instruction waits for its miss, where a plain store would not.
            const AHEAD: usize = 16;
            for at in range.clone() {
                lookup.prefetch(lookup.pair((at + AHEAD).min(range.end - 1)));
                let claim =
                    |place: &AtomicU32| place.compare_exchange(END, at as u32, Relaxed, Relaxed);
                // Another job may take the empty place first.
                while let Err(other) = claim(lookup.place_of(lookup.pair(at))) {
                    if lookup.pair(other as usize) == lookup.pair(at) {
                        are_distinct.store(false, Relaxed);
                        break;
                    }
                }
            }
        });
        Ok(are_distinct.into_inner())
    }

    pub(super) fn lookup(&mut self) -> Lookup<'_> {
        Lookup {
            list: as_atomics(self.list.as_flattened_mut()).as_chunks().0,
            table: as_atomics(&mut self.table),
        }
    }
}

impl Lookup<'_> {
    #[inline(always)]
    fn pair(&self, at: usize) -> IndexPair {
        let [first, second, _] = &self.list[at];
        [first.load(Relaxed), second.load(Relaxed)]
    }

    #[inline(always)]
    fn first_place_of(&self, pair: IndexPair) -> usize {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let key = u64::from(pair[0]) << 32 | u64::from(pair[1]);
        let hash = u128::from(key.wrapping_mul(GOLDEN_RATIO));
        ((hash * self.table.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn prefetch(&self, pair: IndexPair) {
        prefetch(self.table.as_ptr().wrapping_add(self.first_place_of(pair)));
    }

    /// Where `pair` is in the table, or else the empty place where it would go.
    #[inline(always)]
    fn place_of(&self, pair: IndexPair) -> &AtomicU32 {
        let mut place = self.first_place_of(pair);
        loop {
            let at = self.table[place].load(Relaxed) as usize;
            if at >= self.list.len() || self.pair(at) == pair {
                return &self.table[place];
            }
            place = (place + 1) & (self.table.len() - 1);
        }
    }

    /// Takes a run of the pairs that a search found, and passes on those that are not suspects.
    #[inline(always)]
    pub(super) fn note_found(
        &self,
        firsts: &[u32],
        seconds: &[u32],
        mut note_fresh: impl FnMut(IndexPair),
    ) {
        let pairs = firsts
            .iter()
            .zip(seconds)
            .map(|(&first, &second)| [first, second]);
        pairs.clone().for_each(|pair| self.prefetch(pair));
        for pair in pairs {
            match self.list.get(self.place_of(pair).load(Relaxed) as usize) {
                Some([.., position]) => position.store(END, Relaxed),
                None => note_fresh(pair),
            }
        }
    }
}
