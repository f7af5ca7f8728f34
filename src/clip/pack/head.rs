//! Reading and checking a pack's head, which is all that comes before its clips.

use super::rig::{self, Sections};
use crate::clip::error::require;
use crate::clip::format::{CHECKSUM_BYTES, Reader, bytes_at, holds_names, intact, is_tolerance};
use crate::clip::math::matrix::Matrix;
use crate::clip::{ClipError, OpenOptions, Skeleton};
use crate::{Error, Transform};
use std::ops::Range;

/// The version of the pack format that this library writes, and the newest that it reads.
pub const PACK_FORMAT_VERSION: u16 = 1;
pub(super) const MAGIC: [u8; 4] = *b"BXBP";
/// Where the header has the pack's length, and then the head's.
pub(super) const LENGTHS_AT: usize = 8;
const HEADER_BYTES: usize = 32;

/// Where a checked pack's tables are.
#[derive(Debug)]
pub(super) struct Head {
    pub unit: Option<f32>,
    pub clips: usize,
    pub parents: Range<usize>,
    /// Empty when there are none.
    pub joint_names: Range<usize>,
    pub names: Range<usize>,
    /// Where each clip ends, counted from the end of the head.
    clip_ends: usize,
    /// Where each name ends, counted from the start of `names`.
    name_ends: usize,
    /// The clips' indices, in the order of their names.
    by_name: usize,
    length: usize,
}

fn word(bytes: &[u8], table: usize, index: usize) -> usize {
    u32::from_le_bytes(*bytes_at(bytes, table + 4 * index)) as usize
}

/// One item of a table that has where each item ends.
fn span(bytes: &[u8], ends: usize, index: usize) -> Range<usize> {
    let before = index.checked_sub(1);
    before.map_or(0, |before| word(bytes, ends, before))..word(bytes, ends, index)
}

/// Checks the magic number, the version and the length, and cuts `bytes` to that length.
pub(super) fn delimit(bytes: &[u8]) -> Result<&[u8], ClipError> {
    intact(
        bytes.iter().zip(MAGIC).all(|(&a, b)| a == b),
        "this is not a Boxbone pack",
    )?;
    intact(bytes.len() >= LENGTHS_AT + 4, "the pack is cut off")?;
    let version = u16::from_le_bytes(*bytes_at(bytes, MAGIC.len()));
    require(
        version <= PACK_FORMAT_VERSION,
        Error::NewerFormat,
        "the pack's format is newer than this library",
    )?;
    let length = word(bytes, LENGTHS_AT, 0);
    intact(
        version > 0 && length >= HEADER_BYTES + CHECKSUM_BYTES,
        "the pack's header is damaged",
    )?;
    intact(length <= bytes.len(), "the pack is cut off")?;
    Ok(&bytes[..length])
}

/// The head, less its checksum.
fn checked_head(bytes: &[u8], verify_checksum: bool) -> Result<&[u8], ClipError> {
    let length = word(bytes, LENGTHS_AT, 1);
    intact(
        (HEADER_BYTES + CHECKSUM_BYTES..=bytes.len()).contains(&length),
        "the pack's header is damaged",
    )?;
    let (head, checksum) = bytes[..length].split_at(length - CHECKSUM_BYTES);
    intact(
        !verify_checksum || crc32fast::hash(head).to_le_bytes() == checksum,
        "the pack is damaged: its checksum does not match",
    )?;
    require(
        head[MAGIC.len() + 2..LENGTHS_AT] == [0, 0],
        Error::NewerFormat,
        "the pack uses a feature that is newer than this library",
    )?;
    Ok(head)
}

impl Head {
    /// Reads bytes that [`delimit`] returned.
    pub fn read(bytes: &[u8], options: &OpenOptions) -> Result<(Self, Skeleton), ClipError> {
        let reader = &mut Reader {
            bytes: checked_head(bytes, !options.skip_checksum)?,
            at: LENGTHS_AT + 8,
        };
        let (clips, name_bytes) = (reader.u32()? as usize, reader.u32()? as usize);
        let (joints, matrices) = (usize::from(reader.u16()?), usize::from(reader.u16()?));
        let unit = reader.f32()?;
        intact(
            (unit == 0.0 || is_tolerance(unit)) && (joints == 0 || matrices > 0),
            "a field of the pack's header is out of range",
        )?;
        let mut table = |count: usize, size: usize| {
            let start = reader.skip(count, size)? as usize;
            Ok::<_, ClipError>(start..reader.at)
        };
        let (parents, rest_pose) = (table(joints, 2)?, table(joints, size_of::<Transform>())?);
        let (skin, binds) = (table(matrices, 2)?, table(matrices, size_of::<Matrix>())?);
        let [clip_ends, name_ends, by_name] =
            [table(clips, 4)?, table(clips, 4)?, table(clips, 4)?];
        let names = table(name_bytes, 1)?;
        let sections = Sections::read(reader, joints)?;
        let head = Self {
            unit: (unit > 0.0).then_some(unit),
            clips,
            parents,
            clip_ends: clip_ends.start,
            name_ends: name_ends.start,
            by_name: by_name.start,
            names,
            joint_names: sections.joint_names(),
            length: reader.at + CHECKSUM_BYTES,
        };
        head.check_clips(bytes)?;
        let tables = [&head.parents, &rest_pose, &skin, &binds].map(|table| &bytes[table.clone()]);
        let skeleton = rig::read(tables, &sections, bytes, options)?;
        Ok((head, skeleton))
    }

    /// The clips must fill the rest of the pack, and have names that can be searched.
    fn check_clips(&self, bytes: &[u8]) -> Result<(), ClipError> {
        let fills = |ends: usize, total: usize| {
            let mut spans = (0..self.clips).map(|index| span(bytes, ends, index));
            spans.clone().all(|span| !span.is_empty())
                && spans.next_back().map_or(0, |last| last.end) == total
        };
        let ends_in_nul = |index| matches!(self.name_with_nul(bytes, index), [_, .., 0]);
        let sorted = (0..self.clips).map(|place| word(bytes, self.by_name, place));
        let names = sorted.clone().map(|index| self.name(bytes, index));
        intact(
            fills(self.clip_ends, bytes.len() - self.length)
                && fills(self.name_ends, self.names.len())
                && holds_names(&bytes[self.names.clone()], self.clips)
                && (0..self.clips).all(ends_in_nul)
                && sorted.max().is_none_or(|index| index < self.clips)
                && names.is_sorted_by(|before, after| before < after),
            "the pack's list of clips is damaged",
        )
    }

    /// Where a clip is in the pack.
    pub fn clip(&self, bytes: &[u8], index: usize) -> Range<usize> {
        let span = span(bytes, self.clip_ends, index);
        self.length + span.start..self.length + span.end
    }

    pub fn name_with_nul<'a>(&self, bytes: &'a [u8], index: usize) -> &'a [u8] {
        &bytes[self.names.clone()][span(bytes, self.name_ends, index)]
    }

    pub fn name<'a>(&self, bytes: &'a [u8], index: usize) -> &'a [u8] {
        let name = self.name_with_nul(bytes, index);
        &name[..name.len() - 1]
    }

    pub fn find(&self, bytes: &[u8], name: &[u8]) -> Option<usize> {
        let sorted = &bytes[self.by_name..].as_chunks().0[..self.clips];
        let index = |&entry: &[u8; 4]| u32::from_le_bytes(entry) as usize;
        let place = sorted.binary_search_by_key(&name, |entry| self.name(bytes, index(entry)));
        Some(index(&sorted[place.ok()?]))
    }
}
