//! An animation in the form that the encoder and the error measure take.

use crate::additive::BaseArgs;
use crate::length::Length;
use crate::source::ReadArgs;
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
    pub fn new(
        animation: &'a Animation,
        additive: Option<Additive>,
        base: &BaseArgs,
        read: ReadArgs,
        unit: Length,
    ) -> Result<Self> {
        let mut subject = Self {
            animation,
            additive,
            poses: Cow::Borrowed(&animation.poses),
            base: Vec::new(),
        };
        if let Some(mode) = additive {
            subject.base = base.poses(animation, read, unit)?;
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

    /// Puts a decoded pose on top of its base, if it has one.
    pub fn complete(&self, sample: usize, decoded: Vec<Transform>) -> Result<Vec<Transform>> {
        let Some(mode) = self.additive else {
            return Ok(decoded);
        };
        let mut complete = self.base[sample * decoded.len()..][..decoded.len()].to_vec();
        pose::apply_additive(&mut complete, &decoded, mode)?;
        Ok(complete)
    }
}

/// Where each joint is. Parents must come before their children, as they do in an import.
pub fn positions(pose: &[Transform], parents: &[i32], composition: ScaleComposition) -> Vec<DVec3> {
    let affine = |transform: &Transform| {
        let rotation = DQuat::from_array(transform.rotation.map(f64::from)).normalize();
        let [scale, translation] =
            [transform.scale, transform.translation].map(|v| Vec3::from(v).as_dvec3());
        DAffine3::from_scale_rotation_translation(scale, rotation, translation)
    };
    let mut apart = pose.to_vec();
    if composition == ScaleComposition::Separate
        && pose::to_object_transforms(&mut apart, parents).is_ok()
    {
        return apart
            .iter()
            .map(|joint| affine(joint).translation)
            .collect();
    }
    let mut object: Vec<DAffine3> = Vec::with_capacity(pose.len());
    for (local, &parent) in pose.iter().zip(parents) {
        let above = usize::try_from(parent).map_or(DAffine3::IDENTITY, |parent| object[parent]);
        object.push(above * affine(local));
    }
    object.iter().map(|joint| joint.translation).collect()
}

/// The smallest and the largest corner of the box around some points.
pub fn bounds(points: &[DVec3]) -> (DVec3, DVec3) {
    let corner = |pick| points.iter().copied().reduce(pick).unwrap_or_default();
    (
        corner(DVec3::min as fn(DVec3, DVec3) -> DVec3),
        corner(DVec3::max),
    )
}
