//! Runs every C and C++ program against both libraries.

use ffi_tests::{Linkage, Program};

fn run(name: &str, linkage: Linkage) {
    let mut command = Program::named(name).unwrap().link(linkage).unwrap();
    if name == "example_pack" {
        command.arg("compat/v1.1/stored/hero.bxp");
    }
    let output = command
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    print!("{}", String::from_utf8_lossy(&output.stdout));
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{name}: {}", output.status);
}

macro_rules! program {
    ($name:ident) => {
        mod $name {
            #[test]
            fn static_library() {
                super::run(stringify!($name), super::Linkage::Static);
            }

            #[test]
            fn shared_library() {
                super::run(stringify!($name), super::Linkage::Shared);
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/tests.rs"));
