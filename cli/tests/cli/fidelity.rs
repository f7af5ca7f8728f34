//! The error against the source's own curves, `--between` and `--strict`.

use crate::support::*;
use boxbone::{Transform, clip::Rounding};
use glam::Quat;
use serde_json::{Value, json};

fn number(clip: &Value, member: &str) -> f64 {
    clip[member].as_f64().unwrap()
}

#[test]
fn a_named_rate_promises_only_its_samples_and_warns_of_the_keys_that_it_misses() {
    let folder = Folder::new();
    folder.fetch("cases/sparse_24.gltf");
    let made = folder.first("compress sparse_24.gltf -o a.bxb");
    assert!(made["keys_within_precision"] == true && number(&made, "max_error_at_keys") <= 1e-4);

    for line in [
        "compress sparse_24.gltf -o a.bxb --rate 30",
        "verify a.bxb sparse_24.gltf",
    ] {
        let output = folder.run(0, &format!("{line} --report page.html"));
        output.says("within the precision at every sample; up to 5.14 cm off between samples");
        output
            .complains("joint \"n\" is 5.1")
            .complains("--between LENGTH");
        let page = String::from_utf8(folder.read("page.html")).unwrap();
        assert!(page.contains("Within the precision at every sample"));
        assert!(!(page + &output.out).to_lowercase().contains("any time"));
        // The peak of 1 m at 5/24 s lies a quarter of the way from 0.96 m to 0.914 m.
        let clip = folder.first(line);
        assert!((number(&clip, "max_error_at_keys") - 0.051_43).abs() < 2e-4);
        assert_eq!(clip["keys_within_precision"], false);
        assert!(clip["promise"] == "samples" && clip["within_precision"] == true);
    }
}

#[test]
fn the_error_between_keys_is_reported_and_bounded() {
    let folder = Folder::new();
    folder.fetch("cases/cubic_10.gltf");
    let mut options = boxbone::import::Options::default();
    options.sample_rate = Some(9000.0);
    let dense = boxbone::import::load(folder.path("cubic_10.gltf"), &options)
        .unwrap()
        .remove(0);
    let true_error = || {
        let (clip, mut poses) = (
            folder.clip("a.bxb"),
            vec![Transform::IDENTITY; dense.poses.len()],
        );
        for (sample, pose) in poses.chunks_mut(dense.joint_count()).enumerate() {
            clip.decode(sample as f64 / 9000.0, Rounding::Interpolate, pose)
                .unwrap();
        }
        largest_error(&dense, &poses, 0.03)
    };

    let plain = folder.first("compress cubic_10.gltf -o a.bxb --between off");
    let share = number(&plain, "max_error_between_keys") / true_error();
    assert!(
        true_error() > 0.05 && (0.95..1.001).contains(&share),
        "{share}"
    );
    folder
        .run(1, "verify a.bxb cubic_10.gltf --between 1mm")
        .complains("where 1 mm is allowed");

    let output = folder.run(0, "compress cubic_10.gltf -o a.bxb --strict");
    output
        .says("a.bxb: the rate was raised from 30 to 330 Hz")
        .says("within the bound at any time");
    assert!(true_error() <= 1e-3);
    let checked = folder.first("verify a.bxb cubic_10.gltf --strict");
    assert!(
        checked["promise"] == "any-time"
            && checked["between"] == 1e-3
            && checked["starting_rate"] == 30.0
    );

    // The clip holds the distance that was named, so that verify needs no option.
    let loose = folder.first("compress cubic_10.gltf -o a.bxb --between 1cm");
    assert!((1e-3..1e-2).contains(&true_error()) && number(&loose, "sample_rate") < 330.0);
    assert_eq!(folder.first("verify a.bxb cubic_10.gltf")["between"], 1e-2);
    folder.run(1, "verify a.bxb cubic_10.gltf --between 1mm");
    folder.run(0, "verify a.bxb cubic_10.gltf --between off");
    folder
        .run(2, "compress cubic_10.gltf --between 1um")
        .complains("less than --precision");
}

#[test]
fn a_jump_between_samples_is_held_and_is_no_error() {
    let folder = Folder::new();
    folder.fetch("cases/step_end.gltf");
    folder.run(
        0,
        "compress step_end.gltf -o a.bxb --rate 7.3 --between 1mm",
    );
    assert!(number(&folder.first("verify a.bxb step_end.gltf"), "sample_rate") < 30.0);
}

