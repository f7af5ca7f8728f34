//! A snapshot that loads gives a valid tree, which survives edits and answers queries rightly.
//!
//! An input is two bytes that seed the calls, and then the snapshot.

use super::input::{Input, Random};
use super::tree_calls::Run;
use boxbone::tree::Tree;
use boxbone::{Allocator, Error};

const CHECKSUM_AT: usize = 12;
const LENGTH_AT: usize = 16;

pub fn seed(random: &mut Random) -> Vec<u8> {
    let count = 8 << random.below(7);
    let calls = random.bytes(count);
    let input = &mut Input(&calls);
    let mut run = Run::start(input);
    run.make_calls(input);
    [&random.bytes(2)[..2], &run.tree.snapshot().unwrap()].concat()
}

pub fn run(bytes: &mut [u8]) -> bool {
    let Some((calls, snapshot)) = bytes.split_first_chunk_mut() else {
        return false;
    };
    let calls = Random(u16::from_le_bytes(*calls).into()).bytes(128);
    let input = &mut Input(&calls);
    if !input.one_in(16) {
        repair(snapshot);
    }
    match Tree::from_snapshot(snapshot, Some(input.simd()), Allocator::default()) {
        Ok(tree) => {
            Run::resume(tree).make_calls(input);
            true
        }
        Err(error) => {
            assert!(
                matches!(error, Error::Corrupt | Error::NewerFormat),
                "{error}"
            );
            false
        }
    }
}

fn repair(snapshot: &mut [u8]) {
    let length = snapshot.len() as u64;
    if let Some(field) = snapshot.get_mut(LENGTH_AT..LENGTH_AT + 8) {
        field.copy_from_slice(&length.to_le_bytes());
        let checksum = crc32fast::hash(&snapshot[LENGTH_AT..]);
        snapshot[CHECKSUM_AT..LENGTH_AT].copy_from_slice(&checksum.to_le_bytes());
    }
}
