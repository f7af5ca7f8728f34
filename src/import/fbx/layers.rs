//! The layers of a take that play, and their curves.

use super::wiring::{Driven, Wiring};
use crate::Error;
use crate::import::ImportError;
use std::sync::Arc;
use ufbx::{Anim, AnimCurve, AnimLayer, AnimProp, AnimRoot, AnimStack, Scene};

/// Those that have keys.
pub(super) fn curves_of(property: &AnimProp) -> impl Iterator<Item = &AnimCurve> + Clone {
    let curves = property
        .anim_value
        .curves
        .iter()
        .flatten()
        .map(|curve| &**curve);
    curves.filter(|curve| !curve.keyframes.is_empty())
}

/// A take's layers, less those that are muted or that a solo silences.
pub(super) struct Mix {
    /// The take's index in `scene.anim_stacks`.
    stack: usize,
    /// Set when some layer does not play.
    own: Option<AnimRoot>,
    wiring: Arc<Wiring>,
    /// The part of [`Self::overhead`] that the rig does not change.
    blending: u64,
}

/// How many of the parser's steps through a list take about as long as one joint does.
const LAYERS_PER_JOINT: u64 = 16;
const PROPERTIES_PER_JOINT: u64 = 1024;

impl Mix {
    pub(super) fn new(
        scene: &Scene,
        stack: &AnimStack,
        wiring: Arc<Wiring>,
    ) -> Result<Self, ImportError> {
        let is = |layer: &AnimLayer, name| {
            layer
                .element
                .props
                .find_prop(name)
                .is_some_and(|prop| prop.value_int != 0)
        };
        let has_solo = stack
            .layers
            .iter()
            .any(|layer| is(layer, "Solo") && !is(layer, "Mute"));
        // In Maya and MotionBuilder a solo leaves the base layer playing.
        let playing = stack.layers.iter().enumerate().filter(|&(place, layer)| {
            !is(layer, "Mute") && (place == 0 || !has_solo || is(layer, "Solo"))
        });
        let ids = Vec::from_iter(playing.map(|(_, layer)| layer.element.typed_id));
        let own = (ids.len() < stack.layers.len()).then(|| {
            let options = ufbx::AnimOpts {
                layer_ids: ids.into(),
                ..Default::default()
            };
            ufbx::create_anim(scene, options).map_err(|_| Error::OutOfMemory)
        });
        let own = own.transpose()?;
        Ok(Self {
            stack: stack.element.typed_id as usize,
            blending: blending(own.as_deref().unwrap_or(&stack.anim), &wiring),
            own,
            wiring,
        })
    }

    /// As [`crate::import::take::Curves::overhead`]. Each of the `tracks` looks into every layer.
    pub(super) fn overhead(&self, tracks: usize, scene: &Scene) -> u64 {
        let upper_layers = self.anim(scene).layers.len().saturating_sub(1);
        self.blending + (tracks as u64 * upper_layers as u64) / LAYERS_PER_JOINT
    }

    pub(super) fn anim<'a>(&'a self, scene: &'a Scene) -> &'a Anim {
        self.own
            .as_deref()
            .unwrap_or(&scene.anim_stacks[self.stack].anim)
    }

    /// Each curve that moves the rig, with what it moves. The curve of a layer's weight moves all
    /// that the layer does.
    pub(super) fn curves<'a>(
        &'a self,
        scene: &'a Scene,
    ) -> impl Iterator<Item = (Driven, &'a AnimCurve)> {
        self.anim(scene).layers.iter().flat_map(|layer| {
            let is_weight = |it: &&AnimProp| {
                it.element.element_id == layer.element.element_id && &*it.prop_name == "Weight"
            };
            let weight = layer
                .weight_is_animated
                .then(|| layer.anim_props.iter().find(is_weight))
                .flatten();
            let properties = layer
                .anim_props
                .iter()
                .filter(|it| curves_of(it).next().is_some())
                .flat_map(|it| {
                    self.wiring
                        .driven(it)
                        .iter()
                        .map(move |&driven| (driven, it))
                });
            properties.flat_map(move |(driven, property)| {
                let curves = curves_of(property).chain(weight.into_iter().flat_map(curves_of));
                curves.map(move |curve| (driven, curve))
            })
        })
    }

    /// The range that the take states, or else that of its keys.
    pub(super) fn range(&self, scene: &Scene) -> [f64; 2] {
        let stack = &scene.anim_stacks[self.stack];
        if stack.time_begin < stack.time_end {
            return [stack.time_begin, stack.time_end];
        }
        let times = || {
            self.curves(scene)
                .flat_map(|(_, curve)| curve.keyframes.iter().map(|key| key.time))
        };
        [times().reduce(f64::min), times().reduce(f64::max)].map(Option::unwrap_or_default)
    }
}

/// The work of blending in the layers above the first, and of finding each property among the
/// others that a layer has on its element.
fn blending(anim: &Anim, wiring: &Wiring) -> u64 {
    let (mut blended, mut passed) = (0, 0);
    for (place, layer) in anim.layers.iter().enumerate() {
        let is_same_element =
            |a: &AnimProp, b: &AnimProp| a.element.element_id == b.element.element_id;
        for properties in layer.anim_props.chunk_by(is_same_element) {
            let reads = properties.iter().map(|it| wiring.driven(it).len().max(1));
            let reads = reads.sum::<usize>() as u64;
            blended += if place == 0 { 0 } else { reads };
            passed += reads * properties.len() as u64;
        }
    }
    blended + passed / PROPERTIES_PER_JOINT
}
