//! A tree's answers against brute force in `f64`.
//!
//! Where rounding may add a body, the answer has to lie between the exact one and a loose one.

use super::input::Input;
use super::tree_model::*;
use boxbone::tree::{
    Aabb, CastHit, CastMode, Filter, Hit, Id, Neighbor, NewBodies, Options, Pair, PairSearch,
    Plane, Ray, Region, Sweep, Tree,
};
use std::{fmt::Debug, ops::ControlFlow::Continue};

/// The share by which a loose test grows a length: far more than a few `f32` roundings.
const LOOSE: f64 = 1e-5;
/// A length whose square underflows in `f32`.
const TINY: f64 = 1e-18;

pub fn check_one(tree: &Tree, bodies: &[Expected], input: &mut Input) {
    let filter = input.one_in(3).then(|| read_filter(input));
    let is_seen = |body: &&Expected| filter.is_none_or(|filter| filter.matches(body.filter));
    let seen: Vec<Expected> = bodies.iter().filter(is_seen).copied().collect();
    match input.below(10) {
        0..4 => check_region(tree, &seen, filter.as_ref(), input),
        4..7 => check_cast(tree, &seen, filter.as_ref(), input),
        7 => check_nearest(tree, &seen, filter.as_ref(), input),
        8 => check_pairs(tree, bodies, input),
        _ => check_pairs_across(tree, bodies, input),
    }
}

/// `touches` gets a box and 0 for the exact test, or 1 for the loose one.
fn check_found(
    query: &dyn Debug,
    found: &[Id],
    bodies: &[Expected],
    touches: impl Fn(&Aabb, f64) -> bool,
) {
    let mut known = 0;
    for body in bodies {
        let is_found = found.contains(&body.id);
        let looseness = f64::from(u8::from(is_found));
        assert_eq!(
            is_found,
            touches(&body.bounds, looseness),
            "{query:?} on {body:?}"
        );
        known += usize::from(is_found);
    }
    assert_eq!(known, found.len(), "a body is unknown or repeated");
}

fn distance(bounds: &Aabb, point: [f32; 3]) -> f64 {
    let gap = |axis: usize| {
        let nearest = point[axis].clamp(bounds.min[axis], bounds.max[axis]);
        f64::from(nearest) - f64::from(point[axis])
    };
    (0..3).map(|axis| gap(axis) * gap(axis)).sum::<f64>().sqrt()
}

fn loosen(length: f64, looseness: f64) -> f64 {
    length * (1.0 + looseness * LOOSE) + looseness * TINY
}

fn reaches_inside(bounds: &Aabb, plane: &Plane, looseness: f64) -> bool {
    let terms = [0, 1, 2].map(|axis| {
        let along = |corner: [f32; 3]| f64::from(plane.normal[axis]) * f64::from(corner[axis]);
        along(bounds.min).max(along(bounds.max))
    });
    let terms = terms.into_iter().chain([plane.offset.into()]);
    let size: f64 = terms.clone().map(f64::abs).sum();
    terms.sum::<f64>() + looseness * (LOOSE * size + TINY) >= 0.0
}

