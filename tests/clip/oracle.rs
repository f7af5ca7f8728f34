//! Poses and errors computed with glam in f64, sharing no code with the library.

use boxbone::Transform;
use boxbone::clip::{
    self, Additive, Clip, OpenOptions, Options, RawClip, Rounding, ScaleComposition,
};
use glam::{DAffine3, DQuat, DVec3, Quat, Vec3};

#[derive(Clone, Copy)]
pub struct Exact {
    pub rotation: DQuat,
    pub translation: DVec3,
    pub scale: DVec3,
}

impl From<&Transform> for Exact {
    fn from(transform: &Transform) -> Self {
        Self {
            rotation: Quat::from_array(transform.rotation).as_dquat().normalize(),
            translation: Vec3::from(transform.translation).as_dvec3(),
            scale: Vec3::from(transform.scale).as_dvec3(),
        }
    }
}

impl Exact {
    pub fn then(self, child: Self) -> Self {
        Self {
            rotation: self.rotation * child.rotation,
            translation: self.translation + self.rotation * (self.scale * child.translation),
            scale: self.scale * child.scale,
        }
    }

    pub fn plus(self, additive: Self, mode: Additive) -> Self {
        let (relative, translation) =
            (self.then(additive), self.translation + additive.translation);
        match mode {
            Additive::Relative => relative,
            Additive::MultipliedScale => Self {
                translation,
                ..relative
            },
            _ => Self {
                translation,
                scale: self.scale * (additive.scale + 1.0),
                ..relative
            },
        }
    }

    pub fn mix(self, other: Self, weight: f64) -> Self {
        Self {
            rotation: self.rotation.lerp(other.rotation, weight),
            translation: self.translation.lerp(other.translation, weight),
            scale: self.scale.lerp(other.scale, weight),
        }
    }

    /// As [`Self::mix`], turning at a steady rate.
    pub fn slerp(self, other: Self, weight: f64) -> Self {
        let turn = self.rotation.inverse() * other.rotation;
        let turn = if turn.w < 0.0 { -turn } else { turn };
        let angle = 2.0 * turn.xyz().length().atan2(turn.w);
        let part = DQuat::from_scaled_axis(turn.xyz().normalize_or_zero() * angle * weight);
        Self {
            rotation: self.rotation * part,
            ..self.mix(other, weight)
        }
    }

