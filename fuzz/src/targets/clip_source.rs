//! A rig, its motion and the encoder's options, read from bytes.

use super::input::Input;
use boxbone::clip::{
    Additive, Effort, Estimate, Looping, Mode, Options, RawClip, ScaleComposition,
};
use boxbone::{Stepped, Transform};

const NAMES: [&str; 4] = ["", "Hips", "Épaule", "a name of some length"];

/// The same for every clip, so that a stored clip can be opened without its source.
pub fn rest_pose(joints: usize) -> Vec<Transform> {
    let rest = |joint| Transform {
        translation: [0.0, 0.25 * (joint % 3) as f32, 0.0],
        ..Transform::IDENTITY
    };
    (0..joints).map(rest).collect()
}

pub struct Source {
    /// No value was replaced by an arbitrary one, so the encoder has to accept the clip.
    pub is_valid: bool,
    /// The fields of the clip and of the options that borrow nothing.
    raw: RawClip<'static>,
    options: Options<'static>,
    parents: Vec<i32>,
    poses: Vec<Transform>,
    base: Vec<Transform>,
    rest_pose: Option<Vec<Transform>>,
    stepped: Vec<Stepped>,
    scalars: Vec<f32>,
    stepped_scalars: Vec<bool>,
    joint_names: Vec<&'static str>,
    scalar_names: Vec<&'static str>,
    precisions: Vec<f32>,
    shell_distances: Vec<f32>,
    scalar_precisions: Vec<f32>,
}

impl Source {
    /// A valid clip.
    pub fn read(input: &mut Input) -> Self {
        let joints = input.pick(&[1, 2, 3, 0, 2, 3, 4, 5, 8, 9, 12, 17]);
        let scalars = input.pick(&[0, 0, 0, 1, 2, 9]);
        let samples = input.pick(&[1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 33, 48, 65, 130]);
        let mut raw = RawClip::new(&[], &[], samples, input.pick(&[30.0, 29.97, 1e-9, 1e9]));
        raw.scalar_count = scalars;
        raw.name = input.pick(&NAMES);
        raw.additive = input.one_in(4).then(|| {
            use Additive::*;
            input.pick(&[Relative, MultipliedScale, OnePlusScale])
        });
        let base_samples = raw.additive.map_or(0, |_| input.pick(&[1, 2, samples]));
        let mut source = Self {
            is_valid: true,
            raw,
            options: read_options(input),
            rest_pose: input.one_in(4).then(|| rest_pose(joints)),
            stepped: optional(input, joints, |input| Stepped(input.byte() % 8)),
            stepped_scalars: optional(input, scalars, |input| input.one_in(2)),
            joint_names: optional(input, joints, |input| input.pick(&NAMES)),
            scalar_names: optional(input, scalars, |input| input.pick(&NAMES)),
            precisions: optional(input, joints, read_precision),
            shell_distances: optional(input, joints, read_shell_distance),
            scalar_precisions: optional(input, scalars, read_precision),
            parents: read_parents(input, joints),
            poses: read_poses(input, joints, samples),
            base: read_poses(input, joints, base_samples),
            scalars: vec![0.0; scalars * samples],
        };
        for scalar in 0..scalars {
            let size = input.pick(&[1.0, 1e-3, 1e4]);
            let curve = read_curve(input, samples);
            for (row, value) in source.scalars.chunks_mut(scalars).zip(curve) {
                row[scalar] = size * value;
            }
        }
        source
    }

    /// Puts an arbitrary value somewhere, which may or may not leave the clip valid.
    pub fn disturb(&mut self, input: &mut Input) {
        self.is_valid = false;
        let (joints, value) = (self.parents.len(), input.wild());
        match input.below(24) {
            0..11 => disturb_poses(input, &mut self.poses, joints, value),
            11 => disturb_poses(input, &mut self.base, joints, value),
            12 => disturb_poses(input, self.rest_pose.get_or_insert_default(), 1, value),
            13 | 14 => replace(input, &mut self.scalars, value),
            15 => replace(input, &mut self.precisions, value.abs()),
            16 => replace(input, &mut self.shell_distances, value.abs()),
            17 => replace(input, &mut self.scalar_precisions, value.abs()),
            18 => self.options.precision = value,
            19 => self.options.shell_distance = value,
            20 => self.options.scalar_precision = value,
            21 => {
                let parent = input.below(joints + 3) as i32 - 2;
                replace(input, &mut self.parents, parent);
            }
            _ => match input.below(10) {
                0 => self.raw.sample_rate = value.into(),
                1 => self.options.meters_per_unit = Some(value),
                2 => self.raw.sample_count = value as usize,
                3 => self.raw.scalar_count = value as usize,
                4 => self.raw.name = "\0",
                5 => self.stepped.push(Stepped(input.byte())),
                6 => self.precisions.push(value),
                7 => self.base.push(Transform::IDENTITY),
                8 => self.parents.push(-1),
                _ => self.joint_names.push(""),
            },
        }
    }

    pub fn raw(&self) -> RawClip<'_> {
        let mut raw = self.raw;
        raw.parents = &self.parents;
        raw.poses = &self.poses;
        raw.additive_base = &self.base;
        raw.stepped = &self.stepped;
        raw.scalars = &self.scalars;
        raw.stepped_scalars = &self.stepped_scalars;
        raw.joint_names = &self.joint_names;
        raw.scalar_names = &self.scalar_names;
        raw
    }

    pub fn options(&self) -> Options<'_> {
        let mut options = self.options;
        options.rest_pose = self.rest_pose.as_deref();
        options.joint_precisions = &self.precisions;
        options.joint_shell_distances = &self.shell_distances;
        options.scalar_precisions = &self.scalar_precisions;
        options
    }
}

