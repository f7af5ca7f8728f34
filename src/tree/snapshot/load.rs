//! Reading a snapshot, trusting none of it.

use super::{
    error::{Fault, SnapshotError},
    format::{
        BEGAN, BODIES, ENDED, FREE, GENERATIONS, GROUPS, LAYOUTS, MAGIC, NODES, PAIRS, REQUIRED,
        RETIRED, SETTINGS, STORED_MARKS, Tag, VERSION,
    },
};
use crate::{
    Allocator, Error, SimdLevel,
    tree::{
        bodies::StoredBody,
        bytes::{Reader, require},
        geometry::Margin,
        handle::{Tree, on_layout},
        nodes::{Entry, LEAF},
        options::Options,
    },
};

const KNOWN: [Tag; 10] = [
    SETTINGS,
    BODIES,
    FREE,
    RETIRED,
    PAIRS,
    BEGAN,
    ENDED,
    GROUPS,
    GENERATIONS,
    NODES,
];

struct Sections<'a>([Option<Reader<'a>>; KNOWN.len()]);

/// Checks the header, and returns what follows it.
fn skip_header(bytes: &[u8]) -> Result<Reader<'_>, SnapshotError> {
    Fault::NotASnapshot
        .unless(!bytes.is_empty() && bytes.iter().zip(MAGIC).all(|(&a, b)| a == b))?;
    let cut = |kind| Fault::CutHeader.explains(kind);
    let mut reader = Reader(bytes);
    reader.split_off(MAGIC.len() as u64).map_err(cut)?;
    let version = reader.u32().map_err(cut)?;
    if version > VERSION {
        return Err(Fault::Version(version).explains(Error::NewerFormat));
    }
    Fault::Version(version).unless(version == VERSION)?;
    let checksum = reader.u32().map_err(cut)?;
    let covered = reader.0;
    let (stated, actual) = (reader.u64().map_err(cut)?, bytes.len());
    Fault::Size { stated, actual }.unless(stated == actual as u64)?;
    Fault::Checksum.unless(crc32fast::hash(covered) == checksum)?;
    Ok(reader)
}

fn take_section<'a>(reader: &mut Reader<'a>) -> Result<(Tag, u32, Reader<'a>), Error> {
    let (tag, flags, len) = (*reader.take()?, reader.u32()?, reader.u64()?);
    Ok((tag, flags, reader.split_off(len)?))
}

impl<'a> Sections<'a> {
    fn find(bytes: &'a [u8]) -> Result<Self, SnapshotError> {
        let (mut reader, mut sections) = (skip_header(bytes)?, Self([None; _]));
        while !reader.0.is_empty() {
            let (tag, flags, content) =
                take_section(&mut reader).map_err(|kind| Fault::Framing.explains(kind))?;
            match KNOWN.iter().position(|&known| known == tag) {
                Some(at) => {
                    Fault::Repeated(tag).unless(sections.0[at].replace(content).is_none())?
                }
                None if flags & REQUIRED != 0 => {
                    return Err(Fault::Unknown(tag).explains(Error::NewerFormat));
                }
                None => {}
            }
        }
        Ok(sections)
    }

    fn get(&self, tag: Tag) -> Option<Reader<'a>> {
        self.0[KNOWN.iter().position(|&known| known == tag)?]
    }

    /// Reads a section that must be there, and blames it if that fails.
    fn read<T>(
        &self,
        tag: Tag,
        read: impl FnOnce(Reader<'a>) -> Result<T, Error>,
    ) -> Result<T, SnapshotError> {
        let section = self
            .get(tag)
            .ok_or(Fault::Missing(tag).explains(Error::Corrupt))?;
        read(section).map_err(|kind| Fault::Invalid(tag).explains(kind))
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
        Self::from_snapshot_with(
            bytes,
            &Options {
                simd,
                allocator,
                ..Options::default()
            },
        )
        .map_err(|error| error.kind)
    }

    /// As [`Self::from_snapshot`], with an error that says what is wrong with the bytes. All of
    /// `options` but the layout and the margin apply.
    pub fn from_snapshot_with(bytes: &[u8], options: &Options) -> Result<Self, SnapshotError> {
        let sections = Sections::find(bytes)?;
        let mut tree =
            sections.read(SETTINGS, |settings| Self::from_settings(settings, options))?;
        let (records, kept) = (
            on_layout!(&mut tree.bvh, |bvh| &mut bvh.records),
            &mut tree.kept,
        );
        if sections.get(GENERATIONS).is_some() {
            let retired = sections.read(RETIRED, Ok)?;
            sections.read(GENERATIONS, |generations| {
                records.load_generations(generations, retired)
            })?;
        }
        let leaves = sections.read(BODIES, |bodies| records.load_bodies(bodies, leaf_of))?;
        sections.read(FREE, |free| records.load_free_list(free))?;
        sections.read(RETIRED, |retired| records.load_retired_list(retired))?;
        if sections.get(GROUPS).is_some() {
            sections.read(GROUPS, |groups| records.load_groups(groups))?;
        }
        sections.read(PAIRS, |pairs| kept.load_pairs(pairs, records))?;
        sections.read(BEGAN, |events| kept.load_began(events))?;
        sections.read(ENDED, |events| kept.load_ended(events))?;
        let leaf = |index: u32| leaves.get(index as usize).copied().filter(Entry::is_leaf);
        Fault::Inconsistent.unless(records.is_consistent() && kept.agrees_with(records, leaf))?;
        kept.recall_last_boxes(&leaves)
            .map_err(|kind| Fault::Invalid(PAIRS).explains(kind))?;
        on_layout!(&mut tree.bvh, |bvh| bvh
            .load_nodes(sections.get(NODES), leaves))
        .map_err(|kind| Fault::Invalid(NODES).explains(kind))?;
        tree.note_need();
        debug_assert_eq!(tree.validate(), Ok(()));
        Ok(tree)
    }

    fn from_settings(mut settings: Reader, options: &Options) -> Result<Self, Error> {
        let layout = *LAYOUTS
            .get(settings.u32()? as usize)
            .ok_or(Error::Corrupt)?;
        let margin = f32::from_bits(settings.u32()?);
        require(Margin::new(margin).is_ok())?;
        let mut tree = Self::new(&Options {
            layout,
            margin,
            ..*options
        })?;
        if settings.flag()? {
            tree.kept.fall_behind();
        }
        settings.finish().map(|()| tree)
    }

    /// Becomes the tree that a snapshot holds, keeping its own allocator, SIMD level and job system.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let mut restored =
            Self::from_snapshot_with(bytes, &self.options()).map_err(|error| error.kind)?;
        restored.usage.reserved = self.usage.reserved;
        *self = restored;
        Ok(())
    }
}

/// A stored body's entry, which is empty for a dead one.
fn leaf_of(index: u32, body: Option<StoredBody>) -> Result<Entry, Error> {
    let Some(StoredBody { flags, bounds }) = body else {
        return Ok(Entry::EMPTY);
    };
    require(flags >> STORED_MARKS.len() == 0)?;
    let marks = STORED_MARKS
        .iter()
        .zip(0..)
        .map(|(mark, bit)| mark * (flags >> bit & 1));
    Ok(Entry {
        bounds,
        child: index,
        marks: LEAF | marks.sum::<u32>(),
    })
}
