//! Generates the C header from `src/ffi` into `OUT_DIR`.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");

    let mut config = cbindgen::Config::from_file("cbindgen.toml")?;
    config.header = Some(as_c_comment(&fs::read_to_string("src/ffi/conventions.md")?));
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/ffi/mod.rs")
        .generate()?
        .write_to_file(PathBuf::from(env::var("OUT_DIR")?).join("boxbone.h"));
    Ok(())
}

fn as_c_comment(text: &str) -> String {
    let lines = text.lines().map(|line| format!(" * {line}"));
    let lines: Vec<String> = lines.map(|line| line.trim_end().to_owned()).collect();
    format!("/*\n{}\n */", lines.join("\n"))
}
