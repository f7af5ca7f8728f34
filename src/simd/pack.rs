//! Tables and the four-lane form of [`Simd::pack`].

use super::{F8, Simd};
use std::mem::MaybeUninit;

/// A table whose rows do not straddle cache lines.
#[repr(align(64))]
pub(super) struct Aligned<T>(pub(super) T);

pub(super) static POSITIONS: Aligned<[[u32; 8]; 256]> = Aligned(set_bit_positions(1));

/// For each mask of `LANES` bits, the positions of its set bits, each multiplied by `scale`.
const fn set_bit_positions<const LANES: usize, const MASKS: usize>(
    scale: u32,
) -> [[u32; LANES]; MASKS] {
    let mut table = [[0; LANES]; MASKS];
    let mut mask = 0;
    while mask < MASKS {
        let (mut rest, mut found) = (mask, 0);
        while rest != 0 {
            table[mask][found] = rest.trailing_zeros() * scale;
            found += 1;
            rest &= rest - 1;
        }
        mask += 1;
    }
    table
}

/// Packs each half by a byte shuffle, and stores the high one where the low one ends.
#[inline(always)]
pub(super) fn by_halves<S: Simd>(
    simd: S,
    lanes: F8<S>,
    bits: u8,
    out: &mut [MaybeUninit<u32>; 8],
) -> usize {
    static BYTE_OFFSETS: Aligned<[[u32; 4]; 16]> = Aligned(set_bit_positions(4));
    /// Nibble `n` is the number of bits that are set in `n`.
    const BIT_COUNTS: u64 = 0x4332_3221_3221_2110;

    let halves = simd.halves(lanes);
    let mut count = 0;
    for (half, nibble) in [(halves[0], bits & 15), (halves[1], bits >> 4)] {
        let offsets = simd.load4(&BYTE_OFFSETS.0[usize::from(nibble)].map(f32::from_bits));
        let packed = half.pick_words(offsets.word_picker()).to_array();
        out[count..count + 4].copy_from_slice(&packed.map(|lane| MaybeUninit::new(lane.to_bits())));
        count += (BIT_COUNTS >> (4 * nibble) & 7) as usize;
    }
    count
}
