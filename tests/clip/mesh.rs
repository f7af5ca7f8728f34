//! The bound on a mesh's boxes, on a shell in object space, and between samples.

use crate::oracle::{Exact, exact, frames, object_space, open, pose_at};
use crate::rigs::{Random, Rig, Shape, at, seeds, turn};
use boxbone::clip::{
    self, Clip, Effort, Mode, Options, Promise, RawClip, Rounding, ScaleComposition,
};
use boxbone::{Aabb, Error, Stepped, Transform};
use glam::{BVec3, Vec3};

fn compress(raw: &RawClip, options: &Options) -> Clip<'static> {
    open(&clip::compress(raw, options).unwrap().bytes, options)
}

/// The furthest that a corner of any box moves from one pose to the other.
fn error_on_boxes(poses: [&[Exact]; 2], raw: &RawClip, composition: ScaleComposition) -> f64 {
    let [a, b] = poses.map(|pose| object_space(pose, raw.parents, composition));
    let errors = raw.mesh_boxes.iter().enumerate().flat_map(|(joint, it)| {
        let (a, b) = (a[joint], b[joint]);
        (0..8).map(move |bits| {
            let sides = BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0);
            let corner = Vec3::select(sides, it.min.into(), it.max.into()).as_dvec3();
            a.transform_point3(corner)
                .distance(b.transform_point3(corner))
        })
    });
    errors.fold(0.0, f64::max)
}

#[test]
fn every_corner_is_within_the_precision_at_samples_and_ten_between_them() {
    for seed in seeds(40) {
        let random = &mut Random(seed);
        let shape = Shape {
            scaled: random.pick(&[0.0, 0.2]),
            ..Shape::character(random.pick(&[1, 4, 20]), random.pick(&[2, 17, 40]))
        };
        let rig = Rig::new(random, shape);
        let boxes = Vec::from_iter(rig.parents.iter().map(|_| {
            let reach = random.pick(&[0.05, 0.5, 3.0]);
            let [a, b] = [(); 2].map(|()| (random.vector() * reach).as_vec3());
            Aabb::new(a.min(b), a.max(b))
        }));
        let (mut raw, mut options) = (rig.raw(), Options::default());
        (raw.mesh_boxes, raw.object_shell, raw.promise) = (&boxes, Some(0.03), Promise::AnyTime);
        options.mode = random.pick(&[Mode::BlendSafe, Mode::Smallest]);
        options.effort = random.pick(&[Effort::Normal, Effort::Normal, Effort::High]);
        let composition = random.pick(&[ScaleComposition::Matrix, ScaleComposition::Separate]);
        options.scale_composition = composition;
        let clip = compress(&raw, &options);
        assert!(clip.info().covers_mesh && clip.info().promise == Promise::AnyTime);

        let sources = Vec::from_iter(rig.poses.chunks(boxes.len()).map(exact));
        let decoded = frames(&clip);
        let pairs = sources.iter().zip(decoded.chunks(boxes.len()));
        let errors = pairs.map(|(a, b)| error_on_boxes([a, &exact(b)], &raw, composition));
        let worst = errors.fold(0.0, f64::max);
        let measured = clip::measure_error(&clip, &raw, None).unwrap().max_error;
        assert!(
            worst <= 1e-4 && worst <= measured * 1.001,
            "{worst} {measured}"
        );
        for (sample, ends) in sources.windows(2).enumerate() {
            let share = random.pick(&[0.1, 0.3, 0.5, 0.8]);
            let wanted = ends[0]
                .iter()
                .zip(&ends[1])
                .map(|(a, b)| a.slerp(*b, share));
            let found = pose_at(&clip, (sample as f64 + share) / 30.0, Rounding::Interpolate);
            let error =
                error_on_boxes([&Vec::from_iter(wanted), &exact(&found)], &raw, composition);
            assert!(error <= 1e-3, "{error} after sample {sample}");
        }
    }
}

