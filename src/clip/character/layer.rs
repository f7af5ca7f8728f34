//! One clip or pose among those that make a character's.

use super::root_motion::RootMotion;
use crate::clip::eight::floats;
use crate::clip::error::require;
use crate::clip::{Additive, Clip, ClipError, Rounding};
use crate::{Error, Transform};
use std::cmp::Ordering;

/// Sums of weights stay finite while no value of a mask is larger.
const LARGEST_MASK: f32 = 1e18;

/// How a layer joins the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerMode {
    /// Averaged with the other blend layers, with the weights normalised for each joint.
    #[default]
    Blend,
    /// Then, in the order given: moves the pose toward its own by its weight.
    Override,
    /// In that same order: is scaled from neutral by its weight, and put on top of the pose.
    Additive,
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
    /// The time at the last update. Only [`RootMotion::of_layers`] reads it.
    pub previous_time: f64,
    /// What a time between two samples gives.
    pub rounding: Rounding,
    /// Finite, and not negative.
    pub weight: f32,
    /// A factor of the weight for each joint, from 0 to 1e18.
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

    /// The checks that need no skeleton.
    #[inline(always)]
    pub(super) fn check(&self) -> Result<(), ClipError> {
        let finite = |holds, detail| require(holds, Error::NotFinite, detail);
        finite(self.weight.is_finite(), "the weight is NaN or infinite")?;
        require(
            self.weight >= 0.0,
            Error::OutOfRange,
            "the weight is negative",
        )?;
        finite(self.time.is_finite(), "the time is NaN or infinite")?;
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
            motion.check_time(self.time)?;
        }
        self.mask.map_or(Ok(()), check_mask)
    }

    /// Orders layers of equal weight by what they hold, and not by where they are in the list.
    fn tie_break(&self, other: &Self) -> Ordering {
        let key = |layer: &Self| {
            let clip = layer
                .clip()
                .map(|clip| (clip.checksum(), clip.looping as u8));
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

#[inline]
fn check_mask(mask: &[f32]) -> Result<(), ClipError> {
    // As integers, NaN and negative values are the largest. Adding zero turns -0 into 0.
    let fits = |value: f32| (value + 0.0).to_bits() <= LARGEST_MASK.to_bits();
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

/// A list of layers, in Rust's form or in C's.
pub(crate) trait Layers<'a> {
    fn count(&self) -> usize;
    fn layer(&self, index: usize) -> Result<Layer<'a>, ClipError>;
    /// A layer's weight if it is a blend layer, and otherwise 0.
    fn blend_weight(&self, index: usize) -> f32;

    /// A layer that [`Self::layer`] has given before.
    #[inline(always)]
    fn again(&self, index: usize) -> Layer<'a> {
        match self.layer(index) {
            Ok(layer) => layer,
            Err(_) => unreachable!("the layer was checked"),
        }
    }

    /// The blend layer with weight that follows `previous`, or the first, from heaviest to
    /// lightest. The layers must have been checked.
    ///
    /// Each rotation joins the sum on its nearer side. For rotations that lie far apart, that
    /// depends on which came before, so the order is fixed here and not left to the caller.
    #[inline]
    fn next_blend(&self, previous: Option<usize>) -> Option<usize> {
        let mut best = None;
        for index in 0..self.count() {
            if self.blend_weight(index) > 0.0
                && previous.is_none_or(|previous| self.precedes(previous, index))
                && best.is_none_or(|best| self.precedes(index, best))
            {
                best = Some(index);
            }
        }
        best
    }

    #[inline(always)]
    fn precedes(&self, a: usize, b: usize) -> bool {
        match (self.blend_weight(a), self.blend_weight(b)) {
            (first, second) if first != second || a == b => first > second,
            _ => self.wins_tie(a, b),
        }
    }

    #[inline(never)]
    fn wins_tie(&self, a: usize, b: usize) -> bool {
        self.again(a)
            .tie_break(&self.again(b))
            .then(a.cmp(&b))
            .is_lt()
    }
}

impl<'a> Layers<'a> for &[Layer<'a>] {
    #[inline]
    fn count(&self) -> usize {
        self.len()
    }

    #[inline]
    fn layer(&self, index: usize) -> Result<Layer<'a>, ClipError> {
        Ok(self[index])
    }

    #[inline]
    fn blend_weight(&self, index: usize) -> f32 {
        if self[index].mode == LayerMode::Blend {
            self[index].weight
        } else {
            0.0
        }
    }
}
