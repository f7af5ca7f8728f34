//! What each joint carries: the vertices that a skin weights to it, and the meshes and sockets
//! below it.

use super::inherit::affine;
use super::layers::curves_of;
use super::nodes::{channels_of, name_of};
use super::rig::Parts;
use super::wiring::{Driven, Wiring};
use crate::import::carried::{Carried, Extent, LEFT_OUT};
use crate::import::error::{Warnings, quoted};
use crate::import::scalar_tracks::{Influences, Moved};
use crate::import::take::Rig;
use crate::import::{ImportError, limits};
use glam::{DAffine3, DVec3};
use ufbx::{BlendChannel, InheritMode, Mesh, Node, Scene};

/// The joint that a node hangs below with no other between, and the matrix into its space.
type Hook = (usize, DAffine3);

/// Sets what the rig carries, and the joints of the blend shapes of skinned meshes. Animation does
/// not depend on the meshes, so a fault in one is only a warning.
pub(super) fn read(scene: &Scene, parts: &Parts, rig: &mut Rig, warnings: &mut Warnings) {
    let (hooks, weights) = (hooks(scene, parts), weight_ranges(scene, &parts.wiring));
    let mut carried = Carried::new(rig.parents.len());
    for (node, hook) in scene.nodes.iter().zip(&hooks) {
        if let Some((joint, matrix)) = hook
            && node.mesh.is_none()
            && node.children.is_empty()
        {
            carried.add_socket(*joint, matrix);
        }
    }
    for mesh in scene.meshes.iter() {
        let hook = |node: &Node| {
            let (joint, matrix) = hooks[node.element.typed_id as usize]?;
            Some((joint, matrix * affine(&node.geometry_to_node)))
        };
        let hooks = Vec::from_iter(mesh.element.instances.iter().filter_map(|node| hook(node)));
        if let Some(node) = mesh.element.instances.iter().next()
            && (!hooks.is_empty() || !mesh.skin_deformers.is_empty())
            && let Err(error) = add(
                mesh,
                &hooks,
                parts,
                &weights,
                &mut carried,
                &mut rig.scalars.joints,
            )
        {
            warnings.add(
                || format!("the mesh {}: {error}", quoted(&name_of(node))),
                LEFT_OUT,
            );
        }
    }
    rig.carried = carried;
}

/// For each node. The scene lists a parent before its children.
fn hooks(scene: &Scene, parts: &Parts) -> Vec<Option<Hook>> {
    let mut hooks: Vec<Option<Hook>> = Vec::with_capacity(scene.nodes.len());
    for (node, joint) in scene.nodes.iter().zip(&parts.joints) {
        let below = || {
            let parent = node.parent.as_ref()?;
            let (joint, above) = (*hooks.get(parent.element.typed_id as usize)?)?;
            // A node that inherits in another way is not where its own matrix says.
            let seen = affine(&parent.node_to_world).inverse() * affine(&node.node_to_world);
            let is_plain = node.inherit_mode == InheritMode::Normal || !seen.is_finite();
            Some((
                joint,
                above
                    * if is_plain {
                        affine(&node.node_to_parent)
                    } else {
                        seen
                    },
            ))
        };
        hooks.push(
            joint
                .map(|joint| (joint, DAffine3::IDENTITY))
                .or_else(below),
        );
    }
    hooks
}

/// The least and the largest weight of each blend channel. A game may set any from 0 to 1.
fn weight_ranges(scene: &Scene, wiring: &Wiring) -> Vec<[f64; 2]> {
    let channels = scene.blend_channels.iter();
    let mut ranges = Vec::from_iter(channels.map(|it| [it.weight.min(0.0), it.weight.max(1.0)]));
    for property in scene
        .anim_layers
        .iter()
        .flat_map(|layer| layer.anim_props.iter())
    {
        for driven in wiring.driven(property) {
            let &Driven::BlendChannel(channel) = driven else {
                continue;
            };
            let [low, high] = &mut ranges[channel];
            for key in curves_of(property).flat_map(|curve| curve.keyframes.iter()) {
                (*low, *high) = (low.min(key.value / 100.0), high.max(key.value / 100.0));
            }
        }
    }
    ranges
}

