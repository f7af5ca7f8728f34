//! A stream: channels that are each a spline plus a residual.

use super::codes::total_width;
use super::reader::{Reader, intact};
use super::{SEGMENT, bytes_at};
use crate::clip::ClipError;

const LINEAR: u8 = 0x80;

/// A uniform B-spline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::clip) struct Spline {
    /// Samples from one knot to the next.
    pub spacing: u8,
    pub quadratic: bool,
}

impl Spline {
    pub fn to_byte(spline: Option<Self>) -> u8 {
        spline.map_or(0, |spline| {
            spline.spacing | if spline.quadratic { 0 } else { LINEAR }
        })
    }

    fn from_byte(byte: u8) -> Result<Option<Self>, ClipError> {
        let spacing = byte & !LINEAR;
        intact(
            byte == 0 || (2..=16).contains(&spacing),
            "a stream's knot spacing is out of range",
        )?;
        Ok((byte != 0).then_some(Self {
            spacing,
            quadratic: byte & LINEAR == 0,
        }))
    }

    #[inline(always)]
    pub fn spans(self, samples: usize) -> usize {
        (samples - 1).div_ceil(self.spacing.into()).max(1)
    }

    pub fn knots(self, samples: usize) -> usize {
        self.spans(samples) + 1 + usize::from(self.quadratic)
    }

    /// The span of `sample`. A last sample that would start a span ends the one before instead.
    #[inline(always)]
    pub fn span_of(self, sample: usize, spans: usize) -> usize {
        ((sample as u32 / u32::from(self.spacing)) as usize).min(spans - 1)
    }

    /// The three knots that shape `span`. A linear spline repeats its second, with no weight.
    #[inline(always)]
    pub fn knots_of(self, span: usize) -> [usize; 3] {
        [span, span + 1, span + 1 + usize::from(self.quadratic)]
    }

    /// The weights of the first and third knot, `offset` samples into a span.
    #[inline(always)]
    pub fn weights(self, offset: usize) -> [f32; 2] {
        let along = offset as i32 as f32 / f32::from(self.spacing);
        let rest = 1.0 - along;
        if self.quadratic {
            [rest * rest * 0.5, along * along * 0.5]
        } else {
            [rest, 0.0]
        }
    }
}

/// Where a stream's tables are, as offsets from the start of the clip.
///
/// Every row of knots and of residuals is as long as its widths say, and lies before `end`.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::clip) struct StreamLayout {
    pub channels: u32,
    pub spline: Option<Spline>,
    pub spans: u32,
    pub steps: u32,
    pub knot_steps: u32,
    pub knot_widths: u32,
    pub directory: u32,
    pub knots: u32,
    pub knot_row: u32,
    pub segments: u32,
    pub end: u32,
}

/// Where one segment is. Its scale byte comes first, then its widths, then its rows.
#[derive(Clone, Copy)]
pub(in crate::clip) struct SegmentLayout {
    pub start: usize,
    pub rows: usize,
    pub row: usize,
}

impl StreamLayout {
    pub(super) fn read(
        reader: &mut Reader,
        channels: usize,
        samples: usize,
    ) -> Result<Self, ClipError> {
        let start = reader.at as u32;
        let mut stream = Self {
            channels: channels as u32,
            ..Self::default()
        };
        if channels == 0 {
            return Ok(Self {
                steps: start,
                directory: start,
                knots: start,
                segments: start,
                end: start,
                ..stream
            });
        }
        stream.spline = Spline::from_byte(reader.take(1)?[0])?;
        stream.steps = reader.skip(channels, 1)?;
        if let Some(spline) = stream.spline {
            stream.spans = spline.spans(samples) as u32;
            stream.knot_steps = reader.skip(channels, 1)?;
            stream.knot_widths = reader.at as u32;
            stream.knot_row = read_row_length(reader, channels)? as u32;
        }
        stream.directory = reader.at as u32;
        let directory = reader
            .take(4 * (samples.div_ceil(SEGMENT) + 1))?
            .as_chunks::<4>()
            .0;
        let knots = stream.spline.map_or(0, |spline| spline.knots(samples));
        stream.knots = reader.skip(knots, stream.knot_row as usize)?;

        stream.segments = reader.at as u32;
        let mut row_total = 0;
        for (segment, &entry) in directory.iter().enumerate() {
            intact(
                u32::from_le_bytes(entry) as usize == row_total,
                "a segment's length disagrees with its widths",
            )?;
            let rows = samples.saturating_sub(segment * SEGMENT).min(SEGMENT);
            if rows > 0 {
                reader.take(1)?;
                let row = read_row_length(reader, channels)?;
                reader.skip(rows, row)?;
                row_total += row;
            }
        }
        stream.end = reader.at as u32;
        Ok(stream)
    }

    /// The bytes of a segment's scale and widths.
    #[inline(always)]
    pub fn segment_head(&self) -> usize {
        1 + (self.channels as usize).div_ceil(2)
    }

    #[inline(always)]
    pub fn segment(&self, bytes: &[u8], segment: usize) -> SegmentLayout {
        let entries = u64::from_le_bytes(*bytes_at(bytes, self.directory as usize + 4 * segment));
        let (before, after) = (entries as u32 as usize, (entries >> 32) as usize);
        let start = self.segments as usize + segment * self.segment_head() + SEGMENT * before;
        SegmentLayout {
            start,
            rows: start + self.segment_head(),
            row: after - before,
        }
    }
}

fn read_row_length(reader: &mut Reader, channels: usize) -> Result<usize, ClipError> {
    Ok(total_width(reader.take(channels.div_ceil(2))?, channels).div_ceil(8))
}
