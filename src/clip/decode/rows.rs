//! From a stream's packed rows to channel values, eight channels at a time.

use crate::clip::format::codes::{SCALE, STEP, WIDTHS};
use crate::clip::format::{OVERREAD, SEGMENT, StreamLayout, bytes_at};
use crate::clip::math::algebra::Real;
use crate::simd::{F4, F8, Simd};
use std::{convert::identity, mem::MaybeUninit};

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// The most groups of eight channels that are read at once. Most characters need fewer.
pub(super) const BATCH: usize = 40;
/// The 16 bytes from `n` on mask all but the last `n` of 16.
static FIRST_BYTES: [u8; 32] = {
    let mut bytes = [0; 32];
    bytes.split_at_mut(16).0.copy_from_slice(&[u8::MAX; 16]);
    bytes
};
const MANTISSA_BITS: i32 = 23;
/// What [`Fields::read`] loads: 16 bytes for the second four fields, which start up to 12 bytes in.
const READ_BYTES: usize = 12 + 16;
const _: () = assert!(READ_BYTES <= OVERREAD);

/// Where eight neighbouring fields are in every row that shares their widths.
///
/// A field is one channel's code, of up to 24 bits and at any bit of the row. It is masked but
/// never shifted down, since SSE4.1 cannot shift lanes by different counts. It stays multiplied by
/// a power of two, which is exact, and the step is divided by that instead.
struct Fields<S: Simd> {
    /// The byte at which each group of four starts.
    bytes: [usize; 2],
    /// The byte shuffle that gives each lane the four bytes around its field.
    picker: F8<S>,
    mask: F8<S>,
    /// The masked value that stands for zero.
    middle: F8<S>,
    /// Each field's power of two, as a difference of float bits.
    shift: F8<S>,
}

impl<S: Simd> Fields<S> {
    /// `widths` holds a byte for each field. Moves `bit` past them.
    #[inline(always)]
    fn new(simd: S, widths: [u8; 8], bit: &mut usize) -> Self {
        let widths = u64::from_le_bytes(widths);
        // One multiply makes all eight running totals, which stay below 256.
        let starts = ((widths << 8) + (*bit % 8) as u64).wrapping_mul(EACH_BYTE);
        let first_half = starts >> 32 & 0xf8;
        let bytes = [*bit / 8, *bit / 8 + first_half as usize / 8];
        *bit = (*bit & !7) + ((starts >> 56) + (widths >> 56)) as usize;
        Self::at(simd, bytes, starts - first_half * (EACH_BYTE << 32), widths)
    }

    /// Four fields from each of two `bits`, which may be in different rows.
    #[inline(always)]
    fn apart(simd: S, widths: u64, bits: [usize; 2]) -> Self {
        let starts = |widths: u32, bit: usize| {
            ((widths << 8) + bit as u32 % 8).wrapping_mul(EACH_BYTE as u32)
        };
        let [low, high] = [
            starts(widths as u32, bits[0]),
            starts((widths >> 32) as u32, bits[1]),
        ];
        Self::at(
            simd,
            [bits[0] / 8, bits[1] / 8],
            u64::from(low) | u64::from(high) << 32,
            widths,
        )
    }

    /// `starts` and `widths` hold a byte for each field. A start counts from its group's byte.
    #[inline(always)]
    fn at(simd: S, bytes: [usize; 2], starts: u64, widths: u64) -> Self {
        let starts = simd.widen_u8(starts);
        let shift = (starts & simd.splat_int(7)).shift_left::<MANTISSA_BITS>();
        let lowest = shift.int_add(simd.splat(1.0));
        let largest = lowest.int_add(simd.widen_u8(widths).shift_left::<MANTISSA_BITS>()) - lowest;
        Self {
            bytes,
            picker: starts.shift_right::<3>().word_picker(),
            mask: largest.float_to_int(),
            middle: largest * 0.5,
            shift,
        }
    }

    /// # Safety
    /// [`READ_BYTES`] must be readable from where the first field starts in the row at `row`.
    #[inline(always)]
    unsafe fn read(&self, simd: S, row: *const u8) -> F8<S> {
        // SAFETY: the caller's contract.
        unsafe { self.read_apart(simd, [row; 2]) }
    }

