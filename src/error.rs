//! Why a call failed.

use std::{ffi::CStr, fmt};

macro_rules! errors {
    ($($name:ident = $code:literal, $text:literal;)*) => {
        /// The kind of a failure. The numbers are the C ABI's statuses and never change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(i32)]
        #[non_exhaustive]
        pub enum Error {
            $(#[doc = $text] $name = $code,)*
        }

        impl Error {
            /// The error with this status number.
            pub fn from_code(code: i32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$name),)*
                    _ => None,
                }
            }

            pub(crate) fn c_text(self) -> &'static CStr {
                match self {
                    $(Self::$name => const { c_string(concat!($text, "\0")) },)*
                }
            }
        }
    };
}

errors! {
    NullPointer = 1, "a required pointer is null, or a pointer is misaligned for its type";
    InvalidArgument = 2, "an argument or option has a value that the call does not accept";
    OutOfMemory = 3, "the allocator has no memory left";
    BufferTooSmall = 4, "the output buffer is too small";
    StructSize = 5, "a struct's size field is not set, or it uses fields that this library lacks";
    UnsupportedSimd = 6, "this processor does not have the requested SIMD level";
    LimitExceeded = 7, "the input is larger than a documented limit";
    Busy = 8, "a tree cannot be changed or destroyed while one of its callbacks runs";
    Internal = 9, "Boxbone has a bug; the handle can now only be destroyed";
    InvalidBox = 10, "a box has a NaN coordinate, or its minimum exceeds its maximum";
    OutOfRange = 11, "a coordinate or an index is outside the allowed range";
    StaleId = 12, "the id does not name a body that is in this tree";
    DuplicateId = 13, "a batch names the same id more than once";
    InvalidTree = 14, "the tree's structure is inconsistent";
    NotFinite = 15, "a value is NaN or infinite";
    InvalidParents = 16, "the parents do not form a hierarchy of the clip's joints";
    InvalidRotation = 17, "a rotation is a zero quaternion";
    InvalidPrecision = 18, "a precision or shell distance is not a finite number above zero";
    Corrupt = 19, "the stored data is cut off, damaged or of another kind";
    NewerFormat = 20, "the stored data needs a newer version of Boxbone";
    RestPose = 21, "the clip needs the rest pose that it was compressed with";
    Cancelled = 22, "the progress callback cancelled the call";
    Io = 23, "a file could not be read";
    InvalidFile = 24, "the file is malformed";
    UnsupportedFile = 25, "the file uses a format or feature that is not supported";
    NoAnimation = 26, "the file holds no animation";
    NotFound = 27, "nothing has this name";
}

const fn c_string(text: &'static str) -> &'static CStr {
    match CStr::from_bytes_with_nul(text.as_bytes()) {
        Ok(text) => text,
        Err(_) => panic!("an error text holds a NUL"),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.c_text().to_string_lossy())
    }
}

impl std::error::Error for Error {}
