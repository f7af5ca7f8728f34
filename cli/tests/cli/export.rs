//! `boxbone export`.

use crate::support::*;

#[test]
fn an_export_imports_again_within_the_precision() {
    export_and_import_skeletons();
}

#[test]
fn a_clip_of_morph_weights_alone_exports() {
    export_and_import_morph_weights();
}

#[test]
#[ignore = "needs BOXBONE_GLTF_VALIDATOR"]
fn exports_are_valid_gltf() {
    for folder in [
        export_and_import_skeletons(),
        export_and_import_morph_weights(),
        crate::pack::export_and_import_a_pack(),
    ] {
        validate_exports(&folder.path(""));
    }
}

fn export_and_import_skeletons() -> Folder {
    let folder = Folder::new();
    let two_roots = sway(25.0)
        .replace("JOINT Head", "} } ROOT Head")
        .replace("} } }", "}");
    folder.write("roots.bvh", two_roots);
    folder.write(
        "still.bvh",
        "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition } MOTION Frames: 1 Frame Time: 1\n7",
    );
    let cases = [
        ("sway.bvh", 0.01, ""),
        (
            "sway.bvh",
            0.01,
            " --strip-rest-pose --no-names --no-parents",
        ),
        ("sway.bvh", 0.01, " --additive relative"),
        ("wave.gltf", 1.0, ""),
        ("wave.gltf", 1.0, " --additive one-plus-scale"),
        ("roots.bvh", 0.01, ""),
        ("still.bvh", 0.01, ""),
    ];
    for (case, (name, unit, options)) in cases.into_iter().enumerate() {
        folder.run(0, &format!("compress {name} -o {case}.bxb{options}"));
        let help = if options.is_empty() {
            String::new()
        } else {
            format!(" --source {name}")
        };
        folder.run(0, &format!("export {case}.bxb{help}"));

        let (source, back) = (
            folder.load(name, unit),
            folder.load(&format!("{case}.glb"), 1.0),
        );
        let error = largest_error(&source, &back.poses, 0.03);
        assert!(error <= 1e-4, "case {case}: {error} m");
        assert_eq!(
            (&back.joint_names, &back.parents),
            (&source.joint_names, &source.parents)
        );
        assert_eq!(
            (&back.stepped, &back.scalar_names),
            (&source.stepped, &source.scalar_names)
        );
        assert_eq!(back.scalars.len(), source.scalars.len());
        assert!(
            back.scalars
                .iter()
                .zip(&source.scalars)
                .all(|(a, b)| (a - b).abs() <= 1e-3)
        );
    }
    folder
}

fn export_and_import_morph_weights() -> Folder {
    let folder = Folder::new();
    let mut json: serde_json::Value = serde_json::from_str(WAVE).unwrap();
    json["skins"].as_array_mut().unwrap().clear();
    json["animations"][0]["channels"]
        .as_array_mut()
        .unwrap()
        .drain(..3);
    folder.write("face.gltf", json.to_string());
    folder.run(0, "compress face.gltf -o face.bxb --report face.html");
    folder.run(0, "export face.bxb");
    let back = folder.load("face.glb", 1.0);
    assert_eq!((back.joint_count(), back.scalars.len()), (0, 62));
    folder
}

#[test]
fn what_a_clip_leaves_out_is_asked_for() {
    let folder = Folder::new();
    let other = sway(25.0).replace("} } }", "} JOINT Hat { OFFSET 0 1 0 } } }");
    folder.write("other.bvh", other);
    for (option, part) in [
        ("--strip-rest-pose", "rest pose"),
        ("--no-parents", "parents"),
        ("--additive relative", "additive base"),
    ] {
        folder.run(0, &format!("compress sway.bvh {option}"));
        folder
            .run(1, "export sway.bxb")
            .complains(&format!("its {part}; give --source"));
        folder
            .run(1, "export sway.bxb --source other.bvh")
            .complains("other joints");
    }
    assert!(!folder.path("sway.glb").exists());
}

#[test]
fn a_file_is_replaced_only_when_it_is_named_and_is_no_input() {
    let folder = Folder::new();
    folder.run(0, "compress sway.bvh");
    folder.write("sway.glb", "an artist's work");
    folder
        .run(1, "export sway.bxb")
        .complains("sway.glb exists");
    assert_eq!(folder.read("sway.glb"), b"an artist's work");
    folder
        .run(2, "export sway.bxb -o sway.bvh")
        .complains("must end in .glb");
    folder.run(0, "export sway.bxb -o sway.glb");
    assert!(folder.read("sway.glb").starts_with(b"glTF"));
    folder
        .run(1, "export sway.bxb --source sway.glb -o ./sway.glb")
        .complains("is an input");
}

#[test]
fn a_slow_clip_comes_back_at_its_own_rate() {
    let folder = Folder::new();
    folder.run(0, "compress wave.gltf --rate 8 -o slow.bxb");
    folder.run(0, "export slow.bxb");
    let back = folder.load("slow.glb", 1.0);
    assert_eq!((back.sample_rate, back.sample_count), (8.0, 9));
}

#[test]
fn a_wrapped_clip_keeps_its_closing_interval() {
    let folder = Folder::new();
    folder.write("loop.bvh", sliding(&[0.0, 1.0, 2.0, 1.0]));
    folder.run(0, "compress loop.bvh --looping wrap");
    folder.run(0, "export loop.bxb");
    let back = folder.load("loop.glb", 1.0);
    assert_eq!((back.duration(), back.pose(4)), (0.4, back.pose(0)));
}

#[test]
fn separate_scale_is_warned_of_where_an_engine_or_a_viewer_would_differ() {
    let folder = Folder::new();
    let compress = |scale: &str| {
        let joints = "ROOT a { OFFSET 0 0 0 CHANNELS 3 Xscale Yscale Zscale
            JOINT b { OFFSET 0 0 0 CHANNELS 1 Zrotation JOINT c { OFFSET 50 0 0 } } }";
        folder.write(
            "a.bvh",
            format!("HIERARCHY {joints} MOTION Frames: 1 Frame Time: 1\n{scale} 90"),
        );
        folder.run(0, "compress a.bvh --scale-composition separate")
    };
    assert_eq!(compress("2 2 2").err, "");
    assert_eq!(folder.run(0, "export a.bxb -o a.glb").err, "");
    // Kept apart, the scale of 3 reaches c's offset; in a matrix, that of 2 does.
    assert_eq!(compress("3 2 2").err, "");
    folder
        .run(0, "export a.bxb -o a.glb")
        .complains("a viewer shows joints up to 53");
    folder.run(1, "export a.bxb -o strict.glb --strict");
    assert!(!folder.path("strict.glb").exists());
    compress("-2 2 2").complains("joint \"a\" has a negative scale");
}
