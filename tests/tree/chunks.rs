//! A batch that lies apart from the other bodies goes in whole, and no other batch does.

use crate::games::translated;
use crate::{
    allowance::tree_with_allowance,
    scene::{Random, build, ids_in, new_tree, sorted},
};
use boxbone::tree::{Aabb, Filter, Id, Layout, NewBodies, Region, Tree};
use std::sync::atomic::Ordering::Relaxed;

fn visits_at(tree: &Tree, boxes: &[Aabb]) -> u64 {
    let query = |bounds: &Aabb| tree.query(&Region::Box(*bounds), None, &mut []).unwrap();
    boxes.iter().map(|bounds| query(bounds).visits.nodes).sum()
}

fn cluster(random: &mut Random, count: usize, width: f32, at: [f32; 3]) -> Vec<Aabb> {
    (0..count)
        .map(|_| translated(&random.unit_box(width), at))
        .collect()
}

fn add(tree: &mut Tree, boxes: &[Aabb], filter: Filter) -> Vec<Id> {
    let (mut ids, filters) = (vec![Id::default(); boxes.len()], vec![filter; boxes.len()]);
    let mut bodies = NewBodies::new(boxes);
    bodies.filters = &filters;
    tree.insert_batch(&bodies, &mut ids).unwrap();
    tree.validate().unwrap();
    ids
}

/// Whether the tree has a node for each node of a tree of just these boxes.
fn is_whole_in(tree: &Tree, boxes: &[Aabb]) -> bool {
    let mut alone = new_tree(Layout::Wide, None, 0.0);
    build(&mut alone, boxes);
    crate::upkeep::node_boxes(&alone).is_subset(&crate::upkeep::node_boxes(tree))
}

#[test]
fn only_a_batch_that_meets_few_bodies_goes_in_whole() {
    let mut random = Random(1);
    let level = cluster(&mut random, 10_000, 40.0, [0.0; 3]);
    // Beside the level, far from it, in a small part of it, and all over it.
    for (width, x, is_whole) in [
        (12.0, 40.0, true),
        (12.0, 1e6, true),
        (4.0, 9.0, true),
        (40.0, 0.0, false),
    ] {
        let mut tree = new_tree(Layout::Wide, None, 0.0);
        build(&mut tree, &level);
        let boxes = cluster(&mut random, 200, width, [x, 9.0, 9.0]);
        let ids = add(
            &mut tree,
            &boxes,
            Filter {
                category: 4,
                mask: 4,
            },
        );
        assert_eq!(is_whole_in(&tree, &boxes), is_whole, "{width} {x}");
        let (everywhere, mut hits) = (
            Region::Box(tree.bounds().unwrap()),
            [Default::default(); 200],
        );
        let found = tree
            .query(
                &everywhere,
                Some(&Filter {
                    category: 4,
                    mask: 4,
                }),
                &mut hits,
            )
            .unwrap();
        assert_eq!(
            (found.count, sorted(hits.map(|hit| hit.id))),
            (200, sorted(ids))
        );
    }
}

#[test]
fn a_level_that_streams_in_chunks_of_any_form_stays_well_shaped() {
    // Cubes, long strips, and clumps that all land on one spot.
    let places: [fn(usize) -> [f32; 3]; 3] = [
        |chunk| [(chunk / 8) as f32 * 12.0, 0.0, (chunk % 8) as f32 * 12.0],
        |chunk| [chunk as f32 * 2.0, 0.0, 0.0],
        |_| [0.0; 3],
    ];
    for (place, stretch) in places
        .into_iter()
        .zip([[1.0; 3], [0.15, 0.3, 40.0], [3.0; 3]])
    {
        let (mut random, mut tree) = (Random(2), new_tree(Layout::Wide, None, 0.0));
        let mut chunks = std::collections::VecDeque::new();
        for chunk in 0..300 {
            let mut boxes = vec![];
            for _ in 0..random.pick(&[40, 100, 400]) {
                let within = stretch.map(|stretch| stretch * random.between(0.0, 12.0));
                boxes.push(translated(
                    &translated(&random.unit_box(0.0), within),
                    place(chunk),
                ));
            }
            chunks.push_back((add(&mut tree, &boxes, Filter::DEFAULT), boxes));
            if chunks.len() > 60 {
                tree.remove_batch(&chunks.pop_front().unwrap().0).unwrap();
            }
            tree.clear_moved();
            if chunk % 20 == 19 {
                let all: Vec<Aabb> = chunks.iter().flat_map(|chunk| chunk.1.clone()).collect();
                let mut fresh = new_tree(Layout::Wide, None, 0.0);
                build(&mut fresh, &all);
                let shape = visits_at(&tree, &all) as f64 / visits_at(&fresh, &all) as f64;
                assert!(shape <= 2.0, "{stretch:?}, chunk {chunk}: {shape}");
                assert_eq!(ids_in(&tree, tree.bounds().unwrap()).len(), all.len());
            }
        }
    }
}

#[test]
fn batches_of_either_kind_fit_in_reserved_room() {
    let (mut random, (mut tree, allowance)) = (Random(3), tree_with_allowance());
    tree.reserve(10_000).unwrap();
    for bounds in cluster(&mut random, 7000, 40.0, [0.0; 3]) {
        tree.insert(&bounds, 0).unwrap();
    }
    allowance.store(0, Relaxed);
    for x in [50.0, 0.0] {
        add(
            &mut tree,
            &cluster(&mut random, 1500, 40.0, [x, 0.0, 0.0]),
            Filter::DEFAULT,
        );
    }
    assert_eq!(tree.len(), 10_000);
}
