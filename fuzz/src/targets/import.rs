//! Any file is refused with a reason, or gives animations that the encoder takes.
//!
//! An input is one byte that picks the options, and then the file. No other file is opened.

use super::input::Input;
use boxbone::import::{Animation, Options, limits, load_bytes};
use boxbone::{Error, Transform, clip::Axes, clip::Looping};

pub fn run(bytes: &mut [u8]) -> bool {
    let Some((&mut choice, file)) = bytes.split_first_mut() else {
        return false;
    };
    let mut options = Options::default();
    options.sample_rate = Input(&[choice]).pick(&[None, None, Some(7.5), Some(1e-3)]);
    options.length_scale = Input(&[choice >> 2]).pick(&[1.0, 1.0, 0.01, 1e30]);
    match choice >> 4 {
        1 => options.skeleton_only = true,
        2 => options.trim_to_first_key = true,
        3 => (options.trim_start, options.trim_end) = (0.05, Some(0.2)),
        4 => (options.looping, options.drop_repeated_end) = (Looping::Wrap, true),
        5 => options.min_sample_rate = Some(100.0),
        6 => options.skeleton = Some(skeleton().into()),
        7 => (options.skeleton, options.skeleton_only) = (Some(skeleton().into()), true),
        8 => (options.keep_carrying_joints, options.keep_joints) = (true, vec!["*p*".to_owned()]),
        _ => {}
    }
    let length = file.len() as u32;
    if choice < 0xf0 && file.starts_with(b"glTF") && length >= 12 {
        file[8..12].copy_from_slice(&length.to_le_bytes());
    }
    match load_bytes(file, None, &options) {
        Ok(animations) => {
            assert!(!animations.is_empty());
            animations.iter().for_each(check_animation);
            true
        }
        Err(error) => {
            assert!(error.kind() != Error::Internal && !error.to_string().is_empty());
            false
        }
    }
}

/// It has some of the seeds' joints, in another hierarchy.
fn skeleton() -> Animation {
    let names = ["Spine", "Épaule", "Hips", "node_1"].map(str::to_owned);
    let bone = Transform {
        translation: [0.0, 1.0, 0.0],
        ..Transform::IDENTITY
    };
    let mut skeleton = Animation::from_skeleton(names.into(), vec![-1, 0, 1, 0], vec![bone; 4]);
    skeleton.axes = Some(Axes::Z_UP);
    skeleton
}

fn check_animation(animation: &Animation) {
    let (joints, samples) = (animation.joint_count(), animation.sample_count);
    let scalars = animation.scalar_names.len();
    assert!((1..=limits::MAX_SAMPLES).contains(&samples));
    assert!(animation.sample_rate > 0.0 && animation.sample_rate.is_finite());
    assert!(animation.duration().is_finite());
    assert_eq!(animation.poses.len(), joints * samples);
    assert_eq!(animation.rest_pose.len(), joints);
    assert_eq!(animation.joint_names.len(), joints);
    assert_eq!(animation.stepped.len(), joints);
    assert_eq!(animation.scalars.len(), scalars * samples);
    assert_eq!(animation.stepped_scalars.len(), scalars);
    assert_eq!(animation.scalar_spans.len(), scalars);
    animation.to_skeleton().unwrap();
    assert!(animation.scalars.iter().all(|weight| weight.is_finite()));
    for (joint, parent) in (0..).zip(&animation.parents) {
        assert!((-1..joint).contains(parent));
    }
    let names = animation.joint_names.iter().chain(&animation.scalar_names);
    for skin in &animation.skins {
        assert!(skin.joints.iter().all(|&joint| (joint as usize) < joints));
        assert!([0, skin.joints.len()].contains(&skin.inverse_binds.len()));
    }
    let skin_names = animation.skins.iter().map(|skin| &skin.name);
    let others = skin_names
        .chain(&animation.warnings)
        .chain([&animation.name]);
    for name in names.chain(others) {
        assert!(!name.contains('\0'), "{name:?}");
    }
    for transform in animation.poses.iter().chain(&animation.rest_pose) {
        let length_squared: f32 = transform.rotation.iter().map(|part| part * part).sum();
        let is_finite = transform.to_array().iter().all(|value| value.is_finite());
        assert!(
            is_finite && (length_squared - 1.0).abs() < 1e-5,
            "{transform:?}"
        );
    }
}
