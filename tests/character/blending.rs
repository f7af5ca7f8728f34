//! Blends of far rotations, odd weights, and overrides in object space.

use crate::evaluate::local_pose;
use crate::oracle::{Exact, bits, open};
use crate::rigs::{Random, at, seeds, turn};
use boxbone::Transform;
use boxbone::clip::{
    self, Additive, Layer, LayerMode, LayerSource, Options, RawClip, Skeleton, SkeletonOptions,
};
use glam::{DQuat, DVec3};

fn turned(axis: [f64; 3], degrees: f64) -> Transform {
    Transform::new(turn(axis, degrees), [0.0; 3], [1.0; 3])
}

fn chain(joints: i32) -> Skeleton {
    Skeleton::new(&Vec::from_iter(-1..joints - 1), &SkeletonOptions::default()).unwrap()
}

/// In degrees. It stays exact for small angles.
pub fn apart(a: DQuat, b: DQuat) -> f64 {
    let turn = a.inverse() * b;
    2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees()
}

fn blend(skeleton: &Skeleton, poses: &[Transform], weights: &[f64]) -> DQuat {
    let layers = (poses.chunks(1).zip(weights))
        .map(|(pose, &weight)| Layer::from_pose(pose).with_weight(weight as f32));
    Exact::from(&local_pose(skeleton, &Vec::from_iter(layers))[0]).rotation
}

const Y: [f64; 3] = [0.0, 1.0, 0.0];

#[test]
fn three_poses_that_span_over_180_degrees_blend_through_the_middle_one() {
    let (skeleton, poses) = (
        chain(1),
        [-95.0, 0.0, 95.0].map(|degrees| turned(Y, degrees)),
    );
    for weights in [[0.4, 0.299, 0.301], [0.4, 0.301, 0.299]] {
        let found = blend(&skeleton, &poses, &weights);
        assert!(
            apart(found, DQuat::from_rotation_y(f64::to_radians(-11.0))) < 1.0,
            "{found}"
        );
    }
}

/// The outer two alone go the other way round, so one point inside the triangle of weights must
/// have no answer. A jump along a line would show in every row that crosses it.
#[test]
fn they_jump_nowhere_but_round_one_point() {
    let skeleton = chain(1);
    for angles in [
        [-95.0, 0.0, 95.0],
        [-120.0, 0.0, 120.0],
        [-60.0, 40.0, 150.0],
    ] {
        let poses = angles.map(|degrees| turned(Y, degrees));
        let mut steep = Vec::new();
        for (row, shift) in (0..=50).flat_map(|row| [0, 1].map(|shift| (row, shift))) {
            let fixed = f64::from(row) / 50.0;
            let weights = |step: i32| {
                let own = f64::from(step) * 0.002;
                let mut all = [own, fixed, (1.0 - fixed - own).max(0.0)];
                all.rotate_right(shift);
                all
            };
            let line = Vec::from_iter(
                (0..=500 - 10 * row).map(|step| blend(&skeleton, &poses, &weights(step))),
            );
            let jumps = (0..)
                .zip(line.windows(2))
                .filter(|(_, pair)| apart(pair[0], pair[1]) > 8.0);
            steep.extend(jumps.map(|(step, _)| DVec3::from(weights(step))));
        }
        let spread = steep
            .iter()
            .flat_map(|a| steep.iter().map(|b| a.distance(*b)));
        assert!(spread.fold(0.0, f64::max) < 0.2, "{angles:?}: {steep:?}");
    }
}

#[test]
fn a_third_pose_that_fades_out_leaves_the_blend_of_the_other_two() {
    let skeleton = chain(1);
    for seed in seeds(300) {
        let random = &mut Random(seed);
        let poses = [(); 3].map(|()| turned(random.vector().into(), 180.0 * random.signed()));
        let share = random.unit();
        let [first, second] = [0, 1].map(|at| Exact::from(&poses[at]).rotation);
        let found = blend(&skeleton, &poses, &[1.0 - share, share, 1e-5]);
        assert!(apart(found, first.lerp(second, share)) < 0.01);
    }
}

#[test]
fn many_far_layers_blend_as_their_few_different_poses_do() {
    let (skeleton, poses) = (
        chain(1),
        [-95.0, 0.0, 95.0].map(|degrees| turned(Y, degrees)),
    );
    let few = blend(&skeleton, &poses, &[0.3, 0.4, 0.3]);
    let many = blend(&skeleton, &poses.repeat(10), &[0.3, 0.4, 0.3].repeat(10));
    assert!(apart(few, many) < 0.5);
}

#[test]
fn an_additives_weight_scales_its_angle() {
    let skeleton = chain(1);
    for seed in seeds(2000) {
        let random = &mut Random(seed);
        let (axis, degrees) = (
            random.vector(),
            random.signed() * random.pick(&[0.0, 1e-3, 10.0, 179.0]),
        );
        let weight = (random.signed() * random.pick(&[0.01, 1.0, 3.0, 20.0])) as f32;
        let mut pose = [turned(axis.into(), degrees)];
        pose[0].rotation = pose[0].rotation.map({
            let length = random.pick(&[1.0, -1.0, 2.0]);
            move |part| part * length
        });
        let mut layer = Layer::from_pose(&[])
            .with_mode(LayerMode::Additive)
            .with_weight(weight);
        layer.source = LayerSource::AdditivePose(&pose, Additive::Relative);
        let found = Exact::from(&local_pose(&skeleton, &[layer])[0]).rotation;
        let expected =
            DQuat::from_axis_angle(axis.normalize(), degrees.to_radians() * f64::from(weight));
        assert!(apart(found, expected) < 1e-4 * f64::from(weight.abs().max(1.0)));
    }
}

