//! `boxbone pack`, and the other commands on its packs.

use crate::fbx_writer::{Fbx, LINEAR, SCALE, SLIDE, TURN};
use crate::support::*;
use boxbone::clip::{Additive, Looping, Pack};
use boxbone::import::{self, Animation};
use std::{env, path};

pub fn open(folder: &Folder, name: &str) -> Pack<'static> {
    Pack::open_copy(&folder.read(name), &Default::default()).unwrap()
}

fn names(folder: &Folder, name: &str) -> Vec<String> {
    open(folder, name).names().map(str::to_owned).collect()
}

fn load_all(folder: &Folder, name: &str) -> Vec<Animation> {
    import::load(folder.path(name), &Default::default()).unwrap()
}

/// Has `hero.gltf`, with three animations.
fn hero() -> Folder {
    let folder = Folder::new();
    folder.write("hero.gltf", waves(&["Walk_Loop", "Run_Loop", "Aim"]));
    folder
}

#[test]
fn a_pack_holds_the_skeleton_once_and_every_clip_within_the_precision() {
    let folder = hero();
    let made = folder.run(0, "pack hero.gltf -o hero.bxp --json").json();
    let (pack, sources) = (open(&folder, "hero.bxp"), load_all(&folder, "hero.gltf"));
    let (skeleton, first) = (pack.skeleton(), &sources[0]);
    assert_eq!(made["packs"][0]["bytes"], pack.bytes().len());
    assert_eq!(pack.meters_per_unit(), Some(1.0));
    assert!(skeleton.joint_names().unwrap().eq(&first.joint_names));
    assert_eq!(skeleton.parents(), first.parents);
    assert_eq!(skeleton.rest_pose(), first.rest_pose);
    assert_eq!(skeleton.skin_joints(), first.skins[0].joints);
    assert_eq!(skeleton.inverse_binds(), first.skins[0].inverse_binds);
    assert_eq!(names(&folder, "hero.bxp"), ["Walk_Loop", "Run_Loop", "Aim"]);
    for (index, source) in sources.iter().enumerate() {
        let clip = pack.clip(&source.name).unwrap();
        assert!(largest_error(source, &decode(&clip), 0.03) <= 1e-4);
        assert!(clip.info().needs_rest_pose && clip.joint_names().is_none());
        assert!(clip.scalar_names().unwrap().eq(&source.scalar_names));
        assert_eq!(made["clips"][index]["bytes"], clip.bytes().len());
    }
    folder.run(0, "pack hero.gltf -o again.bxp -j 1");
    assert_eq!(folder.read("again.bxp"), pack.bytes());
}

#[test]
fn a_helper_joint_that_one_source_needs_goes_into_the_pack() {
    let folder = Folder::new();
    for (name, stretch) in [("idle", 1.0), ("reach", 2.0)] {
        let (mut file, compensating) = (Fbx::new(1.0, 30.0), ("InheritType", &[2.0][..]));
        let upper = file.bone("upper", 0, &[compensating]);
        let bent = [
            compensating,
            (SLIDE, &[30.0, 0.0, 0.0]),
            (TURN, &[0.0, 0.0, 45.0]),
        ];
        let lower = file.bone("lower", upper, &bent);
        let body = file.prop("body", 0, &[], &[[9.0; 3]]);
        file.skin(body, &[(lower, glam::DMat4::IDENTITY.to_cols_array())]);
        file.take(name, 0.0, 1.0);
        file.keys(
            upper,
            SCALE,
            LINEAR,
            &[(0.0, [1.0; 3]), (1.0, [stretch, 1.0, 1.0])],
        );
        folder.write(&format!("{name}.fbx"), file.text());
    }
    for sources in ["idle.fbx reach.fbx", "reach.fbx idle.fbx"] {
        folder.run(0, &format!("pack {sources} -o a.bxp --strict"));
        folder.run(0, &format!("verify a.bxp {sources} --strict"));
        let pack = open(&folder, "a.bxp");
        let names = ["upper", "lower_ScaleCompensation", "lower"];
        assert!(pack.skeleton().joint_names().unwrap().eq(names));
        assert_eq!(pack.skeleton().skin_joints(), [2]);
    }
    folder
        .run(1, "pack idle.fbx reach.fbx -o a.bxp --skeleton idle.fbx")
        .complains("joint \"lower\" is ");
}

