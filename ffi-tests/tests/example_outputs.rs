//! What the programs cannot check by themselves: a picture, and what a compiler refuses.

use ffi_tests::{Linkage, Program};
use std::{fs, path::Path, process::Output};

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

/// Checks `text` with the compiler that built `program`.
fn compile(program: &str, standard: &str, file: &str, text: &str) -> Output {
    let source = Path::new(FOLDER).join(file);
    fs::write(&source, text).unwrap();
    let mut compiler = Program::named(program).unwrap().compiler();
    compiler.args([standard, "-fsyntax-only", "-Werror", "-I"]);
    compiler.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../include"));
    compiler.arg(source).output().unwrap()
}

#[test]
#[cfg_attr(target_env = "msvc", ignore = "it gives the options of GCC and Clang")]
fn a_copy_of_a_layer_that_is_dropped_draws_a_complaint() {
    for (statement, is_accepted) in [
        ("layer.set_mask({})", true),
        ("layer.with_mask({})", false),
        ("layer.with_root_motion(boxbone::RootMotion(), 0)", false),
    ] {
        let text =
            format!("#include <boxbone.hpp>\nvoid f(boxbone::Layer &layer) {{ {statement}; }}\n");
        let output = compile("cpp_wrapper_skeleton", "-std=c++17", "dropped.cpp", &text);
        let complains = String::from_utf8_lossy(&output.stderr).contains("nodiscard");
        assert_eq!(
            (output.status.success(), complains),
            (is_accepted, !is_accepted)
        );
    }
}

#[test]
#[cfg_attr(target_env = "msvc", ignore = "it gives the options of GCC and Clang")]
fn each_part_of_the_header_stands_alone_and_leaves_out_other_subjects() {
    for (part, function, is_declared) in [
        ("base", "bxb_version", true),
        ("base", "bxb_tree_create", false),
        ("tree", "bxb_tree_create", true),
        ("tree", "bxb_clip_open", false),
        ("clip", "bxb_clip_open", true),
        ("clip", "bxb_tree_create", false),
        ("character", "bxb_pack_open", true),
        ("character", "bxb_import_destroy", false),
        ("import", "bxb_import_destroy", true),
    ] {
        let text = format!(
            "#include <boxbone/{part}.h>\nint main(void) {{ (void){function}; return 0; }}\n"
        );
        for (program, file, standard) in [
            ("c_library", "part.c", "-std=c99"),
            ("cpp_header_cpp11", "part.cpp", "-std=c++11"),
        ] {
            let output = compile(program, standard, file, &text);
            assert_eq!(output.status.success(), is_declared, "{part}.h: {function}");
        }
    }
}
