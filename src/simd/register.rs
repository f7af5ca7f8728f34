//! What a back end implements.

use super::{F4, F8, Lanes};
use std::mem::MaybeUninit;

/// A vector of 32-bit lanes, read as floats, integers or masks. A mask lane is all ones or zero.
///
/// A value exists only on a processor that has its instructions, which is what makes the methods
/// safe: the only constructors are `unsafe`, and [`Simd`] wraps them behind its proof.
pub(crate) trait Register: Copy {
    /// `[f32; N]`.
    type Array: Copy;

    /// # Safety
    /// The processor must have this register's instructions.
    unsafe fn splat(value: f32) -> Self;
    /// # Safety
    /// The processor must have this register's instructions.
    unsafe fn load(values: &Self::Array) -> Self;
    fn to_array(self) -> Self::Array;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    fn floor(self) -> Self;
    /// `if self < other { self } else { other }`, which also settles signed zeros and NaN.
    fn min(self, other: Self) -> Self;
    /// `if self > other { self } else { other }`.
    fn max(self, other: Self) -> Self;

    fn lt(self, other: Self) -> Self;
    fn le(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Takes `yes` where this mask is set and `no` elsewhere.
    fn select(self, yes: Self, no: Self) -> Self;
    /// Bit `i` is the sign bit of lane `i`.
    fn bits(self) -> u32;

    fn int_add(self, other: Self) -> Self;
    fn int_sub(self, other: Self) -> Self;
    fn int_eq(self, other: Self) -> Self;
    fn shift_left<const BITS: i32>(self) -> Self;
    fn shift_right<const BITS: i32>(self) -> Self;
    fn int_to_float(self) -> Self;
    /// Rounds toward zero. Back ends agree only on values that fit an `i32`.
    fn float_to_int(self) -> Self;

    /// In each group of four lanes, two from `self` and then two from `other`; see [`super::order`].
    fn shuffle<const ORDER: i32>(self, other: Self) -> Self;
    /// Turns integer lanes from 0 to 12 into the `picker` of [`Self::pick_words`].
    fn word_picker(self) -> Self;
    /// Each lane takes the four bytes at its offset in its own group's sixteen.
    fn pick_words(self, picker: Self) -> Self;
}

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
    fn widen_u8(self, bytes: u64) -> F8<Self>;
    /// Four signed 16-bit values, lowest first, as integer lanes.
    fn widen_i16(self, values: u64) -> F4<Self>;
    /// `table[nibble]` for each of 32 nibbles, the low one of each byte first.
    fn look_up_nibbles(self, table: &[u8; 16], nibbles: &[u8; 16]) -> [u8; 32];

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
        super::pack::by_halves(self, lanes, bits, out)
    }

    /// The positions of the set bits, lowest first, as integer lanes. The other lanes are 0.
    #[inline(always)]
    fn positions(self, bits: u8) -> F8<Self> {
        self.load_ints(&super::pack::POSITIONS.0[usize::from(bits)])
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

/// Implements register methods that are each one expression of intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($(fn $name:ident $(<$constant:ident>)? ($this:ident $(, $other:ident)*) = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name $(<const $constant: i32>)? (self $(, $other: Self)*) -> Self {
            let $this = self.0;
            $(let $other = $other.0;)*
            // SAFETY: `self` exists, so the processor has these instructions.
            Self(unsafe { $body })
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use intrinsics;
