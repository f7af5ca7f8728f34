//! The library's version and SIMD levels.

use crate::{Error, SimdLevel};
use std::ffi::c_char;

/// The major version of this header. Programs keep working on every later version.
pub const BXB_VERSION_MAJOR: u32 = 1;
/// The minor version of this header.
pub const BXB_VERSION_MINOR: u32 = 0;
/// The patch version of this header.
pub const BXB_VERSION_PATCH: u32 = 0;

/// The version of the linked library as static text, such as "1.0.0".
#[unsafe(no_mangle)]
pub extern "C" fn bxb_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// One of the `BXB_SIMD_` values.
pub type bxb_simd = u32;

/// In options: the fastest level that the processor has.
pub const BXB_SIMD_AUTO: bxb_simd = 0;
/// Portable code.
pub const BXB_SIMD_SCALAR: bxb_simd = 1;
/// x86_64 with SSE4.1.
pub const BXB_SIMD_SSE41: bxb_simd = 2;
/// x86_64 with AVX2, BMI1, BMI2 and POPCNT.
pub const BXB_SIMD_AVX2: bxb_simd = 3;
/// aarch64.
pub const BXB_SIMD_NEON: bxb_simd = 4;

pub(super) fn simd_from_c(simd: bxb_simd) -> Result<Option<SimdLevel>, Error> {
    match simd {
        BXB_SIMD_AUTO => Ok(None),
        BXB_SIMD_SCALAR => Ok(Some(SimdLevel::Scalar)),
        BXB_SIMD_SSE41 => Ok(Some(SimdLevel::Sse41)),
        BXB_SIMD_AVX2 => Ok(Some(SimdLevel::Avx2)),
        BXB_SIMD_NEON => Ok(Some(SimdLevel::Neon)),
        _ => Err(Error::InvalidArgument),
    }
}

pub(super) fn simd_to_c(level: SimdLevel) -> bxb_simd {
    match level {
        SimdLevel::Scalar => BXB_SIMD_SCALAR,
        SimdLevel::Sse41 => BXB_SIMD_SSE41,
        SimdLevel::Avx2 => BXB_SIMD_AVX2,
        SimdLevel::Neon => BXB_SIMD_NEON,
    }
}

/// The level that `BXB_SIMD_AUTO` picks on this processor.
#[unsafe(no_mangle)]
pub extern "C" fn bxb_simd_best() -> bxb_simd {
    simd_to_c(SimdLevel::best())
}

/// 1 when this processor can run `simd`, otherwise 0.
#[unsafe(no_mangle)]
pub extern "C" fn bxb_simd_available(simd: bxb_simd) -> u32 {
    simd_from_c(simd)
        .is_ok_and(|level| level.is_none_or(SimdLevel::is_available))
        .into()
}

/// Static text: "auto", "scalar", "sse4.1", "avx2", "neon" or "unknown".
#[unsafe(no_mangle)]
pub extern "C" fn bxb_simd_name(simd: bxb_simd) -> *const c_char {
    match simd {
        BXB_SIMD_AUTO => c"auto",
        BXB_SIMD_SCALAR => c"scalar",
        BXB_SIMD_SSE41 => c"sse4.1",
        BXB_SIMD_AVX2 => c"avx2",
        BXB_SIMD_NEON => c"neon",
        _ => c"unknown",
    }
    .as_ptr()
}
