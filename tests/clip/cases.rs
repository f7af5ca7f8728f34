//! Small inputs, one for each kind of failure that users of clip codecs report.

use crate::oracle::{bits, compress_checked, exact, frames, object_space, on_base, pose_at};
use crate::rigs::{Random, Rig, Shape, at, turn};
use boxbone::clip::{
    Additive, Clip, Looping, OpenOptions, Options, RawClip, Rounding, ScaleComposition,
};
use boxbone::{Error, Stepped, Transform};

const PRECISION: f32 = 1e-4;

/// One joint that slides along x, at 1 Hz.
pub fn slider(xs: &[f32], looping: Looping, stepped: Stepped) -> Clip<'static> {
    let poses: Vec<_> = xs.iter().map(|&x| at([x, 0.0, 0.0])).collect();
    let (mut raw, stepped) = (RawClip::new(&poses, &[-1], xs.len(), 1.0), [stepped]);
    raw.stepped = &stepped;
    let mut options = Options::default();
    options.looping = looping;
    compress_checked(&raw, &options)
}

#[track_caller]
pub fn assert_x(clip: &Clip, time: f64, rounding: Rounding, expected: f32) {
    let x = pose_at(clip, time, rounding)[0].translation[0];
    assert!(
        (x - expected).abs() <= PRECISION,
        "x({time}) is {x}, not {expected}"
    );
}

fn arm(rotations: impl Iterator<Item = [f32; 4]>) -> Vec<Transform> {
    rotations
        .flat_map(|rotation| {
            [
                Transform {
                    rotation,
                    ..Transform::IDENTITY
                },
                at([1.0, 0.0, 0.0]),
            ]
        })
        .collect()
}

#[test]
fn half_turns_stay_within_the_precision() {
    for axis in [[0.0, 0.0, 1.0], [1.0, 2.0, 3.0], [-1.0, 1.0, 0.3]] {
        for (degrees, wobble) in [(179.99, 0.0), (180.0, 0.0), (180.0, 0.02), (180.0, 30.0)] {
            let poses =
                arm((0..40)
                    .map(|sample| turn(axis, degrees + wobble * libm::sin(f64::from(sample)))));
            compress_checked(
                &RawClip::new(&poses, &[-1, 0], 40, 30.0),
                &Options::default(),
            );
        }
    }
}

#[test]
fn one_joint_has_the_bits_of_the_pose_when_only_it_is_scaled() {
    let mut poses = vec![at([0.0, 0.2, 0.0]); 300];
    for (sample, pose) in poses.chunks_mut(3).enumerate() {
        pose[1].scale = [1.0 + sample as f32 / 100.0, 1.0, 0.5];
    }
    let clip = compress_checked(
        &RawClip::new(&poses, &[-1, 0, 1], 100, 30.0),
        &Options::default(),
    );
    for time in (0..200).map(|step| f64::from(step) / 60.0) {
        let joints = [0, 1, 2].map(|joint| {
            clip.decode_joint(time, Rounding::Interpolate, joint)
                .unwrap()
        });
        assert_eq!(
            bits(&joints),
            bits(&pose_at(&clip, time, Rounding::Interpolate))
        );
    }
}

#[test]
fn zero_additive_scale_does_not_hide_a_turn() {
    let still = Transform {
        scale: [0.0; 3],
        ..Transform::IDENTITY
    };
    let turning = |degrees: i32| Transform {
        rotation: turn([0.0, 0.0, 1.0], degrees.into()),
        ..still
    };
    let poses: Vec<_> = (0..=20)
        .flat_map(|degrees| [turning(degrees), still])
        .collect();
    let base = [Transform::IDENTITY, at([1.0, 0.0, 0.0])];
    let mut raw = RawClip::new(&poses, &[-1, 0], 21, 30.0);
    (raw.additive, raw.additive_base) = (Some(Additive::OnePlusScale), &base);
    let decoded = frames(&compress_checked(&raw, &Options::default()));
    let tip = |pose| {
        object_space(
            &on_base(pose, &exact(&base), raw.additive),
            raw.parents,
            ScaleComposition::Matrix,
        )[1]
        .translation
    };
    let chord = 2.0 * 10.0f64.to_radians().sin();
    assert!(
        (tip(&decoded[40..]).distance(tip(&decoded[..2])) - chord).abs()
            <= 2.0 * f64::from(PRECISION)
    );
}

