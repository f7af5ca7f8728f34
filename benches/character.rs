//! Each stage of a character's update, crowds, and the pose calls beside a plain decode.

#[allow(dead_code)]
#[path = "../tests/clip/rigs.rs"]
mod rigs;

use boxbone::Transform;
use boxbone::clip::pose::{self, Matrix};
use boxbone::clip::{
    self, Additive, AimGoal, Character, Clip, Layer, LayerMode, Looping, MatrixLayout, OpenOptions,
    Options, PoseLayout, ReachGoal, RootMotion, RootMotionOptions, Rounding, Skeleton,
    SkeletonOptions,
};
use criterion::Criterion;
use rigs::{Random, Rig, Shape};
use std::hint::black_box;

const SAMPLES: usize = 40;
const MODE: Additive = Additive::MultipliedScale;

/// Three gaits, a clip for the upper body and an additive one.
struct Cast {
    skeleton: Skeleton,
    clips: Vec<Clip<'static>>,
    motions: Vec<RootMotion>,
    mask: Vec<f32>,
}

impl Cast {
    /// The clips are five parts of one take.
    fn new(joints: usize) -> Self {
        let take = Rig::new(&mut Random(1), Shape::character(joints, 5 * SAMPLES));
        Self::from_poses(joints, |index| {
            take.poses[index * SAMPLES * joints..][..SAMPLES * joints].to_vec()
        })
    }

    /// The clips have nothing in common, so many of their rotations lie over 120° apart.
    fn far_apart(joints: usize) -> Self {
        let shape = Shape::character(joints, SAMPLES);
        Self::from_poses(joints, |index| {
            Rig::new(&mut Random(index as u64), shape).poses
        })
    }

    fn from_poses(joints: usize, poses: impl Fn(usize) -> Vec<Transform>) -> Self {
        let rest = Rig::new(&mut Random(1), Shape::character(joints, 1));
        let skeleton = Skeleton::new(&rest.parents, &SkeletonOptions::default()).unwrap();
        let compress = |index| {
            let rig = Rig {
                parents: rest.parents.clone(),
                poses: poses(index),
                samples: SAMPLES,
            };
            let (mut raw, mut options) = (rig.raw(), Options::default());
            (options.looping, options.precision) = (Looping::Wrap, 1e-3);
            if index == 4 {
                (raw.additive, raw.additive_base) = (Some(MODE), &rest.poses[..joints]);
            }
            Clip::open_owned(
                clip::compress(&raw, &options).unwrap().bytes,
                &OpenOptions::default(),
            )
            .unwrap()
        };
        let clips = Vec::from_iter((0..5).map(compress));
        let motion = |clip| RootMotion::new(&skeleton, clip, 0, &RootMotionOptions::default());
        let fade = |joint| (joint as f32 - joints as f32 / 3.0).clamp(0.0, 4.0) / 4.0;
        Self {
            motions: clips[..3]
                .iter()
                .map(|clip| motion(clip).unwrap())
                .collect(),
            mask: (0..joints).map(fade).collect(),
            skeleton,
            clips,
        }
    }

    fn unpacked(mut self) -> Self {
        for clip in &mut self.clips {
            *clip = self.skeleton.unpack(clip).unwrap();
        }
        self
    }

    fn layers(&self, time: f64) -> [Layer<'_>; 5] {
        let layer = |index: usize, weight| Layer::new(&self.clips[index], time).with_weight(weight);
        let gait = |index, weight| {
            layer(index, weight).with_root_motion(&self.motions[index], time - 0.016)
        };
        [
            gait(0, 0.2),
            gait(1, 0.5),
            gait(2, 0.3),
            layer(3, 0.7)
                .with_mode(LayerMode::Override)
                .with_mask(&self.mask),
            layer(4, 0.7).with_mode(LayerMode::Additive),
        ]
    }
}

