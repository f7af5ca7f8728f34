//! The numbers on nodes, cameras and lights that `KHR_animation_pointer` drives, as scalar tracks.

use super::channel::{Channel, Timeline};
use super::document::{Document, List, Whole};
use super::skeleton::Skeleton;
use super::target::{LIGHTS, Number, Owner, Target};
use crate::import::scalar_tracks::{ScalarTracks, property_name};
use crate::import::{ImportError, error::quoted, text};
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use std::collections::BTreeMap;

/// Adds a track for each part of each number, and returns each number's first.
pub(super) fn add_tracks(
    (document, json): (&Document, &str),
    timelines: &[Timeline],
    skeleton: &Skeleton,
    tracks: &mut ScalarTracks,
) -> Result<BTreeMap<Number, usize>, ImportError> {
    let mut driven: BTreeMap<&Number, Vec<&Channel>> = BTreeMap::new();
    for timeline in timelines {
        for channel in &timeline.channels {
            let Target::Number(number) = &channel.target else {
                continue;
            };
            let others = driven.entry(number).or_default();
            if let Some(other) = others
                .first()
                .filter(|it| it.track_count != channel.track_count)
            {
                let (path, here, there) =
                    (quoted(&number.path), channel.track_count, other.track_count);
                let message =
                    format!("it gives {path} {here} parts, but another animation gives it {there}");
                return Err(
                    timeline.locate(ImportError::invalid(message).in_channel(channel.index))
                );
            }
            others.push(channel);
        }
    }
    let mut first_tracks = BTreeMap::new();
    if driven.is_empty() {
        return Ok(first_tracks);
    }
    let mut objects = Objects::new(document, json)?;
    let users = objects.users();
    for (number, channels) in driven {
        first_tracks.insert(number.clone(), tracks.names.len());
        let (node, unused) = match number.owner {
            Owner::Node(node) => (Some(node), String::new()),
            Owner::Camera(index) => (users.get(&number.owner).copied(), format!("camera_{index}")),
            Owner::Light(index) => (users.get(&number.owner).copied(), format!("light_{index}")),
        };
        let owner = node.map_or(unused, |node| document.nodes[node].name(node));
        let (property, width) = (short_name(&number.path), channels[0].track_count);
        for part in 0..width {
            let mut keys = channels.iter().flat_map(|it| it.keys_of(part));
            let first = keys.next().unwrap_or_default();
            let (low, high) = keys.fold((first, first), |(low, high), key| {
                (low.min(key), high.max(key))
            });
            let rest = objects
                .value(number, part)
                .or(default(&property))
                .unwrap_or(first);
            let joint = node.and_then(|node| skeleton.at_or_above(node));
            tracks.add(
                property_name(&owner, &property, part, width),
                rest,
                joint,
                high - low,
            )?;
        }
    }
    Ok(first_tracks)
}

/// `/perspective/yfov` as `yfov`, and `/extras/ik/blend` as `ik.blend`.
fn short_name(path: &str) -> String {
    let steps = Vec::from_iter(path.split('/').skip(1));
    let kept = match steps[..] {
        ["extensions", _, _, ..] => &steps[2..],
        ["extras" | "perspective" | "orthographic" | "spot", _, ..] => &steps[1..],
        _ => &steps[..],
    };
    text::name(&kept.join(".").replace("~1", "/").replace("~0", "~"))
}

/// What the specifications give a number that a file leaves out.
fn default(property: &str) -> Option<f64> {
    match property {
        "color" | "intensity" | "visible" | "selectable" | "hoverable" => Some(1.0),
        "innerConeAngle" => Some(0.0),
        "outerConeAngle" => Some(std::f64::consts::FRAC_PI_4),
        _ => None,
    }
}

fn parse<'a, T: Deserialize<'a>>(json: &'a RawValue) -> Option<T> {
    serde_json::from_str(json.get()).ok()
}

/// The parts of a document that only pointers need, which are read in a pass of their own.
#[derive(Default, Deserialize)]
struct Pointed<'a> {
    #[serde(default, borrow)]
    nodes: List<PointedNode<'a>>,
    #[serde(borrow)]
    cameras: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct PointedNode<'a> {
    #[serde(borrow)]
    camera: Option<&'a RawValue>,
    #[serde(borrow)]
    extras: Option<&'a RawValue>,
}

/// What pointers point into. Whatever is malformed counts as left out.
struct Objects<'a> {
    document: &'a Document<'a>,
    nodes: List<PointedNode<'a>>,
    cameras: Value,
    lights: Value,
    /// The node that was last asked for.
    node: Option<(usize, Value)>,
}

impl<'a> Objects<'a> {
    /// `document` was parsed from `json`.
    fn new(document: &'a Document, json: &'a str) -> Result<Self, ImportError> {
        let Pointed { nodes, cameras } = serde_json::from_str(json).unwrap_or_default();
        nodes.check("nodes")?;
        let lights = document.extensions.by_name().remove(LIGHTS);
        Ok(Self {
            document,
            nodes,
            cameras: cameras.and_then(parse).unwrap_or_default(),
            lights: lights.and_then(parse).unwrap_or_default(),
            node: None,
        })
    }

    /// The first node that has each camera and each light.
    fn users(&self) -> BTreeMap<Owner, usize> {
        #[derive(Deserialize)]
        struct Lit {
            light: Whole,
        }
        let mut users = BTreeMap::new();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let camera = node.camera.and_then(parse::<Whole>);
            let light = self.document.nodes[index]
                .extensions
                .by_name()
                .remove(LIGHTS);
            users.extend(camera.map(|it| (Owner::Camera(it.get()), index)));
            users.extend(
                light
                    .and_then(parse::<Lit>)
                    .map(|it| (Owner::Light(it.light.get()), index)),
            );
        }
        users
    }

    fn value(&mut self, number: &Number, part: usize) -> Option<f64> {
        let object = match number.owner {
            Owner::Camera(index) => self.cameras.get(index)?,
            Owner::Light(index) => self.lights.get("lights")?.get(index)?,
            Owner::Node(index) => {
                self.node.take_if(|known| known.0 != index);
                let (node, extras) = (&self.document.nodes[index], self.nodes.get(index)?.extras);
                let whole = || {
                    let extensions = node.extensions.by_name().into_iter();
                    let extensions = Value::from_iter(
                        extensions.map(|(name, json)| (name, parse::<Value>(json))),
                    );
                    json!({"extras": extras.and_then(parse::<Value>), "extensions": extensions})
                };
                &self.node.get_or_insert_with(|| (index, whole())).1
            }
        };
        let value = object.pointer(&number.path)?;
        let value = value.get(part).unwrap_or(value);
        value.as_f64().or(value.as_bool().map(f64::from))
    }
}
