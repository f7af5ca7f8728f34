//! Bad input gets an error that names its place.

use crate::rigs::{Random, Rig, Scenario, Shape};
use boxbone::clip::{self, Additive, Clip, ClipError, OpenOptions, Options, RawClip, pose};
use boxbone::{Error, Transform};

fn rig() -> Rig {
    Rig::new(&mut Random(1), Shape::character(4, 6))
}

fn refusal(raw: &RawClip, options: &Options) -> ClipError {
    clip::compress(raw, options).unwrap_err()
}

#[test]
fn a_bad_value_is_named_by_joint_and_sample() {
    let bad_values = [
        (
            Transform {
                translation: [0.0, f32::NAN, 0.0],
                ..Transform::IDENTITY
            },
            Error::NotFinite,
        ),
        (
            Transform {
                scale: [f32::INFINITY; 3],
                ..Transform::IDENTITY
            },
            Error::NotFinite,
        ),
        (
            Transform {
                rotation: [0.0; 4],
                ..Transform::IDENTITY
            },
            Error::InvalidRotation,
        ),
        (
            Transform {
                rotation: [1e-30; 4],
                ..Transform::IDENTITY
            },
            Error::InvalidRotation,
        ),
    ];
    for (transform, kind) in bad_values {
        let mut rig = rig();
        rig.poses[4 * 5 + 2] = transform;
        let error = refusal(&rig.raw(), &Options::default());
        assert_eq!(
            (error.kind, error.joint, error.sample),
            (kind, Some(2), Some(5))
        );
        assert!(error.to_string().starts_with("joint 2, sample 5: "));
    }
}

#[test]
fn parents_must_form_a_forest() {
    for (parents, joint) in [
        ([-1, 0, 4, 0], 2),
        ([-1, -2, 0, 0], 1),
        ([-1, 0, 1, 3], 3),
        ([-1, 2, 3, 1], 1),
    ] {
        let rig = Rig {
            parents: parents.into(),
            ..rig()
        };
        let error = refusal(&rig.raw(), &Options::default());
        assert_eq!(
            (error.kind, error.joint),
            (Error::InvalidParents, Some(joint))
        );
        let mut pose = rig.poses[..4].to_vec();
        assert_eq!(pose::to_object_transforms(&mut pose, &parents), Err(error));
        assert_eq!(pose, rig.poses[..4]);
    }
}

#[test]
fn tolerances_must_be_above_zero() {
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let each_joint = [1.0, 1.0, 1.0, bad];
        let mut options = [Options::default(); 5];
        (
            options[0].precision,
            options[1].shell_distance,
            options[2].scalar_precision,
        ) = (bad, bad, bad);
        (
            options[3].joint_precisions,
            options[4].joint_shell_distances,
        ) = (&each_joint, &each_joint);
        for (options, joint) in options.iter().zip([None, None, None, Some(3), Some(3)]) {
            let error = refusal(&rig().raw(), options);
            assert_eq!((error.kind, error.joint), (Error::InvalidPrecision, joint));
        }
    }
}

#[test]
fn arrays_must_fit_the_shape() {
    let rig = rig();
    let mut raws = [rig.raw(); 8];
    (
        raws[0].sample_count,
        raws[1].sample_rate,
        raws[2].sample_rate,
    ) = (5, 0.0, f64::NAN);
    (raws[3].scalar_count, raws[4].joint_names, raws[5].name) = (1, &["one"], "a\0b");
    (raws[6].additive, raws[7].additive_base) = (Some(Additive::Relative), &rig.poses);
    for raw in raws {
        assert_eq!(
            refusal(&raw, &Options::default()).kind,
            Error::InvalidArgument
        );
    }
    let too_long = RawClip::new(&[], &[], clip::MAX_SAMPLES + 1, 30.0);
    assert_eq!(
        refusal(&too_long, &Options::default()).kind,
        Error::LimitExceeded
    );
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    let bytes = clip::compress(&rig().raw(), &Options::default())
        .unwrap()
        .bytes
        .to_vec();
    for length in 0..bytes.len() {
        assert_eq!(
            Clip::open(&bytes[..length], &OpenOptions::default())
                .unwrap_err()
                .kind,
            Error::Corrupt
        );
    }
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(Clip::open(&damaged, &OpenOptions::default()).is_err());
    }
}

#[test]
fn a_newer_version_flag_or_track_kind_is_named_as_such() {
    let scenario = Scenario::new(0);
    let bytes = clip::compress(&scenario.raw(), &scenario.options())
        .unwrap()
        .bytes
        .to_vec();
    let mut options = OpenOptions::default();
    options.skip_checksum = true;
    for (at, bit) in [(4, 1), (7, 0x80), (43, 0x80)] {
        let mut newer = bytes.clone();
        newer[at] |= bit;
        assert_eq!(
            Clip::open(&newer, &options).unwrap_err().kind,
            Error::NewerFormat
        );
    }
}
