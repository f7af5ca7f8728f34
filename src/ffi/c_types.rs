//! C's own types.

pub(super) use libc::c_void;

#[cfg(not(target_os = "unknown"))]
pub(super) use libc::c_char;
// Bare WebAssembly has no C library, so `libc` declares no `char` for it.
#[cfg(target_os = "unknown")]
pub(super) use std::ffi::c_char;
