//! Where a character heads through rolls, spins and swaying turns, with the default options.

use crate::evaluate::local_pose;
use crate::oracle::{Exact, open};
use crate::rigs::at;
use crate::root_motion::matrix;
use boxbone::Transform;
use boxbone::clip::{
    self, Axes, Clip, Layer, Looping, Options, RawClip, RootMotion, RootMotionOptions, Skeleton,
    SkeletonOptions,
};
use glam::{DQuat, DVec3};
use std::f64::consts::{PI, TAU};

const RATE: f64 = 30.0;
/// The degrees by which the default precision lets two samples of a lone joint differ.
const COMPRESSION: f64 = 0.47;

/// How a take is stored.
#[derive(Clone, Copy, PartialEq, Debug)]
enum Form {
    Once,
    Repeated,
    Wrapped,
    WrappedWithEnd,
}

const LOOPS: [Form; 3] = [Form::Repeated, Form::Wrapped, Form::WrappedWithEnd];

/// Hips that are written with y up, and stored in some axes.
struct Take {
    skeleton: Skeleton,
    clip: Clip<'static>,
    motion: RootMotion,
    /// From y up to those axes.
    stand: DQuat,
}

impl Take {
    fn new(form: Form, axes: Axes, seconds: f64, hips: impl Fn(f64) -> (DQuat, DVec3)) -> Self {
        let stand = DQuat::from_rotation_x(if axes == Axes::Z_UP { PI / 2.0 } else { 0.0 });
        let stored = |(rotation, place): (DQuat, DVec3)| {
            Transform::new(
                (stand * rotation).as_quat(),
                (stand * place).as_vec3(),
                [1.0; 3],
            )
        };
        let steps = (seconds * RATE).round() as usize;
        let poses = Vec::from_iter((0..=steps).map(|sample| stored(hips(sample as f64 / RATE))));
        let wraps = matches!(form, Form::Wrapped | Form::WrappedWithEnd);
        let samples = steps + usize::from(!wraps);
        let (mut raw, mut options) = (
            RawClip::new(&poses[..samples], &[-1], samples, RATE),
            Options::default(),
        );
        if wraps {
            options.looping = Looping::Wrap;
        }
        if form == Form::WrappedWithEnd {
            raw.loop_end = &poses[steps..];
        }
        let clip = open(&clip::compress(&raw, &options).unwrap().bytes, &options);
        let (rest, mut rig) = (
            [stored((DQuat::IDENTITY, DVec3::Y))],
            SkeletonOptions::default(),
        );
        (rig.rest_pose, rig.axes) = (&rest, Some(axes));
        let skeleton = Skeleton::new(&[-1], &rig).unwrap();
        let mut taken = RootMotionOptions::default();
        taken.repeat = form == Form::Repeated;
        Self {
            motion: RootMotion::new(&skeleton, &clip, 0, &taken).unwrap(),
            skeleton,
            clip,
            stand,
        }
    }

    /// The degrees that the character has turned at each 1/60 s from the start to `end`, which may
    /// be before it.
    fn headings(&self, end: f64) -> Vec<f64> {
        let step = end.signum() / 60.0;
        let turns = (0..(end / step).round() as u32).map(|frame| {
            let [from, to] = [frame, frame + 1].map(|at| f64::from(at) * step);
            let turn = Exact::from(&self.motion.between(from, to).unwrap()).rotation;
            let turn = self.stand.inverse() * turn.to_scaled_axis();
            assert!(turn.x.abs() + turn.z.abs() < 1e-6);
            turn.y.to_degrees()
        });
        Vec::from_iter(turns.scan(0.0, |sum, turn| {
            *sum += turn;
            Some(*sum)
        }))
    }

    fn in_place(&self, time: f64) -> Exact {
        let layer = Layer::new(&self.clip, time).with_root_motion(&self.motion, 0.0);
        let own = Exact::from(&local_pose(&self.skeleton, &[layer])[0]);
        Exact {
            rotation: self.stand.inverse() * own.rotation,
            translation: self.stand.inverse() * own.translation,
            ..own
        }
    }
}

fn about(axis: DVec3, degrees: f64) -> DQuat {
    DQuat::from_axis_angle(axis, degrees.to_radians())
}

/// Hips that twist by 8° and rock by 4° in each stride.
fn sway(strides: f64) -> DQuat {
    about(DVec3::Y, 8.0 * (TAU * strides + 1.0).sin())
        * about(DVec3::Z, 4.0 * (TAU * strides).cos())
}

fn ease(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(f64::abs).fold(0.0, f64::max)
}

