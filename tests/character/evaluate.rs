//! Every mode and output against `f64`, and the ways in which results must agree bit for bit.

use crate::oracle::{Exact, bits, object_space, pose_at};
use crate::rigs::{Random, Rig, Shape, at, seeds, turn};
use crate::scene::{SCALARS, Scene, UNTOUCHED};
use boxbone::clip::pose::Matrix;
use boxbone::clip::{
    self, Character, Clip, Layer, LayerMode, MatrixLayout, OpenOptions, Options, PoseLayout,
    Rounding, ScaleComposition, Skeleton, SkeletonOptions,
};
use boxbone::{SimdLevel, Transform};
use glam::{DAffine3, DMat4};

pub fn affine(matrix: &Matrix) -> DAffine3 {
    DAffine3::from_cols_array_2d(&matrix.to_columns().map(|column| column.map(f64::from)))
}

#[track_caller]
pub fn assert_near(found: DAffine3, expected: DAffine3, tolerance: f64) {
    let size = expected
        .to_cols_array()
        .into_iter()
        .map(f64::abs)
        .fold(1.0, f64::max);
    assert!(
        found.abs_diff_eq(expected, tolerance * size),
        "{found} is not {expected}"
    );
}

/// `floats` are one skinning matrix, and `matrix` is what it should be before the scene's `world`.
#[track_caller]
fn assert_skins(scene: &Scene, floats: &[f32], matrix: DAffine3) {
    let expected = affine(&scene.world) * matrix;
    let square = DMat4::from(expected);
    let expected = match scene.layout {
        MatrixLayout::Columns3x4 => expected.to_cols_array().to_vec(),
        MatrixLayout::Columns4x4 => square.to_cols_array().to_vec(),
        _ => square.transpose().to_cols_array()[..floats.len()].to_vec(),
    };
    for (&found, expected) in floats.iter().zip(expected) {
        assert!(
            (f64::from(found) - expected).abs() < 1e-4,
            "{found} is not {expected}"
        );
    }
}

pub fn local_pose(skeleton: &Skeleton, layers: &[Layer]) -> Vec<Transform> {
    let mut pose = vec![Transform::from_array([UNTOUCHED; 10]); skeleton.joint_count()];
    let mut character = Character::new(layers);
    character.local = Some(&mut pose);
    skeleton
        .evaluate(&mut [character], &mut vec![0; skeleton.scratch_bytes()])
        .unwrap();
    pose
}

#[test]
fn every_mode_and_output_matches_f64_on_random_rigs() {
    for seed in seeds(150) {
        let scene = Scene::new(seed, None);
        let (skeleton, pose) = (&scene.skeleton, scene.expected_pose());
        let found = scene.evaluate(skeleton, &scene.layers());
        let matrices = object_space(&pose, skeleton.parents(), ScaleComposition::Matrix);
        let apart = object_space(&pose, skeleton.parents(), ScaleComposition::Separate);
        for (joint, expected) in pose.iter().enumerate() {
            let rotation = glam::Quat::from_array(found.local[joint].rotation).as_dquat();
            assert!((rotation.dot(expected.rotation).abs() - 1.0).abs() < 2e-6);
            assert_near(
                Exact::from(&found.local[joint]).matrix(),
                expected.matrix(),
                3e-6,
            );
            assert_near(affine(&found.matrices[joint]), matrices[joint], 2e-5);
            assert_near(
                Exact::from(&found.transforms[joint]).matrix(),
                apart[joint],
                2e-5,
            );
        }
        for (slot, floats) in found.skinning.chunks(scene.layout.floats()).enumerate() {
            let object = matrices[skeleton.skin_joints()[slot] as usize];
            assert_skins(
                &scene,
                floats,
                object * affine(&skeleton.inverse_binds()[slot]),
            );
        }
        for scalar in 0..SCALARS {
            assert!(
                (f64::from(found.scalars[scalar]) - scene.expected_scalar(scalar)).abs() < 1e-5
            );
        }
        assert_eq!(
            bits(&local_pose(skeleton, &scene.layers())),
            bits(&found.local)
        );
    }
}

/// The clips' bytes are part of it, so it changes whenever the encoder's choices do. It must then
/// agree on x86_64 and aarch64.
const HASH: u32 = 3_216_998_767;

