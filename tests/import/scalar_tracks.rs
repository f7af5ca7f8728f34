//! Every number that changes is a scalar track, or gets a warning; and tracks go by name.

use crate::fbx_writer::*;
use crate::support::*;
use boxbone::import::Animation;
use glam::Mat4;
use serde_json::json;

fn last_values(animation: &Animation) -> Vec<(&str, f32)> {
    let last = &animation.scalars[animation.scalars.len() - animation.scalar_names.len()..];
    Vec::from_iter(
        animation
            .scalar_names
            .iter()
            .map(String::as_str)
            .zip(last.iter().copied()),
    )
}

#[test]
fn an_fbx_property_of_a_node_a_camera_or_a_light_follows_the_blend_shapes() {
    let mut file = Fbx::new(1.0, 30.0);
    let root = file.bone("root", 0, &[("jawopen", &[0.25])]);
    let camera = file.device("Camera", "eye", root, &[("FocalLength", &[35.0])]);
    let light = file.device("Light", "lamp", 0, &[("Color", &[1.0; 3])]);
    let face = file.mesh("face");
    let smile = file.blend_shape(face, "smile", 0.0);
    file.take("t", 0.0, 1.0);
    file.keys(root, "jawopen", LINEAR, &[(0.0, [0.0]), (1.0, [0.75])]);
    file.keys(root, "Visibility", STEP, &[(0.0, [1.0]), (0.5, [0.0])]);
    file.keys(
        camera,
        "FocalLength",
        LINEAR,
        &[(0.0, [35.0]), (1.0, [85.0])],
    );
    file.keys(
        light,
        "Color",
        LINEAR,
        &[(0.0, [1.0; 3]), (1.0, [0.5, 0.25, 0.0])],
    );
    file.keys(
        smile,
        "DeformPercent",
        LINEAR,
        &[(0.0, [0.0]), (1.0, [50.0])],
    );
    let animation = only(read(file.text()));
    let expected = [
        ("face/smile", 0.5),
        ("root/Visibility", 0.0),
        ("root/jawopen", 0.75),
        ("eye/FocalLength", 85.0),
        ("lamp/Color.x", 0.5),
        ("lamp/Color.y", 0.25),
        ("lamp/Color.z", 0.0),
    ];
    assert_eq!(last_values(&animation), expected);
    assert_eq!(animation.scalar_joints, [-1, 0, 0, 0, -1, -1, -1]);
    assert_eq!(animation.rest_scalars[2..4], [0.25, 35.0]);
    assert_eq!(animation.stepped_scalars[..3], [false, true, false]);
    assert_warns(&animation, &[]);
    let precisions = Vec::from_iter(compress(&animation).scalar_precisions());
    assert_near([precisions[2], precisions[3]], [0.001, 0.05]);
}

#[test]
fn a_number_that_never_changes_is_no_track_but_fills_the_skeletons() {
    let file = |rest: f64, keys: &[(f64, [f64; 1])]| {
        let mut file = Fbx::new(1.0, 30.0);
        let sword = file.bone("sword", 0, &[("Visibility", &[rest])]);
        file.take("t", 0.0, 1.0);
        file.keys(sword, SLIDE, LINEAR, &[(0.0, [0.0; 3])]);
        file.keys(sword, "Visibility", STEP, keys);
        file.text()
    };
    let (drawn, hidden) = (
        file(1.0, &[(0.0, [0.0]), (0.5, [1.0])]),
        file(0.0, &[(0.0, [0.0])]),
    );
    assert!(only(read(&hidden)).scalar_names.is_empty());
    assert_eq!(
        last_values(&only(read_onto(&hidden, &skeleton_of(drawn)))),
        [("sword/Visibility", 0.0)]
    );
    assert_eq!(
        last_values(&only(read(file(1.0, &[(0.0, [0.0])])))),
        [("sword/Visibility", 0.0)]
    );
}

