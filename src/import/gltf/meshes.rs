//! What each joint carries: the vertices that a skin weights to it, and the meshes and sockets
//! below it.

use super::buffers::Buffers;
use super::channel::Timeline;
use super::document::{Document, Node, Whole};
use super::morphs::Morphs;
use super::node_transform;
use super::skeleton::Skeleton;
use super::target::Target;
use super::vertices::{Mesh, Store};
use crate::import::ImportError;
use crate::import::carried::{Carried, Extent, LEFT_OUT};
use crate::import::error::{Warnings, quoted};
use crate::import::scalar_tracks::{Influences, Moved};
use crate::import::take::ExactSkin;
use glam::{DAffine3, DQuat, DVec3};
use serde::Deserialize;
use std::collections::BTreeMap;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The joint that a node hangs below with no other between, and the matrix into its space.
type Hook = (usize, DAffine3);

struct Reader<'a> {
    store: Store<'a>,
    skins: &'a [ExactSkin],
    /// The least and the largest weight that animations give each node's targets.
    animated: BTreeMap<(usize, usize), [f64; 2]>,
    carried: Carried,
    morphs: &'a Morphs,
    /// The joint of each scalar track.
    scalar_joints: &'a mut [i32],
}

/// Also sets the joints of the morph weights of skinned meshes. Animation does not depend on the
/// meshes, so a fault in one is only a warning.
pub(super) fn read(
    document: &Document,
    buffers: &Buffers,
    skeleton: &Skeleton,
    skins: &[ExactSkin],
    timelines: &[Timeline],
    (morphs, scalar_joints): (&Morphs, &mut [i32]),
    warnings: &mut Warnings,
) -> Carried {
    let mut reader = Reader {
        store: Store { document, buffers },
        skins,
        animated: weight_ranges(timelines),
        carried: Carried::new(skeleton.names.len()),
        morphs,
        scalar_joints,
    };
    let hooks = hooks(document, skeleton);
    for (&index, (joint, matrix)) in &hooks {
        if document.nodes[index].mesh.is_none() {
            reader.carried.add_socket(*joint, matrix);
        }
    }
    for (index, node) in document.nodes.iter().enumerate() {
        if let Some(mesh) = node
            .mesh
            .filter(|_| node.skin.is_some() || hooks.contains_key(&index))
            && let Err(error) = reader.add(index, mesh, hooks.get(&index))
        {
            let cause = || {
                format!(
                    "the mesh of node {index} {}: {error}",
                    quoted(&node.name(index))
                )
            };
            warnings.add(cause, LEFT_OUT);
        }
    }
    reader.carried
}

/// The hook of each node that has a mesh or no children, and a joint at or above it.
fn hooks(document: &Document, skeleton: &Skeleton) -> BTreeMap<usize, Hook> {
    let own = |node| Some((node, (skeleton.find(node)?, DAffine3::IDENTITY)));
    let mut pending = Vec::from_iter((0..document.nodes.len()).filter_map(own));
    let mut hooks = BTreeMap::new();
    while let Some((index, (joint, matrix))) = pending.pop() {
        let node = &document.nodes[index];
        if node.mesh.is_some() || node.children.is_empty() {
            hooks.insert(index, (joint, matrix));
        }
        let children = node.children.iter().map(|child| child.get());
        for child in children.filter(|&child| skeleton.find(child).is_none()) {
            pending.push((
                child,
                (
                    joint,
                    matrix * node_transform::whole(&document.nodes[child]),
                ),
            ));
        }
    }
    hooks
}

fn weight_ranges(timelines: &[Timeline]) -> BTreeMap<(usize, usize), [f64; 2]> {
    let mut ranges = BTreeMap::new();
    let channels = timelines.iter().flat_map(|timeline| &timeline.channels);
    for channel in channels {
        let Target::Weights(node, only) = channel.target else {
            continue;
        };
        for track in 0..channel.track_count {
            let [low, high] = ranges
                .entry((node, only.unwrap_or(track)))
                .or_insert([0.0f64; 2]);
            for weight in channel.keys_of(track) {
                (*low, *high) = (low.min(weight), high.max(weight));
            }
        }
    }
    ranges
}