#[test]
fn the_high_effort_makes_clips_and_packs_smaller() {
    let folder = Folder::new();
    for (command, ending) in [("compress", "bxb"), ("pack", "bxp")] {
        let [normal, high] = ["normal", "high"].map(|effort| {
            let file = format!("{effort}.{ending}");
            folder.run(
                0,
                &format!("{command} sway.bvh --effort {effort} -o {file}"),
            );
            folder.run(0, &format!("verify {file} sway.bvh"));
            folder.read(&file).len()
        });
        assert!(high < normal, "{high} against {normal}");
    }
}

#[test]
fn a_joint_that_forces_tracks_into_full_gets_a_warning() {
    let folder = Folder::new();
    folder.write("far.bvh", sliding(&[0.0, 1.0, 1e6, 3.0]));
    let output = folder.run(0, "compress far.bvh");
    output
        .complains("joint 0 at sample 2")
        .complains("\"Hips\"");
}

#[test]
fn a_settings_file_gives_options_by_name_and_the_last_match_counts() {
    let folder = hero();
    let settings = "\u{feff}[\"*_Loop\"]\r\nlooping = \"wrap\"\r\nprecision = \"1mm\"\r\n\
         [\"Run*\"]\nprecision = \"2mm\"\nscalar_precision = 0.01\n\
         joint-precision = { Hips = \"0.5mm\" }\n\
         [\"*\"]\nfast-decode = false\n[Aim]\nadditive = \"relative\"\n\
         [Swim]\nshell = \"1m\"\n[\"A*\"]\njoint-shell = [\"Tail=1m\"]\n";
    folder.write("hero.toml", settings);
    let line = "pack hero.gltf -o hero.bxp --settings hero.toml --shell 5cm --fast-decode";
    let output = folder.run(0, line);
    output.complains("no clip matches \"Swim\"");
    output.complains("no joint matches \"Tail\"");
    let pack = open(&folder, "hero.bxp");
    let [walk, run, aim] = [0, 1, 2].map(|index| pack.clip_at(index).unwrap());
    let facts = [&walk, &run, &aim].map(|clip| clip.info());
    assert_eq!(
        facts.map(|info| (info.looping, info.precision, info.additive)),
        [
            (Looping::Wrap, 1e-3, None),
            (Looping::Wrap, 5e-4, None),
            (Looping::Clamp, 1e-4, Some(Additive::Relative))
        ]
    );
    assert!(facts.iter().all(|info| info.shell_distance == 0.05));
    assert!(
        run.joint_tolerances()
            .any(|(precision, _)| precision == 2e-3)
    );
    assert!(run.scalar_precisions().eq([0.01; 2]));
    folder.run(0, "verify hero.bxp hero.gltf").says("3 clips");

    folder
        .run(0, "export hero.bxp")
        .complains("\"Aim\" is left out");
    folder.run(1, "export hero.bxp --animation Aim -o aim.glb");
    folder.run(
        0,
        "export hero.bxp --animation Aim -o aim.glb --source hero.gltf",
    );
    let source = &load_all(&folder, "hero.gltf")[2];
    assert!(largest_error(source, &folder.load("aim.glb", 1.0).poses, 0.05) <= 1.05e-4);
}

#[test]
fn a_fault_in_the_settings_says_where_it_is_and_writes_nothing() {
    let folder = hero();
    for (settings, words) in [
        ("[Aim]\n\nprecision = 1mm", "bad.toml: line 3"),
        ("precision = \"1mm\"", "must come under a pattern"),
        ("[Aim]\nprecision = 0.1", "needs one of the units"),
        (
            "[Aim]\nprecison = \"1mm\"",
            "[\"Aim\"] precison: this is not",
        ),
        ("[Aim]\nlooping = \"yes\"", "clamp, wrap"),
        (
            "[Aim]\ndrop-repeated-end = true",
            "clip \"Aim\": --drop-repeated-end",
        ),
    ] {
        folder.write("bad.toml", settings);
        let output = folder.run(1, "pack hero.gltf -o hero.bxp --settings bad.toml");
        output.complains(words);
        assert!(!folder.path("hero.bxp").exists());
    }
}

