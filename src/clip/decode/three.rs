//! Reading the channels of one track.

use super::Position;
use super::rows::Rows;
use crate::clip::format::{SEGMENT, StreamLayout, rarely};
use crate::simd::Simd;

/// Both samples' values of the three channels from `channel` on, which must be in the stream.
#[inline(always)]
pub(super) fn three_channels<S: Simd>(
    simd: S,
    bytes: &[u8],
    stream: &StreamLayout,
    Position { first, second, .. }: Position,
    channel: usize,
) -> [[f32; 3]; 2] {
    let is_pair = second == first + 1 && !second.is_multiple_of(SEGMENT);
    let mut values = read(
        simd,
        bytes,
        stream,
        [first, first + usize::from(is_pair)],
        channel,
    );
    // The two are across a segment's end or a loop's seam.
    if !is_pair && first != second {
        rarely();
        values[1] =
            three_channels_apart(simd, bytes, stream, Position::at_sample(second), channel)[0];
    }
    values
}

/// The same, in a function of its own.
#[inline(never)]
pub(super) fn three_channels_apart<S: Simd>(
    simd: S,
    bytes: &[u8],
    stream: &StreamLayout,
    position: Position,
    channel: usize,
) -> [[f32; 3]; 2] {
    simd.enter(
        #[inline(always)]
        || three_channels(simd, bytes, stream, position, channel),
    )
}

#[inline(always)]
fn read<S: Simd>(
    simd: S,
    bytes: &[u8],
    stream: &StreamLayout,
    samples: [usize; 2],
    channel: usize,
) -> [[f32; 3]; 2] {
    let [first, second] = Rows::new(bytes, stream, samples).read_four(simd, channel & !1);
    let (first, second, at) = (first.to_array(), second.to_array(), channel % 2);
    [
        [first[at], first[at + 1], first[at + 2]],
        [second[at], second[at + 1], second[at + 2]],
    ]
}
