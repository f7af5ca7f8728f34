//! Tables of the positions of set bits, for packing lanes.

/// A table whose rows do not straddle cache lines.
#[repr(align(64))]
pub(super) struct Aligned<T>(pub(super) T);

pub(super) static POSITIONS: Aligned<[[u32; 8]; 256]> = Aligned(set_bit_positions(1));
/// For each mask of four lanes, where the bytes of its lanes start.
pub(super) static BYTE_OFFSETS: Aligned<[[u32; 4]; 16]> = Aligned(set_bit_positions(4));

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
