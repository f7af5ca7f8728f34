//! From C pointers to checked references.
//!
//! Each function refuses null and misaligned pointers. The rest of its safety contract is the same
//! for all: the memory must be valid, and not otherwise written (or, for outputs, read) for `'a`.

use super::c_types::c_char;
use crate::{Allocator, Buffer, Error, memory::Output};
use std::{ffi::CStr, mem::MaybeUninit, ptr::NonNull, slice};

#[inline]
pub(super) fn check<T>(pointer: *const T) -> Result<(), Error> {
    if pointer.is_null() || !pointer.is_aligned() {
        return Err(Error::NullPointer);
    }
    Ok(())
}

#[inline]
fn check_array<T>(pointer: *const T, count: usize) -> Result<(), Error> {
    check(pointer)?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Error::LimitExceeded);
    }
    Ok(())
}

/// Checks an array whose elements are `stride` bytes apart, and returns that. 0 is tightly packed.
#[inline]
pub(super) fn check_strided<T>(
    first: *const T,
    count: usize,
    stride: usize,
) -> Result<usize, Error> {
    let stride = if stride == 0 { size_of::<T>() } else { stride };
    if stride < size_of::<T>() || !stride.is_multiple_of(align_of::<T>()) {
        return Err(Error::InvalidArgument);
    }
    if count > isize::MAX as usize / stride {
        return Err(Error::LimitExceeded);
    }
    if count > 0 {
        check(first)?;
    }
    Ok(stride)
}

#[inline]
pub(super) unsafe fn input<'a, T>(pointer: *const T) -> Result<&'a T, Error> {
    check(pointer)?;
    // SAFETY: checked above, and the module's contract.
    Ok(unsafe { &*pointer })
}

#[inline]
pub(super) unsafe fn output<'a, T>(pointer: *mut T) -> Result<&'a mut MaybeUninit<T>, Error> {
    check(pointer)?;
    // SAFETY: checked above, and the module's contract.
    Ok(unsafe { &mut *pointer.cast() })
}

#[inline]
pub(super) unsafe fn optional_output<'a, T>(
    pointer: *mut T,
) -> Result<Option<&'a mut MaybeUninit<T>>, Error> {
    if pointer.is_null() {
        return Ok(None);
    }
    // SAFETY: the module's contract.
    unsafe { output(pointer) }.map(Some)
}

#[inline]
pub(super) unsafe fn array<'a, T>(pointer: *const T, count: usize) -> Result<&'a [T], Error> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(pointer, count)?;
    // SAFETY: checked above, and the module's contract.
    Ok(unsafe { slice::from_raw_parts(pointer, count) })
}

/// An array that may be left out, which then reads as empty.
#[inline]
pub(super) unsafe fn optional_array<'a, T>(
    pointer: *const T,
    count: usize,
) -> Result<&'a [T], Error> {
    // SAFETY: the module's contract.
    unsafe { array(pointer, if pointer.is_null() { 0 } else { count }) }
}

/// An array that the library only writes. It may be uninitialised, and the contract covers only
/// the elements that get written.
#[inline]
pub(super) unsafe fn output_array<'a, T: Copy>(
    pointer: *mut T,
    count: usize,
) -> Result<Output<'a, T>, Error> {
    if count == 0 {
        return Ok(Output::from(&mut [][..]));
    }
    check_array(pointer, count)?;
    // SAFETY: checked above, and the module's contract.
    Ok(unsafe { Output::from_raw_parts(NonNull::new_unchecked(pointer), count) })
}

/// An array that the library reads and changes, so the caller has initialised all of it.
#[inline]
pub(super) unsafe fn array_mut<'a, T: Copy>(
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [T], Error> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(pointer, count)?;
    // SAFETY: checked above, and the module's contract.
    Ok(unsafe { slice::from_raw_parts_mut(pointer, count) })
}

/// As [`array_mut`], where null stands for none.
#[inline]
pub(super) unsafe fn optional_array_mut<'a, T: Copy>(
    pointer: *mut T,
    count: usize,
) -> Result<Option<&'a mut [T]>, Error> {
    // SAFETY: the module's contract.
    (!pointer.is_null())
        .then(|| unsafe { array_mut(pointer, count) })
        .transpose()
}

/// NUL-terminated UTF-8.
pub(super) unsafe fn text<'a>(pointer: *const c_char) -> Result<&'a str, Error> {
    check(pointer)?;
    // SAFETY: not null, and the module's contract.
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(|_| Error::InvalidArgument)
}

/// A C flag, which must be 0 or 1.
pub(super) fn flag(value: u32) -> Result<bool, Error> {
    match value {
        0 | 1 => Ok(value == 1),
        _ => Err(Error::InvalidArgument),
    }
}

/// One byte for each flag.
pub(super) fn flags(bytes: &[u8]) -> Result<&[bool], Error> {
    bytes
        .iter()
        .try_for_each(|&byte| flag(byte.into()).map(drop))?;
    // SAFETY: each byte is 0 or 1, which is a `bool`.
    Ok(unsafe { slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len()) })
}

/// An optional array of `count` strings.
///
/// # Safety
/// As for [`optional_array`], and each pointer in it as for [`text`].
pub(super) unsafe fn texts<'a>(
    pointers: *const *const c_char,
    count: usize,
    allocator: Allocator,
) -> Result<Buffer<&'a str>, Error> {
    let mut texts = Buffer::new(allocator);
    // SAFETY: the caller's contract.
    unsafe {
        for &pointer in optional_array(pointers, count)? {
            texts.push(text(pointer)?)?;
        }
    }
    Ok(texts)
}