#[test]
fn rolls_and_cartwheels_keep_their_heading_either_way_in_time() {
    for (axes, axis) in [Axes::Y_UP, Axes::Z_UP]
        .into_iter()
        .flat_map(|axes| [DVec3::X, DVec3::Z, -DVec3::X].map(|axis| (axes, axis)))
    {
        for form in [Form::Once].into_iter().chain(LOOPS) {
            let take = Take::new(form, axes, 1.0, |time| {
                let tip = about(axis.cross(DVec3::Y), 5.0 * (PI * time).sin());
                (
                    tip * about(axis, 360.0 * time),
                    DVec3::new(0.0, 0.6, 3.0 * time),
                )
            });
            for end in [3.0, -3.0] {
                let headings = take.headings(end);
                assert!(
                    largest(headings.iter().copied()) < 2.0,
                    "{form:?}: {headings:?}"
                );
                assert!(
                    headings.last().unwrap().abs() < 0.2,
                    "{form:?}: {headings:?}"
                );
            }
        }
    }
}

#[test]
fn a_take_that_ends_upside_down_keeps_its_heading() {
    let take = Take::new(Form::Once, Axes::Y_UP, 1.0, |time| {
        (
            about(DVec3::Z, 3.0 * time) * about(DVec3::X, 179.0 * time),
            DVec3::Y,
        )
    });
    assert!(largest(take.headings(1.0)) < 10.0);
}

#[test]
fn a_spin_and_a_quick_turn_keep_all_of_their_angle() {
    for (axes, degrees) in [Axes::Y_UP, Axes::Z_UP]
        .into_iter()
        .flat_map(|axes| [90.0, -180.0, 360.0, 750.0].map(|it| (axes, it)))
    {
        for form in [Form::Once].into_iter().chain(LOOPS) {
            let take = Take::new(form, axes, 2.0, |time| {
                (
                    about(DVec3::Y, degrees * ease((time - 0.7) / 0.5)) * sway(time),
                    DVec3::Y,
                )
            });
            let turned = *take.headings(2.0).last().unwrap();
            assert!(
                (turned - degrees).abs() < COMPRESSION,
                "{form:?}: {turned} of {degrees}"
            );
            if form != Form::Once {
                assert!((take.headings(-4.0).last().unwrap() + 2.0 * turned).abs() < 0.01);
                let seam = take
                    .in_place(1.999)
                    .rotation
                    .angle_between(take.in_place(2.001).rotation);
                assert!(seam.to_degrees() < 2.0);
            }
        }
    }
}

#[test]
fn a_turn_with_swaying_hips_is_steady_and_the_sway_stays_in_the_pose() {
    for form in [Form::Once].into_iter().chain(LOOPS) {
        let take = Take::new(form, Axes::Z_UP, 4.0, |time| {
            let heading = about(DVec3::Y, 30.0 * time);
            (heading * sway(time), heading * DVec3::new(-3.0, 1.0, 0.0))
        });
        let errors = (1..)
            .zip(take.headings(4.0))
            .map(|(frame, found)| found - f64::from(frame) / 2.0);
        // A take that does not loop starts and ends at the heading that its hips have there.
        assert!(largest(errors) < if form == Form::Once { 7.5 } else { 0.3 });
        let twists = [0.09, 0.59].map(|time| take.in_place(2.0 + time).rotation.to_scaled_axis().y);
        assert!((twists[0] - twists[1]).to_degrees() > 15.0);
    }
}

#[test]
fn a_long_loop_that_weaves_is_followed() {
    let weave = |time: f64| 40.0 * (TAU * time / 8.0).sin();
    let take = Take::new(Form::Repeated, Axes::Y_UP, 8.0, |time| {
        (about(DVec3::Y, weave(time)) * sway(time), DVec3::Y)
    });
    let errors = (1..)
        .zip(take.headings(8.0))
        .map(|(frame, found)| found - weave(f64::from(frame) / 60.0));
    assert!(largest(errors) < 3.0);
}

#[test]
fn an_authored_root_is_followed_exactly() {
    let angle = |time: f64| 170.0 * ease(time * 4.0) + 6.0 * (TAU * 2.0 * time).sin();
    let take = Take::new(Form::Once, Axes::Z_UP, 1.0, |time| {
        (
            about(DVec3::Y, angle(time)) * about(DVec3::X, 20.0),
            DVec3::ZERO,
        )
    });
    let at_samples = (1..).zip(take.headings(1.0).into_iter().skip(1).step_by(2));
    assert!(
        largest(at_samples.map(|(sample, found)| found - angle(f64::from(sample) / RATE)))
            < COMPRESSION
    );
}

