//! Chooses the heap, and with the feature `generate-headers` writes the C headers into `OUT_DIR`.

#[cfg(feature = "generate-headers")]
mod headers;

use std::{env, error::Error};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "generate-headers")]
    headers::generate(env::var("OUT_DIR")?.as_ref())?;
    choose_heap()
}

/// Turns on `src/memory/c_heap.rs`, which says why, for a C library on bare WebAssembly.
fn choose_heap() -> Result<(), Box<dyn Error>> {
    println!("cargo::rustc-check-cfg=cfg(c_heap)");
    // Cargo sets this when it is asked for this package, and not when it builds a dependency.
    let is_c_library = option_env!("CARGO_PRIMARY_PACKAGE").is_some();
    if is_c_library && env::var("TARGET")? == "wasm32-unknown-unknown" {
        println!("cargo::rustc-cfg=c_heap");
        // Cargo also links a module with no C library, which must import the two functions.
        println!("cargo::rustc-link-arg-cdylib=--allow-undefined");
    }
    Ok(())
}
