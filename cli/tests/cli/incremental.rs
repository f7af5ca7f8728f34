//! A second run makes only what has changed, and ends as a clean run does.

use crate::support::*;
use base64::{Engine, engine::general_purpose::STANDARD};
use std::fs;

const ALL: [&str; 6] = [
    "out/apart@Wave.bxb",
    "out/hero/moves@idle.bxb",
    "out/hero/moves@run.bxb",
    "out/hero/moves@walk.bxb",
    "out/small.bxb",
    "out/sway.bxb",
];
const NONE: [&str; 0] = [];

/// Sources of every kind: with a warning, with a buffer in a file, with several animations or none.
fn project() -> Folder {
    let folder = Folder::new();
    let uri = WAVE[WAVE.find("data:").unwrap()..]
        .split('"')
        .next()
        .unwrap();
    let buffer = STANDARD.decode(uri.split_once(',').unwrap().1).unwrap();
    folder.write("art/apart.gltf", WAVE.replace(uri, "data/apart.bin"));
    folder.write("art/data/apart.bin", buffer);
    folder.write("art/hero/moves.gltf", waves(&["idle", "run", "walk"]));
    folder.write("art/rock.gltf", PROP);
    folder.write(
        "art/small.bvh",
        sliding(&[0.0, 1.0]).replace("Frames: 2", "Frames: 3"),
    );
    folder.write("art/sway.bvh", sway(25.0));
    folder
}

/// Runs a command that writes below `out`, and returns the clips that it made anew. All else that
/// it gives must be what the same sources give with nothing there.
#[track_caller]
fn made(folder: &Folder, status: i32, line: &str) -> Vec<String> {
    let clean = Folder::new();
    for name in folder.list("").iter().filter(|it| !it.starts_with("out/")) {
        clean.write(name, folder.read(name));
    }
    fs::create_dir(clean.path("out")).unwrap();
    let [expected, found] = [&clean, folder].map(|it| it.run(status, &format!("{line} --verbose")));
    assert_eq!(found.out, expected.out);
    assert_eq!(found.err.replace("up to date: ", "made: "), expected.err);
    for name in clean.list("out").iter().map(|name| format!("out/{name}")) {
        assert!(folder.read(&name) == clean.read(&name), "{name} differs");
    }
    let made = found
        .err
        .lines()
        .filter_map(|line| line.strip_prefix("made: "));
    made.map(|name| name.replace('\\', "/")).collect()
}

/// Changes one byte, and neither the file's length nor its date.
fn alter(folder: &Folder, name: &str, at: usize, change: impl FnOnce(u8) -> u8) {
    let date = folder.path(name).metadata().unwrap().modified().unwrap();
    let mut bytes = folder.read(name);
    bytes[at] = change(bytes[at]);
    folder.write(name, bytes);
    let file = fs::File::options().write(true).open(folder.path(name));
    file.unwrap().set_modified(date).unwrap();
}

#[test]
fn an_unchanged_folder_gives_the_same_results_and_makes_nothing() {
    for (status, options) in [
        (0, "--jobs 1"),
        (0, "--json --report out/page.html"),
        (1, "--strict --json"),
    ] {
        let (folder, line) = (project(), format!("compress art -o out {options}"));
        assert!(made(&folder, status, &line).len() >= 5);
        folder.write("art/sway.bvh", sway(25.0));
        assert_eq!(made(&folder, status, &line), NONE);
    }
    let folder = project();
    folder.run(0, "compress art -o out");
    assert_eq!(made(&folder, 0, "compress art -o out --json -j 3"), NONE);
    assert_eq!(made(&folder, 0, "compress art -o out --force"), ALL);
}

#[test]
fn a_clip_that_misses_its_bound_fails_every_run() {
    let folder = Folder::new();
    let sheared = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    let nodes = serde_json::json!([{}, {"matrix": sheared, "children": [0]}]);
    folder.write(
        "a.gltf",
        gltf(nodes, "translation", &[0.0, 1.0], &[0., 0., 0., 0., 1., 0.]),
    );
    assert_eq!(
        made(&folder, 1, "compress a.gltf -o out"),
        ["out/a@move.bxb"]
    );
    assert_eq!(made(&folder, 1, "compress a.gltf -o out"), NONE);
    assert_eq!(made(&folder, 1, "compress ./a.gltf -o out --json"), NONE);
}

#[test]
fn a_source_or_its_buffer_remakes_its_own_clips() {
    let (folder, line) = (project(), "compress art -o out");
    assert_eq!(made(&folder, 0, line), ALL);
    alter(
        &folder,
        "art/sway.bvh",
        sway(25.0).find("\n21 ").unwrap() + 2,
        |_| b'2',
    );
    assert_eq!(made(&folder, 0, line), ["out/sway.bxb"]);
    let buffer = folder.read("art/data/apart.bin");
    alter(&folder, "art/data/apart.bin", buffer.len() - 2, |it| {
        it ^ 16
    });
    assert_eq!(made(&folder, 0, line), ["out/apart@Wave.bxb"]);
    fs::remove_file(folder.path("art/data/apart.bin")).unwrap();
    assert_eq!(made(&folder, 1, line), NONE);
    folder.write("art/data/apart.bin", buffer);
    folder.write("art/rock.gltf", waves(&["fall"]));
    assert_eq!(
        made(&folder, 0, line),
        ["out/apart@Wave.bxb", "out/rock@fall.bxb"]
    );
}

