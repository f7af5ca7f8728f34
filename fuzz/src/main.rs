//! Runs the target that `BOXBONE_FUZZ_TARGET` names under libFuzzer.
//!
//! All targets share one executable, because the instrumented build is slow.

#![no_main]

mod targets;

use std::{env, fs, path::Path, sync::LazyLock};
use targets::{Random, Target};

const SEEDS: usize = 64;

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("BOXBONE_FUZZ_TARGET").unwrap_or_default();
    Target::named(&name).expect("BOXBONE_FUZZ_TARGET should name a target")
});

fn write_seeds(folder: &Path) {
    let mut random = Random(0);
    for index in 0..SEEDS {
        let seed = (TARGET.seed)(&mut random);
        fs::write(folder.join(format!("seed-{index}")), seed).expect("a seed should be written");
    }
}

libfuzzer_sys::fuzz_target!(
    init: {
        LazyLock::force(&TARGET);
        if let Some(folder) = env::var_os("BOXBONE_FUZZ_SEEDS") {
            write_seeds(folder.as_ref());
        }
    },
    |bytes: &[u8]| {
        // A block of the exact size lets the sanitizer see a read of even one byte too many.
        (TARGET.run)(&mut Box::<[u8]>::from(bytes));
    }
);