#[test]
fn a_property_drives_those_that_are_connected_to_it() {
    let mut file = Fbx::new(1.0, 30.0);
    let (control, bone) = (
        file.other("Material", "control", ""),
        file.bone("bone", 0, &[(SLIDE, &[0.0; 3])]),
    );
    file.wire((control, "Reach"), (bone, SLIDE));
    file.take("t", 0.0, 1.0);
    file.keys(
        control,
        "Reach",
        LINEAR,
        &[
            (0.0, [0.0; 3]),
            (0.5, [9.0, 0.0, 0.0]),
            (1.0, [4.0, 0.0, 0.0]),
        ],
    );
    let animation = only(read(file.text()));
    assert_eq!(
        [15, 30].map(|sample| track(&animation, 0)[sample]),
        [9.0, 4.0]
    );
    assert_warns(&animation, &[]);
}

/// One triangle with a blend shape, as FBX 6100 has it.
const OLD_SHAPE: &str = r#"; FBX 6.1.0 project file
FBXHeaderExtension: { FBXVersion: 6100 }
Objects: {
    Model: "Model::face", "Mesh" {
        Properties60: { Property: "smile", "Number", "AN", 0 }
        Vertices: 0,0,0,1,0,0,0,1,0
        PolygonVertexIndex: 0,1,-3
        Shape: "smile" { Indexes: 0
            Vertices: 0,0,1
        }
    }
}
Connections: { Connect: "OO", "Model::face", "Model::Scene" }
Takes: {
    Take: "grin" {
        LocalTime: 0,46186158000
        Model: "Model::face" {
            Channel: "smile" {
                Default: 0
                KeyVer: 4005
                KeyCount: 2
                Key: 0,0,L,46186158000,75,L
            }
        }
    }
}
"#;

#[test]
fn the_blend_shapes_of_old_fbx_files_are_read() {
    let animation = only(read(OLD_SHAPE));
    assert_eq!(last_values(&animation), [("face/smile", 0.75)]);
    assert_warns(&animation, &[]);
}

/// One skinned triangle, as FBX 5000 has it.
const OLD_SKIN: &str = r#"; FBX 5.0.0 project file
FBXHeaderExtension: { FBXVersion: 5000 }
Model: "Model::bone" { Type: "LimbNode" }
Model: "Model::body" {
    Type: "Mesh"
    Vertices: 0,0,0,1,0,0,0,1,0
    PolygonVertexIndex: 0,1,-3
    MaterialAssignation: "NoMapping"
    Link: "Model::bone" {
        Indexes: 0,1,2
        Weights: 1,1,1
        Transform: 1,0,0,0,0,1,0,0,0,0,1,0,0,-5,0,1
        TransformLink: 1,0,0,0,0,1,0,0,0,0,1,0,0,5,0,1
    }
}
"#;

#[test]
fn the_skins_of_fbx_5000_are_read_or_warned_of() {
    let skeleton = skeleton_of(OLD_SKIN);
    assert_eq!(
        skeleton.skins[0].inverse_binds[0].translation,
        [0.0, -5.0, 0.0]
    );
    assert_warns(&skeleton, &[]);
    let damaged = skeleton_of(OLD_SKIN.replace("Weights: 1,1,1", "Weights: 1,1"));
    assert_warns(&damaged, &["their skins are left out"]);
}

