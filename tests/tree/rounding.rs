//! Searches that only just touch, at every scale. Rounding may add a hit but never lose one.

use crate::{
    scene::{Random, build, cast, every_tree, hits, pairs},
    searches::{deepest, first_touch, squared_distance},
};
use boxbone::tree::{Aabb, CastMode, Id, PairSearch, Plane, Ray, Region, Sweep, Tree};
use std::array::from_fn;

const SCALES: [f32; 4] = [1e-30, 1.0, 3e4, 1e15];

/// Calls `check` with a corner of each box of a scene, and a point somewhere else.
fn aim_at_corners(mut check: impl FnMut(&Tree, &[Aabb], &[Id], [f32; 3], [f32; 3])) {
    for scale in SCALES {
        for mut tree in every_tree(0.0) {
            let mut random = Random(5);
            let scaled = |corner: [f32; 3]| corner.map(|value| value * scale);
            let boxes = (0..150).map(|_| random.unit_box(9.0));
            let boxes: Vec<_> = boxes
                .map(|unit| Aabb::new(scaled(unit.min), scaled(unit.max)))
                .collect();
            let ids = build(&mut tree, &boxes);
            for bounds in &boxes {
                let corner = from_fn(|axis| random.pick(&[bounds.min[axis], bounds.max[axis]]));
                check(
                    &tree,
                    &boxes,
                    &ids,
                    corner,
                    scaled(random.point(-9.0, 18.0)),
                );
            }
        }
    }
}

fn assert_none_lost(boxes: &[Aabb], ids: &[Id], found: &[Id], due: impl Fn(&Aabb) -> bool) {
    for (bounds, id) in boxes.iter().zip(ids) {
        assert!(!due(bounds) || found.contains(id), "{bounds:?} was lost");
    }
}

#[test]
fn rays_that_end_on_corners_lose_no_hit_and_add_only_near_ones() {
    aim_at_corners(|tree, boxes, ids, corner, origin| {
        let direction: [f32; 3] = from_fn(|axis| corner[axis] - origin[axis]);
        for stretch in [1.0, 3.0, 1e-12] {
            let ray = Ray::new(
                origin,
                direction.map(|value| value * stretch),
                1.0 / stretch,
            );
            let found: Vec<Id> = cast(tree, ray, CastMode::All, None)
                .iter()
                .map(|hit| hit.id)
                .collect();
            assert_none_lost(boxes, ids, &found, |bounds| {
                first_touch(&ray.into(), bounds).is_some()
            });

            if ray.direction.iter().all(|speed| speed.is_normal()) {
                let slack = 1e-5 * direction.iter().map(|value| value.abs()).sum::<f32>();
                let bounds = Aabb::new(origin.map(|at| at - slack), origin.map(|at| at + slack));
                let thick = Sweep {
                    bounds,
                    ..ray.into()
                };
                let near = |id: &Id| first_touch(&thick, &tree.get(*id).unwrap().bounds).is_some();
                assert!(found.iter().all(near));
            }
        }
    });
}

#[test]
fn spheres_and_planes_through_corners_lose_no_hit() {
    aim_at_corners(|tree, boxes, ids, corner, center| {
        let found =
            |region| -> Vec<Id> { hits(tree, region, None).iter().map(|hit| hit.id).collect() };
        let radius = squared_distance(&Aabb::new(corner, corner), center).sqrt() as f32;
        assert_none_lost(
            boxes,
            ids,
            &found(Region::Sphere { center, radius }),
            |bounds| squared_distance(bounds, center) <= f64::from(radius) * f64::from(radius),
        );

        let normal = from_fn(|axis| (center[axis] - corner[axis]) / radius);
        let offset = -deepest(
            &Aabb::new(corner, corner),
            &Plane {
                normal,
                offset: 0.0,
            },
        ) as f32;
        let planes = [Plane { normal, offset }];
        assert_none_lost(boxes, ids, &found(Region::Frustum(&planes)), |bounds| {
            deepest(bounds, &planes[0]) >= 0.0
        });
    });
}

#[test]
fn shifting_the_origin_rounds_outward_by_less_than_one_step() {
    for mut tree in every_tree(0.0) {
        let mut random = Random(6);
        let boxes: Vec<Aabb> = (0..200).map(|_| random.unit_box(9.0)).collect();
        let ids = build(&mut tree, &boxes);
        tree.update_pairs().unwrap();
        let before = tree.stats().kept_pairs;
        // The last is lost in a sum of doubles, and must still widen the box.
        let origin = [-4e6, 0.125, 1e-300];
        tree.shift_origin(origin).unwrap();
        tree.validate().unwrap();
        for (old, &id) in boxes.iter().zip(&ids) {
            let new = tree.get(id).unwrap().bounds;
            for (axis, by) in origin[..2].iter().enumerate() {
                let [min, max] = [old.min[axis], old.max[axis]].map(|value| f64::from(value) - by);
                assert!(
                    f64::from(new.min[axis]) <= min && min < f64::from(new.min[axis].next_up())
                );
                assert!(
                    f64::from(new.max[axis]) >= max && max > f64::from(new.max[axis].next_down())
                );
            }
            assert_eq!(
                [new.min[2], new.max[2]],
                [old.min[2].next_down(), old.max[2]]
            );
        }
        // Boxes that grew into each other are reported.
        tree.update_pairs().unwrap();
        let after = pairs(&tree, PairSearch::ALL).len();
        assert!(after > before && tree.began_pairs().len() == after - before);
    }
}
