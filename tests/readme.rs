//! The README shows the examples that the tests run.

#[test]
fn the_examples_are_the_tested_files() {
    let readme = include_str!("../README.md");
    assert!(readme.contains(include_str!("../examples-c/readme.c")));
    assert!(readme.contains(include_str!("../python/examples/readme.py")));
}
