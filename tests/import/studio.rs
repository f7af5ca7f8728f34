//! Production FBX files from the folder that `BOXBONE_STUDIO` names, against ufbx's own evaluation.

use crate::fbx_writer::{SCALE, SLIDE, TURN};
use crate::support::*;
use boxbone::import::{Animation, Options, load};
use glam::{DAffine3, DQuat, DVec3};
use std::{collections::HashMap, env, path::PathBuf, sync::Arc};
use ufbx::{AnimStack, Node, Scene, SceneRoot};

/// For each bone that has a share in it: the bone's name, the vertex in its space, and the share.
type Vertex = Vec<(String, DVec3, f64)>;

fn path(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("BOXBONE_STUDIO").expect("BOXBONE_STUDIO is not set")).join(name)
}

fn scene(name: &str) -> SceneRoot {
    ufbx::load_file(path(name).to_str().unwrap(), ufbx::LoadOpts::default()).unwrap()
}

fn vector(it: ufbx::Vec3) -> DVec3 {
    DVec3::new(it.x, it.y, it.z)
}

fn affine(it: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        it.m00, it.m10, it.m20, it.m01, it.m11, it.m21, it.m02, it.m12, it.m22, it.m03, it.m13,
        it.m23,
    ])
}

fn skinned_vertices(scene: &Scene) -> Vec<Vertex> {
    let mut all = Vec::new();
    for mesh in scene.meshes.iter() {
        let mut vertices = vec![Vertex::new(); mesh.vertices.len()];
        for cluster in mesh.skin_deformers.iter().flat_map(|it| it.clusters.iter()) {
            let bone = cluster.bone_node.as_ref().unwrap().element.name.to_string();
            for (&index, &weight) in cluster.vertices.iter().zip(cluster.weights.iter()) {
                let point = affine(&cluster.geometry_to_bone)
                    .transform_point3(vector(mesh.vertices[index as usize]));
                vertices[index as usize].push((bone.clone(), point, weight));
            }
        }
        all.extend(vertices.into_iter().filter(|it| !it.is_empty()));
    }
    all
}

/// Whether a node's property has a key on every frame and no others. Such keys are joined by the
/// shortest way, which ufbx does not do.
fn is_baked(node: &Node, property: &str, stack: &AnimStack, rate: f64) -> bool {
    let keyed = ufbx::find_anim_prop(&stack.layers[0], &node.element, property);
    let is_on_frames = |curve: &ufbx::AnimCurve| {
        let (keys, slack) = (&curve.keyframes, 1e-3 / rate);
        let mut pairs = keys.windows(2).filter(|pair| {
            pair[1].time > stack.time_begin + slack && pair[0].time < stack.time_end - slack
        });
        keys.iter().all(|key| key.value == keys[0].value)
            || pairs.all(|pair| (pair[1].time - pair[0].time - 1.0 / rate).abs() < slack)
    };
    keyed.is_some_and(|it| {
        it.anim_value
            .curves
            .iter()
            .flatten()
            .all(|it| is_on_frames(it))
    })
}

/// A node in its parent's space. These files have one layer, and no stretch for a child to undo.
fn posed(node: &Node, stack: &AnimStack, rate: f64, time: f64) -> DAffine3 {
    let local = |time| {
        let it = ufbx::evaluate_transform(&stack.anim, node, stack.time_begin + time);
        let ufbx::Quat { x, y, z, w } = it.rotation;
        (
            vector(it.scale),
            DQuat::from_xyzw(x, y, z, w),
            vector(it.translation),
        )
    };
    let ((mut scale, mut rotation, mut translation), share) = (local(time), (time * rate).fract());
    let [from, to] = [0.0, 1.0].map(|next| local(((time * rate).floor() + next) / rate));
    if is_baked(node, SCALE, stack, rate) {
        scale = from.0.lerp(to.0, share);
    }
    if is_baked(node, TURN, stack, rate) {
        rotation = from.1.slerp(to.1, share);
    }
    if is_baked(node, SLIDE, stack, rate) {
        translation = from.2.lerp(to.2, share);
    }
    DAffine3::from_scale_rotation_translation(scale, rotation, translation)
}