    /// # Safety
    /// Sixteen bytes must be readable from where each group of four starts in its row.
    #[inline(always)]
    unsafe fn read_apart(&self, simd: S, rows: [*const u8; 2]) -> F8<S> {
        // SAFETY: the caller's contract.
        let words = unsafe {
            simd.join(
                load(simd, rows[0].add(self.bytes[0])),
                load(simd, rows[1].add(self.bytes[1])),
            )
        };
        (words.pick_words(self.picker) & self.mask).int_to_float()
    }

    /// The steps that `codes` stand for, scaled to suit what [`Self::read`] returns.
    #[inline(always)]
    fn steps(&self, simd: S, codes: u64) -> F8<S> {
        let bits = simd.widen_u8(codes).shift_left::<{ STEP.shift }>();
        bits.int_add(simd.splat_int(STEP.smallest))
            .int_sub(self.shift)
    }
}

/// # Safety
/// Sixteen bytes must be readable at `at`.
#[inline(always)]
unsafe fn load<S: Simd>(simd: S, at: *const u8) -> F4<S> {
    // SAFETY: the caller's contract.
    let words = unsafe { at.cast::<[u32; 4]>().read_unaligned() };
    simd.load4(&words.map(|word| f32::from_bits(u32::from_le(word))))
}

/// The spline through three knots, in steps. The second is measured from the middle of the range,
/// and the other two from the second.
#[inline(always)]
pub(in crate::clip) fn evaluate_spline<T: Real>(
    [before, knot, after]: [T; 3],
    weights: [T; 2],
) -> T {
    knot + (before * weights[0] + after * weights[1])
}

/// How far a reader has come: the next channel, which is even, and where its fields start.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    channel: usize,
    bit: usize,
    knot_bit: usize,
}

/// The rows of one sample, or of two neighbours in the same segment.
pub(super) struct Rows<'a> {
    bytes: &'a [u8],
    stream: &'a StreamLayout,
    segment: usize,
    residuals: [usize; 2],
    knots: [usize; 3],
    weights: [[f32; 2]; 2],
}

impl<'a> Rows<'a> {
    /// `stream` must have channels, and have been read from `bytes`.
    #[inline(always)]
    pub fn new(bytes: &'a [u8], stream: &'a StreamLayout, samples: [usize; 2]) -> Self {
        debug_assert!(stream.channels > 0 && samples[0] / SEGMENT == samples[1] / SEGMENT);
        let segment = stream.segment(bytes, samples[0] / SEGMENT);
        let residuals = [
            segment.rows + samples[0] % SEGMENT * segment.row,
            segment.rows + samples[1] % SEGMENT * segment.row,
        ];
        // Reading reads without checks, up to `READ_BYTES` past a row. The layout measured every
        // row and the bytes after them, so only a bug fails these assertions.
        let end = stream.end as usize;
        assert!(end <= bytes.len().saturating_sub(READ_BYTES));
        assert!(residuals[0].max(residuals[1]) + segment.row <= end);
        let (mut knots, mut weights) = ([0; 3], [[0.0; 2]; 2]);
        if let Some(spline) = stream.spline {
            let span = spline.span_of(samples[0], stream.spans as usize);
            let start = span * usize::from(spline.spacing);
            for (row, knot) in knots.iter_mut().zip(spline.knots_of(span)) {
                *row = stream.knots as usize + knot * stream.knot_row as usize;
            }
            assert!(knots[2] + stream.knot_row as usize <= end);
            weights = [
                spline.weights(samples[0] - start),
                spline.weights(samples[1] - start),
            ];
        }
        Self {
            bytes,
            stream,
            segment: segment.start,
            residuals,
            knots,
            weights,
        }
    }

    /// Moves `cursor`, which is as for [`Self::read`], on to the even `channel`.
    #[inline(always)]
    pub fn seek<S: Simd>(&self, simd: S, mut cursor: Cursor, channel: usize) -> Cursor {
        assert!(channel.is_multiple_of(2));
        assert!(cursor.channel <= channel && channel < self.stream.channels as usize);
        let mut at = std::mem::replace(&mut cursor.channel, channel) / 2;
        while at < channel / 2 {
            let wanted = bytes_at(&FIRST_BYTES, 16usize.saturating_sub(channel / 2 - at));
            let widths = bytes_at(self.bytes, self.segment + 1 + at);
            cursor.bit += sum_widths(simd, widths, wanted);
            if self.stream.spline.is_some() {
                let knot_widths = bytes_at(self.bytes, self.stream.knot_widths as usize + at);
                cursor.knot_bit += sum_widths(simd, knot_widths, wanted);
            }
            at += 16;
        }
        cursor
    }

