//! Evaluation needs no heap, and little stack.

use crate::markers::marked;
use crate::oracle::pose_at;
use crate::rigs::{at, turn};
use crate::root_motion::Walk;
use crate::scene::Scene;
use boxbone::clip::{
    Additive, AimGoal, Character, Layer, LayerSource, Looping, PoseLayout, ReachGoal, RootMotion,
    Rounding, Skeleton, SkeletonOptions, advance, pose,
};
use boxbone::{SimdLevel, Transform};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static HEAP: Counting = Counting;

/// Runs `work` on a 32 KB stack, and returns how often it allocated.
fn allocations_on_a_small_stack(work: impl FnOnce() + Send) -> usize {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(32 * 1024);
        let count = || {
            let before = ALLOCATIONS.get();
            work();
            ALLOCATIONS.get() - before
        };
        thread.spawn_scoped(scope, count).unwrap().join().unwrap()
    })
}

#[test]
fn evaluation_does_not_allocate_and_fits_a_32_kb_stack_at_every_level() {
    assert_eq!(
        allocations_on_a_small_stack(|| drop(std::hint::black_box(Box::new(1)))),
        1
    );
    for (level, seed) in
        SimdLevel::available().flat_map(|level| (0..12).map(move |seed| (level, seed)))
    {
        let scene = Scene::new(seed, Some(level));
        let (layers, mut outputs) = (scene.layers(), scene.blank_outputs());
        let (skeleton, joints) = (&scene.skeleton, scene.skeleton.joint_count());
        let subset = skeleton.subset(&[0]).unwrap();
        let (mut scratch, mut own) = (vec![0; skeleton.scratch_bytes()], vec![0; 40 * joints]);
        let slots = Vec::from_iter((0..joints as u32).map(|joint| {
            if joint % 5 == 0 {
                joint
            } else {
                PoseLayout::SKIP
            }
        }));
        let work = || {
            for skeleton in [skeleton, &subset] {
                let mut character = scene.character(&layers, &mut outputs);
                character.local_into = Some((PoseLayout::default(), &mut own));
                skeleton.evaluate(&mut [character], &mut scratch).unwrap();
            }
            for layer in &layers {
                if let LayerSource::Clip(clip) = layer.source {
                    let mut layout = PoseLayout::default();
                    clip.decode_into(0.51, Rounding::Interpolate, &layout, &mut own)
                        .unwrap();
                    layout.slots = &slots;
                    clip.decode_into(0.51, Rounding::Interpolate, &layout, &mut own)
                        .unwrap();
                }
            }
            pose::blend(&mut outputs.local, &outputs.transforms, 0.5).unwrap();
            pose::apply_additive(&mut outputs.local, &outputs.transforms, Additive::Relative)
                .unwrap();
            pose::to_object_matrices(&outputs.local, skeleton.parents(), &mut outputs.matrices)
                .unwrap();
        };
        assert_eq!(allocations_on_a_small_stack(work), 0);
    }
}

#[test]
fn a_crowd_with_unpacked_clips_does_not_allocate_and_fits_a_32_kb_stack_at_every_level() {
    for (level, seed) in
        SimdLevel::available().flat_map(|level| (0..6).map(move |seed| (level, seed)))
    {
        let scene = Scene::with_layers(seed, Some(level), &[6]);
        let (skeleton, stored) = (&scene.skeleton, scene.layers());
        let unpack = |layer: &Layer| match layer.source {
            LayerSource::Clip(clip) => Some(skeleton.unpack(clip).unwrap()),
            _ => None,
        };
        let (clips, mut layers) = (Vec::from_iter(stored.iter().map(unpack)), stored.clone());
        for (layer, clip) in layers.iter_mut().zip(&clips) {
            layer.source = clip.as_ref().map_or(layer.source, LayerSource::Clip);
        }
        layers.extend(stored);
        let mut outputs = Vec::from_iter((0..9).map(|_| scene.blank_outputs()));
        let mut crowd = Vec::from_iter(outputs.iter_mut().map(|own| scene.character(&layers, own)));
        let (mut scratch, mut own) = (vec![0; skeleton.scratch_bytes()], scene.blank_outputs());
        let work = || {
            skeleton.evaluate(&mut crowd, &mut scratch).unwrap();
            for clip in clips.iter().flatten() {
                clip.decode(0.51, Rounding::Interpolate, &mut own.local)
                    .unwrap();
            }
        };
        assert_eq!(allocations_on_a_small_stack(work), 0);
    }
}

