//! Finding and checking every table of a clip.

use super::cuts::Cuts;
use super::reader::{Reader, intact};
use super::{
    Bitmap, CHECKSUM_BYTES, Header, Kind, Kinds, OVERREAD, SEGMENT, StreamLayout, is_tolerance,
    sections,
};
use crate::Transform;
use crate::clip::ClipError;

/// Where the tracks of one kind are.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::clip) struct Table {
    /// The bitmap of their joints.
    pub joints: u32,
    /// Their constants; for a raw kind, their share of the first row.
    pub values: u32,
    /// For an animated kind, its first channel.
    pub first_channel: u32,
    /// For an animated kind, its first track among all animated ones.
    pub first_track: u32,
}

/// Offsets from the start of a clip. Each table lies inside the clip, and at least [`OVERREAD`]
/// bytes follow the streams. Each bitmap has its kind's count of members, all of them joints.
#[derive(Clone, Copy, Debug)]
pub(in crate::clip) struct Layout {
    pub header: Header,
    pub joint_stream: StreamLayout,
    counts: [u16; Kind::COUNT],
    tables: [Table; Kind::COUNT],
    stepped: u32,
    cuts: Cuts,
    pub references: u32,
    pub bases: u32,
    /// The bytes of one sample's raw values.
    pub raw_row: u32,
    pub scalars: ScalarLayout,
    pub sections: u32,
    pub padding: u32,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::clip) struct ScalarLayout {
    /// Bitmaps of the tracks that have a channel, that are raw, and that are stepped.
    pub moving: u32,
    pub raw: u32,
    pub stepped: u32,
    /// Each track's base and precision.
    pub values: u32,
    pub stream: StreamLayout,
    pub raw_count: u32,
    pub raw_values: u32,
}

/// Where a clip's bytes go. The fields add up to its length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ByteCounts {
    /// The header, the bitmaps of track kinds, the cuts, padding and the checksum.
    pub header: usize,
    /// Joint tracks that do not move.
    pub constants: usize,
    /// What each moving joint track needs once: references, bases and steps.
    pub track_setup: usize,
    /// The joints' spline knots.
    pub knots: usize,
    /// The directory of the joints' segments, and each one's scale and widths.
    pub segment_tables: usize,
    /// The joints' residuals.
    pub residuals: usize,
    /// Joint tracks that are stored in full.
    pub raw: usize,
    /// Everything about scalar tracks.
    pub scalars: usize,
    /// Names, parents and other optional sections.
    pub metadata: usize,
}

impl Layout {
    /// The kinds whose constants follow the streams, where they double as padding.
    pub const TAIL_CONSTANTS: [Kind; 5] = [
        Kind::RotationExact,
        Kind::TranslationAlong,
        Kind::TranslationShort,
        Kind::TranslationExact,
        Kind::ScaleExact,
    ];
    /// The kinds in a raw row, in order.
    pub const RAW: [Kind; 3] = [Kind::RotationRaw, Kind::TranslationRaw, Kind::ScaleRaw];

