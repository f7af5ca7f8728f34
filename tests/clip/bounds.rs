//! A clip's boxes hold its decoded motion.

use crate::cases::slider;
use crate::oracle::{compress_checked, exact, mix, object_space, on_base, open, pose_at};
use crate::rigs::{Random, Rig, Scenario, Shape, at, seeds, turn};
use boxbone::clip::{
    self, BoundsOptions, Clip, ClipBounds, Looping, Options, RawClip, Rounding, transform_box,
};
use boxbone::{Aabb, Error, Stepped, Transform};
use glam::{DVec3, Vec3};

/// Every joint's position. An additive base has one pose, or one for each sample.
pub fn positions(
    clip: &Clip,
    parents: &[i32],
    base: &[Transform],
    along: f64,
    rounding: Rounding,
) -> Vec<DVec3> {
    let info = clip.info();
    let last = (info.sample_count - 1) as f64;
    let place = if info.looping == Looping::Wrap {
        along.rem_euclid(last + 1.0)
    } else {
        along.clamp(0.0, last)
    };
    let place = match rounding {
        Rounding::Floor => place.floor(),
        Rounding::Ceiling => place.ceil(),
        Rounding::Nearest => place.round(),
        _ => place,
    };
    let base_pose = |sample: usize| {
        exact(
            base.chunks(parents.len())
                .cycle()
                .nth(sample)
                .unwrap_or_default(),
        )
    };
    let base = mix(
        &base_pose(place as usize),
        &base_pose(place as usize + 1),
        place.fract(),
    );
    let pose = on_base(
        &pose_at(clip, along / info.sample_rate, rounding),
        &base,
        info.additive,
    );
    object_space(&pose, parents, info.scale_composition)
        .into_iter()
        .map(|matrix| matrix.translation)
        .collect()
}

pub fn holds(bounds: &Aabb, centre: DVec3, radius: f32) -> bool {
    let [min, max] = [bounds.min, bounds.max].map(|corner| Vec3::from(corner).as_dvec3());
    (centre - f64::from(radius)).cmpge(min).all() && (centre + f64::from(radius)).cmple(max).all()
}

