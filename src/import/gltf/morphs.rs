//! Morph weights as scalar tracks.

use super::channel::Timeline;
use super::document::{Document, List};
use super::skeleton::Skeleton;
use super::target::Target;
use crate::import::scalar_tracks::ScalarTracks;
use crate::import::{ImportError, limits, text};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;
use std::collections::{BTreeMap, btree_map::Entry};
use std::ops::Range;

/// The tracks of every node that any animation morphs, by node index and then by target.
#[derive(Default)]
pub(super) struct Morphs(BTreeMap<usize, Range<usize>>);

#[derive(Deserialize)]
struct Mesh<'a> {
    primitives: List<Primitive>,
    #[serde(default)]
    weights: List<f32>,
    #[serde(borrow)]
    extras: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Primitive {
    #[serde(default)]
    targets: List<IgnoredAny>,
}

/// The place for names that the specification suggests. Extras may hold anything else instead.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extras {
    target_names: List<String>,
}

/// What a mesh says about its morph targets.
#[derive(Default)]
struct Targets {
    count: usize,
    weights: List<f32>,
    names: List<String>,
}

impl Morphs {
    /// Adds their tracks. A skeleton `wants_all`, since other files may animate any of them.
    pub(super) fn new(
        document: &Document,
        timelines: &[Timeline],
        skeleton: &Skeleton,
        wants_all: bool,
        tracks: &mut ScalarTracks,
    ) -> Result<Self, ImportError> {
        let mut meshes = BTreeMap::new();
        let mut mesh_of_node = BTreeMap::new();
        for timeline in timelines {
            for channel in &timeline.channels {
                if let Target::Weights(node, only) = channel.target {
                    let mesh = check_target(document, &mut meshes, node, only, channel.track_count);
                    let mesh =
                        mesh.map_err(|error| timeline.locate(error.in_channel(channel.index)))?;
                    mesh_of_node.insert(node, mesh);
                }
            }
        }
        let nodes = document.nodes.iter().enumerate().filter(|_| wants_all);
        for (node, mesh) in nodes.filter_map(|(index, node)| Some((index, node.mesh?))) {
            // A fault in a mesh that nothing here animates refuses nothing.
            let read = || {
                document
                    .meshes
                    .find(mesh, "mesh")
                    .and_then(|json| read_targets(json))
            };
            meshes
                .entry(mesh.get())
                .or_insert_with(|| read().unwrap_or_default());
            mesh_of_node.insert(node, mesh.get());
        }
        limits::SCALARS.check(
            mesh_of_node
                .values()
                .map(|mesh| meshes[mesh].count as u64)
                .sum(),
        )?;
        // Each track repeats its node's name, so long names multiply.
        let name_bytes = mesh_of_node.iter().map(|(&node, mesh)| {
            let Targets { count, names, .. } = &meshes[mesh];
            let of_targets: usize = names.iter().take(*count).map(String::len).sum();
            document.nodes[node].name(node).len() as u64 * *count as u64 + of_targets as u64
        });
        limits::TEXT.check(name_bytes.sum())?;

        let mut morphs = Self::default();
        for (index, mesh) in mesh_of_node {
            let (node, targets) = (&document.nodes[index], &meshes[&mesh]);
            let (node_name, weights) = (node.name(index), node.weights.as_deref());
            // A skinned mesh does not follow its node.
            let joint = skeleton.at_or_above(index).filter(|_| node.skin.is_none());
            morphs.0.insert(
                index,
                tracks.names.len()..tracks.names.len() + targets.count,
            );
            for target in 0..targets.count {
                let name = targets.names.get(target);
                let name = name.map_or_else(|| target.to_string(), |name| text::name(name));
                let weight = weights.unwrap_or(&targets.weights).get(target).copied();
                let added = tracks.add(
                    format!("{node_name}/{name}"),
                    weight.unwrap_or(0.0).into(),
                    joint,
                    1.0,
                );
                added.map_err(|error| error.about(format!("the weights of node {index}")))?;
            }
        }
        Ok(morphs)
    }

    pub(super) fn tracks_of(&self, node: usize) -> Option<Range<usize>> {
        self.0.get(&node).cloned()
    }
}

/// Checks that a node has as many morph targets as a channel has tracks, and returns its mesh.
fn check_target(
    document: &Document,
    meshes: &mut BTreeMap<usize, Targets>,
    node: usize,
    only_weight: Option<usize>,
    track_count: usize,
) -> Result<usize, ImportError> {
    let no_mesh = || ImportError::invalid(format!("node {node} has no mesh, and so no weights"));
    let mesh = document.nodes[node].mesh.ok_or_else(no_mesh)?;
    let count = match meshes.entry(mesh.get()) {
        Entry::Occupied(known) => known.get().count,
        Entry::Vacant(slot) => {
            let targets = read_targets(document.meshes.find(mesh, "mesh")?);
            slot.insert(targets.map_err(|error| error.about(format!("mesh {}", mesh.get())))?)
                .count
        }
    };
    if let Some(weight) = only_weight {
        if weight >= count {
            let message = format!("it drives weight {weight}, but node {node} has {count}");
            return Err(ImportError::invalid(message));
        }
    } else if count != track_count {
        let message = format!("it drives {track_count} weights, but node {node} has {count}");
        return Err(ImportError::invalid(message));
    }
    Ok(mesh.get())
}

fn read_targets(mesh: &RawValue) -> Result<Targets, ImportError> {
    let mesh: Mesh = serde_json::from_str(mesh.get())
        .map_err(|_| ImportError::invalid("its primitives or weights are malformed"))?;
    mesh.primitives.check("its primitives")?;
    mesh.weights.check("its weights")?;
    for primitive in mesh.primitives.iter() {
        primitive.targets.check("its targets")?;
    }
    // The names are optional, so a list of them that was not kept is left out, like a malformed
    // one.
    let extras = mesh
        .extras
        .and_then(|extras| serde_json::from_str::<Extras>(extras.get()).ok());
    Ok(Targets {
        count: mesh
            .primitives
            .iter()
            .map(|primitive| primitive.targets.len())
            .max()
            .unwrap_or(0),
        weights: mesh.weights,
        names: extras.unwrap_or_default().target_names,
    })
}
