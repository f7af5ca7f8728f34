//! Which glTF nodes become joints, and their rest pose.

use crate::support::*;
use boxbone::Error::InvalidFile;
use glam::{Mat4, Quat, Vec3};
use serde_json::json;

#[test]
fn a_scaled_armature_is_kept_and_a_mesh_beside_it_is_not() {
    let nodes = json!([
        {"name": "mesh", "mesh": 0},
        {"name": "armature", "scale": [0.01, 0.01, 0.01], "children": [0, 2]},
        {"name": "still", "translation": [0, 100, 0], "children": [3]},
        {"name": "moving"},
    ]);
    let file = Gltf::new(nodes)
        .slide(3, &[0.0])
        .with("/skins", json!([{"joints": [2, 3]}]));
    let animation = only(read(file.text()));
    assert_eq!(animation.joint_names, ["armature", "still", "moving"]);
    assert_near(position(&animation, 0, 1), [0.0, 1.0, 0.0]);
    assert_eq!(animation.meters_per_unit, Some(1.0));
}

#[test]
fn every_animation_has_the_same_joints_depth_first() {
    let nodes = json!([{}, {}, {}, {"children": [1, 6, 0]}, {"children": [2]}, {}, {}]);
    let file = Gltf::new(nodes)
        .slide(0, &[0.0])
        .next_animation()
        .slide(5, &[0.0]);
    let file = file.with("/skins", json!([{"joints": [2]}, {"joints": [1]}]));
    let animations = read(file.with("/animations/1/name", json!("se\0cond")).text()).unwrap();
    assert_eq!(
        [&animations[0].name, &animations[1].name],
        ["", "se\u{fffd}cond"]
    );
    for animation in animations {
        let names = ["node_3", "node_1", "node_0", "node_4", "node_2", "node_5"];
        assert_eq!(animation.joint_names, names);
        assert_eq!(animation.parents, [-1, 0, 0, -1, 3, -1]);
    }
}

#[test]
fn a_matrix_is_split_into_parts_that_give_it_back() {
    let scales = [
        [1., 2., 3.],
        [1., -2., 3.],
        [0., 2., 3.],
        [1., 0., 3.],
        [0., 0., 3.],
        [0.; 3],
    ];
    for scale in scales {
        for degrees in [0.0f32, 70.0, 180.0] {
            let turn = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), degrees.to_radians());
            let matrix = Mat4::from_scale_rotation_translation(scale.into(), turn, Vec3::X);
            let nodes = json!([{"matrix": matrix.to_cols_array(), "children": [1]}, {}]);
            let animation = only(read(Gltf::new(nodes).slide(1, &[0.0]).text()));
            assert_near(
                object_matrix(&animation, 0, 0).to_cols_array(),
                matrix.to_cols_array(),
            );
        }
    }
}

#[test]
fn a_hierarchy_that_is_not_a_forest_is_refused() {
    for (nodes, message) in [
        (
            json!([{"children": [0]}]),
            "the ancestors of node 0 form a loop",
        ),
        (
            json!([{}, {"children": [0, 2]}, {"children": [1]}]),
            "form a loop",
        ),
        (
            json!([{}, {"children": [0]}, {"children": [0]}]),
            "already a child of node 1",
        ),
        (json!([{"children": [7]}]), "node 7 does not exist"),
    ] {
        assert_refused(
            read(Gltf::new(nodes).slide(0, &[0.0]).text()),
            InvalidFile,
            message,
        );
    }
}

#[test]
fn a_sheared_matrix_keeps_its_place_and_gets_a_warning() {
    let sheared = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 4, 5, 6, 1];
    let nodes = json!([{"matrix": sheared, "children": [1]}, {}]);
    let animation = only(read(Gltf::new(nodes).slide(1, &[0.0]).text()));
    assert_warns(
        &animation,
        &[
            "node 0 \"node_0\": its matrix has shear",
            "mm from the file at 0.0000 s",
        ],
    );
    assert!(animation.misses_promise);
    assert_eq!(position(&animation, 0, 1), [4.0, 5.0, 6.0]);
}
