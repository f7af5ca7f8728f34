//! One character from many files.

use crate::fbx_writer::*;
use crate::pack::open;
use crate::support::*;
use boxbone::clip::{Axes, Character, Layer, LayerMode, Pack, RootMotion};
use glam::{DMat4, DVec3, Vec3};
use serde_json::json;
use std::{env, f64::consts::TAU, path::Path};

/// A file in centimetres, and its hips, knee and foot. They are named as Mixamo names them.
fn leg(axes: [i32; 3], thigh: f64) -> (Fbx, [i64; 3]) {
    let mut file = Fbx::new(1.0, 24.0).with_axes(axes);
    let (place, turn) = match axes {
        Z_UP => ([0.0, 0.0, 2.0 * thigh], [90.0, 0.0, 0.0]),
        _ => ([0.0, 2.0 * thigh, 0.0], [0.0; 3]),
    };
    let hips = file.bone(
        "mixamorig:Hips",
        0,
        &[(SLIDE, &place), ("PreRotation", &turn)],
    );
    let knee = file.bone("mixamorig:LeftLeg", hips, &[(SLIDE, &[0.0, -thigh, 0.0])]);
    let foot = file.bone("mixamorig:LeftFoot", knee, &[(SLIDE, &[0.0, -thigh, 0.0])]);
    (file, [hips, knee, foot])
}

/// With two meshes, whose skins differ.
fn model(thigh: f64) -> Fbx {
    let (mut file, bones) = leg(Y_UP, thigh);
    let bound = [2.0, 1.0, 0.0]
        .map(|height| DMat4::from_translation(DVec3::NEG_Y * height * thigh).to_cols_array());
    let (surface, joints) = (
        file.prop("Surface", 0, &[], &[[30.0; 3]; 3]),
        file.prop("Joints", 0, &[], &[[9.0; 3]]),
    );
    file.skin(surface, &Vec::from_iter(bones.into_iter().zip(bound)));
    file.skin(joints, &[(bones[1], bound[1])]);
    file.take("Take 001", 0.0, 10.0 / 3.0);
    file
}

/// A cycle of one second from frame 1, which goes `distance` forward at an uneven speed while the
/// knee goes round.
fn gait(axes: [i32; 3], distance: f64) -> Fbx {
    let (mut file, [hips, knee, _]) = leg(axes, 45.0);
    file.take("Take 001", 0.0, 10.0 / 3.0);
    file.take("mixamo.com", 0.0, 25.0 / 24.0);
    let keys = |value: &dyn Fn(f64) -> [f64; 3]| {
        Vec::from_iter(
            (0..25)
                .map(|key| f64::from(key) / 24.0)
                .map(|share| (share + 1.0 / 24.0, value(share))),
        )
    };
    let place = |share: f64| match (axes, distance * share + 10.0 * (TAU * share).sin()) {
        (Z_UP, forward) => [0.0, -forward, 90.0],
        (_, forward) => [0.0, 90.0, forward],
    };
    file.keys(hips, SLIDE, LINEAR, &keys(&place));
    file.keys(
        knee,
        TURN,
        LINEAR,
        &keys(&|share| [360.0 * share, 0.0, 0.0]),
    );
    file
}

#[track_caller]
fn assert_travels(pack: &Pack, name: &str, seconds: f64, expected: [f32; 3]) {
    let motion = RootMotion::new(
        pack.skeleton(),
        &pack.clip(name).unwrap(),
        0,
        &Default::default(),
    );
    let found = Vec3::from(motion.unwrap().between(0.0, seconds).unwrap().translation);
    assert!(
        found.abs_diff_eq(expected.into(), 0.03),
        "{found} is not {expected:?}"
    );
}

#[test]
fn the_manuals_route_from_mixamo_runs_as_written() {
    let manual = include_str!("../../../docs/import.md");
    let route = manual
        .split("## From Mixamo to a pack")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let block = |opening| {
        route
            .split(opening)
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap()
    };
    let folder = Folder::new();
    folder.write("hero/hero.fbx", model(60.0).binary());
    folder.write("hero/walk.fbx", gait(Y_UP, 150.0).binary());
    folder.write("hero/run.fbx", gait(Y_UP, 300.0).binary());
    folder.write("hero.toml", block("```toml\n"));
    let lines = Vec::from_iter(block("```sh\n").lines());
    assert_eq!(lines.len(), 3);
    for line in lines {
        folder.run(0, line.strip_prefix("boxbone ").unwrap());
    }
    let pack = open(&folder, "hero.bxp");
    assert!(pack.names().eq(["run", "walk"]));
    assert!(
        pack.skeleton()
            .skins()
            .map(|skin| skin.name)
            .eq(["Surface", "Joints"])
    );
    assert_travels(&pack, "walk", 10.0, [0.0, 0.0, 2000.0]);
}

