//! Writing a stream.

use super::channels::{Channels, Strip};
use super::curves::Curves;
use super::job::Job;
use crate::clip::format::codes::WIDTHS;
use crate::clip::format::{SEGMENT, Spline};
use crate::{Buffer, Error};

/// Appends fields, each a value and its width, lowest bit first and padded to a whole byte.
pub(super) fn write_row(
    out: &mut Buffer<u8>,
    fields: impl Iterator<Item = (u32, u8)>,
) -> Result<(), Error> {
    let (mut pending, mut bits) = (0u64, 0);
    for (value, width) in fields {
        pending |= u64::from(value) << bits;
        bits += usize::from(width);
        if bits >= 32 {
            out.extend_from_slice(&(pending as u32).to_le_bytes())?;
            (pending, bits) = (pending >> 32, bits - 32);
        }
    }
    out.extend_from_slice(&pending.to_le_bytes()[..bits.div_ceil(8)])
}

pub(super) fn write_bitmap(
    out: &mut Buffer<u8>,
    members: impl Iterator<Item = bool>,
) -> Result<(), Error> {
    write_row(out, members.map(|member| (member.into(), 1)))
}

pub(super) fn write_floats(out: &mut Buffer<u8>, values: &[f32]) -> Result<(), Error> {
    values
        .iter()
        .try_for_each(|value| out.extend_from_slice(&value.to_le_bytes()))
}

pub(super) struct StreamWriter {
    out: Buffer<u8>,
    /// The directory entry that the next segment fills in.
    entry: usize,
    row_total: usize,
    samples_left: usize,
}

impl StreamWriter {
    /// Writes everything that comes before the segments. There must be channels.
    pub fn new(job: &Job, channels: &Channels, curves: &Curves) -> Result<Self, Error> {
        let mut out = Buffer::new(job.allocator);
        out.push(Spline::to_byte(curves.spline))?;
        out.extend_from_slice(&channels.steps)?;
        let count = if curves.spline.is_some() {
            channels.count()
        } else {
            0
        };
        let nibbles = &curves.nibbles.as_flattened()[..count];
        out.extend_from_slice(&curves.steps.as_flattened()[..count])?;
        write_row(&mut out, nibbles.iter().map(|&nibble| (nibble.into(), 4)))?;
        let directory = out.len();
        out.resize(directory + 4 * (job.segments() + 1), 0)?;
        for knot in 0..curves.knot_count {
            let widths = nibbles.iter().map(|&nibble| WIDTHS[usize::from(nibble)]);
            write_row(
                &mut out,
                widths
                    .enumerate()
                    .map(|(channel, width)| (curves.code(channel, knot), width)),
            )?;
        }
        Ok(Self {
            out,
            entry: directory + 4,
            row_total: 0,
            samples_left: job.samples(),
        })
    }

    pub fn segment(&mut self, scale: u8, strips: &[Strip]) -> Result<(), Error> {
        let out = &mut self.out;
        out.push(scale)?;
        write_row(out, strips.iter().map(|strip| (strip.nibble.into(), 4)))?;
        let (start, rows) = (out.len(), self.samples_left.min(SEGMENT));
        for row in 0..rows {
            let code = |strip: &Strip| strip.codes.as_flattened()[row] as u32;
            write_row(
                out,
                strips
                    .iter()
                    .map(|strip| (code(strip), WIDTHS[usize::from(strip.nibble)])),
            )?;
        }
        // A total that does not fit belongs to a clip of over 4 GiB, which is refused at the end.
        self.row_total += (out.len() - start) / rows;
        out[self.entry..][..4].copy_from_slice(&(self.row_total as u32).to_le_bytes());
        (self.entry, self.samples_left) = (self.entry + 4, self.samples_left - rows);
        Ok(())
    }

    pub fn finish(self) -> Buffer<u8> {
        self.out
    }
}
