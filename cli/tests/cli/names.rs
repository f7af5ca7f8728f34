//! Names from files stay inside the output folder, apart from each other, and off the terminal.

use crate::support::*;

#[test]
fn an_animation_name_cannot_leave_the_output_folder() {
    let folder = Folder::new();
    let long = "é".repeat(500);
    let names = [
        "../../up", "/root", "..\\back", "C:stream", "..", "", "歩く", &long,
    ];
    folder.write("in/a.gltf", waves(&names));
    folder.run(0, "compress in -o deep/out");
    let cut = "é".repeat(50);
    let expected = [
        "5", "C_stream", "_.", "_._.._up", "_._back", "_root", &cut, "歩く",
    ];
    assert_eq!(
        folder.list("deep"),
        expected.map(|name| format!("out/a@{name}.bxb"))
    );
    assert_eq!(
        folder.clip("deep/out/a@_._.._up.bxb").name(),
        Some("../../up")
    );
}

#[test]
fn clips_that_want_one_name_all_survive_and_lead_back_to_their_source() {
    let folder = Folder::new();
    folder.write("in/a.gltf", waves(&["run", "run", "RUN", "run~2"]));
    folder.write("in/a@run.bvh", sway(1.0));
    folder.write("in/a_run.bvh", sway(2.0));
    folder.write("in/aux.bvh", sway(3.0));
    folder.run(0, "compress in ./in/aux.bvh -o out");
    let expected = [
        "_aux", "a@RUN~3", "a@run", "a@run_2", "a@run~2", "a_run", "a_run~2",
    ];
    assert_eq!(
        folder.list("out"),
        expected.map(|name| format!("{name}.bxb"))
    );
    folder.run(0, "verify out in").says("7 clips");
}

#[test]
fn a_name_cannot_turn_the_text_around_it() {
    let folder = Folder::new();
    folder.write(
        "a\u{202e}.gltf",
        WAVE.replace("Épaule", "b\u{202e}")
            .replace("Wave", "c\u{2067}"),
    );
    for (status, line) in [
        (
            0,
            "compress a\u{202e}.gltf -o a.bxb --joint-shell \u{202e}=1m",
        ),
        (0, "compress a\u{202e}.gltf -o a.bxb --json"),
        (0, "inspect a.bxb --tracks"),
        (1, "verify a.bxb d\u{202e}.bvh"),
    ] {
        let Output { out, err } = folder.run(status, line);
        let all = out + &err;
        assert!(
            all.contains("202e") && !all.contains(['\u{202e}', '\u{2067}']),
            "{all}"
        );
    }
    assert_eq!(folder.first("inspect a.bxb")["name"], "c\u{2067}");
}

#[test]
fn control_characters_are_shown_escaped() {
    let folder = Folder::new();
    folder.write(
        "a.gltf",
        WAVE.replace("\"Wave\"", r#""\u001b[2J""#)
            .replace("Épaule", r"\u001b]0;x"),
    );
    let compress = folder.run(0, "compress a.gltf -o a.bxb");
    let inspect = folder.run(0, "inspect a.bxb --tracks");
    inspect.says(r"\u{1b}[2J").says(r"\u{1b}]0;x");
    let failure = folder.run(1, "inspect \u{1b}.bxb");
    assert!(!(compress.out + &inspect.out + &failure.err).contains('\u{1b}'));
}
