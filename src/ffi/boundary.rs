//! The panic boundary, and handles.
//!
//! A panic must not unwind into C, so every call catches it and returns `BXB_ERROR_INTERNAL`. The
//! object may be half changed by then, so its handle is poisoned: it refuses all but being
//! destroyed.

use super::{BXB_OK, bxb_status, pointers};
use crate::{Allocator, Error, float_traps::Masked};
use std::{
    alloc::Layout,
    panic::{AssertUnwindSafe, catch_unwind},
    ptr::NonNull,
    sync::atomic::{AtomicBool, Ordering},
};

/// Runs `call` with no floating-point traps, and turns a panic into an error.
#[inline(always)]
pub(super) fn catch<T, E: From<Error>>(call: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    let _masked = Masked::new();
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| Err(Error::Internal.into()))
}

/// The body of a function that returns a status.
#[inline(always)]
pub(super) fn status(call: impl FnOnce() -> Result<(), Error>) -> bxb_status {
    catch(call).map_or_else(|error| error as bxb_status, |()| BXB_OK)
}

/// The result of a nested call on a second handle.
pub(super) fn result_of(status: bxb_status) -> Result<(), Error> {
    match status {
        BXB_OK => Ok(()),
        _ => Err(Error::from_code(status).unwrap_or(Error::Internal)),
    }
}

/// What an opaque pointer points to.
pub(super) struct Handle<T> {
    poisoned: AtomicBool,
    allocator: Allocator,
    value: T,
}

impl<T> Handle<T> {
    pub(super) fn create(allocator: Allocator, value: T) -> Result<*mut Self, Error> {
        let handle = allocator.allocate(Layout::new::<Self>())?.cast::<Self>();
        let poisoned = AtomicBool::new(false);
        // SAFETY: the block was just allocated for one `Self`.
        unsafe {
            handle.write(Self {
                poisoned,
                allocator,
                value,
            })
        };
        Ok(handle.as_ptr())
    }

    /// # Safety
    /// `handle` must be null, or come from `create` and never be used again.
    pub(super) unsafe fn destroy(handle: *mut Self) -> bxb_status {
        let Some(handle) = NonNull::new(handle) else {
            return BXB_OK;
        };
        status(|| {
            pointers::check(handle.as_ptr())?;
            // SAFETY: the caller's contract. What the value borrows may be gone, as a clip's pack
            // may be, and moving the value would copy those references. Dropping it where it lies
            // touches only what it owns.
            unsafe {
                let allocator = (*handle.as_ptr()).allocator;
                handle.drop_in_place();
                allocator.deallocate(handle.cast(), Layout::new::<Self>());
            }
            Ok(())
        })
    }

    /// # Safety
    /// `handle` must be null or live, with no `write` in progress.
    #[inline(always)]
    pub(super) unsafe fn read(
        handle: *const Self,
        call: impl FnOnce(&T) -> Result<(), Error>,
    ) -> bxb_status {
        status(|| {
            // SAFETY: the caller's contract.
            let handle = unsafe { pointers::input(handle) }?;
            guard(&handle.poisoned, || call(&handle.value))
        })
    }

    /// The value of a handle that never changes, for a call that uses several. A panic cannot
    /// leave such a value half changed, so it does not poison the handle.
    ///
    /// # Safety
    /// As for [`Self::read`], for all of `'a`.
    #[inline(always)]
    pub(super) unsafe fn borrow<'a>(handle: *const Self) -> Result<&'a T, Error> {
        // SAFETY: the caller's contract.
        let handle = unsafe { pointers::input(handle) }?;
        match handle.poisoned.load(Ordering::Relaxed) {
            true => Err(Error::Internal),
            false => Ok(&handle.value),
        }
    }

    /// As [`Self::borrow`], where null stands for none.
    ///
    /// # Safety
    /// As for [`Self::borrow`].
    #[inline(always)]
    pub(super) unsafe fn borrow_optional<'a>(handle: *const Self) -> Result<Option<&'a T>, Error> {
        // SAFETY: the caller's contract.
        (!handle.is_null())
            .then(|| unsafe { Self::borrow(handle) })
            .transpose()
    }

    /// The value, even of a poisoned handle, for what must be known before destroying one.
    ///
    /// # Safety
    /// As for [`Self::read`], for all of `'a`.
    #[inline(always)]
    pub(super) unsafe fn peek<'a>(handle: *const Self) -> Option<&'a T> {
        // SAFETY: the caller's contract.
        unsafe { pointers::input(handle) }
            .ok()
            .map(|handle| &handle.value)
    }

    /// # Safety
    /// `handle` must be null or live, with no other call in progress.
    #[inline(always)]
    pub(super) unsafe fn write(
        handle: *mut Self,
        call: impl FnOnce(&mut T) -> Result<(), Error>,
    ) -> bxb_status {
        status(|| {
            pointers::check(handle)?;
            // SAFETY: checked above, and the caller's contract.
            let handle = unsafe { &mut *handle };
            guard(&handle.poisoned, || call(&mut handle.value))
        })
    }
}

/// Refuses a poisoned handle, and poisons one whose call unwinds.
#[inline(always)]
fn guard(poisoned: &AtomicBool, call: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
    struct PoisonOnDrop<'a>(&'a AtomicBool);
    impl Drop for PoisonOnDrop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    if poisoned.load(Ordering::Relaxed) {
        return Err(Error::Internal);
    }
    let armed = PoisonOnDrop(poisoned);
    let result = call();
    std::mem::forget(armed);
    result
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ffi::{BXB_ERROR_INTERNAL, BXB_ERROR_STALE_ID};
    use std::{cell::Cell, ptr};

    #[test]
    fn a_value_is_dropped_where_it_lies_since_its_references_may_dangle() {
        struct Witness<'a>(&'a Cell<*const ()>);
        impl Drop for Witness<'_> {
            fn drop(&mut self) {
                self.0.set(ptr::from_mut(self).cast());
            }
        }
        let dropped_at = Cell::new(ptr::null());
        let handle = Handle::create(Allocator::default(), Witness(&dropped_at)).unwrap();
        // SAFETY: the handle is live until it is destroyed, and is not used after that.
        unsafe {
            let place = (&raw const (*handle).value).cast();
            assert_eq!(Handle::destroy(handle), BXB_OK);
            assert_eq!(dropped_at.get(), place);
        }
    }

    #[test]
    fn a_panic_poisons_the_handle_and_an_error_does_not() {
        let handle = Handle::create(Allocator::default(), 7).unwrap();
        // SAFETY: the handle is live until the last line, and used by one call at a time.
        unsafe {
            assert_eq!(
                Handle::write(handle, |_| Err(Error::StaleId)),
                BXB_ERROR_STALE_ID
            );
            assert_eq!(Handle::read(handle, |_| Ok(())), BXB_OK);
            assert_eq!(
                Handle::write(handle, |_| panic!("a bug")),
                BXB_ERROR_INTERNAL
            );
            assert_eq!(Handle::read(handle, |_| Ok(())), BXB_ERROR_INTERNAL);
            assert_eq!(Handle::destroy(handle), BXB_OK);
        }
    }
}
