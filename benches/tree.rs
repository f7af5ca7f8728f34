//! The wide tree's main operations at each SIMD level, on 10,000 boxes spread evenly.
#![allow(missing_docs)]

#[allow(dead_code)]
#[path = "../tests/tree/games/mod.rs"]
mod games;
#[allow(dead_code)]
#[path = "../tests/tree/scene.rs"]
mod scene;

use boxbone::{
    SimdLevel,
    tree::{Aabb, CastHit, CastMode, Hit, Layout, Pair, PairSearch, Ray, Region},
};
use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use games::translated;
use scene::{Random, build, new_tree};

const COUNT: usize = 10_000;
const WORLD: f32 = 32.0;
const MARGIN: f32 = 0.1;

/// Each iteration handles `COUNT` boxes, queries or rays.
fn tree(criterion: &mut Criterion) {
    let mut random = Random(1);
    let boxes: Vec<Aabb> = (0..COUNT).map(|_| random.unit_box(WORLD)).collect();
    let shaken: Vec<Aabb> = boxes
        .iter()
        .map(|bounds| translated(bounds, random.point(-0.3, 0.3)))
        .collect();
    let probes: Vec<Aabb> = (0..COUNT).map(|_| random.unit_box(WORLD)).collect();
    let rays: Vec<Ray> = probes
        .iter()
        .map(|probe| Ray::new(probe.min, random.point(-WORLD, WORLD), 1.0))
        .collect();

    let mut group = criterion.benchmark_group("tree");
    group.throughput(Throughput::Elements(COUNT as u64));
    for simd in SimdLevel::available() {
        let name = |operation| BenchmarkId::new(operation, simd.name());
        let empty = || new_tree(Layout::Wide, Some(simd), MARGIN);
        let mut tree = empty();
        let ids = build(&mut tree, &boxes);

        group.bench_function(name("insert"), |bencher| {
            bencher.iter_batched_ref(
                empty,
                |tree| {
                    boxes
                        .iter()
                        .for_each(|bounds| _ = tree.insert(bounds, 0).unwrap())
                },
                BatchSize::LargeInput,
            );
        });
        group.bench_function(name("build"), |bencher| {
            bencher.iter_batched_ref(empty, |tree| build(tree, &boxes), BatchSize::LargeInput);
        });
        group.bench_function(name("remove"), |bencher| {
            bencher.iter_batched_ref(
                || tree.try_clone().unwrap(),
                |tree| ids.iter().for_each(|&id| tree.remove(id).unwrap()),
                BatchSize::LargeInput,
            );
        });
        group.bench_function(name("query"), |bencher| {
            let mut hits = [Hit::default(); 256];
            let mut query = |&probe| {
                tree.query(&Region::Box(probe), None, &mut hits)
                    .unwrap()
                    .count
            };
            bencher.iter(|| probes.iter().map(&mut query).sum::<usize>());
        });
        group.bench_function(name("ray"), |bencher| {
            let mut hit = [CastHit::default()];
            let mut cast = |&ray| {
                tree.cast(ray, CastMode::Nearest, None, &mut hit)
                    .unwrap()
                    .count
            };
            bencher.iter(|| rays.iter().map(&mut cast).sum::<usize>());
        });
        group.bench_function(name("frame"), |bencher| {
            let mut pairs = vec![Pair::default(); 8 * COUNT];
            let mut places = [&shaken, &boxes];
            bencher.iter(|| {
                tree.move_batch(&ids, places[0].into(), Default::default())
                    .unwrap();
                places.reverse();
                let found = tree.find_pairs(PairSearch::MOVED, &mut pairs).unwrap();
                tree.clear_moved();
                found
            });
        });
    }
}

criterion_group!(benches, tree);
criterion_main!(benches);
