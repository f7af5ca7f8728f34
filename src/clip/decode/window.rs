//! A fixed amount of stack that slides over any number of channels.

use super::Position;
use super::unpack::Unpacker;
use crate::clip::format::{SEGMENT, StreamLayout};
use crate::simd::Simd;
use std::mem::MaybeUninit;

/// The values that can be read at once: eight tracks of three channels, and room to overread.
const VIEW: usize = 32;
/// Groups of eight channels unpacked at once. Most characters fit in one batch.
const BATCH: usize = 40;
/// What is left of the last batch, a batch, and zeros after the stream's end.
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

/// The unpackers for both samples of a position.
#[derive(Clone, Copy)]
enum Source<'a> {
    One(Unpacker<'a>),
    Neighbours(Unpacker<'a>),
    /// Across a segment's end or a loop's seam.
    Apart([Unpacker<'a>; 2]),
}

impl<'a> Source<'a> {
    #[inline(always)]
    fn new(
        bytes: &'a [u8],
        stream: &'a StreamLayout,
        Position { first, second, .. }: Position,
    ) -> Self {
        if first == second {
            Self::One(Unpacker::new(bytes, stream, [first; 2]))
        } else if second == first + 1 && !second.is_multiple_of(SEGMENT) {
            Self::Neighbours(Unpacker::new(bytes, stream, [first, second]))
        } else {
            Self::Apart([
                Unpacker::new(bytes, stream, [first; 2]),
                Unpacker::new(bytes, stream, [second; 2]),
            ])
        }
    }

    #[inline(always)]
    fn unpackers(&mut self) -> &mut [Unpacker<'a>] {
        match self {
            Self::One(unpacker) | Self::Neighbours(unpacker) => std::slice::from_mut(unpacker),
            Self::Apart(unpackers) => unpackers,
        }
    }

    /// Leaves the second slice alone when the position is one sample.
    #[inline(always)]
    fn unpack<S: Simd>(&mut self, simd: S, values: [&mut [MaybeUninit<[f32; 8]>]; 2]) {
        if let Self::Neighbours(unpacker) = self {
            return unpacker.unpack::<S, true>(simd, values);
        }
        for (unpacker, values) in self.unpackers().iter_mut().zip(values) {
            unpacker.unpack::<S, false>(simd, [values, &mut []]);
        }
    }
}

/// The channels of a position's two samples, handed out in order.
pub(super) struct Window<'a> {
    source: Option<Source<'a>>,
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
        let second = usize::from(position.is_between());
        let mut window = Self {
            source: None,
            storage,
            second,
            next: 0,
            filled: 0,
        };
        if stream.channels > 0 {
            for unpacker in window
                .source
                .insert(Source::new(bytes, stream, position))
                .unpackers()
            {
                unpacker.prefetch();
            }
        }
        window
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
        let mut ended = true;
        if let Some(source) = &mut self.source {
            let remaining = source.unpackers()[0].remaining().div_ceil(8);
            let batch = self.filled..self.filled + remaining.min(BATCH);
            (self.filled, ended) = (batch.end, remaining <= BATCH);
            source.unpack(simd, [&mut first[batch.clone()], &mut second[batch]]);
        }
        if ended {
            for half in [first, second] {
                half[self.filled..][..VIEW / 8].fill(MaybeUninit::new([0.0; 8]));
            }
            self.filled += VIEW / 8;
        }
        assert!(self.next + VIEW <= 8 * self.filled);
    }
}

/// Both samples' values of the three channels from `channel` on, which must be in the stream.
#[inline(always)]
pub(super) fn three_channels<S: Simd>(
    simd: S,
    bytes: &[u8],
    stream: &StreamLayout,
    position: Position,
    channel: usize,
) -> [[f32; 3]; 2] {
    let mut values = [[MaybeUninit::new([0.0; 8])]; 2];
    simd.enter(
        #[inline(always)]
        || {
            let mut source = Source::new(bytes, stream, position);
            for unpacker in source.unpackers() {
                unpacker.seek(simd, channel & !1);
            }
            let [first, second] = &mut values;
            source.unpack(simd, [first, second]);
        },
    );
    // SAFETY: both were initialised from the start, and unpacking only writes floats.
    let [first, second] = unsafe {
        [
            values[0][0].assume_init_ref(),
            values[1][0].assume_init_ref(),
        ]
    };
    let at = channel % 2;
    [
        [first[at], first[at + 1], first[at + 2]],
        [second[at], second[at + 1], second[at + 2]],
    ]
}
