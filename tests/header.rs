//! The committed headers, and their counterpart for Python, are those that the source generates.

use std::{env, fs, path::Path};

const PARTS: [&str; 5] = ["base", "tree", "clip", "character", "import"];

fn generated(file: &str) -> String {
    fs::read_to_string(Path::new(env!("OUT_DIR")).join(file)).unwrap()
}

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
fn committed_headers_are_current() {
    let parts = PARTS.map(|part| format!("include/boxbone/{part}.h"));
    for file in parts
        .iter()
        .map(String::as_str)
        .chain(["include/boxbone.h"])
    {
        require_current(file, &generated(file));
    }
}

#[test]
fn committed_python_declarations_are_current() {
    require_current("python/boxbone/_abi.py", &generated("_abi.py"));
}

#[test]
fn what_came_after_the_first_release_says_when() {
    for (part, code, since) in [
        ("tree", "bxb_status bxb_tree_create(", None),
        ("character", "bxb_status bxb_pack_open(", Some("1.1")),
        ("tree", "bxb_status bxb_tree_search(", Some("1.2")),
        ("clip", "#define BXB_MAX_MARKERS", Some("1.2")),
        // Fields of `bxb_raw_clip`, which 1.0 has.
        ("clip", "  const int32_t *parents;", None),
        ("clip", "  const uint8_t *cuts;", Some("1.2")),
    ] {
        let header = generated(&format!("include/boxbone/{part}.h"));
        let (above, _) = header.split_once(&format!("\n{code}")).expect(code);
        let mark = above.lines().last().unwrap().split_once("Since ");
        assert_eq!(
            mark.map(|(_, rest)| rest.trim_end_matches('.')),
            since,
            "{code}"
        );
    }
}
