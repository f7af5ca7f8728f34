//! What a skeleton owns for its clips: scalar tracks, axes and skins.

use boxbone::clip::pose::Matrix;
use boxbone::clip::{
    self, Additive, Axes, Character, Clip, ClipError, Layer, LayerMode, MatrixLayout, Pack,
    RawClip, RootMotion, RootMotionOptions, Skeleton, SkeletonOptions, Skin, Turning,
};
use boxbone::{Error, Transform};

/// A chest with a head and an arm.
const PARENTS: [i32; 3] = [-1, 0, 0];
const TRACKS: [&str; 3] = ["face/smile", "arm/bulge", "lamp/Intensity"];

fn at(translation: [f32; 3]) -> Transform {
    Transform {
        translation,
        ..Transform::IDENTITY
    }
}

fn hero() -> Skeleton {
    let skins = [("body", &[2, 0][..]), ("", &[]), ("hat", &[1])].map(|(name, joints)| Skin {
        name,
        joints,
        inverse_binds: &[],
    });
    let (mut options, rest) = (
        SkeletonOptions::default(),
        [at([0.0; 3]), at([0.0, 1.0, 0.0]), at([2.0, 0.0, 0.0])],
    );
    (options.rest_pose, options.skins, options.axes) = (&rest, &skins, Some(Axes::Z_UP));
    (options.scalar_names, options.rest_scalars) = (&TRACKS, &[0.25, 0.0, 1.0]);
    options.scalar_joints = &[1, 2, -1];
    Skeleton::new(&PARENTS, &options).unwrap()
}

/// The chest goes from the origin to (1, 2, 3) in a second, and the scalar tracks hold `values`.
fn clip_with(values: &[f32], change: impl FnOnce(&mut RawClip)) -> Clip<'static> {
    let (mut poses, scalars) = ([Transform::IDENTITY; 6], values.repeat(2));
    poses[3] = at([1.0, 2.0, 3.0]);
    let mut raw = RawClip::new(&poses, &PARENTS, 2, 1.0);
    (raw.scalar_count, raw.scalars) = (values.len(), &scalars);
    change(&mut raw);
    Clip::open_owned(
        clip::compress(&raw, &Default::default()).unwrap().bytes,
        &Default::default(),
    )
    .unwrap()
}

fn named(values: [f32; 3]) -> Clip<'static> {
    clip_with(&values, |raw| raw.scalar_names = &TRACKS)
}

fn scalars(skeleton: &Skeleton, layers: &[Layer]) -> Result<[f32; 3], ClipError> {
    let (mut values, mut character) = ([f32::NAN; 3], Character::new(layers));
    character.scalars = Some(&mut values);
    skeleton.evaluate(&mut [character], &mut vec![0xff; skeleton.scratch_bytes()])?;
    Ok(values)
}

#[test]
fn a_mask_applies_to_a_scalar_track_through_its_joint() {
    let (hero, talk, wave) = (hero(), named([1.0, 0.0, 3.0]), named([0.0, 1.0, 5.0]));
    let neutral = clip_with(&[1.0; 3], |raw| {
        (raw.additive, raw.additive_base) = (Some(Additive::Relative), &[Transform::IDENTITY; 3])
    });
    let (talking, arm) = (Layer::new(&talk, 0.0), [0.0, 0.0, 0.5]);
    let waving = Layer::new(&wave, 0.0).with_mask(&arm);
    let adding = Layer::new(&neutral, 0.0)
        .with_mask(&arm)
        .with_mode(LayerMode::Additive);
    for (layers, expected) in [
        (&[][..], [0.25, 0.0, 1.0]),
        (&[waving], [0.25, 1.0, 5.0]),
        (
            &[talking, waving.with_mode(LayerMode::Override)],
            [1.0, 0.5, 5.0],
        ),
        (&[talking, waving.with_weight(6.0)], [1.0, 0.75, 33.0 / 7.0]),
        (&[talking, adding], [1.0, 0.5, 4.0]),
    ] {
        let found = scalars(&hero, layers).unwrap();
        assert!(
            (0..3).all(|at| (found[at] - expected[at]).abs() < 1e-6),
            "{found:?} is not {expected:?}"
        );
    }
}

#[test]
fn clips_that_disagree_on_their_tracks_or_axes_are_refused() {
    let (hero, plain) = (
        hero(),
        Skeleton::new(&PARENTS, &Default::default()).unwrap(),
    );
    let own = clip_with(&[0.0; 3], |raw| {
        (raw.scalar_names, raw.axes) = (&TRACKS, Some(Axes::Z_UP))
    });
    let shuffled = clip_with(&[0.0; 3], |raw| {
        raw.scalar_names = &["arm/bulge", "face/smile", "lamp/Intensity"]
    });
    let y_up = clip_with(&[], |raw| raw.axes = Some(Axes::Y_UP));
    for (clip, words) in [(&shuffled, "scalar tracks"), (&y_up, " ax")] {
        for skeleton in [&hero, &plain] {
            let error =
                scalars(skeleton, &[Layer::new(&own, 0.0), Layer::new(clip, 0.0)]).unwrap_err();
            assert_eq!((error.kind, error.layer), (Error::InvalidArgument, Some(1)));
            assert!(error.to_string().contains(words), "{error}");
        }
        assert_eq!(
            Pack::new(&hero, &[("clip", clip)]).unwrap_err().kind,
            Error::InvalidArgument
        );
    }
    assert!(Pack::new(&plain, &[("a", &own), ("b", &y_up)]).is_err());
    assert!(Pack::new(&hero, &[("fewer", &clip_with(&[0.0; 2], |_| ()))]).is_err());
    for silent in [clip_with(&[], |_| ()), clip_with(&[0.0; 3], |_| ())] {
        scalars(&hero, &[Layer::new(&own, 0.0), Layer::new(&silent, 0.0)]).unwrap();
    }
}

