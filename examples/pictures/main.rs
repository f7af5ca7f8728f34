//! Draws the pictures of `docs/how-it-works.md` from what the library really does.
//!
//! `cargo run --example pictures` rewrites them in `docs/pictures`.

mod balancing;
mod chain;
mod svg;

use std::{error::Error, fs, path::Path};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/pictures");

/// Each picture's file name and text.
fn pictures() -> Result<[(&'static str, String); 2], Box<dyn Error>> {
    Ok([
        ("balancing.svg", balancing::draw()?),
        ("chain.svg", chain::draw()?),
    ])
}

fn main() -> Result<(), Box<dyn Error>> {
    for (name, text) in pictures()? {
        let path = Path::new(FOLDER).join(name);
        fs::write(&path, text)?;
        println!("wrote {}", path.display());
    }
    Ok(())
}

#[test]
fn committed_pictures_are_current() {
    for (name, text) in pictures().unwrap() {
        let committed = fs::read_to_string(Path::new(FOLDER).join(name)).unwrap();
        assert!(
            committed.lines().eq(text.lines()),
            "docs/pictures/{name} is stale: run `cargo run --example pictures`"
        );
    }
}
