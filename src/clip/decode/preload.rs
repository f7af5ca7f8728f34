//! Asking early for the cache lines that decoding needs. Nothing here changes a result.

use crate::clip::format::{Kind, Layout, SEGMENT, StreamLayout};
use crate::simd::prefetch;

/// A clip of up to this many bytes stays in the cache while a crowd plays it.
pub(super) const CACHED_BYTES: usize = 32 << 10;

/// Starts loading what a pose needs besides its rows.
#[inline(always)]
pub(super) fn tables(bytes: &[u8], layout: &Layout, sample: usize) {
    let stream = &layout.joint_stream;
    let at = |offset: usize| bytes.as_ptr().wrapping_add(offset);
    prefetch(at(stream.directory as usize + 4 * (sample / SEGMENT)));
    // The segment cannot be found before the directory arrives, but its page can be guessed.
    let share = sample as u32 as f32 / layout.header.samples as f32;
    let guess = ((stream.end - stream.segments) as f32 * share) as u32;
    prefetch(at(stream.segments as usize + guess as usize));

    range(bytes, 0, stream.directory as usize);
    let constants = layout.table(Kind::RotationExact).values;
    range(
        bytes,
        constants as usize,
        (layout.sections - constants) as usize,
    );
}

/// Starts loading what all channels need at `sample` and the next.
#[inline(always)]
pub(super) fn rows(bytes: &[u8], stream: &StreamLayout, sample: usize) {
    if stream.channels == 0 {
        return;
    }
    if let Some(spline) = stream.spline {
        let (span, row) = (
            spline.span_of(sample, stream.spans as usize),
            stream.knot_row as usize,
        );
        range(bytes, stream.knots as usize + span * row, 3 * row);
    }
    let segment = stream.segment(bytes, sample / SEGMENT);
    range(bytes, segment.start, segment.rows - segment.start);
    range(
        bytes,
        segment.rows + sample % SEGMENT * segment.row,
        2 * segment.row,
    );
}

/// Starts loading the first cache lines of a range; the hardware follows on from there.
#[inline(always)]
fn range(bytes: &[u8], start: usize, length: usize) {
    const LINE: usize = 64;
    const MOST_BYTES: usize = 16 * LINE;
    let first = bytes.as_ptr().wrapping_add(start);
    let end = first.wrapping_add(length.min(MOST_BYTES));
    let mut line = first.map_addr(|address| address & !(LINE - 1));
    while line <= end {
        prefetch(line);
        line = line.wrapping_add(LINE);
    }
}
