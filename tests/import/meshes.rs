//! With the defaults, the bound covers what each joint of a glTF file carries.

use crate::support::*;
use boxbone::Aabb;
use boxbone::import::{Animation, limits};
use glam::{DAffine3, DVec3, Mat4, Vec3};
use serde_json::{Value, json};
use std::sync::Arc;

const TIP: [f32; 3] = [2.0, 0.5, 0.0];

fn degrees_at(frame: usize) -> f32 {
    40.0 * (frame as f32 * 0.7).sin()
}

/// Node 0 swings about z for two seconds.
fn swinging(nodes: Value) -> Gltf {
    let times = Vec::from_iter((0..=60).map(|frame| frame as f32 / 30.0));
    let turns = Vec::from_iter((0..=60).flat_map(|frame| about_z(degrees_at(frame))));
    Gltf::new(nodes).channel(0, "rotation", "LINEAR", &times, &turns)
}

fn with_mesh(mut file: Gltf, vertices: &[[f32; 3]]) -> Gltf {
    let positions = file.floats(vertices.as_flattened(), "VEC3", 3);
    file.with(
        "/meshes",
        json!([{"primitives": [{"attributes": {"POSITION": positions}}]}]),
    )
}

/// Node 1 is a still joint below node 0. The first vertex is node 0's, and the second node 1's.
fn skinned() -> Gltf {
    let nodes = json!([{"children": [1]}, {"translation": [1, 0, 0]}, {"mesh": 0, "skin": 0}]);
    let mut file = with_mesh(swinging(nodes), &[[0.25, 0.0, 0.0], TIP]);
    let binds = [Mat4::IDENTITY, Mat4::from_translation(-Vec3::X)].map(|it| it.to_cols_array());
    let binds = file.floats(binds.as_flattened(), "MAT4", 16);
    let weights = file.floats(&[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0], "VEC4", 4);
    let view = file.view(&[0, 1, 0, 0, 1, 0, 0, 0]);
    let joints = json!({"bufferView": view, "componentType": 5121, "count": 2, "type": "VEC4"});
    let joints = push(&mut file.json["accessors"], joints);
    file.with(
        "/skins",
        json!([{"joints": [0, 1], "inverseBindMatrices": binds}]),
    )
    .with("/meshes/0/primitives/0/attributes/JOINTS_0", joints.into())
    .with(
        "/meshes/0/primitives/0/attributes/WEIGHTS_0",
        weights.into(),
    )
}

fn point(at: [f32; 3]) -> Aabb {
    Aabb::new(at, at)
}

/// In millimetres, at the keys and between them: how far the first joint's `point` is from where
/// the swing puts it.
fn errors_at(animation: &Animation, point: [f32; 3]) -> [f64; 2] {
    let (clip, point) = (compress(animation), Vec3::from(point).as_dvec3());
    let error = |frame: f64| {
        let [from, to] = [0, 1].map(|next| f64::from(degrees_at(frame as usize + next)));
        let wanted = DAffine3::from_rotation_z((from + (to - from) * frame.fract()).to_radians());
        let found = objects(&play(&clip, frame / 30.0), &animation.parents)[0];
        1e3 * DVec3::distance(
            wanted.transform_point3(point),
            found.transform_point3(point),
        )
    };
    [
        (0..=60).map(f64::from).map(error).fold(0.0, f64::max),
        times_to(60.0).map(error).fold(0.0, f64::max),
    ]
}

#[track_caller]
fn assert_covers(animation: &Animation, point: [f32; 3]) {
    let [at_keys, between] = errors_at(animation, point);
    assert!(
        at_keys <= 0.101 && between <= 1.0,
        "{at_keys} and {between} mm"
    );
    assert!(compress(animation).info().covers_mesh);
    assert_warns(animation, &[]);
}

#[test]
fn a_skin_gives_each_joint_the_vertices_that_it_has_a_weight_in() {
    let animation = only(read(skinned().text()));
    assert_eq!(
        animation.mesh_boxes,
        [[0.25, 0.0, 0.0], [1.0, 0.5, 0.0]].map(point)
    );
    assert_covers(&animation, TIP);
    let longer = only(read_with(skinned().text(), |it| it.length_scale = 100.0));
    assert_eq!(longer.mesh_boxes[1], point([100.0, 50.0, 0.0]));
}

