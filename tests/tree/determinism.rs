//! Hits, their order and snapshots have the same bits at every SIMD level, on every platform.

use crate::games::translated;
use crate::scene::{Random, build, bytes_of, cast, every_tree, hits, pairs};
use boxbone::tree::{
    Aabb, CastMode, Layout, Neighbor, Pair, PairSearch, Plane, Ray, Region, Sweep, Tree,
};
use crc32fast::Hasher;

const WORLD: f32 = 16.0;

fn add(digest: &mut Hasher, values: impl IntoIterator<Item = u64>) {
    values
        .into_iter()
        .for_each(|value| digest.update(&value.to_le_bytes()));
}

fn add_pairs(digest: &mut Hasher, pairs: &[Pair]) {
    add(
        digest,
        pairs.iter().flat_map(|pair| pair.ids.map(|id| id.0)),
    );
}

/// A checksum of the results of each kind of search, in their order.
pub fn digest_of_searches(tree: &Tree, seed: u64) -> u32 {
    let (mut digest, mut random) = (Hasher::new(), Random(seed));
    for _ in 0..10 {
        let (bounds, center) = (random.unit_box(WORLD / 2.0), random.point(0.0, WORLD / 2.0));
        let planes = [(); 5].map(|()| Plane {
            normal: random.point(-1.0, 1.0),
            offset: 2.0,
        });
        let sphere = Region::Sphere {
            center,
            radius: 1.7,
        };
        for region in [
            Region::Box(bounds),
            Region::Point(center),
            sphere,
            Region::Frustum(&planes),
        ] {
            add(
                &mut digest,
                hits(tree, region, None).iter().map(|hit| hit.id.0),
            );
        }
        let ray = Ray::new(center, random.point(-1.0, 1.0), 9.0);
        for sweep in [
            ray.into(),
            Sweep {
                bounds,
                ..ray.into()
            },
        ] {
            for mode in [CastMode::Nearest, CastMode::Any, CastMode::All] {
                let found = cast(tree, sweep, mode, None);
                add(
                    &mut digest,
                    found
                        .iter()
                        .flat_map(|hit| [hit.id.0, hit.t.to_bits().into()]),
                );
            }
            let visits = tree.cast_each(sweep, None, |hit, max_t| {
                add(&mut digest, [hit.id.0]);
                max_t
            });
            add(&mut digest, [visits.unwrap().nodes]);
        }
        let mut near = [Neighbor::default(); 9];
        tree.nearest(center, f32::INFINITY, None, &mut near)
            .unwrap();
        add(
            &mut digest,
            near.iter()
                .flat_map(|near| [near.id.0, near.distance.to_bits().into()]),
        );
    }
    for search in [
        PairSearch::ALL,
        PairSearch::MOVED,
        PairSearch::MOVED.part(1, 3),
    ] {
        add_pairs(&mut digest, &pairs(tree, search));
    }
    add_pairs(&mut digest, tree.began_pairs());
    add_pairs(&mut digest, tree.ended_pairs());
    digest.finalize()
}

/// Steps a scene through bulk builds, single edits, repairs and rebuilds.
fn digest_of_a_run(mut tree: Tree) -> u32 {
    let (mut digest, mut random) = (Hasher::new(), Random(1));
    let mut boxes: Vec<Aabb> = (0..1500).map(|_| random.unit_box(WORLD)).collect();
    let mut ids = build(&mut tree, &boxes[..1000]);
    ids.extend(
        boxes[1000..]
            .iter()
            .map(|bounds| tree.insert(bounds, 0).unwrap()),
    );
    for (movers, seed) in [40, 1500, 30, 600, 1500, 1500, 50, 1].into_iter().zip(0..) {
        for bounds in &mut boxes[..movers] {
            *bounds = translated(bounds, random.point(-0.7, 0.7));
        }
        tree.move_batch(
            &ids[..movers],
            (&boxes[..movers]).into(),
            Default::default(),
        )
        .unwrap();
        for _ in 0..5 {
            let at = random.below(ids.len());
            tree.remove(ids[at]).unwrap();
            ids[at] = tree.insert(&boxes[at], 0).unwrap();
        }
        add(&mut digest, [digest_of_searches(&tree, seed).into()]);
        tree.update_pairs().unwrap();
    }
    tree.shift_origin([0.1, -1e3, 7.0]).unwrap();
    digest.update(&bytes_of(&tree));
    digest.finalize()
}

/// The values may change with a heuristic, but only for all levels and platforms at once.
#[test]
fn every_level_gives_the_same_results_in_the_same_order() {
    let expected = |layout| match layout {
        Layout::Wide => 0x4acc_6ef7,
        Layout::BinaryVolume => 0xb2b1_dccf,
        _ => 0x8396_be69,
    };
    let runs: Vec<(Layout, u32)> = every_tree(0.1)
        .map(|tree| (tree.layout(), digest_of_a_run(tree)))
        .collect();
    assert!(
        runs.iter()
            .all(|&(layout, digest)| digest == expected(layout)),
        "{runs:x?}"
    );
}
