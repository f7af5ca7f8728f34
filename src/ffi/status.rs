//! Statuses.

use super::c_types::c_char;
use crate::Error;

/// `BXB_OK` or one of the `BXB_ERROR_` values. Later versions may add more errors.
pub type bxb_status = i32;

/// Success.
pub const BXB_OK: bxb_status = 0;
/// A required pointer is null, or a pointer is misaligned for its type.
pub const BXB_ERROR_NULL_POINTER: bxb_status = 1;
/// An argument or option has a value that the call does not accept.
pub const BXB_ERROR_INVALID_ARGUMENT: bxb_status = 2;
/// The allocator has no memory left.
pub const BXB_ERROR_OUT_OF_MEMORY: bxb_status = 3;
/// The output buffer is too small.
pub const BXB_ERROR_BUFFER_TOO_SMALL: bxb_status = 4;
/// A struct's size field is not set, or it uses fields that this library lacks.
pub const BXB_ERROR_STRUCT_SIZE: bxb_status = 5;
/// This processor does not have the requested SIMD level.
pub const BXB_ERROR_UNSUPPORTED_SIMD: bxb_status = 6;
/// The input is larger than a documented limit.
pub const BXB_ERROR_LIMIT_EXCEEDED: bxb_status = 7;
/// A tree cannot be changed or destroyed while one of its callbacks runs.
pub const BXB_ERROR_BUSY: bxb_status = 8;
/// Boxbone has a bug; the handle can now only be destroyed.
pub const BXB_ERROR_INTERNAL: bxb_status = 9;
/// A box has a NaN coordinate, or its minimum exceeds its maximum.
pub const BXB_ERROR_INVALID_BOX: bxb_status = 10;
/// A coordinate or an index is outside the allowed range.
pub const BXB_ERROR_OUT_OF_RANGE: bxb_status = 11;
/// The id does not name a body that is in this tree.
pub const BXB_ERROR_STALE_ID: bxb_status = 12;
/// A batch names the same id more than once.
pub const BXB_ERROR_DUPLICATE_ID: bxb_status = 13;
/// The tree's structure is inconsistent.
pub const BXB_ERROR_INVALID_TREE: bxb_status = 14;
/// A value is NaN or infinite.
pub const BXB_ERROR_NOT_FINITE: bxb_status = 15;
/// The parents do not form a hierarchy of the clip's joints.
pub const BXB_ERROR_INVALID_PARENTS: bxb_status = 16;
/// A rotation is a zero quaternion.
pub const BXB_ERROR_INVALID_ROTATION: bxb_status = 17;
/// A precision or shell distance is not a finite number above zero.
pub const BXB_ERROR_INVALID_PRECISION: bxb_status = 18;
/// The stored data is cut off, damaged or of another kind.
pub const BXB_ERROR_CORRUPT: bxb_status = 19;
/// The stored data needs a newer version of Boxbone.
pub const BXB_ERROR_NEWER_FORMAT: bxb_status = 20;
/// The clip needs the rest pose that it was compressed with.
pub const BXB_ERROR_REST_POSE: bxb_status = 21;
/// The progress callback cancelled the call.
pub const BXB_ERROR_CANCELLED: bxb_status = 22;
/// A file could not be read.
pub const BXB_ERROR_IO: bxb_status = 23;
/// The file is malformed.
pub const BXB_ERROR_INVALID_FILE: bxb_status = 24;
/// The file uses a format or feature that is not supported.
pub const BXB_ERROR_UNSUPPORTED_FILE: bxb_status = 25;
/// The file holds no animation.
pub const BXB_ERROR_NO_ANIMATION: bxb_status = 26;
/// Nothing has this name.
pub const BXB_ERROR_NOT_FOUND: bxb_status = 27;

// The header needs literal numbers, so the compiler checks them against `Error`.
const _: () = {
    assert!(BXB_ERROR_NULL_POINTER == Error::NullPointer as i32);
    assert!(BXB_ERROR_INVALID_ARGUMENT == Error::InvalidArgument as i32);
    assert!(BXB_ERROR_OUT_OF_MEMORY == Error::OutOfMemory as i32);
    assert!(BXB_ERROR_BUFFER_TOO_SMALL == Error::BufferTooSmall as i32);
    assert!(BXB_ERROR_STRUCT_SIZE == Error::StructSize as i32);
    assert!(BXB_ERROR_UNSUPPORTED_SIMD == Error::UnsupportedSimd as i32);
    assert!(BXB_ERROR_LIMIT_EXCEEDED == Error::LimitExceeded as i32);
    assert!(BXB_ERROR_BUSY == Error::Busy as i32);
    assert!(BXB_ERROR_INTERNAL == Error::Internal as i32);
    assert!(BXB_ERROR_INVALID_BOX == Error::InvalidBox as i32);
    assert!(BXB_ERROR_OUT_OF_RANGE == Error::OutOfRange as i32);
    assert!(BXB_ERROR_STALE_ID == Error::StaleId as i32);
    assert!(BXB_ERROR_DUPLICATE_ID == Error::DuplicateId as i32);
    assert!(BXB_ERROR_INVALID_TREE == Error::InvalidTree as i32);
    assert!(BXB_ERROR_NOT_FINITE == Error::NotFinite as i32);
    assert!(BXB_ERROR_INVALID_PARENTS == Error::InvalidParents as i32);
    assert!(BXB_ERROR_INVALID_ROTATION == Error::InvalidRotation as i32);
    assert!(BXB_ERROR_INVALID_PRECISION == Error::InvalidPrecision as i32);
    assert!(BXB_ERROR_CORRUPT == Error::Corrupt as i32);
    assert!(BXB_ERROR_NEWER_FORMAT == Error::NewerFormat as i32);
    assert!(BXB_ERROR_REST_POSE == Error::RestPose as i32);
    assert!(BXB_ERROR_CANCELLED == Error::Cancelled as i32);
    assert!(BXB_ERROR_IO == Error::Io as i32);
    assert!(BXB_ERROR_INVALID_FILE == Error::InvalidFile as i32);
    assert!(BXB_ERROR_UNSUPPORTED_FILE == Error::UnsupportedFile as i32);
    assert!(BXB_ERROR_NO_ANIMATION == Error::NoAnimation as i32);
    assert!(BXB_ERROR_NOT_FOUND == Error::NotFound as i32);
};

/// A static sentence for any status, never null.
#[unsafe(no_mangle)]
pub extern "C" fn bxb_status_text(status: bxb_status) -> *const c_char {
    match Error::from_code(status) {
        Some(error) => error.c_text(),
        None if status == BXB_OK => c"success",
        None => c"unknown status",
    }
    .as_ptr()
}
