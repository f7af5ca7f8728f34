//! Which nodes are joints, and the skins.

use super::helpers::{self, Part};
use super::inherit::{self, Baker};
use super::layers::Mix;
use super::nodes::{self, name_of};
use super::scalars::{self, Sources};
use super::wiring::{Driven, Wiring};
use crate::import::error::{Warnings, quoted};
use crate::import::keys::Keys;
use crate::import::take::{ExactSkin, Rig};
use crate::import::{Animation, ImportError, Options, limits, matrix};
use std::sync::Arc;
use ufbx::Scene;

/// Where the rig's joints and scalar tracks are in the scene.
pub(super) struct Parts {
    /// The nodes that are joints, in the order of those.
    pub nodes: Vec<Part>,
    /// For each node, its joint.
    pub joints: Vec<Option<usize>>,
    pub scalars: Sources,
    pub wiring: Arc<Wiring>,
}

pub(super) fn read(
    scene: &Scene,
    wiring: Arc<Wiring>,
    mixes: &[Mix],
    keys: &[Keys],
    options: &Options,
    warnings: &mut Warnings,
) -> Result<(Rig, Parts), ImportError> {
    let mut keyed_nodes = vec![false; scene.nodes.len()];
    for driven in wiring.all() {
        if let Driven::Node(node, _) = driven {
            keyed_nodes[node] = true;
        }
    }
    let unit = scene.settings.unit_meters;
    if !((unit as f32).is_normal() && unit > 0.0) {
        return Err(ImportError::invalid(format!(
            "its unit is {unit} m, which is no length"
        )));
    }
    let mut rig = Rig {
        meters_per_unit: Some(unit),
        axes: nodes::axes(scene),
        ..Rig::default()
    };
    let mut parts = Parts {
        nodes: Vec::new(),
        joints: vec![None; scene.nodes.len()],
        scalars: Sources::default(),
        wiring,
    };
    let is_joint = select(scene, keyed_nodes, options.skeleton_only);
    parts.nodes = list_nodes(scene, &is_joint)?;
    helpers::find(scene, mixes, keys, &mut parts.nodes);
    add_joints(scene, &mut rig, &mut parts)?;
    add_rest_pose(scene, &parts, options.length_scale, &mut rig)?;
    let nearest = nodes::nearest_joints(scene, &parts.joints);
    parts.scalars = scalars::read(
        scene,
        &parts.wiring,
        &nearest,
        options.skeleton_only,
        &mut rig.scalars,
    )?;
    add_skins(scene, &parts, options.length_scale, &mut rig, warnings);
    Ok((rig, parts))
}

/// For each node, whether it is a bone, is in a skin or is animated, or is above such a node.
fn select(scene: &Scene, mut is_joint: Vec<bool>, wants_some: bool) -> Vec<bool> {
    for bone in scene
        .skin_clusters
        .iter()
        .filter_map(|cluster| cluster.bone_node.as_ref())
    {
        is_joint[bone.element.typed_id as usize] = true;
    }
    // The scene lists a parent before its children.
    for index in (0..scene.nodes.len()).rev() {
        let node = &scene.nodes[index];
        is_joint[index] |= node.bone.is_some();
        if let Some(parent) = &node.parent {
            is_joint[parent.element.typed_id as usize] |= is_joint[index];
        }
    }
    if wants_some && !is_joint.contains(&true) {
        is_joint.fill(true);
    }
    is_joint
}

/// Depth first, with children as the file lists them. The scene's own root is not a joint.
fn list_nodes(scene: &Scene, is_joint: &[bool]) -> Result<Vec<Part>, ImportError> {
    let (mut parts, mut pending) = (
        Vec::new(),
        vec![(scene.root_node.element.typed_id as usize, None)],
    );
    while let Some((index, parent)) = pending.pop() {
        let node = &scene.nodes[index];
        let place = (!node.is_root).then_some(parts.len());
        if !node.is_root {
            limits::JOINTS.check(parts.len() as u64 + 1)?;
            parts.push(Part {
                index,
                parent,
                joint: 0,
                has_helper: false,
            });
        }
        let children = (0..node.children.len()).rev();
        let children = children.map(|child| node.children[child].element.typed_id as usize);
        pending.extend(
            children
                .filter(|&child| is_joint[child])
                .map(|child| (child, place)),
        );
    }
    Ok(parts)
}

fn add_joints(scene: &Scene, rig: &mut Rig, parts: &mut Parts) -> Result<(), ImportError> {
    for place in 0..parts.nodes.len() {
        let Part {
            index,
            parent,
            has_helper,
            ..
        } = parts.nodes[place];
        let name = name_of(&scene.nodes[index]);
        rig.parents
            .push(parent.map_or(-1, |parent| parts.nodes[parent].joint as i32));
        if has_helper {
            rig.parents.push(rig.joint_names.len() as i32);
            rig.joint_names
                .push(format!("{name}{}", Animation::HELPER_SUFFIX));
        }
        parts.nodes[place].joint = rig.joint_names.len();
        parts.joints[index] = Some(rig.joint_names.len());
        rig.bones.resize(rig.joint_names.len(), false);
        rig.bones.push(scene.nodes[index].bone.is_some());
        rig.joint_names.push(name);
    }
    limits::JOINTS.check(rig.parents.len() as u64).map(drop)
}

fn add_rest_pose(
    scene: &Scene,
    parts: &Parts,
    length_scale: f64,
    rig: &mut Rig,
) -> Result<(), ImportError> {
    let mut baker = Baker::default();
    for part in &parts.nodes {
        let node = &scene.nodes[part.index];
        let local = inherit::exact(&node.local_transform);
        let about = |error: ImportError| error.about(format!("node {}", quoted(&name_of(node))));
        for rest in baker
            .next(part.parent, node.inherit_mode, local, part.has_helper)
            .transforms()
        {
            rest.round(length_scale).map_err(about)?;
            rig.rest_pose.push(rest);
        }
    }
    Ok(())
}

/// A skin has its mesh's name, and a joint for each of its clusters.
fn add_skins(
    scene: &Scene,
    parts: &Parts,
    length_scale: f64,
    rig: &mut Rig,
    warnings: &mut Warnings,
) {
    let mut names = vec![String::new(); scene.skin_deformers.len()];
    for mesh in scene.meshes.iter() {
        for (skin, node) in mesh
            .skin_deformers
            .iter()
            .zip(mesh.element.instances.iter().take(1).cycle())
        {
            names[skin.element.typed_id as usize] = name_of(node);
        }
    }
    for (deformer, name) in scene.skin_deformers.iter().zip(names) {
        let bound = deformer.clusters.iter().filter_map(|cluster| {
            let joint = parts.joints[cluster.bone_node.as_ref()?.element.typed_id as usize]?;
            Some((joint as u32, inherit::affine(&cluster.geometry_to_bone)))
        });
        let (joints, mut inverse_binds): (_, Vec<_>) = bound.unzip();
        let fault = inverse_binds
            .iter()
            .find_map(|bind| matrix::round(bind, length_scale).err());
        if let Some(error) = fault {
            let cause = || format!("skin {}: {error}", quoted(&name));
            warnings.add(cause, "its inverse bind matrices are left out");
            inverse_binds.clear();
        }
        rig.skins.push(ExactSkin {
            name,
            joints,
            inverse_binds,
        });
    }
}
