//! Each option and each way of playing a clip.

use crate::cases::{assert_x, slider};
use crate::oracle::{self, Exact, bits, compress_checked, exact, frames, object_space, pose_at};
use crate::rigs::{Random, Rig, Shape, Style, at};
use boxbone::clip::pose::{self, Matrix};
use boxbone::clip::{
    self, Additive, Clip, Looping, Mode, OpenOptions, Options, PoseLayout, RawClip, Rounding,
    ScaleComposition,
};
use boxbone::{Error, Stepped, Transform};
use glam::{Affine3A, DAffine3};

fn character(seed: u64) -> Rig {
    Rig::new(&mut Random(seed), Shape::character(30, 90))
}

/// One pose with unequal and mirrored scales, and children before their parents.
fn odd_pose(seed: u64) -> Rig {
    let random = &mut Random(seed);
    let mut rig = Rig::new(random, Shape::character(25, 1));
    rig.poses.iter_mut().for_each(|transform| {
        transform.scale = [(); 3].map(|()| random.pick(&[0.8, 1.0, 1.2, -1.0]))
    });
    rig.shuffle(random);
    rig
}

#[track_caller]
fn assert_close(
    actual: impl IntoIterator<Item = DAffine3>,
    expected: impl IntoIterator<Item = DAffine3>,
) {
    for (actual, expected) in actual.into_iter().zip(expected) {
        assert!(
            actual.abs_diff_eq(expected, 1e-5),
            "{actual} is not {expected}"
        );
    }
}

fn matrices(pose: Vec<Exact>) -> impl Iterator<Item = DAffine3> {
    pose.into_iter().map(Exact::matrix)
}

#[test]
fn the_modes_trade_size_as_documented() {
    let rig = Rig::new(
        &mut Random(3),
        Shape {
            styles: &[Style::Sway],
            ..Shape::character(30, 90)
        },
    );
    let encode = |mode, fast_decode| {
        let mut options = Options::default();
        (options.mode, options.fast_decode) = (mode, fast_decode);
        compress_checked(&rig.raw(), &options)
    };
    let [smallest, default, fast] = [
        encode(Mode::Smallest, false),
        encode(Mode::BlendSafe, false),
        encode(Mode::BlendSafe, true),
    ];
    assert!(
        smallest.bytes().len() < default.bytes().len()
            && default.bytes().len() < fast.bytes().len()
    );
    assert_eq!((fast.info().knot_spacing, fast.byte_counts().knots), (0, 0));
}

#[test]
fn each_rounding_picks_its_sample() {
    let clip = slider(&[0.0, 4.0, 8.0], Looping::Wrap, Stepped::NONE);
    let roundings = [
        Rounding::Interpolate,
        Rounding::Floor,
        Rounding::Ceiling,
        Rounding::Nearest,
    ];
    for (time, xs) in [
        (0.25, [1.0, 0.0, 4.0, 0.0]),
        (1.5, [6.0, 4.0, 8.0, 8.0]),
        (2.75, [2.0, 8.0, 0.0, 0.0]),
        (1.0, [4.0; 4]),
    ] {
        roundings
            .into_iter()
            .zip(xs)
            .for_each(|(rounding, x)| assert_x(&clip, time, rounding, x));
    }
    let mut options = OpenOptions::default();
    options.looping = Some(Looping::Clamp);
    assert_x(
        &Clip::open(clip.bytes(), &options).unwrap(),
        2.75,
        Rounding::Interpolate,
        8.0,
    );
}

#[test]
fn a_sample_time_lands_on_its_sample_at_a_fractional_rate_and_in_f32() {
    let (rate, poses) = (
        30_000.0 / 1001.0,
        (0..3000)
            .map(|sample| at([sample as f32 * 0.01, 0.0, 0.0]))
            .collect::<Vec<_>>(),
    );
    let clip = compress_checked(
        &RawClip::new(&poses, &[-1], 3000, rate),
        &Options::default(),
    );
    for (sample, decoded) in frames(&clip).into_iter().enumerate() {
        for rounding in [Rounding::Floor, Rounding::Ceiling] {
            assert_eq!(
                pose_at(&clip, f64::from((sample as f64 / rate) as f32), rounding),
                [decoded]
            );
        }
    }
}

#[test]
fn a_stripped_clip_is_smaller_and_needs_its_own_rest_pose() {
    let rig = character(4);
    let mut options = Options::default();
    let whole = compress_checked(&rig.raw(), &options);
    options.rest_pose = Some(&rig.poses[..30]);
    let stripped = compress_checked(&rig.raw(), &options);
    assert!(whole.byte_counts().constants > 0 && stripped.byte_counts().constants == 0);

    let mut open = OpenOptions::default();
    let without = Clip::open(stripped.bytes(), &open).unwrap();
    assert!(without.info().needs_rest_pose);
    assert_eq!(
        without.decode_joint(0.0, Rounding::Floor, 0),
        Err(Error::RestPose)
    );
    for other in [&rig.poses[30..60], &rig.poses[..29]] {
        open.rest_pose = Some(other);
        assert_eq!(
            Clip::open(stripped.bytes(), &open).unwrap_err().kind,
            Error::RestPose
        );
    }
}

