//! What the C++ programs show besides their own checks: a picture, and a compiler's complaint.

use ffi_tests::{Linkage, Program};
use std::{fs, path::Path};

const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");

/// A picture's numbers, and the text between them.
fn split(picture: &str) -> (Vec<f64>, String) {
    let is_numeric = |letter: char| letter.is_ascii_digit() || letter == '.';
    let numbers = picture.split(|letter| !is_numeric(letter));
    (
        Vec::from_iter(numbers.filter_map(|number| number.parse().ok())),
        picture.replace(|letter| is_numeric(letter) || letter == '\r', ""),
    )
}

/// The example's own sines differ by platform, so a coordinate may round the other way.
#[test]
fn the_manuals_picture_of_a_walk_is_what_the_example_draws() {
    let drawn = Path::new(FOLDER).join("walk.svg");
    let example = Program::named("example_characters").unwrap();
    assert!(
        example
            .link(Linkage::Static)
            .unwrap()
            .arg(&drawn)
            .status()
            .unwrap()
            .success()
    );
    let (numbers, text) = split(&fs::read_to_string(drawn).unwrap());
    let (old_numbers, old_text) = split(include_str!("../../docs/pictures/walk.svg"));
    assert!(
        text == old_text
            && numbers
                .iter()
                .zip(old_numbers)
                .all(|(a, b)| (a - b).abs() < 0.15),
        "it is stale: run `cargo example characters docs/pictures/walk.svg`"
    );
}

#[test]
#[cfg_attr(target_env = "msvc", ignore = "it gives the options of GCC and Clang")]
fn a_copy_of_a_layer_that_is_dropped_draws_a_complaint() {
    for (statement, is_accepted) in [
        ("layer.set_mask({})", true),
        ("layer.with_mask({})", false),
        ("layer.with_root_motion(boxbone::RootMotion(), 0)", false),
    ] {
        let source = Path::new(FOLDER).join("dropped.cpp");
        let text =
            format!("#include <boxbone.hpp>\nvoid f(boxbone::Layer &layer) {{ {statement}; }}\n");
        fs::write(&source, text).unwrap();
        let mut compiler = Program::named("cpp_wrapper_skeleton").unwrap().compiler();
        compiler.args(["-std=c++17", "-fsyntax-only", "-Werror", "-I"]);
        let output = compiler
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../include"))
            .arg(source)
            .output()
            .unwrap();
        let complains = String::from_utf8_lossy(&output.stderr).contains("nodiscard");
        assert_eq!(
            (output.status.success(), complains),
            (is_accepted, !is_accepted)
        );
    }
}
