//! Reading a snapshot, trusting none of it.

use super::{
    bytes::{Reader, require},
    *,
};
use crate::{
    Allocator, Buffer, Error, SimdLevel,
    tree::{
        Aabb, AnyHierarchy, Filter, Id, MAX_BODIES, Options, Pair, Tree,
        margin::Margin,
        node::{Entry, LEAF},
        on_layout,
        records::{Record, Records},
    },
};

const KNOWN: [Tag; 8] = [SETTINGS, BODIES, FREE, RETIRED, PAIRS, BEGAN, ENDED, NODES];

// While loading, a dead record's `link` says which list has claimed it.
const UNLISTED: u32 = 0;
const ON_FREE_LIST: u32 = 1;
const ON_RETIRED_LIST: u32 = 2;

struct Sections<'a>([Option<Reader<'a>>; KNOWN.len()]);

impl<'a> Sections<'a> {
    fn find(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut reader = Reader(bytes);
        require(reader.take()? == MAGIC)?;
        let version = reader.u32()?;
        if version > VERSION {
            return Err(Error::NewerFormat);
        }
        let checksum = reader.u32()?;
        let covered = reader.0;
        require(version == VERSION && reader.u64()? == bytes.len() as u64)?;
        require(crc32fast::hash(covered) == checksum)?;

        let mut sections = Self([None; _]);
        while !reader.0.is_empty() {
            let (tag, flags, len) = (reader.take()?, reader.u32()?, reader.u64()?);
            let content = reader.split_off(len)?;
            match KNOWN.iter().position(|&known| known == tag) {
                Some(at) => require(sections.0[at].replace(content).is_none())?,
                None if flags & REQUIRED != 0 => return Err(Error::NewerFormat),
                None => {}
            }
        }
        Ok(sections)
    }

    fn get(&self, tag: Tag) -> Result<Reader<'a>, Error> {
        let at = KNOWN.iter().position(|&known| known == tag);
        at.and_then(|at| self.0[at]).ok_or(Error::Corrupt)
    }
}

impl Tree {
    /// The tree that a snapshot holds, with its layout and margin. Any bytes are safe to pass.
    ///
    /// Within one version of the library, it has the same ids, order of results and snapshots as
    /// the original, after the same edits too.
    pub fn from_snapshot(
        bytes: &[u8],
        simd: Option<SimdLevel>,
        allocator: Allocator,
    ) -> Result<Self, Error> {
        let sections = Sections::find(bytes)?;
        let mut settings = sections.get(SETTINGS)?;
        let layout = *LAYOUTS
            .get(settings.u32()? as usize)
            .ok_or(Error::Corrupt)?;
        let margin = f32::from_bits(settings.u32()?);
        require(Margin::new(margin).is_ok())?;
        let mut tree = Self::new(&Options {
            layout,
            margin,
            simd,
            allocator,
        })?;
        tree.kept.is_behind = settings.flag()?;
        settings.finish()?;

        let records = on_layout!(&mut tree.hierarchy, |hierarchy| &mut hierarchy.records);
        let leaves = read_bodies(&sections, records)?;
        read_lists_and_pairs(&sections, records, &mut tree.kept.pairs)?;
        read_events(sections.get(BEGAN)?, &mut tree.kept.began)?;
        read_events(sections.get(ENDED)?, &mut tree.kept.ended)?;
        tree.read_shape(sections.get(NODES).ok(), leaves)?;
        require(tree.validate().is_ok())?;
        Ok(tree)
    }

    /// Becomes the tree that a snapshot holds, keeping its own allocator and SIMD level.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        *self = Self::from_snapshot(bytes, Some(self.simd()), self.allocator())?;
        Ok(())
    }

    fn read_shape(&mut self, nodes: Option<Reader>, leaves: Buffer<Entry>) -> Result<(), Error> {
        let Some(mut nodes) =
            nodes.filter(|nodes| nodes.0.starts_with(&NODE_REVISION.to_le_bytes()))
        else {
            return on_layout!(&mut self.hierarchy, |hierarchy| hierarchy
                .build_nodes(leaves));
        };
        nodes.u32()?;
        if let AnyHierarchy::Wide(wide) = &mut self.hierarchy {
            let upkeep = &mut wide.state;
            upkeep.best_cost = f64::from_bits(nodes.u64()?);
            require(upkeep.best_cost >= 0.0)?;
            upkeep.wear_since_review = nodes.u32()?;
            upkeep.changes_in_step = nodes.u32()?;
            upkeep.reviews = nodes.u32()?;
            upkeep.repaired_since_review = nodes.flag()?;
            upkeep.is_stepped = nodes.flag()?;
        }
        on_layout!(&mut self.hierarchy, |hierarchy| hierarchy
            .read_nodes(nodes, leaves))
    }
}

