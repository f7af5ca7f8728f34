//! What a back end implements besides its registers.

use super::{
    Lanes, Register,
    pack::{BYTE_OFFSETS, POSITIONS},
};
use std::mem::MaybeUninit;

pub(crate) type F4<S> = Lanes<<S as Simd>::Narrow>;
pub(crate) type F8<S> = Lanes<<S as Simd>::Wide>;

/// A back end. Holding a value proves that the processor has its instructions.
pub(crate) trait Simd: Copy {
    type Narrow: Register<Array = [f32; 4]>;
    type Wide: Register<Array = [f32; 8]>;

    /// Runs `kernel` in a function that is compiled with this back end's instructions. The closure
    /// must be marked `#[inline(always)]`.
    ///
    /// Back ends mark that function `#[inline]`, so that it is compiled with its caller's module.
    /// Otherwise every kernel would share one codegen unit, which any edit rebuilds.
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;

    fn join(self, low: F4<Self>, high: F4<Self>) -> F8<Self>;
    fn halves(self, lanes: F8<Self>) -> [F4<Self>; 2];

    /// Eight unsigned bytes, lowest first, as integer lanes.
    #[inline]
    fn widen_u8(self, bytes: u64) -> F8<Self> {
        self.load_ints(&bytes.to_le_bytes().map(u32::from))
    }

    /// `table[nibble]` for each of 32 nibbles, the low one of each byte first.
    #[inline]
    fn look_up_nibbles(self, table: &[u8; 16], nibbles: &[u8; 16]) -> [u8; 32] {
        std::array::from_fn(|i| table[usize::from(nibbles[i / 2] >> (i % 2 * 4) & 15)])
    }

    /// Four signed 16-bit values, lowest first, as integer lanes.
    #[inline]
    fn widen_i16(self, values: u64) -> F4<Self> {
        let widen = |shift: u32| f32::from_bits((values >> shift) as i16 as u32);
        self.load4(&[widen(0), widen(16), widen(32), widen(48)])
    }

    /// Eight such values, as little-endian bytes.
    #[inline(always)]
    fn widen_eight_i16(self, bytes: &[u8; 16]) -> F8<Self> {
        let values = u128::from_le_bytes(*bytes);
        self.join(
            self.widen_i16(values as u64),
            self.widen_i16((values >> 64) as u64),
        )
    }

    #[inline(always)]
    fn splat(self, value: f32) -> F8<Self> {
        // SAFETY: `self` proves that the processor has the instructions.
        Lanes(unsafe { Self::Wide::splat(value) })
    }

    #[inline(always)]
    fn splat4(self, value: f32) -> F4<Self> {
        // SAFETY: `self` proves that the processor has the instructions.
        Lanes(unsafe { Self::Narrow::splat(value) })
    }

    #[inline(always)]
    fn load(self, values: &[f32; 8]) -> F8<Self> {
        // SAFETY: `self` proves that the processor has the instructions.
        Lanes(unsafe { Self::Wide::load(values) })
    }

    #[inline(always)]
    fn load4(self, values: &[f32; 4]) -> F4<Self> {
        // SAFETY: `self` proves that the processor has the instructions.
        Lanes(unsafe { Self::Narrow::load(values) })
    }

    #[inline(always)]
    fn splat_int(self, value: u32) -> F8<Self> {
        self.splat(f32::from_bits(value))
    }

    #[inline(always)]
    fn load_ints(self, values: &[u32; 8]) -> F8<Self> {
        // SAFETY: `u32` and `f32` have one layout, and every bit pattern is valid for both.
        self.load(unsafe { &*values.as_ptr().cast() })
    }

    #[inline(always)]
    fn to_ints(self, lanes: F8<Self>) -> [u32; 8] {
        // SAFETY: `u32` and `f32` have one layout, and every bit pattern is valid for both.
        unsafe { std::mem::transmute::<[f32; 8], [u32; 8]>(lanes.to_array()) }
    }

    /// The mask whose lane `i` is set when bit `i` is.
    #[inline(always)]
    fn mask(self, bits: u32) -> F8<Self> {
        let lane_bits = self.load_ints(&[1, 2, 4, 8, 16, 32, 64, 128]);
        (self.splat_int(bits) & lane_bits).int_eq(lane_bits)
    }

    /// Writes the lanes that `bits` selects to the front of `out`, in order and without a branch,
    /// and returns how many. The rest of `out` may be overwritten with anything.
    #[inline(always)]
    fn pack(self, lanes: F8<Self>, bits: u8, out: &mut [MaybeUninit<u32>; 8]) -> usize {
        pack_by_halves(self, lanes, bits, out)
    }

    /// For each lane of `choices`, the lane of `lanes` that its three lowest bits name.
    #[inline(always)]
    fn pick(self, lanes: F8<Self>, choices: F8<Self>) -> F8<Self> {
        let [low, high] = self.halves(lanes);
        let picker = (choices & self.splat_int(3))
            .shift_left::<2>()
            .word_picker();
        let is_low = (choices & self.splat_int(4)).int_eq(self.splat_int(0));
        is_low.select(
            self.join(low, low).pick_words(picker),
            self.join(high, high).pick_words(picker),
        )
    }

    /// The positions of the set bits, lowest first, as integer lanes. The other lanes are 0.
    #[inline(always)]
    fn positions(self, bits: u8) -> F8<Self> {
        self.load_ints(&POSITIONS.0[usize::from(bits)])
    }

    /// Combines the lanes in the one order that every back end uses.
    #[inline(always)]
    fn reduce(self, lanes: F8<Self>, combine: impl Fn(F4<Self>, F4<Self>) -> F4<Self>) -> f32 {
        use super::order;
        let [low, high] = self.halves(lanes);
        let four = combine(low, high);
        let two = combine(four, four.shuffle::<{ order(2, 3, 0, 1) }>(four));
        combine(two, two.shuffle::<{ order(1, 0, 3, 2) }>(two)).to_array()[0]
    }

    #[inline(always)]
    fn sum(self, lanes: F8<Self>) -> f32 {
        self.reduce(
            lanes,
            #[inline(always)]
            |a, b| a + b,
        )
    }

    #[inline(always)]
    fn smallest(self, lanes: F8<Self>) -> f32 {
        self.reduce(
            lanes,
            #[inline(always)]
            |a, b| a.min(b),
        )
    }

    #[inline(always)]
    fn largest(self, lanes: F8<Self>) -> f32 {
        self.reduce(
            lanes,
            #[inline(always)]
            |a, b| a.max(b),
        )
    }
}

/// Packs each half by a byte shuffle, and stores the high one where the low one ends.
#[inline(always)]
fn pack_by_halves<S: Simd>(
    simd: S,
    lanes: F8<S>,
    bits: u8,
    out: &mut [MaybeUninit<u32>; 8],
) -> usize {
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
