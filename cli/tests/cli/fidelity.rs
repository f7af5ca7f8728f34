//! The error against the source's own curves, `--between` and `--strict`.

use crate::support::*;
use boxbone::{Transform, clip::Rounding};
use serde_json::Value;

fn number(clip: &Value, member: &str) -> f64 {
    clip[member].as_f64().unwrap()
}

#[test]
fn a_named_rate_that_misses_keys_is_never_called_within() {
    let folder = Folder::new();
    folder.fetch("cases/sparse_24.gltf");
    let made = folder.first("compress sparse_24.gltf -o a.bxb");
    assert!(made["keys_within_precision"] == true && number(&made, "max_error_at_keys") <= 1e-4);

    for line in [
        "compress sparse_24.gltf -o a.bxb --rate 30",
        "verify a.bxb sparse_24.gltf",
    ] {
        let output = folder.run(0, &format!("{line} --report page.html"));
        output.says("1 OUTSIDE the precision at the source's keys");
        output
            .complains("joint \"n\" is 5.1")
            .complains("--between LENGTH");
        let page = String::from_utf8(folder.read("page.html")).unwrap();
        assert!(page.contains("Outside the precision at the source's keys"));
        assert!(!(page + &output.out).to_lowercase().contains("within"));
        // The peak of 1 m at 5/24 s lies a quarter of the way from 0.96 m to 0.914 m.
        let clip = folder.first(line);
        assert!((number(&clip, "max_error_at_keys") - 0.051_43).abs() < 2e-4);
        assert_eq!(clip["keys_within_precision"], false);
    }
}

#[test]
fn the_error_between_keys_is_reported_and_can_be_bounded() {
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

    let plain = folder.first("compress cubic_10.gltf -o a.bxb");
    let share = number(&plain, "max_error_between_keys") / true_error();
    assert!(
        true_error() > 0.05 && (0.95..1.001).contains(&share),
        "{share}"
    );
    folder
        .run(1, "verify a.bxb cubic_10.gltf --between 1mm")
        .complains("than --between allows");

    let raised = folder.first("compress cubic_10.gltf -o a.bxb --between 1mm");
    assert!(true_error() <= 1e-3 && number(&raised, "sample_rate") < 600.0);
    folder.run(0, "verify a.bxb cubic_10.gltf --between 1mm --strict");
    folder
        .run(2, "compress cubic_10.gltf --between 1um")
        .complains("less than --precision");
}

#[test]
fn a_jump_between_samples_cannot_be_bounded() {
    let folder = Folder::new();
    folder.fetch("cases/step_end.gltf");
    let line = "compress step_end.gltf -o out --rate 7.3 --between 1mm";
    folder.run(1, line).complains("--between cannot be met");
    assert!(!folder.path("out").exists());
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
