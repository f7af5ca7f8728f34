//! Root motion, against walks whose paths are known.

use crate::evaluate::local_pose;
use crate::oracle::{Exact, exact, object_space, open, pose_at};
use crate::rigs::{Random, Rig, Shape, Style, at, seeds, turn};
use boxbone::clip::{
    self, Additive, BoundsOptions, Clip, ClipBounds, Layer, LayerMode, Looping, Options, RawClip,
    RootMotion, RootMotionOptions, Rounding, ScaleComposition, Skeleton, SkeletonOptions, Turning,
    pose,
};
use boxbone::{Aabb, Error, Stepped, Transform};
use glam::{DAffine3, DQuat, DVec3};
use std::f64::consts::TAU;

const RATE: usize = 30;
/// A foot, the hips, and above them a node that turns and scales the rig, as exporters write it.
const PARENTS: [i32; 3] = [1, 2, -1];
const HIPS: usize = 1;
const SPEED: f64 = 1.5;

/// A loop of one second that goes along z, turning about y, with hips that bob and nod.
pub struct Walk {
    pub skeleton: Skeleton,
    pub clip: Clip<'static>,
    pub motion: RootMotion,
}

/// Where a walk that turns so many degrees a second is at `time`.
fn path(degrees: f64, time: f64) -> DAffine3 {
    let (rate, angle) = (degrees.to_radians(), degrees.to_radians() * time);
    let place = match degrees {
        0.0 => DVec3::Z * time,
        _ => DVec3::new(1.0 - angle.cos(), 0.0, angle.sin()) / rate,
    };
    DAffine3::from_rotation_translation(DQuat::from_rotation_y(angle), place * SPEED)
}

impl Walk {
    pub fn new(looping: Looping, degrees: f64) -> Self {
        Self::with_stepped(looping, degrees, &[])
    }

    fn with_stepped(looping: Looping, degrees: f64, stepped: &[Stepped]) -> Self {
        let top = Transform::new(turn([1.0, 0.0, 0.0], -90.0), [0.0, 0.2, 0.0], [0.5; 3]);
        let samples = RATE + usize::from(looping == Looping::Clamp);
        let pose = |sample: usize| {
            let time = sample as f64 / RATE as f64;
            let wave = (TAU * time).sin();
            let hips = DAffine3::from_rotation_translation(
                DQuat::from_rotation_x(0.1 * wave),
                DVec3::Y * (1.0 + 0.05 * wave),
            );
            let local = Exact::from(&top).matrix().inverse() * path(degrees, time) * hips;
            let (_, rotation, translation) = local.to_scale_rotation_translation();
            [
                at([0.0, 0.0, wave as f32]),
                Transform::new(rotation.as_quat(), translation.as_vec3(), [1.0; 3]),
                top,
            ]
        };
        let poses = Vec::from_iter((0..samples).flat_map(pose));
        let (mut raw, mut options) = (
            RawClip::new(&poses, &PARENTS, samples, RATE as f64),
            Options::default(),
        );
        (raw.stepped, options.looping, options.precision) = (stepped, looping, 1e-6);
        let clip = open(&clip::compress(&raw, &options).unwrap().bytes, &options);
        let skeleton = Skeleton::new(&PARENTS, &SkeletonOptions::default()).unwrap();
        let mut taken = RootMotionOptions::default();
        taken.repeat = true;
        Self {
            motion: RootMotion::new(&skeleton, &clip, HIPS, &taken).unwrap(),
            skeleton,
            clip,
        }
    }

    fn in_place(&self, time: f64) -> Vec<DAffine3> {
        let layer = Layer::new(&self.clip, time).with_root_motion(&self.motion, 0.0);
        object(&local_pose(&self.skeleton, &[layer]))
    }
}

fn object(pose: &[Transform]) -> Vec<DAffine3> {
    object_space(&exact(pose), &PARENTS, ScaleComposition::Matrix)
}

pub fn matrix(motion: Result<Transform, clip::ClipError>) -> DAffine3 {
    Exact::from(&motion.unwrap()).matrix()
}