    /// Checks the structure of bytes that [`Header::delimit`] returned.
    pub fn read(bytes: &[u8]) -> Result<Self, ClipError> {
        let reader = &mut Reader {
            bytes: &bytes[..bytes.len() - CHECKSUM_BYTES],
            at: 0,
        };
        let header = Header::read(reader)?;
        let samples = header.samples as usize;
        let mut tables = [Table::default(); Kind::COUNT];
        let counts = read_bitmaps(reader, &header, &mut tables)?;
        let count = |kind: Kind| usize::from(counts[kind as usize]);

        let (mut tracks, mut channels) = (0, 0);
        for kind in Kind::ANIMATED {
            let table = &mut tables[kind as usize];
            (table.first_track, table.first_channel) = (tracks as u32, channels as u32);
            tracks += count(kind);
            channels += count(kind) * kind.channels();
        }
        let stepped = reader.skip(tracks.div_ceil(8), header.stepped.into())?;
        let cuts = header
            .cuts
            .then(|| Cuts::read(reader, header.samples, tracks, header.scalars.into()));
        let cuts = cuts.transpose()?.unwrap_or_default();
        let framed = count(Kind::RotationHinge) + count(Kind::RotationFramed);
        let mut read_values = |reader: &mut Reader, kinds: &[Kind]| {
            kinds.iter().try_for_each(|&kind| {
                tables[kind as usize].values = reader.skip(count(kind), kind.value_bytes())?;
                Ok::<(), ClipError>(())
            })
        };
        read_values(reader, &[Kind::RotationShort])?;
        let references = reader.skip(
            framed + count(Kind::RotationFree),
            3 * header.reference_bytes(),
        )?;
        let bases = reader.skip(framed, 3 * header.reference_bytes())?;
        read_values(reader, &[Kind::TranslationMoving, Kind::ScaleMoving])?;
        let joint_stream = StreamLayout::read(reader, channels, samples)?;

        let scalars = ScalarLayout::read(reader, &header)?;
        intact(
            bytes.len() - scalars.stream.end as usize >= OVERREAD,
            "the clip lacks its padding",
        )?;
        let first_row = reader.at;
        read_values(reader, &Self::RAW)?;
        let raw_row = reader.at - first_row;
        reader.skip(samples.saturating_sub(1), raw_row)?;
        read_values(reader, &Self::TAIL_CONSTANTS)?;

        let sections = reader.at as u32;
        sections::check(reader, &header)?;
        let (raw_row, padding) = (raw_row as u32, reader.at as u32);
        Ok(Self {
            header,
            joint_stream,
            counts,
            tables,
            stepped,
            cuts,
            references,
            bases,
            raw_row,
            scalars,
            sections,
            padding,
        })
    }

    #[inline(always)]
    pub fn count(&self, kind: Kind) -> usize {
        self.counts[kind as usize].into()
    }

    #[inline(always)]
    pub fn table(&self, kind: Kind) -> &Table {
        &self.tables[kind as usize]
    }

    /// Meaningless for a kind that has no tracks.
    #[inline(always)]
    pub fn joints<'a>(&self, bytes: &'a [u8], kind: Kind) -> Bitmap<'a> {
        Bitmap(&bytes[self.table(kind).joints as usize..])
    }

    /// A joint's number among the tracks of a kind, if it has one.
    #[inline(always)]
    pub fn track_of(&self, bytes: &[u8], kind: Kind, joint: u16) -> Option<usize> {
        if !self.header.kinds.contains(kind) {
            return None;
        }
        let (joints, joint) = (self.joints(bytes, kind), usize::from(joint));
        joints.contains(joint).then(|| joints.rank(joint))
    }

    /// Where the bitmap of stepped animated tracks is, if there is one.
    #[inline(always)]
    pub fn stepped(&self) -> Option<u32> {
        self.header.stepped.then_some(self.stepped)
    }

    /// The same for those that hold from `sample` to the next, because they are stepped or cut.
    #[inline(always)]
    pub fn held(&self, bytes: &[u8], sample: usize) -> Option<u32> {
        self.cuts.row_of(bytes, sample).or(self.stepped())
    }

    /// Where the bitmap of the scalar tracks that hold from `sample` to the next is.
    #[inline(always)]
    pub fn held_scalars(&self, bytes: &[u8], sample: usize) -> u32 {
        let row = self.cuts.row_of(bytes, sample);
        row.map_or(self.scalars.stepped, |row| row + self.cuts.joint_bytes)
    }

    /// The kinds of one joint's tracks.
    #[inline(always)]
    pub fn kinds_of(&self, bytes: &[u8], joint: usize) -> Kinds {
        let stride = usize::from(self.header.joints).div_ceil(8);
        let mut at = self.tables[0].joints as usize + joint / 8;
        let (mut present, mut kinds) = (self.header.kinds.0, 0);
        while present != 0 {
            let lowest = present & present.wrapping_neg();
            kinds |= lowest * u16::from(bytes[at] >> (joint % 8) & 1);
            present ^= lowest;
            at += stride;
        }
        Kinds(kinds)
    }

    pub fn byte_counts(&self, length: usize) -> ByteCounts {
        let (stream, samples) = (&self.joint_stream, self.header.samples as usize);
        let between = |start: u32, end: u32| (end - start) as usize;
        let heads = if stream.channels == 0 {
            0
        } else {
            samples.div_ceil(SEGMENT) * stream.segment_head()
        };
        let short_rotations = self.table(Kind::RotationShort).values;
        let tail = self.table(Self::TAIL_CONSTANTS[0]).values;
        ByteCounts {
            header: short_rotations as usize + length - self.padding as usize,
            constants: between(short_rotations, self.references) + between(tail, self.sections),
            track_setup: between(self.references, stream.directory),
            knots: between(stream.knots, stream.segments),
            segment_tables: between(stream.directory, stream.knots) + heads,
            residuals: between(stream.segments, stream.end) - heads,
            raw: between(self.table(Self::RAW[0]).values, tail),
            scalars: between(stream.end, self.table(Self::RAW[0]).values),
            metadata: between(self.sections, self.padding),
        }
    }
}

