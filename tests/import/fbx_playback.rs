//! With the defaults, a clip plays an FBX file as its author sees it.

use crate::fbx::both;
use crate::fbx_writer::{Fbx, LINEAR, NEXT, Properties, SCALE, SLIDE, STEP, TURN};
use crate::support::*;
use boxbone::Aabb;
use boxbone::import::Animation;
use glam::{DAffine3, DMat4, DQuat, DVec3, EulerRot};
use std::sync::Arc;

/// In centimetres at 30 Hz, with one bone and a take of so many seconds.
fn scene(seconds: f64) -> (Fbx, i64) {
    let mut file = Fbx::new(1.0, 30.0);
    let bone = file.bone("hips", 0, &[]);
    file.take("t", 0.0, seconds);
    (file, bone)
}

fn along_x(keys: &[(f64, f64)]) -> Vec<(f64, [f64; 3])> {
    Vec::from_iter(keys.iter().map(|&(time, x)| (time, [x, 0.0, 0.0])))
}

/// Over the first joint's x at many times.
fn xs(animation: &Animation) -> Vec<(f64, f64)> {
    let clip = compress(animation);
    let x = |time| (time, f64::from(play(&clip, time)[0].translation[0]));
    times_to(animation.duration()).map(x).collect()
}

#[test]
fn keys_that_hold_or_take_the_next_value_do_not_slide() {
    for (how, early, late) in [(STEP, 0.0, 10.0), (NEXT, 10.0, 20.0)] {
        let (mut file, hips) = scene(1.0);
        file.keys(
            hips,
            SLIDE,
            how,
            &along_x(&[(0.0, 0.0), (0.5, 10.0), (1.0, 20.0)]),
        );
        for (time, x) in xs(&only(both(&file))) {
            let is = |value: f64| (x - value).abs() <= 0.01;
            assert!(is(0.0) || is(10.0) || is(20.0), "{x} at {time}");
            assert!(!(0.04..0.49).contains(&time) || is(early), "{x} at {time}");
            assert!(!(0.54..0.99).contains(&time) || is(late), "{x} at {time}");
        }
    }
}

#[test]
fn a_step_on_one_layer_is_a_cut_in_a_track_that_another_moves() {
    let (mut file, hips) = scene(1.0);
    file.keys(hips, SLIDE, LINEAR, &along_x(&[(0.0, 0.0), (1.0, 30.0)]));
    file.layer(&[("BlendMode", &[0.0])]);
    file.keys(
        hips,
        SLIDE,
        STEP,
        &along_x(&[(0.0, 0.0), (0.5, 1000.0), (1.0, 1000.0)]),
    );
    let animation = only(both(&file));
    assert_eq!(animation.sample_rate, 30.0);
    for (time, x) in xs(&animation) {
        let wanted = 30.0 * time + if time < 0.5 { 0.0 } else { 1000.0 };
        let slack = if (14.0 / 30.0..0.5).contains(&time) {
            1.1
        } else {
            0.1
        };
        assert!((x - wanted).abs() <= slack, "{x} at {time}");
    }
}

#[test]
fn one_key_off_the_frames_does_not_triple_the_rate() {
    for stray in [2.0 + 1.0 / 180.0, 1.0 + 1.0 / 90.0] {
        let mut times =
            Vec::from_iter((0..=60).map(|frame| f64::from(frame) / 30.0).chain([stray]));
        times.sort_by(f64::total_cmp);
        let (mut file, hips) = scene(times[61]);
        let keys = Vec::from_iter(times.iter().map(|&time| (time, [time.sin(), 0.0, 0.0])));
        file.keys(hips, SLIDE, LINEAR, &keys);
        let animation = only(both(&file));
        assert!((animation.sample_rate / 30.0 - 1.0).abs() < 0.02, "{stray}");
        assert!(
            xs(&animation)
                .iter()
                .all(|(time, x)| (x - time.min(times[61]).sin()).abs() <= 0.1)
        );
    }
}