/// Every command fails, and names the place.
#[track_caller]
fn assert_misses(folder: &Folder, source: &str, joint: &str) {
    for line in [
        format!("compress {source} -o a.bxb"),
        format!("verify a.bxb {source}"),
        format!("pack {source} -o a.bxp"),
        format!("verify a.bxp {source}"),
    ] {
        let output = folder.run(1, &format!("{line} --report page.html"));
        let place = format!("joint {joint:?} is ");
        output
            .says("1 OUTSIDE the bound")
            .says(&format!("  {joint}, "))
            .complains(&place);
        let page = String::from_utf8(folder.read("page.html")).unwrap();
        assert!(page.contains("Outside the bound") && page.contains(" off at "));
        let clip = &folder.run(1, &format!("{line} --json")).json()["clips"][0];
        let worst = &clip["worst"];
        assert!(clip["within_precision"] == false && worst["name"] == joint);
        assert!(number(worst, "error") > number(worst, "allowed") && worst["time"].is_f64());
    }
    for command in ["compress", "pack"] {
        let output = format!("strict.{}", if command == "pack" { "bxp" } else { "bxb" });
        folder.run(1, &format!("{command} {source} -o {output} --strict"));
        assert!(!folder.path(&output).exists());
    }
}

#[test]
fn a_curve_that_no_rate_follows_fails_every_command() {
    let folder = Folder::new();
    let mut arch = vec![0.0; 18];
    (arch[6], arch[9]) = (4e4, -4e4);
    folder.write(
        "arch.gltf",
        gltf(json!([{"name": "ball"}]), "translation", &[0.0, 1.0], &arch),
    );
    assert_misses(&folder, "arch.gltf", "ball");
    folder.run(0, "compress arch.gltf --between off");
}

#[test]
fn lost_shear_fails_every_command() {
    let folder = Folder::new();
    let sheared = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    let nodes =
        json!([{"name": "hand", "translation": [0, 1, 0]}, {"matrix": sheared, "children": [0]}]);
    folder.write(
        "shear.gltf",
        gltf(
            nodes,
            "translation",
            &[0.0, 1.0],
            &[0.0, 1.0, 0.0, 0.0, 2.0, 0.0],
        ),
    );
    assert_misses(&folder, "shear.gltf", "hand");
    folder.run(1, "compress shear.gltf --rate 30");
}

/// The hand turns, and with a `reach` it holds something that long.
fn holding(reach: Option<f32>, name: &str) -> String {
    let times = Vec::from_iter((0..=30).map(|frame| frame as f32 / 30.0));
    let turns = times
        .iter()
        .flat_map(|time| Quat::from_rotation_z((20.0 * time).sin()).to_array());
    let nodes =
        json!([{"name": "hand", "children": [1]}, {"translation": [reach.unwrap_or(0.0), 0, 0]}]);
    gltf(nodes, "rotation", &times, &Vec::from_iter(turns))
        .replace("\"move\"", &format!("{name:?}"))
}

#[test]
fn the_mesh_comes_from_the_source_the_skeleton_or_the_rest_of_a_pack() {
    let folder = Folder::new();
    folder.write("long.gltf", holding(Some(2.0), "a"));
    folder.write("short.gltf", holding(Some(0.1), "a"));
    folder.write("bare.gltf", holding(None, "b"));
    let made = |line: &str| folder.first(&format!("compress {line} -o a.bxb"));
    assert_eq!(made("bare.gltf")["covers_mesh"], false);
    assert_eq!(made("long.gltf --shell 3cm")["covers_mesh"], false);
    let shelled = folder.first("verify a.bxb long.gltf --strict");
    assert_eq!(shelled["promise"], "any-time");

    assert_eq!(made("short.gltf")["covers_mesh"], true);
    folder.run(1, "verify a.bxb long.gltf");
    made("bare.gltf --skeleton long.gltf");
    folder.run(0, "verify a.bxb long.gltf --strict");
    folder.run(0, "verify a.bxb bare.gltf --skeleton long.gltf --strict");
    folder
        .run(0, "verify a.bxb bare.gltf")
        .complains("a mesh that this source lacks");

    let packed = folder
        .run(0, "pack bare.gltf long.gltf -o a.bxp --json")
        .json();
    let checked = folder
        .run(0, "verify a.bxp bare.gltf long.gltf --json --strict")
        .json();
    for clips in [&packed["clips"], &checked["clips"]] {
        assert!(clips[0]["covers_mesh"] == true && clips[0]["max_error"] == clips[1]["max_error"]);
    }
}

