//! The committed header, and its counterpart for Python, are those that the source generates.

use std::{env, fs, path::Path};

fn require_current(file: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if env::var_os("BOXBONE_UPDATE_HEADER").is_some() {
        fs::write(&path, generated).unwrap();
    }
    assert!(
        fs::read_to_string(path)
            .unwrap()
            .lines()
            .eq(generated.lines()),
        "{file} is stale: run `BOXBONE_UPDATE_HEADER=1 cargo test --test header`"
    );
}

#[test]
fn committed_header_is_current() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/boxbone.h"));
    require_current("include/boxbone.h", generated);
}

#[test]
fn committed_python_declarations_are_current() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/_abi.py"));
    require_current("python/boxbone/_abi.py", generated);
}
