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
}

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
        Ok(Self {
            stack: stack.element.typed_id as usize,
            own: own.transpose()?,
            wiring,
        })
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