#[test]
fn a_huge_weight_that_is_masked_out_leaves_the_other_layers() {
    let poses = [1.0, 2.0, 6.0].map(|x| [at([x, 0.0, 0.0]); 2]);
    for (huge, unit) in [(f32::MAX, 1.0), (1e30, 1e-20), (1.0, 1e-42)] {
        let layers = [
            Layer::from_pose(&poses[0])
                .with_weight(huge)
                .with_mask(&[1.0, 0.0]),
            Layer::from_pose(&poses[1]).with_weight(unit),
            Layer::from_pose(&poses[2]).with_weight(unit),
        ];
        let pose = local_pose(&chain(2), &layers);
        assert_eq!([0, 1].map(|joint| pose[joint].translation[0]), [1.0, 4.0]);
    }
}

#[test]
fn a_weight_or_a_mask_just_below_zero_is_zero() {
    let (skeleton, near, far) = (chain(1), [at([1.0; 3])], [turned(Y, 90.0)]);
    let (base, other) = (
        Layer::from_pose(&near).with_weight(0.001),
        Layer::from_pose(&far),
    );
    for mode in [
        LayerMode::Blend,
        LayerMode::Override,
        LayerMode::OverrideObject,
    ] {
        for layer in [other.with_weight(-0.01), other.with_mask(&[-0.01])] {
            assert_eq!(
                bits(&local_pose(&skeleton, &[base, layer.with_mode(mode)])),
                bits(&near)
            );
            assert_eq!(
                local_pose(&skeleton, &[layer.with_mode(mode)]),
                [Transform::IDENTITY]
            );
        }
    }
}

#[test]
fn a_stepped_track_of_round_values_decodes_exactly() {
    for seed in seeds(200) {
        let random = &mut Random(seed);
        let levels = random.pick(&[&[0.0, 1.0][..], &[0.0, 100.0], &[-1.0, 0.0, 0.5, 3.0, 7.0]]);
        let (samples, mut value) = (random.pick(&[2, 17, 300]), 0.0f32);
        let values = Vec::from_iter((0..samples).map(|_| {
            value = if random.chance(0.3) {
                random.pick(levels)
            } else {
                value
            };
            value
        }));
        let (mut raw, mut options) = (RawClip::new(&[], &[], samples, 30.0), Options::default());
        (raw.scalar_count, raw.scalars, raw.stepped_scalars) = (1, &values, &[true]);
        options.scalar_precision = random.pick(&[1e-3, 1e-3, 0.1, 1e-5, 1e-9]);
        options.effort = random.pick(&[clip::Effort::Normal, clip::Effort::High]);
        let clip = open(&clip::compress(&raw, &options).unwrap().bytes, &options);
        for (sample, value) in (0..).zip(values) {
            let found = clip.decode_scalar((f64::from(sample) + 0.4) / 30.0, Default::default(), 0);
            assert_eq!(found.unwrap().to_bits(), value.to_bits());
        }
    }
}

/// Each joint's rotation in object space, down a chain, under an override with this mask.
fn overridden(base: &[Transform], aim: &[Transform], weight: f32, mask: &[f32]) -> Vec<DQuat> {
    let skeleton = chain(base.len() as i32);
    let (raw, mut options) = (
        RawClip::new(aim, skeleton.parents(), 1, 1.0),
        Options::default(),
    );
    options.precision = 1e-8;
    let clip = open(&clip::compress(&raw, &options).unwrap().bytes, &options);
    let layer = Layer::new(&clip, 0.0).with_weight(weight).with_mask(mask);
    objects(&local_pose(
        &skeleton,
        &[
            Layer::from_pose(base),
            layer.with_mode(LayerMode::OverrideObject),
        ],
    ))
}

fn objects(pose: &[Transform]) -> Vec<DQuat> {
    Vec::from_iter(pose.iter().scan(DQuat::IDENTITY, |above, joint| {
        *above *= Exact::from(joint).rotation;
        Some(*above)
    }))
}

#[test]
fn an_override_in_object_space_takes_each_joint_its_share_of_the_way_there() {
    for seed in seeds(50) {
        let random = &mut Random(seed);
        let [base, aim] = [(); 2]
            .map(|()| [(); 7].map(|()| turned(random.vector().into(), 40.0 * random.signed())));
        let (from, to) = (objects(&base), objects(&aim));
        for (weight, mask) in [
            (1.0, [0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0]),
            (0.5, [1.0; 7]),
            (0.9, [0.0, 0.2, 0.2, 0.5, 0.7, 1.0, 1.0]),
        ] {
            for (joint, found) in overridden(&base, &aim, weight, &mask)
                .into_iter()
                .enumerate()
            {
                assert!(
                    apart(
                        found,
                        from[joint].lerp(to[joint], f64::from(weight * mask[joint]))
                    ) < 1e-3
                );
            }
        }
        // A joint with no weight rides on its parent, and does not disturb one below that has all.
        let found = overridden(&base, &aim, 1.0, &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
        assert!(apart(found[2], to[2]) < 1e-3 && apart(found[5], to[5]) < 1e-3);
        assert!(apart(found[4], to[2] * from[2].inverse() * from[4]) < 1e-3);
    }
}
