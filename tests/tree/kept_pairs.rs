//! Events in a scene large enough for jobs match brute force, through every kind of change.

use crate::games::translated;
use crate::{
    allowance::tree_with_allowance,
    jobs::{tree_on, workers},
    model::{overlap, see_each_other},
    scene::{Random, bytes_of},
};
use boxbone::{
    Error, SimdLevel,
    tree::{Aabb, Body, Id, Layout, NewBodies, Strided, Tree},
};
use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

const BODIES: usize = 9000;
/// Long, so that sorting along it leaves few boxes to compare.
const LENGTH: f32 = 900.0;

type Pairs = BTreeSet<[Id; 2]>;

/// Uses only the tree's list of bodies.
fn brute_force(tree: &Tree) -> Pairs {
    let mut bodies: Vec<Body> = tree.bodies().collect();
    bodies.sort_by(|a, b| a.bounds.min[0].total_cmp(&b.bounds.min[0]));
    let mut pairs = Pairs::new();
    for (at, a) in bodies.iter().enumerate() {
        for b in bodies[at + 1..]
            .iter()
            .take_while(|b| b.bounds.min[0] <= a.bounds.max[0])
        {
            let may_pair =
                see_each_other(a.filter, b.filter) && (a.group == 0 || a.group != b.group);
            if overlap(&a.bounds, &b.bounds) && may_pair && !(a.is_static && b.is_static) {
                pairs.insert(if a.id.index() < b.id.index() {
                    [a.id, b.id]
                } else {
                    [b.id, a.id]
                });
            }
        }
    }
    pairs
}

fn add(tree: &mut Tree, random: &mut Random, count: usize) {
    let start = tree.bounds().map_or([0.0; 3], |bounds| bounds.min);
    let boxes: Vec<Aabb> = (0..count)
        .map(|_| {
            translated(
                &translated(&random.unit_box(3.0), start),
                [random.between(0.0, LENGTH), 0.0, 0.0],
            )
        })
        .collect();
    tree.insert_batch(&NewBodies::new(&boxes), &mut vec![Id::default(); count])
        .unwrap();
}

fn edit(tree: &mut Tree, random: &mut Random) {
    let one_in = random.pick(&[1, 1, 3, 8, 40, 1000]);
    let chosen: Vec<Body> = tree.bodies().filter(|_| random.one_in(one_in)).collect();
    let ids: Vec<Id> = chosen.iter().map(|body| body.id).collect();
    match random.below(14) {
        0 => tree.set_filters(
            &ids,
            &Vec::from_iter(ids.iter().map(|_| {
                if random.one_in(4) {
                    random.filter()
                } else {
                    Default::default()
                }
            })),
        ),
        1 => tree.set_groups(
            &ids,
            &Vec::from_iter(ids.iter().map(|_| random.pick(&[0, 1, 2]))),
        ),
        2 => tree.set_static(&ids, &Vec::from_iter(ids.iter().map(|_| random.one_in(3)))),
        3 => tree.touch(&ids),
        4 => {
            add(tree, random, ids.len() / 2);
            tree.remove_batch(&ids[..ids.len() / 2])
        }
        // Going far and back rounds each box outward.
        5 => {
            let by = random.pick(&[0.0, 0.1, 1e6]);
            tree.shift_origin([0.0, by, 0.0])
                .and_then(|()| tree.shift_origin([1.0, -by, 0.0]))
        }
        6 => tree.shift_origin([0.0, 0.0, random.pick(&[-4.0, 4.0])]),
        7 => tree.restore(&bytes_of(tree)),
        8 if random.one_in(2) => {
            tree.clear_moved();
            Ok(())
        }
        _ => {
            let boxes = Vec::from_iter(
                chosen
                    .iter()
                    .map(|body| translated(&body.bounds, random.point(-0.2, 0.2))),
            );
            tree.move_batch(&ids, (&boxes).into(), Strided::default())
        }
    }
    .unwrap();
}

/// Returns the events of each update, which `update` makes.
fn play(
    mut tree: Tree,
    steps: usize,
    checks: bool,
    update: impl Fn(&mut Tree),
) -> Vec<[Vec<[Id; 2]>; 2]> {
    let (mut random, mut kept, mut events) = (Random(6), Pairs::new(), vec![]);
    add(&mut tree, &mut random, BODIES);
    let mut earlier = (tree.try_clone().unwrap(), kept.clone());
    for step in 0..steps {
        for _ in 0..=random.below(3) {
            edit(&mut tree, &mut random);
        }
        // Both happen in the middle of a step.
        if step % 7 == 3 {
            earlier.0.copy_from(&tree).unwrap();
            earlier.1 = kept.clone();
        } else if step % 7 == 5 {
            tree.copy_from(&earlier.0).unwrap();
            kept = earlier.1.clone();
        }
        update(&mut tree);
        let [began, ended] = [tree.began_pairs(), tree.ended_pairs()]
            .map(|pairs| Vec::from_iter(pairs.iter().map(|pair| pair.ids)));
        if checks {
            tree.validate().unwrap();
            let now = brute_force(&tree);
            assert!(began.iter().eq(now.difference(&kept)), "step {step}");
            assert!(ended.iter().eq(kept.difference(&now)), "step {step}");
            kept = now;
        }
        events.push([began, ended]);
    }
    events
}

fn update(tree: &mut Tree) {
    tree.update_pairs().unwrap();
}

#[test]
fn events_match_brute_force_in_the_same_order_with_any_workers() {
    let tree = |workers, layout| tree_on(workers, layout, 0.0, SimdLevel::best());
    let expected = play(tree(None, Layout::Wide), 80, true, update);
    assert!(
        expected
            .iter()
            .filter(|[began, ended]| !began.is_empty() && !ended.is_empty())
            .count()
            > 40
    );
    for (count, is_reversed) in [(1, true), (3, false)] {
        assert!(
            play(
                tree(Some(workers(count, is_reversed)), Layout::Wide),
                80,
                false,
                update
            ) == expected
        );
    }
    assert!(
        play(
            tree(Some(workers(2, false)), Layout::BinaryVolume),
            20,
            false,
            update
        ) == expected[..20]
    );
}

#[test]
fn an_update_that_runs_out_of_memory_can_be_repeated() {
    let (tree, allowance) = tree_with_allowance();
    let failures = AtomicUsize::new(0);
    play(tree, 30, true, |tree| {
        // A copy has no memory to work in, and gains one allocation from each attempt.
        *tree = tree.try_clone().unwrap();
        allowance.store(0, Relaxed);
        while let Err(error) = tree.update_pairs() {
            assert_eq!(error, Error::OutOfMemory);
            failures.fetch_add(1, Relaxed);
            allowance.store(1, Relaxed);
        }
        allowance.store(usize::MAX, Relaxed);
    });
    assert!(failures.into_inner() > 100);
}