impl<'a> Reader<'a> {
    fn add(&mut self, index: usize, mesh: Whole, hook: Option<&Hook>) -> Result<(), ImportError> {
        let (store, node) = (self.store, &self.store.document.nodes[index]);
        let json = store.document.meshes.find(mesh, "mesh")?;
        // Parsing is work too, and many nodes can share one mesh.
        self.carried.admit(json.get().len() as u64)?;
        let (mesh, skin) = (Mesh::parse(json)?, self.skin_of(node)?);
        // A game may set any weight from 0 to 1, whatever the file's animations do.
        let weights = |target: usize| {
            let default = node.weights.as_deref().unwrap_or(&mesh.weights).get(target);
            let default = f64::from(default.copied().unwrap_or(0.0));
            let [low, high] = self
                .animated
                .get(&(index, target))
                .copied()
                .unwrap_or_default();
            [low.min(default).min(0.0), high.max(default).max(1.0)]
        };
        let tracks = self
            .morphs
            .tracks_of(index)
            .filter(|_| skin.is_some())
            .unwrap_or_default();
        let mut moved = vec![Moved::default(); tracks.len()];
        for primitive in mesh.primitives.iter() {
            let carried = &mut self.carried;
            match (skin.filter(|_| primitive.is_weighted()), hook) {
                (Some(skin), _) => {
                    let vertices = primitive.vertices(store, &weights, carried)?;
                    let counts = [vertices.len(), skin.joints.len()];
                    let mut influences =
                        Influences::new(if moved.is_empty() { 0 } else { vertices.len() })?;
                    primitive.for_each_weight(
                        store,
                        counts,
                        carried,
                        |carried, vertex, at, weight| {
                            let joint = skin.joints[at] as usize;
                            influences.add(vertex, joint, weight);
                            carried.add(joint, &skin.inverse_binds[at], vertices[vertex])
                        },
                    )?;
                    primitive.add_moved(store, &influences, &mut moved)?;
                }
                (None, Some((joint, matrix))) => {
                    let vertices = primitive.vertices(store, &weights, carried)?;
                    if let Some(whole) = Extent::round(&vertices)? {
                        let whole = instanced(whole, node, store, carried)?;
                        carried.add(*joint, matrix, whole)?;
                    }
                }
                (None, None) => {}
            }
        }
        for (joint, moved) in self.scalar_joints[tracks].iter_mut().zip(moved) {
            *joint = moved.joint();
        }
        Ok(())
    }

    fn skin_of(&self, node: &Node) -> Result<Option<&'a ExactSkin>, ImportError> {
        let Some(json) = &node.skin else {
            return Ok(None);
        };
        let index = serde_json::from_str::<Whole>(json.get()).ok();
        let skin = index.and_then(|index| self.skins.get(index.get()));
        let skin = skin.filter(|skin| skin.inverse_binds.len() == skin.joints.len());
        skin.map(Some)
            .ok_or_else(|| ImportError::invalid("its skin is missing or cannot be read"))
    }
}

/// The box round every copy that a node draws of a mesh.
fn instanced(
    whole: Extent,
    node: &Node,
    store: Store,
    carried: &mut Carried,
) -> Result<Extent, ImportError> {
    #[derive(Deserialize)]
    struct Instancing {
        attributes: BTreeMap<String, Whole>,
    }
    let Some(json) = node.extensions.by_name().remove(INSTANCING) else {
        return Ok(whole);
    };
    let Instancing { attributes } = serde_json::from_str(json.get())
        .map_err(|_| ImportError::invalid(format!("its {INSTANCING} is malformed")))?;
    let mut open = |name: &str, width| {
        attributes
            .get(name)
            .map(|&index| store.open(index, width, carried))
            .transpose()
    };
    let parts = [
        open("SCALE", 3)?,
        open("ROTATION", 4)?,
        open("TRANSLATION", 3)?,
    ];
    let [scales, rotations, translations] = parts.each_ref().map(Option::as_ref);
    let mut all: Option<Extent> = None;
    for at in 0..parts
        .iter()
        .flatten()
        .map(|part| part.count)
        .min()
        .unwrap_or(0)
    {
        let copy = whole.under(&DAffine3::from_scale_rotation_translation(
            scales.map_or(DVec3::ONE, |it| it.get(at).into()),
            rotations.map_or(DQuat::IDENTITY, |it| {
                DQuat::from_array(it.get(at)).normalize()
            }),
            translations.map_or(DVec3::ZERO, |it| it.get(at).into()),
        ));
        let copy = copy.checked()?;
        all = Some(all.map_or(copy, |all| all.union(copy)));
    }
    Ok(all.unwrap_or(whole))
}
