//! Limits hold for a whole file, although its animations are made one by one.

use crate::support::*;
use serde_json::{Value, json};

/// 500 animations of 20 joints.
fn crowded(times: &[f32], values: &[f32]) -> String {
    let one = gltf(vec![json!({}); 20].into(), "translation", times, values);
    let mut json: Value = serde_json::from_str(&one).unwrap();
    json["skins"] = json!([{"joints": Vec::from_iter(0..20)}]);
    json["animations"] = vec![json["animations"][0].clone(); 500].into();
    json.to_string()
}

#[test]
fn a_small_file_that_asks_for_hours_of_work_is_refused() {
    let folder = Folder::new();
    folder.write("long.gltf", crowded(&[0.0, 30_000.0], &[0.0; 6]));
    for line in ["compress long.gltf -o out", "pack long.gltf -o out/a.bxp"] {
        let output = folder.run(1, line);
        output
            .complains("long.gltf: 360")
            .complains("are over the limit of 1073741824");
        assert!(!folder.path("out").exists());
    }
    folder
        .run(0, "compress long.gltf -o out --trim ..1")
        .says("500 clips");
}

#[test]
#[cfg(feature = "fbx")]
fn so_is_one_with_hundreds_of_layers_over_a_long_take() {
    use crate::fbx_writer::{Fbx, LINEAR, TURN};
    let (folder, mut file) = (Folder::new(), Fbx::new(1.0, 30.0));
    let bone = file.bone("hips", 0, &[]);
    file.take("t", 0.0, 30_000.0);
    for _ in 0..500 {
        file.keys(bone, TURN, LINEAR, &[(0.0, [0.0; 3]), (1.0, [0.1; 3])]);
        file.layer(&[]);
    }
    folder.write("layers.fbx", file.text());
    let output = folder.run(1, "compress layers.fbx");
    output.complains("are over the limit of 67108864");
    folder.run(0, "compress layers.fbx --trim ..2");
}

#[test]
fn so_is_one_whose_rates_must_all_be_raised_and_it_writes_nothing() {
    let folder = Folder::new();
    let times = Vec::from_iter((0..=60).map(|second| second as f32));
    let key = |at: usize| [0.0, 0.0, 0.0, (at % 2 * 50) as f32, 0.0, 0.0, 0.0, 0.0, 0.0];
    let values = Vec::from_iter((0..=60).flat_map(key));
    folder.write("wild.gltf", crowded(&times, &values));
    let json = folder.run(1, "compress wild.gltf -o out --json").json();
    assert_eq!(json["errors"].as_array().unwrap().len(), 1);
    assert!(
        json["errors"]
            .to_string()
            .contains("over the limit of 1073741824")
    );
    assert!(!folder.path("out").exists());
}
