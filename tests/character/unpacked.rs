//! An unpacked clip against the stored one that it was made from.

use crate::evaluate::local_pose;
use crate::oracle::{bits, frames, open, pose_at};
use crate::rigs::{Random, Rig, Scenario, Shape, at, seeds, turn};
use boxbone::clip::{
    self, Clip, Layer, Looping, MAX_UNPACKED_BYTES, OpenOptions, Options, Pack, PoseLayout,
    RawClip, Rounding, Skeleton, SkeletonOptions,
};
use boxbone::{Error, Transform};
use std::{fs, path::Path};

fn skeleton_of(parents: &[i32]) -> Skeleton {
    Skeleton::new(parents, &SkeletonOptions::default()).unwrap()
}

fn compressed(raw: &RawClip, options: &Options) -> Clip<'static> {
    open(&clip::compress(raw, options).unwrap().bytes, options)
}

/// The two agree in every bit at samples, and within a few roundings between them.
fn assert_plays_alike(stored: &Clip, unpacked: &Clip, random: &mut Random) {
    let (info, samples) = (stored.info(), frames(stored));
    assert_eq!(bits(&frames(unpacked)), bits(&samples));
    // A moving translation or scale rounds in proportion to its largest value.
    let mut sizes = vec![[1.0f32, 0.0, 1.0]; info.joint_count];
    for (index, own) in samples.iter().enumerate() {
        let parts = [&own.rotation[..], &own.translation, &own.scale];
        for (size, part) in sizes[index % info.joint_count].iter_mut().zip(parts) {
            *size = part.iter().fold(*size, |size, value| size.max(value.abs()));
        }
    }
    for sample in 0..info.sample_count.min(60) {
        let share = random.pick(&[0.002, 0.5, 0.998, random.0 as u16 as f64 / 65536.0]);
        let time = ((info.sample_count - 1 - sample) as f64 + share) / info.sample_rate;
        let [expected, found] =
            [stored, unpacked].map(|it| pose_at(it, time, Rounding::Interpolate));
        for (joint, sizes) in sizes.iter().enumerate() {
            let pairs = expected[joint]
                .to_array()
                .into_iter()
                .zip(found[joint].to_array());
            for (float, (expected, found)) in pairs.enumerate() {
                let size = sizes[[0, 0, 0, 0, 1, 1, 1, 2, 2, 2][float]];
                assert!(
                    (found - expected).abs() <= 1e-6 * size,
                    "{found} is not {expected}: joint {joint}, float {float}, time {time}"
                );
            }
        }
        let nearest = [stored, unpacked].map(|it| bits(&pose_at(it, time, Rounding::Nearest)));
        assert_eq!(nearest[0], nearest[1]);
    }
}

#[test]
fn it_has_the_same_bits_at_samples_and_differs_only_by_rounding_between_them() {
    for seed in seeds(200) {
        let scenario = Scenario::new(seed);
        let stored = compressed(&scenario.raw(), &scenario.options());
        let unpacked = skeleton_of(&scenario.rig.parents).unpack(&stored).unwrap();
        assert_plays_alike(&stored, &unpacked, &mut Random(seed));
        let mut info = unpacked.info();
        assert!(std::mem::take(&mut info.unpacked_bytes) > 0);
        assert_eq!((info, unpacked.bytes()), (stored.info(), stored.bytes()));
        for scalar in 0..info.scalar_count {
            let value = |clip: &Clip| clip.decode_scalar(0.11, Rounding::Interpolate, scalar);
            assert_eq!(value(&unpacked), value(&stored));
        }
    }
}

#[test]
fn clips_of_format_1_keep_their_straight_blends() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("ffi-tests/compat/v1/stored");
    for name in [
        "empty",
        "every_kind",
        "fast_wrapped",
        "many_joints",
        "noise",
        "one_plus_scale",
        "one_sample",
        "zigzag",
    ] {
        let bytes = fs::read(folder.join(name).with_extension("bxb")).unwrap();
        let stored = Clip::open(&bytes, &OpenOptions::default()).unwrap();
        let roots = vec![-1; stored.info().joint_count];
        let parents = stored.parents().map_or(roots, Iterator::collect);
        let unpacked = skeleton_of(&parents).unpack(&stored).unwrap();
        assert_plays_alike(&stored, &unpacked, &mut Random(1));
    }
}

#[test]
fn turns_of_every_size_go_the_way_that_the_stored_clip_goes() {
    for precision in [1e-2, 1e-4, 1e-9] {
        let steps = [
            0.0, 5.0, 39.9, 40.1, 90.0, 179.9, 180.0, 180.0, -180.0, 180.1, 360.0, 20.0,
        ];
        let angles = steps.iter().scan(0.0, |angle, step| {
            Some(std::mem::replace(angle, *angle + step))
        });
        let pose = |angle| {
            [[0.0, 1.0, 0.0], [1.0, 2.0, 3.0]]
                .map(|axis| Transform::new(turn(axis, angle), [0.0; 3], [1.0; 3]))
        };
        let (poses, mut options) = (Vec::from_iter(angles.flat_map(pose)), Options::default());
        (options.precision, options.looping) = (precision, Looping::Wrap);
        let stored = compressed(
            &RawClip::new(&poses, &[-1, -1], steps.len(), 30.0),
            &options,
        );
        let unpacked = skeleton_of(&[-1, -1]).unpack(&stored).unwrap();
        for seed in 0..8 {
            assert_plays_alike(&stored, &unpacked, &mut Random(seed));
        }
    }
}