fn check_region(tree: &Tree, bodies: &[Expected], filter: Option<&Filter>, input: &mut Input) {
    let planes: Vec<Plane>;
    let (region, valid) = match input.below(4) {
        0 => {
            let bounds = read_box(input);
            (Region::Box(bounds), is_valid(&bounds))
        }
        1 => {
            let point = read_point(input);
            (Region::Point(point), in_range(&point))
        }
        2 => {
            let (center, radius) = (read_point(input), read_length(input));
            let valid = in_range(&center) && in_range(&[radius]) && radius >= 0.0;
            (Region::Sphere { center, radius }, valid)
        }
        _ => {
            let count = input.below(7);
            let plane = |_| Plane {
                normal: read_point(input),
                offset: 8.0 * read_length(input),
            };
            planes = (0..count).map(plane).collect();
            let is_valid = |plane: &Plane| in_range(&plane.normal) && in_range(&[plane.offset]);
            (Region::Frustum(&planes), planes.iter().all(is_valid))
        }
    };
    let mut all = Vec::new();
    let outcome = tree.query_each(&region, filter, |hit| {
        all.push(hit.id);
        Continue(())
    });
    assert_eq!(outcome.is_ok(), valid, "{region:?}");
    if !valid {
        return;
    }
    check_found(&region, &all, bodies, |bounds, looseness| match region {
        Region::Box(other) => bounds.overlaps(&other),
        Region::Point(point) => distance(bounds, point) == 0.0,
        Region::Sphere { center, radius } => {
            distance(bounds, center) <= loosen(radius.into(), looseness)
        }
        Region::Frustum(planes) => planes
            .iter()
            .all(|plane| reaches_inside(bounds, plane, looseness)),
        _ => unreachable!(),
    });

    let mut hits = vec![Hit::default(); input.below(20)];
    let found = tree.query(&region, filter, &mut hits).unwrap();
    assert_eq!(found.count, all.len());
    assert!(hits.iter().take(all.len()).all(|hit| all.contains(&hit.id)));
    if let Region::Box(bounds) = region {
        let mut offsets = [0; 3];
        tree.query_batch((&[bounds; 2]).into(), filter, &mut hits, &mut offsets)
            .unwrap();
        assert_eq!(offsets, [0, all.len(), 2 * all.len()]);
    }
}

fn is_on_path(bounds: &Aabb, sweep: &Sweep, looseness: f64) -> bool {
    // A hit's `t` is an `f32`, so even an endless path stops at the largest one.
    let max_t = sweep.max_t.min(f32::MAX);
    let (mut enter, mut exit) = (0.0, loosen(max_t.into(), looseness));
    for axis in 0..3 {
        let low = f64::from(bounds.min[axis]) - f64::from(sweep.bounds.max[axis]);
        let high = f64::from(bounds.max[axis]) - f64::from(sweep.bounds.min[axis]);
        let low = low - looseness * (LOOSE * low.abs() + TINY);
        let high = high + looseness * (LOOSE * high.abs() + TINY);
        let speed = f64::from(sweep.direction[axis]);
        if looseness > 0.0 && sweep.direction[axis].is_subnormal() {
            // The reciprocal overflows, and the tree errs toward a hit.
            continue;
        } else if speed != 0.0 {
            enter = (low / speed).min(high / speed).max(enter);
            exit = (low / speed).max(high / speed).min(exit);
        } else if low > 0.0 || high < 0.0 {
            return false;
        }
    }
    enter <= exit
}

fn check_cast(tree: &Tree, bodies: &[Expected], filter: Option<&Filter>, input: &mut Input) {
    let (bounds, direction, length) = (read_box(input), read_point(input), read_length(input));
    let max_t = input.pick(&[f32::INFINITY, length]);
    let mut sweep = Sweep::from(Ray::new(bounds.min, direction, max_t));
    if input.one_in(2) {
        sweep.bounds = bounds;
    }
    let cast = |mode, room: usize| {
        let mut hits = vec![CastHit::default(); room];
        let found = tree.cast(sweep, mode, filter, &mut hits).ok()?;
        hits.truncate(found.count);
        Some(hits)
    };
    let all = cast(CastMode::All, bodies.len() + 1);
    let valid = is_valid(&sweep.bounds) && in_range(&direction) && max_t >= 0.0;
    assert_eq!(all.is_some(), valid, "{sweep:?}");
    let Some(all) = all else { return };
    let ids: Vec<Id> = all.iter().map(|hit| hit.id).collect();
    check_found(&sweep, &ids, bodies, |bounds, looseness| {
        is_on_path(bounds, &sweep, looseness)
    });
    assert!(all.is_sorted_by_key(|hit| (hit.t, hit.id)), "{all:?}");
    assert_eq!(cast(CastMode::Nearest, 1).unwrap().first(), all.first());
    let any = cast(CastMode::Any, 1).unwrap();
    assert!(any.first().map_or(all.is_empty(), |hit| all.contains(hit)));

    let mut visited = Vec::new();
    let visit = |hit: &CastHit, max_t| {
        visited.push(hit.id);
        max_t
    };
    tree.cast_each(sweep, filter, visit).unwrap();
    assert_eq!(sorted(visited), sorted(ids));
    let mut offsets = [0; 3];
    tree.cast_batch(
        (&[sweep; 2]).into(),
        CastMode::All,
        filter,
        &mut [],
        &mut offsets,
    )
    .unwrap();
    assert_eq!(offsets, [0, all.len(), 2 * all.len()]);
}

