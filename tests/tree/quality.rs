//! How good the trees are, measured in visits, areas and bytes and never in time.

use crate::scene::{LAYOUTS, Random, build, cube, every_tree, new_tree};
use boxbone::tree::{Aabb, Filter, Id, Layout, NewBodies, PairSearch, Region};

const WORLD: f32 = 24.0;

fn scene(count: usize) -> Vec<Aabb> {
    let mut random = Random(7);
    (0..count).map(|_| random.unit_box(WORLD)).collect()
}

#[test]
fn filters_and_static_marks_prune_at_inner_nodes() {
    let boxes = scene(2000);
    let side = |bounds: &Aabb| Filter {
        category: if bounds.min[0] < 2.0 { 2 } else { 1 },
        mask: 3,
    };
    let filters: Vec<Filter> = boxes.iter().map(side).collect();
    for mut tree in every_tree(0.0) {
        let mut bodies = NewBodies::new(&boxes);
        (bodies.filters, bodies.is_static) = (&filters, &[true; 2000]);
        tree.build(&bodies, &mut [Id::default(); 2000]).unwrap();
        let world = Region::Box(cube(0.0, 2.0 * WORLD));
        let visits = |filter| tree.query(&world, filter, &mut []).unwrap().visits;
        let (all, few) = (
            visits(None),
            visits(Some(&Filter {
                category: 1,
                mask: 2,
            })),
        );
        assert_eq!((all.nodes as usize, all.leaves), (tree.stats().nodes, 2000));
        assert!(4 * few.nodes < all.nodes);
        assert_eq!(
            tree.find_pairs(PairSearch::ALL, &mut [])
                .unwrap()
                .visits
                .leaves,
            0
        );
    }
}

#[test]
fn parts_share_the_work_evenly() {
    for layout in LAYOUTS {
        let mut tree = new_tree(layout, None, 0.0);
        build(&mut tree, &scene(20_000));
        let work = |search| tree.find_pairs(search, &mut []).unwrap().visits.nodes;
        let whole = work(PairSearch::ALL);
        let shares = [0, 1, 2, 3].map(|part| work(PairSearch::ALL.part(part, 4)));
        assert_eq!(shares.iter().sum::<u64>(), whole);
        assert!(shares.iter().all(|&share| 3 * share < whole), "{shares:?}");
    }
}

#[test]
fn a_million_boxes_take_at_most_160_bytes_each() {
    let mut random = Random(10);
    let boxes: Vec<Aabb> = (0..1_000_000).map(|_| random.unit_box(150.0)).collect();
    for layout in [Layout::Wide, Layout::BinaryVolume] {
        let mut tree = new_tree(layout, None, 0.0);
        build(&mut tree, &boxes[1..]);
        // One more makes every array grow.
        tree.insert(&boxes[0], 0).unwrap();
        tree.insert(&boxes[0], 0)
            .and_then(|id| tree.remove(id))
            .unwrap();
        tree.validate().unwrap();
        assert!(tree.stats().bytes <= 160 * boxes.len());
        let probe = cube(70.0, 75.0);
        let expected = boxes
            .iter()
            .filter(|bounds| crate::model::overlap(bounds, &probe))
            .count();
        assert_eq!(crate::scene::ids_in(&tree, probe).len(), expected);
    }
}
