//! The kept pairs and the last events as a snapshot stores them.

use super::{kept::KeptPairs, pair::Pair};
use crate::{
    Buffer, Error,
    tree::{
        bodies::{Id, Records},
        bytes::{Reader, Writer, require},
        nodes::{Entry, MOVED, TRACKED},
    },
};

const EVENT_SIZE: usize = 32;

impl KeptPairs {
    /// The bytes that the three `save` methods write together.
    pub(crate) fn saved_size(&self) -> usize {
        size_of_val(self.pairs()) + (self.began.len() + self.ended.len()) * EVENT_SIZE
    }

    pub(crate) fn save_pairs(&self, out: &mut Writer) {
        self.pairs()
            .as_flattened()
            .iter()
            .for_each(|&index| out.u32(index));
    }

    pub(crate) fn save_began(&self, out: &mut Writer) {
        save_events(&self.began, out);
    }

    pub(crate) fn save_ended(&self, out: &mut Writer) {
        save_events(&self.ended, out);
    }

    /// No pair may be repeated, or name a dead record that is not a retired one.
    pub(crate) fn load_pairs(&mut self, section: Reader, records: &Records) -> Result<(), Error> {
        let stored = section.elements::<8>()?;
        self.set.reserve(stored.len(), records.extent())?;
        for pair in stored {
            let mut reader = Reader(pair);
            let pair = [reader.u32()?, reader.u32()?];
            require(pair.iter().all(|&index| index < records.extent()))?;
            self.set.push(pair);
        }
        let is_paired = |index: &u32| self.set.positions_of(*index).next().is_some();
        let dead = (0..records.extent()).filter(|&index| !records.is_live(index));
        require(dead.filter(is_paired).count() == records.retired().filter(is_paired).count())?;
        self.set.has_no_repeats().and_then(require)
    }

    /// `leaves` has an entry for each record. A snapshot does not say where a moved body was.
    pub(crate) fn recall_last_boxes(&mut self, leaves: &[Entry]) -> Result<(), Error> {
        let tracked = || leaves.iter().filter(|leaf| leaf.marks & TRACKED != 0);
        if let Some(last) = tracked().next_back() {
            self.last.cover(last.child + 1)?;
        }
        for leaf in tracked() {
            if self.is_behind() || leaf.marks & MOVED != 0 {
                self.last.forget(leaf.child);
            } else {
                self.last.set(leaf.child, leaf.bounds);
            }
        }
        Ok(())
    }

    pub(crate) fn load_began(&mut self, section: Reader) -> Result<(), Error> {
        load_events(section, &mut self.began)
    }

    pub(crate) fn load_ended(&mut self, section: Reader) -> Result<(), Error> {
        load_events(section, &mut self.ended)
    }
}

fn save_events(events: &[Pair], out: &mut Writer) {
    for event in events {
        event.ids.iter().for_each(|id| out.u64(id.0));
        event.user_data.iter().for_each(|&value| out.u64(value));
    }
}

fn load_events(section: Reader, events: &mut Buffer<Pair>) -> Result<(), Error> {
    let stored = section.elements::<EVENT_SIZE>()?;
    events.reserve_exact(stored.len())?;
    for event in stored {
        let mut reader = Reader(event);
        let ids = [Id(reader.u64()?), Id(reader.u64()?)];
        require(ids[0].index() < ids[1].index() && ids.iter().all(|id| id.generation() % 2 == 1))?;
        events.push_reserved(Pair {
            ids,
            user_data: [reader.u64()?, reader.u64()?],
        });
    }
    // The format does not ask for an order.
    events.sort_unstable();
    Ok(())
}
