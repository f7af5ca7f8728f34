//! The calls of version 1 that share the characters' kernels.

use crate::evaluate::local_pose;
use crate::oracle::{bits, open, pose_at};
use crate::rigs::{Random, Rig, Scenario, Shape, seeds};
use boxbone::Transform;
use boxbone::clip::pose;
use boxbone::clip::{
    self, Additive, Clip, Layer, LayerMode, LayerSource, Options, PoseLayout, Rounding, Skeleton,
    SkeletonOptions,
};

#[test]
fn the_pose_calls_give_the_bits_of_the_same_layers() {
    for joints in (1..20).chain([70]) {
        let shape = Shape {
            scaled: 0.3,
            ..Shape::character(joints, 30)
        };
        let rig = Rig::new(&mut Random(joints as u64), shape);
        let skeleton = Skeleton::new(&rig.parents, &SkeletonOptions::default()).unwrap();
        let (start, other) = (&rig.poses[..joints], &rig.poses[29 * joints..]);
        let with = |layer| bits(&local_pose(&skeleton, &[Layer::from_pose(start), layer]));

        let (mut pose, mut layer) = (start.to_vec(), Layer::from_pose(other));
        pose::blend(&mut pose, other, 0.3).unwrap();
        assert_eq!(
            bits(&pose),
            with(layer.with_mode(LayerMode::Override).with_weight(0.3))
        );
        for mode in [
            Additive::Relative,
            Additive::MultipliedScale,
            Additive::OnePlusScale,
        ] {
            pose.copy_from_slice(start);
            pose::apply_additive(&mut pose, other, mode).unwrap();
            layer.source = LayerSource::AdditivePose(other, mode);
            assert_eq!(bits(&pose), with(layer.with_mode(LayerMode::Additive)));
        }
    }
}

#[test]
fn a_long_pose_combines_to_the_bits_of_each_joint_alone() {
    type Call = fn(&mut [Transform], &[Transform]) -> Result<(), clip::ClipError>;
    let calls: [Call; 4] = [
        |pose, other| pose::blend(pose, other, 0.3),
        |pose, other| pose::apply_additive(pose, other, Additive::Relative),
        |pose, other| pose::apply_additive(pose, other, Additive::MultipliedScale),
        |pose, other| pose::apply_additive(pose, other, Additive::OnePlusScale),
    ];
    for joints in [24, 25, 96, 97, 203] {
        let shape = Shape {
            scaled: 0.3,
            ..Shape::character(joints, 30)
        };
        let rig = Rig::new(&mut Random(joints as u64), shape);
        let (start, other) = (&rig.poses[..joints], &rig.poses[29 * joints..]);
        for call in calls {
            let (mut whole, mut apart) = (start.to_vec(), start.to_vec());
            call(&mut whole, other).unwrap();
            for (one, other) in apart.chunks_mut(1).zip(other.chunks(1)) {
                call(one, other).unwrap();
            }
            assert_eq!(bits(&whole), bits(&apart), "{joints} joints");
        }
    }
}

#[test]
fn any_choice_of_fields_decodes_to_the_bits_of_the_whole_pose() {
    for seed in seeds(80) {
        let scenario = Scenario::new(seed);
        let compressed = clip::compress(&scenario.raw(), &scenario.options()).unwrap();
        let clip = open(&compressed.bytes, &scenario.options());
        let pose = pose_at(&clip, 0.11, Rounding::Interpolate);
        let in_order = Vec::from_iter(0..pose.len() as u32);
        for (choice, slots) in (0..8).flat_map(|choice| [(choice, &[][..]), (choice, &in_order)]) {
            let offsets =
                [(1, 32), (2, 16), (4, 0)].map(|(bit, at)| (choice & bit > 0).then_some(at));
            let mut layout = PoseLayout::default();
            [layout.rotation, layout.translation, layout.scale] = offsets;
            (layout.stride, layout.slots) = (48, slots);
            let mut output = vec![0xab; 48 * pose.len()];
            let mut expected = output.clone();
            for (element, joint) in expected.chunks_mut(48).zip(&pose) {
                let parts = [&joint.rotation[..], &joint.translation, &joint.scale];
                for (offset, part) in offsets.into_iter().zip(parts) {
                    let Some(offset) = offset else { continue };
                    let bytes = Vec::from_iter(part.iter().flat_map(|value| value.to_ne_bytes()));
                    element[offset..][..bytes.len()].copy_from_slice(&bytes);
                }
            }
            clip.decode_into(0.11, Rounding::Interpolate, &layout, &mut output)
                .unwrap();
            assert_eq!(output, expected, "seed {seed}, {offsets:?}");
        }
    }
}

fn check_picks(clip: &Clip, random: &mut Random) {
    for share in [0.02, 0.2, 0.45, 0.9, 1.0] {
        let time = random.pick(&[0.0, 0.51, 0.51, clip.info().duration - 0.01])
            + random.pick(&[0.0, 0.11]);
        let pose = pose_at(clip, time, Rounding::Interpolate);
        let slots = Vec::from_iter((0..pose.len() as u32).map(|joint| {
            if random.chance(share) {
                joint
            } else {
                PoseLayout::SKIP
            }
        }));
        let mut layout = PoseLayout::default();
        (layout.slots, layout.w_first) = (
            if share < 1.0 { &slots[..] } else { &[] },
            random.chance(0.5),
        );
        let mut output = vec![7; 40 * pose.len()];
        clip.decode_into(time, Rounding::Interpolate, &layout, &mut output)
            .unwrap();
        for ((element, mut transform), &slot) in output.chunks(40).zip(pose).zip(&slots) {
            transform.rotation.rotate_right(layout.w_first.into());
            match slot {
                PoseLayout::SKIP => assert_eq!(element, [7; 40]),
                _ => assert_eq!(
                    element,
                    transform.to_array().map(f32::to_ne_bytes).as_flattened()
                ),
            }
        }
    }
}

#[test]
fn any_set_of_joints_decodes_to_the_bits_of_the_whole_pose() {
    for seed in seeds(80) {
        let scenario = Scenario::new(seed);
        let bytes = clip::compress(&scenario.raw(), &scenario.options())
            .unwrap()
            .bytes;
        check_picks(&open(&bytes, &scenario.options()), &mut Random(seed));
    }
    let (rig, options) = (
        Rig::new(&mut Random(1), Shape::character(2200, 20)),
        Options::default(),
    );
    check_picks(
        &open(
            &clip::compress(&rig.raw(), &options).unwrap().bytes,
            &options,
        ),
        &mut Random(1),
    );
}
