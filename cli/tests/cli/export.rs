//! `boxbone export`.

use crate::support::*;

#[test]
fn an_export_imports_again_within_the_precision_and_is_valid_gltf() {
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
    validate_exports(&folder.path(""));
}

#[test]
fn a_clip_of_morph_weights_alone_exports() {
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
    validate_exports(&folder.path(""));
}

#[test]
fn what_a_clip_leaves_out_is_asked_for() {
    let folder = Folder::new();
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
            .run(1, "export sway.bxb --source wave.gltf")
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