    /// Both samples' values of the four channels from the even `channel` on, with the bits of
    /// [`Self::read`]. The residuals go in the low lanes, and the knots in the high ones.
    #[inline(always)]
    pub fn read_four<S: Simd>(&self, simd: S, channel: usize) -> [F4<S>; 2] {
        let (bytes, stream) = (self.bytes, self.stream);
        let cursor = self.seek(simd, Cursor::default(), channel);
        let mut nibbles = [0; 16];
        nibbles[..2].copy_from_slice(bytes_at::<2>(bytes, self.segment + 1 + channel / 2));
        nibbles[2..4].copy_from_slice(bytes_at::<2>(
            bytes,
            stream.knot_widths as usize + channel / 2,
        ));
        let widths = u64::from_le_bytes(*bytes_at(&simd.look_up_nibbles(&WIDTHS, &nibbles), 0));
        let fields = Fields::apart(simd, widths, [cursor.bit, cursor.knot_bit]);
        let codes = |table: u32| {
            u64::from(u32::from_le_bytes(*bytes_at(
                bytes,
                table as usize + channel,
            )))
        };
        let [step, knot_step] =
            simd.halves(fields.steps(simd, codes(stream.steps) | codes(stream.knot_steps) << 32));
        let read = identity(
            #[inline(always)]
            |sample: usize, knot: usize| {
                let rows = [self.residuals[sample], self.knots[knot]]
                    .map(|at| bytes.as_ptr().wrapping_add(at));
                // SAFETY: the channel is in the stream, so its fields start inside rows, and `new`
                // asserted that `READ_BYTES` follow each. With no spline, the knots are at byte 0.
                simd.halves(unsafe { fields.read_apart(simd, rows) })
            },
        );
        let ([first, before], [second, knot]) = (read(0, 0), read(1, 1));
        let ([middle, knot_middle], step) = (
            simd.halves(fields.middle),
            step * SCALE.value(bytes[self.segment]),
        );
        let mut values = [(first - middle) * step, (second - middle) * step];
        if stream.spline.is_some() {
            let knots = [before - knot, knot - knot_middle, read(1, 2)[1] - knot];
            for (values, &[before, after]) in values.iter_mut().zip(&self.weights) {
                let spline = evaluate_spline(knots, [simd.splat4(before), simd.splat4(after)]);
                *values = spline * knot_step + *values;
            }
        }
        values
    }

    /// Fills the first sample's `values`, and with `PAIR` the second's, with the channels from
    /// `cursor` on.
    /// The last group may run past the stream, and is then meaningless but finite there.
    ///
    /// `cursor` must be the default, or have come from rows of the same segment.
    #[inline(always)]
    pub fn read<S: Simd, const PAIR: bool>(
        &self,
        simd: S,
        cursor: Cursor,
        values: [&mut [MaybeUninit<[f32; 8]>]; 2],
    ) {
        match self.stream.spline {
            Some(_) => self.read_groups::<S, PAIR, true>(simd, cursor, values),
            None => self.read_groups::<S, PAIR, false>(simd, cursor, values),
        }
    }