#[test]
fn clips_on_different_skeletons_are_named_until_they_are_mapped() {
    let folder = Folder::new();
    folder.write("odd.bvh", sway(10.0).replace("Head", "Neck"));
    folder.write("hero.bxp", "an older pack");
    let output = folder.run(1, "pack sway.bvh odd.bvh -o hero.bxp");
    output
        .complains("odd.bvh: it is on a different skeleton from sway.bvh, which lacks its \"Neck\"")
        .complains("--skeleton");
    folder.run(1, "pack sway.bvh missing.bvh -o hero.bxp");
    folder.run(
        1,
        "pack sway.bvh odd.bvh -o hero.bxp --skeleton sway.bvh --strict",
    );
    folder.run(2, "pack sway.bvh -o sway.bvh");
    assert_eq!(folder.read("hero.bxp"), b"an older pack");
    folder.run(0, "pack sway.bvh odd.bvh -o hero.bxp --skeleton sway.bvh");
    folder
        .run(0, "verify hero.bxp sway.bvh odd.bvh")
        .says("2 clips");
}

#[test]
fn sources_may_differ_in_their_rest_poses() {
    let folder = Folder::new();
    folder.write("tall.bvh", sway(10.0).replace("0 90 0", "0 99 0"));
    folder.run(0, "pack sway.bvh tall.bvh -o hero.bxp");
    let pack = open(&folder, "hero.bxp");
    let poses = decode(&pack.clip("tall").unwrap());
    assert!(largest_error(&folder.load("tall.bvh", 1.0), &poses, 3.0) <= 0.01);
    folder.run(0, "verify hero.bxp tall.bvh sway.bvh");
}

#[test]
fn names_that_are_empty_or_shared_come_from_the_files() {
    let folder = Folder::new();
    folder.write("in/idle.gltf", waves(&["Take 001"]));
    folder.write("in/jump.gltf", waves(&["Take 001"]));
    folder.write("in/more.gltf", waves(&["", "idle", "x.y", "x.y"]));
    folder.run(0, "pack in -o hero.bxp");
    let expected = ["idle", "jump", "more@0", "idle~2", "more@x.y", "more@x.y~2"];
    assert_eq!(names(&folder, "hero.bxp"), expected);
    folder.run(0, "verify hero.bxp in").says("6 clips");
}