#[test]
fn a_real_key_between_frames_is_followed() {
    let (mut file, hips) = scene(1.0);
    let peak = 0.5 + 1.0 / 90.0;
    let mut keys = Vec::from_iter((0..=30).map(|frame| (f64::from(frame) / 30.0, 0.0)));
    keys.insert(16, (peak, 2.0));
    file.keys(hips, SLIDE, LINEAR, &along_x(&keys));
    let animation = only(both(&file));
    assert_eq!(
        (animation.starting_rate, animation.sample_rate),
        (30.0, 90.0)
    );
    assert!((play(&compress(&animation), peak)[0].translation[0] - 2.0).abs() <= 0.01);
}

#[test]
fn the_default_precision_is_a_tenth_of_a_millimetre_in_any_unit() {
    for (centimetres, scale) in [
        (1.0, 1.0),
        (100.0, 1.0),
        (2.54, 1.0),
        (1.0, 0.01),
        (0.1, 5.0),
    ] {
        let mut file = Fbx::new(centimetres, 30.0);
        let hips = file.bone("hips", 0, &[]);
        file.take("t", 0.0, 1.0);
        file.keys(hips, SLIDE, LINEAR, &along_x(&[(0.0, 0.0), (1.0, 100.0)]));
        let info = compress(&only(read_with(file.text(), |it| it.length_scale = scale))).info();
        let unit = info.meters_per_unit.unwrap();
        assert_near(
            [info.precision * unit * 1e4, info.shell_distance * unit],
            [1.0, 0.03],
        );
    }
}

/// Two turns that are 5 degrees apart, with Euler angles that take a wide detour between them.
fn tumbling(frames: impl Iterator<Item = u32>) -> (Animation, Vec<(f64, [f64; 3])>) {
    let angles = |frame: u32| match frame % 2 {
        0 => [0.0, 80.0, 0.0],
        _ => [170.0, 85.0, 170.0],
    };
    let keys = Vec::from_iter(frames.map(|frame| (f64::from(frame) / 30.0, angles(frame))));
    let (mut file, hips) = scene(keys[keys.len() - 1].0);
    file.keys(hips, TURN, LINEAR, &keys);
    file.socket(hips, &[(SLIDE, &[50.0, 0.0, 0.0])]);
    (only(both(&file)), keys)
}

fn euler([x, y, z]: [f64; 3]) -> DQuat {
    DQuat::from_euler(
        EulerRot::ZYX,
        z.to_radians(),
        y.to_radians(),
        x.to_radians(),
    )
}

#[test]
fn a_baked_curve_is_joined_by_the_shortest_turn_and_any_other_by_its_angles() {
    for (step, is_baked) in [(1, true), (15, false)] {
        let (animation, keys) = tumbling((0..=30).step_by(step));
        let clip = compress(&animation);
        assert!(!is_baked || animation.sample_rate == 30.0);
        for time in times_to(0.999) {
            let place = time * 30.0 / step as f64;
            let [from, to] = [0, 1].map(|next| keys[place as usize + next].1);
            let wanted = match is_baked {
                true => euler(from).slerp(euler(to), place.fract()),
                false => euler(DVec3::from(from).lerp(to.into(), place.fract()).into()),
            };
            let found = objects(&play(&clip, time), &[-1])[0].transform_point3(DVec3::X * 50.0);
            let miss = found.distance(wanted * DVec3::X * 50.0);
            assert!(miss <= 0.1, "{miss} cm at {time}, with a key every {step}");
        }
    }
}

/// An arm whose bones undo their parents' scale. The second take stretches it, if there is one.
fn arm(is_stretched: bool) -> Fbx {
    let (mut file, compensating) = (Fbx::new(1.0, 30.0), ("InheritType", &[2.0][..]));
    let upper = file.bone("upper", 0, &[compensating]);
    let bent = [
        compensating,
        (SLIDE, &[30.0, 0.0, 0.0]),
        (TURN, &[0.0, 0.0, 45.0]),
    ];
    file.bone("lower", upper, &bent);
    file.take("rest", 0.0, 1.0);
    file.keys(upper, SLIDE, LINEAR, &along_x(&[(0.0, 0.0), (1.0, 1.0)]));
    if is_stretched {
        file.take("reach", 0.0, 1.0);
        file.keys(
            upper,
            SCALE,
            LINEAR,
            &[(0.0, [1.0; 3]), (1.0, [2.0, 1.0, 1.0])],
        );
    }
    file
}

