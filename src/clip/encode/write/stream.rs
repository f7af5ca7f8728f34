//! Writing a stream.

use super::fields::write_row;
use crate::clip::encode::channels::{Channels, Strip};
use crate::clip::encode::job::Job;
use crate::clip::encode::splines::Curves;
use crate::clip::format::codes::WIDTHS;
use crate::clip::format::{SEGMENT, Spline};
use crate::{Buffer, Error};

pub(in crate::clip::encode) struct StreamWriter {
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
        self.end_segment(start);
        Ok(())
    }

    /// Appends the bytes that the same segment had in another stream of these channels.
    pub fn repeat_segment(&mut self, bytes: &[u8], channels: usize) -> Result<(), Error> {
        let start = self.position() + 1 + channels.div_ceil(2);
        self.out.extend_from_slice(bytes)?;
        self.end_segment(start);
        Ok(())
    }

    /// Where the next segment will start.
    pub fn position(&self) -> usize {
        self.out.len()
    }

    /// Enters the segment whose rows begin at `start` in the directory.
    fn end_segment(&mut self, start: usize) {
        let rows = self.samples_left.min(SEGMENT);
        // A total that does not fit belongs to a clip of over 4 GiB, which is refused at the end.
        self.row_total += (self.out.len() - start) / rows;
        self.out[self.entry..][..4].copy_from_slice(&(self.row_total as u32).to_le_bytes());
        (self.entry, self.samples_left) = (self.entry + 4, self.samples_left - rows);
    }

    pub fn finish(self) -> Buffer<u8> {
        self.out
    }
}