fn optional<T>(input: &mut Input, count: usize, read: impl Fn(&mut Input) -> T) -> Vec<T> {
    let count = if input.one_in(3) { count } else { 0 };
    (0..count).map(|_| read(input)).collect()
}

fn read_precision(input: &mut Input) -> f32 {
    input.pick(&[1e-4, 1e-4, 1e-3, 1e-2, 1e-2, 1e-5, 1e-7, 1.0])
}

fn read_shell_distance(input: &mut Input) -> f32 {
    input.pick(&[0.03, 0.03, 1.0, 1e-4, 50.0])
}

fn read_options(input: &mut Input) -> Options<'static> {
    use Estimate::*;
    let mut options = Options::default();
    options.precision = read_precision(input);
    options.shell_distance = read_shell_distance(input);
    options.scalar_precision = read_precision(input);
    options.mode = input.pick(&[Mode::BlendSafe, Mode::Smallest]);
    options.fast_decode = input.one_in(3);
    options.estimate = input.pick(&[AllDescendants, FurthestDescendant, OwnShell]);
    options.scale_composition = input.pick(&[ScaleComposition::Matrix, ScaleComposition::Separate]);
    options.looping = input.pick(&[Looping::Clamp, Looping::Wrap]);
    options.store_parents = input.one_in(2);
    options.meters_per_unit = input.pick(&[None, Some(0.01)]);
    options.effort = input.pick(&[Effort::Normal, Effort::Normal, Effort::High]);
    options
}

/// A forest with parents before their children, or after.
fn read_parents(input: &mut Input, joints: usize) -> Vec<i32> {
    let parent = |joint: i32| (joint - input.pick(&[1, 1, 2, 3, 99])).max(-1);
    let parents: Vec<i32> = (0..joints as i32).map(parent).collect();
    if !input.one_in(4) {
        return parents;
    }
    let mirror = |&parent| match parent {
        -1 => -1,
        parent => joints as i32 - 1 - parent,
    };
    parents.iter().rev().map(mirror).collect()
}

/// Values from -1 to 1: constant, a ramp, a wave, a jump or noise.
fn read_curve(input: &mut Input, samples: usize) -> Vec<f32> {
    let (shape, level, mut random) = (input.below(6), input.signed(), input.random());
    let (jump, pace) = (random.below(samples), 0.2 * random.between(-1.0, 1.0));
    let value = |sample: usize| match shape {
        0 => level,
        1 => level * sample as f32 / samples as f32,
        2 | 3 => {
            let phase = (pace * sample as f32 + level).rem_euclid(2.0) - 1.0;
            4.0 * phase * (1.0 - phase.abs())
        }
        4 if sample < jump => level,
        4 => 1.0,
        _ => level * random.between(-1.0, 1.0),
    };
    (0..samples).map(value).collect()
}

fn read_poses(input: &mut Input, joints: usize, samples: usize) -> Vec<Transform> {
    let mut poses = rest_pose(joints).repeat(samples);
    for joint in 0..joints.min(poses.len()) {
        // The fields of `Transform::to_array` that vary, and how far.
        let rotation = input
            .pick(&[0..0, 0..1, 2..3, 0..3, 0..4].each_ref())
            .clone();
        let translation = input.pick(&[0..0, 0..0, 5..6, 4..7].each_ref()).clone();
        let scale = input
            .pick(&[0..0, 0..0, 0..0, 7..8, 7..10].each_ref())
            .clone();
        let sizes = [
            [1.0, 1e-3, 0.1, 30.0],
            [1.0, 1e-3, 0.1, 1e3],
            [0.1, 1e-3, 1.0, 2.0],
        ];
        let is_uniform = scale.len() == 1;
        for (fields, sizes) in [rotation, translation, scale].into_iter().zip(sizes) {
            let (size, is_constant) = (input.pick(&sizes), input.one_in(4));
            for field in fields {
                let curve = read_curve(input, samples);
                for (sample, pose) in poses.chunks_mut(joints).enumerate() {
                    let mut values = pose[joint].to_array();
                    values[field] += size * curve[if is_constant { 0 } else { sample }];
                    pose[joint] = Transform::from_array(values);
                }
            }
        }
        for transform in poses.iter_mut().skip(joint).step_by(joints) {
            if transform.rotation.iter().all(|part| part.abs() < 1e-3) {
                transform.rotation[0] = 1.0;
            }
            if is_uniform {
                transform.scale = [transform.scale[0]; 3];
            }
        }
    }
    poses
}

fn replace<T>(input: &mut Input, values: &mut [T], value: T) {
    let at = usize::from(u16::from_le_bytes(input.array())) % values.len().max(1);
    if let Some(slot) = values.get_mut(at) {
        *slot = value;
    }
}

/// Sets or multiplies some fields, in one transform or in a joint's from there on.
fn disturb_poses(input: &mut Input, poses: &mut [Transform], joints: usize, value: f32) {
    let first = input.below(256) % poses.len().max(1);
    let (count, multiplies) = (input.pick(&[usize::MAX, 1]), input.one_in(2));
    let field = input.below(10);
    let (start, end) = input.pick(&[(field, field + 1), (4, 7), (7, 10), (0, 4)]);
    let track = poses.iter_mut().skip(first).step_by(joints.max(1));
    for transform in track.take(count) {
        let mut values = transform.to_array();
        for slot in &mut values[start..end] {
            *slot = if multiplies { *slot * value } else { value };
        }
        *transform = Transform::from_array(values);
    }
}