/// Fills the records, and returns an entry for each, which is empty for a dead one.
fn read_bodies(sections: &Sections, records: &mut Records) -> Result<Buffer<Entry>, Error> {
    let bodies = sections.get(BODIES)?.elements::<BODY_SIZE>()?;
    if bodies.len() > MAX_BODIES {
        return Err(Error::LimitExceeded);
    }
    records.reserve(bodies.len())?;
    let mut leaves = Buffer::with_capacity(records.table.allocator(), bodies.len())?;
    for (body, index) in bodies.iter().zip(0..) {
        let mut reader = Reader(body);
        let (generation, flags, user_data) = (reader.u32()?, reader.u32()?, reader.u64()?);
        let record = Record {
            user_data,
            generation,
            link: UNLISTED,
        };
        records.table.push_reserved(record);
        if !record.is_live() {
            require(flags == 0 && reader.0.iter().all(|&byte| byte == 0))?;
            leaves.push_reserved(Entry::EMPTY);
            continue;
        }
        records.live += 1;
        let (category, mask) = (reader.u64()?, reader.u64()?);
        records.set_filter(index, Filter { category, mask });
        let mut bounds = Aabb::EMPTY;
        for value in bounds.min.iter_mut().chain(&mut bounds.max) {
            *value = f32::from_bits(reader.u32()?);
        }
        require(bounds.check().is_ok() && flags >> STORED_MARKS.len() == 0)?;
        let marks = STORED_MARKS
            .iter()
            .zip(0..)
            .map(|(mark, bit)| mark * (flags >> bit & 1));
        leaves.push_reserved(Entry {
            bounds,
            child: index,
            marks: LEAF | marks.sum::<u32>(),
        });
    }
    Ok(leaves)
}

/// These go together because a pair may name a retired record, but no other dead one.
fn read_lists_and_pairs(
    sections: &Sections,
    records: &mut Records,
    pairs: &mut Buffer<[u32; 2]>,
) -> Result<(), Error> {
    let free = sections.get(FREE)?.elements::<4>()?;
    let retired = sections.get(RETIRED)?.elements::<4>()?;
    for (list, claim) in [(free, ON_FREE_LIST), (retired, ON_RETIRED_LIST)] {
        for &index in list {
            let record = records.table.get_mut(u32::from_le_bytes(index) as usize);
            let unlisted = record.filter(|record| !record.is_live() && record.link == UNLISTED);
            unlisted.ok_or(Error::Corrupt)?.link = claim;
        }
    }

    let stored = sections.get(PAIRS)?.elements::<8>()?;
    require(stored.len() < u32::MAX as usize)?;
    pairs.reserve_exact(stored.len())?;
    for pair in stored {
        let mut reader = Reader(pair);
        let pair = [reader.u32()?, reader.u32()?];
        require(pair.iter().all(|&index| {
            let record = records.table.get(index as usize);
            record.is_some_and(|record| record.is_live() || record.link == ON_RETIRED_LIST)
        }))?;
        pairs.push_reserved(pair);
    }
    let keys = stored.iter().map(|&pair| u64::from_le_bytes(pair));
    let mut sorted = Buffer::collect(pairs.allocator(), keys)?;
    sorted.sort_unstable();
    require(sorted.windows(2).all(|two| two[0] != two[1]))?;

    for (list, indices) in [(&mut records.free, free), (&mut records.retired, retired)] {
        for &index in indices.iter().rev() {
            list.push(&mut records.table, u32::from_le_bytes(index));
        }
    }
    Ok(())
}

fn read_events(section: Reader, events: &mut Buffer<Pair>) -> Result<(), Error> {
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
    Ok(())
}
