//! Keeping looping layers in step.

use crate::markers::marked;
use crate::rigs::{Random, at, seeds};
use boxbone::Error;
use boxbone::clip::{
    Clip, Layer, LayerMode, Looping, RootMotion, RootMotionOptions, Skeleton, advance,
};

/// 1.2 s long, with uneven steps.
fn walk() -> Clip<'static> {
    marked(
        36,
        Looping::Wrap,
        &[("left", 0.1), ("right", 0.8), ("dust", 0.5)],
    )
}

/// 0.6 s long, and starting on the other foot.
fn run() -> Clip<'static> {
    marked(18, Looping::Wrap, &[("right", 0.15), ("left", 0.45)])
}

#[track_caller]
fn assert_times(layers: &[Layer], expected: &[[f64; 2]]) {
    let found = Vec::from_iter(layers.iter().map(|layer| [layer.previous_time, layer.time]));
    let mut pairs = found.as_flattened().iter().zip(expected.as_flattened());
    assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-9), "{found:?}");
}

#[test]
fn loops_without_markers_share_a_phase_at_their_weighted_speed_and_others_just_go_on() {
    let [slow, fast] = [60, 30].map(|steps| marked(steps, Looping::Wrap, &[]));
    let (once, still, pose) = (
        marked(30, Looping::Clamp, &[]),
        marked(1, Looping::Wrap, &[]),
        [at([0.0; 3])],
    );
    let mut layers = [
        Layer::new(&fast, 3.2),
        Layer::new(&once, 0.5),
        Layer::new(&slow, 0.5).with_weight(3.0),
        Layer::new(&fast, 0.9).with_weight(0.0),
        Layer::new(&fast, 0.5).with_mode(LayerMode::Override),
        Layer::new(&still, 0.5),
        Layer::from_pose(&pose),
    ];
    // A loop takes (1 + 3 × 2) / 4 = 1.75 s.
    advance(&mut layers, 1.75 * 1.5).unwrap();
    let on = [0.5, 3.125];
    assert_times(
        &layers,
        &[
            [3.25, 4.75],
            on,
            [0.5, 3.5],
            [1.25, 2.75],
            on,
            on,
            [0.0, 2.625],
        ],
    );
}

#[test]
fn gaits_go_from_marker_to_marker_together_and_back() {
    let (walk, run) = (walk(), run());
    let mut layers = [Layer::new(&walk, 0.1), Layer::new(&run, 0.3)];
    // From left to right takes (0.7 + 0.3) / 2, and from right to left (0.5 + 0.3) / 2.
    advance(&mut layers, 0.25).unwrap();
    assert_times(&layers, &[[0.1, 0.45], [0.45, 0.6]]);
    advance(&mut layers, 0.25 + 0.9 + 0.1).unwrap();
    assert_times(&layers, &[[0.45, 2.125], [0.6, 1.425]]);
    advance(&mut layers, -1.5).unwrap();
    assert_times(&layers, &[[2.125, 0.1], [1.425, 0.45]]);
}

#[test]
fn a_repeated_clamped_clip_is_a_gait_too() {
    let (walk, run) = (
        walk(),
        marked(18, Looping::Clamp, &[("right", 0.15), ("left", 0.45)]),
    );
    let mut options = RootMotionOptions::default();
    options.repeat = true;
    let motion = RootMotion::new(
        &Skeleton::new(&[-1], &Default::default()).unwrap(),
        &run,
        0,
        &options,
    )
    .unwrap();
    let mut layers = [
        Layer::new(&walk, 0.1),
        Layer::new(&run, 0.3).with_root_motion(&motion, 0.0),
    ];
    advance(&mut layers, 0.9).unwrap();
    assert_times(&layers, &[[0.1, 1.3], [0.45, 1.05]]);
}

/// With changing weights and steps of any length, each gait meets the same feet in the same calls,
/// and goes on from just where it was.
#[test]
fn gaits_stay_in_step_beside_an_idle_a_double_stride_and_markers_in_another_order() {
    let clips = [
        marked(90, Looping::Wrap, &[("blink", 1.0)]),
        marked(
            36,
            Looping::Wrap,
            &[
                ("left", 0.1),
                ("right_up", 0.2),
                ("right", 0.7),
                ("left_up", 0.8),
            ],
        ),
        marked(
            18,
            Looping::Wrap,
            &[
                ("right", 0.0),
                ("right_up", 0.2),
                ("left", 0.3),
                ("left_up", 0.5),
            ],
        ),
        marked(
            60,
            Looping::Wrap,
            &[("left", 0.2), ("right", 0.6), ("left", 1.2), ("right", 1.8)],
        ),
    ];
    for seed in seeds(100) {
        let random = &mut Random(seed);
        let gaits = random.pick(&[3, 4]);
        let mut layers = Vec::from_iter(
            clips[..gaits]
                .iter()
                .map(|clip| Layer::new(clip, random.signed() * 5.0)),
        );
        advance(&mut layers, 0.0).unwrap();
        let (direction, mut footsteps) = (random.pick(&[1.0, -1.0]), 0);
        for _ in 0..300 {
            let before = Vec::from_iter(layers.iter().map(|layer| layer.time));
            for layer in &mut layers {
                layer.weight = random.pick(&[0.0, 0.0, 1.0, 0.3]);
            }
            advance(
                &mut layers,
                direction * random.pick(&[0.0, 1.0 / 60.0, 0.05, 0.1, 2.3]),
            )
            .unwrap();
            assert!(layers.iter().map(|layer| layer.previous_time).eq(before));
            let feet = |at: usize| {
                let met =
                    clips[at].markers_between(layers[at].previous_time, layers[at].time, false);
                Vec::from_iter(
                    met.unwrap()
                        .map(|it| it.name)
                        .filter(|name| !name.ends_with("_up")),
                )
            };
            assert!((2..gaits).all(|at| feet(at) == feet(1)));
            footsteps += feet(1).len();
            let lag = layers[0].time / 3.0 - layers[1].time / 1.2;
            assert!((lag - lag.round()).abs() < 1e-9);
        }
        assert!(footsteps > 100);
    }
}

#[test]
fn a_call_that_fails_changes_nothing() {
    let (walk, run) = (walk(), run());
    let good = [Layer::new(&walk, 0.1), Layer::new(&run, 0.3)];
    for (mut layers, seconds, kind) in [
        (good.to_vec(), f64::NAN, Error::NotFinite),
        (good.to_vec(), 1e6, Error::LimitExceeded),
        (good.to_vec(), 1e300, Error::OutOfRange),
        (good.repeat(17), 0.1, Error::LimitExceeded),
        (
            vec![good[0], good[1].with_weight(-1.0)],
            0.1,
            Error::OutOfRange,
        ),
    ] {
        assert_eq!(advance(&mut layers, seconds).unwrap_err().kind, kind);
        assert_times(&layers, &[[0.1; 2], [0.3; 2]]);
    }
    advance(&mut good.repeat(16), 0.1).unwrap();
}
