//! Each bad input gets its error, and nothing is written.

use crate::oracle::open;
use crate::rigs::at;
use crate::root_motion::Walk;
use crate::scene::Scene;
use boxbone::clip::pose::Matrix;
use boxbone::clip::{
    self, Additive, Character, Clip, Layer, LayerMode, Looping, MatrixLayout, OpenOptions, Options,
    PoseLayout, RawClip, RootMotion, RootMotionOptions, Skeleton, SkeletonOptions,
};
use boxbone::{Error, Transform};

const PARENTS: [i32; 3] = [1, 2, -1];
const POSE: [Transform; 4] = [Transform::IDENTITY; 4];

fn still(parents: &[i32], change: impl Fn(&mut RawClip, &mut Options)) -> Clip<'static> {
    let (mut raw, mut options) = (
        RawClip::new(&POSE[..parents.len()], parents, 1, 30.0),
        Options::default(),
    );
    change(&mut raw, &mut options);
    let bytes = clip::compress(&raw, &options).unwrap().bytes;
    Clip::open_owned(bytes, &OpenOptions::default()).unwrap()
}

fn additive() -> Clip<'static> {
    still(&PARENTS, |raw, _| {
        (raw.additive, raw.additive_base) = (Some(Additive::Relative), &POSE[..3])
    })
}

fn scene() -> Scene {
    Scene {
        skeleton: Skeleton::new(&PARENTS, &SkeletonOptions::default()).unwrap(),
        parts: Vec::new(),
        world: Matrix::IDENTITY,
        layout: MatrixLayout::Rows4x4,
    }
}

#[test]
fn a_bad_layer_is_named_and_no_character_of_the_batch_is_written() {
    let (scene, walk, additive) = (scene(), Walk::new(Looping::Wrap, 0.0), additive());
    let plain = still(&PARENTS, |_, _| {});
    let larger = still(&[-1; 4], |_, _| {});
    let other_parents = still(&[-1, 0, 1], |_, options| options.store_parents = true);
    let stripped = still(&PARENTS, |_, options| options.rest_pose = Some(&POSE[..3]));
    let one_scalar = still(&PARENTS, |raw, _| {
        (raw.scalar_count, raw.scalars) = (1, &[1.0])
    });
    let good = Layer::new(&plain, 0.0);
    let cases = [
        (Layer::new(&larger, 0.0), Error::InvalidArgument),
        (
            Layer::new(&larger, 0.0).with_weight(0.0),
            Error::InvalidArgument,
        ),
        (Layer::new(&other_parents, 0.0), Error::InvalidParents),
        (Layer::new(&stripped, 0.0), Error::RestPose),
        (Layer::new(&one_scalar, 0.0), Error::InvalidArgument),
        (Layer::from_pose(&POSE), Error::InvalidArgument),
        (Layer::new(&plain, f64::NAN), Error::NotFinite),
        (good.with_weight(f32::NAN), Error::NotFinite),
        (good.with_weight(f32::INFINITY), Error::NotFinite),
        (good.with_weight(-0.1), Error::OutOfRange),
        (good.with_mask(&[]), Error::InvalidArgument),
        (good.with_mask(&[1.0; 4]), Error::InvalidArgument),
        (good.with_mask(&[1.0, f32::NAN, 1.0]), Error::NotFinite),
        (good.with_mask(&[1.0, 1.0, -1.0]), Error::OutOfRange),
        (good.with_mask(&[1e30, 1.0, 1.0]), Error::OutOfRange),
        (Layer::new(&additive, 0.0), Error::InvalidArgument),
        (
            Layer::new(&additive, 0.0).with_mode(LayerMode::Override),
            Error::InvalidArgument,
        ),
        (good.with_mode(LayerMode::Additive), Error::InvalidArgument),
        (
            good.with_root_motion(&walk.motion, 0.0),
            Error::InvalidArgument,
        ),
        (
            Layer::new(&walk.clip, 1e300).with_root_motion(&walk.motion, 0.0),
            Error::OutOfRange,
        ),
    ];
    let scratch = &mut vec![0; scene.skeleton.scratch_bytes()];
    for (bad, kind) in cases {
        let (mut first, mut second, layers) =
            (scene.blank_outputs(), scene.blank_outputs(), [good, bad]);
        let batch = &mut [
            scene.character(&layers[..1], &mut first),
            scene.character(&layers, &mut second),
        ];
        let error = scene.skeleton.evaluate(batch, scratch).unwrap_err();
        assert_eq!(error.kind, kind, "{error}");
        assert!(
            error.to_string().starts_with("character 1, layer 1"),
            "{error}"
        );
        assert_eq!(
            [first.bits(), second.bits()],
            [(); 2].map(|()| scene.blank_outputs().bits())
        );
    }
}

