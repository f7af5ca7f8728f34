//! `docs/code-map.md` keeps up with `src`.

use std::{fs, path::Path};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const MAP: &str = include_str!("../docs/code-map.md");
/// The folders whose own files are named too.
const LOOSE: [&str; 4] = ["src", "src/tree", "src/clip", "src/import"];

fn unnamed(folder: &str) -> Vec<String> {
    let mut missing = Vec::new();
    for entry in fs::read_dir(Path::new(ROOT).join(folder))
        .unwrap()
        .flatten()
    {
        let path = format!("{folder}/{}", entry.file_name().display());
        let is_folder = entry.path().is_dir();
        let is_loose =
            LOOSE.contains(&folder) && path.ends_with(".rs") && !path.ends_with("/mod.rs");
        if is_folder {
            missing.extend(unnamed(&path));
        }
        if (is_folder || is_loose) && !MAP.contains(&format!("`{path}`")) {
            missing.push(path);
        }
    }
    missing
}

#[test]
fn it_names_every_folder_and_loose_file() {
    assert_eq!(unnamed("src"), [""; 0]);
}

#[test]
fn every_path_of_src_that_it_names_exists() {
    let paths = MAP.split('`').filter(|text| text.starts_with("src/"));
    let gone = Vec::from_iter(paths.filter(|path| !Path::new(ROOT).join(path).exists()));
    assert_eq!(gone, [""; 0]);
}
