//! Kinds of failure that are known from other broad phases, each as a small input.

use crate::games::translated;
use crate::scene::{Random, build, bytes_of, cast, cube, every_tree, hits, ids_in, pairs};
use boxbone::{
    Error,
    tree::{
        Aabb, CastMode, Filter, Id, MAX_BODIES, MAX_COORDINATE, NewBodies, PairSearch, Ray, Region,
        Tree,
    },
};
use std::ops::ControlFlow;

const UNIT: Aabb = Aabb {
    min: [0.0; 3],
    max: [1.0; 3],
};

fn nearest_t(tree: &Tree, ray: Ray) -> Option<f32> {
    cast(tree, ray, CastMode::Nearest, None)
        .first()
        .map(|hit| hit.t)
}

fn event_counts(tree: &mut Tree) -> [usize; 2] {
    tree.update_pairs().unwrap();
    [tree.began_pairs().len(), tree.ended_pairs().len()]
}

#[test]
fn no_order_of_input_makes_a_deep_tree_or_loses_a_hit() {
    const COUNT: usize = 10_000;
    let shapes: [fn(f32) -> Aabb; 4] = [
        |i| cube(-i, i),
        |_| UNIT,
        |i| translated(&UNIT, [i, 0.0, 0.0]),
        |i| translated(&UNIT, [libm::powf(1.004, i), 0.0, 0.0]),
    ];
    for shape in shapes {
        let boxes: Vec<Aabb> = (1..=COUNT).map(|i| shape(i as f32)).collect();
        for mut tree in every_tree(0.0) {
            boxes
                .iter()
                .for_each(|bounds| _ = tree.insert(bounds, 0).unwrap());
            for _ in ["as inserted", "rebuilt"] {
                tree.validate().unwrap();
                // The bound for a tree whose siblings differ in height by at most one.
                assert!(tree.stats().height as f64 <= 1.4405 * (COUNT as f64).log2());
                let everything = cube(-MAX_COORDINATE, MAX_COORDINATE);
                assert_eq!(ids_in(&tree, everything).len(), COUNT);
                let ray = Ray::new([-2e4, 0.5, 0.5], [1.0, 0.0, 0.0], f32::INFINITY);
                assert_eq!(cast(&tree, ray, CastMode::All, None).len(), COUNT);
                tree.optimize().unwrap();
            }
        }
    }
}

#[test]
fn copies_of_one_box_all_pair_with_each_other() {
    for mut tree in every_tree(0.0) {
        build(&mut tree, &[UNIT; 1500]);
        let found = tree.find_pairs(PairSearch::ALL, &mut []).unwrap();
        assert_eq!(found.count, 1500 * 1499 / 2);
    }
}

#[test]
fn memory_stops_growing_after_the_first_round() {
    let mut random = Random(1);
    let boxes: Vec<Aabb> = (0..100).map(|_| random.unit_box(6.0)).collect();
    for mut tree in every_tree(0.0) {
        let mut round = || {
            let ids: Vec<Id> = boxes
                .iter()
                .map(|bounds| tree.insert(bounds, 0).unwrap())
                .collect();
            ids.into_iter().for_each(|id| tree.remove(id).unwrap());
            tree.stats().bytes
        };
        let first = round();
        assert!((1..1000).all(|_| round() == first));
    }
}

#[test]
fn a_bad_box_is_refused_and_changes_nothing() {
    let with_y = |min, max| Aabb::new([0.0, min, 0.0], [1.0, max, 1.0]);
    let bad = [
        (with_y(f32::NAN, 1.0), Error::InvalidBox),
        (with_y(0.0, f32::NAN), Error::InvalidBox),
        (with_y(2.0, 1.0), Error::InvalidBox),
        (with_y(0.0, f32::INFINITY), Error::OutOfRange),
        (
            with_y((-MAX_COORDINATE).next_down(), 0.0),
            Error::OutOfRange,
        ),
        (cube(-1e30, 1e30), Error::OutOfRange),
    ];
    for mut tree in every_tree(0.0) {
        let ids = build(&mut tree, &[UNIT, cube(5.0, 6.0)]);
        let before = bytes_of(&tree);
        for (bounds, error) in bad {
            let batch = [cube(8.0, 9.0), bounds];
            assert_eq!(tree.move_body(ids[0], &bounds, None), Err(error));
            assert_eq!(
                tree.move_batch(&ids, (&batch).into(), Default::default()),
                Err(error)
            );
            assert_eq!(tree.insert(&bounds, 0), Err(error));
            assert_eq!(
                tree.insert_batch(&NewBodies::new(&batch), &mut [Id(0); 2]),
                Err(error)
            );
            assert_eq!(tree.query(&Region::Box(bounds), None, &mut []), Err(error));
        }
        assert_eq!(ids_in(&tree, UNIT), ids[..1]);
        assert_eq!(bytes_of(&tree), before);
    }
}

