//! The fuzz targets on seeded mutations, which are the same on every run.
//!
//! `BOXBONE_MUTATIONS` sets how many inputs each test tries.

#![cfg(feature = "import")]

#[path = "../fuzz/src/targets/mod.rs"]
mod targets;

use std::panic::{AssertUnwindSafe, catch_unwind};
use targets::{Random, Target};

/// Counts, offsets and floats that sit at an edge.
const WORDS: [u32; 10] = [
    0,
    1,
    0xffff,
    0x7fff_ffff,
    0x8000_0000,
    0xffff_ffff,
    0x7f7f_ffff,
    0x7f80_0000,
    0x0080_0000,
    0x5d5e_0b6b,
];

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    if bytes.is_empty() {
        return;
    }
    // Half of the changes go to the start, where the headers and tables are.
    let reach = random.pick(&[bytes.len(), bytes.len().min(160)]);
    let at = random.below(reach);
    let span = at..bytes.len().min(at + 1 + random.below(16));
    let mut overwrite = |new: &[u8]| bytes[at..].iter_mut().zip(new).for_each(|(a, b)| *a = *b);
    match random.below(16) {
        0..3 => overwrite(&random.pick(&WORDS).to_le_bytes()),
        3..6 => overwrite(&[random.bits() as u8]),
        6..8 => bytes[at] = bytes[at].wrapping_add(random.pick(&[1, 255])),
        8..12 => bytes[at] ^= 1 << random.below(8),
        12 => {
            let to = random.below(bytes.len() - span.len() + 1);
            bytes.copy_within(span, to);
        }
        13 => drop(bytes.drain(span)),
        14 => drop(bytes.splice(at..at, bytes[span].to_vec())),
        _ => bytes.truncate(bytes.len() - span.len()),
    }
}

/// Memory that ends at a page which faults when touched. It is never freed.
fn guarded_memory() -> &'static mut [u8] {
    /// A multiple of every page size in use.
    const PAGE: usize = 1 << 16;
    const ROOM: usize = 64 * PAGE;
    let block = vec![0_u8; ROOM + 2 * PAGE].leak();
    let start = block.as_ptr().align_offset(PAGE);
    let (memory, _guard) = block[start..].split_at_mut(ROOM);
    #[cfg(unix)]
    {
        // SAFETY: the range is whole pages of a leaked block, and nothing refers to it again.
        let status = unsafe { libc::mprotect(_guard.as_mut_ptr().cast(), PAGE, libc::PROT_NONE) };
        assert_eq!(status, 0);
    }
    memory
}

/// Tries `rounds` inputs, and makes a new seed for every `per_seed` of them.
fn survive(name: &str, rounds: usize, per_seed: usize) {
    let target = Target::named(name).unwrap();
    let rounds = std::env::var("BOXBONE_MUTATIONS").map_or(rounds, |count| count.parse().unwrap());
    let (memory, mut random) = (guarded_memory(), Random(1));
    let (mut seed, mut accepted) = (Vec::new(), 0);
    for round in 0..rounds {
        if round % per_seed == 0 {
            seed = (target.seed)(&mut random);
        }
        let mut bytes = seed.clone();
        (0..=random.below(3)).for_each(|_| mutate(&mut bytes, &mut random));
        let start = memory.len() - bytes.len();
        let placed = &mut memory[start..];
        placed.copy_from_slice(&bytes);
        match catch_unwind(AssertUnwindSafe(|| (target.run)(placed))) {
            Ok(is_accepted) => accepted += usize::from(is_accepted),
            Err(_) => {
                let path = format!("{}/{name}-{round}", env!("CARGO_TARGET_TMPDIR"));
                std::fs::write(&path, bytes).unwrap();
                panic!("round {round} failed, and its input is in {path}");
            }
        }
    }
    println!("{name}: {accepted} of {rounds} inputs were accepted");
    assert!(accepted > rounds / 20, "too few get past the first checks");
}

#[test]
fn clip_blob() {
    survive("clip_blob", 4000, 50);
}

#[test]
fn pack() {
    survive("pack", 4000, 50);
}

#[test]
fn tree_snapshot() {
    survive("tree_snapshot", 4000, 50);
}

#[test]
fn biovision() {
    survive("biovision", 3000, 20);
}

#[test]
fn gltf() {
    survive("gltf", 3000, 20);
}

#[test]
#[cfg(feature = "meshopt")]
fn meshopt() {
    survive("meshopt", 2000, 20);
}

#[test]
#[cfg(feature = "fbx")]
fn fbx() {
    survive("fbx", 2000, 20);
}

#[test]
fn encoder() {
    survive("encoder", 200, 1);
}

#[test]
fn tree_calls() {
    survive("tree_calls", 200, 1);
}
