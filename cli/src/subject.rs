//! An animation in the form that the encoder and the error measure take.

use crate::additive::{Base, scalar_at};
use anyhow::{Context, Result};
use boxbone::clip::{Additive, Promise, RawClip, pose};
use boxbone::{Transform, import::Animation};
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
pub enum Track {
    Joint(usize),
    Scalar(usize),
}

pub struct Subject<'a> {
    pub animation: &'a Animation,
    additive: Option<Additive>,
    /// For an additive clip, these two are the difference between the animation and `base`.
    poses: Cow<'a, [Transform]>,
    scalars: Cow<'a, [f32]>,
    /// Empty, unless the clip is additive.
    base: Base,
}

impl<'a> Subject<'a> {
    /// `base` is called only for an additive clip.
    pub fn new(
        animation: &'a Animation,
        additive: Option<Additive>,
        base: impl FnOnce() -> Result<Base>,
    ) -> Result<Self> {
        let mut subject = Self {
            animation,
            additive,
            poses: Cow::Borrowed(&animation.poses),
            scalars: Cow::Borrowed(&animation.scalars),
            base: Base::default(),
        };
        if let Some(mode) = additive {
            subject.base = base()?;
            let joints = animation.joint_count().max(1);
            let poses = subject.poses.to_mut().chunks_mut(joints);
            for (sample, (pose, base)) in poses.zip(subject.base.poses.chunks(joints)).enumerate() {
                pose::make_additive(pose, base, mode)
                    .with_context(|| format!("sample {sample}"))?;
            }
            let scalars = subject
                .scalars
                .to_mut()
                .iter_mut()
                .zip(&subject.base.scalars);
            scalars.for_each(|(value, base)| *value -= base);
        }
        Ok(subject)
    }

    pub fn name_of(&self, track: Track) -> &str {
        match track {
            Track::Joint(joint) => &self.animation.joint_names[joint],
            Track::Scalar(scalar) => &self.animation.scalar_names[scalar],
        }
    }

    /// Without any names.
    pub fn raw(&self) -> RawClip<'_> {
        let mut raw = self.animation.raw_clip();
        (raw.poses, raw.additive, raw.additive_base) =
            (&self.poses, self.additive, &self.base.poses);
        raw.scalars = &self.scalars;
        // With these the encoder would state a looser bound than was asked for, and hide the miss.
        if self.animation.misses_promise {
            raw.sampling_errors = &[];
        }
        // The rate was measured on whole poses. Two that blend apart follow another path.
        if raw.between.is_none() && self.has_moving_base() {
            raw.promise = Promise::Samples;
        }
        raw
    }

    fn has_moving_base(&self) -> bool {
        let Base { poses, scalars } = &self.base;
        let (joints, tracks) = (
            self.animation.joint_count(),
            self.animation.scalar_names.len(),
        );
        poses
            .iter()
            .zip(poses.iter().skip(joints))
            .any(|(from, to)| from != to)
            || scalars
                .iter()
                .zip(scalars.iter().skip(tracks))
                .any(|(from, to)| from != to)
    }

    /// As [`Self::complete`], for the scalar tracks.
    pub fn complete_scalars(&self, position: f64, values: &mut [f32]) {
        let tracks = values.len();
        for (track, value) in values
            .iter_mut()
            .enumerate()
            .filter(|_| self.additive.is_some())
        {
            *value += scalar_at(&self.base.scalars, tracks, track, position);
        }
    }

    /// Puts a decoded pose on top of its base, if it has one. `position` counts samples.
    pub fn complete(&self, position: f64, pose: &mut Vec<Transform>) -> Result<()> {
        let Some(mode) = self.additive else {
            return Ok(());
        };
        let last = self.animation.sample_count - 1;
        let base = |sample: usize| &self.base.poses[sample.min(last) * pose.len()..][..pose.len()];
        let mut complete = base(position as usize).to_vec();
        pose::blend(
            &mut complete,
            base(position as usize + 1),
            position.fract() as f32,
        )?;
        pose::apply_additive(&mut complete, pose, mode)?;
        *pose = complete;
        Ok(())
    }
}