#[test]
fn too_little_room_or_scratch_writes_nothing() {
    const NAN_WORLD: Matrix = Matrix {
        translation: [f32::NAN; 3],
        ..Matrix::IDENTITY
    };
    type Case = (fn(&mut Character), usize, Error);
    let cases: [Case; 7] = [
        (|_| {}, 1, Error::BufferTooSmall),
        (
            |one| one.local = one.local.take().map(|all| &mut all[1..]),
            0,
            Error::BufferTooSmall,
        ),
        (
            |one| one.object_matrices = Some(&mut []),
            0,
            Error::BufferTooSmall,
        ),
        (
            |one| one.object_transforms = Some(&mut []),
            0,
            Error::BufferTooSmall,
        ),
        (
            |one| {
                one.skinning = one
                    .skinning
                    .take()
                    .map(|(layout, all)| (layout, &mut all[1..]))
            },
            0,
            Error::BufferTooSmall,
        ),
        (
            |one| one.local_into = Some((PoseLayout::default(), &mut [])),
            0,
            Error::BufferTooSmall,
        ),
        (|one| one.world = Some(&NAN_WORLD), 0, Error::NotFinite),
    ];
    let scene = scene();
    for (spoil, missing, kind) in cases {
        let mut outputs = scene.blank_outputs();
        let mut character = scene.character(&[], &mut outputs);
        spoil(&mut character);
        let scratch = &mut vec![0; scene.skeleton.scratch_bytes() - missing];
        assert_eq!(
            scene
                .skeleton
                .evaluate(&mut [character], scratch)
                .unwrap_err()
                .kind,
            kind
        );
        assert_eq!(outputs.bits(), scene.blank_outputs().bits());
    }
}

#[test]
fn a_bad_skeleton_is_refused() {
    const NO_ROTATION: Transform = Transform {
        rotation: [0.0; 4],
        ..Transform::IDENTITY
    };
    const INFINITE: Matrix = Matrix {
        translation: [f32::INFINITY; 3],
        ..Matrix::IDENTITY
    };
    type Case = (fn(&mut SkeletonOptions), Error);
    let cases: [Case; 7] = [
        (|options| options.rest_pose = &POSE, Error::InvalidArgument),
        (
            |options| options.rest_pose = &[NO_ROTATION; 3],
            Error::InvalidRotation,
        ),
        (
            |options| options.joint_names = &["one"],
            Error::InvalidArgument,
        ),
        (
            |options| options.joint_names = &["a\0"; 3],
            Error::InvalidArgument,
        ),
        (|options| options.skin_joints = &[3], Error::OutOfRange),
        (
            |options| options.inverse_binds = &[Matrix::IDENTITY],
            Error::InvalidArgument,
        ),
        (
            |options| options.inverse_binds = &[INFINITE; 3],
            Error::NotFinite,
        ),
    ];
    for (spoil, kind) in cases {
        let mut options = SkeletonOptions::default();
        spoil(&mut options);
        assert_eq!(Skeleton::new(&PARENTS, &options).unwrap_err().kind, kind);
    }
    for parents in [[1, 0], [-2, 0], [-1, 2]] {
        assert_eq!(
            Skeleton::new(&parents, &SkeletonOptions::default())
                .unwrap_err()
                .kind,
            Error::InvalidParents
        );
    }
    assert_eq!(
        scene().skeleton.subset(&[3]).unwrap_err().kind,
        Error::OutOfRange
    );
}

#[test]
fn bad_root_motion_is_refused_and_a_clip_of_one_sample_has_none() {
    let skeleton = scene().skeleton;
    let make =
        |clip: &Clip, joint| RootMotion::new(&skeleton, clip, joint, &RootMotionOptions::default());
    let flat = [
        at([1.0; 3]),
        at([1.0; 3]),
        Transform {
            scale: [0.0; 3],
            ..Transform::IDENTITY
        },
    ];
    let flat =
        clip::compress(&RawClip::new(&flat, &PARENTS, 1, 30.0), &Options::default()).unwrap();
    let wrapped = still(&PARENTS, |_, options| options.looping = Looping::Wrap);
    assert_eq!(
        make(&open(&flat.bytes, &Options::default()), 1)
            .unwrap_err()
            .kind,
        Error::NotFinite
    );
    assert_eq!(
        make(&additive(), 1).unwrap_err().kind,
        Error::InvalidArgument
    );
    assert_eq!(make(&wrapped, 3).unwrap_err().kind, Error::OutOfRange);
    let motion = make(&wrapped, 1).unwrap();
    assert_eq!(motion.between(-3.0, 8.5), Ok(Transform::IDENTITY));
    assert_eq!(
        motion.between(f64::NAN, 0.0).unwrap_err().kind,
        Error::NotFinite
    );
}