/// Times `work` at one random time after another.
fn bench<T>(criterion: &mut Criterion, name: &str, mut work: impl FnMut(f64) -> T) {
    let random = &mut Random(2);
    let times = Vec::from_iter((0..1024).map(|_| random.unit() * SAMPLES as f64 / 30.0));
    let mut times = times.iter().cycle();
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| times.next().map(|&time| work(time)))
    });
}

/// Each of the numbered stages includes those before it.
fn stages(criterion: &mut Criterion, cast: &Cast) {
    let joints = cast.skeleton.joint_count();
    let (mut local, mut object) = (
        vec![Transform::IDENTITY; joints],
        vec![Matrix::IDENTITY; joints],
    );
    let (mut skinning, mut scratch) = (
        vec![0.0; 12 * joints],
        vec![0; cast.skeleton.scratch_bytes()],
    );
    bench(criterion, "character/root motion", |time| {
        RootMotion::of_layers(&cast.layers(time)).unwrap()
    });
    bench(criterion, "character/1 five decodes", |time| {
        for clip in &cast.clips {
            clip.decode(time, Rounding::Interpolate, black_box(&mut local))
                .unwrap();
        }
    });
    for (stage, name) in ["2 local pose", "3 object space", "4 skinning"]
        .into_iter()
        .enumerate()
    {
        bench(criterion, &format!("character/{name}"), |time| {
            let layers = cast.layers(time);
            let mut character = Character::new(&layers);
            character.world = Some(&Matrix::IDENTITY);
            character.local = (stage == 0).then_some(&mut local[..]);
            character.object_matrices = (stage > 0).then_some(&mut object[..]);
            character.skinning = (stage > 1).then_some((MatrixLayout::Rows3x4, &mut skinning[..]));
            cast.skeleton
                .evaluate(black_box(&mut [character]), &mut scratch)
                .unwrap();
        });
    }
}

/// Divide each time by its number of characters.
fn crowds(criterion: &mut Criterion, form: &str, cast: &Cast) {
    let floats = 12 * cast.skeleton.joint_count();
    let mut scratch = vec![0; cast.skeleton.scratch_bytes()];
    for count in [1, 8, 20, 1000] {
        let mut skinning = vec![0.0; count * floats];
        bench(criterion, &format!("crowd/{form}/{count}"), |time| {
            let layers = Vec::from_iter((0..count).map(|it| cast.layers(time + 0.37 * it as f64)));
            let characters = layers.iter().zip(skinning.chunks_mut(floats));
            let mut characters = Vec::from_iter(characters.map(|(layers, floats)| {
                let mut character = Character::new(layers);
                character.skinning = Some((MatrixLayout::Rows3x4, floats));
                character
            }));
            cast.skeleton
                .evaluate(black_box(&mut characters), &mut scratch)
                .unwrap();
        });
    }
}

fn subsets(criterion: &mut Criterion, cast: &Cast) {
    let joints = cast.skeleton.joint_count();
    let (mut local, mut scratch) = (
        vec![Transform::IDENTITY; joints],
        vec![0; cast.skeleton.scratch_bytes()],
    );
    for count in [joints, joints / 4, joints / 10] {
        let subset = cast
            .skeleton
            .subset(&Vec::from_iter(0..count as u32))
            .unwrap();
        bench(criterion, &format!("subset/{count} of {joints}"), |time| {
            let layers = [Layer::new(&cast.clips[0], time)];
            let mut character = Character::new(&layers);
            character.local = Some(&mut local);
            subset
                .evaluate(black_box(&mut [character]), &mut scratch)
                .unwrap();
        });
    }
}

