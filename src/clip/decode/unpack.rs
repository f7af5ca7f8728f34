//! From a stream's packed rows to channel values, eight channels at a time.

use crate::clip::algebra::Real;
use crate::clip::format::codes::{SCALE, STEP, WIDTHS};
use crate::clip::format::{SEGMENT, StreamLayout, bytes_at};
use crate::simd::{F4, F8, Simd, prefetch};
use std::mem::MaybeUninit;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const MANTISSA_BITS: i32 = 23;

/// Where eight neighbouring fields are in every row that shares their widths.
///
/// A field is masked but never shifted down, since SSE4.1 cannot shift lanes by different counts.
/// It stays a multiple of a power of two, which is exact, and the step is divided by that instead.
struct Fields<S: Simd> {
    /// The byte at which each group of four starts.
    bytes: [usize; 2],
    picker: F8<S>,
    mask: F8<S>,
    middle: F8<S>,
    /// Each field's power of two, as a difference of float bits.
    shift: F8<S>,
}

impl<S: Simd> Fields<S> {
    /// `widths` holds a byte for each field. Moves `bit` past them.
    #[inline(always)]
    fn new(simd: S, widths: u64, bit: &mut usize) -> Self {
        // One multiply makes all eight running totals, which stay below 256.
        let ends = widths.wrapping_mul(EACH_BYTE);
        let starts = ends - widths + (*bit % 8) as u64 * EACH_BYTE;
        let first_half = starts >> 32 & 0xf8;
        let starts = simd.widen_u8(starts - first_half * (EACH_BYTE << 32));
        let bytes = [*bit / 8, *bit / 8 + first_half as usize / 8];
        *bit += (ends >> 56) as usize;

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
    /// 28 bytes must be readable from where the first field starts in the row at `row`: the
    /// second half starts up to 12 bytes further on.
    #[inline(always)]
    unsafe fn read(&self, simd: S, row: *const u8) -> F8<S> {
        // SAFETY: the caller's contract.
        let words = unsafe {
            simd.join(
                load(simd, row.add(self.bytes[0])),
                load(simd, row.add(self.bytes[1])),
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

/// Reads the channels of one sample, or of two neighbours in the same segment, in order.
#[derive(Clone, Copy)]
pub(super) struct Unpacker<'a> {
    bytes: &'a [u8],
    stream: &'a StreamLayout,
    /// The next channel, which is even until the stream ends.
    channel: usize,
    widths: usize,
    rows: [usize; 2],
    bit: usize,
    scale: f32,
    knot_rows: [usize; 3],
    knot_bit: usize,
    weights: [[f32; 2]; 2],
}

impl<'a> Unpacker<'a> {
    /// `stream` must have channels and have been read from `bytes`, and both samples must be in
    /// the clip; the same goes for everything that calls this.
    #[inline(always)]
    pub fn new(bytes: &'a [u8], stream: &'a StreamLayout, samples: [usize; 2]) -> Self {
        debug_assert!(stream.channels > 0 && samples[0] / SEGMENT == samples[1] / SEGMENT);
        let segment = stream.segment(bytes, samples[0] / SEGMENT);
        let rows = [samples[0] % SEGMENT, samples[1] % SEGMENT];
        let rows = [
            segment.rows + rows[0] * segment.row,
            segment.rows + rows[1] * segment.row,
        ];
        let (mut knot_rows, mut weights) = ([0; 3], [[0.0; 2]; 2]);
        if let Some(spline) = stream.spline {
            let span = spline.span_of(samples[0], stream.spans as usize);
            let (start, knots) = (span * usize::from(spline.spacing), spline.knots_of(span));
            for index in 0..3 {
                knot_rows[index] = stream.knots as usize + knots[index] * stream.knot_row as usize;
            }
            weights = [
                spline.weights(samples[0] - start),
                spline.weights(samples[1] - start),
            ];
        }
        // What the unchecked reads rely on, beyond the layout's own checks.
        assert!(rows[0].max(rows[1]) + segment.row <= stream.end as usize);
        let scale = SCALE.value(bytes[segment.start]);
        Self {
            bytes,
            stream,
            channel: 0,
            widths: segment.start + 1,
            rows,
            bit: 0,
            scale,
            knot_rows,
            knot_bit: 0,
            weights,
        }
    }

    /// Starts loading the rows that all channels need.
    #[inline(always)]
    pub fn prefetch(&self) {
        let row = self.rows[1] - self.rows[0];
        prefetch_range(self.bytes, self.rows[0], 2 * row);
        prefetch_range(
            self.bytes,
            self.knot_rows[0],
            3 * self.stream.knot_row as usize,
        );
    }

    #[inline(always)]
    pub fn remaining(&self) -> usize {
        (self.stream.channels as usize).saturating_sub(self.channel)
    }

    /// Moves an unpacker that has read nothing to the even `channel`.
    #[inline(always)]
    pub fn seek<S: Simd>(&mut self, simd: S, channel: usize) {
        assert!(self.channel == 0 && channel.is_multiple_of(2) && channel < self.remaining());
        let knot_widths = if self.stream.spline.is_some() {
            self.stream.knot_widths as usize
        } else {
            self.widths
        };
        let mut at = 0;
        while at < channel / 2 {
            let wanted = u128::MAX >> (8 * 16usize.saturating_sub(channel / 2 - at));
            self.bit += sum_widths(simd, bytes_at(self.bytes, self.widths + at), wanted);
            self.knot_bit += sum_widths(simd, bytes_at(self.bytes, knot_widths + at), wanted);
            at += 16;
        }
        self.channel = channel;
    }

    /// Fills the first sample's `values`, and with `PAIR` the second's, with the next channels.
    /// The last group may run past the stream, and is then meaningless but finite there.
    #[inline(always)]
    pub fn unpack<S: Simd, const PAIR: bool>(
        &mut self,
        simd: S,
        values: [&mut [MaybeUninit<[f32; 8]>]; 2],
    ) {
        match self.stream.spline {
            Some(_) => self.unpack_groups::<S, PAIR, true>(simd, values),
            None => self.unpack_groups::<S, PAIR, false>(simd, values),
        }
    }

    #[inline(always)]
    fn unpack_groups<S: Simd, const PAIR: bool, const SPLINE: bool>(
        &mut self,
        simd: S,
        [first, second]: [&mut [MaybeUninit<[f32; 8]>]; 2],
    ) {
        let groups = first.len();
        assert!(groups <= self.remaining().div_ceil(8) && (!PAIR || second.len() == groups));
        let (bytes, stream, base) = (self.bytes, self.stream, self.bytes.as_ptr());
        let steps = &bytes[stream.steps as usize + self.channel..]
            .as_chunks::<8>()
            .0[..groups];
        let knot_steps = if SPLINE {
            &bytes[stream.knot_steps as usize + self.channel..]
                .as_chunks::<8>()
                .0[..groups]
        } else {
            steps
        };
        let (mut bit, mut knot_bit) = (self.bit, self.knot_bit);
        let (mut widths, mut knot_widths) = ([0; 32], [0; 32]);
        for group in 0..groups {
            if group % 4 == 0 {
                let at = self.channel / 2 + group * 4;
                widths = simd.look_up_nibbles(&WIDTHS, bytes_at(bytes, self.widths + at));
                if SPLINE {
                    knot_widths = simd.look_up_nibbles(
                        &WIDTHS,
                        bytes_at(bytes, stream.knot_widths as usize + at),
                    );
                }
            }
            let fields = Fields::new(
                simd,
                u64::from_le_bytes(*bytes_at(&widths, group % 4 * 8)),
                &mut bit,
            );
            let step = fields.steps(simd, u64::from_le_bytes(steps[group])) * self.scale;
            let mut values = [step; 2];
            for sample in 0..1 + usize::from(PAIR) {
                // SAFETY: the group's first channel is in the stream, so its field starts inside a
                // row that the layout measured, and `OVERREAD` bytes follow the last such row.
                values[sample] = (unsafe { fields.read(simd, base.add(self.rows[sample])) }
                    - fields.middle)
                    * step;
            }
            if SPLINE {
                let fields = Fields::new(
                    simd,
                    u64::from_le_bytes(*bytes_at(&knot_widths, group % 4 * 8)),
                    &mut knot_bit,
                );
                let step = fields.steps(simd, u64::from_le_bytes(knot_steps[group]));
                let mut knots = [step; 3];
                for index in 0..3 {
                    // SAFETY: as above; `span_of` keeps the three rows among the stream's knots.
                    knots[index] = unsafe { fields.read(simd, base.add(self.knot_rows[index])) };
                }
                let knots = [
                    knots[0] - knots[1],
                    knots[1] - fields.middle,
                    knots[2] - knots[1],
                ];
                for sample in 0..1 + usize::from(PAIR) {
                    let weights = [
                        simd.splat(self.weights[sample][0]),
                        simd.splat(self.weights[sample][1]),
                    ];
                    values[sample] = evaluate_spline(knots, weights) * step + values[sample];
                }
            }
            first[group].write(values[0].to_array());
            if PAIR {
                second[group].write(values[1].to_array());
            }
        }
        (self.bit, self.knot_bit) = (bit, knot_bit);
        self.channel += 8 * groups;
    }
}

/// The total width of the nibbles that `wanted` masks.
#[inline(always)]
fn sum_widths<S: Simd>(simd: S, nibbles: &[u8; 16], wanted: u128) -> usize {
    let widths = simd.look_up_nibbles(
        &WIDTHS,
        &(u128::from_le_bytes(*nibbles) & wanted).to_le_bytes(),
    );
    let mut total = 0;
    for width in widths {
        total += usize::from(width);
    }
    total
}

/// Starts loading the first cache lines of a range; the hardware follows on from there.
#[inline(always)]
pub(super) fn prefetch_range(bytes: &[u8], start: usize, length: usize) {
    const LINE: usize = 64;
    const MOST_LINES: usize = 16;
    for line in 0..(length / LINE + 2).min(MOST_LINES) {
        prefetch(bytes.as_ptr().wrapping_add(start + line * LINE));
    }
}