#[test]
fn every_skin_is_kept_and_the_one_to_evaluate_can_be_chosen() {
    let folder = Folder::new();
    let skins = r#"{"joints": [2, 0]}, {"name": "cape", "joints": [0]}"#;
    folder.write("two.gltf", WAVE.replace(r#"{"joints": [2, 0]}"#, skins));
    folder.run(0, "pack two.gltf -o a.bxp --strict");
    let all = open(&folder, "a.bxp")
        .skeleton()
        .for_skins(&[0, 1])
        .unwrap();
    assert_eq!(all.skin_joints(), [1, 2, 2]);
    folder.run(0, "pack two.gltf -o b.bxp --skin cape");
    let counts = ["a.bxp", "b.bxp"].map(|name| open(&folder, name).skeleton().skin_joints().len());
    assert_eq!(counts, [2, 1]);
    folder
        .run(1, "pack two.gltf -o c.bxp --skin hat")
        .complains("\"cape\"");
}

#[test]
fn verify_fails_on_a_changed_source_a_missing_one_and_a_damaged_clip() {
    let folder = Folder::new();
    folder.write("in/walk.bvh", sway(10.0));
    folder.write("in/run.bvh", sway(20.0));
    folder.run(0, "pack in -o out/hero.bxp --no-names");
    folder.run(0, "verify out in").says("2 clips");
    let output = folder.run(1, "verify out/hero.bxp in/run.bvh");
    output.complains("hero.bxp/walk: none of the sources");
    folder.run(0, "verify out/hero.bxp in/run.bvh --animation r*");

    let mut bytes = folder.read("out/hero.bxp");
    *bytes.last_mut().unwrap() ^= 1;
    folder.write("bad.bxp", bytes);
    for line in ["verify bad.bxp in", "inspect bad.bxp"] {
        folder.run(1, line).complains("clip \"walk\"").says("run");
    }
    folder.write("in/run.bvh", sway(20.1));
    let output = folder.run(1, "verify out/hero.bxp in");
    output.complains("hero.bxp/run: it differs");
}

#[test]
fn inspect_lists_the_clips_and_accounts_for_every_byte() {
    let folder = hero();
    folder.run(0, "pack hero.gltf -o hero.bxp");
    let (pack, text) = (open(&folder, "hero.bxp"), folder.run(0, "inspect hero.bxp"));
    text.says("Run_Loop").says("skeleton and list of clips");
    let total = text.out.lines().find(|line| line.starts_with("total"));
    assert!(
        total
            .unwrap()
            .replace(',', "")
            .contains(&pack.bytes().len().to_string())
    );
    folder.run(0, "inspect hero.bxp --tracks").says("Épaule");
    let json = folder.run(0, "inspect . --json").json();
    assert_eq!(json["packs"][0]["names"][2], "Aim");
    assert_eq!(json["clips"][2]["name"], "Aim");
    assert_eq!(
        json["clips"][2]["bytes"],
        pack.clip_at(2).unwrap().bytes().len()
    );
    assert_eq!(json["clips"][2]["joints"][0]["name"], "Rig");
}

/// Every animation of `exported` is within the precision of its source.
fn assert_exported(folder: &Folder, exported: &str, sources: &[Animation]) {
    let animations = load_all(folder, exported);
    assert_eq!(animations.len(), sources.len());
    for (animation, source) in animations.iter().zip(sources) {
        assert_eq!(
            (&animation.name, &animation.scalar_names),
            (&source.name, &source.scalar_names)
        );
        assert!(largest_error(source, &animation.poses, 0.03) <= 1.01e-4);
    }
}

pub fn export_and_import_a_pack() -> Folder {
    let folder = hero();
    folder.run(0, "pack hero.gltf -o hero.bxp");
    folder.run(0, "export hero.bxp");
    folder.run(0, "export hero.bxp --animation *_Loop -o loops.glb");
    let sources = load_all(&folder, "hero.gltf");
    assert_exported(&folder, "hero.glb", &sources);
    assert_exported(&folder, "loops.glb", &sources[..2]);
    folder
}

#[test]
fn export_writes_the_clips_as_the_animations_of_one_skeleton() {
    let folder = export_and_import_a_pack();
    let output = folder.run(1, "export hero.bxp --animation Swim -o swim.glb");
    output.complains("no clip \"Swim\"");
}

#[test]
#[ignore = "needs BOXBONE_CORPUS"]
fn real_characters_are_much_smaller_as_packs() {
    let corpus = env::var_os("BOXBONE_CORPUS").expect("BOXBONE_CORPUS is not set");
    let (games, folder) = (path::absolute(corpus).unwrap().join("game"), Folder::new());
    // The bytes are those of version 1.0's clip files, which had a shell of 3 cm and no mesh.
    for (name, bytes, share) in [
        ("kaykit_knight.glb", 257_886.0, 0.75),
        ("AnimationLibrary_Godot_Standard.gltf", 178_859.0, 0.68),
    ] {
        let source = games.join(name);
        let source = source.to_str().unwrap();
        folder.run_words(
            0,
            &[
                "pack", source, "--effort", "high", "--shell", "3cm", "-o", "a.bxp",
            ],
        );
        let size = folder.read("a.bxp").len();
        assert!(size as f64 <= share * bytes, "{name}: {size}");
        folder.run_words(0, &["pack", source, "--effort", "high", "-o", "a.bxp"]);
        folder.run_words(0, &["verify", "a.bxp", source]);
        folder.run(0, "export a.bxp -o a.glb");
        assert_exported(&folder, "a.glb", &load_all(&folder, source));
    }
}
