//! The SSE4.1 back end, and one that needs only SSE2, which every x86_64 processor has.

use super::doubled::{Doubled, doubled_back_end};
use super::register::intrinsics;
use super::scalar::Quad;
use super::{F4, F8, Lanes, Register, Simd};
use std::arch::x86_64::{_mm_castps_si128 as int, _mm_castsi128_ps as float, *};
use std::mem::transmute;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sse41(());

impl Sse41 {
    pub(super) fn detect() -> Option<Self> {
        is_x86_feature_detected!("sse4.1").then_some(Self(()))
    }
}

/// It is no level of its own: see `dispatch_large!`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sse2;

#[derive(Clone, Copy)]
pub(crate) struct Xmm<const SSE41: bool = true>(pub(super) __m128);

impl<const SSE41: bool> Register for Xmm<SSE41> {
    type Array = [f32; 4];

    #[inline(always)]
    unsafe fn splat(value: f32) -> Self {
        // SAFETY: the caller vouches for the instructions.
        Self(unsafe { _mm_set1_ps(value) })
    }

    #[inline(always)]
    unsafe fn load(values: &[f32; 4]) -> Self {
        // SAFETY: both types are 16 bytes with no invalid pattern.
        Self(unsafe { transmute::<[f32; 4], __m128>(*values) })
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 4] {
        // SAFETY: both types are 16 bytes with no invalid pattern.
        unsafe { transmute::<__m128, [f32; 4]>(self.0) }
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        // SAFETY: `self` exists, so the processor has the instruction.
        unsafe { _mm_movemask_ps(self.0) as u32 }
    }

    intrinsics! {
        fn add(a, b) = _mm_add_ps(a, b);
        fn sub(a, b) = _mm_sub_ps(a, b);
        fn mul(a, b) = _mm_mul_ps(a, b);
        fn div(a, b) = _mm_div_ps(a, b);
        fn sqrt(a) = _mm_sqrt_ps(a);
        fn floor(a) = if SSE41 { _mm_floor_ps(a) } else { floor_by_truncating(a) };
        fn min(a, b) = _mm_min_ps(a, b);
        fn max(a, b) = _mm_max_ps(a, b);
        fn lt(a, b) = _mm_cmplt_ps(a, b);
        fn le(a, b) = _mm_cmple_ps(a, b);
        fn and(a, b) = _mm_and_ps(a, b);
        fn or(a, b) = _mm_or_ps(a, b);
        fn xor(a, b) = _mm_xor_ps(a, b);
        fn select(mask, yes, no) = match SSE41 {
            true => _mm_blendv_ps(no, yes, mask),
            false => _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no)),
        };
        fn int_add(a, b) = float(_mm_add_epi32(int(a), int(b)));
        fn int_sub(a, b) = float(_mm_sub_epi32(int(a), int(b)));
        fn int_lt(a, b) = float(_mm_cmplt_epi32(int(a), int(b)));
        fn int_eq(a, b) = float(_mm_cmpeq_epi32(int(a), int(b)));
        fn shift_left<BITS>(a) = float(_mm_slli_epi32::<BITS>(int(a)));
        fn shift_right<BITS>(a) = float(_mm_srli_epi32::<BITS>(int(a)));
        fn int_to_float(a) = _mm_cvtepi32_ps(int(a));
        fn float_to_int(a) = float(_mm_cvttps_epi32(a));
        fn shuffle<ORDER>(a, b) = _mm_shuffle_ps::<ORDER>(a, b);
        fn word_picker(offsets) = if !SSE41 {
            offsets
        } else {
            let low_bytes = _mm_setr_epi32(0, 0x0404_0404, 0x0808_0808, 0x0c0c_0c0c);
            let spread = _mm_shuffle_epi8(int(offsets), low_bytes);
            float(_mm_add_epi8(spread, _mm_set1_epi32(0x0302_0100)))
        };
        fn pick_words(bytes, picker) = match SSE41 {
            true => float(_mm_shuffle_epi8(int(bytes), int(picker))),
            false => {
                let [bytes, picker] = [bytes, picker].map(|it| Quad::load(&Self(it).to_array()));
                Self::load(&bytes.pick_words(picker).to_array()).0
            }
        };
    }
}

#[inline]
#[target_feature(enable = "sse2")]
fn floor_by_truncating(values: __m128) -> __m128 {
    /// From here on every float is a whole number.
    const WHOLE: f32 = (1 << 23) as f32;

    let sign = _mm_set1_ps(-0.0);
    let truncated = _mm_cvtepi32_ps(_mm_cvttps_epi32(values));
    let excess = _mm_and_ps(_mm_cmplt_ps(values, truncated), _mm_set1_ps(1.0));
    // Putting the sign back keeps that of a negative zero.
    let floor = _mm_or_ps(_mm_sub_ps(truncated, excess), _mm_and_ps(values, sign));
    let is_small = _mm_cmplt_ps(_mm_andnot_ps(sign, values), _mm_set1_ps(WHOLE));
    _mm_or_ps(_mm_and_ps(is_small, floor), _mm_andnot_ps(is_small, values))
}

impl Simd for Sse2 {
    doubled_back_end!(Xmm<false>);

    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }
}

impl Simd for Sse41 {
    doubled_back_end!(Xmm);

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[inline]
        #[target_feature(enable = "sse4.1")]
        fn with_sse41<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: `self` proves that the processor has SSE4.1.
        unsafe { with_sse41(kernel) }
    }

    #[inline(always)]
    fn widen_u8(self, bytes: u64) -> F8<Self> {
        // SAFETY: `self` proves that the processor has SSE4.1.
        unsafe {
            let bytes = _mm_cvtsi64_si128(bytes as i64);
            let low = _mm_cvtepu8_epi32(bytes);
            let high = _mm_cvtepu8_epi32(_mm_srli_si128::<4>(bytes));
            Lanes(Doubled(Xmm(float(low)), Xmm(float(high))))
        }
    }

    #[inline(always)]
    fn widen_i16(self, values: u64) -> F4<Self> {
        // SAFETY: `self` proves that the processor has SSE4.1.
        Lanes(Xmm(unsafe {
            float(_mm_cvtepi16_epi32(_mm_cvtsi64_si128(values as i64)))
        }))
    }

    #[inline(always)]
    fn look_up_nibbles(self, table: &[u8; 16], nibbles: &[u8; 16]) -> [u8; 32] {
        // SAFETY: `self` proves SSE4.1, and the transmutes are between plain bytes of one size.
        unsafe {
            let table = transmute::<[u8; 16], __m128i>(*table);
            let nibbles = transmute::<[u8; 16], __m128i>(*nibbles);
            let low_four = _mm_set1_epi8(15);
            let even = _mm_shuffle_epi8(table, _mm_and_si128(nibbles, low_four));
            let odd =
                _mm_shuffle_epi8(table, _mm_and_si128(_mm_srli_epi16::<4>(nibbles), low_four));
            transmute::<[__m128i; 2], [u8; 32]>([
                _mm_unpacklo_epi8(even, odd),
                _mm_unpackhi_epi8(even, odd),
            ])
        }
    }
}
