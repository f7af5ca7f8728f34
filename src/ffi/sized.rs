//! Option and report structs, which start with their size and grow at the end.

use super::pointers;
use crate::Error;
use std::{marker::PhantomData, slice};

/// No struct will be this large, so a size past it was never set.
const LARGEST: usize = 4096;

/// # Safety
/// The type must be `repr(C)`, start with a `u32` size, and be valid for every bit pattern.
pub(super) unsafe trait Growable: Copy {
    /// The size in the first version that had the struct. A smaller one is refused. When a field
    /// is appended, this becomes the offset of that field.
    ///
    /// A struct that ends in padding on some 32-bit target needs a `reserved: usize` first, which
    /// is never read; see `docs/compatibility.md`.
    const FIRST_SIZE: usize = size_of::<Self>();
}

fn check_size<T: Growable>(size: usize) -> Result<usize, Error> {
    if !(T::FIRST_SIZE..=LARGEST).contains(&size) {
        return Err(Error::StructSize);
    }
    Ok(size)
}

/// # Safety
/// `pointer` must be null or point to a struct whose size field is set.
unsafe fn stated_size<T: Growable>(pointer: *const T) -> Result<usize, Error> {
    pointers::check(pointer)?;
    // SAFETY: checked above, and the struct starts with a `u32`.
    check_size::<T>(unsafe { pointer.cast::<u32>().read() } as usize)
}

/// Copies as much of `value` as fits `size` bytes, zeroes the rest, and keeps `size` in front.
///
/// # Safety
/// `target` must be aligned and valid for writing `size` bytes, which is at least four.
unsafe fn write_sized<T: Growable>(target: *mut T, size: usize, value: &T) {
    let known = size.min(size_of::<T>());
    let bytes = target.cast::<u8>();
    // SAFETY: all three writes stay within `size` bytes.
    unsafe {
        bytes.copy_from_nonoverlapping(std::ptr::from_ref(value).cast(), known);
        bytes.add(known).write_bytes(0, size - known);
        target.cast::<u32>().write(size as u32);
    }
}

/// The body of an `_init` function.
///
/// # Safety
/// `target` must be null or valid for writing `size` bytes.
pub(super) unsafe fn init<T: Growable + Default>(target: *mut T, size: usize) -> Result<(), Error> {
    // SAFETY: the caller's contract.
    unsafe { init_with(target, size, &T::default()) }
}

/// As [`init`], with another value than the default.
///
/// # Safety
/// As for [`init`].
pub(super) unsafe fn init_with<T: Growable>(
    target: *mut T,
    size: usize,
    value: &T,
) -> Result<(), Error> {
    pointers::check(target)?;
    // SAFETY: the pointer and the size are checked, and the caller vouches for the memory.
    unsafe { write_sized(target, check_size::<T>(size)?, value) };
    Ok(())
}

/// Reads the caller's options. Null, and fields that an older caller lacks, are the defaults.
/// Fields of a newer caller must be zero, so that no request is silently ignored.
///
/// # Safety
/// `source` must be null or valid for reading as many bytes as its size field says.
pub(super) unsafe fn read<T: Growable + Default>(source: *const T) -> Result<T, Error> {
    if source.is_null() {
        return Ok(T::default());
    }
    // SAFETY: the caller's contract.
    unsafe { read_over(source, T::default()) }
}

/// As [`read`], for a struct that cannot be left out, and whose missing fields are zero.
///
/// # Safety
/// As for [`read`].
#[inline]
pub(super) unsafe fn read_required<T: Growable>(source: *const T) -> Result<T, Error> {
    // SAFETY: the caller's contract, and zeros are a valid `T`.
    unsafe { read_over(source, std::mem::zeroed()) }
}

/// # Safety
/// As for [`read`].
#[inline]
unsafe fn read_over<T: Growable>(source: *const T, mut options: T) -> Result<T, Error> {
    // SAFETY: reads stay within the stated size, and any bits are a valid `T`.
    unsafe {
        let size = stated_size(source)?;
        if size == size_of::<T>() {
            return Ok(source.read());
        }
        let known = size.min(size_of::<T>());
        let unknown = slice::from_raw_parts(source.cast::<u8>().add(known), size - known);
        if unknown.iter().any(|&byte| byte != 0) {
            return Err(Error::StructSize);
        }
        (&raw mut options)
            .cast::<u8>()
            .copy_from_nonoverlapping(source.cast(), known);
    }
    Ok(options)
}

/// A caller's report struct, checked before the work so that filling it in cannot fail.
pub(super) struct Report<'a, T> {
    target: *mut T,
    size: usize,
    borrow: PhantomData<&'a mut T>,
}

impl<T: Growable> Report<'_, T> {
    /// # Safety
    /// `target` must be null or valid for as many bytes as its size field says.
    pub(super) unsafe fn required(target: *mut T) -> Result<Self, Error> {
        // SAFETY: the caller's contract.
        let size = unsafe { stated_size(target) }?;
        Ok(Self {
            target,
            size,
            borrow: PhantomData,
        })
    }

    /// # Safety
    /// As for [`Self::required`].
    pub(super) unsafe fn optional(target: *mut T) -> Result<Option<Self>, Error> {
        if target.is_null() {
            return Ok(None);
        }
        // SAFETY: the caller's contract.
        unsafe { Self::required(target) }.map(Some)
    }

    /// The size field of `value` is ignored.
    pub(super) fn write(self, value: &T) {
        // SAFETY: the constructor checked the pointer and its size.
        unsafe { write_sized(self.target, self.size, value) }
    }
}