#[test]
fn a_loop_that_travels_has_no_pause_and_keeps_its_distance_through_export() {
    let folder = Folder::new();
    folder.write("walk.fbx", gait(Z_UP, 200.0).text());
    folder.run(0, "pack walk.fbx -o a.bxp --looping wrap --strict");
    folder.run(0, "verify a.bxp walk.fbx --strict");
    let pack = open(&folder, "a.bxp");
    assert_eq!(pack.clip_at(0).unwrap().info().duration, 1.0);
    assert_eq!(pack.skeleton().axes(), Some(Axes::Z_UP));
    assert_travels(&pack, "mixamo.com", 10.0, [0.0, -2000.0, 0.0]);

    folder.run(0, "export a.bxp");
    folder.run(0, "pack a.glb -o b.bxp --looping wrap --output-unit cm");
    assert_travels(
        &open(&folder, "b.bxp"),
        "mixamo.com",
        1.0,
        [0.0, 0.0, 200.0],
    );
}

#[test]
fn an_exported_clip_has_y_up_whatever_its_axes() {
    let folder = Folder::new();
    // The file's y is up, its z forward and its x to the left, or else to the right.
    for (axes, expected) in [
        (Z_UP, [0.3, 0.9, 0.0]),
        (Y_UP, [0.3, 0.9, 0.0]),
        ([2, -3, -1], [-0.3, 0.9, 0.0]),
        ([2, 3, -1], [-0.3, 0.9, 0.0]),
    ] {
        let (mut file, [hips, ..]) = leg(axes, 45.0);
        file.bone("hand", hips, &[(SLIDE, &[30.0, 0.0, 0.0])]);
        file.take("t", 0.0, 1.0);
        file.keys(hips, TURN, LINEAR, &[(0.0, [0.0; 3])]);
        folder.write("a.fbx", file.text());
        folder.run(0, "compress a.fbx -o a.bxb");
        folder.run(0, "export a.bxb -o a.glb");
        let exported = folder.load("a.glb", 1.0);
        let mut objects = [Default::default(); 4];
        boxbone::clip::pose::to_object_matrices(exported.pose(0), &exported.parents, &mut objects)
            .unwrap();
        assert!(
            Vec3::from(objects[2].translation).length() < 1e-3,
            "{axes:?}"
        );
        assert!(
            Vec3::from(objects[3].translation).abs_diff_eq(expected.into(), 1e-3),
            "{axes:?}"
        );
    }
}

#[test]
fn clips_of_other_axes_and_lengths_share_a_pack_and_the_command_says_what_it_fitted() {
    let folder = Folder::new();
    folder.write("hero.fbx", model(60.0).text());
    folder.write("y.fbx", gait(Y_UP, 150.0).text());
    folder.write("z.fbx", gait(Z_UP, 150.0).text());
    for (sources, options) in [
        ("z.fbx hero.fbx y.fbx", ""),
        ("y.fbx z.fbx", " --skeleton hero.fbx"),
        ("hero.fbx y.fbx z.fbx", " --no-names"),
    ] {
        let line = format!("pack {sources} -o a.bxp{options}");
        folder.run(1, &format!("{line} --strict"));
        folder
            .run(0, &line)
            .complains("other lengths than those of the skeleton \"hero.fbx\"");
        let output = folder.run(
            0,
            &format!(
                "verify a.bxp {sources}{}",
                options.replace(" --no-names", "")
            ),
        );
        assert!(!output.err.contains("mesh"), "{}", output.err);
        for name in ["y", "z"] {
            assert_travels(&open(&folder, "a.bxp"), name, 2.0, [0.0, 0.0, 200.0]);
        }
    }
    folder.run(
        0,
        "pack hero.fbx y.fbx z.fbx -o b.bxp --keep-bone-lengths --strict",
    );
    assert_travels(&open(&folder, "b.bxp"), "z", 2.0, [0.0, 0.0, 150.0]);
}

