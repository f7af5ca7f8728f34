//! Eight logical lanes, with the same bits on every back end.
//!
//! A kernel is an `#[inline(always)]` function, generic over [`Simd`], and [`dispatch!`] enters it.
//! Whatever is not inlined into the entry is compiled without the level's instructions and runs
//! many times slower. That includes closures and iterator adaptors, so use plain loops around
//! lanes, and [`Simd::enter`] for a function that must stay out of line or recurse.
//!
//! There is no fused multiply-add and no reciprocal estimate, since their bits differ by target.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod back_end;
mod doubled;
mod lanes;
mod level;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pack;
mod register;
mod scalar;
#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod sse;
#[cfg(test)]
mod tests;

pub(crate) use back_end::{F4, F8, Simd};
pub(crate) use lanes::{Lanes, order, transpose};
pub use level::SimdLevel;
pub(crate) use level::{Backend, dispatch, dispatch_large};
pub(crate) use register::Register;
#[cfg(target_arch = "x86_64")]
pub(crate) use sse::Sse2;

/// Hints that the cache line at `address`, which need not be valid, will be read soon.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and SSE is part of x86_64.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults and changes no register.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