#[test]
fn whatever_else_an_fbx_file_animates_gets_a_warning() {
    let kinds = [
        ("Material", "", "DiffuseFactor"),
        ("Texture", "", "Alpha"),
        ("Constraint", "Character", "Weight"),
        ("Deformer", "BlendShapeChannel", "DeformPercent"),
        ("Deformer", "Cluster", "Weight"),
        ("AnimationLayer", "", "Mute"),
        ("AudioLayer", "", "Volume"),
        ("CollectionExclusive", "DisplayLayer", "Show"),
        ("Novelty", "", "Amount"),
    ];
    let with = |change: &dyn Fn(&mut Fbx, i64)| {
        let mut file = Fbx::new(1.0, 30.0);
        let bone = file.bone("bone", 0, &[]);
        file.take("t", 0.0, 1.0);
        file.keys(bone, SLIDE, LINEAR, &[(0.0, [0.0; 3])]);
        change(&mut file, bone);
        only(read(file.text()))
    };
    for (kind, subclass, property) in kinds {
        let ending_at = |value| {
            with(&|file, _| {
                let object = file.other(kind, "thing", subclass);
                file.keys(object, property, LINEAR, &[(0.0, [0.0]), (1.0, [value])]);
            })
        };
        assert_warns(&ending_at(1.0), &[&format!("{property:?} of the")]);
        assert_warns(&ending_at(0.0), &[]);
    }
    let root = with(&|file, _| file.keys(0, SLIDE, LINEAR, &[(0.0, [0.0; 3]), (1.0, [1.0; 3])]));
    assert_warns(&root, &["connected to root"]);
    let cached = with(&|file, _| _ = file.other("Deformer", "cloth", "VertexCacheDeformer"));
    assert_warns(&cached, &["the vertex cache \"cloth\""]);
    let aimed = with(&|file, bone| {
        let target = file.null("target", 0, &[]);
        file.connect(target, bone, Some("LookAtProperty"));
    });
    assert_warns(&aimed, &["\"bone\" is aimed at a target"]);
}