#[test]
fn root_motion_is_along_the_ground_unless_axes_are_named() {
    let plain = Skeleton::new(&PARENTS, &Default::default()).unwrap();
    let (silent, z_up) = (
        clip_with(&[], |_| ()),
        clip_with(&[], |raw| raw.axes = Some(Axes::Z_UP)),
    );
    let (usual, mut sideways) = (RootMotionOptions::default(), RootMotionOptions::default());
    (sideways.along_ground, sideways.turning) = (false, Turning::None);
    for (skeleton, clip, options, expected) in [
        (&plain, &silent, &usual, [1.0, 0.0, 3.0]),
        (&plain, &z_up, &usual, [1.0, 2.0, 0.0]),
        (&hero(), &silent, &usual, [1.0, 2.0, 0.0]),
        (&hero(), &z_up, &sideways, [1.0, 0.0, 3.0]),
    ] {
        let found = RootMotion::new(skeleton, clip, 0, options)
            .unwrap()
            .between(0.0, 1.0)
            .unwrap()
            .translation;
        assert!(
            (0..3).all(|at| (found[at] - expected[at]).abs() < 3e-4),
            "{found:?} is not {expected:?}"
        );
    }
}

#[test]
fn the_first_skin_is_evaluated_unless_others_are_chosen() {
    let (hero, pose) = (hero(), [Transform::IDENTITY; 3]);
    let shifts = |skeleton: &Skeleton| {
        let (layers, mut floats) = (
            [Layer::from_pose(&pose)],
            vec![0.0; 12 * skeleton.skin_joints().len()],
        );
        let mut character = Character::new(&layers);
        character.skinning = Some((MatrixLayout::Columns3x4, &mut floats));
        skeleton
            .evaluate(&mut [character], &mut vec![0; skeleton.scratch_bytes()])
            .unwrap();
        Vec::from_iter(floats.chunks(12).map(|matrix| [matrix[9], matrix[10]]))
    };
    assert_eq!(shifts(&hero), [[-2.0, 0.0], [0.0, 0.0]]);
    let all = hero.for_skins(&[2, 1, 0]).unwrap();
    assert_eq!(shifts(&all), [[0.0, -1.0], [-2.0, 0.0], [0.0, 0.0]]);
    assert!(
        all.subset(&[1])
            .unwrap()
            .for_skins(&[0])
            .unwrap()
            .skins()
            .eq(hero.skins())
    );
    assert_eq!(
        hero.subset(&[1])
            .unwrap()
            .for_skins(&[0])
            .unwrap()
            .evaluated_joints(),
        [0, 1]
    );
    for (skins, kind) in [
        (&[3][..], Error::OutOfRange),
        (&[1], Error::InvalidArgument),
        (&[0; 32_768], Error::LimitExceeded),
    ] {
        assert_eq!(hero.for_skins(skins).unwrap_err().kind, kind);
    }
}

#[test]
fn a_pack_keeps_them_all_and_its_clips_store_none() {
    let (hero, talk) = (hero().for_skins(&[2]).unwrap(), named([1.0, 0.0, 3.0]));
    let made = Pack::new(&hero, &[("talk", &talk)]).unwrap();
    let pack = Pack::open(made.bytes(), &Default::default()).unwrap();
    let (skeleton, clip) = (pack.skeleton(), pack.clip("talk").unwrap());
    assert!(skeleton.skins().eq(hero.skins()) && skeleton.skin_joints() == [1]);
    assert_eq!(
        (skeleton.rest_scalars(), skeleton.scalar_joints()),
        (&[0.25, 0.0, 1.0][..], &[1, 2, -1][..])
    );
    assert_eq!(clip.byte_counts().metadata, 0);
    for clip in [clip, pack.extract(0).unwrap()] {
        assert!(clip.scalar_names().unwrap().eq(TRACKS) && clip.info().axes == Some(Axes::Z_UP));
        assert_eq!(
            scalars(skeleton, &[Layer::new(&clip, 0.0)]).unwrap(),
            [1.0, 0.0, 3.0]
        );
    }
}

#[test]
fn a_faulty_table_or_skin_is_refused() {
    let refusal = |change: &dyn Fn(&mut SkeletonOptions)| {
        let mut options = SkeletonOptions::default();
        options.scalar_names = &TRACKS;
        change(&mut options);
        Skeleton::new(&PARENTS, &options).unwrap_err().kind
    };
    assert_eq!(
        refusal(&|it| it.rest_scalars = &[0.0]),
        Error::InvalidArgument
    );
    assert_eq!(
        refusal(&|it| it.rest_scalars = &[0.0, f32::NAN, 0.0]),
        Error::NotFinite
    );
    assert_eq!(
        refusal(&|it| it.scalar_joints = &[0, 3, 0]),
        Error::OutOfRange
    );
    const WIDE: Skin = Skin {
        name: "",
        joints: &[0; 65_535],
        inverse_binds: &[],
    };
    assert_eq!(refusal(&|it| it.skins = &[WIDE; 17]), Error::LimitExceeded);
    assert_eq!(
        refusal(&|it| it.skins = &[Skin {
            joints: &[3],
            ..WIDE
        }]),
        Error::OutOfRange
    );
    assert_eq!(
        refusal(&|it| it.skins = &[Skin {
            inverse_binds: &[Matrix::IDENTITY],
            ..WIDE
        }]),
        Error::InvalidArgument
    );
}
