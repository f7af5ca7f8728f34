//! The fuzz targets, shared by the libFuzzer executable and by `tests/seeded_fuzz.rs`.

mod clip_blob;
mod clip_source;
mod encoder;
mod import;
mod import_seeds;
mod input;
mod pack;
mod tree_calls;
mod tree_model;
mod tree_queries;
mod tree_snapshot;

pub use input::Random;

/// A way into the library, with the inputs to start from.
pub struct Target {
    name: &'static str,
    /// Panics on a fault, and otherwise says whether the library accepted the input. It repairs
    /// lengths and checksums in place, so stored data ends where the given bytes do.
    pub run: fn(&mut [u8]) -> bool,
    /// Makes an input to mutate.
    pub seed: fn(&mut Random) -> Vec<u8>,
}

static TARGETS: [Target; 9] = [
    Target {
        name: "clip_blob",
        run: clip_blob::run,
        seed: clip_blob::seed,
    },
    Target {
        name: "pack",
        run: pack::run,
        seed: pack::seed,
    },
    Target {
        name: "tree_snapshot",
        run: tree_snapshot::run,
        seed: tree_snapshot::seed,
    },
    Target {
        name: "biovision",
        run: import::run,
        seed: import_seeds::biovision,
    },
    Target {
        name: "gltf",
        run: import::run,
        seed: import_seeds::gltf,
    },
    Target {
        name: "meshopt",
        run: import::run,
        seed: import_seeds::meshopt,
    },
    Target {
        name: "fbx",
        run: import::run,
        seed: import_seeds::fbx,
    },
    Target {
        name: "encoder",
        run: encoder::run,
        seed: |random| random.bytes(512),
    },
    Target {
        name: "tree_calls",
        run: tree_calls::run,
        seed: |random| random.bytes(1024),
    },
];

impl Target {
    pub fn named(name: &str) -> Option<&'static Self> {
        TARGETS.iter().find(|target| target.name == name)
    }
}