fn read_bitmaps(
    reader: &mut Reader,
    header: &Header,
    tables: &mut [Table; Kind::COUNT],
) -> Result<[u16; Kind::COUNT], ClipError> {
    let mut counts = [0; Kind::COUNT];
    let mut bitmaps: [&[u8]; Kind::COUNT] = [&[]; Kind::COUNT];
    for kind in Kind::ALL {
        tables[kind as usize].joints = reader.at as u32;
        if header.kinds.contains(kind) {
            let (bitmap, count) = read_bitmap(reader, header.joints)?;
            let mut rivals = Kind::ALL
                .into_iter()
                .filter(|rival| rival.part() == kind.part());
            intact(
                rivals.all(|rival| is_disjoint(bitmap, bitmaps[rival as usize])),
                "a track is stored twice",
            )?;
            (bitmaps[kind as usize], counts[kind as usize]) = (bitmap, count);
        }
    }
    Ok(counts)
}

/// Returns a bitmap of `size` bits and the number of its members.
fn read_bitmap<'a>(reader: &mut Reader<'a>, size: u16) -> Result<(&'a [u8], u16), ClipError> {
    let bitmap = reader.take(usize::from(size).div_ceil(8))?;
    let spare = bitmap
        .get(usize::from(size / 8))
        .map_or(0, |last| last >> (size % 8));
    intact(spare == 0, "a bitmap names a track that does not exist")?;
    Ok((
        bitmap,
        bitmap.iter().map(|byte| byte.count_ones() as u16).sum(),
    ))
}

fn is_disjoint(a: &[u8], b: &[u8]) -> bool {
    a.iter().zip(b).all(|(a, b)| a & b == 0)
}

impl ScalarLayout {
    fn read(reader: &mut Reader, header: &Header) -> Result<Self, ClipError> {
        let samples = header.samples as usize;
        let moving = reader.at as u32;
        let (moving_bitmap, channels) = read_bitmap(reader, header.scalars)?;
        let raw = reader.at as u32;
        let (raw_bitmap, raw_count) = read_bitmap(reader, header.scalars)?;
        intact(
            is_disjoint(moving_bitmap, raw_bitmap),
            "a track is stored twice",
        )?;
        let stepped = reader.at as u32;
        read_bitmap(reader, header.scalars)?;
        let values = reader.at as u32;
        let pairs = reader
            .take(8 * usize::from(header.scalars))?
            .as_chunks::<4>()
            .0;
        let mut precisions = pairs
            .iter()
            .skip(1)
            .step_by(2)
            .map(|&value| f32::from_le_bytes(value));
        intact(
            precisions.all(is_tolerance),
            "a scalar track's precision is out of range",
        )?;
        let stream = StreamLayout::read(reader, channels.into(), samples)?;
        let raw_values = reader.skip(samples, 4 * usize::from(raw_count))?;
        Ok(Self {
            moving,
            raw,
            stepped,
            values,
            stream,
            raw_count: raw_count.into(),
            raw_values,
        })
    }
}

pub(in crate::clip) fn rest_pose_hash(rest_pose: &[Transform]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for transform in rest_pose {
        hasher.update(transform.to_array().map(f32::to_le_bytes).as_flattened());
    }
    hasher.finalize()
}
