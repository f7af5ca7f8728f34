//! The layers of a take that play, and their curves.

use crate::Error;
use crate::import::ImportError;
use ufbx::{Anim, AnimCurve, AnimLayer, AnimProp, AnimRoot, AnimStack, ElementType, Scene};

/// The properties that a node's transform is made of.
const TRANSFORM: [&str; 10] = [
    "Lcl Rotation",
    "Lcl Scaling",
    "Lcl Translation",
    "PostRotation",
    "PreRotation",
    "RotationOffset",
    "RotationOrder",
    "RotationPivot",
    "ScalingOffset",
    "ScalingPivot",
];

/// What an animated property moves, by its index in the scene.
#[derive(Clone, Copy)]
pub(super) enum Driven {
    Node(usize),
    BlendChannel(usize),
}

/// `None` for a property without keys, and for such things as colours and visibility.
pub(super) fn driven(property: &AnimProp) -> Option<Driven> {
    let (name, index) = (&*property.prop_name, property.element.typed_id as usize);
    let driven = match property.element.type_ {
        ElementType::Node if TRANSFORM.contains(&name) => Driven::Node(index),
        ElementType::BlendChannel if name == "DeformPercent" => Driven::BlendChannel(index),
        _ => return None,
    };
    curves_of(property).next().map(|_| driven)
}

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
}

impl Mix {
    pub(super) fn new(scene: &Scene, stack: &AnimStack) -> Result<Self, ImportError> {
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
        })
    }

    pub(super) fn anim<'a>(&'a self, scene: &'a Scene) -> &'a Anim {
        self.own
            .as_deref()
            .unwrap_or(&scene.anim_stacks[self.stack].anim)
    }

    /// Each curve that moves the rig, with what it moves and the name of that property. The
    /// curve of a layer's weight moves all that the layer does.
    pub(super) fn curves<'a>(
        &'a self,
        scene: &'a Scene,
    ) -> impl Iterator<Item = (Driven, &'a str, &'a AnimCurve)> {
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
                .filter_map(|it| Some((driven(it)?, it)));
            properties.flat_map(move |(driven, property)| {
                let curves = curves_of(property).chain(weight.into_iter().flat_map(curves_of));
                curves.map(move |curve| (driven, &*property.prop_name, curve))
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
                .flat_map(|(.., curve)| curve.keyframes.iter().map(|key| key.time))
        };
        [times().reduce(f64::min), times().reduce(f64::max)].map(Option::unwrap_or_default)
    }
}