fn check_nearest(tree: &Tree, bodies: &[Expected], filter: Option<&Filter>, input: &mut Input) {
    let (point, length) = (read_point(input), read_length(input));
    let reach = input.pick(&[f32::INFINITY, length]);
    let mut neighbors = vec![Neighbor::default(); 1 + input.below(12)];
    let outcome = tree.nearest(point, reach, filter, &mut neighbors);
    assert_eq!(outcome.is_ok(), in_range(&point) && reach >= 0.0);
    let Ok(found) = outcome else { return };
    let is_full = found.count == neighbors.len();
    let neighbors = &neighbors[..found.count];
    assert!(neighbors.is_sorted_by_key(|neighbor| neighbor.distance));
    let furthest = f64::from(neighbors.last().map_or(0.0, |last| last.distance));
    let ids: Vec<Id> = neighbors.iter().map(|neighbor| neighbor.id).collect();
    check_found(&(point, reach), &ids, bodies, |bounds, looseness| {
        let distance = distance(bounds, point);
        let is_near_enough = if looseness > 0.0 {
            distance <= loosen(furthest, 1.0)
        } else {
            !is_full || loosen(distance, 1.0) < furthest
        };
        is_near_enough && distance <= loosen(reach.into(), looseness)
    });
}

fn check_pairs(tree: &Tree, bodies: &[Expected], input: &mut Input) {
    let (moved_only, parts) = (input.one_in(2), input.pick(&[1, 2, 7]));
    let search = [PairSearch::ALL, PairSearch::MOVED][usize::from(moved_only)];
    let mut found = Vec::new();
    for part in 0..parts {
        let visit = |pair: &Pair| {
            found.push(in_order(pair.ids));
            Continue(())
        };
        tree.find_pairs_each(search.part(part, parts), visit)
            .unwrap();
    }
    let mut few = vec![Pair::default(); input.below(20)];
    assert_eq!(
        tree.find_pairs(search, &mut few).unwrap().count,
        found.len()
    );
    assert_eq!(sorted(found), pairs(bodies, moved_only));
}

fn check_pairs_across(tree: &Tree, bodies: &[Expected], input: &mut Input) {
    let count = input.below(12);
    let boxes: Vec<Aabb> = (0..count)
        .map(|_| read_box(input))
        .filter(is_valid)
        .collect();
    let mut other = Tree::new(&Options::default()).unwrap();
    let mut ids = vec![Id(0); boxes.len()];
    other.build(&NewBodies::new(&boxes), &mut ids).unwrap();
    let mut expected = Vec::new();
    for theirs in other.bodies().map(Expected::from) {
        let partners = bodies.iter().filter(|ours| ours.pairs_with(&theirs));
        expected.extend(partners.map(|ours| [ours.id, theirs.id]));
    }
    let mut found = vec![Pair::default(); expected.len()];
    let outcome = tree.find_pairs_with(&other, PairSearch::ALL, &mut found);
    assert_eq!(outcome.unwrap().count, expected.len());
    assert_eq!(sorted(found.iter().map(|pair| pair.ids)), sorted(expected));
}
