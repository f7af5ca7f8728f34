//! The root motion of several layers together.

use super::layer::{Layer, LayerMode};
use super::layers::Layers;
use super::root_motion::RootMotion;
use super::root_motion::rigid::Rigid;
use crate::clip::ClipError;
use crate::clip::math::algebra::Quat;
use crate::simd::{Backend, dispatch};
use crate::{Error, Transform};

impl RootMotion {
    /// How a character moves while each layer goes from its `previous_time` to its `time`.
    ///
    /// The layers' motions are blended and overridden as the joint that carries them is. A layer
    /// with no root motion stands still, and additive layers are left out.
    pub fn of_layers(layers: &[Layer]) -> Result<Transform, ClipError> {
        root_motion_of(&layers)
    }
}

/// [`RootMotion::of_layers`], for layers that may be a C caller's.
pub(crate) fn root_motion_of<'a>(layers: &impl Layers<'a>) -> Result<Transform, ClipError> {
    dispatch!(Backend::new(None)?, |_simd| combine(layers))
}

#[inline(always)]
fn combine<'a>(layers: &impl Layers<'a>) -> Result<Transform, ClipError> {
    let mut joint = None;
    for index in 0..layers.count() {
        let named = |error: ClipError| error.at_layer(index);
        let layer = layers.layer(index).map_err(named)?;
        layer.check().map_err(named)?;
        joint = joint.or(layer.root_motion.map(RootMotion::joint));
    }
    let Some(joint) = joint else {
        return Ok(Transform::IDENTITY);
    };
    let (mut sum, mut total) = (Rigid::IDENTITY, 0.0);
    sum.rotation = Quat([0.0; 4]);
    for index in &mut layers.blends() {
        let (motion, weight) = share(layers, index, joint)?;
        sum.rotation = sum.rotation.mix(1.0, motion.rotation, weight);
        sum.translation = sum.translation + motion.translation.scaled(weight);
        total += weight;
    }
    let mut result = match total > 0.0 {
        true => Rigid {
            rotation: sum.rotation.normalized(),
            translation: sum.translation.scaled(1.0 / total),
        },
        false => Rigid::IDENTITY,
    };
    for index in 0..layers.count() {
        if (layers.after_blend(index)).is_some_and(|layer| layer.mode != LayerMode::Additive)
            && let (motion, weight) = share(layers, index, joint)?
            && weight > 0.0
        {
            result = result.toward(motion, weight);
        }
    }
    Ok(result.rounded())
}

/// A layer's motion, and its weight at `joint`.
#[inline(always)]
fn share<'a>(
    layers: &impl Layers<'a>,
    index: usize,
    joint: usize,
) -> Result<(Rigid, f64), ClipError> {
    let (layer, named) = (layers.again(index), |error: ClipError| {
        error.at_layer(index)
    });
    let joint = layer.root_motion.map_or(joint, RootMotion::joint);
    let detail = "the mask needs one weight for each joint";
    let weight = (layer.weight_at(Some(joint)))
        .ok_or_else(|| named(ClipError::new(Error::InvalidArgument, detail)))?;
    let motion = match layer.root_motion {
        Some(motion) => motion
            .motion(layer.previous_time, layer.time, layer.rounding)
            .map_err(named)?,
        None => Rigid::IDENTITY,
    };
    Ok((motion, weight))
}
