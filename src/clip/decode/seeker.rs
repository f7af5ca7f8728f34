//! Reading short runs of channels, and stepping over those between them.

use super::Position;
use super::rows::Cursor;
use super::window::{View, read_channels};
use crate::clip::format::StreamLayout;
use crate::simd::Simd;
use std::{mem::MaybeUninit, ops::Range};

/// The groups of eight values in a view.
const VIEW: usize = size_of::<View>() / 32;
/// With no more groups than this left in the stream, reading them all costs less than seeking.
const TAIL: usize = 12;

/// The channels of a position's two samples, handed out in rising order.
pub(super) struct Seeker<'a> {
    source: (&'a [u8], &'a StreamLayout, Position),
    cursors: [Cursor; 2],
    /// The channels that `values` holds. A view's worth of zeros follows them.
    held: Range<usize>,
    values: [[MaybeUninit<[f32; 8]>; TAIL + VIEW]; 2],
}

impl<'a> Seeker<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8], stream: &'a StreamLayout, position: Position) -> Self {
        Self {
            source: (bytes, stream, position),
            cursors: [Cursor::default(); 2],
            held: 0..0,
            values: [[MaybeUninit::uninit(); TAIL + VIEW]; 2],
        }
    }

    /// Both samples' values of `count` channels from `channel` on, and then meaningless ones.
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, channel: usize, count: usize) -> [&View; 2] {
        if channel + count > self.held.end {
            simd.enter(
                #[inline(always)]
                || self.refill(simd, channel & !1, channel + count),
            );
        }
        assert!(self.held.contains(&channel));
        let (at, second) = (
            channel - self.held.start,
            usize::from(self.source.2.is_between()),
        );
        // SAFETY: in the halves that are in use, the held values and a view more are initialised.
        unsafe {
            [
                &*self.values[0].as_ptr().cast::<f32>().add(at).cast(),
                &*self.values[second].as_ptr().cast::<f32>().add(at).cast(),
            ]
        }
    }

    #[inline(always)]
    fn refill<S: Simd>(&mut self, simd: S, start: usize, end: usize) {
        let groups = match (self.source.1.channels as usize - start).div_ceil(8) {
            left @ ..=TAIL => left,
            // Each refill has a fixed cost, so those that follow on from the last grow.
            _ if start <= self.held.end => {
                (end - start).div_ceil(8).max(self.held.len() / 4).min(TAIL)
            }
            _ => (end - start).div_ceil(8),
        };
        let [first, second] = &mut self.values;
        let values = [&mut first[..groups], &mut second[..groups]];
        read_channels(simd, self.source, Some(start), &mut self.cursors, values);
        for half in [first, second] {
            half[groups..][..VIEW].fill(MaybeUninit::new([0.0; 8]));
        }
        self.held = start..start + 8 * groups;
    }
}
