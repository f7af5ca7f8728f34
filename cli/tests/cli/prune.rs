//! `compress --prune`.

use crate::support::*;
use serde_json::json;
use std::fs;

const PRUNE: &str = "compress art -o out --prune";

fn built() -> Folder {
    let folder = Folder::new();
    folder.write("art/hero/moves.gltf", waves(&["idle", "run"]));
    folder.write("art/sway.bvh", sway(5.0));
    folder.run(0, "compress art -o out");
    folder
}

#[test]
fn the_clips_of_a_source_that_has_gone_are_removed_and_nothing_else() {
    let folder = built();
    folder.write("out/hero/notes.txt", "ours");
    folder.write("out/hero/copy.bxb", folder.read("out/hero/moves@run.bxb"));
    folder.write("out/hero/moves@idle.bxb", "edited");
    fs::remove_dir_all(folder.path("art/hero")).unwrap();
    folder.run(0, "compress art -o out");
    assert_eq!(folder.list("out").len(), 5);

    let output = folder.run(0, &format!("{PRUNE} --json"));
    output.complains("moves@idle.bxb: it has changed since it was made");
    let removed = output.json()["removed"].to_string().replace("\\\\", "/");
    assert_eq!(removed, json!(["out/hero/moves@run.bxb"]).to_string());
    let left = [
        "hero/copy.bxb",
        "hero/moves@idle.bxb",
        "hero/notes.txt",
        "sway.bxb",
    ];
    assert_eq!(folder.list("out"), left);
    assert_eq!(folder.run(0, PRUNE).err, "");
}

#[test]
fn so_is_the_clip_of_an_animation_that_has_gone_or_has_another_name() {
    let folder = built();
    folder.write("art/hero/moves.gltf", waves(&["idle", "sprint"]));
    folder.run(0, "compress art -o out");
    folder.run(0, PRUNE).says("moves@run.bxb\n");
    // This takes the stem, so the other's clips are numbered.
    folder.write("art/hero/moves.bvh", sway(5.0));
    folder.run(0, PRUNE);
    let hero = ["moves.bxb", "moves~2@idle.bxb", "moves~2@sprint.bxb"];
    assert_eq!(folder.list("out/hero"), hero);
    folder.write("art/hero/moves.gltf", PROP);
    folder.run(0, PRUNE);
    assert_eq!(folder.list("out/hero"), ["moves.bxb"]);
}

#[test]
fn clips_whose_source_is_still_there_are_kept() {
    let folder = built();
    folder.run(0, "compress wave.gltf -o out");
    folder.run(0, "compress art/sway.bvh -o out/named.bxb");
    let all = folder.list("out");
    folder.run(0, PRUNE);
    folder.run(0, "compress art/sway.bvh -o out --prune");
    folder.run(1, &format!("{PRUNE} --animation idle"));
    folder.write("art/hero/moves.gltf", "damaged");
    folder.run(1, PRUNE);
    assert_eq!(folder.list("out"), all);

    let mut elsewhere = boxbone();
    elsewhere.args(["compress", "sway.bvh", "-o", "../out", "--prune"]);
    let output = elsewhere.current_dir(folder.path("art")).output().unwrap();
    assert!(output.status.success());
    fs::rename(folder.path("out"), folder.path("art/hero/out")).unwrap();
    folder.run(0, "compress art/sway.bvh -o art/hero/out --prune");
    assert_eq!(folder.list("art/hero/out"), all);
}

#[test]
fn a_folder_that_is_missing_or_renamed_removes_nothing() {
    let folder = built();
    let all = folder.list("out");
    fs::rename(folder.path("art"), folder.path("moved")).unwrap();
    folder.run(1, PRUNE).complains("art: cannot be read");
    folder.run(1, "compress moved -o out --prune --animation idle");
    assert_eq!(folder.list("out"), all);
    let output = folder.run(2, "compress sway.bvh -o out/a.bxb --prune");
    output.complains("needs a folder");
}

#[test]
fn a_record_cannot_name_a_file_outside_its_folder() {
    let folder = built();
    folder.write("x.bxb", folder.read("out/sway.bxb"));
    let [own, outside] = ["sway.bxb", "../x.bxb"]
        .map(|name| serde_json::to_string(std::ffi::OsStr::new(name)).unwrap());
    let mut has_edited = false;
    for record in fs::read_dir(folder.path("out/.boxbone")).unwrap() {
        let path = record.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        has_edited |= text.contains(&own);
        fs::write(path, text.replace(&own, &outside)).unwrap();
    }
    fs::remove_file(folder.path("art/sway.bvh")).unwrap();
    folder.run(0, PRUNE);
    assert!(has_edited && folder.path("x.bxb").exists());
}