/// Every node in object space. A scene lists a parent before its children.
fn pose_of(source: &Scene, stack: &AnimStack, time: f64) -> Vec<DAffine3> {
    let mut pose: Vec<DAffine3> = Vec::new();
    for node in source.nodes.iter() {
        let above = node
            .parent
            .as_ref()
            .map(|it| pose[it.element.typed_id as usize]);
        let own = posed(node, stack, source.settings.frames_per_second, time);
        pose.push(above.unwrap_or_default() * own);
    }
    pose
}

/// A bone that the take's file lacks rests below its parent.
fn place(bone: &Node, source: &Scene, pose: &[DAffine3]) -> DAffine3 {
    match (ufbx::find_node(source, &bone.element.name), &bone.parent) {
        (Some(node), _) => pose[node.element.typed_id as usize],
        (None, Some(parent)) => place(parent, source, pose) * affine(&bone.node_to_parent),
        (None, None) => DAffine3::IDENTITY,
    }
}

/// In millimetres: the furthest that a vertex of `model` is from where `source` puts it, at the
/// clip's samples and at 144 Hz.
fn errors(source: &Scene, model: &Scene, animation: &Animation) -> [f64; 2] {
    let (clip, vertices) = (compress(animation), skinned_vertices(model));
    assert!(vertices.len() > 100);
    let mut stacks = source.anim_stacks.iter();
    let stack = stacks
        .find(|it| *it.element.name == *animation.name)
        .unwrap();
    let error = |time: f64| {
        let pose = pose_of(source, stack, time);
        let found = objects(&play(&clip, time), &animation.parents);
        let joints = animation.joint_names.iter().zip(found);
        let bones: HashMap<_, _> = joints
            .filter_map(|(name, found)| {
                Some((
                    name,
                    [place(ufbx::find_node(model, name)?, source, &pose), found],
                ))
            })
            .collect();
        let moves = vertices.iter().map(|vertex| {
            let total: f64 = vertex.iter().map(|(_, _, weight)| weight).sum();
            let shares = vertex.iter().map(|(bone, point, weight)| {
                let [wanted, found] = bones[bone].map(|it| it.transform_point3(*point));
                (found - wanted) * *weight
            });
            shares.sum::<DVec3>().length() / total
        });
        moves.fold(0.0, f64::max) * animation.meters_per_unit.unwrap() * 1e3
    };
    let samples = (0..animation.sample_count).map(|at| at as f64 / animation.sample_rate);
    let playing = (0..).map(|at| (f64::from(at) + 0.37) / 144.0);
    let playing = playing.take_while(|&time| time < animation.duration());
    [
        samples.map(error).fold(0.0, f64::max),
        playing.map(error).fold(0.0, f64::max),
    ]
}

#[test]
#[ignore = "needs BOXBONE_STUDIO"]
fn every_vertex_keeps_the_promise() {
    let takes = ["skeleton", "walk", "jog", "run", "crackhead", "crossarms"];
    let takes = takes.map(|take| (format!("pab_{take}.fbx"), "pab_skeleton.fbx"));
    let kenney = ("kenney_character.fbx".to_owned(), "kenney_character.fbx");
    for (source, model) in takes.into_iter().chain([kenney]) {
        let mut options = Options::default();
        options.skeleton_only = true;
        let skeleton = (source != model).then(|| Arc::new(only(load(path(model), &options))));
        (options.skeleton_only, options.skeleton) = (false, skeleton);
        let animation = only(load(path(&source), &options));
        let [at_samples, playing] = errors(&scene(&source), &scene(model), &animation);
        let rate = animation.sample_rate;
        println!("{source}: {rate} Hz, {at_samples:.4} mm at samples, {playing:.4} mm playing");
        assert!(
            at_samples <= 0.1 && playing <= 1.0 && !animation.misses_promise,
            "{source}"
        );
    }
}
