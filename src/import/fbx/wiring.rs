//! What each animated property drives: a transform, a blend shape, another number, or nothing.
//!
//! A property can also drive others that are connected to it. That is how the blend shapes of FBX
//! 7100 and older get their weights, from properties of the mesh.

use super::nodes::channels_of;
use super::track;
use crate::import::error::{Warnings, quoted};
use std::collections::{BTreeMap, BTreeSet};
use ufbx::{AnimProp, Element, ElementType, PropType, Scene};

/// The longest chain of connected properties that is followed.
const MOST_HOPS: usize = 64;
/// Keys are `f32`, so one may differ by this share from the value that it repeats.
const ROUNDING: f64 = 1e-6;

/// By its index in the scene, or among [`Wiring::numbers`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Driven {
    Node(usize, TransformPart),
    BlendChannel(usize),
    Number(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TransformPart {
    Rotation,
    Translation,
    Scale,
}

/// A keyed property of a node, or of what a node holds, such as a camera or a light.
pub(super) struct Number {
    /// In `scene.elements`.
    pub element: usize,
    pub name: String,
    /// In `scene.nodes`.
    pub node: usize,
    /// For each of its one or three parts: its rest value, and the span of its keys.
    pub parts: Vec<[f64; 2]>,
}

#[derive(Default)]
pub(super) struct Wiring {
    /// By element, and then by the name of the keyed property.
    driven: BTreeMap<u32, BTreeMap<String, Vec<Driven>>>,
    pub numbers: Vec<Number>,
    /// Those whose keys all have their rest value. They drive nothing.
    pub constants: Vec<Number>,
}

/// An element's id, and the name of one of its properties.
type Property<'a> = (u32, &'a str);

/// What the keys of a property come to, over all layers.
#[derive(Clone, Copy, Default)]
struct Keyed {
    /// The least and the greatest key of each part that has any.
    ranges: [Option<[f64; 2]>; 3],
    moves: bool,
}

impl Wiring {
    /// Warns of whatever changes and drives nothing.
    pub(super) fn new(scene: &Scene, warnings: &mut Warnings) -> Self {
        let (keyed, feeds) = (keyed(scene), feeds(scene));
        let shapes = BlendShapes::new(scene);
        let (mut wiring, mut seen, mut used) = (Self::default(), BTreeSet::new(), BTreeSet::new());
        for target in BTreeSet::from_iter(keyed.keys().chain(feeds.keys()).copied()) {
            let chain = std::iter::successors(Some(target), |it| feeds.get(it).copied());
            let source = chain.take(MOST_HOPS).last().unwrap_or(target);
            let (element, name) = (&scene.elements[target.0 as usize], target.1);
            let Some(keys) = keyed.get(&source) else {
                continue;
            };
            if source != target || shapes.is_repeated_by(target) {
                used.insert(target);
            }
            let driven = match (element.type_, transform_part(name), node_of(scene, element)) {
                (ElementType::BlendChannel, ..) if name == "DeformPercent" => {
                    let channel = element.typed_id as usize;
                    shapes.is_on_mesh[channel].then_some(Driven::BlendChannel(channel))
                }
                (ElementType::Node, Some(part), Some(node)) => Some(Driven::Node(node, part)),
                (_, _, Some(node)) if !shapes.is_repeated_by(target) => {
                    used.insert(source);
                    let is_first = seen.insert((node, name));
                    is_first
                        .then(|| wiring.add_number(element, name, node, keys))
                        .flatten()
                }
                _ => None,
            };
            if let Some(driven) = driven {
                let of_element = wiring.driven.entry(source.0).or_default();
                of_element
                    .entry(source.1.to_owned())
                    .or_default()
                    .push(driven);
                used.insert(source);
            }
        }
        for (&(id, name), _) in keyed
            .iter()
            .filter(|(it, keys)| keys.changes() && !used.contains(it))
        {
            let element = &scene.elements[id as usize];
            if (element.type_, name) != (ElementType::AnimLayer, "Weight") {
                let cause = || {
                    format!(
                        "{} of the {:?} {} is animated",
                        quoted(name),
                        element.type_,
                        quoted(&element.name)
                    )
                };
                warnings.add(
                    cause,
                    "it is not on a node, a camera or a light, and is left out",
                );
            }
        }
        wiring
    }

    /// What a layer's property drives, if it has keys.
    pub(super) fn driven(&self, property: &AnimProp) -> &[Driven] {
        let of_element = self.driven.get(&property.element.element_id);
        let driven = of_element.and_then(|it| it.get(&*property.prop_name));
        driven.map_or(&[], Vec::as_slice)
    }

    /// All that any layer drives.
    pub(super) fn all(&self) -> impl Iterator<Item = Driven> {
        self.driven
            .values()
            .flat_map(BTreeMap::values)
            .flatten()
            .copied()
    }

