//! What a scene says of its nodes, their meshes and its axes.

use crate::clip::{Axes, Axis};
use crate::import::text;
use glam::Vec3;
use ufbx::{BlendChannel, CoordinateAxis, Mesh, Node, Ref, Scene};

pub(super) fn name_of(node: &Node) -> String {
    match &*node.element.name {
        "" => format!("node_{}", node.element.typed_id),
        name => text::name(name),
    }
}

/// In the order of the mesh's scalar tracks.
pub(super) fn channels_of(mesh: &Mesh) -> impl Iterator<Item = &Ref<BlendChannel>> {
    (mesh.blend_deformers.iter()).flat_map(|deformer| deformer.channels.iter())
}

/// For each node, its own entry of `joints` or else the nearest above it.
pub(super) fn nearest_joints(scene: &Scene, joints: &[Option<usize>]) -> Vec<Option<usize>> {
    let mut nearest: Vec<Option<usize>> = Vec::with_capacity(joints.len());
    // The scene lists a parent before its children.
    for (node, joint) in scene.nodes.iter().zip(joints) {
        let above = || *nearest.get(node.parent.as_ref()?.element.typed_id as usize)?;
        nearest.push(joint.or_else(above));
    }
    nearest
}

/// `None` if the file states none, or two along one axis. FBX's front is the way that a character
/// faces, and its right is a viewer's who faces that character.
pub(super) fn axes(scene: &Scene) -> Option<Axes> {
    let axis = |stated| match stated {
        CoordinateAxis::PositiveX => Some(Axis::X),
        CoordinateAxis::PositiveY => Some(Axis::Y),
        CoordinateAxis::PositiveZ => Some(Axis::Z),
        CoordinateAxis::NegativeX => Some(Axis::NegativeX),
        CoordinateAxis::NegativeY => Some(Axis::NegativeY),
        CoordinateAxis::NegativeZ => Some(Axis::NegativeZ),
        CoordinateAxis::Unknown => None,
    };
    let stated = scene.settings.axes;
    let (up, forward) = (axis(stated.up)?, axis(stated.front)?);
    let right = Vec3::from(up.direction()).cross(forward.direction().into());
    let is_left_handed =
        axis(stated.right).is_some_and(|it| right.dot(it.direction().into()) < 0.0);
    Axes::new(up, forward, is_left_handed)
}