#[test]
fn every_coordinate_of_every_box_in_a_batch_is_checked() {
    for mut tree in every_tree(0.0) {
        for (row, axis) in (0..3).flat_map(|row| (0..3).map(move |axis| (row, axis))) {
            for (min, max, error) in [
                (f32::NAN, 1.0, Error::InvalidBox),
                (0.0, f32::NAN, Error::InvalidBox),
                (2.0, 1.0, Error::InvalidBox),
                (-2e18, 1.0, Error::OutOfRange),
                (0.0, f32::INFINITY, Error::OutOfRange),
            ] {
                let mut batch = [UNIT; 3];
                (batch[row].min[axis], batch[row].max[axis]) = (min, max);
                let built = tree.build(&NewBodies::new(&batch), &mut [Id(0); 3]);
                let searched = tree.query_batch((&batch).into(), None, &mut [], &mut [0; 4]);
                assert_eq!((built, searched), (Err(error), Err(error)));
            }
        }
    }
}

#[test]
fn a_bad_batch_is_refused_and_changes_nothing() {
    for mut tree in every_tree(0.0) {
        let ids = build(&mut tree, &[UNIT; 3]);
        tree.remove(ids[2]).unwrap();
        tree.clear_moved();
        let before = bytes_of(&tree);
        let lasts = [
            (ids[0], Error::DuplicateId),
            (ids[2], Error::StaleId),
            (Id(0), Error::StaleId),
        ];
        for (last, error) in lasts {
            let batch = [ids[0], ids[1], last];
            let boxes = [cube(3.0, 4.0); 3];
            assert_eq!(
                tree.move_batch(&batch, (&boxes).into(), Default::default()),
                Err(error)
            );
            assert_eq!(tree.remove_batch(&batch), Err(error));
            assert_eq!(tree.set_user_data(&batch, &[1; 3]), Err(error));
            assert_eq!(
                tree.set_filters(
                    &batch,
                    &[Filter {
                        category: 2,
                        mask: 2
                    }; 3]
                ),
                Err(error)
            );
            assert_eq!(tree.set_static(&batch, &[true; 3]), Err(error));
        }
        assert_eq!(
            tree.set_user_data(&ids[..2], &[1]),
            Err(Error::InvalidArgument)
        );
        assert_eq!(
            tree.build(&NewBodies::new(&[UNIT]), &mut []),
            Err(Error::InvalidArgument)
        );
        assert_eq!(tree.reserve(MAX_BODIES + 1), Err(Error::LimitExceeded));
        assert_eq!(tree.shift_origin([2e18, 0.0, 0.0]), Err(Error::OutOfRange));
        assert_eq!(bytes_of(&tree), before);
    }
}

#[test]
fn a_removed_body_is_in_no_pair_and_its_id_is_refused() {
    for mut tree in every_tree(0.0) {
        let [a, other] = [7, 8].map(|data| tree.insert(&UNIT, data).unwrap());
        assert_eq!(event_counts(&mut tree), [1, 0]);
        tree.move_body(a, &cube(0.5, 1.5), None).unwrap();
        tree.remove(a).unwrap();
        let b = tree.insert(&UNIT, 9).unwrap();
        let found = pairs(&tree, PairSearch::MOVED);
        assert!(found.len() == 1 && found[0].ids.contains(&b) && found[0].ids.contains(&other));
        assert_eq!(tree.move_body(a, &UNIT, None), Err(Error::StaleId));
        assert_eq!(tree.remove(a), Err(Error::StaleId));

        assert_eq!(event_counts(&mut tree), [1, 1]);
        let ended = tree.ended_pairs()[0];
        assert_eq!((ended.ids, ended.user_data), ([a, other], [7, 8]));
        assert_ne!(tree.insert(&UNIT, 0).unwrap(), a);
        assert_eq!(tree.get(a), Err(Error::StaleId));
    }
}

