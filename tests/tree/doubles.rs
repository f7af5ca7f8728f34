//! Boxes and paths from double precision lose no hit, however far from the origin.

use crate::scene::{Random, build, cast, every_tree};
use boxbone::{
    Error,
    tree::{Aabb, CastMode, Ray, Sweep},
};
use std::array::from_fn;

type Point = [f64; 3];

/// The slab test, in doubles, for a cube of this half width that moves for one unit of time.
fn is_hit([min, max]: &[Point; 2], origin: Point, half: f64, direction: Point) -> bool {
    let (mut enter, mut leave) = (0f64, 1f64);
    for axis in 0..3 {
        let [a, b] = [min[axis] - half, max[axis] + half]
            .map(|side| (side - origin[axis]) / direction[axis]);
        (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
    }
    enter <= leave
}

#[test]
fn no_true_hit_is_lost_far_from_the_origin() {
    for (distance, half) in [(1e7, 0.0), (1e7, 0.1), (3e4, 0.0), (0.0, 0.0)] {
        for mut tree in every_tree(0.0) {
            let mut random = Random(8);
            let mut near = |around: Point, reach: f64| -> Point {
                around.map(|value| value + reach * (random.bits() as i64 as f64 / i64::MAX as f64))
            };
            let centre = [distance, -distance, distance / 3.0];
            let exact: Vec<[Point; 2]> = (0..200)
                .map(|_| near(centre, 30.0))
                .map(|min| [min, min.map(|value| value + 1.3)])
                .collect();
            let boxes: Vec<Aabb> = exact
                .iter()
                .map(|&[min, max]| Aabb::from_doubles(min, max).unwrap())
                .collect();
            let ids = build(&mut tree, &boxes);
            let (mut true_hits, mut lost_by_plain_rounding) = (0, 0);
            for target in exact.iter().cycle().take(2000) {
                // Each path ends close to a corner, which is where hits get lost.
                let (origin, end) = (near(centre, 40.0), near(target[0], 0.3));
                let direction: Point = from_fn(|axis| end[axis] - origin[axis]);
                let [min, max] = [-half, half].map(|by| origin.map(|value| value + by));
                let sweep = Sweep::from_doubles(min, max, direction, 1.0).unwrap();
                let plain = Ray::new(
                    origin.map(|at| at as f32),
                    direction.map(|at| at as f32),
                    1.0,
                );
                let [found, plain] =
                    [sweep, plain.into()].map(|path| cast(&tree, path, CastMode::All, None));
                for (_, &id) in exact
                    .iter()
                    .zip(&ids)
                    .filter(|(corners, _)| is_hit(corners, origin, half, direction))
                {
                    assert!(found.iter().any(|hit| hit.id == id), "lost at {distance}");
                    true_hits += 1;
                    lost_by_plain_rounding += usize::from(plain.iter().all(|hit| hit.id != id));
                }
            }
            assert!(true_hits > 500 && (distance < 1e7 || lost_by_plain_rounding > 0));
        }
    }
}

#[test]
fn a_box_is_the_smallest_that_holds_the_doubles() {
    let bounds = Aabb::from_doubles([1e7 + 0.25, -0.1, 2.0], [1e7 + 0.5, 0.1, 2.0]).unwrap();
    assert_eq!(bounds, Aabb::new([1e7, -0.1, 2.0], [1e7 + 1.0, 0.1, 2.0]));
}

#[test]
fn a_speed_too_small_for_a_float_still_arrives() {
    for mut tree in every_tree(0.0) {
        tree.insert(&Aabb::new([1e-20, 0.0, 0.0], [1.0; 3]), 0)
            .unwrap();
        let origin = [0.0, 0.5, 0.5];
        let hits = |max_t| {
            let sweep = Sweep::from_doubles(origin, origin, [1e-50, 0.0, 0.0], max_t).unwrap();
            cast(&tree, sweep, CastMode::All, None).len()
        };
        assert_eq!([hits(1e29), hits(1e31)], [0, 1]);
    }
}

#[test]
fn bad_doubles_are_refused() {
    let bounds = |min: f64, max: f64| Aabb::from_doubles([min; 3], [max; 3]).err();
    assert_eq!(bounds(1e7 + 0.2, 1e7 + 0.1), Some(Error::InvalidBox));
    assert_eq!(bounds(f64::NAN, 1.0), Some(Error::InvalidBox));
    assert_eq!(bounds(-1e18, 1e18), None);
    assert_eq!(bounds(0.0, 1e300), Some(Error::OutOfRange));
    let sweep =
        |speed: f64, max_t| Sweep::from_doubles([0.0; 3], [0.0; 3], [speed; 3], max_t).err();
    assert_eq!(sweep(f64::INFINITY, 1.0), Some(Error::NotFinite));
    assert_eq!(sweep(1e300, 1.0), Some(Error::OutOfRange));
    assert_eq!(sweep(1.0, -1e-300), Some(Error::InvalidArgument));
    assert_eq!(sweep(1.0, f64::INFINITY), None);
}
