//! Enums, which cross the boundary as integers.

use crate::Error;

pub(super) trait Code: Sized {
    fn from_c(code: u32) -> Result<Self, Error>;
    fn to_c(self) -> u32;
}

/// Implements [`Code`] from a list of each constant and its value.
macro_rules! codes {
    ($($type:ty { $($code:ident = [$($value:tt)*],)* })*) => {$(
        impl $crate::ffi::code::Code for $type {
            #[inline(always)]
            fn from_c(code: u32) -> Result<Self, $crate::Error> {
                match code {
                    $($code => Ok($($value)*),)*
                    _ => Err($crate::Error::InvalidArgument),
                }
            }

            fn to_c(self) -> u32 {
                match self {
                    $($($value)* => $code,)*
                }
            }
        }
    )*};
}
pub(super) use codes;