#[test]
fn ten_loops_move_ten_times_as_far_as_one() {
    for looping in [Looping::Wrap, Looping::Clamp] {
        let walk = Walk::new(looping, 0.0);
        for start in [0.0, 0.37, -4.99] {
            let [one, ten] = [1.0, 10.0]
                .map(|loops| matrix(walk.motion.between(start, start + loops)).translation);
            assert!(one.abs_diff_eq(DVec3::Z * SPEED, 1e-4), "{one}");
            assert!(ten.abs_diff_eq(one * 10.0, 1e-4), "{ten}");
        }
    }
}

#[test]
fn a_turning_walk_follows_its_circle_through_loops_and_backward() {
    for looping in [Looping::Wrap, Looping::Clamp] {
        let walk = Walk::new(looping, 50.0);
        for (from, to) in [
            (0.1, 0.2),
            (0.95, 1.02),
            (0.99, 0.99),
            (0.3, 9.7),
            (2.5, -3.1),
            (1e6, 1e6 + 0.5),
        ] {
            let (found, expected) = (matrix(walk.motion.between(from, to)), path(50.0, to - from));
            assert!(
                found.abs_diff_eq(expected, 2e-3),
                "{from} to {to}: {found} is not {expected}"
            );
        }
    }
}

#[test]
fn in_place_the_hips_stay_put_with_no_jump_at_the_seam() {
    for looping in [Looping::Wrap, Looping::Clamp] {
        let walk = Walk::new(looping, 50.0);
        for time in (-130..260).map(|step| f64::from(step) / 120.0) {
            let (object, wave) = (walk.in_place(time), (TAU * time).sin());
            assert!(
                object[HIPS]
                    .translation
                    .abs_diff_eq(DVec3::Y * (1.0 + 0.05 * wave), 1e-3)
            );
            let foot = object[HIPS].transform_point3(DVec3::Z * wave);
            assert!(object[0].translation.abs_diff_eq(foot, 1e-2), "{time}");
            assert!((object[HIPS].matrix3.x_axis * 2.0).abs_diff_eq(DVec3::X, 1e-3));
        }
    }
}

#[test]
fn the_motion_and_the_pose_in_place_give_back_the_clip_on_any_axes() {
    let turnings = [
        Turning::None,
        Turning::AboutX,
        Turning::AboutY,
        Turning::AboutZ,
        Turning::All,
    ];
    for stepped in [Stepped::NONE, Stepped::ALL] {
        let mut walk = Walk::with_stepped(Looping::Clamp, 50.0, &[stepped; 3]);
        for (bits, turning) in (0..8).flat_map(|bits| turnings.map(|turning| (bits, turning))) {
            let mut options = RootMotionOptions::default();
            (options.along, options.turning) = ([1, 2, 4].map(|bit| bits & bit != 0), turning);
            walk.motion = RootMotion::new(&walk.skeleton, &walk.clip, HIPS, &options).unwrap();
            // Without `repeat`, a clamped clip holds its ends.
            for time in [-1.0, 0.0, 0.31, 0.75, 1.0, 3.0] {
                let motion = matrix(walk.motion.between(0.0, time));
                let played = object(&pose_at(&walk.clip, time, Rounding::Interpolate));
                let place = matrix(walk.motion.at(time));
                assert!((place * walk.in_place(time)[0]).abs_diff_eq(played[0], 1e-5));
                assert!((matrix(walk.motion.at(0.0)) * motion).abs_diff_eq(place, 1e-5));
                if turning == Turning::None {
                    let moved = played[HIPS].translation - DVec3::Y;
                    assert!(motion.abs_diff_eq(
                        DAffine3::from_translation(
                            moved * DVec3::from(options.along.map(f64::from))
                        ),
                        1e-4
                    ));
                }
            }
        }
    }
}

