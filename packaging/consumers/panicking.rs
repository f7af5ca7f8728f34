//! A stand-in for the library, with a bug behind its panic boundary.

/// Returns 1 once the panic is caught.
#[unsafe(no_mangle)]
pub extern "C" fn bxb_version_number() -> u32 {
    std::panic::catch_unwind(|| panic!("a bug in the library")).map_or(1, |()| 0)
}
