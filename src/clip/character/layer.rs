//! One clip or pose among those that make a character's.

use super::root_motion::RootMotion;
use crate::clip::decode::Position;
use crate::clip::error::require;
use crate::clip::lanes::eight::floats;
use crate::clip::{Additive, Clip, ClipError, Rounding};
use crate::{Error, Transform};
use std::cmp::Ordering;

/// Sums of weights stay finite while no value of a mask is larger.
const LARGEST_MASK: f32 = 1e18;
/// A weight or a mask this far below 0 counts as 0. A scalar track that is to be one can decode so.
pub(super) const WEIGHT_SLACK: f32 = 0.01;

/// How a layer joins the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerMode {
    /// Averaged with the other blend layers, with the weights normalised for each joint.
    #[default]
    Blend,
    /// Then, in the order given: moves the pose toward its own by its weight.
    Override,
    /// In that same order: is put on top of the pose. Its weight scales its angles and its other
    /// differences from neutral, also above 1 and below 0.
    Additive,
    /// As `Override`, but rotations move toward the layer's in object space, so that an aim stays
    /// level whatever the joints above it do. It reads those joints too, even where its mask is 0.
    OverrideObject,
}

/// Where a layer's pose comes from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum LayerSource<'a> {
    /// A clip, at the layer's time.
    Clip(&'a Clip<'a>),
    /// One local transform for each joint. Its values are not checked.
    Pose(&'a [Transform]),
    /// An additive pose, and how it applies.
    AdditivePose(&'a [Transform], Additive),
}

/// A clip or a pose, and how much of it each joint takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Layer<'a> {
    /// The clip or the pose.
    pub source: LayerSource<'a>,
    /// In seconds.
    pub time: f64,
    /// The time at the last update. [`super::advance`] sets it, and [`RootMotion::of_layers`] reads
    /// it.
    pub previous_time: f64,
    /// What a time between two samples gives.
    pub rounding: Rounding,
    /// Finite. Only an additive layer's may be negative; in another, -0.01 to 0 counts as 0.
    pub weight: f32,
    /// A factor of the weight for each joint, up to 1e18. From -0.01 to 0 counts as 0.
    pub mask: Option<&'a [f32]>,
    /// How the layer joins the others.
    pub mode: LayerMode,
    /// The clip's own root motion, which is taken out so that the clip plays in place.
    pub root_motion: Option<&'a RootMotion>,
}

impl<'a> Layer<'a> {
    /// A blend layer of weight 1.
    pub fn new(clip: &'a Clip<'a>, time: f64) -> Self {
        Self {
            source: LayerSource::Clip(clip),
            time,
            previous_time: time,
            ..Self::from_pose(&[])
        }
    }

    /// A blend layer of weight 1 that holds a plain pose.
    pub fn from_pose(pose: &'a [Transform]) -> Self {
        Self {
            source: LayerSource::Pose(pose),
            time: 0.0,
            previous_time: 0.0,
            rounding: Rounding::Interpolate,
            weight: 1.0,
            mask: None,
            mode: LayerMode::Blend,
            root_motion: None,
        }
    }

    /// This layer with another weight.
    #[must_use]
    pub fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// This layer with a mask.
    #[must_use]
    pub fn with_mask(self, mask: &'a [f32]) -> Self {
        Self {
            mask: Some(mask),
            ..self
        }
    }

    /// This layer in another mode.
    #[must_use]
    pub fn with_mode(self, mode: LayerMode) -> Self {
        Self { mode, ..self }
    }

    /// This layer in place, having been at `previous_time` at the last update.
    #[must_use]
    pub fn with_root_motion(self, root_motion: &'a RootMotion, previous_time: f64) -> Self {
        Self {
            root_motion: Some(root_motion),
            previous_time,
            ..self
        }
    }

