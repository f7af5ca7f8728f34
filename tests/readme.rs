//! The README and the manual show the examples that the tests run.

#[test]
fn the_examples_are_the_tested_files() {
    let readme = include_str!("../README.md");
    assert!(readme.contains(include_str!("../examples-c/readme.c")));
    assert!(readme.contains(include_str!("../python/examples/readme.py")));
}

#[test]
fn the_manual_shows_the_tested_program_for_packs_in_under_twenty_lines() {
    let program = include_str!("../examples-c/pack.c");
    assert!(include_str!("../docs/packs.md").contains(program) && program.lines().count() < 20);
}