#[test]
fn an_output_that_changed_or_went_is_made_again_alone() {
    let (folder, line) = (project(), "compress art -o out --report out/page.html");
    folder.run(0, line);
    alter(&folder, ALL[2], 50, |it| !it);
    for name in [ALL[5], "out/page.html"] {
        fs::remove_file(folder.path(name)).unwrap();
    }
    assert_eq!(made(&folder, 0, line), [ALL[2], ALL[5]]);
}

#[test]
fn an_option_remakes_the_clips_that_it_bears_on() {
    let folder = project();
    folder.run(0, "compress art -o out");
    for options in [
        "--precision 1mm",
        "--rate 60",
        "--trim ..0.1",
        "--no-names",
        "--output-unit in",
    ] {
        assert_eq!(
            made(&folder, 0, &format!("compress art -o out {options}")),
            ALL
        );
    }

    let line = "compress art -o out --settings rules.toml";
    folder.write("rules.toml", "[run]\nprecision = '1mm'\n");
    folder.run(0, line);
    folder.write(
        "rules.toml",
        "[run]\nprecision = '2mm'\n[sway]\nfast-decode = true\n[x]\n",
    );
    assert_eq!(made(&folder, 0, line), [ALL[2], ALL[5]]);
    assert_eq!(made(&folder, 0, line), NONE);
    assert_eq!(made(&folder, 0, "compress art -o out"), [ALL[2], ALL[5]]);
}

#[test]
fn a_skeleton_remakes_every_clip_and_a_base_the_additive_ones() {
    let folder = Folder::new();
    for name in ["art/lean.bvh", "art/walk.bvh", "rig.bvh", "base.bvh"] {
        folder.write(name, sway(name.len() as f64));
    }
    folder.write("rules.toml", "[lean]\nadditive = 'relative'\n");
    let line = "compress art -o out --skeleton rig.bvh --base base.bvh --settings rules.toml";
    folder.run(0, line);
    folder.write("base.bvh", sway(1.0));
    assert_eq!(made(&folder, 0, line), ["out/lean.bxb"]);
    folder.write("rig.bvh", sway(7.0).replace("0 70 0", "0 80 0"));
    assert_eq!(made(&folder, 0, line), ["out/lean.bxb", "out/walk.bxb"]);
}

#[test]
fn other_paths_and_other_selections_keep_the_clips() {
    let folder = project();
    folder.run(0, "compress art -o out --report out/page.html");
    fs::rename(folder.path("art"), folder.path("moved")).unwrap();
    for line in [
        "compress moved -o ./out --report out/page.html --json",
        "compress moved/hero/moves.gltf moved/sway.bvh -o out --animation sway --animation none",
        "compress moved/sway.bvh -o out/sway.bxb",
        "compress moved -o out --report out/page.html",
    ] {
        assert_eq!(
            made(&folder, line.contains("none").into(), line),
            NONE,
            "{line}"
        );
    }
}

#[test]
fn a_report_that_is_asked_for_later_is_whole() {
    let folder = project();
    folder.run(0, "compress art -o out");
    assert_eq!(
        made(&folder, 0, "compress art -o out --report out/page.html"),
        ALL
    );
}

#[test]
fn a_damaged_record_only_costs_time() {
    let folder = project();
    folder.run(0, "compress art -o out");
    for record in fs::read_dir(folder.path("out/.boxbone")).unwrap() {
        fs::write(record.unwrap().path(), "{\"key\": ").unwrap();
    }
    assert_eq!(made(&folder, 0, "compress art -o out"), ALL);

    fs::remove_dir_all(folder.path("out/.boxbone")).unwrap();
    folder.write("out/.boxbone", "in the way");
    let output = folder.run(0, "compress art/sway.bvh -o out");
    output.says("1 clip").complains("will do this work again");
}

#[test]
#[cfg(target_os = "linux")]
fn another_build_of_the_command_makes_everything_again() {
    let folder = Folder::new();
    folder.run(0, "compress sway.bvh");
    let copy = r#"cp "$0" other && printf 1 >> other && ./other compress sway.bvh -v"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", copy, env!("CARGO_BIN_EXE_boxbone")]);
    let output = shell.current_dir(folder.path("")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "made: sway.bxb\n");
}

#[test]
fn a_pack_makes_only_the_clips_that_changed() {
    let folder = Folder::new();
    for name in ["art/idle.bvh", "art/run.bvh", "art/sprint.bvh"] {
        folder.write(name, sway(name.len() as f64));
    }
    folder.write("art/rock.gltf", PROP);
    folder.write("rules.toml", "[idle]\nlooping = 'wrap'\n");
    let line = "pack art -o out/a.bxp --settings rules.toml --json --report out/page.html";
    let all = ["idle", "run", "sprint"].map(|name| format!("out/a.bxp/{name}"));
    assert_eq!(made(&folder, 0, line), all);
    assert_eq!(made(&folder, 0, line), NONE);
    folder.write("art/run.bvh", sway(3.0));
    assert_eq!(made(&folder, 0, line), all[1..2]);
    folder.write("rules.toml", "");
    assert_eq!(made(&folder, 0, line), all[..1]);
    alter(
        &folder,
        "out/a.bxp",
        folder.read("out/a.bxp").len() - 20,
        |it| !it,
    );
    assert_eq!(made(&folder, 0, line), all[2..]);
    fs::remove_file(folder.path("art/sprint.bvh")).unwrap();
    assert_eq!(made(&folder, 0, line), NONE);
    // The first source gives the skeleton.
    folder.write("art/idle.bvh", sway(12.0).replace("0 70 0", "0 80 0"));
    assert_eq!(made(&folder, 0, line), all[..2]);
    assert_eq!(made(&folder, 0, &format!("{line} --force")), all[..2]);
}
