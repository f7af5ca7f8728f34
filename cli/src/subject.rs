//! An animation in the form that the encoder and the error measure take.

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

    pub fn name_of(&self, track: Track) -> &str {
        match track {
            Track::Joint(joint) => &self.animation.joint_names[joint],
            Track::Scalar(scalar) => &self.animation.scalar_names[scalar],
        }
    }

    /// Without any names.
    pub fn raw(&self) -> RawClip<'_> {
        let mut raw = self.animation.raw_clip();
        (raw.poses, raw.additive, raw.additive_base) = (&self.poses, self.additive, &self.base);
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
        let later = self.base.iter().skip(self.animation.joint_count());
        self.base.iter().zip(later).any(|(from, to)| from != to)
    }

    /// Puts a decoded pose on top of its base, if it has one. `position` counts samples.
    pub fn complete(&self, position: f64, pose: &mut Vec<Transform>) -> Result<()> {
        let Some(mode) = self.additive else {
            return Ok(());
        };
        let last = self.animation.sample_count - 1;
        let base = |sample: usize| &self.base[sample.min(last) * pose.len()..][..pose.len()];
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