#[test]
fn a_box_that_shrinks_is_not_found_where_it_was() {
    for mut tree in every_tree(0.0).chain(every_tree(0.1)) {
        let id = tree.insert(&cube(0.0, 10.0), 0).unwrap();
        tree.move_body(id, &UNIT, None).unwrap();
        assert_eq!(ids_in(&tree, cube(5.0, 6.0)), []);
    }
}

#[test]
fn changing_a_filter_begins_and_ends_a_pair() {
    let apart = Filter {
        category: 1,
        mask: 1,
    };
    for mut tree in every_tree(0.0) {
        let a = tree.insert_with(&UNIT, 0, apart, false).unwrap();
        tree.insert_with(
            &UNIT,
            0,
            Filter {
                category: 2,
                mask: 3,
            },
            false,
        )
        .unwrap();
        assert_eq!(event_counts(&mut tree), [0, 0]);
        tree.set_filters(&[a], &[Filter { mask: 3, ..apart }])
            .unwrap();
        assert_eq!(event_counts(&mut tree), [1, 0]);
        tree.set_filters(&[a], &[apart]).unwrap();
        assert_eq!(event_counts(&mut tree), [0, 1]);
    }
}

#[test]
fn a_teleport_pairs_in_the_very_next_update() {
    for mut tree in every_tree(0.0) {
        let ids = build(&mut tree, &[cube(100.0, 101.0), UNIT]);
        assert_eq!(event_counts(&mut tree), [0, 0]);
        tree.move_body(ids[0], &UNIT, None).unwrap();
        assert_eq!(event_counts(&mut tree), [1, 0]);
    }
}

#[test]
fn a_body_with_no_category_is_listed_without_a_filter() {
    for mut tree in every_tree(0.0) {
        let id = tree
            .insert_with(
                &UNIT,
                0,
                Filter {
                    category: 0,
                    mask: 0,
                },
                false,
            )
            .unwrap();
        let mut walked = Vec::new();
        tree.walk(|node| {
            walked.extend(node.body.map(|body| body.id));
            ControlFlow::Continue(())
        });
        assert_eq!((walked, ids_in(&tree, UNIT)), (vec![id], vec![id]));
        let everything = Filter {
            category: u64::MAX,
            mask: u64::MAX,
        };
        assert_eq!(hits(&tree, Region::Box(UNIT), Some(&everything)), []);
    }
}

#[test]
fn grazing_and_zero_length_rays_hit() {
    for mut tree in every_tree(0.0) {
        tree.insert(&UNIT, 0).unwrap();
        for (y, zero) in [(0.0, 0.0), (0.0, -0.0), (1.0, 0.0), (1.0, -0.0)] {
            let ray = Ray::new([-1.0, y, 0.5], [1.0, zero, 0.0], f32::INFINITY);
            assert_eq!(nearest_t(&tree, ray), Some(1.0));
        }
        for (direction, max_t) in [
            ([0.0; 3], f32::INFINITY),
            ([-1.0; 3], 0.0),
            ([0.0; 3], -0.0),
        ] {
            assert_eq!(
                nearest_t(&tree, Ray::new([0.5; 3], direction, max_t)),
                Some(0.0)
            );
            assert_eq!(nearest_t(&tree, Ray::new([2.0; 3], direction, max_t)), None);
            assert_eq!(
                nearest_t(&tree, Ray::new([-2.0; 3], direction, max_t)),
                None
            );
        }
    }
}

#[test]
fn boxes_at_the_limit_pair_with_a_small_one() {
    let world = cube(-MAX_COORDINATE, MAX_COORDINATE);
    for mut tree in every_tree(0.0).chain(every_tree(MAX_COORDINATE)) {
        tree.insert(&UNIT, 0).unwrap();
        for count in 1..=100 {
            tree.insert(&world, 0).unwrap();
            assert_eq!(event_counts(&mut tree), [count, 0]);
        }
        tree.validate().unwrap();
        assert!(tree.stats().internal_area.is_finite());
    }
}
