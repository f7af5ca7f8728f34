//! Files and folders in, clips and a summary out.

use crate::support::*;

#[test]
fn a_biovision_file_becomes_a_clip_within_the_precision() {
    let folder = Folder::new();
    let output = folder.run(0, "compress sway.bvh");
    output
        .says("sway.bxb")
        .says("1 clip,")
        .says("from 4,800")
        .says("BVH unit cm (assumed");
    assert_eq!(
        output.err, "",
        "no warning, and no progress bar off a terminal"
    );

    let error = largest_error(
        &folder.load("sway.bvh", 1.0),
        &decode(&folder.clip("sway.bxb")),
        3.0,
    );
    assert!(0.001 < error && error <= 0.01, "{error} cm");
    let summary = folder.first("compress sway.bvh");
    assert!((summary["max_error"].as_f64().unwrap() - error).abs() < 1e-9);
    assert_eq!(summary["bytes"], folder.read("sway.bxb").len());
}

#[test]
fn a_folder_keeps_its_shape_and_a_bad_file_does_not_stop_the_rest() {
    let folder = Folder::new();
    folder.write("in/a.bvh", sway(5.0).replace("Frames: 40", "Frames: many"));
    folder.write("in/b.BVH", sway(5.0));
    folder.write("in/._b.BVH", "resource fork");
    folder.write("in/notes.txt", "not animation");
    folder.write("in/props/rock.gltf", PROP);
    folder.write("in/hero/moves.gltf", waves(&["Idle", "Run"]));
    let output = folder.run(1, "compress in absent.glb -o out --json");
    assert_eq!(
        folder.list("out"),
        ["b.bxb", "hero/moves@Idle.bxb", "hero/moves@Run.bxb"]
    );
    output
        .complains("a.bvh: line 6: expected a whole number of frames")
        .complains("rock.gltf: it holds no animation, and is passed over")
        .complains("error: absent.glb: cannot be read");
    let json = output.json();
    assert_eq!(
        [&json["clips"], &json["errors"]].map(|list| list.as_array().unwrap().len()),
        [3, 2]
    );
}

#[test]
fn threads_change_neither_the_clips_nor_their_order() {
    let folder = Folder::new();
    folder.write("many.gltf", waves(&["a", "b", "c", "d", "e"]));
    let [one, four] = [1, 4].map(|jobs| {
        let table = folder
            .run(0, &format!("compress . -o out --force -j {jobs}"))
            .out;
        (
            table,
            Vec::from_iter(
                folder
                    .list("out")
                    .iter()
                    .map(|name| folder.read(&format!("out/{name}"))),
            ),
        )
    });
    assert_eq!(one.1.len(), 7);
    assert_eq!(one, four);
}

#[test]
fn a_failure_leaves_the_old_clip_and_no_stray_file() {
    let folder = Folder::new();
    folder.write("out/sway.bxb", "old");
    folder.write("out/wave@Wave.bxb/in the way", "");
    folder.write("sway.bvh", "HIERARCHY");
    folder
        .run(1, "compress sway.bvh wave.gltf -o out")
        .complains("cannot write out");
    assert_eq!(folder.list("out"), ["sway.bxb", "wave@Wave.bxb/in the way"]);
    assert_eq!(folder.read("out/sway.bxb"), b"old");
}

#[test]
fn a_clip_is_replaced_whole_and_gets_ordinary_permissions() {
    let folder = Folder::new();
    folder.write("sway.bxb", "old");
    std::fs::hard_link(folder.path("sway.bxb"), folder.path("reader")).unwrap();
    folder.run(0, "compress sway.bvh");
    assert_eq!(
        folder.read("reader"),
        b"old",
        "the old file was written in place"
    );
    let permissions = |name| folder.path(name).metadata().unwrap().permissions();
    assert_eq!(permissions("sway.bxb"), permissions("reader"));
}

#[test]
fn animations_can_be_chosen_and_one_clip_can_be_named() {
    let folder = Folder::new();
    folder.write("many.gltf", waves(&["a", "b", "c"]));
    folder
        .run(
            0,
            "compress many.gltf -o out --animation c --animation 0 --animation z",
        )
        .complains("no animation \"z\"");
    assert_eq!(folder.list("out"), ["many@a.bxb", "many@c.bxb"]);
    folder
        .run(1, "compress many.gltf --animation z")
        .complains("no animation among");
    folder
        .run(1, "compress many.gltf -o one.bxb")
        .complains("there are 3 animations");
    folder.run(0, "compress many.gltf -o one.bxb --animation b");
    assert_eq!(folder.clip("one.bxb").name(), Some("b"));
}

#[test]
fn an_implausible_unit_gets_a_warning_with_a_better_one() {
    let folder = Folder::new();
    folder.write(
        "small.bvh",
        sway(1.0)
            .replace("0 90 0", "0 0.9 0")
            .replace("0 70 0", "0 0.7 0"),
    );
    folder
        .run(0, "compress small.bvh")
        .complains("warning: small.bvh")
        .complains("1.6 cm across")
        .complains("--unit m\n");
    assert_eq!(
        folder
            .run(0, "compress small.bvh --unit m")
            .says("BVH unit m\n")
            .err,
        ""
    );
    folder
        .run(0, "compress sway.bvh --unit m")
        .complains("160 m across")
        .complains("--unit cm\n");
}

#[test]
fn a_buffer_outside_the_folder_needs_its_option() {
    let folder = Folder::new();
    let start = WAVE.find("data:").unwrap();
    folder.write(
        "in/a.gltf",
        WAVE.replace(WAVE[start..].split('"').next().unwrap(), "../a.bin"),
    );
    folder
        .run(1, "compress in")
        .complains("outside the file's folder");
    folder
        .run(1, "compress in --allow-outside-buffers")
        .complains("\"../a.bin\": cannot be read");
}

#[test]
fn bad_usage_has_status_two_and_writes_nothing() {
    let folder = Folder::new();
    for (options, message) in [
        ("--precision 0.01", "needs one of the units"),
        ("--precision 0,1mm", "decimal point"),
        ("--precision 0mm", "above zero"),
        ("--shell=-3cm", "above zero"),
        ("--unit furlong", "needs one of the units"),
        ("--rate nan", "above zero"),
        ("--jobs 0", "--jobs"),
        ("--joint-precision 1mm", "PATTERN=VALUE"),
        ("--base-sample 3", "only used with --additive"),
        ("wave.gltf -o one.bxb", "needs one source file"),
        ("--report wave.gltf", "must end in .html"),
    ] {
        folder
            .run(2, &format!("compress sway.bvh {options}"))
            .complains(message);
    }
    folder.run(2, "compress");
    assert_eq!(folder.list(""), ["sway.bvh", "wave.gltf"]);
    assert_eq!(folder.read("wave.gltf"), WAVE.as_bytes());
}