#[test]
fn outputs_have_the_same_hash_at_every_level() {
    for level in SimdLevel::available() {
        let mut hasher = crc32fast::Hasher::new();
        for seed in 1000..1040 {
            let scene = Scene::new(seed, Some(level));
            assert_eq!(scene.skeleton.simd(), level);
            let subset = scene
                .skeleton
                .subset(&[scene.skeleton.joint_count() as u32 / 2])
                .unwrap();
            for skeleton in [&scene.skeleton, &subset] {
                let outputs = scene.evaluate(skeleton, &scene.layers()).bits();
                outputs
                    .iter()
                    .for_each(|word| hasher.update(&word.to_le_bytes()));
            }
        }
        assert_eq!(hasher.finalize(), HASH, "{level:?}");
    }
}

#[test]
fn a_subset_gives_the_same_bits_for_its_joints_and_their_ancestors_and_skins_the_others_to_them() {
    for seed in seeds(100) {
        let (scene, random) = (Scene::new(seed, None), &mut Random(seed));
        let (skeleton, layers) = (&scene.skeleton, scene.layers());
        let asked = Vec::from_iter(
            (0..random.pick(&[0, 1, 4, 30])).map(|_| random.below(skeleton.joint_count()) as u32),
        );
        let (whole, mut expected) = (scene.evaluate(skeleton, &layers), scene.blank_outputs());
        expected.scalars = whole.scalars;
        for mut joint in asked.iter().map(|&joint| joint as i32) {
            while let Ok(at) = usize::try_from(joint) {
                (expected.local[at], expected.transforms[at]) =
                    (whole.local[at], whole.transforms[at]);
                expected.matrices[at] = whole.matrices[at];
                let size = scene.layout.floats();
                for slot in (0..skeleton.skin_joints().len())
                    .filter(|&slot| skeleton.skin_joints()[slot] as usize == at)
                {
                    expected.skinning[slot * size..][..size]
                        .copy_from_slice(&whole.skinning[slot * size..][..size]);
                }
                joint = skeleton.parents()[at];
            }
        }
        let subset = skeleton.subset(&asked).unwrap();
        let found = scene.evaluate(&subset, &layers);
        let size = scene.layout.floats();
        for (slot, &joint) in skeleton.skin_joints().iter().enumerate() {
            let floats = slot * size..(slot + 1) * size;
            let (mut joint, mut matrix) = (joint as i32, affine(&skeleton.inverse_binds()[slot]));
            if subset.evaluated_joints().contains(&(joint as u16)) {
                continue;
            }
            while let Ok(at) = usize::try_from(joint) {
                let (above, next) = match subset.evaluated_joints().contains(&(at as u16)) {
                    true => (affine(&whole.matrices[at]), -1),
                    false => (
                        Exact::from(&skeleton.rest_pose()[at]).matrix(),
                        skeleton.parents()[at],
                    ),
                };
                (matrix, joint) = (above * matrix, next);
            }
            assert_skins(&scene, &found.skinning[floats.clone()], matrix);
            expected.skinning[floats.clone()].copy_from_slice(&found.skinning[floats]);
        }
        assert_eq!(found.bits(), expected.bits());
        assert_eq!(bits(&local_pose(&subset, &layers)), bits(&expected.local));
    }
}

#[test]
fn the_order_of_blend_layers_does_not_matter_even_with_equal_weights_and_far_rotations() {
    for seed in seeds(60) {
        let scene = Scene::new(seed, None);
        let mut layers = scene.layers();
        layers.retain(|layer| layer.mode == LayerMode::Blend);
        layers
            .iter_mut()
            .for_each(|layer| (layer.weight, layer.time) = (1.0, 0.21));
        let forward = scene.evaluate(&scene.skeleton, &layers).bits();
        layers.reverse();
        assert_eq!(scene.evaluate(&scene.skeleton, &layers).bits(), forward);
    }
}

#[test]
fn a_batch_and_the_callers_own_layout_give_the_bits_of_single_calls() {
    for seed in seeds(20) {
        let scene = Scene::new(seed, None);
        let (skeleton, layers) = (&scene.skeleton, scene.layers());
        let (joints, fewer) = (skeleton.joint_count(), &layers[..layers.len() / 2]);
        let slots = Vec::from_iter((0..joints as u32).rev());
        let mut layout = PoseLayout::default();
        (
            layout.stride,
            layout.rotation,
            layout.translation,
            layout.scale,
        ) = (32, Some(16), Some(0), None);
        (layout.w_first, layout.slots) = (true, &slots);
        let (mut first, mut second, mut own) = (
            scene.blank_outputs(),
            scene.blank_outputs(),
            vec![0; 32 * joints],
        );
        let mut batch = [
            scene.character(&layers, &mut first),
            scene.character(fewer, &mut second),
        ];
        batch[0].local_into = Some((layout, &mut own));
        skeleton
            .evaluate(&mut batch, &mut vec![0; skeleton.scratch_bytes()])
            .unwrap();
        assert_eq!(first.bits(), scene.evaluate(skeleton, &layers).bits());
        assert_eq!(second.bits(), scene.evaluate(skeleton, fewer).bits());
        for (element, local) in own.chunks(32).rev().zip(&first.local) {
            let ([x, y, z, w], [a, b, c]) = (local.rotation, local.translation);
            assert_eq!(
                element,
                [a, b, c, 0.0, w, x, y, z]
                    .map(f32::to_ne_bytes)
                    .as_flattened()
            );
        }
    }
}