#[test]
fn a_gltf_pointer_to_a_node_a_camera_or_a_light_is_a_track() {
    let nodes = json!([
        {"name": "head", "children": [1], "extras": {"ik": {"blend": 0.5}}},
        {"name": "eye", "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]);
    let (times, lights) = ([0.0, 1.0], "/extensions/KHR_lights_punctual/lights");
    let file = Gltf::new(nodes)
        .with("/cameras", json!([{"perspective": {"yfov": 0.75}}]))
        .with(
            "/extensions",
            json!({"KHR_lights_punctual": {"lights": [{"color": [1, 0.5, 0]}, {}]}}),
        )
        .slide(0, &times)
        .pointer(
            &format!("{lights}/0/color"),
            3,
            &times,
            &[1.0, 1.0, 1.0, 0.0, 0.25, 0.5],
        )
        .pointer(&format!("{lights}/1/intensity"), 1, &times, &[100.0, 900.0])
        .pointer("/cameras/0/perspective/yfov", 1, &times, &[1.0, 0.5])
        .pointer("/nodes/0/extras/ik/blend", 1, &times, &[0.0, 1.0])
        .pointer(
            "/nodes/1/extensions/KHR_node_visibility/visible",
            1,
            &times,
            &[1.0, 0.0],
        )
        .pointer("/materials/0/alphaCutoff", 1, &times, &[0.0, 1.0]);
    let animation = only(read(file.text()));
    let expected = [
        ("head/ik.blend", 1.0),
        ("eye/visible", 0.0),
        ("eye/yfov", 0.5),
        ("eye/color.x", 0.0),
        ("eye/color.y", 0.25),
        ("eye/color.z", 0.5),
        ("light_1/intensity", 900.0),
    ];
    assert_eq!(last_values(&animation), expected);
    assert_eq!(animation.rest_scalars, [0.5, 1.0, 0.75, 1.0, 0.5, 0.0, 1.0]);
    assert_eq!(animation.scalar_joints, [0, 0, 0, 0, 0, 0, -1]);
    assert_eq!(animation.scalar_spans[5..], [1.0, 800.0]);
    assert_warns(&animation, &["/materials/0/alphaCutoff"]);
    let misshapen = only(read(file.with("/accessors/3/type", "MAT2".into()).text()));
    assert_warns(&misshapen, &["channel 1 cannot be read"]);
}

#[test]
fn a_pointer_may_have_whole_numbers() {
    assert_eq!(
        ends_at(&only(read(case("pointer_int.gltf"))), "node_0"),
        [0.0, 5.0, 0.0]
    );
}

#[test]
fn a_morph_of_a_skinned_mesh_belongs_to_the_joint_that_carries_most_of_what_it_moves() {
    let nodes = json!([{"children": [1, 2, 3]}, {}, {}, {"mesh": 0, "skin": 0}]);
    let mut file = Gltf::new(nodes).skin(&[0, 1, 2], &[Mat4::IDENTITY; 3]);
    // Joint 1 has the smaller share in both vertices, and so the most of the two.
    let attributes = json!({
        "POSITION": file.floats(&[1.0; 6], "VEC3", 3),
        "JOINTS_0": file.floats(&[0.0, 1.0, 0.0, 0.0, 2.0, 1.0, 0.0, 0.0], "VEC4", 4),
        "WEIGHTS_0": file.floats(&[0.6, 0.4, 0.0, 0.0].repeat(2), "VEC4", 4),
    });
    let targets = [[1.0, 1.0], [0.1, 1.0], [0.0, 0.0]].map(|[first, second]| {
        json!({"POSITION": file.floats(&[first, 0.0, 0.0, second, 0.0, 0.0], "VEC3", 3)})
    });
    let file = file.with(
        "/meshes",
        json!([{"primitives": [{"attributes": attributes, "targets": targets}]}]),
    );
    assert_eq!(skeleton_of(file.text()).scalar_joints, [1, 2, -1]);

    let mut file = Fbx::new(1.0, 30.0);
    let neck = file.bone("neck", 0, &[]);
    let bones = [neck, file.bone("jaw", neck, &[])];
    let face = file.prop("face", neck, &[], &[[1.0; 3]; 2]);
    file.skin(
        face,
        &bones.map(|bone| (bone, glam::DMat4::IDENTITY.to_cols_array())),
    );
    let [open, _] = ["open", "still"].map(|name| file.blend_shape(face, name, 0.0));
    file.moves(open, 1);
    assert_eq!(skeleton_of(file.text()).scalar_joints, [1, -1]);
}

#[test]
fn every_clip_gets_the_skeletons_tracks_in_its_order_and_a_spare_one_is_warned_of() {
    let mesh = json!({"primitives": [{"targets": [{}, {}, {}]}], "weights": [0, 0.5, 0], "extras": {"targetNames": ["blink", "frown", "smile"]}});
    let nodes = json!([{"name": "head", "children": [1]}, {"name": "Face", "mesh": 0}]);
    let hero = skeleton_of(
        Gltf::new(nodes)
            .skin(&[0], &[Mat4::IDENTITY])
            .with("/meshes", json!([mesh]))
            .text(),
    );
    let mut file = Fbx::new(100.0, 30.0);
    file.bone("rig:head", 0, &[]);
    let face = file.mesh("rig:face");
    file.take("talk", 0.0, 1.0);
    for (name, percent) in [
        ("shapes.smile", 75.0),
        ("shapes.wink", 100.0),
        ("Blink", 25.0),
    ] {
        let channel = file.blend_shape(face, name, 0.0);
        file.keys(
            channel,
            "DeformPercent",
            LINEAR,
            &[(0.0, [0.0]), (1.0, [percent])],
        );
    }
    let animation = only(read_onto(file.text(), &hero));
    assert_eq!(
        last_values(&animation),
        [
            ("Face/blink", 0.25),
            ("Face/frown", 0.5),
            ("Face/smile", 0.75)
        ]
    );
    assert_warns(&animation, &["are left out: \"rig:face/shapes.wink\""]);

    let animation = only(read_onto(file.text(), &united(&hero, file.text())));
    assert_eq!(
        last_values(&animation)[2..],
        [("Face/smile", 0.75), ("rig:face/shapes.wink", 1.0)]
    );
    assert_warns(&animation, &[]);
}