#[test]
fn no_blend_of_straight_gaits_veers() {
    for (form, pace) in LOOPS
        .into_iter()
        .flat_map(|form| [0.015, 0.05, 0.11].map(|pace| (form, pace)))
    {
        let gaits = [(2.0, 1.3), (0.8, 2.5), (0.6, 3.3)].map(|(seconds, meters)| {
            Take::new(form, Axes::Y_UP, seconds, |time| {
                (
                    sway(time / seconds + meters),
                    DVec3::new(0.0, 1.0, meters * time / seconds),
                )
            })
        });
        let mut layers = gaits
            .each_ref()
            .map(|it| Layer::new(&it.clip, 0.0).with_root_motion(&it.motion, 0.0));
        let mut place = glam::DAffine3::IDENTITY;
        for frame in 0..3600 {
            for (gait, layer) in (0..).zip(&mut layers) {
                layer.weight =
                    (1.0 - (1.0 + (frame as f32 * pace).sin() - gait as f32).abs()).max(0.0);
            }
            clip::advance(&mut layers, 1.0 / 60.0).unwrap();
            place *= matrix(RootMotion::of_layers(&layers));
        }
        assert!(
            place.translation.z > 100.0 && place.translation.x.abs() < 0.05,
            "{form:?}: {place}"
        );
    }
}

#[test]
fn a_capture_stands_where_the_rest_pose_does_and_faces_forward_if_asked() {
    for axes in [Axes::Y_UP, Axes::Z_UP] {
        let facing = about(DVec3::Y, 130.0);
        let mut take = Take::new(Form::Repeated, axes, 1.0, |time| {
            (
                facing * sway(time),
                DVec3::new(3.0, 0.9, 2.0) + facing * DVec3::Z * time,
            )
        });
        for (face_forward, direction) in [(false, facing * DVec3::Z), (true, DVec3::Z)] {
            let mut options = RootMotionOptions::default();
            (options.repeat, options.face_forward) = (true, face_forward);
            take.motion = RootMotion::new(&take.skeleton, &take.clip, 0, &options).unwrap();
            assert!(
                take.in_place(2.4)
                    .translation
                    .abs_diff_eq(DVec3::Y * 0.9, 1e-3)
            );
            let moved = take.stand.inverse() * matrix(take.motion.between(0.0, 1.0)).translation;
            assert!(moved.abs_diff_eq(direction, 0.01), "{moved}");
            let start = take.stand.inverse() * matrix(take.motion.at(0.0)).translation;
            assert!(start.abs_diff_eq(DVec3::new(3.0, 0.0, 2.0), 1e-3));
        }
    }
}

#[test]
fn a_climb_keeps_its_starting_height_when_that_is_taken_too() {
    let poses = [at([1.0, 0.7, 0.0]), at([1.0, 2.7, 0.0])];
    let (raw, options) = (RawClip::new(&poses, &[-1], 2, 1.0), Options::default());
    let clip = open(&clip::compress(&raw, &options).unwrap().bytes, &options);
    let skeleton = Skeleton::new(&[-1], &SkeletonOptions::default()).unwrap();
    let mut taken = RootMotionOptions::default();
    taken.along = [true; 3];
    let motion = RootMotion::new(&skeleton, &clip, 0, &taken).unwrap();
    let pose = local_pose(
        &skeleton,
        &[Layer::new(&clip, 0.5).with_root_motion(&motion, 0.0)],
    );
    assert!(
        Exact::from(&pose[0])
            .translation
            .abs_diff_eq(DVec3::Y * 0.7, 1e-3)
    );
}

#[test]
fn where_no_axes_are_stated_the_axis_of_turning_is_up() {
    let poses = [at([5.0, 5.0, 1.0]), at([6.0, 7.0, 1.5])];
    let (raw, options) = (RawClip::new(&poses, &[-1], 2, 1.0), Options::default());
    let clip = open(&clip::compress(&raw, &options).unwrap().bytes, &options);
    let mut taken = RootMotionOptions::default();
    taken.turning = clip::Turning::AboutZ;
    for (axes, moved) in [(None, [1.0, 2.0, 0.0]), (Some(Axes::Y_UP), [1.0, 0.0, 0.5])] {
        let mut rig = SkeletonOptions::default();
        rig.axes = axes;
        let motion = RootMotion::new(&Skeleton::new(&[-1], &rig).unwrap(), &clip, 0, &taken);
        let found = matrix(motion.unwrap().between(0.0, 1.0)).translation;
        assert!(found.abs_diff_eq(moved.into(), 1e-3), "{found}");
    }
}
