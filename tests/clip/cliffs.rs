//! One odd joint costs only its own tracks, and a looser precision never costs much more.

use crate::effort::high;
use crate::oracle::{compress_checked, frames};
use crate::rigs::{Random, Rig, Shape, at};
use boxbone::clip::{self, Additive, Options, RawClip};
use boxbone::{Stepped, Transform};

fn character() -> Rig {
    Rig::new(&mut Random(11), Shape::character(24, 60))
}

fn size(raw: &RawClip, options: &Options) -> usize {
    clip::compress(raw, options).unwrap().bytes.len()
}

/// Each way of saying that a leaf does not matter must cost at most 5%.
pub fn assert_a_careless_leaf_is_cheap(raw: &RawClip) {
    let (joints, plain) = (raw.parents.len(), Options::default());
    let is_leaf = |&joint: &usize| !raw.parents.contains(&(joint as i32));
    let leaf = (0..joints).rfind(is_leaf).unwrap();
    for (precision, shell) in [(f32::MAX, 0.03), (1e12, 0.03), (1e-4, 1e-20)] {
        let (mut precisions, mut shells) = (vec![1e-4; joints], vec![0.03; joints]);
        (precisions[leaf], shells[leaf]) = (precision, shell);
        for mut options in [plain, high(plain)] {
            let usual = size(raw, &options);
            (options.joint_precisions, options.joint_shell_distances) = (&precisions, &shells);
            let clip = compress_checked(raw, &options);
            assert_eq!(clip.info().raw_tracks, 0);
            // The table of each joint's tolerances is no part of the motion.
            let motion = clip.bytes().len() - clip.byte_counts().metadata;
            assert!(motion * 100 <= usual * 105, "{motion} against {usual}");
            let stored = clip.joint_tolerances().nth(leaf);
            assert_eq!(stored, Some((precision, shell)));
        }
    }
}

/// Hangs a prop from `parent`, which is a kilometre away at `sample`.
pub fn assert_a_far_prop_is_named(raw: &RawClip, parent: i32, sample: usize) {
    let joints = raw.parents.len();
    let mut poses: Vec<Transform> = Vec::new();
    for (index, pose) in raw.poses.chunks(joints).enumerate() {
        poses.extend(pose);
        poses.push(at([if index == sample { 1000.0 } else { 0.1 }, 0.0, 0.0]));
    }
    let parents = [raw.parents, &[parent]].concat();
    let with_prop = RawClip::new(&poses, &parents, raw.sample_count, raw.sample_rate);
    for options in [Options::default(), high(Options::default())] {
        assert_eq!(clip::compress(raw, &options).unwrap().report.warning, None);
        let report = clip::compress(&with_prop, &options).unwrap().report;
        let warning = report.warning.unwrap();
        assert_eq!((warning.joint, warning.sample), (joints, sample));
        let clip = compress_checked(&with_prop, &options);
        assert_eq!(warning.tracks, clip.info().raw_tracks);
        let sentence = format!("joint {joints} at sample {sample} ");
        assert!(warning.to_string().starts_with(&sentence));
    }
}

/// The most that a precision costs over any finer one, from `finest` on in steps of 4%.
pub fn worst_rise(raw: &RawClip, mut options: Options, finest: f32, steps: usize) -> f64 {
    let (mut smallest, mut worst) = (f64::INFINITY, 0.0f64);
    options.precision = finest;
    for _ in 0..steps {
        let bytes = size(raw, &options) as f64;
        (worst, smallest) = (worst.max(bytes / smallest), smallest.min(bytes));
        options.precision *= 1.04;
    }
    worst
}

#[test]
fn a_leaf_that_does_not_matter_costs_nothing() {
    assert_a_careless_leaf_is_cheap(&character().raw());
}

#[test]
fn a_joint_beyond_the_arithmetic_keeps_only_its_own_chain_in_full() {
    let rig = character();
    let (raw, leaf) = (rig.raw(), rig.parents.len() - 1);
    let parent = |&joint: &usize| usize::try_from(rig.parents[joint]).ok();
    let chain = std::iter::successors(Some(leaf), parent).count();
    for (precision, shell) in [(1e-30, 0.03), (1e-4, 1e20)] {
        let (mut precisions, mut shells) = (vec![1e-4; leaf + 1], vec![0.03; leaf + 1]);
        (precisions[leaf], shells[leaf]) = (precision, shell);
        let mut options = Options::default();
        (options.joint_precisions, options.joint_shell_distances) = (&precisions, &shells);
        for options in [options, high(options)] {
            let info = compress_checked(&raw, &options).info();
            assert!(info.raw_tracks <= 2 * chain && info.moving_tracks > 0);
            let warning = clip::compress(&raw, &options).unwrap().report.warning;
            assert_eq!(warning.map(|warning| warning.joint), Some(leaf));
        }
    }
}

#[test]
fn a_prop_that_is_far_away_for_one_sample_is_named() {
    assert_a_far_prop_is_named(&character().raw(), 20, 37);
}

#[test]
fn a_looser_precision_never_costs_much_more() {
    for seed in 0..3 {
        let rig = Rig::new(&mut Random(seed), Shape::character(20, 32));
        let rise = worst_rise(&rig.raw(), Options::default(), 4e-7, 50);
        assert!(rise <= 1.15, "seed {seed}: {rise}");
    }
}

#[test]
fn a_scale_that_hides_a_joint_is_exactly_zero() {
    let held: &[f32] = &[1.0, 1.0, 0.4, 0.0, 0.0, 0.7, 1.0];
    for (scales, stepped) in [(&[1.0, 0.0, 1.0][..], Stepped::SCALE), (held, Stepped(0))] {
        for (additive, offset) in [(None, 0.0), (Some(Additive::OnePlusScale), -1.0)] {
            let scaled = |&scale: &f32| Transform {
                scale: [scale + offset; 3],
                ..Transform::IDENTITY
            };
            let (poses, stepped) = (Vec::from_iter(scales.iter().map(scaled)), [stepped]);
            let mut raw = RawClip::new(&poses, &[-1], scales.len(), 1.0);
            (raw.stepped, raw.additive) = (&stepped, additive);
            raw.additive_base = additive.map_or(&[], |_| &[Transform::IDENTITY]);
            for options in [Options::default(), high(Options::default())] {
                let decoded = frames(&compress_checked(&raw, &options));
                for (decoded, _) in decoded.iter().zip(scales).filter(|pair| *pair.1 == 0.0) {
                    assert_eq!(decoded.scale, [offset; 3]);
                }
                assert_eq!(clip::compress(&raw, &options).unwrap().report.warning, None);
            }
        }
    }
}