#[test]
fn one_sample_holds_at_any_time() {
    for looping in [Looping::Clamp, Looping::Wrap] {
        let clip = slider(&[7.0], looping, Stepped::NONE);
        for time in [-1e300, -0.5, 0.0, 0.5, 1.0, 1e300] {
            assert_x(&clip, time, Rounding::Interpolate, 7.0);
        }
    }
}

#[test]
fn a_clip_may_have_no_joints() {
    for samples in [0, 1, 100] {
        let clip = compress_checked(&RawClip::new(&[], &[], samples, 30.0), &Options::default());
        assert_eq!(
            (clip.info().joint_count, clip.info().sample_count),
            (0, samples)
        );
        assert_eq!(clip.decode(1.0, Rounding::Interpolate, &mut []), Ok(()));
    }
}

#[test]
fn a_wrapped_clip_lasts_one_sample_longer_and_leads_back() {
    let clamped = slider(&[0.0, 1.0, 2.0], Looping::Clamp, Stepped::NONE);
    assert_eq!(clamped.info().duration, 2.0);
    assert_x(&clamped, 2.5, Rounding::Interpolate, 2.0);
    assert_x(&clamped, -1.0, Rounding::Interpolate, 0.0);

    let wrapped = slider(&[0.0, 1.0, 2.0], Looping::Wrap, Stepped::NONE);
    assert_eq!(wrapped.info().duration, 3.0);
    for (time, x) in [
        (2.5, 1.0),
        (3.0, 0.0),
        (-0.25, 0.5),
        (-1e-30, 0.0),
        (3e9 + 1.5, 1.5),
        (3.0 * 2f64.powi(60), 0.0),
    ] {
        assert_x(&wrapped, time, Rounding::Interpolate, x);
    }
}

#[test]
fn a_stepped_track_holds_until_its_next_sample() {
    let clip = slider(&[0.0, 0.0, 1.0], Looping::Clamp, Stepped::TRANSLATION);
    assert_x(&clip, 1.99, Rounding::Interpolate, 0.0);
    assert_x(&clip, 2.0, Rounding::Interpolate, 1.0);
}

#[test]
fn a_sign_flip_is_no_motion() {
    let poses = [1.0, -1.0].map(|w| Transform {
        rotation: [0.0, 0.0, 0.0, w],
        ..Transform::IDENTITY
    });
    let clip = compress_checked(&RawClip::new(&poses, &[-1], 2, 1.0), &Options::default());
    for time in [0.0, 0.25, 0.5, 1.0] {
        assert_eq!(
            pose_at(&clip, time, Rounding::Interpolate),
            [Transform::IDENTITY]
        );
    }
}

#[test]
fn a_short_buffer_is_left_alone() {
    let clip = compress_checked(
        &Rig::new(&mut Random(1), Shape::character(3, 10)).raw(),
        &Options::default(),
    );
    let mut pose = [at([9.0; 3]); 2];
    assert_eq!(
        clip.decode(0.1, Rounding::Interpolate, &mut pose),
        Err(Error::BufferTooSmall)
    );
    assert_eq!(clip.decode_sample(0, &mut pose), Err(Error::BufferTooSmall));
    assert_eq!(pose, [at([9.0; 3]); 2]);
}

#[test]
fn a_clip_decodes_alike_at_any_address() {
    let clip = compress_checked(
        &Rig::new(&mut Random(2), Shape::character(20, 40)).raw(),
        &Options::default(),
    );
    for offset in 1..8 {
        let moved = [&vec![0; offset], clip.bytes(), b"trailing"].concat();
        let reopened = Clip::open(&moved[offset..], &OpenOptions::default()).unwrap();
        assert_eq!(reopened.bytes().as_ptr(), moved[offset..].as_ptr());
        assert_eq!(bits(&frames(&reopened)), bits(&frames(&clip)));
    }
}

#[test]
fn a_root_that_travels_far_stays_within_the_precision() {
    for (distance, raw_tracks) in [(100.03, 0), (100_030.0, 1)] {
        let mut poses = arm((0..2000)
            .map(|sample| turn([0.0, 1.0, 0.0], 20.0 * libm::sin(f64::from(sample) * 0.1))));
        for (sample, pose) in poses.chunks_mut(2).enumerate() {
            pose[0].translation[2] = distance * sample as f32 / 1999.0;
        }
        let clip = compress_checked(
            &RawClip::new(&poses, &[-1, 0], 2000, 30.0),
            &Options::default(),
        );
        assert_eq!(clip.info().raw_tracks, raw_tracks);
    }
}