#[test]
fn root_motion_does_not_allocate_once_it_is_made() {
    let walk = Walk::new(Looping::Wrap, 30.0);
    let layers = [Layer::new(&walk.clip, 7.3).with_root_motion(&walk.motion, 0.2)];
    let (mut pose, mut scratch) = (
        pose_at(&walk.clip, 0.0, Rounding::Floor),
        vec![0; walk.skeleton.scratch_bytes()],
    );
    let work = || {
        RootMotion::of_layers(&layers).unwrap();
        walk.motion.between(0.2, 7.3).unwrap();
        let mut character = Character::new(&layers);
        character.local = Some(&mut pose);
        walk.skeleton
            .evaluate(&mut [character], &mut scratch)
            .unwrap();
    };
    assert_eq!(allocations_on_a_small_stack(work), 0);
}

#[test]
fn markers_steps_and_corrections_do_not_allocate() {
    let walk = marked(36, Looping::Wrap, &[("left", 0.1), ("right", 0.8)]);
    let run = marked(18, Looping::Wrap, &[("right", 0.15), ("left", 0.45)]);
    let mut options = SkeletonOptions::default();
    options.joint_names = &["hip", "knee", "ankle"];
    let skeleton = Skeleton::new(&[-1, 0, 1], &options).unwrap();
    let (mut local, mut object) = ([at([0.0, -0.4, 0.0]); 3], [pose::Matrix::IDENTITY; 3]);
    let far = [-95.0, 0.0, 95.0]
        .map(|it| [Transform::new(turn([0.0, 1.0, 0.0], it), [0.0; 3], [1.0; 3]); 3]);
    let mut scratch = vec![0; skeleton.scratch_bytes()];
    let work = || {
        let mut layers = [Layer::new(&walk, 0.0), Layer::new(&run, 0.0)];
        advance(&mut layers, 3.0).unwrap();
        assert_eq!(
            walk.markers_between(0.0, 2.4, false)
                .unwrap()
                .fold(0, |count, _| count + 1),
            4
        );
        let ankle = skeleton.joint("ankle").unwrap();
        skeleton.mask(ankle, &mut [0.0; 3]).unwrap();
        skeleton
            .reach(&mut local, None, &ReachGoal::new(ankle, [0.1; 3]))
            .unwrap();
        skeleton
            .aim(&mut local, None, &AimGoal::new(ankle, [0.5; 3], [1.0; 3]))
            .unwrap();
        skeleton
            .update_object_matrices(&local, 0, &mut object)
            .unwrap();
        skeleton.to_local(&mut local).unwrap();
        let layers = far.each_ref().map(|pose| Layer::from_pose(pose));
        let mut character = Character::new(&layers);
        character.local = Some(&mut local);
        skeleton.evaluate(&mut [character], &mut scratch).unwrap();
    };
    assert_eq!(allocations_on_a_small_stack(work), 0);
}

/// The program in `docs/packs.md` has room for so much.
#[test]
fn any_skeleton_of_up_to_256_joints_needs_at_most_256_kib_of_scratch() {
    let shapes: [fn(i32) -> i32; 4] = [
        |joint| joint - 1,
        |joint| joint.min(1) - 1,
        |joint| (joint + 1) / 2 - 1,
        |joint| if joint < 128 { joint - 1 } else { joint - 128 },
    ];
    for (joints, parent) in (1..=256).flat_map(|joints| shapes.map(|shape| (joints, shape))) {
        let parents = Vec::from_iter((0..joints).map(parent));
        let skeleton = Skeleton::new(&parents, &SkeletonOptions::default()).unwrap();
        assert!(skeleton.scratch_bytes() <= 1 << 18, "{joints} joints");
    }
}
