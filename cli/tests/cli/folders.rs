//! Whole folders of art: props among the animations, settings for some clips, and missing clips.

use crate::support::*;
use boxbone::clip::Looping;
use std::fs;

fn art() -> Folder {
    let folder = Folder::new();
    folder.write("art/hero/Walker.gltf", waves(&["idle", "Walk"]));
    folder.write("art/orc/jump.gltf", waves(&["mixamo.com"]));
    folder.write("art/orc/moves.gltf", waves(&["idle", "wait"]));
    folder.write("art/rock.gltf", PROP);
    folder.write("art/sway.bvh", sway(5.0));
    folder
}

#[test]
fn a_prop_that_a_search_finds_is_only_a_warning() {
    let folder = art();
    for line in ["compress art -o clips", "verify clips art"] {
        let json = folder.run(0, &format!("{line} --json")).json();
        assert_eq!(json["clips"].as_array().unwrap().len(), 6);
        let warning = json["warnings"].to_string();
        assert!(
            warning.contains("rock.gltf: it holds no animation"),
            "{warning}"
        );
    }
    folder
        .run(1, "compress art/rock.gltf")
        .complains("holds no animation");
}

#[test]
fn verify_misses_no_clip() {
    let folder = art();
    folder.run(0, "compress art -o clips");
    fs::remove_file(folder.path("clips/orc/moves@wait.bxb")).unwrap();
    let output = folder.run(1, "verify clips art");
    output.complains("moves.gltf: animation 1 \"wait\" has no clip");
    folder.run(1, "verify clips/orc art");
    folder.run(1, "verify clips/orc art/orc");
    folder.run(1, "verify clips art --animation w*");
    folder.run(0, "verify clips/hero art").says("2 clips");
    folder.run(0, "verify clips/sway.bxb art");
    let chosen = "verify clips art --animation idle --animation sway";
    folder.run(0, chosen).says("3 clips");
    let output = folder.run(1, "verify clips art --animation none");
    output.complains("no animation among [\"none\"]");

    fs::remove_dir_all(folder.path("clips/orc")).unwrap();
    folder.write("art/broken.bvh", "HIERARCHY");
    let output = folder.run(1, "verify clips art --json");
    output.complains("jump.gltf: animation 0 \"mixamo.com\" has no clip");
    output
        .complains("\"idle\" and 1 more have no clip")
        .complains("broken.bvh");
    assert_eq!(output.json()["errors"].as_array().unwrap().len(), 3);
}

#[test]
fn a_damaged_clip_is_not_also_missing() {
    let folder = art();
    folder.run(0, "compress art -o clips");
    folder.write("clips/orc/moves@wait.bxb", "damaged");
    let json = folder.run(1, "verify clips art --json").json();
    assert_eq!(json["errors"].as_array().unwrap().len(), 1);
}

#[test]
fn a_folder_of_packs_must_hold_every_source_too() {
    let folder = Folder::new();
    folder.write("art/hero/walk.bvh", sway(1.0));
    folder.write("art/orc/run.bvh", sway(2.0));
    folder.run(0, "pack art/hero -o packs/hero.bxp");
    folder
        .run(1, "verify packs art")
        .complains("\"run\" has no clip");
    folder.run(0, "pack art/orc -o packs/orc.bxp");
    folder.run(0, "verify packs art");
}

#[test]
fn compress_takes_settings_by_the_name_of_the_animation_or_the_file() {
    let folder = art();
    for (pattern, expected) in [
        ("Walk*", &["hero/Walker@Walk.bxb"][..]),
        ("idle", &["hero/Walker@idle.bxb", "orc/moves@idle.bxb"]),
        ("jump", &["orc/jump@mixamo.com.bxb"]),
        ("sway", &["sway.bxb"]),
        ("moves@i*", &["orc/moves@idle.bxb"]),
        ("hero/*", &["hero/Walker@Walk.bxb", "hero/Walker@idle.bxb"]),
    ] {
        folder.write("rules.toml", format!("[{pattern:?}]\nlooping = 'wrap'\n"));
        folder.run(0, "compress art -o clips --settings rules.toml");
        let mut loops = folder.list("clips");
        loops.retain(|it| folder.clip(&format!("clips/{it}")).info().looping == Looping::Wrap);
        assert_eq!(loops, expected, "{pattern}");
        folder.run(0, "verify clips art");
    }
}

#[test]
fn a_setting_gives_the_clip_that_its_option_gives() {
    let folder = Folder::new();
    let rules = "['*']\nprecision = '1mm'\n[sway]\nadditive = 'relative'\n[walk]\nmode = 'smallest'\n\
                 [Wave]\njoint-shell = { Tail = '1m' }\n";
    folder.write("rules.toml", rules);
    let line = "compress sway.bvh wave.gltf -o out --settings rules.toml --strip-rest-pose";
    let output = folder.run(0, line);
    output.says("unless rules.toml says otherwise");
    output.complains("rules.toml: no clip matches \"walk\"");
    output.complains("wave.gltf: no joint matches \"Tail\"");
    folder.run(0, "compress sway.bvh --precision 1mm --additive relative");
    assert_eq!(folder.read("out/sway.bxb"), folder.read("sway.bxb"));

    folder.write("rules.toml", "[sway]\nprecision = '1cm'\n");
    let output = folder.run(1, "compress . -o more --settings rules.toml --between 1mm");
    output.complains("\"sway\": --between cannot be less than --precision");
    assert_eq!(folder.list("more"), ["wave@Wave.bxb"]);
}
