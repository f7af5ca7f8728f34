//! Joints by name, masks, and the ways to and from object space.

use crate::evaluate::{affine, assert_near};
use crate::oracle::{Exact, bits};
use crate::rigs::{Random, at, seeds, turn};
use crate::scene::{Scene, UNTOUCHED};
use boxbone::clip::pose::{self, Matrix};
use boxbone::clip::{Character, Layer, MatrixLayout, Skeleton, SkeletonOptions};
use boxbone::{Error, SimdLevel, Transform};

fn is_below(parents: &[i32], joint: usize, top: usize) -> bool {
    joint == top || usize::try_from(parents[joint]).is_ok_and(|it| is_below(parents, it, top))
}

#[test]
fn a_joint_is_found_by_its_whole_name() {
    let mut options = SkeletonOptions::default();
    options.joint_names = &["Hand.L", "Hand", "Hand"];
    let skeleton = Skeleton::new(&[1, -1, 0], &options).unwrap();
    assert_eq!(
        ["Hand.L", "Hand", "hand"].map(|it| skeleton.joint(it)),
        [Some(0), Some(1), None]
    );
    assert_eq!(
        Skeleton::new(&[-1], &Default::default()).unwrap().joint(""),
        None
    );
    assert_eq!(
        skeleton.mask(3, &mut [0.0; 3]).unwrap_err().kind,
        Error::OutOfRange
    );
    assert_eq!(
        skeleton.mask(0, &mut [0.0; 2]).unwrap_err().kind,
        Error::BufferTooSmall
    );
}

#[test]
fn a_mask_and_an_update_reach_just_the_joints_below_one_with_the_bits_of_a_whole_pass() {
    for (level, seed) in
        SimdLevel::available().flat_map(|level| seeds(30).map(move |it| (level, it)))
    {
        let (scene, random) = (Scene::new(seed, Some(level)), &mut Random(seed));
        let (whole, joints) = (&scene.skeleton, scene.skeleton.joint_count());
        let top = random.below(joints.min(9));
        let mut mask = vec![UNTOUCHED; joints];
        whole.mask(top, &mut mask).unwrap();
        let below = (0..joints).map(|joint| f32::from(is_below(whole.parents(), joint, top)));
        assert_eq!(mask, Vec::from_iter(below));

        let subset = whole
            .subset(&[random.below(joints) as u32, joints as u32 - 1])
            .unwrap();
        for skeleton in [whole, &subset] {
            let mut found = scene.evaluate(skeleton, &scene.layers());
            let (mut matrices, mut transforms) = (found.matrices.clone(), found.transforms.clone());
            found.local[top].rotation = turn(random.vector().into(), 50.0);
            let mut fresh = (vec![Matrix::default(); joints], found.local.clone());
            pose::to_object_matrices(&found.local, whole.parents(), &mut fresh.0).unwrap();
            pose::to_object_transforms(&mut fresh.1, whole.parents()).unwrap();
            for joint in skeleton
                .evaluated_joints()
                .iter()
                .map(|&it| usize::from(it))
            {
                (matrices[joint], transforms[joint]) = (fresh.0[joint], fresh.1[joint]);
            }
            skeleton
                .update_object_matrices(&found.local, top, &mut found.matrices)
                .unwrap();
            skeleton
                .update_object_transforms(&found.local, top, &mut found.transforms)
                .unwrap();
            assert_eq!(
                (found.matrices, bits(&found.transforms)),
                (matrices, bits(&transforms))
            );
        }
    }
}

#[test]
fn object_space_leads_back_to_the_local_pose() {
    for seed in seeds(60) {
        let scene = Scene::new(seed, None);
        let found = scene.evaluate(&scene.skeleton, &scene.layers());
        let mut pose = found.transforms.clone();
        scene.skeleton.to_local(&mut pose).unwrap();
        // Below a scale of 0, many local poses give the same object space.
        if found
            .transforms
            .iter()
            .all(|it| it.scale.iter().all(|scale| scale.abs() > 0.05))
        {
            for (back, local) in pose.iter().zip(&found.local) {
                assert_near(
                    Exact::from(back).matrix(),
                    Exact::from(local).matrix(),
                    1e-4,
                );
            }
        }
        pose::to_object_transforms(&mut pose, scene.skeleton.parents()).unwrap();
        for (again, object) in pose.iter().zip(&found.transforms) {
            assert_near(
                Exact::from(again).matrix(),
                Exact::from(object).matrix(),
                1e-5,
            );
        }
    }
}

#[test]
fn a_pose_that_cannot_be_made_local_is_left_as_it_was() {
    let skeleton = Skeleton::new(&[-1, 0, 1], &SkeletonOptions::default()).unwrap();
    let zero = Transform::from_array([0.0; 10]);
    for bad in [
        at([f32::NAN; 3]),
        Transform {
            scale: [1.0; 3],
            ..zero
        },
    ] {
        let mut pose = [at([1.0; 3]), bad, at([3.0; 3])];
        let (before, error) = (bits(&pose), skeleton.to_local(&mut pose).unwrap_err());
        assert_eq!(
            (error.kind, error.joint, bits(&pose)),
            (Error::NotFinite, Some(1), before)
        );
    }
    assert_eq!(
        skeleton.to_local(&mut [zero; 2]).unwrap_err().kind,
        Error::InvalidArgument
    );
}

#[test]
fn without_a_rest_pose_a_dropped_finger_keeps_its_place_in_the_bind_pose() {
    let binds = [0.0, -0.5, -0.6].map(|x| Matrix::from(&at([x, 0.0, 0.0])));
    let mut options = SkeletonOptions::default();
    options.inverse_binds = &binds;
    let far = Skeleton::new(&[-1, 0, 1], &options)
        .unwrap()
        .subset(&[1])
        .unwrap();
    let pose = [
        Transform::new(turn([0.0, 1.0, 0.0], 40.0), [0.0, 0.0, 5.0], [1.0; 3]),
        at([0.5, 0.0, 0.0]),
        at([0.1, 0.0, 0.0]),
    ];
    let (layers, mut skinning) = ([Layer::from_pose(&pose)], [[0.0; 12]; 3]);
    let mut character = Character::new(&layers);
    character.skinning = Some((MatrixLayout::Columns3x4, skinning.as_flattened_mut()));
    far.evaluate(&mut [character], &mut vec![0; far.scratch_bytes()])
        .unwrap();
    let finger = glam::DAffine3::from_cols_array(&skinning[2].map(f64::from));
    assert_near(finger, affine(&Matrix::from(&pose[0])), 1e-6);
}