    #[inline]
    pub(super) fn clip(&self) -> Option<&'a Clip<'a>> {
        match self.source {
            LayerSource::Clip(clip) => Some(clip),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn pose(&self) -> &'a [Transform] {
        match self.source {
            LayerSource::Clip(_) => &[],
            LayerSource::Pose(pose) | LayerSource::AdditivePose(pose, _) => pose,
        }
    }

    #[inline]
    pub(super) fn additive(&self) -> Option<Additive> {
        match self.source {
            LayerSource::Clip(clip) => clip.header().additive,
            LayerSource::Pose(_) => None,
            LayerSource::AdditivePose(_, mode) => Some(mode),
        }
    }

    #[inline(always)]
    pub(super) fn has_weight(&self) -> bool {
        self.weight > 0.0 || (self.weight < 0.0 && self.mode == LayerMode::Additive)
    }

    /// The weight times the mask, if the mask has this joint. With no joint, the weight alone.
    #[inline(always)]
    pub(super) fn weight_at(&self, joint: Option<usize>) -> Option<f64> {
        let factor = match self.mask.zip(joint) {
            Some((mask, joint)) => mask.get(joint)?.max(0.0),
            None => 1.0,
        };
        Some(f64::from(self.weight) * f64::from(factor))
    }

    /// Where to decode `clip`, which is that of a checked layer.
    #[inline(always)]
    pub(super) fn position(&self, clip: &Clip) -> Position {
        match self.root_motion {
            Some(motion) => motion.position(self.time, self.rounding),
            None => (clip.locate(self.time, self.rounding)).expect("the time is finite"),
        }
    }

    /// One joint of a checked layer, with the bits that it has in the whole pose.
    pub(super) fn joint(&self, joint: usize) -> Result<Transform, Error> {
        let Some(clip) = self.clip() else {
            return Ok(self.pose()[joint]);
        };
        let position = self.position(clip);
        let mut transform = clip.joint_at(position, joint)?;
        if let Some(motion) = self.root_motion.filter(|motion| motion.joint() == joint) {
            motion.keep_in_place(clip, position, &mut transform)?;
        }
        Ok(transform)
    }

    /// The checks that need no skeleton.
    #[inline(always)]
    pub(super) fn check(&self) -> Result<(), ClipError> {
        self.check_parts()?;
        self.check_numbers()
    }

    /// Those of its weight and its time.
    #[inline(always)]
    pub(super) fn check_numbers(&self) -> Result<(), ClipError> {
        let finite = |holds, detail| require(holds, Error::NotFinite, detail);
        finite(self.weight.is_finite(), "the weight is NaN or infinite")?;
        require(
            self.weight >= -WEIGHT_SLACK || self.mode == LayerMode::Additive,
            Error::OutOfRange,
            "the weight is negative",
        )?;
        finite(self.time.is_finite(), "the time is NaN or infinite")?;
        (self.root_motion).map_or(Ok(()), |motion| motion.check_time(self.time))
    }

    /// The others.
    #[inline(always)]
    pub(super) fn check_parts(&self) -> Result<(), ClipError> {
        let valid = |holds, detail| require(holds, Error::InvalidArgument, detail);
        match (self.mode, self.additive()) {
            (LayerMode::Additive, additive) => valid(
                additive.is_some(),
                "an additive layer needs an additive clip or pose",
            )?,
            (_, additive) => valid(
                additive.is_none(),
                "an additive clip or pose needs an additive layer",
            )?,
        }
        if let Some(motion) = self.root_motion {
            valid(
                self.clip().is_some_and(|clip| motion.is_of(clip)),
                "the root motion was not made from this layer's clip",
            )?;
        }
        self.mask.map_or(Ok(()), check_mask)
    }

    /// Orders layers of equal weight by what they hold, and not by where they are in the list.
    pub(super) fn tie_break(&self, other: &Self) -> Ordering {
        let key = |layer: &Self| {
            let clip = layer.clip().map(|clip| (clip.checksum, clip.looping as u8));
            (
                layer.time.to_bits(),
                clip,
                layer.rounding as u8,
                layer.root_motion.is_some(),
            )
        };
        let values = |layer: &Self| {
            let values = layer
                .mask
                .unwrap_or_default()
                .iter()
                .chain(floats(layer.pose()));
            values.map(|value| value.to_bits())
        };
        key(self)
            .cmp(&key(other))
            .then_with(|| values(self).cmp(values(other)))
    }
}

#[inline(always)]
fn check_mask(mask: &[f32]) -> Result<(), ClipError> {
    let fits = |value: f32| (-WEIGHT_SLACK..=LARGEST_MASK).contains(&value);
    // Counting has no branch, so the compiler does it in lanes.
    if mask
        .iter()
        .map(|&value| u32::from(!fits(value)))
        .fold(0, |any, one| any | one)
        == 0
    {
        return Ok(());
    }
    let joint = mask
        .iter()
        .position(|&value| !fits(value))
        .unwrap_or_default();
    let error = match mask[joint].is_finite() {
        true => ClipError::new(Error::OutOfRange, "the mask is negative, or above 1e18"),
        false => ClipError::new(Error::NotFinite, "the mask is NaN or infinite"),
    };
    Err(error.at_joint(joint))
}
