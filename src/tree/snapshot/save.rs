//! Writing a snapshot.

use super::format::{
    BEGAN, BODIES, CHECKSUM_AT, ENDED, FREE, GENERATIONS, GROUPS, HEADER_SIZE, LAYOUTS, MAGIC,
    NODE_REVISION, NODES, PAIRS, REQUIRED, RETIRED, SECTION_HEADER_SIZE, SETTINGS, STORED_MARKS,
    Tag, VERSION,
};
use crate::{
    Buffer, Error,
    tree::{
        bodies::StoredBody,
        bytes::Writer,
        handle::{Tree, on_layout},
        nodes::{Bvh, Entry, LEAF, LayoutState, Width, slots},
    },
};

impl Tree {
    /// The size of [`Self::snapshot`].
    pub fn snapshot_size(&self) -> usize {
        let sections = 8
            + usize::from(self.records().has_groups())
            + usize::from(self.records().is_mostly_dead());
        let mut fixed = Writer {
            bytes: &mut [],
            len: HEADER_SIZE + sections * SECTION_HEADER_SIZE,
        };
        self.write_settings(&mut fixed);
        let nodes = on_layout!(&self.bvh, |bvh| bvh.saved_size_of_nodes());
        fixed.len + self.records().saved_size() + self.kept.saved_size() + nodes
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
        section(&mut out, SETTINGS, &|out| self.write_settings(out));
        section(&mut out, BODIES, &|out| {
            on_layout!(&self.bvh, |bvh| bvh.write_bodies(out));
        });
        section(&mut out, FREE, &|out| records.save_free_list(out));
        section(&mut out, RETIRED, &|out| records.save_retired_list(out));
        section(&mut out, PAIRS, &|out| kept.save_pairs(out));
        section(&mut out, BEGAN, &|out| kept.save_began(out));
        section(&mut out, ENDED, &|out| kept.save_ended(out));
        // Left out where it can be, since readers from before groups must refuse it.
        if records.has_groups() {
            section(&mut out, GROUPS, &|out| records.save_groups(out));
        }
        if records.is_mostly_dead() {
            section(&mut out, GENERATIONS, &|out| records.save_generations(out));
        }
        section(&mut out, NODES, &|out| {
            on_layout!(&self.bvh, |bvh| bvh.write_nodes(out));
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
        out.u32(self.kept.is_behind().into());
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

impl<W: Width> Bvh<W> {
    fn write_bodies(&self, out: &mut Writer) {
        self.records.save_bodies(out, |location| {
            let Entry { bounds, marks, .. } = self.entry(location);
            let flag = |(mark, bit)| u32::from(marks & mark != 0) << bit;
            let flags = STORED_MARKS.into_iter().zip(0..).map(flag).sum();
            StoredBody { flags, bounds }
        });
    }

    fn saved_size_of_nodes(&self) -> usize {
        let mut state = Writer {
            bytes: &mut [],
            len: 0,
        };
        self.state.save(&mut state);
        let words = 1 + self.node_count() + self.records.live();
        state.len + words * size_of::<u32>() + self.node_count() * W::State::SAVED_NODE_SIZE
    }

    /// Boxes, marks and filters of nodes are not stored, since they follow from the bodies.
    fn write_nodes(&self, out: &mut Writer) {
        out.u32(NODE_REVISION);
        self.state.save(out);
        self.descend(&mut |index, node| {
            out.put([node.used, node.marked(LEAF), node.height, 0]);
            self.state.save_node(index, out);
            slots(node.marked(LEAF)).for_each(|slot| out.u32(node.children[slot]));
            W::ALL
        });
    }
}
