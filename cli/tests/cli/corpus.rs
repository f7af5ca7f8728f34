//! Real files through the whole tool, from the folder that `BOXBONE_CORPUS` names.

use crate::support::*;
use boxbone::import;
use std::{env, path};

#[test]
fn real_clips_compress_verify_and_export_within_the_precision() {
    let Some(corpus) = env::var_os("BOXBONE_CORPUS") else {
        return eprintln!("skipped: BOXBONE_CORPUS is not set");
    };
    let corpus = path::absolute(corpus).unwrap();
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
