//! An animation in the form that the encoder and the error measure take.

use anyhow::{Context, Result};
use boxbone::clip::{Additive, RawClip, ScaleComposition, pose};
use boxbone::{Transform, import::Animation};
use glam::{DAffine3, DQuat, DVec3, Vec3};
use std::borrow::Cow;

pub struct Subject<'a> {
    pub animation: &'a Animation,
    additive: Option<Additive>,
    /// For an additive clip, the difference between the animation and `base`.
    poses: Cow<'a, [Transform]>,
    /// For an additive clip, a pose for each sample.
    base: Vec<Transform>,
}

impl<'a> Subject<'a> {
    /// `base` gives a pose for each sample, and is called only for an additive clip.
    pub fn new(
        animation: &'a Animation,
        additive: Option<Additive>,
        base: impl FnOnce() -> Result<Vec<Transform>>,
    ) -> Result<Self> {
        let mut subject = Self {
            animation,
            additive,
            poses: Cow::Borrowed(&animation.poses),
            base: Vec::new(),
        };
        if let Some(mode) = additive {
            subject.base = base()?;
            let joints = animation.joint_count().max(1);
            let poses = subject.poses.to_mut().chunks_mut(joints);
            for (sample, (pose, base)) in poses.zip(subject.base.chunks(joints)).enumerate() {
                pose::make_additive(pose, base, mode)
                    .with_context(|| format!("sample {sample}"))?;
            }
        }
        Ok(subject)
    }

    /// Without any names.
    pub fn raw(&self) -> RawClip<'_> {
        let animation = self.animation;
        let mut raw = RawClip::new(
            &self.poses,
            &animation.parents,
            animation.sample_count,
            animation.sample_rate,
        );
        raw.stepped = &animation.stepped;
        raw.scalar_count = animation.scalar_names.len();
        raw.scalars = &animation.scalars;
        raw.stepped_scalars = &animation.stepped_scalars;
        raw.additive = self.additive;
        raw.additive_base = &self.base;
        raw
    }

    /// Puts a decoded pose on top of its base, if it has one. `position` counts samples.
    pub fn complete(&self, position: f64, decoded: Vec<Transform>) -> Result<Vec<Transform>> {
        let Some(mode) = self.additive else {
            return Ok(decoded);
        };
        let last = self.animation.sample_count - 1;
        let base = |sample: usize| &self.base[sample.min(last) * decoded.len()..][..decoded.len()];
        let mut complete = base(position as usize).to_vec();
        pose::blend(
            &mut complete,
            base(position as usize + 1),
            position.fract() as f32,
        )?;
        pose::apply_additive(&mut complete, &decoded, mode)?;
        Ok(complete)
    }
}

/// Each joint in object space. Parents must come before their children.
pub fn object_matrices(
    pose: &[Transform],
    parents: &[i32],
    composition: ScaleComposition,
) -> Vec<DAffine3> {
    let mut objects: Vec<DAffine3> = Vec::with_capacity(pose.len());
    let mut apart: Vec<(DQuat, DVec3)> = Vec::new();
    for (local, &parent) in pose.iter().zip(parents) {
        let mut rotation = DQuat::from_array(local.rotation.map(f64::from)).normalize();
        let [mut scale, translation] =
            [local.scale, local.translation].map(|v| Vec3::from(v).as_dvec3());
        let parent = usize::try_from(parent).ok();
        let above = parent.map_or(DAffine3::IDENTITY, |parent| objects[parent]);
        if composition != ScaleComposition::Separate {
            objects.push(
                above * DAffine3::from_scale_rotation_translation(scale, rotation, translation),
            );
            continue;
        }
        if let Some((turned, scaled)) = parent.map(|parent| apart[parent]) {
            (rotation, scale) = (turned * rotation, scaled * scale);
        }
        apart.push((rotation, scale));
        let position = above.transform_point3(translation);
        objects.push(DAffine3::from_scale_rotation_translation(
            scale, rotation, position,
        ));
    }
    objects
}

/// Where each joint is.
pub fn positions(pose: &[Transform], parents: &[i32], composition: ScaleComposition) -> Vec<DVec3> {
    let objects = object_matrices(pose, parents, composition);
    objects.iter().map(|joint| joint.translation).collect()
}

/// How far the points at `shell` along a joint's three axes are from one matrix to the other.
pub fn shell_error(a: &DAffine3, b: &DAffine3, shell: f64) -> f64 {
    let (turn, offset) = (a.matrix3 - b.matrix3, a.translation - b.translation);
    let moves = [turn.x_axis, turn.y_axis, turn.z_axis]
        .map(|axis| (offset + axis * shell).length_squared());
    DVec3::from(moves).max_element().sqrt()
}

/// The smallest and the largest corner of the box around some points.
pub fn bounds(points: &[DVec3]) -> (DVec3, DVec3) {
    let corner = |pick| points.iter().copied().reduce(pick).unwrap_or_default();
    (
        corner(DVec3::min as fn(DVec3, DVec3) -> DVec3),
        corner(DVec3::max),
    )
}
