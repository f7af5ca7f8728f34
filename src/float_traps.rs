//! Running on a thread that traps floating-point exceptions.
//!
//! Infinities and NaNs are ordinary values here: an unused slot is infinitely far, a ray divides by
//! a zero direction, and the compiler may compute what it will not use. So each call of the C ABI
//! masks the traps, and gives the host its own mode back to return or to call back.

use std::cell::Cell;

#[cfg(all(
    any(target_arch = "x86", target_arch = "x86_64"),
    target_feature = "sse"
))]
mod mode {
    use std::arch::asm;

    /// In MXCSR, a bit for each exception that does not trap.
    const MASKS: usize = 0x1f80;

    #[inline(always)]
    pub(super) fn read() -> usize {
        let mut mode = 0u32;
        // SAFETY: this writes only `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack, preserves_flags)) };
        mode as usize
    }

    /// # Safety
    /// The mode must be one that was read, with or without its traps.
    pub(super) unsafe fn write(mode: usize) {
        // SAFETY: the caller's contract leaves the reserved bits clear.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &(mode as u32), options(nostack)) };
    }

    #[inline(always)]
    pub(super) fn without_traps(mode: usize) -> usize {
        mode | MASKS
    }
}

#[cfg(target_arch = "aarch64")]
mod mode {
    use std::arch::asm;

    /// In FPCR, a bit for each exception that traps.
    const TRAPS: usize = 0x9f00;

    #[inline(always)]
    pub(super) fn read() -> usize {
        let mode;
        // SAFETY: this only reads a register.
        unsafe { asm!("mrs {:x}, fpcr", out(reg) mode, options(nostack, preserves_flags)) };
        mode
    }

    /// # Safety
    /// The mode must be one that was read, with or without its traps.
    pub(super) unsafe fn write(mode: usize) {
        // SAFETY: the caller's contract leaves the reserved bits as they were.
        unsafe { asm!("msr fpcr, {:x}", in(reg) mode, options(nostack)) };
    }

    #[inline(always)]
    pub(super) fn without_traps(mode: usize) -> usize {
        mode & !TRAPS
    }
}

/// WebAssembly has no such traps, and other processors' are left as they are.
#[cfg(not(any(
    all(
        any(target_arch = "x86", target_arch = "x86_64"),
        target_feature = "sse"
    ),
    target_arch = "aarch64"
)))]
mod mode {
    pub(super) fn read() -> usize {
        0
    }

    /// # Safety
    /// Any mode will do.
    pub(super) unsafe fn write(_mode: usize) {}

    pub(super) fn without_traps(mode: usize) -> usize {
        mode
    }
}

thread_local! {
    /// The host's mode, for as long as the library runs with its traps masked. An allocator is
    /// called from too deep to be handed it.
    static HOST_MODE: Cell<Option<usize>> = const { Cell::new(None) };
}

// These two stay out of line. A callback may move its fiber to another thread, so the address of
// `HOST_MODE` must not be kept across one.

#[cold]
#[inline(never)]
fn mask() {
    let host = mode::read();
    HOST_MODE.set(Some(host));
    // SAFETY: the mode was just read.
    unsafe { mode::write(mode::without_traps(host)) };
}

#[cold]
#[inline(never)]
fn unmask() {
    if let Some(host) = HOST_MODE.take() {
        // SAFETY: `mask` read this mode.
        unsafe { mode::write(host) };
    }
}

/// While it lives, the thread has no traps.
pub(crate) struct Masked {
    host_traps: bool,
}

impl Masked {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        let host = mode::read();
        let host_traps = host != mode::without_traps(host);
        if host_traps {
            mask();
        }
        Self { host_traps }
    }
}

impl Drop for Masked {
    #[inline(always)]
    fn drop(&mut self) {
        if self.host_traps {
            unmask();
        }
    }
}

/// The way back to the host's code, while its traps may be [`Masked`].
#[derive(Clone, Copy)]
pub(crate) struct Host {
    traps: bool,
}

impl Host {
    #[inline(never)]
    pub(crate) fn current() -> Self {
        Self {
            traps: HOST_MODE.get().is_some(),
        }
    }

    /// Runs `callback` in the host's own mode.
    #[inline(always)]
    pub(crate) fn call<T>(self, callback: impl FnOnce() -> T) -> T {
        if self.traps {
            unmask();
        }
        let result = callback();
        if self.traps {
            mask();
        }
        result
    }
}
