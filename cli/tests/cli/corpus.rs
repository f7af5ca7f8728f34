//! Real files through the whole tool, from the folders that `BOXBONE_CORPUS` and `BOXBONE_STUDIO` name.

use crate::support::*;
use boxbone::import;
use std::{env, path};

fn named_by(variable: &str) -> path::PathBuf {
    path::absolute(env::var_os(variable).expect(variable)).unwrap()
}

#[test]
#[ignore = "needs BOXBONE_CORPUS and BOXBONE_GLTF_VALIDATOR"]
fn real_clips_compress_verify_and_export_within_the_precision() {
    let corpus = named_by("BOXBONE_CORPUS");
    let folder = Folder::new();
    for (name, unit) in [
        ("mocap/daz_07_03.bvh", 0.01),
        ("game/quaternius_enemy_flying.glb", 1.0),
        ("conformance/interpolation_test.gltf", 1.0),
    ] {
        let path = corpus.join(name);
        let mut options = import::Options::default();
        options.length_scale = unit;
        let sources = import::load(&path, &options).unwrap();
        let path = path.to_str().unwrap();
        let made = folder.run_words(0, &["compress", path, "--json"]).json();
        let clips = Vec::from_iter(
            made["clips"]
                .as_array()
                .unwrap()
                .iter()
                .map(|clip| clip["clip"].as_str().unwrap()),
        );
        assert_eq!(clips.len(), sources.len());
        folder.run_words(0, &[&["verify"], &clips[..], &[path]].concat());
        for (clip, source) in clips.into_iter().zip(sources) {
            let exported = folder.run_words(0, &["export", clip]).out;
            let error = largest_error(&source, &folder.load(exported.trim(), 1.0).poses, 0.03);
            assert!(error <= 1e-4, "{clip}: {error} m");
        }
    }
    validate_exports(&folder.path(""));
}

#[test]
#[ignore = "needs BOXBONE_CORPUS"]
fn every_gltf_animation_is_within_the_precision_at_its_keys() {
    let (corpus, folder) = (named_by("BOXBONE_CORPUS"), Folder::new());
    let [game, conformance] = ["game", "conformance"].map(|set| corpus.join(set));
    let words = [
        "compress",
        game.to_str().unwrap(),
        conformance.to_str().unwrap(),
        "--json",
    ];
    let json = folder.run_words(0, &words).json();
    let clips = json["clips"].as_array().unwrap();
    assert!(clips.len() > 200);
    for clip in clips {
        assert!(
            clip["max_error_at_keys"].as_f64().unwrap() <= 0.11e-3,
            "{clip}"
        );
        assert_eq!(clip["keys_within_precision"], true, "{clip}");
    }
}

#[test]
#[ignore = "needs BOXBONE_CORPUS"]
fn game_clips_keep_the_promise_on_their_meshes_within_a_budget() {
    let game = named_by("BOXBONE_CORPUS").join("game");
    let (game, folder) = (game.to_str().unwrap(), Folder::new());
    folder.run_words(0, &["compress", game, "-o", "all"]);
    let json = folder
        .run_words(0, &["verify", "all", game, "--json"])
        .json();
    let clips = json["clips"].as_array().unwrap();
    assert!(
        clips
            .iter()
            .all(|it| it["covers_mesh"] == true && it["between"] == 1e-3)
    );
    // The Khronos fox is 150 m long.
    let usual = clips
        .iter()
        .filter(|it| !it["source"].as_str().unwrap().contains("khronos_fox"));
    let bytes = Vec::from_iter(usual.map(|clip| clip["bytes"].as_u64().unwrap()));
    assert!(bytes.len() == 178 && bytes.iter().sum::<u64>() <= 756_000);
}

#[test]
#[ignore = "needs BOXBONE_STUDIO"]
fn studios_files_compress_and_verify_and_three_gaits_share_a_skeleton() {
    let (studio, folder) = (named_by("BOXBONE_STUDIO"), Folder::new());
    let studio = studio.to_str().unwrap();
    folder.run_words(0, &["compress", studio, "-o", "all"]);
    folder
        .run_words(0, &["verify", "all", studio])
        .says("11 clips");

    let skeleton = format!("{studio}/pab_skeleton.fbx");
    let mut options = import::Options::default();
    options.skeleton_only = true;
    let wanted = import::load(&skeleton, &options).unwrap().remove(0);
    for gait in ["walk", "jog", "run"] {
        let source = format!("{studio}/pab_{gait}.fbx");
        folder.run_words(
            0,
            &["compress", &source, "--skeleton", &skeleton, "-o", "a.bxb"],
        );
        folder.run_words(0, &["verify", "a.bxb", &source, "--skeleton", &skeleton]);
        let clip = folder.clip("a.bxb");
        assert!(clip.joint_names().unwrap().eq(&wanted.joint_names));
        assert_eq!(Vec::from_iter(clip.parents().unwrap()), wanted.parents);
    }
}
