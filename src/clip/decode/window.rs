//! Reading any number of channels with a fixed amount of stack. A window holds a run of them, and
//! moves on, past those that nobody wants, as the decoder asks for them in rising order.

use super::Position;
use super::rows::{BATCH, Cursor, Rows};
use crate::clip::format::{SEGMENT, StreamLayout};
use crate::simd::Simd;
use std::{mem::MaybeUninit, ops::Range};

/// The groups of eight values that can be read at once: eight tracks of three channels, and room to
/// overread.
const VIEW: usize = 4;
/// With no more groups than this left in the stream, reading them all costs less than seeking.
const TAIL: usize = 12;

pub(super) type View = [f32; 8 * VIEW];
type Group = MaybeUninit<[f32; 8]>;

/// Room for both samples: the groups that a window holds, and a view's worth of zeros.
#[repr(align(32))]
pub(super) struct Storage<const GROUPS: usize>([[Group; GROUPS]; 2]);

/// For a decoder that wants every channel. It reads as far ahead as it can.
pub(super) type WindowOnAll<'a> = Window<'a, { BATCH + VIEW }>;
/// For one that picks some. It reads little more than it is asked for.
pub(super) type WindowOnSome<'a> = Window<'a, { TAIL + VIEW }>;

impl<const GROUPS: usize> Storage<GROUPS> {
    #[inline(always)]
    pub fn new() -> Self {
        Self([[MaybeUninit::uninit(); GROUPS]; 2])
    }
}

/// The channels of a position's two samples.
pub(super) struct Window<'a, const GROUPS: usize> {
    bytes: &'a [u8],
    stream: &'a StreamLayout,
    position: Position,
    /// For each sample, at the start of `held`.
    cursors: [Cursor; 2],
    /// The channels that `values` holds.
    held: Range<usize>,
    /// Where [`Self::take`] goes on.
    next: usize,
    /// The second is unused when the position is one sample.
    values: &'a mut [[Group; GROUPS]; 2],
    /// The index in `values` of the second sample.
    second: usize,
}

impl<'a, const GROUPS: usize> Window<'a, GROUPS> {
    #[inline(always)]
    pub fn new(
        bytes: &'a [u8],
        stream: &'a StreamLayout,
        position: Position,
        Storage(values): &'a mut Storage<GROUPS>,
    ) -> Self {
        Self {
            bytes,
            stream,
            position,
            cursors: [Cursor::default(); 2],
            held: 0..0,
            next: 0,
            values,
            second: usize::from(position.is_between()),
        }
    }

    /// [`Self::read`] from where the last call of this one ended.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, simd: S, count: usize) -> [&View; 2] {
        self.next += count;
        self.read(simd, self.next - count, count)
    }

    /// Both samples' values of `count` channels from `channel` on, and then meaningless ones.
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, channel: usize, count: usize) -> [&View; 2] {
        if channel + count > self.held.end {
            simd.enter(
                #[inline(always)]
                || self.move_to(simd, channel & !1..channel + count),
            );
        }
        assert!(self.held.contains(&channel));
        let at = channel - self.held.start;
        let halves = [
            self.values[0].as_ptr(),
            self.values[self.second & 1].as_ptr(),
        ];
        // SAFETY: in the halves that are in use, the held values and a view more are initialised.
        unsafe {
            [
                &*halves[0].cast::<f32>().add(at).cast(),
                &*halves[1].cast::<f32>().add(at).cast(),
            ]
        }
    }

    /// How many groups to read for the channels that are `wanted`.
    #[inline(always)]
    fn groups_for(&self, wanted: &Range<usize>) -> usize {
        let room = GROUPS - VIEW;
        let left = (self.stream.channels as usize - wanted.start).div_ceil(8);
        if left <= room || room == BATCH {
            left.min(room)
        } else if wanted.start <= self.held.end {
            // Each move has a fixed cost, so those that follow on from the last grow.
            (wanted.len().div_ceil(8))
                .max(self.held.len() / 4)
                .min(room)
        } else {
            wanted.len().div_ceil(8)
        }
    }

    #[inline(always)]
    fn move_to<S: Simd>(&mut self, simd: S, wanted: Range<usize>) {
        let (start, groups) = (wanted.start, self.groups_for(&wanted));
        let Position { first, second, .. } = self.position;
        if second == first + 1 && !second.is_multiple_of(SEGMENT) {
            let rows = Rows::new(self.bytes, self.stream, [first, second]);
            let [first, second] = &mut *self.values;
            self.cursors[0] = rows.seek(simd, self.cursors[0], start);
            let values = [&mut first[..groups], &mut second[..groups]];
            rows.read::<S, true>(simd, self.cursors[0], values);
        } else {
            // One sample, or two across a segment's end or a loop's seam.
            for index in 0..self.second + 1 {
                let rows = Rows::new(self.bytes, self.stream, [[first, second][index]; 2]);
                self.cursors[index] = rows.seek(simd, self.cursors[index], start);
                let values = [&mut self.values[index][..groups], &mut []];
                rows.read::<S, false>(simd, self.cursors[index], values);
            }
        }
        for half in &mut *self.values {
            half[groups..][..VIEW].fill(MaybeUninit::new([0.0; 8]));
        }
        self.held = start..start + 8 * groups;
    }
}