#[test]
fn layers_share_the_motion_as_they_share_the_joint() {
    let walk = Walk::new(Looping::Wrap, 0.0);
    let walking =
        |seconds| Layer::new(&walk.clip, 0.9 + seconds).with_root_motion(&walk.motion, 0.9);
    let still = Layer::new(&walk.clip, 0.0);
    let over = still.with_mode(LayerMode::Override).with_weight(0.25);
    let cases: [(&[Layer], f64); 6] = [
        (&[], 0.0),
        (&[walking(1.0), walking(3.0).with_weight(3.0)], 2.5),
        (&[walking(2.0), still], 1.0),
        (&[walking(2.0), still.with_mask(&[1.0, 0.0, 1.0])], 2.0),
        (&[over, walking(2.0)], 1.5),
        (&[walking(2.0).with_weight(0.0)], 0.0),
    ];
    for (layers, seconds) in cases {
        assert!(matrix(RootMotion::of_layers(layers)).abs_diff_eq(path(0.0, seconds), 1e-3));
    }
}

#[test]
fn a_cut_moves_the_character_at_once_and_is_no_stride_of_a_loop() {
    // The hips go 1 m in each step, and 50 m between the first two samples.
    let poses = [0.0, 50.0, 51.0, 52.0].map(|z| at([0.0, 1.0, z]));
    let cuts = [
        Stepped::TRANSLATION,
        Stepped::NONE,
        Stepped::NONE,
        Stepped::NONE,
    ];
    let (mut raw, mut options) = (RawClip::new(&poses, &[-1], 4, 1.0), Options::default());
    (raw.cuts, options.looping) = (&cuts, Looping::Wrap);
    let clip = open(&clip::compress(&raw, &options).unwrap().bytes, &options);
    let skeleton = Skeleton::new(&[-1], &SkeletonOptions::default()).unwrap();
    let motion = RootMotion::new(&skeleton, &clip, 0, &RootMotionOptions::default()).unwrap();
    for (time, z) in [
        (0.9, 0.0),
        (1.0, 50.0),
        (1.5, 50.5),
        (4.0, 53.0),
        (4.9, 53.0),
    ] {
        let moved = matrix(motion.between(0.0, time)).translation;
        assert!(moved.abs_diff_eq(DVec3::Z * z, 1e-3), "{time}: {moved}");
        let layer = Layer::new(&clip, time).with_root_motion(&motion, 0.0);
        assert!(local_pose(&skeleton, &[layer])[0].translation[2].abs() < 1e-3);
    }
}

#[test]
fn a_wide_turn_is_taken_at_a_steady_rate() {
    let poses = [0.0, 120.0]
        .map(|degrees| Transform::new(turn([0.0, 1.0, 0.0], degrees), [0.0; 3], [1.0; 3]));
    let mut options = Options::default();
    options.precision = 1e-6;
    let raw = RawClip::new(&poses, &[-1], 2, 1.0);
    let clip = open(&clip::compress(&raw, &options).unwrap().bytes, &options);
    let skeleton = Skeleton::new(&[-1], &SkeletonOptions::default()).unwrap();
    let motion = RootMotion::new(&skeleton, &clip, 0, &RootMotionOptions::default()).unwrap();
    for time in [0.2, 0.75] {
        let wanted = DAffine3::from_rotation_y(f64::to_radians(120.0 * time));
        assert!(
            matrix(motion.between(0.0, time)).abs_diff_eq(wanted, 1e-4),
            "{time}"
        );
    }
}

#[test]
fn a_place_that_is_stepped_in_every_frame_keeps_a_rotation_of_unit_length() {
    let step = [Walk::new(Looping::Wrap, 50.0)
        .motion
        .between(0.0, 1.0 / 60.0)
        .unwrap()];
    let mut place = [Transform::IDENTITY];
    for _ in 0..200_000 {
        pose::apply_additive(&mut place, &step, Additive::Relative).unwrap();
    }
    assert!((glam::Quat::from_array(place[0].rotation).length() - 1.0).abs() < 2e-7);
}

