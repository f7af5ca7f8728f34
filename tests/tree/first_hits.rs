//! Batches of casts and nearest searches agree with single ones, and can leave out a group.

use crate::scene::{Random, cast, cube, every_tree, gather};
use boxbone::{
    Error,
    tree::{Aabb, CastHit, CastMode, Id, Neighbor, NewBodies, Ray, Search, Sweep, Tree},
};

/// The hits of each row.
fn rows_of(tree: &Tree, search: &Search, rows: usize) -> Vec<Vec<CastHit>> {
    let hits = gather(|hits| tree.search(search, hits, &mut vec![0; rows + 1]).unwrap());
    let mut offsets = vec![usize::MAX; rows + 1];
    tree.search(search, &mut [], &mut offsets).unwrap();
    offsets
        .windows(2)
        .map(|ends| hits[ends[0]..ends[1]].to_vec())
        .collect()
}

#[test]
fn each_row_finds_what_it_would_alone_but_for_its_group() {
    for (mut tree, seed) in every_tree(0.0).zip(0..) {
        let mut random = Random(seed);
        // On a grid, many hits tie.
        let boxes: Vec<Aabb> = (0..300).map(|_| random.grid_box()).collect();
        let groups: Vec<u64> = boxes
            .iter()
            .map(|_| random.pick(&[0, 1, 1, 2, u64::MAX]))
            .collect();
        let filters: Vec<_> = boxes.iter().map(|_| random.filter()).collect();
        let mut bodies = NewBodies::new(&boxes);
        (bodies.groups, bodies.filters) = (&groups, &filters);
        tree.build(&bodies, &mut [Id::default(); 300]).unwrap();

        for rows in [0, 1, 7, 8, 64, 150] {
            let filter = random.one_in(2).then(|| random.filter());
            let skipped: Vec<u64> = (0..rows)
                .map(|_| random.pick(&[0, 1, 2, 3, u64::MAX]))
                .collect();
            let is_seen =
                |row: usize, id| skipped[row] == 0 || tree.get(id).unwrap().group != skipped[row];
            let run = |search: Search| {
                let mut search = search;
                (search.filter, search.skipped_groups) = (filter.as_ref(), &skipped);
                rows_of(&tree, &search, rows)
            };
            let rays: Vec<Ray> = (0..rows)
                .map(|_| {
                    Ray::new(
                        random.grid_point().map(|at| 2.0 * at),
                        random.grid_point(),
                        random.pick(&[0.0, 1.0, f32::INFINITY]),
                    )
                })
                .collect();
            let mut sweeps: Vec<Sweep> = rays.iter().map(|&ray| ray.into()).collect();
            let check = |search: &dyn Fn(CastMode) -> Vec<Vec<CastHit>>, sweeps: &[Sweep]| {
                let [nearest, any, all] =
                    [CastMode::Nearest, CastMode::Any, CastMode::All].map(search);
                for (row, &sweep) in sweeps.iter().enumerate() {
                    let mut expected = cast(&tree, sweep, CastMode::All, filter.as_ref());
                    expected.retain(|hit| is_seen(row, hit.id));
                    assert_eq!(all[row], expected);
                    assert_eq!(nearest[row], expected[..expected.len().min(1)]);
                    assert_eq!(any[row].len(), nearest[row].len());
                    assert!(any[row].iter().all(|hit| expected.contains(hit)));
                }
            };
            check(&|mode| run(Search::rays(&rays, mode)), &sweeps);
            sweeps
                .iter_mut()
                .for_each(|sweep| sweep.bounds = random.grid_box());
            check(&|mode| run(Search::sweeps(&sweeps, mode)), &sweeps);

            let points: Vec<[f32; 3]> = rays.iter().map(|ray| ray.origin).collect();
            let (k, reach) = (
                random.pick(&[0, 1, 5, 1000]),
                random.pick(&[2.0, f32::INFINITY]),
            );
            for (row, found) in run(Search::points(&points, k, reach)).iter().enumerate() {
                let mut all = [Neighbor::default(); 300];
                let count = tree
                    .nearest(points[row], reach, filter.as_ref(), &mut all)
                    .unwrap()
                    .count;
                let expected = all[..count]
                    .iter()
                    .filter(|near| is_seen(row, near.id))
                    .take(k);
                assert!(
                    found
                        .iter()
                        .map(|hit| (hit.id, hit.t))
                        .eq(expected.map(|near| (near.id, near.distance)))
                );
            }
        }
    }
}

#[test]
fn groups_that_do_not_match_the_rows_are_refused() {
    let tree = every_tree(0.0).next().unwrap();
    let rays = [Ray::default(); 2];
    let mut search = Search::rays(&rays, CastMode::Any);
    search.skipped_groups = &[1];
    assert_eq!(
        tree.search(&search, &mut [], &mut [0; 3]),
        Err(Error::InvalidArgument)
    );
}

/// Every child of every node is met, and only the lowest id is wanted.
pub fn check_a_batch_among_equal_boxes(tree: &Tree) {
    let rays = [Ray::new([-1.0; 3], [1.0; 3], 9.0); 9];
    let first = tree.bodies().map(|body| body.id).min().unwrap();
    for hits in rows_of(tree, &Search::rays(&rays, CastMode::Nearest), rays.len()) {
        assert_eq!((hits[0].id, hits[0].t), (first, 1.0));
    }
}

#[test]
fn equal_boxes_tie() {
    for mut tree in every_tree(0.0) {
        crate::scene::build(&mut tree, &[cube(0.0, 1.0); 1000]);
        check_a_batch_among_equal_boxes(&tree);
    }
}
