//! Size, error, blending and bounds on real motion.

use crate::bounds::{holds, positions};
use crate::corpus::{self, Entry, SETS};
use crate::oracle::{self, compress_checked, exact, frames, mix};
use boxbone::clip::{self, BoundsOptions, Clip, ClipBounds, Mode, Rounding};
use glam::{DVec3, Vec3};
use std::sync::LazyLock;

/// Each entry, compressed with the defaults at 0.01 cm.
static CLIPS: LazyLock<Vec<(Entry, Clip)>> = LazyLock::new(|| {
    let compress = |entry: Entry| {
        let clip = compress_checked(&entry.raw(), &corpus::options(0.01));
        (entry, clip)
    };
    corpus::load().into_iter().flatten().map(compress).collect()
});

/// Each set's clips, or nothing when there is no corpus.
fn sets() -> impl Iterator<Item = Vec<&'static (Entry, Clip<'static>)>> {
    let count = if CLIPS.is_empty() { 0 } else { SETS.len() };
    SETS.into_iter()
        .take(count)
        .map(|set| CLIPS.iter().filter(|(entry, _)| entry.set == set).collect())
}

#[test]
fn clips_are_smaller_than_acls_in_both_modes() {
    let mut options = corpus::options(0.01);
    options.mode = Mode::Smallest;
    for (set, targets) in sets().zip([[0.66, 0.55], [0.72, 0.62], [0.58, 0.51]]) {
        let mut totals = [0; 3];
        for (entry, clip) in set {
            let sizes = [
                clip.bytes().len(),
                compress_checked(&entry.raw(), &options).bytes().len(),
                entry.acl_bytes,
            ];
            assert!(sizes[0].max(sizes[1]) <= entry.acl_bytes, "{}", entry.name);
            totals = [0, 1, 2].map(|index| totals[index] + sizes[index]);
        }
        assert!(
            (0..2).all(|mode| totals[mode] as f64 <= targets[mode] * totals[2] as f64),
            "{totals:?}"
        );
    }
}

#[test]
fn the_bound_holds_at_a_millimetre_and_without_the_rest_pose() {
    for (index, (entry, _)) in CLIPS.iter().enumerate() {
        let mut options = corpus::options(0.1);
        compress_checked(&entry.raw(), &options);
        if entry.set == "game" {
            (options.rest_pose, options.mode) = (
                Some(&entry.rest_pose[..]),
                [Mode::BlendSafe, Mode::Smallest][index % 2],
            );
            assert!(
                clip::compress(&entry.raw(), &options)
                    .unwrap()
                    .report
                    .error
                    .within_precision()
            );
        }
    }
}

#[test]
fn even_blends_stay_within_one_and_a_half_precisions() {
    let mut worst = 0.0f64;
    for (entry, clip) in CLIPS.iter() {
        let (joints, samples, decoded) = (entry.parents.len(), entry.samples(), frames(clip));
        for first in 0..samples {
            for second in [(first + 1) % samples, (first + samples / 2) % samples] {
                let [source, decoded] = [&entry.poses, &decoded].map(|poses| {
                    [first, second].map(|sample| exact(&poses[sample * joints..][..joints]))
                });
                // Halfway between two opposite rotations could be on either side.
                if source[0]
                    .iter()
                    .zip(&source[1])
                    .all(|(a, b)| a.rotation.dot(b.rotation).abs() > 0.05)
                {
                    let [source, decoded] = [source, decoded].map(|[a, b]| mix(&a, &b, 0.5));
                    let error =
                        oracle::errors(&source, &decoded, &entry.parents, &corpus::options(0.01))
                            .into_iter()
                            .fold(0.0, f64::max);
                    assert!(
                        error <= 0.015,
                        "{}, samples {first} and {second}: {error}",
                        entry.name
                    );
                    worst = worst.max(error);
                }
            }
        }
    }
    println!("the worst blend is {:.2}× the precision", worst / 0.01);
}

#[test]
fn boxes_hold_every_sphere_and_are_tight() {
    const RADIUS: f32 = 5.0;
    const STEPS: usize = 17;
    let area = |size: DVec3| size.x * size.y + size.y * size.z + size.z * size.x;
    for set in sets() {
        let mut ratios = Vec::new();
        for (entry, clip) in &set {
            let bounds = ClipBounds::new(
                clip,
                &entry.parents,
                &vec![RADIUS; entry.parents.len()],
                &BoundsOptions::default(),
            )
            .unwrap();
            let time = |step: usize| step as f64 / STEPS as f64 / entry.rate;
            let extent = |step: usize| {
                let centres = positions(
                    clip,
                    &entry.parents,
                    &[],
                    step as f64 / STEPS as f64,
                    Rounding::Interpolate,
                )
                .into_iter();
                let extent = [
                    centres.clone().reduce(DVec3::min).unwrap(),
                    centres.reduce(DVec3::max).unwrap(),
                ];
                let instant = bounds.over(time(step), time(step)).unwrap();
                assert!(
                    extent.iter().all(|&corner| holds(&instant, corner, RADIUS)),
                    "{} at {}",
                    entry.name,
                    time(step)
                );
                extent
            };
            let extents: Vec<_> = (0..=STEPS * (entry.samples() - 1)).map(extent).collect();
            let span = ((0.25 * entry.rate * STEPS as f64) as usize).min(extents.len() - 1);
            for (start, extents) in extents.windows(span + 1).enumerate().step_by(STEPS + 6) {
                let [min, max] = extents.iter().fold(extents[0], |[min, max], [low, high]| {
                    [min.min(*low), max.max(*high)]
                });
                let found = bounds.over(time(start), time(start + span)).unwrap();
                assert!(holds(&found, min, RADIUS) && holds(&found, max, RADIUS));
                ratios.push(
                    area((Vec3::from(found.max) - Vec3::from(found.min)).as_dvec3())
                        / area(max - min + 2.0 * f64::from(RADIUS)),
                );
            }
        }
        ratios.sort_by(f64::total_cmp);
        let (median, ninetieth) = (ratios[ratios.len() / 2], ratios[ratios.len() * 9 / 10]);
        println!(
            "{}: median {median:.3}, 90th percentile {ninetieth:.3}",
            set[0].0.set
        );
        assert!(median <= 1.3 && ninetieth <= 1.6);
    }
}
