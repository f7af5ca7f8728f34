//! `boxbone verify`.

use crate::support::*;

#[test]
fn it_takes_the_rate_and_the_unit_from_the_clip() {
    let folder = Folder::new();
    let made = folder.first("compress sway.bvh --rate 45 --unit 1.1cm");
    assert_eq!(made["sample_count"], 59);
    assert_eq!(
        folder.first("verify sway.bxb sway.bvh")["max_error"],
        made["max_error"]
    );
}

#[test]
fn a_changed_source_fails_and_the_place_is_named() {
    let folder = Folder::new();
    folder.run(0, "compress sway.bvh");
    folder.write("sway.bvh", sway(25.0).replace("\n21 ", "\n21.5 "));
    let output = folder.run(1, "verify sway.bxb sway.bvh");
    output
        .says("1 OUTSIDE the bound")
        .says(", 0.2333 s")
        .complains("sway.bxb: it differs from sway.bvh");
    let clip = &folder.run(1, "verify sway.bxb sway.bvh --json").json()["clips"][0];
    assert_eq!(clip["within_precision"], false);
    assert!((clip["max_error"].as_f64().unwrap() - 0.5).abs() <= 0.01);
}

#[test]
fn a_changed_morph_weight_fails() {
    let folder = Folder::new();
    folder.run(0, "compress wave.gltf -o a.bxb");
    folder.write(
        "wave.gltf",
        WAVE.replace(
            "\"output\": 4",
            "\"output\": 4, \"interpolation\": \"STEP\"",
        ),
    );
    folder.run(1, "verify a.bxb wave.gltf").says("OUTSIDE");
}

#[test]
fn the_animation_is_found_by_its_name_or_else_by_its_fit() {
    let folder = Folder::new();
    folder.write("many.gltf", waves(&["a", "b", "c"]));
    folder.run(0, "compress many.gltf -o named.bxb --animation b");
    folder.run(0, "compress many.gltf -o bare.bxb --animation b --no-names");
    assert_eq!(folder.first("verify bare.bxb many.gltf")["animation"], "b");
    folder
        .run(1, "verify bare.bxb many.gltf --animation a")
        .says("OUTSIDE");
    folder
        .run(1, "verify bare.bxb many.gltf --animation z")
        .complains("has no animation \"z\"");
    folder.write("many.gltf", waves(&["b", "a", "c"]));
    folder.run(1, "verify named.bxb many.gltf").says("OUTSIDE");
}

#[test]
fn another_source_is_told_apart() {
    let folder = Folder::new();
    folder.run(0, "compress sway.bvh");
    folder
        .run(1, "verify sway.bxb wave.gltf")
        .complains("it has 31 samples, but the clip has 40");
    folder.run(0, "compress sway.bvh --trim ..1 -o short.bxb");
    folder
        .run(1, "verify short.bxb wave.gltf")
        .complains("it has 2 scalar tracks, but the clip has 0");
    folder.write(
        "flat.bvh",
        sway(25.0)
            .replace("JOINT Head", "} JOINT Head")
            .replace("} } }", "} }"),
    );
    folder
        .run(1, "verify sway.bxb flat.bvh")
        .complains("other parents");
    folder.write("in/other.bvh", sway(25.0));
    folder
        .run(1, "verify sway.bxb in")
        .complains("no file in in is its source");
}

#[test]
fn a_fast_clip_is_verified_although_its_rate_would_not_suit_a_long_neighbour() {
    let folder = Folder::new();
    // The first animation keeps its second, and the other is stretched to twenty minutes.
    let mut json: serde_json::Value = serde_json::from_str(&waves(&["short", "long"])).unwrap();
    let long = serde_json::json!({"buffer": 1, "byteLength": 12});
    let times = serde_json::json!({
        "bufferView": json["bufferViews"].as_array().unwrap().len(),
        "componentType": 5126, "count": 3, "type": "SCALAR",
    });
    for sampler in 0..4 {
        json["animations"][1]["samplers"][sampler]["input"] =
            json["accessors"].as_array().unwrap().len().into();
    }
    let buffer = serde_json::json!({"uri": "times.bin", "byteLength": 12});
    for (list, entry) in [
        ("buffers", buffer),
        ("bufferViews", long),
        ("accessors", times),
    ] {
        json[list].as_array_mut().unwrap().push(entry);
    }
    folder.write(
        "times.bin",
        [0.0f32, 600.0, 1200.0].map(f32::to_le_bytes).concat(),
    );
    folder.write("two.gltf", json.to_string());
    folder
        .run(1, "compress two.gltf --rate 1000")
        .complains("samples are over the limit");
    assert_eq!(
        folder.first("verify two@short.bxb two.gltf")["sample_count"],
        1001
    );
}

#[test]
fn a_clip_in_a_subfolder_finds_its_own_source_however_it_is_named() {
    let folder = Folder::new();
    folder.write("in/walk.bvh", sway(1.0));
    folder.write("in/hero/walk.bvh", sway(2.0));
    folder.write("in/orc/run.bvh", sway(3.0));
    folder.run(0, "compress in -o out");
    folder.write("moved/run.bxb", folder.read("out/orc/run.bxb"));
    for (clip, source) in [
        ("out/walk.bxb", "in/walk.bvh"),
        ("out/hero/walk.bxb", "in/hero/walk.bvh"),
        ("out/hero", "in/hero/walk.bvh"),
        ("moved/run.bxb", "in/orc/run.bvh"),
    ] {
        let found = folder.first(&format!("verify {clip} in"));
        assert_eq!(found["source"].as_str().unwrap().replace('\\', "/"), source);
    }
}
