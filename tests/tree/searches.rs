//! Every kind of search against brute force. On the grid of quarters, both are exact.

use crate::{
    model::{Expected, Model, by_id, is_pair, overlap, pair_of, see_each_other},
    scene::{Random, cast, gather, hits, pairs, sorted},
};
use boxbone::tree::{
    Aabb, CastHit, CastMode, Filter, Hit, Id, Neighbor, Pair, PairSearch, Plane, Ray, Region, Sweep,
};
use std::{array::from_fn, ops::ControlFlow};

pub fn squared_distance(bounds: &Aabb, point: [f32; 3]) -> f64 {
    let gap = |axis: usize| {
        f64::from(point[axis].clamp(bounds.min[axis], bounds.max[axis])) - f64::from(point[axis])
    };
    (0..3).map(|axis| gap(axis) * gap(axis)).sum()
}

/// The greatest value of the plane's function on the box.
pub fn deepest(bounds: &Aabb, plane: &Plane) -> f64 {
    let term =
        |axis: usize, corner: [f32; 3]| f64::from(plane.normal[axis]) * f64::from(corner[axis]);
    let terms = (0..3).map(|axis| term(axis, bounds.min).max(term(axis, bounds.max)));
    terms.sum::<f64>() + f64::from(plane.offset)
}