/// A chest with eyes, a mouth and an arm, and a take that holds one blend shape or turns the arm.
fn face(take: &str, held: Option<(usize, f64)>) -> String {
    let mut file = Fbx::new(1.0, 24.0);
    let chest = file.bone("chest", 0, &[]);
    let [head, arm] = ["head", "arm"].map(|name| file.bone(name, chest, &[]));
    let shapes = [
        ("eyes", "close", 0.0),
        ("mouth", "open", 0.0),
        ("brow", "raise", 50.0),
    ]
    .map(|(mesh, shape, rest)| {
        let mesh = file.prop(mesh, head, &[], &[]);
        file.blend_shape(mesh, shape, rest)
    });
    file.take(take, 0.0, 1.0);
    match held {
        Some((shape, percent)) => {
            file.keys(shapes[shape], "DeformPercent", LINEAR, &[(0.0, [percent])])
        }
        None => file.keys(
            arm,
            TURN,
            LINEAR,
            &[(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 60.0])],
        ),
    }
    file.text()
}

fn faces() -> Folder {
    let folder = Folder::new();
    for (name, held) in [
        ("blink", Some((0, 100.0))),
        ("talk", Some((1, 40.0))),
        ("wave", None),
    ] {
        folder.write(&format!("in/{name}.fbx"), face(name, held));
    }
    folder
}

#[track_caller]
fn assert_scalars(pack: &Pack, layers: &[Layer], expected: &[(&str, f32)]) {
    let (skeleton, mut values) = (pack.skeleton(), vec![0.0; expected.len()]);
    let mut character = Character::new(layers);
    character.scalars = Some(&mut values);
    skeleton
        .evaluate(&mut [character], &mut vec![0; skeleton.scratch_bytes()])
        .unwrap();
    let found = Vec::from_iter(skeleton.scalar_names().unwrap().zip(values));
    let is_near = found
        .iter()
        .zip(expected)
        .all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 2e-3);
    assert!(is_near, "{found:?} is not {expected:?}");
}

#[test]
fn curves_from_different_files_blend_by_name_and_a_mask_on_the_arm_leaves_the_mouth_alone() {
    let folder = faces();
    folder.run(0, "pack in -o a.bxp --strict");
    folder.run(0, "verify a.bxp in --strict");
    let pack = open(&folder, "a.bxp");
    let [blink, talk, wave] = ["blink", "talk", "wave"].map(|name| pack.clip(name).unwrap());
    let [blinking, talking, waving] = [&blink, &talk, &wave].map(|clip| Layer::new(clip, 0.5));
    assert_scalars(
        &pack,
        &[blinking.with_weight(2.0), talking, waving],
        &[("eyes/close", 0.5), ("mouth/open", 0.1)],
    );
    let masked = waving
        .with_mode(LayerMode::Override)
        .with_mask(&[0.0, 0.0, 1.0]);
    assert_scalars(
        &pack,
        &[talking, masked],
        &[("eyes/close", 0.0), ("mouth/open", 0.4)],
    );
}

#[test]
fn a_named_skeleton_gets_the_tracks_of_the_sources_too() {
    let folder = faces();
    let roots = "HIERARCHY ROOT chest { OFFSET 0 0 0 JOINT arm { OFFSET 0 0 0 } JOINT head { OFFSET 0 0 0 } }";
    folder.write("bare.bvh", roots);
    folder.run(0, "pack in -o a.bxp --skeleton bare.bvh --strict");
    folder.run(0, "verify a.bxp in --skeleton bare.bvh --strict");
    let pack = open(&folder, "a.bxp");
    assert_eq!(pack.skeleton().scalar_joints(), [2, 2]);
    assert_scalars(
        &pack,
        &[Layer::new(&pack.clip("talk").unwrap(), 0.0)],
        &[("eyes/close", 0.0), ("mouth/open", 0.4)],
    );
}

