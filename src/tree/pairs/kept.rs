//! Committing a step, and the kept pairs from which begin and end events come.
//!
//! A pair can only change if a member moved or was removed. So an update sets those kept pairs
//! aside as *suspects* and searches for moved pairs: a suspect that is not found again has ended,
//! and a found pair that is not a suspect has begun.

use super::{Pair, PairSearch};
use crate::{
    Allocator, Buffer, Error,
    tree::{
        Hit, Id, Tree,
        hierarchy::{Hierarchy, Shape},
        node::{LEAF, MOVED, TRACKED, Width, slots},
        on_layout,
        records::{END, Records},
    },
};
use std::ops::ControlFlow;

/// Two record indices, the lower first.
pub(in crate::tree) type IndexPair = [u32; 2];

pub(in crate::tree) struct KeptPairs {
    pub(in crate::tree) pairs: Buffer<IndexPair>,
    pub(in crate::tree) began: Buffer<Pair>,
    pub(in crate::tree) ended: Buffer<Pair>,
    /// Whether moved marks were cleared without an update, so that any pair may have changed.
    pub(in crate::tree) is_behind: bool,
    scratch: Scratch,
}

/// Kept between updates only so that a steady scene does not allocate.
struct Scratch {
    /// A bit for each record that moved or was removed.
    changed: Buffer<u64>,
    suspects: Buffer<Suspect>,
    /// A hash table of indices into `suspects`, with linear probing.
    table: Buffer<u32>,
    fresh: Buffer<IndexPair>,
}

#[derive(Clone, Copy)]
struct Suspect {
    pair: IndexPair,
    /// Its place among the kept pairs, or `END` once it is found again.
    position: u32,
}

impl KeptPairs {
    pub(in crate::tree) fn new(allocator: Allocator) -> Self {
        Self {
            pairs: Buffer::new(allocator),
            began: Buffer::new(allocator),
            ended: Buffer::new(allocator),
            is_behind: false,
            scratch: Scratch {
                changed: Buffer::new(allocator),
                suspects: Buffer::new(allocator),
                table: Buffer::new(allocator),
                fresh: Buffer::new(allocator),
            },
        }
    }

    pub(in crate::tree) fn try_clone(&self) -> Result<Self, Error> {
        let mut copy = Self::new(self.pairs.allocator());
        copy.pairs.extend_from_slice(&self.pairs)?;
        copy.began.extend_from_slice(&self.began)?;
        copy.ended.extend_from_slice(&self.ended)?;
        copy.is_behind = self.is_behind;
        Ok(copy)
    }

    pub(in crate::tree) fn allocated_bytes(&self) -> usize {
        let scratch = &self.scratch;
        self.pairs.allocated_bytes()
            + self.began.allocated_bytes()
            + self.ended.allocated_bytes()
            + scratch.changed.allocated_bytes()
            + scratch.suspects.allocated_bytes()
            + scratch.table.allocated_bytes()
            + scratch.fresh.allocated_bytes()
    }

    /// Applies what `Scratch` found. The reservations come first, so a failure changes nothing.
    fn apply(&mut self, records: &Records) -> Result<(), Error> {
        let Scratch {
            suspects, fresh, ..
        } = &self.scratch;
        let lost = || suspects.iter().filter(|suspect| suspect.position != END);
        if self.pairs.len() + fresh.len() >= END as usize {
            return Err(Error::LimitExceeded);
        }
        self.pairs.reserve(fresh.len())?;
        self.began
            .reserve(fresh.len().saturating_sub(self.began.len()))?;
        self.ended
            .reserve(lost().count().saturating_sub(self.ended.len()))?;

        let event =
            |pair: IndexPair| Pair::new(last_life(records, pair[0]), last_life(records, pair[1]));
        self.began.clear();
        self.ended.clear();
        // From the back, so that the pair that fills a gap is never one that is still to go.
        for suspect in lost().rev() {
            self.ended.push_reserved(event(suspect.pair));
            let last = self.pairs.len() - 1;
            self.pairs.swap(suspect.position as usize, last);
            self.pairs.truncate(last);
        }
        for &pair in fresh.iter() {
            self.began.push_reserved(event(pair));
            self.pairs.push_reserved(pair);
        }
        Ok(())
    }
}

/// A living body, or a retired one as it was before its removal.
fn last_life(records: &Records, index: u32) -> Hit {
    let record = &records.table[index as usize];
    let generation = record.generation.wrapping_sub(u32::from(!record.is_live()));
    Hit {
        id: Id::new(index, generation),
        user_data: record.user_data,
    }
}

impl Scratch {
    fn note_changed<W: Width>(&mut self, hierarchy: &Hierarchy<W>, all: bool) -> Result<(), Error> {
        let records = &hierarchy.records;
        self.changed.clear();
        let initial = if all { u64::MAX } else { 0 };
        self.changed
            .resize(records.table.len().div_ceil(64), initial)?;
        let mut note = |index: u32| self.changed[index as usize / 64] |= 1 << (index % 64);
        records.retired.iter(&records.table).for_each(&mut note);
        hierarchy.descend(&mut |_, node| {
            let moved = node.marked(MOVED);
            slots(moved & node.marked(LEAF)).for_each(|slot| note(node.children[slot]));
            moved
        });
        Ok(())
    }

