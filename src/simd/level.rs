//! Which back ends this processor can run.

#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
use super::scalar::Scalar;
#[cfg(target_feature = "simd128")]
use super::simd128::Simd128;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, sse::Sse41};
use crate::Error;

/// An instruction set. All levels give the same bits and differ only in speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SimdLevel {
    /// Portable code, for any processor.
    Scalar,
    /// x86_64 with SSE4.1.
    Sse41,
    /// x86_64 with AVX2, BMI1, BMI2 and POPCNT.
    Avx2,
    /// aarch64.
    Neon,
    /// WebAssembly, when the library is compiled with the `simd128` target feature.
    Simd128,
}

impl SimdLevel {
    /// The levels that this processor can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Self::Scalar,
            Self::Sse41,
            Self::Avx2,
            Self::Neon,
            Self::Simd128,
        ]
        .into_iter()
        .filter(|level| level.is_available())
    }

    /// The fastest level that this processor can run.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Scalar)
    }

    /// Whether this processor can run the level.
    pub fn is_available(self) -> bool {
        Backend::new(Some(self)).is_ok()
    }

    /// `scalar`, `sse4.1`, `avx2`, `neon` or `simd128`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Sse41 => "sse4.1",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
        }
    }
}

/// A level, with the proof that this processor has it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Scalar(Scalar),
    #[cfg(target_arch = "x86_64")]
    Sse41(Sse41),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    #[cfg(target_feature = "simd128")]
    Simd128(Simd128),
}

impl Backend {
    /// The back end for `level`, or the best one for `None`.
    pub(crate) fn new(level: Option<SimdLevel>) -> Result<Self, Error> {
        match level.unwrap_or_else(SimdLevel::best) {
            SimdLevel::Scalar => Some(Self::Scalar(Scalar)),
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Sse41 => Sse41::detect().map(Self::Sse41),
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx2 => Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            SimdLevel::Neon => Neon::detect().map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            SimdLevel::Simd128 => Some(Self::Simd128(Simd128)),
            _ => None,
        }
        .ok_or(Error::UnsupportedSimd)
    }

    pub(crate) fn level(self) -> SimdLevel {
        match self {
            Self::Scalar(_) => SimdLevel::Scalar,
            #[cfg(target_arch = "x86_64")]
            Self::Sse41(_) => SimdLevel::Sse41,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => SimdLevel::Avx2,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => SimdLevel::Neon,
            #[cfg(target_feature = "simd128")]
            Self::Simd128(_) => SimdLevel::Simd128,
        }
    }
}

/// `dispatch!(backend, |simd| kernel(simd, ...))` compiles the body once for each back end, with
/// its instructions enabled, and runs the one that `backend` names.
macro_rules! dispatch {
    ($backend:expr, |$simd:ident| $body:expr) => {
        match $backend {
            $crate::simd::Backend::Scalar($simd) => $crate::simd::dispatch!(@apart $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Backend::Sse41($simd) => $crate::simd::dispatch!(@enter $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Backend::Avx2($simd) => $crate::simd::dispatch!(@enter $simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Backend::Neon($simd) => $crate::simd::dispatch!(@apart $simd, $body),
            #[cfg(target_feature = "simd128")]
            $crate::simd::Backend::Simd128($simd) => $crate::simd::dispatch!(@apart $simd, $body),
        }
    };
    (@enter $simd:ident, $body:expr) => {
        $crate::simd::Simd::enter($simd, #[inline(always)] || $body)
    };
    // These levels need no instructions beyond the target's own, so they could be inlined into the
    // caller. Their arrays would then stay on the stack while another level runs.
    (@apart $simd:ident, $body:expr) => {
        $crate::simd::Simd::enter($simd, #[inline(never)] || {
            $crate::simd::dispatch!(@enter $simd, $body)
        })
    };
}
pub(crate) use dispatch;

/// As [`dispatch!`], for code whose size matters and that gains nothing from SSE4.1. On x86_64, one
/// copy in SSE2 serves both levels below AVX2.
macro_rules! dispatch_large {
    ($backend:expr, |$simd:ident| $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = match $backend {
            $crate::simd::Backend::Avx2($simd) => $crate::simd::dispatch!(@enter $simd, $body),
            _ => {
                let $simd = $crate::simd::Sse2;
                $crate::simd::dispatch!(@enter $simd, $body)
            }
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = $crate::simd::dispatch!($backend, |$simd| $body);
        result
    }};
}
pub(crate) use dispatch_large;