#[test]
fn a_named_shell_replaces_the_mesh_and_the_promise_that_was_measured_on_it() {
    let rig = Rig::new(&mut Random(1), Shape::character(5, 40));
    let boxes = [Aabb::new([-2.0; 3], [2.0; 3]); 5];
    let (mut raw, mut options) = (rig.raw(), Options::default());
    (raw.mesh_boxes, raw.object_shell, raw.promise) = (&boxes, Some(0.03), Promise::AnyTime);
    options.shell_distance = 0.05;
    assert_eq!(
        compress(&raw, &options).bytes(),
        compress(&rig.raw(), &options).bytes()
    );

    // Here only the last joint's shell is named, so its box no longer counts.
    options.joint_shell_distances = &[0.0, 0.0, 0.0, 0.0, 0.03];
    let (clip, mut errors) = (compress(&raw, &options), vec![0.0; 200]);
    let mut larger = boxes;
    larger[4].max = [1e3; 3];
    raw.mesh_boxes = &larger;
    assert!(
        clip::measure_error(&clip, &raw, Some(&mut errors))
            .unwrap()
            .within_precision()
    );
    let larger = [larger[4]; 5];
    raw.mesh_boxes = &larger;
    assert!(
        !clip::measure_error(&clip, &raw, None)
            .unwrap()
            .within_precision()
    );
}

#[test]
fn a_shell_in_object_space_costs_the_same_under_any_scale() {
    let bytes_under = |scale: f32, object_shell| {
        let poses = (0..200).flat_map(|sample| {
            let rotation = turn(
                [0.0, 0.6, 0.8],
                50.0 * (f64::from(sample * sample) * 0.01).sin(),
            );
            [
                Transform::new([0.0, 0.0, 0.0, 1.0], [0.0; 3], [scale; 3]),
                Transform::new(rotation, [0.0; 3], [1.0; 3]),
            ]
        });
        let poses = Vec::from_iter(poses);
        let mut raw = RawClip::new(&poses, &[-1, 0], 200, 30.0);
        raw.object_shell = object_shell;
        compress(&raw, &Options::default()).bytes().len() as f64
    };
    let plain = bytes_under(1.0, Some(0.03));
    for scale in [0.01, 100.0] {
        assert!(
            (0.95..1.1).contains(&(bytes_under(scale, Some(0.03)) / plain)),
            "{scale}"
        );
    }
    assert!(bytes_under(100.0, None) > 1.5 * plain);
}

#[test]
fn samples_that_leave_no_room_make_the_clip_state_a_larger_distance() {
    let rig = Rig::new(&mut Random(2), Shape::character(2, 9));
    let mut raw = rig.raw();
    raw.promise = Promise::AnyTime;
    let between = |errors: &'static [f32]| {
        let mut raw = raw;
        raw.sampling_errors = errors;
        compress(&raw, &Options::default()).info().between
    };
    assert_eq!(between(&[0.0, 8e-4]), None);
    assert!((5e-3..5.2e-3).contains(&between(&[0.0, 5e-3]).unwrap()));
}

#[test]
fn boxes_cuts_and_distances_that_make_no_sense_are_refused() {
    const UPSIDE_DOWN: Aabb = Aabb {
        min: [1.0; 3],
        max: [0.0; 3],
    };
    const ENDLESS: Aabb = Aabb {
        min: [0.0; 3],
        max: [f32::NAN; 3],
    };
    let poses = [at([0.0; 3]), at([1.0; 3])];
    let faults: [fn(&mut RawClip); 9] = [
        |raw| raw.mesh_boxes = &[UPSIDE_DOWN],
        |raw| raw.mesh_boxes = &[ENDLESS],
        |raw| {
            raw.mesh_boxes = &[Aabb {
                min: [0.0; 3],
                max: [0.0; 3],
            }; 2]
        },
        |raw| raw.cuts = &[Stepped::ALL],
        |raw| raw.cuts = &[Stepped(8); 2],
        |raw| raw.scalar_cuts = &[true],
        |raw| raw.object_shell = Some(-1.0),
        |raw| raw.between = Some(f32::NAN),
        |raw| raw.sampling_errors = &[-1.0],
    ];
    for (case, fault) in faults.into_iter().enumerate() {
        let mut raw = RawClip::new(&poses, &[-1], 2, 30.0);
        fault(&mut raw);
        let refusal = clip::compress(&raw, &Options::default())
            .map(|_| case)
            .unwrap_err();
        assert!(
            matches!(
                refusal.kind,
                Error::InvalidArgument | Error::InvalidBox | Error::InvalidPrecision
            ),
            "{case}: {refusal}"
        );
    }
}
