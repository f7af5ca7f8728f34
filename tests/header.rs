//! The committed header is the one that the source generates.

use std::{env, fs};

#[test]
fn committed_header_is_current() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/boxbone.h"));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/include/boxbone.h");
    if env::var_os("BOXBONE_UPDATE_HEADER").is_some() {
        fs::write(path, generated).unwrap();
    }
    assert!(
        fs::read_to_string(path)
            .unwrap()
            .lines()
            .eq(generated.lines()),
        "include/boxbone.h is stale: run `BOXBONE_UPDATE_HEADER=1 cargo test --test header`"
    );
}