#[test]
fn with_no_mesh_the_same_point_is_not_covered() {
    let bare = only(read(swinging(json!([{}])).text()));
    assert!(bare.mesh_boxes.is_empty() && !compress(&bare).info().covers_mesh);
    assert!(errors_at(&bare, TIP)[0] > 1.0 && errors_at(&bare, [0.03, 0.0, 0.0])[0] <= 0.101);
}

#[test]
fn a_prop_a_socket_and_each_instance_follow_the_joint_above_them() {
    let nested = json!([{"children": [1]}, {"scale": [2, 2, 2], "children": [2]}, {"translation": [1, 0, 0], "mesh": 0}]);
    let mut instanced = with_mesh(swinging(json!([{"mesh": 0}])), &[[0.0, 0.5, 0.0]]);
    let places = instanced.floats(&[2.0, 0.0, 0.0], "VEC3", 3);
    let extension = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    for file in [
        with_mesh(swinging(json!([{"mesh": 0}])), &[TIP]),
        with_mesh(swinging(nested), &[[0.0, 0.25, 0.0]]),
        swinging(json!([{"children": [1]}, {"translation": TIP}])),
        instanced.with("/nodes/0/extensions", extension),
    ] {
        let animation = only(read(file.text()));
        assert_eq!(animation.mesh_boxes, [point(TIP)]);
        assert_covers(&animation, TIP);
    }
}

#[test]
fn a_morph_target_widens_the_box_by_every_weight_that_it_can_have() {
    let mut file = with_mesh(swinging(json!([{"mesh": 0}])), &[[0.0, 0.5, 0.0]]);
    let target = json!([{"POSITION": file.floats(&[1.0, 0.0, 0.0], "VEC3", 3)}]);
    let file = file.with("/meshes/0/primitives/0/targets", target);
    let still = only(read(file.text()));
    assert_eq!(
        still.mesh_boxes,
        [Aabb::new([0.0, 0.5, 0.0], [1.0, 0.5, 0.0])]
    );
    let animated = only(read(
        file.channel(0, "weights", "LINEAR", &[0.0, 2.0], &[-1.0, 2.0])
            .text(),
    ));
    assert_eq!(animated.mesh_boxes, [Aabb::new([-1.0, 0.5, 0.0], TIP)]);
    assert_covers(&animated, TIP);
}

#[test]
fn a_skeleton_from_another_file_brings_its_mesh() {
    let model = only(read_with(skinned().text(), |it| it.skeleton_only = true));
    let motion = swinging(json!([{"children": [1]}, {"translation": [1, 0, 0]}]));
    let motion = motion.with("/skins", json!([{"joints": [0, 1]}]));
    let boxes = model.mesh_boxes.clone();
    let mapped = only(read_with(motion.text(), |it| {
        it.skeleton = Some(Arc::new(model))
    }));
    assert_eq!(mapped.mesh_boxes, boxes);
    assert_covers(&mapped, TIP);
}

#[test]
fn a_mesh_that_cannot_be_read_costs_only_a_warning() {
    let poses = only(read(skinned().text())).poses;
    let vast = json!({"componentType": 5126, "type": "VEC3", "count": limits::MAX_VERTICES + 1});
    let attribute = "/meshes/0/primitives/0/attributes";
    let mut endless = skinned();
    let positions = endless.floats(&[f32::NAN; 6], "VEC3", 3);
    for file in [
        skinned().with(&format!("{attribute}/POSITION"), json!(99)),
        skinned().with(&format!("{attribute}/POSITION"), json!("x")),
        skinned().with(&format!("{attribute}/WEIGHTS_0"), json!(0)),
        skinned().with("/nodes/2/skin", json!(7)),
        skinned().with("/nodes/2/mesh", json!(7)),
        skinned().with("/accessors/2", vast),
        endless.with(&format!("{attribute}/POSITION"), positions.into()),
    ] {
        let (imported, largest) = largest_allocation(|| read(file.text()));
        let animation = only(imported);
        assert_warns(&animation, &["the error bound may not cover that mesh"]);
        assert!(animation.poses == poses && largest < 1 << 20);
    }
}
