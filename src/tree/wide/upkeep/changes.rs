//! The edits since the last check: how many there were, and a fair sample of their bodies.

use super::policy::{Counts, MOST_PROBES};
use crate::{
    Error,
    tree::{
        bodies::{END, Id},
        bytes::{Reader, Writer, require},
        random::Random,
    },
};

const SAMPLE: u32 = MOST_PROBES as u32;

#[derive(Clone, Copy)]
pub(crate) struct Changes {
    pub(super) counts: Counts,
    /// A ring of record indices. The `len` from `first` on have changed since the last check, and
    /// the others before it. The place after the ring takes those that are passed over, which saves
    /// a branch.
    sample: [u32; MOST_PROBES + 1],
    first: u32,
    len: u32,
    random: Random,
}

impl Changes {
    pub(super) const NONE: Self = Self {
        counts: Counts {
            insertions: 0,
            moves_and_removals: 0,
        },
        sample: [END; _],
        first: 0,
        len: 0,
        random: Random(0),
    };

    pub(super) fn start_again(&mut self) {
        (self.first, self.len) = ((self.first + self.len) % SAMPLE, 0);
        self.counts = Counts::default();
    }

    #[inline(always)]
    pub(crate) fn note_insertion(&mut self, body: u32) {
        self.counts.insertions = self.counts.insertions.saturating_add(1);
        self.offer(body, 1);
    }

    #[inline(always)]
    pub(crate) fn note_removal(&mut self) {
        self.count_moves_or_removals(1);
    }

    #[inline(always)]
    pub(crate) fn note_move(&mut self, body: u32) {
        self.count_moves_or_removals(1);
        self.offer(body, 1);
    }

    /// For a batch that replaced the stored boxes of `count` of these bodies.
    pub(crate) fn note_batch(&mut self, ids: &[Id], count: usize) {
        self.count_moves_or_removals(count as u32);
        let offers = count.min(MOST_PROBES);
        for _ in 0..offers {
            let row = self.random.below(ids.len() as u32);
            self.offer(ids[row as usize].index(), (count / offers) as u32);
        }
    }

    #[inline(always)]
    fn count_moves_or_removals(&mut self, count: u32) {
        self.counts.moves_and_removals = self.counts.moves_and_removals.saturating_add(count);
    }

    /// Reservoir sampling, for a body that stands for `weight` changes.
    #[inline(always)]
    fn offer(&mut self, body: u32, weight: u32) {
        let place = if self.len < SAMPLE {
            self.len += 1;
            (self.first + self.len - 1) % SAMPLE
        } else {
            self.random.below(self.counts.total() / weight).min(SAMPLE)
        };
        self.sample[place as usize] = body;
    }

    pub(super) fn are_only_removals(&self) -> bool {
        self.len == 0
    }

    /// Up to `count` bodies that changed since the last check. Some may have been removed.
    pub(super) fn pick(&mut self, count: usize) -> impl Iterator<Item = u32> + use<> {
        let (
            start,
            Self {
                sample, first, len, ..
            },
        ) = (self.random.below(self.len), *self);
        (start..len)
            .chain(0..start)
            .take(count)
            .map(move |at| sample[((first + at) % SAMPLE) as usize])
    }

    /// The latest bodies to change, newest first, and `END` where there have not been so many.
    pub(super) fn latest(&self) -> impl Iterator<Item = u32> + use<> {
        let (sample, end) = (self.sample, self.first + self.len);
        (end..end + SAMPLE)
            .rev()
            .map(move |at| sample[(at % SAMPLE) as usize])
    }

    pub(super) fn save(&self, out: &mut Writer) {
        let Counts {
            insertions,
            moves_and_removals,
        } = self.counts;
        let words = [
            insertions,
            moves_and_removals,
            self.first,
            self.len,
            self.random.0,
        ];
        words
            .iter()
            .chain(&self.sample[..MOST_PROBES])
            .for_each(|&word| out.u32(word));
    }

    pub(super) fn load(reader: &mut Reader) -> Result<Self, Error> {
        let mut changes = Self {
            counts: Counts {
                insertions: reader.u32()?,
                moves_and_removals: reader.u32()?,
            },
            first: reader.u32()?,
            len: reader.u32()?,
            random: Random(reader.u32()?),
            ..Self::NONE
        };
        for body in &mut changes.sample[..MOST_PROBES] {
            *body = reader.u32()?;
        }
        require(changes.first < SAMPLE && changes.len <= SAMPLE).map(|()| changes)
    }
}
