//! The NEON back end.

use super::doubled::{Doubled, doubled_back_end};
use super::register::intrinsics;
use super::{F4, F8, Lanes, Register, Simd, order};
use std::arch::aarch64::{vreinterpretq_f32_u32 as float, vreinterpretq_u32_f32 as int, *};
use std::mem::transmute;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Quad(float32x4_t);

impl Register for Quad {
    type Array = [f32; 4];

    #[inline(always)]
    unsafe fn splat(value: f32) -> Self {
        // SAFETY: the caller vouches for the instructions.
        Self(unsafe { vdupq_n_f32(value) })
    }

    #[inline(always)]
    unsafe fn load(values: &[f32; 4]) -> Self {
        // SAFETY: the caller vouches for the instructions, and the array has four floats.
        Self(unsafe { vld1q_f32(values.as_ptr()) })
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 4] {
        // SAFETY: both types are 16 bytes with no invalid pattern.
        unsafe { transmute::<float32x4_t, [f32; 4]>(self.0) }
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        // SAFETY: `self` exists, so the processor has the instructions; the array has four lanes.
        unsafe {
            let signs = vshrq_n_u32::<31>(int(self.0));
            vaddvq_u32(vshlq_u32(signs, vld1q_s32([0, 1, 2, 3].as_ptr())))
        }
    }

    // The compiler makes one shuffle of the four lanes. A table lookup in two registers would do
    // the same, but LLVM 21 crashes when it merges two of those.
    #[inline(always)]
    fn shuffle<const ORDER: i32>(self, other: Self) -> Self {
        // As whole halves, these two stay one instruction each in a transposition.
        if ORDER == order(0, 1, 0, 1) || ORDER == order(2, 3, 2, 3) {
            // SAFETY: `self` exists, so the processor has the instructions.
            return Self(unsafe {
                let (a, b) = (
                    vreinterpretq_f64_f32(self.0),
                    vreinterpretq_f64_f32(other.0),
                );
                vreinterpretq_f32_f64(if ORDER & 3 == 0 {
                    vzip1q_f64(a, b)
                } else {
                    vzip2q_f64(a, b)
                })
            });
        }
        let (low, high) = (self.to_array(), other.to_array());
        let from = |lane: i32| (ORDER >> (2 * lane) & 3) as usize;
        let picked = [low[from(0)], low[from(1)], high[from(2)], high[from(3)]];
        // SAFETY: `self` exists, so the processor has the instructions.
        unsafe { Self::load(&picked) }
    }

    // NEON's own minimum and maximum order signed zeros and spread NaN, unlike the other back ends.
    intrinsics! {
        fn add(a, b) = vaddq_f32(a, b);
        fn sub(a, b) = vsubq_f32(a, b);
        fn mul(a, b) = vmulq_f32(a, b);
        fn div(a, b) = vdivq_f32(a, b);
        fn sqrt(a) = vsqrtq_f32(a);
        fn floor(a) = vrndmq_f32(a);
        fn min(a, b) = vbslq_f32(vcltq_f32(a, b), a, b);
        fn max(a, b) = vbslq_f32(vcgtq_f32(a, b), a, b);
        fn lt(a, b) = float(vcltq_f32(a, b));
        fn le(a, b) = float(vcleq_f32(a, b));
        fn and(a, b) = float(vandq_u32(int(a), int(b)));
        fn or(a, b) = float(vorrq_u32(int(a), int(b)));
        fn xor(a, b) = float(veorq_u32(int(a), int(b)));
        fn select(mask, yes, no) = vbslq_f32(int(mask), yes, no);
        fn int_add(a, b) = float(vaddq_u32(int(a), int(b)));
        fn int_sub(a, b) = float(vsubq_u32(int(a), int(b)));
        fn int_lt(a, b) = float(vcltq_s32(vreinterpretq_s32_f32(a), vreinterpretq_s32_f32(b)));
        fn int_eq(a, b) = float(vceqq_u32(int(a), int(b)));
        fn shift_left<BITS>(a) = float(vshlq_n_u32::<BITS>(int(a)));
        fn shift_right<BITS>(a) = float(vshrq_n_u32::<BITS>(int(a)));
        fn int_to_float(a) = vcvtq_f32_s32(vreinterpretq_s32_f32(a));
        fn float_to_int(a) = vreinterpretq_f32_s32(vcvtq_s32_f32(a));
        fn word_picker(offsets) =
            float(vmlaq_n_u32(vdupq_n_u32(0x0302_0100), int(offsets), 0x0101_0101));
        fn pick_words(bytes, picker) =
            vreinterpretq_f32_u8(vqtbl1q_u8(vreinterpretq_u8_f32(bytes), vreinterpretq_u8_f32(picker)));
    }
}

impl Simd for Neon {
    doubled_back_end!(Quad);

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[inline]
        #[target_feature(enable = "neon")]
        fn with_neon<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { with_neon(kernel) }
    }

    #[inline(always)]
    fn widen_u8(self, bytes: u64) -> F8<Self> {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe {
            let words = vmovl_u8(vcreate_u8(bytes));
            let (low, high) = (vmovl_u16(vget_low_u16(words)), vmovl_high_u16(words));
            Lanes(Doubled(Quad(float(low)), Quad(float(high))))
        }
    }

    #[inline(always)]
    fn widen_i16(self, values: u64) -> F4<Self> {
        // SAFETY: `self` proves that the processor has NEON.
        Lanes(Quad(unsafe {
            vreinterpretq_f32_s32(vmovl_s16(vcreate_s16(values)))
        }))
    }

    #[inline(always)]
    fn look_up_nibbles(self, table: &[u8; 16], nibbles: &[u8; 16]) -> [u8; 32] {
        let mut values = [0; 32];
        // SAFETY: `self` proves NEON; the loads read 16 bytes and the store writes 32.
        unsafe {
            let (table, nibbles) = (vld1q_u8(table.as_ptr()), vld1q_u8(nibbles.as_ptr()));
            let even = vqtbl1q_u8(table, vandq_u8(nibbles, vdupq_n_u8(15)));
            let odd = vqtbl1q_u8(table, vshrq_n_u8::<4>(nibbles));
            vst2q_u8(values.as_mut_ptr(), uint8x16x2_t(even, odd));
        }
        values
    }
}
