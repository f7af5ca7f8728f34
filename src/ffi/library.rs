//! The library's version and SIMD levels.

use super::c_types::c_char;
use super::code::{Code, codes};
use crate::SimdLevel;

/// The major version of this header. Programs keep working on every later version.
pub const BXB_VERSION_MAJOR: u32 = 1;
/// The minor version of this header.
pub const BXB_VERSION_MINOR: u32 = 2;
/// The patch version of this header.
pub const BXB_VERSION_PATCH: u32 = 0;

/// The version of the linked library as static text, such as "1.0.0".
#[unsafe(no_mangle)]
pub extern "C" fn bxb_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The version of the linked library as major * 1000000 + minor * 1000 + patch.
#[unsafe(no_mangle)]
pub extern "C" fn bxb_version_number() -> u32 {
    BXB_VERSION_MAJOR * 1_000_000 + BXB_VERSION_MINOR * 1_000 + BXB_VERSION_PATCH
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
/// WebAssembly, when the library is compiled with its SIMD instructions.
pub const BXB_SIMD_SIMD128: bxb_simd = 5;

codes! {
    Option<SimdLevel> {
        BXB_SIMD_AUTO = [None],
        BXB_SIMD_SCALAR = [Some(SimdLevel::Scalar)],
        BXB_SIMD_SSE41 = [Some(SimdLevel::Sse41)],
        BXB_SIMD_AVX2 = [Some(SimdLevel::Avx2)],
        BXB_SIMD_NEON = [Some(SimdLevel::Neon)],
        BXB_SIMD_SIMD128 = [Some(SimdLevel::Simd128)],
    }
}

/// The level that `BXB_SIMD_AUTO` picks on this processor.
#[unsafe(no_mangle)]
pub extern "C" fn bxb_simd_best() -> bxb_simd {
    Some(SimdLevel::best()).to_c()
}

/// 1 when this processor can run `simd`, otherwise 0.
#[unsafe(no_mangle)]
pub extern "C" fn bxb_simd_available(simd: bxb_simd) -> u32 {
    Option::from_c(simd)
        .is_ok_and(|level| level.is_none_or(SimdLevel::is_available))
        .into()
}

/// Static text: "auto", "scalar", "sse4.1", "avx2", "neon", "simd128" or "unknown".
#[unsafe(no_mangle)]
pub extern "C" fn bxb_simd_name(simd: bxb_simd) -> *const c_char {
    match simd {
        BXB_SIMD_AUTO => c"auto",
        BXB_SIMD_SCALAR => c"scalar",
        BXB_SIMD_SSE41 => c"sse4.1",
        BXB_SIMD_AVX2 => c"avx2",
        BXB_SIMD_NEON => c"neon",
        BXB_SIMD_SIMD128 => c"simd128",
        _ => c"unknown",
    }
    .as_ptr()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn header_version_is_the_crate_version() {
        let header = format!("{BXB_VERSION_MAJOR}.{BXB_VERSION_MINOR}.{BXB_VERSION_PATCH}");
        assert_eq!(header, env!("CARGO_PKG_VERSION"));
    }
}
