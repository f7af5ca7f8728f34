//! Every option, value and JSON member of version 1 is still there. A released list never changes.

use crate::support::Folder;

const READING: &str = "--unit --allow-outside-buffers --animation --base --base-animation \
    --base-sample";
const COMPRESS: &str = "-o --output --rate --output-unit -j --jobs --json --report --precision \
    --shell --joint-precision --joint-shell --scalar-precision --scalar-track-precision \
    --mode blend-safe smallest --fast-decode --estimate all-descendants furthest-descendant \
    own-shell --scale-composition matrix separate --looping clamp wrap --additive relative \
    multiplied-scale one-plus-scale --strip-rest-pose --no-names --no-parents \
    --simd scalar sse4.1 avx2 neon";

const EVERY_CLIP: &str = "clip joint_count scalar_count sample_count sample_rate meters_per_unit \
    precision shell_distance bytes raw_bytes";
const MEASURED: &str = "source animation within_precision max_ratio max_error max_error_joint \
    max_error_joint_name max_error_sample max_scalar_error starting_ratio evaluations";
const INSPECTED: &str = "name format_version duration looping scale_composition additive \
    needs_rest_pose knot_spacing tracks/default tracks/constant tracks/moving tracks/raw \
    sections/header sections/constants sections/track_setup sections/knots \
    sections/segment_tables sections/residuals sections/raw sections/scalars sections/metadata \
    joints/0/name joints/0/parent joints/0/precision joints/0/shell_distance joints/0/stepped \
    scalars/0/name scalars/0/precision scalars/0/stepped";

/// What 1.1 added: to the commands that read a source, and to those that make clips.
const READING_1_1: &str = "--strict --skeleton --trim";
const BUILDING_1_1: &str = "--between --effort normal high --drop-repeated-end";

/// What 1.2 added: to every clip, to one that was measured, and to the same commands.
const EVERY_CLIP_1_2: &str = "promise between covers_mesh";
const MEASURED_1_2: &str = "starting_rate worst/kind worst/index worst/name worst/time worst/error \
    worst/allowed";
const BUILDING_1_2: &str = "--settings --force -v --verbose --markers";
const READING_1_2: &str = "--keep-bone-lengths --keep-joints --keep-carrying-joints";

#[test]
fn every_option_and_value_is_still_offered() {
    let folder = Folder::new();
    for (command, lists) in [
        ("compress", [COMPRESS, READING]),
        ("compress", [BUILDING_1_2, "--prune"]),
        ("compress", [READING_1_1, READING_1_2]),
        ("compress", [BUILDING_1_1, ""]),
        ("pack", [COMPRESS, READING]),
        ("pack", [BUILDING_1_1, BUILDING_1_2]),
        ("pack", [READING_1_1, READING_1_2]),
        ("pack", ["--skin", ""]),
        ("inspect", ["--tracks --json", ""]),
        ("verify", ["--json --report", READING]),
        ("verify", [READING_1_1, READING_1_2]),
        ("verify", ["--between", ""]),
        ("export", ["-o --output --source", READING]),
        ("export", [READING_1_1, READING_1_2]),
    ] {
        let help = folder.run(0, &format!("{command} --help")).out;
        let offered: Vec<&str> = help.split([' ', '\n', ',', ']']).collect();
        for word in lists.into_iter().flat_map(str::split_whitespace) {
            assert!(offered.contains(&word), "{command} has lost {word}");
        }
    }
}

#[test]
fn every_json_member_is_still_there() {
    let folder = Folder::new();
    assert!(folder.run(0, "compress sway.bvh --json").json()["removed"].is_array());
    for (line, own) in [
        ("compress wave.gltf -o wave.bxb", [MEASURED, MEASURED_1_2]),
        (
            "verify wave.bxb wave.gltf --between off",
            [MEASURED, MEASURED_1_2],
        ),
        ("inspect wave.bxb", [INSPECTED, "axes markers"]),
    ] {
        let clip = folder.first(line);
        let lists = [EVERY_CLIP, EVERY_CLIP_1_2].into_iter().chain(own);
        for member in lists.flat_map(str::split_whitespace) {
            let found = clip.pointer(&format!("/{member}"));
            assert!(found.is_some(), "{line} has lost {member}");
        }
    }
}
