//! Random edits, with every answer compared to brute force.

use crate::{
    model::Model,
    scene::{LAYOUTS, Random, bytes_of, every_tree, new_tree},
};
use boxbone::tree::{Layout, Tree};

/// Runs `edits` calls, and searches after about every `pause`.
fn agree_with_brute_force(seeds: std::ops::Range<u64>, size: usize, edits: usize, pause: usize) {
    for seed in seeds {
        let margin = if seed % 4 < 2 { 0.0 } else { 0.25 };
        for tree in every_tree(margin) {
            println!("seed {seed}, {:?}, {:?}", tree.layout(), tree.simd());
            let mut model = Model::new(tree, seed, size);
            let (mut random, mut compared) = (Random(!seed), 0);
            for _ in 0..edits {
                model.edit();
                model.tree.validate().unwrap();
                if random.one_in(pause) {
                    model.check_bodies();
                    compared += model.check_searches(&mut random);
                }
            }
            assert!(compared > edits / pause);
        }
    }
}

#[test]
fn tiny_trees_agree_with_brute_force() {
    agree_with_brute_force(0..8, 6, 400, 1);
}

#[test]
fn medium_trees_agree_with_brute_force() {
    agree_with_brute_force(8..12, 120, 500, 8);
}

/// Large enough for repairs, and for work lists to turn from queues into stacks.
#[test]
fn large_crowded_trees_agree_with_brute_force() {
    agree_with_brute_force(13..15, 900, 120, 30);
}

#[test]
fn pairs_between_trees_of_any_layouts_agree_with_brute_force() {
    let mut compared = 0;
    for (tree, seed) in every_tree(0.0).zip(0..) {
        let mut first = Model::new(tree, seed, 60);
        for layout in LAYOUTS {
            let mut second = Model::new(new_tree(layout, None, 0.25), seed + 101, 60);
            for round in 0..120 {
                first.edit();
                second.edit();
                if round % 6 == 0 {
                    compared += first.check_pairs_with(&second, round % 12 == 0);
                }
            }
        }
    }
    assert!(compared > 1000);
}

#[test]
fn restored_and_cloned_trees_stay_identical_under_the_same_edits() {
    for (tree, seed) in every_tree(0.25).zip(0..) {
        let twin = tree.try_clone().unwrap();
        let [mut original, mut copy] = [tree, twin].map(|tree| Model::new(tree, seed, 500));
        for round in 0..150 {
            original.edit();
            copy.edit();
            let bytes = bytes_of(&original.tree);
            assert!(bytes == bytes_of(&copy.tree), "seed {seed}, round {round}");
            if round % 10 == 0 {
                let digest = crate::determinism::digest_of_searches;
                assert_eq!(digest(&original.tree, seed), digest(&copy.tree, seed));
                copy.tree = match round % 30 {
                    0 => original.tree.try_clone(),
                    _ => Tree::from_snapshot(&bytes, None, Default::default()),
                }
                .unwrap();
            }
        }
    }
}

/// Edits `bodies_edited` bodies in all, and checks that memory has settled after a quarter of that.
fn soak(layout: Layout, bodies_edited: usize) {
    let mut model = Model::new(new_tree(layout, None, 0.25), 3, 200);
    let (mut random, mut done) = (Random(4), 0);
    let mut peaks = [0; 4];
    while done < bodies_edited {
        let quarter = 4 * done / bodies_edited;
        done += (0..100).map(|_| model.edit()).sum::<usize>();
        model.check_bodies();
        model.check_searches(&mut random);
        peaks[quarter] = peaks[quarter].max(model.tree.stats().bytes);
    }
    println!("{layout:?}: peak bytes in each quarter {peaks:?}");
    assert!(peaks.iter().all(|&peak| peak <= peaks[0] * 3 / 2));
}

#[test]
fn a_short_soak_agrees_with_brute_force_in_flat_memory() {
    LAYOUTS.into_iter().for_each(|layout| soak(layout, 100_000));
}

#[test]
#[ignore = "takes minutes"]
fn ten_million_edits_agree_with_brute_force_in_flat_memory() {
    LAYOUTS
        .into_iter()
        .for_each(|layout| soak(layout, 10_000_000));
}
