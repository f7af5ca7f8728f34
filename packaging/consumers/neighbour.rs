//! A second Rust static library, which brings its own copy of the runtime and uses it.

/// Allocates, panics and catches the panic. Returns the length of the panic's message.
#[unsafe(no_mangle)]
pub extern "C" fn neighbour_unwind(length: usize) -> usize {
    let payload = Box::new("x".repeat(length));
    let caught = std::panic::catch_unwind(|| std::panic::resume_unwind(payload));
    caught.map_or_else(|payload| payload.downcast::<String>().map_or(0, |text| text.len()), |()| 0)
}
