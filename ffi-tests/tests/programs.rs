//! Runs every C and C++ program against both libraries.
//!
//! With the static one, each call whose status a program checks is made with floating-point traps
//! on, where the processor has them. See `c/check.h`.

use ffi_tests::{Linkage, Program};

fn run(name: &str, linkage: Linkage, traps: bool) {
    let mut command = Program::named(name).unwrap().link(linkage).unwrap();
    if traps {
        command.env("BOXBONE_TRAPS", "1");
    }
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
    ($(#[$attribute:meta])* $name:ident) => {
        mod $name {
            #[test]
            $(#[$attribute])*
            fn static_library() {
                super::run(stringify!($name), super::Linkage::Static, true);
            }

            #[test]
            $(#[$attribute])*
            fn shared_library() {
                super::run(stringify!($name), super::Linkage::Shared, false);
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/tests.rs"));