/// The range of weight that any one of a channel's shapes can get. Past the shapes' own weights,
/// the nearest two are extrapolated.
fn shape_range(channel: &BlendChannel, [low, high]: [f64; 2]) -> [f64; 2] {
    let mut stops = Vec::from_iter(
        channel
            .keyframes
            .iter()
            .map(|key| key.target_weight)
            .chain([0.0]),
    );
    stops.sort_by(f64::total_cmp);
    stops.dedup();
    match stops[..] {
        [0.0, only] => [low / only, high / only],
        [first, second, ..] => {
            let (before, last) = (stops[stops.len() - 2], stops[stops.len() - 1]);
            let beyond = ((first - low) / (second - first))
                .max((high - last) / (last - before))
                .max(0.0);
            [-beyond, 1.0 + beyond]
        }
        _ => [0.0, 1.0],
    }
}

fn vector(it: &ufbx::Vec3) -> DVec3 {
    DVec3::new(it.x, it.y, it.z)
}

fn moved_by(channel: &BlendChannel, influences: &Influences) -> Moved {
    let mut moved = Moved::default();
    for shape in channel.keyframes.iter().map(|key| &key.shape) {
        for (&index, offset) in shape
            .offset_vertices
            .iter()
            .zip(shape.position_offsets.iter())
        {
            moved.add(influences, index as usize, vector(offset).length());
        }
    }
    moved
}

fn add(
    mesh: &Mesh,
    hooks: &[Hook],
    parts: &Parts,
    weights: &[[f64; 2]],
    carried: &mut Carried,
    scalar_joints: &mut [i32],
) -> Result<(), ImportError> {
    carried.admit(limits::MESH.check(mesh.vertices.len() as u64)? as u64)?;
    let mut vertices = limits::with_room(mesh.vertices.len())?;
    vertices.extend(mesh.vertices.iter().map(|at| Extent::point(vector(at))));
    for channel in channels_of(mesh) {
        let range = shape_range(channel, weights[channel.element.typed_id as usize]);
        for shape in channel.keyframes.iter().map(|key| &key.shape) {
            carried.admit(1 + shape.num_offsets as u64)?;
            for (&index, offset) in shape
                .offset_vertices
                .iter()
                .zip(shape.position_offsets.iter())
            {
                if let Some(vertex) = vertices.get_mut(index as usize) {
                    vertex.widen(vector(offset), range);
                }
            }
        }
    }

    let mut is_skinned = vec![false; vertices.len()];
    let first_track = parts.scalars.first_of_mesh.get(&mesh.element.typed_id);
    let first_track = first_track.filter(|_| !mesh.skin_deformers.is_empty());
    let mut influences = Influences::new(first_track.map_or(0, |_| vertices.len()))?;
    for cluster in mesh.skin_deformers.iter().flat_map(|it| it.clusters.iter()) {
        carried.admit(1 + cluster.num_weights as u64)?;
        let bone = cluster.bone_node.as_ref();
        let Some(joint) = bone.and_then(|bone| parts.joints[bone.element.typed_id as usize]) else {
            continue;
        };
        let bind = affine(&cluster.geometry_to_bone);
        for (&index, &weight) in cluster.vertices.iter().zip(cluster.weights.iter()) {
            if let Some(&vertex) = vertices.get(index as usize).filter(|_| weight != 0.0) {
                carried.add(joint, &bind, vertex)?;
                influences.add(index as usize, joint, weight);
                is_skinned[index as usize] = true;
            }
        }
    }
    if let Some(&first) = first_track {
        for (joint, channel) in scalar_joints[first..].iter_mut().zip(channels_of(mesh)) {
            *joint = moved_by(channel, &influences).joint();
        }
    }
    // A vertex that no bone has a share in follows the mesh's own node.
    let mut is_skinned = is_skinned.into_iter();
    vertices.retain(|_| is_skinned.next() == Some(false));
    match Extent::round(&vertices)? {
        Some(whole) => hooks
            .iter()
            .try_for_each(|(joint, matrix)| carried.add(*joint, matrix, whole)),
        None => Ok(()),
    }
}