    #[inline(always)]
    fn read_groups<S: Simd, const PAIR: bool, const SPLINE: bool>(
        &self,
        simd: S,
        cursor: Cursor,
        [first, second]: [&mut [MaybeUninit<[f32; 8]>]; 2],
    ) {
        let (bytes, stream, groups) = (self.bytes, self.stream, first.len());
        let Cursor {
            channel,
            mut bit,
            mut knot_bit,
        } = cursor;
        assert!(groups <= BATCH && channel + 8 * groups < stream.channels as usize + 8);
        assert!(!PAIR || second.len() == groups);
        let codes = |table: u32| &bytes[table as usize + channel..].as_chunks::<8>().0[..groups];
        let steps = codes(stream.steps);
        let knot_steps = if SPLINE {
            codes(stream.knot_steps)
        } else {
            steps
        };
        let [mut widths, mut knot_widths] = [[MaybeUninit::uninit(); BATCH / 4]; 2];
        let widths = expand_widths(
            simd,
            &bytes[self.segment + 1 + channel / 2..],
            groups,
            &mut widths,
        );
        let knot_widths = match SPLINE {
            true => expand_widths(
                simd,
                &bytes[stream.knot_widths as usize + channel / 2..],
                groups,
                &mut knot_widths,
            ),
            false => widths,
        };
        let row = |at: usize| bytes.as_ptr().wrapping_add(at);
        let residuals = [row(self.residuals[0]), row(self.residuals[1])];
        let knot_rows = [row(self.knots[0]), row(self.knots[1]), row(self.knots[2])];
        let scale = simd.splat(SCALE.value(bytes[self.segment]));
        let samples = 1 + usize::from(PAIR);
        let outputs = [first, second];

        // Two loops, because one would run out of registers.
        for group in 0..groups {
            let fields = Fields::new(simd, widths[group], &mut bit);
            let step = fields.steps(simd, u64::from_le_bytes(steps[group])) * scale;
            for sample in 0..samples {
                // SAFETY: the group's first channel is in the stream, so its field starts inside a
                // row, and `new` asserted that `READ_BYTES` follow each of its rows.
                let codes = unsafe { fields.read(simd, residuals[sample]) };
                outputs[sample][group].write(((codes - fields.middle) * step).to_array());
            }
        }
        let mut weights = [[scale; 2]; 2];
        for (lanes, [before, after]) in weights.iter_mut().zip(self.weights) {
            *lanes = [simd.splat(before), simd.splat(after)];
        }
        for group in 0..if SPLINE { groups } else { 0 } {
            let fields = Fields::new(simd, knot_widths[group], &mut knot_bit);
            let step = fields.steps(simd, u64::from_le_bytes(knot_steps[group]));
            let mut knots = [step; 3];
            for (knot, row) in knots.iter_mut().zip(knot_rows) {
                // SAFETY: as above.
                *knot = unsafe { fields.read(simd, row) };
            }
            let knots = [
                knots[0] - knots[1],
                knots[1] - fields.middle,
                knots[2] - knots[1],
            ];
            for sample in 0..samples {
                // SAFETY: the first loop wrote it.
                let values = unsafe { outputs[sample][group].assume_init_mut() };
                *values =
                    (evaluate_spline(knots, weights[sample]) * step + simd.load(values)).to_array();
            }
        }
    }
}

/// Each group's eight widths, a byte each.
#[inline(always)]
fn expand_widths<'a, S: Simd>(
    simd: S,
    nibbles: &[u8],
    groups: usize,
    widths: &'a mut [MaybeUninit<[[u8; 8]; 4]>],
) -> &'a [[u8; 8]] {
    let widths = &mut widths[..groups.div_ceil(4)];
    let nibbles = &nibbles.as_chunks::<16>().0[..widths.len()];
    for (widths, nibbles) in widths.iter_mut().zip(nibbles) {
        let bytes = simd.look_up_nibbles(&WIDTHS, nibbles);
        widths.write(
            *bytes
                .as_chunks()
                .0
                .first_chunk()
                .expect("32 bytes are four groups"),
        );
    }
    // SAFETY: the loop wrote every element.
    &unsafe { widths.assume_init_ref() }.as_flattened()[..groups]
}

/// The total width of the nibbles that `wanted` masks.
#[inline(always)]
fn sum_widths<S: Simd>(simd: S, nibbles: &[u8; 16], wanted: &[u8; 16]) -> usize {
    let mut masked = [0; 16];
    for index in 0..16 {
        masked[index] = nibbles[index] & wanted[index];
    }
    let widths = simd.look_up_nibbles(&WIDTHS, &masked);
    // Four widths fit a byte. The compiler sums the eight of those in one instruction.
    let mut sums = 0;
    for &word in widths.as_chunks().0 {
        sums += u64::from_le_bytes(word);
    }
    sums.to_le_bytes()
        .iter()
        .map(|&sum| u32::from(sum))
        .sum::<u32>() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One channel of no bits: two directory entries, then a scale and a width.
    fn rows_with_spare(bytes: usize) {
        let stream = StreamLayout {
            channels: 1,
            segments: 8,
            end: 10,
            ..StreamLayout::default()
        };
        Rows::new(&vec![0; 10 + bytes], &stream, [0, 0]);
    }

    #[test]
    fn rows_accept_the_formats_padding() {
        rows_with_spare(OVERREAD);
    }

    #[test]
    #[should_panic(expected = "READ_BYTES")]
    fn rows_refuse_bytes_that_they_would_read_past() {
        rows_with_spare(27);
    }
}