#[test]
fn an_additive_clip_adds_nothing_to_a_track_that_it_leaves_at_rest() {
    let folder = faces();
    folder.write("a.toml", "[talk]\nadditive = \"relative\"");
    let shared = "--skeleton in/wave.fbx --base in/wave.fbx --base-sample 0";
    folder.run(0, &format!("pack in -o a.bxp --settings a.toml {shared}"));
    folder.run(0, &format!("verify a.bxp in {shared}"));
    let pack = open(&folder, "a.bxp");
    let [blink, talk] = ["blink", "talk"].map(|name| pack.clip(name).unwrap());
    let layers = [
        Layer::new(&blink, 0.0),
        Layer::new(&talk, 0.0).with_mode(LayerMode::Additive),
    ];
    assert_scalars(
        &pack,
        &layers,
        &[
            ("eyes/close", 1.0),
            ("mouth/open", 0.4),
            ("brow/raise", 0.5),
        ],
    );
    folder.run(
        0,
        &format!("export a.bxp --animation talk --source in/talk.fbx {shared}"),
    );
    assert_eq!(folder.load("a.glb", 1.0).scalars[..3], [0.0, 0.4, 0.5]);
}

#[test]
fn takes_that_differ_by_a_camera_a_wrapper_or_a_prop_make_one_pack() {
    let folder = Folder::new();
    let mut shot = gait(Y_UP, 100.0);
    let camera = shot.null("camera", 0, &[]);
    shot.keys(camera, SLIDE, LINEAR, &[(0.0, [0.0; 3]), (1.0, [9.0; 3])]);
    folder.write("in/a.fbx", gait(Y_UP, 100.0).text());
    folder.write("in/b.fbx", shot.text());
    let nodes = json!([
        {"name": "mixamorig_LeftFoot", "translation": [0, -45, 0]},
        {"name": "mixamorig_LeftLeg", "translation": [0, -45, 0], "children": [0]},
        {"name": "mixamorig_Hips", "translation": [0, 90, 0], "children": [1]},
        {"name": "Armature", "scale": [0.01, 0.01, 0.01], "children": [2]},
    ]);
    folder.write(
        "in/c.gltf",
        gltf(nodes, "rotation", &[0.0], &[0.0, 0.0, 0.0, 1.0]),
    );
    folder.run(0, "pack in -o a.bxp --strict");
    folder.run(0, "verify a.bxp in --strict").says("3 clips");
    let joints = [
        "mixamorig:Hips",
        "mixamorig:LeftLeg",
        "mixamorig:LeftFoot",
        "camera",
    ];
    assert!(
        open(&folder, "a.bxp")
            .skeleton()
            .joint_names()
            .unwrap()
            .eq(joints)
    );

    folder
        .run(0, "pack in -o b.bxp --keep-joints *Leg --keep-joints tail")
        .complains("\"tail\"");
    assert!(
        open(&folder, "b.bxp")
            .skeleton()
            .joint_names()
            .unwrap()
            .eq(joints[..2].iter().copied())
    );
    folder.run(0, "verify b.bxp in --keep-joints *Leg --strict");
    folder.run(
        0,
        "compress in/b.fbx -o b.bxb --keep-carrying-joints --strict",
    );
    assert_eq!(folder.clip("b.bxb").info().joint_count, 3);
}

#[test]
fn two_creatures_are_refused_even_if_a_third_file_fits_both() {
    let folder = Folder::new();
    folder.write("a.fbx", model(45.0).text());
    for extra in ["Tail", "Wing"] {
        let mut file = gait(Y_UP, 100.0);
        file.bone(extra, 1, &[]);
        folder.write(&format!("{extra}.fbx"), file.text());
    }
    folder.run(0, "pack a.fbx Tail.fbx -o a.bxp --strict");
    let output = folder.run(1, "pack a.fbx Tail.fbx Wing.fbx -o a.bxp");
    output
        .complains("Wing.fbx: it is on a different skeleton from a.fbx, which lacks its \"Wing\"");
}

#[test]
#[ignore = "needs BOXBONE_STUDIO"]
fn a_studios_files_pack_with_no_options_and_few_warnings() {
    let studio = env::var("BOXBONE_STUDIO").expect("BOXBONE_STUDIO is not set");
    let folder = Folder::new();
    for take in ["skeleton", "walk", "jog", "run", "crossarms", "crackhead"] {
        let name = format!("pab_{take}.fbx");
        let bytes = std::fs::read(Path::new(&studio).join(&name)).unwrap();
        folder.write(&format!("pab/{name}"), bytes);
    }
    for (option, joints) in [("", 153), (" --keep-carrying-joints", 54)] {
        let output = folder.run(0, &format!("pack pab -o a.bxp{option}"));
        assert!(output.err.lines().count() <= 2, "{}", output.err);
        assert_eq!(open(&folder, "a.bxp").skeleton().joint_count(), joints);
        folder.run(0, &format!("verify a.bxp pab{option}"));
    }
}