    fn gather_suspects(&mut self, pairs: &[IndexPair]) -> Result<(), Error> {
        self.suspects.clear();
        let changed = |index: u32| self.changed[index as usize / 64] >> (index % 64);
        for (&pair, position) in pairs.iter().zip(0..) {
            if (changed(pair[0]) | changed(pair[1])) & 1 == 1 {
                self.suspects.push(Suspect { pair, position })?;
            }
        }
        // At most a third full, so that a probe usually ends at its first place.
        self.table.clear();
        let size = (3 * self.suspects.len()).next_power_of_two();
        self.table.resize(size, END)?;
        for at in 0..self.suspects.len() {
            let place = self.place_of(self.suspects[at].pair);
            self.table[place] = at as u32;
        }
        Ok(())
    }

    /// Where `pair` is in the table, or else the empty place where it would go.
    #[inline(always)]
    fn place_of(&self, pair: IndexPair) -> usize {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let key = u64::from(pair[0]) << 32 | u64::from(pair[1]);
        let hash = u128::from(key.wrapping_mul(GOLDEN_RATIO));
        let mut place = ((hash * self.table.len() as u128) >> 64) as usize;
        while let Some(other) = self.suspects.get(self.table[place] as usize)
            && other.pair != pair
        {
            place = (place + 1) & (self.table.len() - 1);
        }
        place
    }

    fn note_found(&mut self, firsts: &[u32], seconds: &[u32]) -> Result<(), Error> {
        for (&first, &second) in firsts.iter().zip(seconds) {
            let at = self.table[self.place_of([first, second])];
            match self.suspects.get_mut(at as usize) {
                Some(suspect) => suspect.position = END,
                None => self.fresh.push([first, second])?,
            }
        }
        Ok(())
    }
}

impl Tree {
    /// Commits a step: finds the pairs that began or ended since the last update, and clears the
    /// moved marks. The events stay readable until the next update.
    pub fn update_pairs(&mut self) -> Result<(), Error> {
        let allocator = self.allocator();
        let mut kept = std::mem::replace(&mut self.kept, KeptPairs::new(allocator));
        let updated = self.update(&mut kept);
        self.kept = kept;
        updated?;
        let all = std::mem::take(&mut self.kept.is_behind);
        on_layout!(&mut self.hierarchy, |hierarchy| {
            hierarchy.records.free_retired();
            hierarchy.commit(TRACKED, all);
        });
        Ok(())
    }

    fn update(&self, kept: &mut KeptPairs) -> Result<(), Error> {
        let (scratch, all) = (&mut kept.scratch, kept.is_behind);
        on_layout!(&self.hierarchy, |hierarchy| scratch
            .note_changed(hierarchy, all))?;
        scratch.gather_suspects(&kept.pairs)?;
        scratch.fresh.clear();
        let search = if all {
            PairSearch::ALL
        } else {
            PairSearch::MOVED
        };
        let mut noted = Ok(());
        self.search_within(search, &mut |firsts, seconds| {
            noted = scratch.note_found(firsts, seconds);
            noted.map_or(ControlFlow::Break(()), ControlFlow::Continue)
        });
        noted?;
        kept.apply(self.records())
    }

    /// Commits a step without keeping pairs: it clears the moved marks.
    ///
    /// A later [`Self::update_pairs`] is still right, at the cost of one search for all pairs.
    pub fn clear_moved(&mut self) {
        on_layout!(&mut self.hierarchy, |hierarchy| {
            self.kept.is_behind |= hierarchy.moved > 0;
            hierarchy.commit(0, false);
        });
    }

    /// The pairs that began in the last update.
    pub fn began_pairs(&self) -> &[Pair] {
        &self.kept.began
    }

    /// The pairs that ended in the last update. A removed member has its old id and user data.
    pub fn ended_pairs(&self) -> &[Pair] {
        &self.kept.ended
    }
}

impl<W: Width> Hierarchy<W>
where
    Self: Shape,
{
    /// Replaces the moved mark with `mark` on the moved bodies, or gives it to `all`.
    fn commit(&mut self, mark: u32, all: bool) {
        self.unmark(self.root, mark, all);
        self.moved = 0;
        self.end_step();
    }

    fn unmark(&mut self, index: u32, mark: u32, all: bool) {
        let node = self.node_mut(index);
        let chosen = if all { node.used } else { node.marked(MOVED) };
        node.marks &= !(MOVED * 0xff);
        node.marks |= mark * u32::from(chosen & node.marked(LEAF));
        let (children, inner) = (node.children, node.inner());
        for slot in slots(chosen & inner) {
            self.unmark(children[slot], mark, all);
        }
    }
}