#[test]
fn one_clip_alone_gives_the_bits_of_a_decode_at_any_weight() {
    let rig = Rig::new(&mut Random(3), Shape::character(40, 30));
    let mut options = Options::default();
    options.precision = 1e-3;
    let bytes = clip::compress(&rig.raw(), &options).unwrap().bytes;
    let clip = Clip::open(&bytes, &OpenOptions::default()).unwrap();
    let skeleton = Skeleton::new(&rig.parents, &SkeletonOptions::default()).unwrap();
    for weight in [1e-40, 0.3, f32::MAX] {
        let pose = local_pose(&skeleton, &[Layer::new(&clip, 0.41).with_weight(weight)]);
        assert_eq!(
            bits(&pose),
            bits(&pose_at(&clip, 0.41, Rounding::Interpolate))
        );
    }
}

#[test]
fn extreme_weights_keep_their_ratio_and_masked_joints_may_hold_nan() {
    let skeleton = Skeleton::new(&[-1, 0], &SkeletonOptions::default()).unwrap();
    let (near, far) = (
        [at([1.0, 0.0, 0.0]); 2],
        [at([5.0, 0.0, 0.0]), Transform::from_array([f32::NAN; 10])],
    );
    for unit in [f32::from_bits(1), 1.0, 1e38] {
        let masked = Layer::from_pose(&far).with_mask(&[1.0, 0.0]);
        let layers = [
            Layer::from_pose(&near).with_weight(unit),
            masked.with_weight(3.0 * unit),
            masked.with_mode(LayerMode::Override).with_weight(0.5),
        ];
        let pose = local_pose(&skeleton, &layers);
        assert!(
            (pose[0].translation[0] - 4.5).abs() < 1e-6
                && (pose[1].translation[0] - 1.0).abs() < 1e-6
        );
        assert!(
            pose.iter()
                .all(|joint| (joint.rotation[3] - 1.0).abs() < 1e-6)
        );
    }
}

#[test]
fn without_inverse_binds_the_rest_pose_skins_to_the_identity() {
    let rest = [Transform::new(
        turn([1.0, 2.0, 3.0], 50.0),
        [1.0, 2.0, 3.0],
        [2.0, 0.5, -1.0],
    ); 3];
    let mut options = SkeletonOptions::default();
    (options.rest_pose, options.joint_names) = (&rest, &["hand", "", "arm"]);
    let skeleton = Skeleton::new(&[2, -1, 1], &options).unwrap();
    assert!(skeleton.joint_names().unwrap().eq(["hand", "", "arm"]));
    let mut skinning = [[0.0; 12]; 3];
    let mut character = Character::new(&[]);
    character.skinning = Some((MatrixLayout::Columns3x4, skinning.as_flattened_mut()));
    skeleton
        .evaluate(&mut [character], &mut vec![0; skeleton.scratch_bytes()])
        .unwrap();
    for matrix in skinning {
        assert_near(
            DAffine3::from_cols_array(&matrix.map(f64::from)),
            DAffine3::IDENTITY,
            1e-5,
        );
    }
}

#[test]
fn the_smallest_and_the_largest_skeleton_evaluate() {
    assert_eq!(
        local_pose(
            &Skeleton::new(&[], &SkeletonOptions::default()).unwrap(),
            &[Layer::from_pose(&[])]
        ),
        []
    );
    // One chain, with each child before its parent.
    let parents = Vec::from_iter((1..clip::MAX_JOINTS as i32).chain([-1]));
    let skeleton = Skeleton::new(&parents, &SkeletonOptions::default()).unwrap();
    let (pose, mut object) = (
        vec![at([1.0, 0.0, 0.0]); parents.len()],
        vec![Matrix::IDENTITY; parents.len()],
    );
    let layers = [Layer::from_pose(&pose)];
    let mut character = Character::new(&layers);
    character.object_matrices = Some(&mut object);
    skeleton
        .evaluate(&mut [character], &mut vec![0; skeleton.scratch_bytes()])
        .unwrap();
    assert_eq!(object[0].translation, [65_535.0, 0.0, 0.0]);
}
