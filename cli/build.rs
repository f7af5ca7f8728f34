//! With Microsoft's linker, the library and this command would both write `boxbone.pdb`.
//!
//! Cargo offers no way to rename either, and warns of the clash whatever the linker is told.

use std::{env, error::Error, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" {
        // From `build/boxbone-cli-HASH/out` to the folder of the command.
        let symbols = PathBuf::from(env::var("OUT_DIR")?).join("../../../boxbone-cli.pdb");
        let symbols = std::path::absolute(symbols)?;
        println!("cargo::rustc-link-arg-bins=/PDB:{}", symbols.display());
    }
    Ok(())
}
