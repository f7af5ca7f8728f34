//! Choosing sources and animations, one skeleton, trimming and loops.

use crate::support::*;

#[test]
#[cfg(feature = "fbx")]
fn a_folder_search_takes_every_format_and_passes_over_a_model_with_a_word() {
    let folder = Folder::new();
    folder.fetch("wave.fbx");
    folder.write("in/a.FBX", folder.read("wave.fbx"));
    folder.write("in/a.gltf", WAVE);
    folder.write("in/b.vrma", WAVE);
    folder.write("in/model.vrm", r#"{"asset": {"version": "2.0"}}"#);
    let output = folder.run(0, "compress in in/b.vrma -o out");
    output
        .complains("model.vrm: it holds no animation")
        .complains("b.vrma: it is named more than once");
    let clips = ["a@Breathe.bxb", "a@Wave.bxb", "a~2@Wave.bxb", "b@Wave.bxb"];
    assert_eq!(folder.list("out"), clips);
    folder.run(0, "verify out in").says("4 clips");
    folder.run(1, "compress in/model.vrm");

    let clip = folder.first("compress wave.fbx --unit m");
    assert!(clip["meters_per_unit"] == 0.0254 && clip["sample_rate"] == 24.0);
    assert!((clip["precision"].as_f64().unwrap() - 0.1 / 25.4).abs() < 1e-9);
}

#[test]
fn a_file_that_is_named_and_not_used_gets_a_word() {
    let folder = Folder::new();
    folder.run(0, "compress sway.bvh");
    for (line, word) in [
        (
            "verify sway.bxb sway.bvh --base wave.gltf",
            "wave.gltf: the base is not used",
        ),
        (
            "export sway.bxb -o a.glb --source sway.bvh",
            "sway.bvh: the source is not used",
        ),
        (
            "export sway.bxb -o a.glb --skeleton sway.bvh",
            "only used with --source",
        ),
    ] {
        folder.run(0, line).complains(word);
    }
}

#[test]
fn a_pattern_chooses_animations_unless_it_is_a_name() {
    let folder = Folder::new();
    folder.write("a.gltf", waves(&["Walk", "WalkFast", "Run", "R*"]));
    folder.run(0, "compress a.gltf -o out --animation Walk* --animation R*");
    assert_eq!(
        folder.list("out"),
        ["a@R_.bxb", "a@Walk.bxb", "a@WalkFast.bxb"]
    );
}

#[test]
fn a_skeleton_gives_every_clip_its_joints_and_its_unit() {
    let folder = Folder::new();
    let output = folder.run(0, "compress sway.bvh wave.gltf --skeleton wave.gltf -o out");
    output
        .complains("stay at rest: ")
        .complains("are left out: \"Spine\", \"Head\"");
    let [sway, wave] = ["sway", "wave@Wave"].map(|name| folder.clip(&format!("out/{name}.bxb")));
    assert!(sway.joint_names().unwrap().eq(wave.joint_names().unwrap()));
    assert!(sway.parents().unwrap().eq(wave.parents().unwrap()));
    assert_eq!(sway.info().meters_per_unit, Some(1.0));

    folder
        .run(0, "verify out . --skeleton wave.gltf")
        .says("2 clips");
    folder.run(1, "verify out/sway.bxb sway.bvh");
    folder
        .run(1, "compress sway.bvh --skeleton absent.fbx")
        .complains("the skeleton: absent.fbx");
}

#[test]
fn a_trimmed_clip_holds_its_range_and_verifies_with_it() {
    let folder = Folder::new();
    let made = folder.first("compress sway.bvh --trim 0.5..1");
    assert_eq!(made["sample_count"], 16);
    assert!((decode(&folder.clip("sway.bxb"))[0].translation[0] - 45.0).abs() <= 0.01);
    folder.run(0, "verify sway.bxb sway.bvh --trim 0.5..1 --strict");
    folder
        .run(1, "verify sway.bxb sway.bvh")
        .complains("needs the same --trim");
    assert_eq!(
        folder.first("compress sway.bvh --trim first-key")["sample_count"],
        40
    );
    folder
        .run(1, "compress sway.bvh --trim 9..")
        .complains("it ends at 1.3 s");
    for range in ["1", "2..1", "1...5", "0,5..1"] {
        folder.run(2, &format!("compress sway.bvh --trim {range}"));
    }
}

#[test]
fn a_repeated_end_is_dropped_and_what_that_costs_is_measured() {
    let folder = Folder::new();
    let line = "compress loop.bvh --looping wrap";
    let dropping = format!("{line} --drop-repeated-end");
    folder.write("loop.bvh", sliding(&[0.0, 10.0, 20.0, 10.0, 0.0]));
    assert_eq!(folder.run(0, &dropping).err, "");
    assert_eq!(folder.run(0, line).err, "");
    assert_eq!(
        folder.first("verify loop.bxb loop.bvh --strict")["sample_count"],
        4
    );

    folder.write("loop.bvh", sliding(&[0.0, 10.0, 20.0, 10.0, 0.5]));
    folder
        .run(0, line)
        .complains("is 5.0")
        .complains("not quite the first");
    folder
        .run(0, "compress sway.bvh --looping wrap")
        .complains("the root \"Hips\" travels");
    folder.run(2, "compress loop.bvh --drop-repeated-end");
}