#[test]
fn a_raised_rate_leaves_a_loop_its_length() {
    let folder = Folder::new();
    let mut arch = vec![0.0; 18];
    (arch[6], arch[9], arch[12]) = (8.0, -8.0, 0.3);
    folder.write(
        "a.gltf",
        gltf(json!([{}]), "translation", &[0.0, 1.0], &arch),
    );
    for (options, seam) in [("", 1.0 / 30.0), (" --rate 10 --between 1mm", 0.1)] {
        let made = folder.first(&format!("compress a.gltf -o a.bxb --looping wrap{options}"));
        let clip = folder.clip("a.bxb");
        assert!(number(&made, "sample_rate") > number(&made, "starting_rate"));
        assert!((clip.info().duration - 1.0 - seam).abs() < 1e-9);
        let halfway = clip.decode_joint(1.0 + seam / 2.0, Rounding::Interpolate, 0);
        assert!((halfway.unwrap().translation[0] - 0.15).abs() < 1e-3);
        assert_eq!(
            folder.first("verify a.bxb a.gltf")["max_error"],
            made["max_error"]
        );
    }
}

#[test]
fn an_export_keeps_a_cut() {
    let folder = Folder::new();
    let path = [0.0, 1.0, 20.0, 21.0].map(|x| [x, 0.0, 0.0]);
    folder.write(
        "shot.gltf",
        gltf(
            json!([{}]),
            "translation",
            &[0.0, 1.0, 1.0, 2.0],
            path.as_flattened(),
        ),
    );
    folder.run(0, "compress shot.gltf -o a.bxb --strict");
    folder.run(0, "export a.bxb");
    folder.run(0, "compress a.glb -o b.bxb --strict");
    let clip = folder.clip("b.bxb");
    for step in 0..=997 {
        let joint = clip.decode_joint(f64::from(step) / 498.5, Rounding::Interpolate, 0);
        assert!(
            !(1.001..19.999).contains(&joint.unwrap().translation[0]),
            "{step}"
        );
    }
    assert_eq!(
        clip.info().sample_count,
        folder.clip("a.bxb").info().sample_count
    );
}

#[test]
fn a_biovision_skeleton_of_no_believable_size_gets_its_precision_from_that_size() {
    let folder = Folder::new();
    folder.write(
        "small.bvh",
        sway(0.0)
            .replace("0 90 0", "0 9 0")
            .replace("0 70 0", "0 7 0"),
    );
    let output = folder.run(0, "compress small.bvh --json");
    output.complains("its precision of 0.01 mm comes from that size");
    assert_eq!(output.json()["clips"][0]["precision"], 0.001);
    folder.run(0, "verify small.bxb small.bvh");
    for named in ["--precision 0.1mm", "--unit cm"] {
        assert_eq!(
            folder.first(&format!("compress small.bvh {named}"))["precision"],
            0.01
        );
    }
}

#[test]
fn the_base_sample_of_an_additive_clip_counts_at_the_files_own_rate() {
    let folder = Folder::new();
    let base_of = |options: &str| {
        let line =
            format!("compress wave.gltf -o a.bxb --additive relative --base-sample 9{options}");
        let rate = number(&folder.first(&line), "sample_rate");
        folder.run(0, "verify a.bxb wave.gltf --base-sample 9");
        let hips = folder
            .clip("a.bxb")
            .decode_joint(0.3, Rounding::Interpolate, 1)
            .unwrap();
        assert!(hips.translation.iter().all(|it| it.abs() < 1e-4));
        rate
    };
    assert!(base_of("") > base_of(" --between off"));
}

#[test]
fn strict_fails_on_a_warning_and_writes_only_the_clean_clips() {
    let folder = Folder::new();
    folder.fetch("cases/negative_time.gltf");
    let warning = "negative_time.gltf: animation 1 \"a1\": its first key is at -0.125 s";
    let strict = folder.run(1, "compress negative_time.gltf -o out --strict");
    strict.complains(&format!("error: {warning}"));
    assert_eq!(folder.list("out"), ["negative_time@a0.bxb"]);

    let lenient = folder.run(0, "compress negative_time.gltf -o out --json");
    lenient.complains(&format!("warning: {warning}"));
    assert_eq!(lenient.json()["warnings"][0]["file"], "negative_time.gltf");
    folder.run(0, "verify out negative_time.gltf");
    folder.run(1, "verify out negative_time.gltf --strict");
}

#[test]
fn a_file_with_no_frame_time_takes_the_given_rate() {
    let folder = Folder::new();
    folder.fetch("cases/frame_time_zero.bvh");
    folder
        .run(1, "compress frame_time_zero.bvh")
        .complains("give the sample rate");
    folder.run(0, "compress frame_time_zero.bvh -o a.bxb --rate 50");
    assert_eq!(
        folder.first("verify a.bxb frame_time_zero.bvh")["sample_count"],
        2
    );
}
