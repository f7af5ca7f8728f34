//! What holds for every rig, motion and option.

use crate::oracle::{Exact, bits, compress_checked, frames, pose_at};
use crate::rigs::{Random, Rig, Scenario, Shape, seeds};
use boxbone::clip::{self, Clip, Looping, Options, PoseLayout, Rounding};
use boxbone::{Stepped, Transform};

#[test]
fn the_bound_holds_and_every_way_of_decoding_agrees() {
    for seed in seeds(250) {
        let scenario = Scenario::new(seed);
        let clip = compress_checked(&scenario.raw(), &scenario.options());
        let random = &mut Random(seed);
        let poses = frames(&clip);
        for _ in 0..6 {
            let time = (random.below(scenario.rig.samples) as f64
                + random.pick(&[0.0, 0.25, 0.5, 0.9]))
                / 30.0;
            check_parts_of_a_pose(&clip, time, random);
            check_interpolation(&clip, &scenario, &poses, time);
        }
    }
}

fn check_parts_of_a_pose(clip: &Clip, time: f64, random: &mut Random) {
    let pose = pose_at(clip, time, Rounding::Interpolate);
    let one_by_one: Vec<_> = (0..pose.len())
        .map(|joint| {
            clip.decode_joint(time, Rounding::Interpolate, joint)
                .unwrap()
        })
        .collect();
    assert_eq!(bits(&one_by_one), bits(&pose));

    let share = random.pick(&[0.05, 0.5, 1.0]);
    let slot = |joint: usize| {
        if random.chance(share) {
            (pose.len() - 1 - joint) as u32
        } else {
            PoseLayout::SKIP
        }
    };
    let slots: Vec<u32> = (0..pose.len()).map(slot).collect();
    let mut layout = PoseLayout::default();
    layout.slots = &slots;
    let mut output = vec![0xab; 40 * pose.len()];
    clip.decode_into(time, Rounding::Interpolate, &layout, &mut output)
        .unwrap();
    for ((element, transform), &slot) in output.chunks(40).rev().zip(&pose).zip(&slots) {
        let expected = if slot == PoseLayout::SKIP {
            [[0xab; 4]; 10]
        } else {
            transform.to_array().map(f32::to_ne_bytes)
        };
        assert_eq!(element, expected.as_flattened());
    }

    let mut scalars = vec![0.0; clip.info().scalar_count];
    clip.decode_scalars(time, Rounding::Interpolate, &mut scalars)
        .unwrap();
    for (scalar, value) in scalars.into_iter().enumerate() {
        assert_eq!(
            clip.decode_scalar(time, Rounding::Interpolate, scalar)
                .unwrap()
                .to_bits(),
            value.to_bits()
        );
    }
}

/// Between samples, each track is the steady blend of its two decoded samples, or the first when it
/// is stepped or cut.
fn check_interpolation(clip: &Clip, scenario: &Scenario, poses: &[Transform], time: f64) {
    let info = clip.info();
    let first = (time * 30.0 + 1e-6) as usize;
    let second = if info.looping == Looping::Wrap {
        (first + 1) % info.sample_count
    } else {
        (first + 1).min(info.sample_count - 1)
    };
    for (joint, transform) in pose_at(clip, time, Rounding::Interpolate)
        .iter()
        .enumerate()
    {
        let [a, b] = [first, second].map(|sample| &poses[sample * info.joint_count + joint]);
        let (blend, actual) = (
            Exact::from(a).slerp(b.into(), time * 30.0 - first as f64),
            Exact::from(transform),
        );
        let stepped = scenario.held(first, joint);
        if stepped.contains(Stepped::ROTATION) {
            assert_eq!(transform.rotation, a.rotation);
        } else if Exact::from(a).rotation.dot(Exact::from(b).rotation).abs() > 1e-3 {
            let apart = (actual.rotation - blend.rotation)
                .length()
                .min((actual.rotation + blend.rotation).length());
            assert!(apart < 5e-6, "joint {joint} at {time}: {apart}");
        }
        if stepped.contains(Stepped::TRANSLATION) {
            assert_eq!(transform.translation, a.translation);
        } else {
            assert!(
                actual.translation.distance(blend.translation) < 2e-5 * f64::from(scenario.bone)
            );
        }
        if stepped.contains(Stepped::SCALE) {
            assert_eq!(transform.scale, a.scale);
        } else {
            assert!(actual.scale.distance(blend.scale) < 2e-6);
        }
    }
    for scalar in 0..info.scalar_count {
        let value_at = |time| {
            f64::from(
                clip.decode_scalar(time, Rounding::Interpolate, scalar)
                    .unwrap(),
            )
        };
        let [a, b] = [first, second].map(|sample| value_at(sample as f64 / 30.0));
        let share = match scenario.is_scalar_held(first, scalar) {
            true => 0.0,
            false => time * 30.0 - first as f64,
        };
        let miss = value_at(time) - (a + (b - a) * share);
        assert!(
            miss.abs() <= 1e-6 * (a.abs() + b.abs()),
            "scalar {scalar} at {time}: {miss}"
        );
    }
}

/// Smooth motion needs under 12 bits for each of at most three channels in a 320-bit transform,
/// whatever the unit, and nothing in it calls for a raw track.
#[test]
fn smooth_motion_compresses_well_at_any_size_of_rig() {
    for (seed, bone) in seeds(12).zip([1e-7, 0.1, 10.0, 1e7].into_iter().cycle()) {
        let shape = Shape {
            bone,
            chain: [0.5, 0.9, 1.0][seed as usize % 3],
            ..Shape::character(40, 120)
        };
        let rig = Rig::new(&mut Random(seed), shape);
        let mut options = Options::default();
        (options.precision, options.shell_distance) = ((bone * 1e-3) as f32, (bone * 0.3) as f32);
        let compressed = clip::compress(&rig.raw(), &options).unwrap();
        assert!(
            compressed.report.bytes * 320 <= compressed.report.raw_bytes * 36,
            "{:?}",
            compressed.report
        );
        assert_eq!(
            crate::oracle::open(&compressed.bytes, &options)
                .info()
                .raw_tracks,
            0
        );
    }
}