#[test]
fn scale_compensation_holds_under_a_stretch_and_only_then_takes_a_helper() {
    assert_eq!(only(both(&arm(false))).joint_names, ["upper", "lower"]);
    let [rest, reach] = both(&arm(true)).unwrap().try_into().unwrap();
    assert_eq!(
        rest.joint_names,
        ["upper", "lower_ScaleCompensation", "lower"]
    );
    assert_eq!(rest.joint_names, reach.joint_names);
    assert_warns(&reach, &[]);
    let clip = compress(&reach);
    for time in times_to(1.0) {
        let turned = DQuat::from_rotation_z(45f64.to_radians());
        let wanted = DAffine3::from_rotation_translation(turned, DVec3::X * 30.0 * (1.0 + time));
        let found = objects(&play(&clip, time), &reach.parents)[2];
        for point in DVec3::AXES.map(|axis| axis * 3.0) {
            let miss = found
                .transform_point3(point)
                .distance(wanted.transform_point3(point));
            assert!(miss <= 0.1, "{miss} cm at {time}");
        }
    }
}

#[test]
fn on_a_skeleton_without_the_helper_the_lost_shear_is_a_miss() {
    let plain = Arc::new(only(both(&arm(false))));
    let mapped = read_with(arm(true).text(), |it| it.skeleton = Some(plain)).unwrap();
    assert!(!mapped[0].misses_promise && mapped[1].misses_promise);
    assert_warns(&mapped[0], &[]);
    assert_warns(&mapped[1], &["joint \"lower\" would need shear"]);
}

#[test]
fn a_muted_layer_takes_no_part_and_a_solo_one_silences_the_others() {
    let end_with = |second: Properties, third: Properties| {
        let (mut file, hips) = scene(1.0);
        file.keys(hips, SLIDE, LINEAR, &along_x(&[(0.0, 0.0), (1.0, 1.0)]));
        for (own, offset) in [(second, [0.0, 50.0, 0.0]), (third, [0.0, 0.0, 7.0])] {
            file.layer(&[&[("BlendMode", &[0.0][..])], own].concat());
            file.keys(hips, SLIDE, LINEAR, &[(0.0, offset), (1.0, offset)]);
        }
        only(both(&file)).poses.last().unwrap().translation
    };
    let [mute, solo]: [Properties; 2] = [&[("Mute", &[1.0])], &[("Solo", &[1.0])]];
    assert_near(end_with(&[], &[]), [1.0, 50.0, 7.0]);
    assert_near(end_with(mute, &[]), [1.0, 0.0, 7.0]);
    assert_near(end_with(mute, mute), [1.0, 0.0, 0.0]);
    let [_, soloed, silenced] = end_with(solo, &[]);
    assert_near([soloed, silenced], [50.0, 0.0]);
}

#[test]
fn skins_props_and_sockets_give_their_joints_boxes() {
    let (mut file, hips) = scene(1.0);
    let [arm, hand, head] = ["arm", "hand", "head"].map(|name| file.bone(name, hips, &[]));
    let body = file.prop("body", 0, &[], &[[1.0, 2.0, 3.0], [40.0, 0.0, 0.0]]);
    let binds = [DMat4::IDENTITY, DMat4::from_translation(DVec3::X * -30.0)];
    file.skin(
        body,
        &[
            (hips, binds[0].to_cols_array()),
            (arm, binds[1].to_cols_array()),
        ],
    );
    let placed: Properties = &[(SLIDE, &[5.0, 0.0, 0.0]), ("GeometricScaling", &[2.0; 3])];
    file.prop("sword", hand, placed, &[[0.0; 3], [0.0, 45.0, 0.0]]);
    file.socket(head, &[(SLIDE, &[0.0, 20.0, 0.0])]);
    file.keys(hips, SLIDE, LINEAR, &along_x(&[(0.0, 0.0), (1.0, 1.0)]));
    let point = |at: [f32; 3]| Aabb::new(at, at);
    let sword = Aabb::new([5.0, 0.0, 0.0], [5.0, 90.0, 0.0]);
    let boxes = [
        point([1.0, 2.0, 3.0]),
        point([10.0, 0.0, 0.0]),
        sword,
        point([0.0, 20.0, 0.0]),
    ];
    assert_eq!(only(both(&file)).mesh_boxes, boxes);
}