#[test]
fn a_precision_below_f32_gives_back_the_input() {
    let rig = Rig::new(
        &mut Random(5),
        Shape {
            styles: &[Style::Noise],
            ..Shape::character(6, 20)
        },
    );
    for precision in [1e-10, 1e-30] {
        let mut options = Options::default();
        options.precision = precision;
        assert_eq!(frames(&compress_checked(&rig.raw(), &options)), rig.poses);
    }
}

#[test]
fn a_base_of_another_length_is_stretched_over_the_clip() {
    // The base's child moves out from 0 to 8 m, so one radian of error at the root moves it that far.
    let base = [
        Transform::IDENTITY,
        at([0.0; 3]),
        Transform::IDENTITY,
        at([8.0, 0.0, 0.0]),
    ];
    let poses = [Transform::IDENTITY; 10];
    let mut raw = RawClip::new(&poses, &[-1, 0], 5, 30.0);
    (raw.additive, raw.additive_base) = (Some(Additive::Relative), &base);
    let clip = oracle::open(
        &clip::compress(&raw, &Options::default()).unwrap().bytes,
        &Options::default(),
    );

    let mut turned = poses;
    turned
        .iter_mut()
        .step_by(2)
        .for_each(|root| root.rotation = [0.0, 0.0, 1.0, 0.0]);
    raw.poses = &turned;
    let mut errors = [0.0; 10];
    let report = clip::measure_error(&clip, &raw, Some(&mut errors)).unwrap();
    for (sample, errors) in errors.chunks(2).enumerate() {
        assert!((errors[1] - 2.0 * (2.0 * sample as f32 + 0.03)).abs() < 1e-5);
    }
    assert_eq!(
        (report.joint, report.sample, report.within_precision()),
        (1, 4, false)
    );
}

#[test]
fn errors_for_each_joint_and_sample_match_the_oracle() {
    let (rig, options) = (character(6), Options::default());
    let clip = compress_checked(&rig.raw(), &options);
    let mut errors = vec![0.0; rig.poses.len()];
    clip::measure_error(&clip, &rig.raw(), Some(&mut errors)).unwrap();
    for ((source, decoded), errors) in rig
        .poses
        .chunks(30)
        .zip(frames(&clip).chunks(30))
        .zip(errors.chunks(30))
    {
        let expected = oracle::errors(&exact(source), &exact(decoded), &rig.parents, &options);
        assert!(
            expected
                .into_iter()
                .zip(errors)
                .all(|(expected, &error)| (expected - f64::from(error)).abs() < 1e-10)
        );
    }
}

#[test]
fn scalar_tracks_interpolate_or_step() {
    let scalars = [0.0, 0.0, 5.0, 1e9, 1.0, 1.0, 5.0, 3e9];
    let mut raw = RawClip::new(&[], &[], 2, 1.0);
    (raw.scalar_count, raw.scalars, raw.stepped_scalars) =
        (4, &scalars, &[false, true, false, false]);
    let mut values = [0.0; 4];
    compress_checked(&raw, &Options::default())
        .decode_scalars(0.25, Rounding::Interpolate, &mut values)
        .unwrap();
    assert!(
        values
            .into_iter()
            .zip([0.25, 0.0, 5.0, 1.5e9])
            .all(|(value, expected)| (value - expected).abs() <= 1e-3),
        "{values:?}"
    );
}

#[test]
fn more_scalar_tracks_than_one_batch_decode_in_order() {
    let scalars: Vec<f32> = (0..1000 * 20)
        .map(|index| libm::sinf(index as f32))
        .collect();
    let mut raw = RawClip::new(&[], &[], 20, 1.0);
    (raw.scalar_count, raw.scalars) = (1000, &scalars);
    compress_checked(&raw, &Options::default());
}

#[test]
fn a_pose_goes_into_an_engines_own_struct() {
    let clip = compress_checked(&character(7).raw(), &Options::default());
    let mut layout = PoseLayout::default();
    (
        layout.stride,
        layout.translation,
        layout.rotation,
        layout.scale,
        layout.w_first,
    ) = (36, Some(0), Some(16), None, true);
    let mut output = vec![0; 36 * 29 + 32];
    assert_eq!(
        clip.decode_into(0.4, Rounding::Floor, &layout, &mut output[1..]),
        Err(Error::BufferTooSmall)
    );
    clip.decode_into(0.41, Rounding::Interpolate, &layout, &mut output)
        .unwrap();
    for (element, transform) in output
        .chunks(36)
        .zip(pose_at(&clip, 0.41, Rounding::Interpolate))
    {
        let [x, y, z, w, tx, ty, tz, ..] = transform.to_array();
        assert_eq!(
            &element[..32],
            [tx, ty, tz, 0.0, w, x, y, z]
                .map(f32::to_ne_bytes)
                .as_flattened()
        );
    }
}