    pub fn matrix(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

pub fn exact(pose: &[Transform]) -> Vec<Exact> {
    pose.iter().map(Exact::from).collect()
}

pub fn mix(a: &[Exact], b: &[Exact], weight: f64) -> Vec<Exact> {
    a.iter().zip(b).map(|(a, b)| a.mix(*b, weight)).collect()
}

/// Puts `pose` on `base` when there is a mode.
pub fn on_base(pose: &[Transform], base: &[Exact], mode: Option<Additive>) -> Vec<Exact> {
    match mode {
        Some(mode) => base
            .iter()
            .zip(pose)
            .map(|(base, pose)| base.plus(pose.into(), mode))
            .collect(),
        None => exact(pose),
    }
}

pub fn object_space(
    pose: &[Exact],
    parents: &[i32],
    composition: ScaleComposition,
) -> Vec<DAffine3> {
    let mut object: Vec<Option<(DAffine3, Exact)>> = vec![None; pose.len()];
    while object.iter().any(Option::is_none) {
        for (joint, &local) in pose.iter().enumerate() {
            object[joint] = match usize::try_from(parents[joint]) {
                Ok(parent) => object[parent]
                    .map(|(matrix, apart)| (matrix * local.matrix(), apart.then(local))),
                Err(_) => Some((local.matrix(), local)),
            };
        }
    }
    let pick = |(matrix, apart): (DAffine3, Exact)| {
        if composition == ScaleComposition::Matrix {
            matrix
        } else {
            apart.matrix()
        }
    };
    object.into_iter().flatten().map(pick).collect()
}

/// Each joint's error between two poses.
pub fn errors(a: &[Exact], b: &[Exact], parents: &[i32], options: &Options) -> Vec<f64> {
    let [a, b] = [a, b].map(|pose| object_space(pose, parents, options.scale_composition));
    let error = |joint: usize| {
        let shell = f64::from(
            *options
                .joint_shell_distances
                .get(joint)
                .unwrap_or(&options.shell_distance),
        );
        let moved = |axis: DVec3| {
            a[joint]
                .transform_point3(axis * shell)
                .distance(b[joint].transform_point3(axis * shell))
        };
        DVec3::AXES
            .into_iter()
            .map(moved)
            .max_by(f64::total_cmp)
            .unwrap()
    };
    (0..parents.len()).map(error).collect()
}

/// The largest error, in precisions, of an even blend of each pair of samples. Halfway between two
/// opposite rotations could be on either side, so pairs that have such a joint are left out.
pub fn worst_blend(
    clip: &Clip,
    raw: &RawClip,
    options: &Options,
    pairs: impl Iterator<Item = [usize; 2]>,
) -> f64 {
    let (joints, decoded, mut worst) = (raw.parents.len(), frames(clip), 0.0f64);
    for pair in pairs {
        let [source, decoded] = [raw.poses, &decoded]
            .map(|poses| pair.map(|sample| exact(&poses[sample * joints..][..joints])));
        let mut sides = source[0].iter().zip(&source[1]);
        if sides.all(|(a, b)| a.rotation.dot(b.rotation).abs() > 0.05) {
            let [source, decoded] = [source, decoded].map(|[a, b]| mix(&a, &b, 0.5));
            let errors = errors(&source, &decoded, raw.parents, options);
            for (joint, error) in errors.into_iter().enumerate() {
                let precision = options.joint_precisions.get(joint);
                worst = worst.max(error / f64::from(*precision.unwrap_or(&options.precision)));
            }
        }
    }
    worst
}

pub fn frames(clip: &Clip) -> Vec<Transform> {
    let info = clip.info();
    let mut poses = vec![Transform::IDENTITY; info.sample_count * info.joint_count];
    clip.decode_samples(0, info.sample_count, &mut poses)
        .unwrap();
    poses
}

pub fn pose_at(clip: &Clip, time: f64, rounding: Rounding) -> Vec<Transform> {
    let mut pose = vec![Transform::IDENTITY; clip.info().joint_count];
    clip.decode(time, rounding, &mut pose).unwrap();
    pose
}

pub fn bits(pose: &[Transform]) -> Vec<u32> {
    pose.iter()
        .flat_map(Transform::to_array)
        .map(f32::to_bits)
        .collect()
}

pub fn open(bytes: &[u8], options: &Options) -> Clip<'static> {
    let mut open = OpenOptions::default();
    (open.rest_pose, open.simd) = (options.rest_pose, options.simd);
    Clip::open_copy(bytes, &open).unwrap()
}

/// Compresses, and asserts the bound and the report. An additive base has one pose or all.
pub fn compress_checked(raw: &RawClip, options: &Options) -> Clip<'static> {
    let compressed = clip::compress(raw, options).unwrap();
    let clip = open(&compressed.bytes, options);
    let joints = raw.parents.len().max(1);
    let mut worst = 0.0f64;
    for (sample, (source, decoded)) in raw
        .poses
        .chunks(joints)
        .zip(frames(&clip).chunks(joints))
        .enumerate()
    {
        let base = exact(
            raw.additive_base
                .chunks(joints)
                .cycle()
                .nth(sample)
                .unwrap_or_default(),
        );
        let [source, decoded] = [source, decoded].map(|pose| on_base(pose, &base, raw.additive));
        for (joint, error) in errors(&source, &decoded, raw.parents, options)
            .into_iter()
            .enumerate()
        {
            let precision = f64::from(
                *options
                    .joint_precisions
                    .get(joint)
                    .unwrap_or(&options.precision),
            );
            assert!(
                error <= precision,
                "joint {joint}, sample {sample}: {error} is over {precision}"
            );
            worst = worst.max(error);
        }
    }
    let reported = compressed.report.error.max_error;
    assert!(
        (reported - worst).abs() <= 1e-3 * worst,
        "reported {reported}, measured {worst}"
    );
    assert_eq!(compressed.report.bytes, compressed.bytes.len());

    let mut scalars = vec![0.0; raw.scalars.len()];
    clip.decode_scalar_samples(0, raw.sample_count, &mut scalars)
        .unwrap();
    for (index, (decoded, source)) in scalars.into_iter().zip(raw.scalars).enumerate() {
        let precision = *options
            .scalar_precisions
            .get(index % raw.scalar_count)
            .unwrap_or(&options.scalar_precision);
        assert!(
            (f64::from(decoded) - f64::from(*source)).abs() <= precision.into(),
            "scalar value {index}"
        );
    }
    clip
}