/// Any joint of any plain clip, with moving ancestors, stepped tracks and every choice of options.
#[test]
fn on_random_rigs_the_path_gives_back_the_clip_and_bounds_hold_it_in_place() {
    for seed in seeds(150) {
        let random = &mut Random(seed);
        let shape = Shape {
            styles: &[
                Style::Still,
                Style::Hinge,
                Style::Sway,
                Style::Spin,
                Style::Noise,
            ],
            ..Shape::character(random.pick(&[1, 3, 7]), random.pick(&[1, 2, 9, 40]))
        };
        let mut rig = Rig::new(random, shape);
        let (start, speed) = (random.vector() * 5.0, random.vector() * 0.2);
        for (sample, pose) in rig.poses.chunks_mut(shape.joints).enumerate() {
            pose[0].translation = (start + speed * sample as f64).as_vec3().to_array();
        }
        let stepped =
            Vec::from_iter((0..shape.joints).map(|_| Stepped(random.pick(&[0, 0, 0, 1, 2, 3]))));
        let (mut raw, mut options) = (rig.raw(), Options::default());
        (raw.stepped, options.looping) = (&stepped, random.pick(&[Looping::Clamp, Looping::Wrap]));
        let clip = open(&clip::compress(&raw, &options).unwrap().bytes, &options);
        let skeleton = Skeleton::new(&rig.parents, &SkeletonOptions::default()).unwrap();
        let mut taken = RootMotionOptions::default();
        taken.turning = random.pick(&[
            Turning::AboutUp,
            Turning::AboutZ,
            Turning::All,
            Turning::None,
        ]);
        (taken.repeat, taken.face_forward) = (random.chance(0.5), random.chance(0.5));
        let joint = random.below(shape.joints);
        let motion = RootMotion::new(&skeleton, &clip, joint, &taken).unwrap();
        let mut in_place = BoundsOptions::default();
        in_place.root_motion = Some(&motion);
        let bounds =
            ClipBounds::new(&clip, &rig.parents, &vec![0.0; shape.joints], &in_place).unwrap();

        let space =
            |pose: &[Transform]| object_space(&exact(pose), &rig.parents, ScaleComposition::Matrix);
        let (rate, last) = (raw.sample_rate, (shape.samples - 1) as f64);
        for _ in 0..100 {
            let along =
                (random.signed() * 2.5 * (last + 1.0) * 64.0).round() / random.pick(&[64.0, 63.7]);
            let mut layer = Layer::new(&clip, along / rate).with_root_motion(&motion, 0.0);
            if (0.0..last).contains(&along) {
                let played = space(&pose_at(&clip, layer.time, Rounding::Interpolate))[joint];
                let found =
                    matrix(motion.at(layer.time)) * space(&local_pose(&skeleton, &[layer]))[joint];
                assert!(found.abs_diff_eq(played, 2e-5), "{found} is not {played}");
            }
            layer.rounding = random.pick(&[
                Rounding::Interpolate,
                Rounding::Interpolate,
                Rounding::Ceiling,
            ]);
            let Aabb { min, max } = bounds
                .over(layer.time - random.unit() * 0.01, layer.time)
                .unwrap();
            for object in space(&local_pose(&skeleton, &[layer])) {
                let point = object.translation.as_vec3();
                assert!(
                    point.cmpge(min.into()).all() && point.cmple(max.into()).all(),
                    "{along}"
                );
            }
        }
    }
}

#[test]
fn the_bounds_of_a_walk_in_place_stay_round_the_origin() {
    for looping in [Looping::Wrap, Looping::Clamp] {
        let walk = Walk::new(looping, 0.0);
        let mut options = BoundsOptions::default();
        options.root_motion = Some(&walk.motion);
        let bounds = ClipBounds::new(&walk.clip, &PARENTS, &[0.0; 3], &options).unwrap();
        // The foot swings half a metre each way, while the clip itself goes 1.5 m.
        let whole = bounds.over(0.0, 7.0).unwrap();
        assert!(
            (whole.max[2] - 0.5).abs() < 0.02 && (whole.min[2] + 0.5).abs() < 0.02,
            "{whole:?}"
        );
        let other = Walk::new(looping, 10.0);
        let refused = ClipBounds::new(&other.clip, &PARENTS, &[0.0; 3], &options);
        assert_eq!(refused.unwrap_err().kind, Error::InvalidArgument);
    }
}
