//! The WebAssembly back end.
//!
//! An engine without these instructions refuses the whole module, so nothing can be detected at
//! run time: the back end exists when the library is compiled with the `simd128` target feature.

// With the feature on, its intrinsics are safe, unlike the others that `intrinsics!` wraps.
#![allow(unused_unsafe)]

use super::doubled::{Doubled, doubled_back_end};
use super::register::intrinsics;
use super::{F4, F8, Lanes, Register, Simd};
use std::arch::wasm32::*;
use std::mem::transmute;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd128;

#[derive(Clone, Copy)]
pub(crate) struct Quad(v128);

/// The lane that the lowest two bits of `order` name. `u32x4_shuffle` cannot take lanes that are
/// computed from a constant parameter, but the compiler makes one shuffle of four of these.
#[inline(always)]
fn lane(lanes: v128, order: i32) -> u32 {
    match order & 3 {
        0 => u32x4_extract_lane::<0>(lanes),
        1 => u32x4_extract_lane::<1>(lanes),
        2 => u32x4_extract_lane::<2>(lanes),
        _ => u32x4_extract_lane::<3>(lanes),
    }
}

impl Register for Quad {
    type Array = [f32; 4];

    #[inline(always)]
    unsafe fn splat(value: f32) -> Self {
        Self(f32x4_splat(value))
    }

    #[inline(always)]
    unsafe fn load(values: &[f32; 4]) -> Self {
        // SAFETY: the array has 16 bytes, and the load needs no alignment.
        Self(unsafe { v128_load(values.as_ptr().cast()) })
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 4] {
        // SAFETY: both types are 16 bytes with no invalid pattern.
        unsafe { transmute::<v128, [f32; 4]>(self.0) }
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        u32x4_bitmask(self.0).into()
    }

    // `pmin(b, a)` is `if a < b { a } else { b }`. The plain `min` would spread NaN.
    intrinsics! {
        fn add(a, b) = f32x4_add(a, b);
        fn sub(a, b) = f32x4_sub(a, b);
        fn mul(a, b) = f32x4_mul(a, b);
        fn div(a, b) = f32x4_div(a, b);
        fn sqrt(a) = f32x4_sqrt(a);
        fn floor(a) = f32x4_floor(a);
        fn min(a, b) = f32x4_pmin(b, a);
        fn max(a, b) = f32x4_pmax(b, a);
        fn lt(a, b) = f32x4_lt(a, b);
        fn le(a, b) = f32x4_le(a, b);
        fn and(a, b) = v128_and(a, b);
        fn or(a, b) = v128_or(a, b);
        fn xor(a, b) = v128_xor(a, b);
        fn select(mask, yes, no) = v128_bitselect(yes, no, mask);
        fn int_add(a, b) = u32x4_add(a, b);
        fn int_sub(a, b) = u32x4_sub(a, b);
        fn int_lt(a, b) = i32x4_lt(a, b);
        fn int_eq(a, b) = u32x4_eq(a, b);
        fn shift_left<BITS>(a) = u32x4_shl(a, BITS as u32);
        fn shift_right<BITS>(a) = u32x4_shr(a, BITS as u32);
        fn int_to_float(a) = f32x4_convert_i32x4(a);
        fn float_to_int(a) = i32x4_trunc_sat_f32x4(a);
        fn shuffle<ORDER>(a, b) =
            u32x4(lane(a, ORDER), lane(a, ORDER >> 2), lane(b, ORDER >> 4), lane(b, ORDER >> 6));
        fn word_picker(offsets) = {
            let low_bytes = u32x4(0, 0x0404_0404, 0x0808_0808, 0x0c0c_0c0c);
            u8x16_add(u8x16_swizzle(offsets, low_bytes), u32x4_splat(0x0302_0100))
        };
        fn pick_words(bytes, picker) = u8x16_swizzle(bytes, picker);
    }
}

impl Simd for Simd128 {
    doubled_back_end!(Quad);

    #[inline]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn widen_u8(self, bytes: u64) -> F8<Self> {
        let words = u16x8_extend_low_u8x16(u64x2_splat(bytes));
        Lanes(Doubled(
            Quad(u32x4_extend_low_u16x8(words)),
            Quad(u32x4_extend_high_u16x8(words)),
        ))
    }

    #[inline(always)]
    fn widen_i16(self, values: u64) -> F4<Self> {
        Lanes(Quad(i32x4_extend_low_i16x8(u64x2_splat(values))))
    }

    #[inline(always)]
    fn look_up_nibbles(self, table: &[u8; 16], nibbles: &[u8; 16]) -> [u8; 32] {
        // SAFETY: both types are 32 bytes with no invalid pattern.
        let [table, nibbles] = unsafe { transmute::<[[u8; 16]; 2], [v128; 2]>([*table, *nibbles]) };
        let even = u8x16_swizzle(table, v128_and(nibbles, u8x16_splat(15)));
        let odd = u8x16_swizzle(table, u8x16_shr(nibbles, 4));
        let values = [
            u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(even, odd),
            u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(
                even, odd,
            ),
        ];
        // SAFETY: as above.
        unsafe { transmute::<[v128; 2], [u8; 32]>(values) }
    }
}