    fn add_number(
        &mut self,
        element: &Element,
        name: &str,
        node: usize,
        keys: &Keyed,
    ) -> Option<Driven> {
        let property = element.props.find_prop(name);
        let rest = property.map_or([0.0; 3], |it| {
            [it.value_vec4.x, it.value_vec4.y, it.value_vec4.z]
        });
        let is_vector = keys.ranges[1].or(keys.ranges[2]).is_some()
            || property.is_some_and(|it| {
                matches!(
                    it.type_,
                    PropType::Vector
                        | PropType::Color
                        | PropType::ColorWithAlpha
                        | PropType::Translation
                        | PropType::Rotation
                        | PropType::Scaling
                )
            });
        let ranges = (0..if is_vector { 3 } else { 1 })
            .map(|part| (rest[part], keys.ranges[part].unwrap_or([rest[part]; 2])));
        let is_at_rest = ranges
            .clone()
            .all(|(rest, [low, _])| (low - rest).abs() <= ROUNDING * rest.abs());
        let number = Number {
            element: element.element_id as usize,
            name: name.to_owned(),
            node,
            parts: ranges
                .map(|(rest, [low, high])| [rest, high - low])
                .collect(),
        };
        if is_at_rest && !keys.changes() {
            self.constants.push(number);
            return None;
        }
        self.numbers.push(number);
        Some(Driven::Number(self.numbers.len() - 1))
    }
}

impl Keyed {
    fn changes(&self) -> bool {
        self.moves || self.ranges.iter().flatten().any(|[low, high]| low != high)
    }
}

fn keyed(scene: &Scene) -> BTreeMap<Property<'_>, Keyed> {
    let widened = |[low, high]: [f64; 2], other: [f64; 2]| [low.min(other[0]), high.max(other[1])];
    // Many properties can share a curve.
    let curves = Vec::from_iter(scene.anim_curves.iter().map(|curve| {
        let range = curve
            .keyframes
            .iter()
            .map(|key| [key.value; 2])
            .reduce(widened)?;
        Some((range, track::moves(curve)))
    }));
    let mut keyed = BTreeMap::<_, Keyed>::new();
    for property in scene
        .anim_layers
        .iter()
        .flat_map(|layer| layer.anim_props.iter())
    {
        for (part, curve) in property.anim_value.curves.iter().enumerate() {
            if let Some((range, moves)) = curve
                .as_ref()
                .and_then(|it| curves[it.element.typed_id as usize])
            {
                let keys = keyed
                    .entry((property.element.element_id, &*property.prop_name))
                    .or_default();
                keys.ranges[part] = Some(widened(keys.ranges[part].unwrap_or(range), range));
                keys.moves |= moves;
            }
        }
    }
    keyed
}

/// For each property that takes its value from another, that one.
fn feeds(scene: &Scene) -> BTreeMap<Property<'_>, Property<'_>> {
    let connections = scene.connections_dst.iter().rev();
    let of_properties = connections.filter(|it| !it.src_prop.is_empty() && !it.dst_prop.is_empty());
    let ends = of_properties.map(|it| {
        (
            (it.dst.element_id, &*it.dst_prop),
            (it.src.element_id, &*it.src_prop),
        )
    });
    ends.collect()
}

fn transform_part(name: &str) -> Option<TransformPart> {
    match name {
        "Lcl Rotation" | "PreRotation" | "PostRotation" | "RotationOrder" => {
            Some(TransformPart::Rotation)
        }
        "Lcl Translation" | "RotationOffset" | "RotationPivot" | "ScalingOffset"
        | "ScalingPivot" => Some(TransformPart::Translation),
        "Lcl Scaling" => Some(TransformPart::Scale),
        _ => None,
    }
}

/// The node that an element is, or the first that holds it. The scene's own root is none.
fn node_of(scene: &Scene, element: &Element) -> Option<usize> {
    let node = match element.type_ {
        ElementType::Node => element.typed_id,
        _ => element.instances.iter().next()?.element.typed_id,
    };
    Some(node as usize).filter(|&node| !scene.nodes[node].is_root)
}

/// The blend shapes of the meshes that are in the scene.
struct BlendShapes<'a> {
    /// For each blend channel.
    is_on_mesh: Vec<bool>,
    /// Each channel's name, with its mesh and with that one's node.
    names: BTreeSet<Property<'a>>,
}

impl<'a> BlendShapes<'a> {
    fn new(scene: &'a Scene) -> Self {
        let mut shapes = Self {
            is_on_mesh: vec![false; scene.blend_channels.len()],
            names: BTreeSet::new(),
        };
        for mesh in scene.meshes.iter() {
            let Some(node) = mesh.element.instances.iter().next() else {
                continue;
            };
            for channel in channels_of(mesh) {
                shapes.is_on_mesh[channel.element.typed_id as usize] = true;
                let owners = [mesh.element.element_id, node.element.element_id];
                shapes
                    .names
                    .extend(owners.map(|owner| (owner, &*channel.element.name)));
            }
        }
        shapes
    }

    /// Whether a property is a blend shape's weight again, as Blender and old files have it.
    fn is_repeated_by(&self, property: Property) -> bool {
        self.names.contains(&property)
    }
}
