//! Size, error, blending and bounds on real motion.

use crate::bounds::{holds, positions};
use crate::corpus::{self, Entry, SETS};
use crate::oracle::{compress_checked, worst_blend};
use crate::{cliffs, effort};
use boxbone::clip::{self, BoundsOptions, Clip, ClipBounds, Mode, Options, RawClip, Rounding};
use glam::{DVec3, Vec3};
use std::sync::LazyLock;

/// Each entry, compressed with the defaults at 0.01 cm.
static CLIPS: LazyLock<Vec<(Entry, Clip)>> = LazyLock::new(|| {
    let compress = |entry: Entry| {
        let clip = compress_checked(&entry.raw(), &corpus::options(0.01));
        (entry, clip)
    };
    corpus::load()
        .expect("a corpus")
        .into_iter()
        .map(compress)
        .collect()
});

/// The same at the high effort.
static HIGH: LazyLock<Vec<Clip>> = LazyLock::new(|| {
    let options = effort::high(corpus::options(0.01));
    let compress = |(entry, _): &(Entry, _)| compress_checked(&entry.raw(), &options);
    CLIPS.iter().map(compress).collect()
});

/// Each set's clips.
fn sets() -> impl Iterator<Item = Vec<&'static (Entry, Clip<'static>)>> {
    SETS.into_iter()
        .map(|set| CLIPS.iter().filter(|(entry, _)| entry.set == set).collect())
}

#[test]
#[ignore = "needs BOXBONE_CORPUS"]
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
#[ignore = "needs BOXBONE_CORPUS"]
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
#[ignore = "needs BOXBONE_CORPUS"]
fn even_blends_stay_within_one_and_a_half_precisions() {
    let mut worst = [0.0f64; 2];
    for ((entry, normal), high) in CLIPS.iter().zip(HIGH.iter()) {
        let samples = entry.samples();
        // The last partner is none that the high effort's own check looks at.
        let partners = |first: usize| [1, samples / 2, 7 * first + 11].map(|gap| first + gap);
        let pairs = |first| partners(first).map(|second| [first, second % samples]);
        for (clip, worst) in [normal, high].into_iter().zip(&mut worst) {
            let pairs = (0..samples).flat_map(pairs);
            let error = worst_blend(clip, &entry.raw(), &corpus::options(0.01), pairs);
            assert!(error <= 1.5, "{}: {error}", entry.name);
            *worst = worst.max(error);
        }
    }
    println!("the worst blends at each effort, in precisions: {worst:.2?}");
}

#[test]
#[ignore = "needs BOXBONE_CORPUS"]
fn the_high_effort_is_smaller_still() {
    for (set, target) in SETS.into_iter().zip([0.59, 0.66, 0.48]) {
        let mut totals = [0; 3];
        for ((entry, normal), high) in CLIPS.iter().zip(HIGH.iter()) {
            let sizes = [high.bytes().len(), normal.bytes().len(), entry.acl_bytes];
            assert!(sizes.is_sorted(), "{}: {sizes:?}", entry.name);
            if entry.set == set {
                totals = [0, 1, 2].map(|index| totals[index] + sizes[index]);
            }
        }
        println!("{set}: {totals:?}");
        assert!(totals[0] as f64 <= target * totals[2] as f64, "{totals:?}");
    }
}

#[test]
#[ignore = "needs BOXBONE_CORPUS"]
fn real_motion_has_no_cliffs() {
    let entries = corpus::load().expect("a corpus");
    let entries = Vec::from_iter(entries.iter().filter(|entry| entry.set == "mocap30"));
    let in_metres = |name: &str, check: &dyn Fn(&RawClip)| {
        let entry = entries.iter().find(|entry| entry.name.contains(name));
        let (mut raw, mut poses) = entry.map(|one| (one.raw(), one.poses.clone())).unwrap();
        for transform in &mut poses {
            transform.translation = transform.translation.map(|length| length / 100.0);
        }
        raw.poses = &poses;
        check(&raw);
    };
    in_metres("daz_05_01", &|raw| {
        cliffs::assert_a_careless_leaf_is_cheap(raw);
        cliffs::assert_a_far_prop_is_named(raw, 20, 50);
    });
    in_metres("daz_cartwheel", &|raw| {
        let rise = cliffs::worst_rise(raw, Options::default(), 6e-7, 40);
        assert!(rise <= 1.15, "{rise}");
    });
    for entry in entries {
        let rise = cliffs::worst_rise(&entry.raw(), corpus::options(0.01), 1e-4, 16);
        assert!(rise <= 1.15, "{}: {rise}", entry.name);
    }
}

#[test]
#[ignore = "needs BOXBONE_CORPUS"]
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
