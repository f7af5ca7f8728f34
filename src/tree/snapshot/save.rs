//! Writing a snapshot.

use super::{bytes::Writer, *};
use crate::{
    Buffer, Error,
    tree::{
        AnyHierarchy, Pair, Tree,
        hierarchy::Hierarchy,
        node::{LEAF, Width, slots},
        on_layout,
        records::List,
    },
};

impl Tree {
    /// The size of [`Self::snapshot`].
    pub fn snapshot_size(&self) -> usize {
        let (records, kept) = (self.records(), &self.kept);
        let nodes = on_layout!(&self.hierarchy, |hierarchy| hierarchy.node_count());
        let mut fixed = Writer {
            bytes: &mut [],
            len: HEADER_SIZE + 8 * SECTION_HEADER_SIZE,
        };
        self.write_settings(&mut fixed);
        self.write_upkeep(&mut fixed);
        fixed.len
            + records.table.len() * BODY_SIZE
            + (records.free.len + records.retired.len + nodes + records.live()) * size_of::<u32>()
            + size_of_val(&kept.pairs[..])
            + (kept.began.len() + kept.ended.len()) * EVENT_SIZE
    }

    /// The whole tree as bytes, which are the same on every platform and SIMD level.
    pub fn snapshot(&self) -> Result<Buffer<u8>, Error> {
        let mut bytes = Buffer::filled(self.allocator(), self.snapshot_size(), 0)?;
        self.write_snapshot(&mut bytes)?;
        Ok(bytes)
    }

    /// Writes [`Self::snapshot`] to the front of `bytes` without allocating, and returns its size.
    pub fn write_snapshot(&self, bytes: &mut [u8]) -> Result<usize, Error> {
        let size = self.snapshot_size();
        let bytes = bytes.get_mut(..size).ok_or(Error::BufferTooSmall)?;
        let mut out = Writer { bytes, len: 0 };
        out.put(MAGIC);
        out.u32(VERSION);
        out.u32(0);
        out.u64(size as u64);

        let (records, kept) = (self.records(), &self.kept);
        let list = |list: List, out: &mut Writer| {
            list.iter(&records.table).for_each(|index| out.u32(index));
        };
        section(&mut out, SETTINGS, &|out| self.write_settings(out));
        section(&mut out, BODIES, &|out| {
            on_layout!(&self.hierarchy, |hierarchy| hierarchy.write_bodies(out));
        });
        section(&mut out, FREE, &|out| list(records.free, out));
        section(&mut out, RETIRED, &|out| list(records.retired, out));
        section(&mut out, PAIRS, &|out| {
            kept.pairs
                .as_flattened()
                .iter()
                .for_each(|&index| out.u32(index));
        });
        section(&mut out, BEGAN, &|out| write_events(&kept.began, out));
        section(&mut out, ENDED, &|out| write_events(&kept.ended, out));
        section(&mut out, NODES, &|out| {
            self.write_upkeep(out);
            on_layout!(&self.hierarchy, |hierarchy| hierarchy.write_nodes(out));
        });

        assert_eq!(out.len, size);
        let checksum = crc32fast::hash(&out.bytes[CHECKSUM_AT + 4..]);
        out.patch(CHECKSUM_AT, checksum.to_le_bytes());
        Ok(size)
    }

    fn write_settings(&self, out: &mut Writer) {
        let earlier = LAYOUTS
            .iter()
            .take_while(|&&layout| layout != self.layout());
        out.u32(earlier.count() as u32);
        out.u32(self.margin().to_bits());
        out.u32(self.kept.is_behind.into());
    }

    fn write_upkeep(&self, out: &mut Writer) {
        out.u32(NODE_REVISION);
        if let AnyHierarchy::Wide(wide) = &self.hierarchy {
            let upkeep = &wide.state;
            out.u64(upkeep.best_cost.to_bits());
            out.u32(upkeep.wear_since_review);
            out.u32(upkeep.changes_in_step);
            out.u32(upkeep.reviews);
            out.u32(upkeep.repaired_since_review.into());
            out.u32(upkeep.is_stepped.into());
        }
    }
}

fn section(out: &mut Writer, tag: Tag, write: &dyn Fn(&mut Writer)) {
    out.put(tag);
    out.u32(if tag == NODES { 0 } else { REQUIRED });
    out.u64(0);
    let start = out.len;
    write(out);
    out.patch(
        start - size_of::<u64>(),
        ((out.len - start) as u64).to_le_bytes(),
    );
}

fn write_events(events: &[Pair], out: &mut Writer) {
    for event in events {
        event.ids.iter().for_each(|id| out.u64(id.0));
        event.user_data.iter().for_each(|&value| out.u64(value));
    }
}

impl<W: Width> Hierarchy<W> {
    fn write_bodies(&self, out: &mut Writer) {
        let (records, start) = (&self.records, out.len);
        for (record, index) in records.table.iter().zip(0..) {
            out.u32(record.generation);
            if !record.is_live() {
                out.put([0; BODY_SIZE - 4]);
                continue;
            }
            let (leaf, filter) = (self.entry(records.location(index)), records.filter(index));
            let flags = STORED_MARKS.iter().zip(0..);
            out.u32(
                flags
                    .map(|(mark, bit)| u32::from(leaf.marks & mark != 0) << bit)
                    .sum(),
            );
            out.u64(record.user_data);
            out.u64(filter.category);
            out.u64(filter.mask);
            for value in [leaf.bounds.min, leaf.bounds.max].as_flattened() {
                out.u32(value.to_bits());
            }
        }
        for index in records.retired.iter(&records.table) {
            let user_data = records.table[index as usize].user_data;
            out.patch(
                start + index as usize * BODY_SIZE + 8,
                user_data.to_le_bytes(),
            );
        }
    }

    /// Only the shape is stored. Boxes, marks and filters of nodes follow from the bodies.
    fn write_nodes(&self, out: &mut Writer) {
        self.descend(&mut |_, node| {
            out.put([node.used, node.marked(LEAF), node.height, node.worn.into()]);
            slots(node.marked(LEAF)).for_each(|slot| out.u32(node.children[slot]));
            W::ALL
        });
    }
}
