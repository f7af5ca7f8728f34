//! Compression and decoding at each SIMD level, and compression as clips grow.

#[allow(dead_code)]
#[path = "../tests/clip/rigs.rs"]
mod rigs;

use boxbone::clip::{self, BoundsOptions, Clip, ClipBounds, OpenOptions, Options, Rounding};
use boxbone::{SimdLevel, Transform};
use criterion::{BenchmarkId, Criterion, Throughput};
use rigs::{Random, Rig, Shape};
use std::hint::black_box;

const JOINTS: usize = 60;
const SAMPLES: usize = 300;

fn levels(criterion: &mut Criterion) {
    let rig = Rig::new(&mut Random(1), Shape::character(JOINTS, SAMPLES));
    let random = &mut Random(2);
    let times: Vec<f64> = (0..1024)
        .map(|_| random.unit() * (SAMPLES - 1) as f64 / 30.0)
        .collect();
    let expected = clip::compress(&rig.raw(), &Options::default())
        .unwrap()
        .bytes;
    let mut group = criterion.benchmark_group("clip");
    for level in SimdLevel::available() {
        let (mut options, mut open) = (Options::default(), OpenOptions::default());
        (options.simd, open.simd) = (Some(level), Some(level));
        assert_eq!(
            *clip::compress(&rig.raw(), &options).unwrap().bytes,
            *expected
        );
        let id = |name| BenchmarkId::new(name, level.name());
        group.bench_function(id("compress"), |bencher| {
            bencher.iter(|| clip::compress(&rig.raw(), &options))
        });

        let clip = Clip::open(&expected, &open).unwrap();
        let mut pose = [Transform::IDENTITY; JOINTS];
        let mut draws = times.iter().copied().cycle().zip((0..JOINTS).cycle());
        group.bench_function(id("pose"), |bencher| {
            bencher.iter(|| {
                clip.decode(
                    draws.next().unwrap().0,
                    Rounding::Interpolate,
                    black_box(&mut pose),
                )
            });
        });
        group.bench_function(id("joint"), |bencher| {
            bencher.iter(|| {
                draws
                    .next()
                    .map(|(time, joint)| clip.decode_joint(time, Rounding::Interpolate, joint))
            });
        });
    }

    let clip = Clip::open(&expected, &OpenOptions::default()).unwrap();
    group.bench_function("open", |bencher| {
        bencher.iter(|| Clip::open(black_box(&expected), &OpenOptions::default()))
    });
    let bound = || {
        ClipBounds::new(
            &clip,
            &rig.parents,
            &[0.05; JOINTS],
            &BoundsOptions::default(),
        )
        .unwrap()
    };
    group.bench_function("bounds/new", |bencher| bencher.iter(bound));
    let (bounds, mut times) = (bound(), times.iter().cycle());
    group.bench_function("bounds/over", |bencher| {
        bencher.iter(|| times.next().map(|&time| bounds.over(time, time + 0.25)))
    });
}

fn growth(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("clip/growth");
    group.sample_size(10);
    for (joints, samples) in [(100, 100), (1000, 100), (4, 20_000), (4, 200_000)] {
        let rig = Rig::new(&mut Random(1), Shape::character(joints, samples));
        group.throughput(Throughput::Elements((joints * samples) as u64));
        group.bench_function(format!("{joints}x{samples}"), |bencher| {
            bencher.iter(|| clip::compress(&rig.raw(), &Options::default()).unwrap())
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    levels(&mut criterion);
    growth(&mut criterion);
    criterion.final_summary();
}