fn single_calls(criterion: &mut Criterion, cast: &Cast) {
    let (joints, clip, rounding) = (
        cast.skeleton.joint_count(),
        &cast.clips[0],
        Rounding::Interpolate,
    );
    let [mut local, mut other] = [(); 2].map(|()| vec![Transform::IDENTITY; joints]);
    bench(criterion, "pose/decode", |time| {
        clip.decode(time, rounding, black_box(&mut local)).unwrap()
    });
    let (reversed, mut own) = (
        Vec::from_iter((0..joints as u32).rev()),
        vec![0; 48 * joints],
    );
    for (name, slots) in [
        ("pose/decode into", &[][..]),
        ("pose/decode into slots", &reversed),
    ] {
        let mut layout = PoseLayout::default();
        (layout.stride, layout.scale, layout.slots) = (48, Some(32), slots);
        bench(criterion, name, |time| {
            clip.decode_into(time, rounding, &layout, black_box(&mut own))
                .unwrap()
        });
    }
    cast.clips[1].decode(0.5, rounding, &mut other).unwrap();
    let mut object = vec![Matrix::IDENTITY; joints];
    bench(criterion, "pose/to object matrices", |_| {
        pose::to_object_matrices(&other, cast.skeleton.parents(), black_box(&mut object)).unwrap();
    });
    // These change a pose in place, so each starts from a copy, which is timed with it.
    let mut copy = local.clone();
    bench(criterion, "pose/blend", |_| {
        copy.copy_from_slice(&local);
        pose::blend(black_box(&mut copy), &other, 0.3).unwrap();
    });
    for mode in [MODE, Additive::Relative] {
        bench(criterion, &format!("pose/additive {mode:?}"), |_| {
            copy.copy_from_slice(&local);
            pose::apply_additive(black_box(&mut copy), &other, mode).unwrap();
        });
    }
}

/// What follows an evaluation, on a limb that ends at the deepest joint.
fn corrections(criterion: &mut Criterion, cast: &Cast) {
    let (skeleton, joints) = (&cast.skeleton, cast.skeleton.joint_count());
    let parent = |&joint: &usize| usize::try_from(skeleton.parents()[joint]).ok();
    let chain = |joint| Vec::from_iter(std::iter::successors(Some(joint), parent));
    let limb = (0..joints).map(chain).max_by_key(Vec::len).unwrap();
    let (mut local, mut object) = (
        vec![Transform::IDENTITY; joints],
        vec![Matrix::IDENTITY; joints],
    );
    cast.clips[0].decode_sample(0, &mut local).unwrap();
    pose::to_object_matrices(&local, skeleton.parents(), &mut object).unwrap();
    let ([x, y, z], mut pose) = (object[limb[2]].translation, local.clone());
    let target = |time: f64| [x + 0.05, y + 0.1 * time as f32, z];
    bench(criterion, "correct/reach", |time| {
        (pose[limb[1]], pose[limb[2]]) = (local[limb[1]], local[limb[2]]);
        let mut goal = ReachGoal::new(limb[0], target(time));
        goal.pole = Some([x, y, z + 1.0]);
        skeleton
            .reach(black_box(&mut pose), Some(&object), &goal)
            .unwrap();
    });
    bench(criterion, "correct/aim", |time| {
        pose[limb[2]] = local[limb[2]];
        let goal = AimGoal::new(limb[2], target(time), [1.0, 0.0, 0.0]);
        skeleton
            .aim(black_box(&mut pose), Some(&object), &goal)
            .unwrap();
    });
    bench(criterion, "correct/update a limb", |_| {
        skeleton
            .update_object_matrices(&pose, limb[2], black_box(&mut object))
            .unwrap();
    });
}

fn main() {
    let (criterion, cast) = (
        &mut Criterion::default().configure_from_args(),
        Cast::new(70),
    );
    stages(criterion, &cast);
    crowds(criterion, "stored", &cast);
    crowds(criterion, "unpacked", &Cast::new(70).unpacked());
    crowds(criterion, "far apart", &Cast::far_apart(70));
    single_calls(criterion, &cast);
    corrections(criterion, &cast);
    subsets(criterion, &cast);
    subsets(criterion, &Cast::new(400));
    criterion.final_summary();
}
