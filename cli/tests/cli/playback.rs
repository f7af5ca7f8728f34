//! Markers from the command line, and real gaits that are played from a pack.

use crate::pack::open;
use crate::support::*;
use boxbone::clip::pose::Matrix;
use boxbone::clip::{Character, Clip, Layer, RootMotion, RootMotionOptions, Skeleton, advance};
use glam::{Affine3A, Quat};
use serde_json::json;
use std::{env, fs, path::Path};

fn markers<'a>(clip: &'a Clip) -> Vec<(&'a str, f64)> {
    Vec::from_iter(clip.markers().map(|marker| (marker.name, marker.time)))
}

#[test]
fn markers_come_from_an_option_or_a_settings_file_and_inspect_shows_them() {
    let folder = Folder::new();
    folder.run(
        0,
        "compress sway.bvh --markers step=0.75,0.25s --markers a=b=1",
    );
    assert_eq!(
        markers(&folder.clip("sway.bxb")),
        [("step", 0.25), ("step", 0.75), ("a=b", 1.0)]
    );
    folder
        .run(0, "inspect sway.bxb")
        .says("step at 0.25 s, step at 0.75 s");
    assert_eq!(
        folder.first("inspect sway.bxb")["markers"][2],
        json!({"name": "a=b", "time": 1.0})
    );

    folder.write("other.bvh", sway(10.0));
    let settings = "[sway]\nmarkers = { left_foot = 0.1, \"right foot\" = [0.6, 1] }\n\
         [\"*\"]\nmarkers.start = 0\n";
    folder.write("a.toml", settings);
    folder.run(0, "pack sway.bvh other.bvh -o a.bxp --settings a.toml");
    let pack = open(&folder, "a.bxp");
    let expected = [
        ("start", 0.0),
        ("left_foot", 0.1),
        ("right foot", 0.6),
        ("right foot", 1.0),
    ];
    assert_eq!(markers(&pack.clip("sway").unwrap()), expected);
    assert_eq!(markers(&pack.clip("other").unwrap()), expected[..1]);
    folder
        .run(0, "inspect a.bxp --tracks")
        .says("left_foot at 0.1 s");
    folder.run(0, "verify a.bxp .");
}

#[test]
fn a_bad_marker_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    for (line, words) in [
        (
            "markers = { late = 12 }",
            "the marker \"late\" is at 12 s, but the clip ends at 1.3 s",
        ),
        ("markers = { early = -1 }", "seconds from 0 on"),
        ("markers = [0.5]", "a name and seconds"),
    ] {
        folder.write("a.toml", format!("[sway]\n{line}"));
        folder
            .run(1, "pack sway.bvh -o a.bxp --settings a.toml")
            .complains(words);
        assert!(!folder.path("a.bxp").exists());
    }
}

/// The walk, the jog and the run, in metres.
fn studio_gaits(options: &str) -> boxbone::clip::Pack<'static> {
    let (studio, folder) = (
        env::var("BOXBONE_STUDIO").expect("BOXBONE_STUDIO is not set"),
        Folder::new(),
    );
    for take in ["skeleton", "walk", "jog", "run"] {
        let bytes = fs::read(Path::new(&studio).join(format!("pab_{take}.fbx"))).unwrap();
        folder.write(&format!("{take}.fbx"), bytes);
    }
    let line = "pack walk.fbx jog.fbx run.fbx -o a.bxp --skeleton skeleton.fbx --output-unit 1m";
    folder.run(0, format!("{line} {options}").trim_end());
    open(&folder, "a.bxp")
}

fn in_place(skeleton: &Skeleton, clips: &[Clip; 3]) -> [RootMotion; 3] {
    let mut options = RootMotionOptions::default();
    options.repeat = true;
    let hips = skeleton.joint("Hips").unwrap();
    clips
        .each_ref()
        .map(|clip| RootMotion::new(skeleton, clip, hips, &options).unwrap())
}

#[test]
#[ignore = "needs BOXBONE_STUDIO"]
fn a_studios_straight_gaits_go_straight_in_a_blend_space() {
    for options in ["", "--looping wrap --precision 1cm"] {
        let pack = studio_gaits(options);
        let clips = [0, 1, 2].map(|index| pack.clip_at(index).unwrap());
        let motions = in_place(pack.skeleton(), &clips);
        let mut layers =
            [0, 1, 2].map(|at| Layer::new(&clips[at], 0.0).with_root_motion(&motions[at], 0.0));
        let mut place = Affine3A::IDENTITY;
        for frame in 0..3600 {
            for (gait, layer) in (0..).zip(&mut layers) {
                layer.weight =
                    (1.0 - (1.0 + (frame as f32 * 0.015).sin() - gait as f32).abs()).max(0.0);
            }
            advance(&mut layers, 1.0 / 60.0).unwrap();
            let step = RootMotion::of_layers(&layers).unwrap();
            place *= Affine3A::from_rotation_translation(
                Quat::from_array(step.rotation),
                step.translation.into(),
            );
        }
        assert!(
            place.translation.z > 170.0 && place.translation.x.abs() < 0.1,
            "{place}"
        );
    }
}

#[test]
#[ignore = "needs BOXBONE_STUDIO"]
fn a_studios_walk_and_run_keep_their_toes_above_the_ground_in_step() {
    let pack = studio_gaits("--looping wrap");
    let (skeleton, [walk, run]) = (
        pack.skeleton(),
        [0, 2].map(|index| pack.clip_at(index).unwrap()),
    );
    let toes = ["LeftFootThumb1", "RightFootThumb1"].map(|name| skeleton.joint(name).unwrap());
    let lowest = |mut layers: Vec<Layer>, step: fn(&mut [Layer])| {
        let heights = (0..600).flat_map(|_| {
            step(&mut layers);
            let mut object = vec![Matrix::IDENTITY; skeleton.joint_count()];
            let mut character = Character::new(&layers);
            character.object_matrices = Some(&mut object);
            skeleton
                .evaluate(&mut [character], &mut vec![0; skeleton.scratch_bytes()])
                .unwrap();
            toes.map(|toe| object[toe].translation[1])
        });
        heights.fold(f32::MAX, f32::min)
    };
    let in_step: fn(&mut [Layer]) = |layers| advance(layers, 1.0 / 60.0).unwrap();
    let both = vec![Layer::new(&walk, 0.0), Layer::new(&run, 0.0)];
    let ground = lowest(both[..1].to_vec(), in_step).min(lowest(both[1..].to_vec(), in_step));
    let at_one_time = lowest(both.clone(), |layers| {
        layers.iter_mut().for_each(|it| it.time += 1.0 / 60.0)
    });
    let depths = [at_one_time, lowest(both, in_step)].map(|height| ground - height);
    assert!(depths[0] > 0.04 && depths[1] < 0.0, "{depths:?}");
}