#[test]
fn no_sphere_leaves_its_box_on_random_rigs() {
    for seed in seeds(120) {
        let (mut scenario, random) = (Scenario::new(seed), &mut Random(seed));
        // A base that steps a half turn has no one path between its samples.
        if scenario.base.len() > scenario.rig.parents.len() {
            let shape = Shape {
                bone: scenario.bone.into(),
                ..Shape::character(scenario.rig.parents.len(), scenario.rig.samples)
            };
            scenario.base = Rig::new(random, shape).poses;
        }
        let clip = open(
            &clip::compress(&scenario.raw(), &scenario.options())
                .unwrap()
                .bytes,
            &scenario.options(),
        );
        let parents = &scenario.rig.parents;
        let radii: Vec<f32> = parents
            .iter()
            .map(|_| scenario.bone * random.pick(&[0.0, 0.0, 0.5]))
            .collect();
        let mut options = BoundsOptions::default();
        options.additive_base = &scenario.base;
        let bounds = ClipBounds::new(&clip, parents, &radii, &options).unwrap();
        for _ in 0..8 {
            // In seventeenths of a sample, from before the clip to after it.
            let start = random.below(17 * 3 * scenario.rig.samples) as i64
                - 17 * scenario.rig.samples as i64;
            let end = start + random.pick(&[0, 5, 17, 60]);
            let span = bounds
                .over(start as f64 / 17.0 / 30.0, end as f64 / 17.0 / 30.0)
                .unwrap();
            for step in start..=end {
                let rounded = random.pick(&[Rounding::Floor, Rounding::Ceiling, Rounding::Nearest]);
                for rounding in [Rounding::Interpolate, rounded] {
                    let centres =
                        positions(&clip, parents, &scenario.base, step as f64 / 17.0, rounding);
                    for (joint, (centre, &radius)) in centres.into_iter().zip(&radii).enumerate() {
                        assert!(
                            holds(&span, centre, radius),
                            "joint {joint} at {step}/17, {rounding:?}: {centre} in {span:?}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn a_box_holds_the_arc_between_two_samples_and_little_more() {
    let pose = |degrees| {
        [
            Transform {
                rotation: turn([0.0, 0.0, 1.0], degrees),
                ..Transform::IDENTITY
            },
            at([1.0, 0.0, 0.0]),
        ]
    };
    let poses = [pose(-80.0), pose(75.0)].concat();
    let clip = compress_checked(&RawClip::new(&poses, &[-1, 0], 2, 1.0), &Options::default());
    let bounds = ClipBounds::new(&clip, &[-1, 0], &[0.0; 2], &BoundsOptions::default()).unwrap();
    assert!((1.0..1.02).contains(&bounds.over(0.0, 1.0).unwrap().max[0]));
}

#[test]
fn a_span_covers_its_own_intervals_and_wraps_across_the_seam() {
    let clip = slider(&[0.0, 1.0, 2.0, 9.0, 4.0], Looping::Wrap, Stepped::NONE);
    let bounds = ClipBounds::new(&clip, &[-1], &[0.5], &BoundsOptions::default()).unwrap();
    let spans = [
        (1.0, 2.0, [1.0, 2.0]),
        (0.5, 1.5, [0.0, 2.0]),
        (4.0, 6.0, [0.0, 4.0]),
        (-1.0, 0.5, [0.0, 4.0]),
        (0.0, f64::INFINITY, [0.0, 9.0]),
    ];
    for (start, end, [low, high]) in spans {
        let span = bounds.over(start, end).unwrap();
        assert!(
            (span.min[0] - (low - 0.5)).abs() < 1e-3 && (span.max[0] - (high + 0.5)).abs() < 1e-3,
            "{start}..{end}: {span:?}"
        );
    }
    assert_eq!(bounds.over(1.0, 0.5), Err(Error::InvalidArgument));
    assert_eq!(bounds.over(f64::NAN, 0.5), Err(Error::NotFinite));
}

#[test]
fn parents_and_radii_must_fit_the_clip() {
    let (rig, mut options) = (
        Rig {
            parents: vec![-1, 0],
            ..Rig::new(&mut Random(1), Shape::character(2, 3))
        },
        Options::default(),
    );
    options.store_parents = true;
    let clip = compress_checked(&rig.raw(), &options);
    let refusal = |parents: &[i32], radii: &[f32]| {
        ClipBounds::new(&clip, parents, radii, &BoundsOptions::default())
            .unwrap_err()
            .kind
    };
    assert_eq!(refusal(&[-1], &[0.0]), Error::InvalidParents);
    assert_eq!(refusal(&[1, -1], &[0.0; 2]), Error::InvalidParents);
    for radii in [&[0.0, -0.1][..], &[0.0, f32::NAN], &[0.0]] {
        assert_eq!(refusal(&[-1, 0], radii), Error::InvalidArgument);
    }
}

#[test]
fn a_moved_box_holds_its_moved_corners_tightly() {
    let random = &mut Random(2);
    for _ in 0..2000 {
        let min = (random.vector() * random.pick(&[1.0, 1e4])).as_vec3();
        let max = min + random.vector().abs().as_vec3();
        let rotation = glam::DQuat::from_scaled_axis(random.vector() * 3.0).as_quat();
        let world = Transform::new(
            rotation,
            (random.vector() * 1e3).as_vec3(),
            (random.vector() * 2.0).as_vec3(),
        );
        let moved = transform_box(
            &Aabb {
                min: min.into(),
                max: max.into(),
            },
            &world,
        )
        .unwrap();
        let corner = |bits: usize| {
            Vec3::select(
                glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0),
                min,
                max,
            )
            .as_dvec3()
        };
        let corners = (0..8).map(|bits| exact(&[world])[0].matrix().transform_point3(corner(bits)));
        assert!(corners.clone().all(|corner| holds(&moved, corner, 0.0)));
        let slack = 1e-5 * f64::from(1e3 + min.length());
        assert!(
            Vec3::from(moved.max)
                .as_dvec3()
                .abs_diff_eq(corners.reduce(DVec3::max).unwrap(), 2.0 * slack)
        );
    }
}