#[test]
fn every_call_gives_it_the_same_bits_with_any_skeleton_that_it_fits() {
    for seed in seeds(40) {
        let random = &mut Random(seed);
        let shape = Shape {
            scaled: 0.1,
            ..Shape::character(random.pick(&[1, 9, 41, 131]), 20)
        };
        let (mut rig, mut options) = (Rig::new(random, shape), Options::default());
        options.precision = 1e-3;
        let (stored, joints) = (compressed(&rig.raw(), &options), shape.joints);
        let maker = skeleton_of(&rig.parents).subset(&[0]).unwrap();
        let unpacked = maker.unpack(&maker.unpack(&stored).unwrap()).unwrap();
        drop((maker, stored));
        let pose = pose_at(&unpacked, 0.41, Rounding::Interpolate);

        let one = |joint| {
            unpacked
                .decode_joint(0.41, Rounding::Interpolate, joint)
                .unwrap()
        };
        assert_eq!(bits(&Vec::from_iter((0..joints).map(one))), bits(&pose));
        let share = random.pick(&[0.02, 0.5, 1.0]);
        let slots = (0..joints as u32).map(|it| {
            if random.chance(share) {
                it
            } else {
                PoseLayout::SKIP
            }
        });
        let (slots, mut layout, mut own) = (
            Vec::from_iter(slots),
            PoseLayout::default(),
            vec![7; 40 * joints],
        );
        layout.slots = &slots;
        unpacked
            .decode_into(0.41, Rounding::Interpolate, &layout, &mut own)
            .unwrap();
        for ((element, joint), &slot) in own.chunks(40).zip(&pose).zip(&slots) {
            match slot {
                PoseLayout::SKIP => assert_eq!(element, [7; 40]),
                _ => assert_eq!(
                    element,
                    joint.to_array().map(f32::to_ne_bytes).as_flattened()
                ),
            }
        }

        let (layer, ones) = (Layer::new(&unpacked, 0.41), vec![1.0; joints]);
        rig.shuffle(random);
        let other = skeleton_of(&rig.parents);
        let subset = other.subset(&[random.below(joints) as u32]).unwrap();
        assert_eq!(bits(&local_pose(&other, &[layer])), bits(&pose));
        let (masked, some) = (
            local_pose(&other, &[layer.with_mask(&ones)]),
            local_pose(&subset, &[layer]),
        );
        for joint in subset.evaluated_joints().iter().map(|&it| usize::from(it)) {
            assert_eq!(bits(&[some[joint]]), bits(&[pose[joint]]));
            assert_eq!(masked[joint].translation, pose[joint].translation);
        }
    }
}

#[test]
fn it_keeps_what_its_pack_lent_it() {
    let (rest, mut options) = ([at([0.0, 2.0, 0.0]); 2], SkeletonOptions::default());
    (options.rest_pose, options.scalar_names) = (&rest, &["smile"]);
    let skeleton = Skeleton::new(&[-1, 0], &options).unwrap();
    let poses = [at([0.0; 3]), rest[1], at([1.0, 0.0, 0.0]), rest[1]];
    let (mut raw, mut options) = (RawClip::new(&poses, &[-1, 0], 2, 1.0), Options::default());
    (raw.scalar_count, raw.scalars, raw.scalar_names) = (1, &[0.0, 1.0], &["smile"]);
    options.rest_pose = Some(&rest);
    let stored = compressed(&raw, &options);
    let unpacked = {
        let pack = Pack::new(&skeleton, &[("walk", &stored)]).unwrap();
        pack.skeleton().unpack(&pack.clip("walk").unwrap()).unwrap()
    };
    assert!(unpacked.scalar_names().unwrap().eq(["smile"]));
    assert_eq!(pose_at(&unpacked, 0.5, Rounding::Interpolate)[1], rest[1]);
    let refusal = skeleton_of(&[-1, -1]).unpack(&unpacked).unwrap_err();
    assert_eq!(refusal.kind, Error::InvalidParents);

    let without = Clip::open(stored.bytes(), &OpenOptions::default()).unwrap();
    assert_eq!(skeleton.unpack(&without).unwrap_err().kind, Error::RestPose);
    assert_eq!(
        skeleton_of(&[-1]).unpack(&stored).unwrap_err().kind,
        Error::InvalidArgument
    );
}

/// One joint that is still but for its last sample, which makes every one of its parts move.
fn long_clip(samples: usize) -> Clip<'static> {
    let mut poses = vec![Transform::IDENTITY; samples];
    poses[samples - 1] = Transform::new(turn([0.0, 1.0, 0.0], 9.0), [1.0; 3], [2.0; 3]);
    compressed(
        &RawClip::new(&poses, &[-1], samples, 30.0),
        &Options::default(),
    )
}

#[test]
fn its_size_follows_what_moves_and_one_past_the_limit_is_refused() {
    // Ten rows of eight floats, and 21 bytes for the way to the next sample.
    const EACH: usize = 320 + 21;
    let skeleton = skeleton_of(&[-1]);
    let size = |samples| {
        skeleton
            .unpack(&long_clip(samples))
            .map(|it| it.info().unpacked_bytes)
    };
    assert_eq!(size(300).unwrap() - size(100).unwrap(), 200 * EACH);
    assert_eq!(
        size(MAX_UNPACKED_BYTES / EACH).unwrap_err().kind,
        Error::LimitExceeded
    );
}