#[test]
fn a_range_of_samples_is_those_samples() {
    let clip = compress_checked(&character(8).raw(), &Options::default());
    let mut poses = [Transform::IDENTITY; 90];
    clip.decode_samples(15, 3, &mut poses).unwrap();
    assert_eq!(
        bits(&poses),
        bits(
            &[15.0, 16.0, 17.0]
                .map(|sample| pose_at(&clip, sample / 30.0, Rounding::Nearest))
                .concat()
        )
    );
    assert_eq!(
        clip.decode_samples(88, 3, &mut poses),
        Err(Error::OutOfRange)
    );
    assert_eq!(
        clip.decode_samples(usize::MAX, 2, &mut poses),
        Err(Error::OutOfRange)
    );
}

#[test]
fn metadata_is_stored_only_when_asked_for() {
    let poses = [at([0.0; 3]), at([1.0; 3]), at([2.0; 3]), at([1.0; 3])];
    let (mut raw, mut options) = (RawClip::new(&poses, &[1, -1], 2, 24.0), Options::default());
    let bare = compress_checked(&raw, &options);
    assert!(bare.name().is_none() && bare.joint_names().is_none() && bare.parents().is_none());
    assert_eq!(bare.byte_counts().metadata, 0);

    (raw.name, raw.joint_names, raw.stepped) = ("歩く", &["", "hip bone"], &[Stepped::ALL; 2]);
    (
        options.store_parents,
        options.meters_per_unit,
        options.joint_precisions,
    ) = (true, Some(0.01), &[0.5, 0.25]);
    let clip = compress_checked(&raw, &options);
    assert_eq!(clip.name(), Some("歩く"));
    assert!(
        clip.joint_names().unwrap().eq(["", "hip bone"]) && clip.parents().unwrap().eq([1, -1])
    );
    assert!(clip.joint_tolerances().eq([(0.5, 0.03), (0.25, 0.03)]));
    assert!(clip.stepped().eq([Stepped::TRANSLATION, Stepped::NONE]));
    assert_eq!(clip.info().meters_per_unit, Some(0.01));
    let c = clip.byte_counts();
    let total = c.header
        + c.constants
        + c.track_setup
        + c.knots
        + c.segment_tables
        + c.residuals
        + c.raw
        + c.scalars
        + c.metadata;
    assert_eq!(total, clip.bytes().len());
}

#[test]
fn progress_rises_to_one_and_can_cancel_at_every_call() {
    check_progress(&Options::default());
    check_progress(&crate::effort::high(Options::default()));
}

fn check_progress(options: &Options) {
    let rig = Rig::new(&mut Random(9), Shape::character(4, 40));
    let mut shares = Vec::new();
    let mut record = |share| {
        shares.push(share);
        true
    };
    clip::compress_with_progress(&rig.raw(), options, &mut record).unwrap();
    assert!(
        shares.len() > 10 && shares.is_sorted() && shares[0] >= 0.0 && shares.last() == Some(&1.0)
    );
    for stop in 1..=shares.len() {
        let mut calls = 0;
        let mut count = |_| {
            calls += 1;
            calls < stop
        };
        let error = clip::compress_with_progress(&rig.raw(), options, &mut count).unwrap_err();
        assert_eq!((error.kind, calls), (Error::Cancelled, stop));
    }
}

#[test]
fn object_space_matches_the_oracle_in_both_compositions() {
    let rig = odd_pose(10);
    let mut object = [Matrix::default(); 25];
    pose::to_object_matrices(&rig.poses, &rig.parents, &mut object).unwrap();
    let expected = |composition| object_space(&exact(&rig.poses), &rig.parents, composition);
    assert_close(
        object.map(|matrix| Affine3A::from_cols_array_2d(&matrix.to_columns()).as_daffine3()),
        expected(ScaleComposition::Matrix),
    );

    let mut object = rig.poses.clone();
    pose::to_object_transforms(&mut object, &rig.parents).unwrap();
    assert_close(
        matrices(exact(&object)),
        expected(ScaleComposition::Separate),
    );
}

#[test]
fn blending_and_additive_poses_match_the_oracle() {
    let (base, target) = (odd_pose(11).poses, odd_pose(12).poses);
    let mut blended = base.clone();
    pose::blend(&mut blended, &target, 0.25).unwrap();
    assert_close(
        matrices(exact(&blended)),
        matrices(oracle::mix(&exact(&base), &exact(&target), 0.25)),
    );

    for mode in [
        Additive::Relative,
        Additive::MultipliedScale,
        Additive::OnePlusScale,
    ] {
        let (mut additive, mut applied) = (target.clone(), base.clone());
        pose::make_additive(&mut additive, &base, mode).unwrap();
        assert_close(
            matrices(oracle::on_base(&additive, &exact(&base), Some(mode))),
            matrices(exact(&target)),
        );
        pose::apply_additive(&mut applied, &additive, mode).unwrap();
        assert_close(matrices(exact(&applied)), matrices(exact(&target)));
    }
}
