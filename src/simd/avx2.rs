//! The AVX2 back end.

use super::register::intrinsics;
use super::sse::{Sse41, Xmm};
use super::{F4, F8, Lanes, Register, Simd};
use std::arch::x86_64::{_mm256_castps_si256 as int, _mm256_castsi256_ps as float, *};
use std::mem::{MaybeUninit, transmute};

/// Holds the SSE4.1 proof too, for its four-lane work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(Sse41);

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        Sse41::detect().filter(|_| present).map(Self)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Ymm(__m256);

impl Register for Ymm {
    type Array = [f32; 8];

    #[inline(always)]
    unsafe fn splat(value: f32) -> Self {
        // SAFETY: the caller vouches for the instructions.
        Self(unsafe { _mm256_set1_ps(value) })
    }

    #[inline(always)]
    unsafe fn load(values: &[f32; 8]) -> Self {
        // SAFETY: both types are 32 bytes with no invalid pattern.
        Self(unsafe { transmute::<[f32; 8], __m256>(*values) })
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 8] {
        // SAFETY: both types are 32 bytes with no invalid pattern.
        unsafe { transmute::<__m256, [f32; 8]>(self.0) }
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        // SAFETY: `self` exists, so the processor has the instruction.
        unsafe { _mm256_movemask_ps(self.0) as u32 }
    }

    intrinsics! {
        fn add(a, b) = _mm256_add_ps(a, b);
        fn sub(a, b) = _mm256_sub_ps(a, b);
        fn mul(a, b) = _mm256_mul_ps(a, b);
        fn div(a, b) = _mm256_div_ps(a, b);
        fn sqrt(a) = _mm256_sqrt_ps(a);
        fn floor(a) = _mm256_floor_ps(a);
        fn min(a, b) = _mm256_min_ps(a, b);
        fn max(a, b) = _mm256_max_ps(a, b);
        fn lt(a, b) = _mm256_cmp_ps::<_CMP_LT_OQ>(a, b);
        fn le(a, b) = _mm256_cmp_ps::<_CMP_LE_OQ>(a, b);
        fn and(a, b) = _mm256_and_ps(a, b);
        fn or(a, b) = _mm256_or_ps(a, b);
        fn xor(a, b) = _mm256_xor_ps(a, b);
        fn select(mask, yes, no) = _mm256_blendv_ps(no, yes, mask);
        fn int_add(a, b) = float(_mm256_add_epi32(int(a), int(b)));
        fn int_sub(a, b) = float(_mm256_sub_epi32(int(a), int(b)));
        fn int_lt(a, b) = float(_mm256_cmpgt_epi32(int(b), int(a)));
        fn int_eq(a, b) = float(_mm256_cmpeq_epi32(int(a), int(b)));
        fn shift_left<BITS>(a) = float(_mm256_slli_epi32::<BITS>(int(a)));
        fn shift_right<BITS>(a) = float(_mm256_srli_epi32::<BITS>(int(a)));
        fn int_to_float(a) = _mm256_cvtepi32_ps(int(a));
        fn float_to_int(a) = float(_mm256_cvttps_epi32(a));
        fn shuffle<ORDER>(a, b) = _mm256_shuffle_ps::<ORDER>(a, b);
        fn word_picker(offsets) = {
            let low_bytes = _mm_setr_epi32(0, 0x0404_0404, 0x0808_0808, 0x0c0c_0c0c);
            let spread = _mm256_shuffle_epi8(int(offsets), _mm256_broadcastsi128_si256(low_bytes));
            float(_mm256_add_epi8(spread, _mm256_set1_epi32(0x0302_0100)))
        };
        fn pick_words(bytes, picker) = float(_mm256_shuffle_epi8(int(bytes), int(picker)));
    }
}

impl Simd for Avx2 {
    type Narrow = Xmm;
    type Wide = Ymm;

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[inline]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: `detect` found all four features before it made `self`.
        unsafe { with_avx2(kernel) }
    }

    #[inline(always)]
    fn join(self, low: F4<Self>, high: F4<Self>) -> F8<Self> {
        // SAFETY: `self` proves that the processor has AVX2.
        Lanes(Ymm(unsafe { _mm256_set_m128(high.0.0, low.0.0) }))
    }

    #[inline(always)]
    fn halves(self, lanes: F8<Self>) -> [F4<Self>; 2] {
        let both = lanes.0.0;
        // SAFETY: `self` proves that the processor has AVX2.
        let (low, high) = unsafe {
            (
                _mm256_castps256_ps128(both),
                _mm256_extractf128_ps::<1>(both),
            )
        };
        [Lanes(Xmm(low)), Lanes(Xmm(high))]
    }

    #[inline(always)]
    fn pack(self, lanes: F8<Self>, bits: u8, out: &mut [MaybeUninit<u32>; 8]) -> usize {
        let positions = self.positions(bits);
        // SAFETY: `self` proves that the processor has AVX2, and `out` is 32 bytes long.
        unsafe {
            let packed = _mm256_permutevar8x32_ps(lanes.0.0, int(positions.0.0));
            _mm256_storeu_ps(out.as_mut_ptr().cast(), packed);
        }
        bits.count_ones() as usize
    }

    #[inline(always)]
    fn pick(self, lanes: F8<Self>, choices: F8<Self>) -> F8<Self> {
        // SAFETY: `self` proves that the processor has AVX2.
        Lanes(Ymm(unsafe {
            _mm256_permutevar8x32_ps(lanes.0.0, int(choices.0.0))
        }))
    }

    #[inline(always)]
    fn widen_u8(self, bytes: u64) -> F8<Self> {
        // SAFETY: `self` proves that the processor has AVX2.
        Lanes(Ymm(unsafe {
            float(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(bytes as i64)))
        }))
    }

    #[inline(always)]
    fn widen_i16(self, values: u64) -> F4<Self> {
        self.0.widen_i16(values)
    }

    #[inline(always)]
    fn widen_eight_i16(self, bytes: &[u8; 16]) -> F8<Self> {
        // SAFETY: `self` proves that the processor has AVX2, and the load reads 16 bytes.
        Lanes(Ymm(unsafe {
            float(_mm256_cvtepi16_epi32(_mm_loadu_si128(
                bytes.as_ptr().cast(),
            )))
        }))
    }

    #[inline(always)]
    fn look_up_nibbles(self, table: &[u8; 16], nibbles: &[u8; 16]) -> [u8; 32] {
        self.0.look_up_nibbles(table, nibbles)
    }
}
