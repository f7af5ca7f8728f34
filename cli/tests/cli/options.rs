//! Each encoder option reaches the encoder.

use crate::support::*;
use boxbone::Transform;
use boxbone::clip::{self, Estimate, Looping, Mode, Options, ScaleComposition};

#[test]
fn each_option_gives_the_bytes_that_the_library_gives() {
    let folder = Folder::new();
    let source = folder.load("sway.bvh", 1.0);
    let mut plain = Options::default();
    plain.precision = 0.01;
    (plain.meters_per_unit, plain.store_parents) = (Some(0.01), true);
    let mut stripped = plain;
    stripped.rest_pose = Some(&source.rest_pose);
    let with = |change: fn(&mut Options)| {
        let mut options = plain;
        change(&mut options);
        options
    };
    let mut seen = Vec::new();
    for (words, options) in [
        ("--simd scalar", plain),
        ("--precision 500µm", with(|o| o.precision = 0.05)),
        ("--shell 1ft", with(|o| o.shell_distance = 30.48)),
        (
            "--joint-precision *=1mm --joint-precision H?ad=1cm",
            with(|o| o.joint_precisions = &[0.1, 0.1, 1.0]),
        ),
        (
            "--joint-shell Sp*=2in",
            with(|o| o.joint_shell_distances = &[0.0, 5.08, 0.0]),
        ),
        (
            "--unit mm",
            with(|o| (o.precision, o.meters_per_unit) = (0.1, Some(0.001))),
        ),
        ("--mode smallest", with(|o| o.mode = Mode::Smallest)),
        ("--fast-decode", with(|o| o.fast_decode = true)),
        (
            "--estimate own-shell",
            with(|o| o.estimate = Estimate::OwnShell),
        ),
        (
            "--estimate furthest-descendant",
            with(|o| o.estimate = Estimate::FurthestDescendant),
        ),
        (
            "--scale-composition separate",
            with(|o| o.scale_composition = ScaleComposition::Separate),
        ),
        ("--looping wrap", with(|o| o.looping = Looping::Wrap)),
        ("--no-parents", with(|o| o.store_parents = false)),
        ("--strip-rest-pose", stripped),
    ] {
        folder.run(0, &format!("compress sway.bvh --no-names {words}"));
        folder.run(0, "verify sway.bxb sway.bvh");
        let bytes = folder.read("sway.bxb");
        let mut raw = source.raw_clip();
        let is_shell_named = options.shell_distance != plain.shell_distance;
        raw.object_shell =
            (!is_shell_named).then(|| (0.03 / options.meters_per_unit.unwrap()).round());
        assert!(
            bytes == *clip::compress(&raw, &options).unwrap().bytes,
            "{words}"
        );
        assert!(!seen.contains(&bytes), "{words} changed nothing");
        seen.push(bytes);
    }
}

#[test]
fn scalar_tracks_get_their_own_precision() {
    let folder = Folder::new();
    folder.run(0, "compress wave.gltf -o a.bxb");
    assert!(
        folder
            .clip("a.bxb")
            .scalar_precisions()
            .eq([Options::default().scalar_precision; 2])
    );
    folder.run(
        0,
        "compress wave.gltf -o a.bxb --scalar-precision 0.25 --scalar-track-precision */blink=0.5",
    );
    assert!(folder.clip("a.bxb").scalar_precisions().eq([0.25, 0.5]));
}

#[test]
fn a_pattern_that_matches_nothing_gets_a_warning() {
    let output = Folder::new().run(
        0,
        "compress sway.bvh --joint-shell Haed=9cm --scalar-track-precision *=1",
    );
    output
        .complains("no joint matches \"Haed\"")
        .complains("no scalar track matches \"*\"");
}

#[test]
fn lengths_can_be_converted_whatever_the_file_is_called() {
    let folder = Folder::new();
    folder.write("sway.txt", sway(25.0));
    for (name, unit, scale, meters) in [
        ("sway.txt", "m", 0.01, 1.0),
        ("wave.gltf", "cm", 100.0, 0.01),
    ] {
        folder.run(0, &format!("compress {name} -o a.bxb --output-unit {unit}"));
        let error = largest_error(
            &folder.load(name, scale),
            &decode(&folder.clip("a.bxb")),
            0.03 / meters,
        );
        assert!(error * meters <= 1e-4, "{name}");
        folder.run(0, &format!("verify a.bxb {name} --unit cm"));
    }
}

#[test]
fn an_additive_clip_holds_the_difference_from_its_base() {
    let folder = Folder::new();
    let still = sway(0.0);
    let (head, _) = still.split_once("Frames").unwrap();
    folder.write(
        "base.bvh",
        format!("{head}Frames: 2\nFrame Time: 1\n0 0 0 0 0 0 0\n39 0 0 0 0 0 0"),
    );
    // At sample 10 the hips have moved by 30.
    for (base, difference) in [
        ("", 30.0),
        (" --base-sample 4", 18.0),
        (" --base base.bvh", 20.0),
        (" --base base.bvh --base-sample 1", -9.0),
    ] {
        folder.run(
            0,
            &format!("compress sway.bvh --additive multiplied-scale{base}"),
        );
        let Transform {
            translation: [x, y, _],
            ..
        } = decode(&folder.clip("sway.bxb"))[10 * 3];
        assert!(
            (x - difference).abs() <= 0.01 && y.abs() <= 0.01,
            "{base}: {x} {y}"
        );
        folder.run(0, &format!("verify sway.bxb sway.bvh{base}"));
    }
    folder.run(1, "verify sway.bxb sway.bvh").says("OUTSIDE");
    folder
        .run(1, "compress sway.bvh --additive relative --base-sample 40")
        .complains("the last sample is 39");
    folder.write("two.gltf", waves(&["a", "b"]));
    folder
        .run(1, "compress wave.gltf --additive relative --base two.gltf")
        .complains("--base-animation");
    folder.run(
        0,
        "compress wave.gltf --additive relative --base two.gltf --base-animation b",
    );
}
