//! Reading any number of channels with a fixed amount of stack: a window holds one batch of
//! them, and is refilled as the decoder takes them in order.

use super::Position;
use super::rows::{BATCH, Cursor, Rows};
use crate::clip::format::{SEGMENT, StreamLayout};
use crate::simd::Simd;
use std::mem::MaybeUninit;

/// The values that can be read at once: eight tracks of three channels, and room to overread.
const VIEW: usize = 32;
/// The groups of eight values in a window: those still unread from the last batch, a new batch,
/// and zeros to read after the stream's end.
const GROUPS: usize = VIEW / 8 + 1 + BATCH + VIEW / 8;

pub(super) type View = [f32; VIEW];

#[repr(align(32))]
pub(super) struct Storage([[MaybeUninit<[f32; 8]>; GROUPS]; 2]);

impl Storage {
    #[inline(always)]
    pub fn new() -> Self {
        Self([[MaybeUninit::uninit(); GROUPS]; 2])
    }
}

/// Reads the next channels of both samples. With `seek`, it reads from that channel on, and
/// leaves the cursors there. Leaves the second slice alone when the position is one sample.
#[inline(always)]
pub(super) fn read_channels<S: Simd>(
    simd: S,
    (bytes, stream, position): (&[u8], &StreamLayout, Position),
    seek: Option<usize>,
    cursors: &mut [Cursor; 2],
    values: [&mut [MaybeUninit<[f32; 8]>]; 2],
) {
    let Position { first, second, .. } = position;
    if second == first + 1 && !second.is_multiple_of(SEGMENT) {
        let rows = Rows::new(bytes, stream, [first, second]);
        return seek_and_read::<S, true>(simd, &rows, seek, &mut cursors[0], values);
    }
    // One sample, or two across a segment's end or a loop's seam.
    for index in 0..1 + usize::from(position.is_between()) {
        let rows = Rows::new(bytes, stream, [[first, second][index]; 2]);
        let values = [&mut *values[index], &mut []];
        seek_and_read::<S, false>(simd, &rows, seek, &mut cursors[index], values);
    }
}

#[inline(always)]
fn seek_and_read<S: Simd, const PAIR: bool>(
    simd: S,
    rows: &Rows,
    seek: Option<usize>,
    cursor: &mut Cursor,
    values: [&mut [MaybeUninit<[f32; 8]>]; 2],
) {
    match seek {
        Some(channel) => {
            *cursor = rows.seek(simd, *cursor, channel);
            rows.read::<S, PAIR>(simd, &mut { *cursor }, values);
        }
        None => rows.read::<S, PAIR>(simd, cursor, values),
    }
}

/// The channels of a position's two samples, handed out in order.
pub(super) struct Window<'a> {
    source: (&'a [u8], &'a StreamLayout, Position),
    cursors: [Cursor; 2],
    groups_left: usize,
    storage: &'a mut Storage,
    /// Which half of the storage holds the second sample.
    second: usize,
    /// The next value, and the groups that are initialised in the halves that are in use.
    next: usize,
    filled: usize,
}

impl<'a> Window<'a> {
    #[inline(always)]
    pub fn new(
        bytes: &'a [u8],
        stream: &'a StreamLayout,
        position: Position,
        storage: &'a mut Storage,
    ) -> Self {
        Self {
            source: (bytes, stream, position),
            cursors: [Cursor::default(); 2],
            groups_left: (stream.channels as usize).div_ceil(8),
            storage,
            second: usize::from(position.is_between()),
            next: 0,
            filled: 0,
        }
    }

    /// Both samples' values from the next channel on, and then moves on by `channels`.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, simd: S, channels: usize) -> [&View; 2] {
        if self.next + VIEW > 8 * self.filled {
            simd.enter(
                #[inline(always)]
                || self.refill(simd),
            );
        }
        let at = self.next;
        self.next += channels.min(VIEW);
        let halves = [
            self.storage.0[0].as_ptr(),
            self.storage.0[self.second].as_ptr(),
        ];
        // SAFETY: `refill` ends with at least `VIEW` initialised values from `next` on.
        unsafe {
            [
                &*halves[0].cast::<f32>().add(at).cast(),
                &*halves[1].cast::<f32>().add(at).cast(),
            ]
        }
    }

    #[inline(always)]
    fn refill<S: Simd>(&mut self, simd: S) {
        let kept = self.next / 8..self.filled;
        (self.next, self.filled) = (self.next % 8, kept.len());
        let [first, second] = &mut self.storage.0;
        if !kept.is_empty() {
            first.copy_within(kept.clone(), 0);
            second.copy_within(kept, 0);
        }
        let batch = self.filled..self.filled + self.groups_left.min(BATCH);
        (self.filled, self.groups_left) = (batch.end, self.groups_left - batch.len());
        if !batch.is_empty() {
            read_channels(
                simd,
                self.source,
                None,
                &mut self.cursors,
                [&mut first[batch.clone()], &mut second[batch]],
            );
        }
        if self.groups_left == 0 {
            for half in [first, second] {
                half[self.filled..][..VIEW / 8].fill(MaybeUninit::new([0.0; 8]));
            }
            self.filled += VIEW / 8;
        }
        assert!(self.next + VIEW <= 8 * self.filled);
    }
}