/// When the swept box first touches `bounds`.
pub fn first_touch(sweep: &Sweep, bounds: &Aabb) -> Option<f64> {
    let (mut enter, mut leave) = (0.0f64, f64::from(sweep.max_t));
    for axis in 0..3 {
        let low = f64::from(bounds.min[axis]) - f64::from(sweep.bounds.max[axis]);
        let high = f64::from(bounds.max[axis]) - f64::from(sweep.bounds.min[axis]);
        let speed = f64::from(sweep.direction[axis]);
        if speed != 0.0 {
            enter = enter.max((low / speed).min(high / speed));
            leave = leave.min((low / speed).max(high / speed));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enter <= leave).then_some(enter.abs())
}

fn grid_sweep(random: &mut Random) -> Sweep {
    let direction = from_fn(|_| random.pick(&[0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 2.0, -4.0]));
    let max_t = random.pick(&[0.0, 1.0, 3.0, f32::INFINITY, f32::INFINITY]);
    let mut sweep = Sweep::from(Ray::new(random.grid_point(), direction, max_t));
    if random.one_in(2) {
        sweep.bounds = random.grid_box();
    }
    sweep
}

impl Model {
    /// Returns how many results were compared.
    pub fn check_searches(&self, random: &mut Random) -> usize {
        let filter = random.one_in(2).then(|| random.filter());
        let filter = filter.as_ref();
        self.check_regions(random, filter)
            + self.check_cast(&grid_sweep(random), filter)
            + self.check_nearest(random, filter)
            + self.check_batches(random, filter)
            + self.check_pairs(random)
    }

    fn visible(&self, filter: Option<&Filter>) -> impl Iterator<Item = &Expected> {
        let sees =
            move |body: &&Expected| filter.is_none_or(|&own| see_each_other(own, body.filter));
        self.bodies.iter().filter(sees)
    }

    fn check_regions(&self, random: &mut Random, filter: Option<&Filter>) -> usize {
        let (bounds, center) = (random.grid_box(), random.grid_point());
        let radius = random.quarters(0, 5);
        let planes: Vec<Plane> = (0..random.below(7))
            .map(|_| Plane {
                normal: from_fn(|_| random.quarters(-1, 1)),
                offset: random.quarters(-2, 4),
            })
            .collect();
        self.check_region(Region::Box(bounds), filter, &|stored| {
            overlap(stored, &bounds)
        }) + self.check_region(Region::Point(center), filter, &|stored| {
            squared_distance(stored, center) == 0.0
        }) + self.check_region(Region::Sphere { center, radius }, filter, &|stored| {
            squared_distance(stored, center) <= f64::from(radius * radius)
        }) + self.check_region(Region::Frustum(&planes), filter, &|stored| {
            planes.iter().all(|plane| deepest(stored, plane) >= 0.0)
        })
    }

    fn check_region(
        &self,
        region: Region,
        filter: Option<&Filter>,
        touches: &dyn Fn(&Aabb) -> bool,
    ) -> usize {
        let expected = self.visible(filter).filter(|body| touches(&body.stored));
        let expected = expected.map(|body| Hit {
            id: body.id,
            user_data: body.user_data,
        });
        let found = hits(&self.tree, region, filter);
        assert_eq!(sorted(found.clone()), sorted(expected), "{region:?}");
        for stop_after in [usize::MAX, found.len() / 2 + 1] {
            let mut seen = Vec::new();
            self.tree
                .query_each(&region, filter, keep_until(&mut seen, stop_after))
                .unwrap();
            assert_eq!(seen, found[..stop_after.min(found.len())]);
        }
        found.len()
    }

    fn check_cast(&self, sweep: &Sweep, filter: Option<&Filter>) -> usize {
        let key = |hit: &CastHit| (hit.t.to_bits(), hit.id, hit.user_data);
        let expected = sorted(self.visible(filter).filter_map(|body| {
            let t = first_touch(sweep, &body.stored)? as f32;
            Some((t.to_bits(), body.id, body.user_data))
        }));
        let found = |mode| -> Vec<_> {
            cast(&self.tree, *sweep, mode, filter)
                .iter()
                .map(key)
                .collect()
        };
        let first = &expected[..expected.len().min(1)];
        assert_eq!(found(CastMode::All), expected, "{sweep:?}");
        assert_eq!(found(CastMode::Nearest), first);
        let any = found(CastMode::Any);
        assert!(any.len() == first.len() && any.iter().all(|hit| expected.contains(hit)));

        // The first call clips the path. Everything before the clip must still come, and no more.
        for clip in [f32::NAN, 1.5, -1.0] {
            let mut seen = Vec::new();
            let visit = |hit: &CastHit, _| {
                seen.push(key(hit));
                if seen.len() == 1 { clip } else { f32::INFINITY }
            };
            self.tree.cast_each(*sweep, filter, visit).unwrap();
            let before_clip = |t| clip.is_nan() || f32::from_bits(t) <= clip;
            let due = expected
                .iter()
                .filter(|hit| before_clip(hit.0) || Some(*hit) == seen.first());
            assert_eq!(sorted(&seen), sorted(due));
        }
        expected.len()
    }

    fn check_nearest(&self, random: &mut Random, filter: Option<&Filter>) -> usize {
        let (point, k) = (random.grid_point(), random.pick(&[0, 1, 2, 7, 40, 1000]));
        let reach = random.pick(&[0.0, 2.5, f32::INFINITY]);
        let distance = |body: &Expected| (squared_distance(&body.stored, point) as f32).sqrt();
        let near = self.visible(filter).filter(|body| distance(body) <= reach);
        let mut expected: Vec<(u32, Id)> =
            sorted(near.map(|body| (distance(body).to_bits(), body.id)));
        expected.truncate(k);
        let mut found = vec![Neighbor::default(); k];
        let count = self
            .tree
            .nearest(point, reach, filter, &mut found)
            .unwrap()
            .count;
        let found = found[..count]
            .iter()
            .map(|near| (near.distance.to_bits(), near.id));
        assert_eq!(found.collect::<Vec<_>>(), expected);
        count
    }

    fn check_batches(&self, random: &mut Random, filter: Option<&Filter>) -> usize {
        let tree = &self.tree;
        let boxes: [Aabb; 3] = from_fn(|_| random.grid_box());
        let singly = boxes.map(|bounds| hits(tree, Region::Box(bounds), filter));
        let boxes_found = check_batch(&singly, |hits, offsets| {
            tree.query_batch((&boxes).into(), filter, hits, offsets)
                .unwrap()
                .count
        });
        let sweeps: [Sweep; 3] = from_fn(|_| grid_sweep(random));
        let mode = random.pick(&[CastMode::Nearest, CastMode::Any, CastMode::All]);
        let singly = sweeps.map(|sweep| cast(tree, sweep, mode, filter));
        boxes_found
            + check_batch(&singly, |hits, offsets| {
                tree.cast_batch::<Sweep>((&sweeps).into(), mode, filter, hits, offsets)
                    .unwrap()
                    .count
            })
    }

    fn check_pairs(&self, random: &mut Random) -> usize {
        let moved_only = !random.one_in(3);
        let search = if moved_only {
            PairSearch::MOVED
        } else {
            PairSearch::ALL
        };
        let whole = pairs(&self.tree, search);
        assert_eq!(
            sorted(whole.iter().copied().map(by_id)),
            self.expected_pairs(moved_only)
        );

        let parts = random.pick(&[2, 3, 17]);
        let shares = (0..parts).flat_map(|part| pairs(&self.tree, search.part(part, parts)));
        assert_eq!(sorted(shares), sorted(whole.clone()));

        let (mut seen, stop_after) = (Vec::new(), 1 + random.below(whole.len() + 1));
        let mut keep = keep_until(&mut seen, stop_after);
        self.tree
            .find_pairs_each(search, move |pair| keep(*pair))
            .unwrap();
        assert_eq!(seen, whole[..stop_after.min(whole.len())]);
        whole.len()
    }

    pub fn check_pairs_with(&self, other: &Self, moved_only: bool) -> usize {
        let expected: Vec<Pair> = sorted(self.bodies.iter().flat_map(|a| {
            let partners = other.bodies.iter();
            let due =
                partners.filter(move |b| (!moved_only || a.moved || b.moved) && is_pair(a, b));
            due.map(move |b| pair_of(a, b))
        }));
        let search = if moved_only {
            PairSearch::MOVED
        } else {
            PairSearch::ALL
        };
        let find = |search| {
            gather(|pairs| {
                self.tree
                    .find_pairs_with(&other.tree, search, pairs)
                    .unwrap()
            })
        };
        let whole = find(search);
        assert_eq!(sorted(whole.clone()), expected);
        assert_eq!(
            sorted((0..3).flat_map(|part| find(search.part(part, 3)))),
            expected
        );

        let (mut seen, stop_after) = (Vec::new(), whole.len() / 2 + 1);
        let mut keep = keep_until(&mut seen, stop_after);
        self.tree
            .find_pairs_with_each(&other.tree, search, move |pair| keep(*pair))
            .unwrap();
        assert_eq!(seen, whole[..stop_after.min(whole.len())]);
        whole.len()
    }
}

fn keep_until<T>(seen: &mut Vec<T>, count: usize) -> impl FnMut(T) -> ControlFlow<()> {
    move |value| {
        seen.push(value);
        if seen.len() < count {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}

fn check_batch<T: Clone + Default + PartialEq + std::fmt::Debug>(
    singly: &[Vec<T>; 3],
    batch: impl Fn(&mut [T], &mut [usize]) -> usize,
) -> usize {
    let (mut short_offsets, mut offsets) = ([9; 4], [9; 4]);
    let mut results = vec![T::default(); batch(&mut [T::default()], &mut short_offsets)];
    assert_eq!(batch(&mut results, &mut offsets), results.len());
    assert_eq!(short_offsets, offsets);
    for (at, expected) in singly.iter().enumerate() {
        assert_eq!(results[offsets[at]..offsets[at + 1]], expected[..]);
    }
    results.len()
}
