//! A random character, what the library makes of it, and what it should be in `f64`.

use crate::evaluate::local_pose;
use crate::oracle::{Exact, bits, exact, open, pose_at};
use crate::rigs::{Random, Rig, Shape, Style};
use boxbone::clip::pose::Matrix;
use boxbone::clip::{
    self, Additive, Character, Clip, Layer, LayerMode, LayerSource, Looping, MatrixLayout, Options,
    Rounding, Skeleton, SkeletonOptions,
};
use boxbone::{SimdLevel, Transform};
use glam::{DQuat, DVec3};

pub const SCALARS: usize = 3;
/// What an output holds before it is written.
pub const UNTOUCHED: f32 = -77.0;

pub struct Part {
    clip: Option<Clip<'static>>,
    pose: Vec<Transform>,
    additive: Option<Additive>,
    mode: LayerMode,
    time: f64,
    rounding: Rounding,
    weight: f32,
    mask: Option<Vec<f32>>,
}

pub struct Scene {
    pub skeleton: Skeleton,
    pub parts: Vec<Part>,
    pub world: Matrix,
    pub layout: MatrixLayout,
}

pub struct Outputs {
    pub local: Vec<Transform>,
    pub matrices: Vec<Matrix>,
    pub transforms: Vec<Transform>,
    pub skinning: Vec<f32>,
    pub scalars: [f32; SCALARS],
}

fn random_matrix(random: &mut Random) -> Matrix {
    let [x, y, z, translation] = [(); 4].map(|()| random.vector().as_vec3().to_array());
    Matrix {
        axes: [x, y, z],
        translation,
    }
}

impl Part {
    fn new(
        random: &mut Random,
        shape: Shape,
        parents: &[i32],
        rest: &[Transform],
        simd: Option<SimdLevel>,
    ) -> Self {
        let mode = random.pick(&[
            LayerMode::Blend,
            LayerMode::Blend,
            LayerMode::Override,
            LayerMode::Additive,
            LayerMode::Blend,
            LayerMode::OverrideObject,
        ]);
        let modes = [
            Additive::Relative,
            Additive::MultipliedScale,
            Additive::OnePlusScale,
        ];
        let additive = (mode == LayerMode::Additive).then(|| random.pick(&modes));
        let mut rig = Rig {
            parents: parents.to_vec(),
            ..Rig::new(random, shape)
        };
        let length = random.pick(&[1.0, 1.0, -3.0]);
        for transform in &mut rig.poses {
            transform.rotation = transform.rotation.map(|part| part * length);
            if additive == Some(Additive::OnePlusScale) {
                transform.scale = transform.scale.map(|scale| scale - 1.0);
            }
        }
        let scalars = Vec::from_iter(
            (0..SCALARS * shape.samples).map(|at| (at % SCALARS) as f32 * random.signed() as f32),
        );
        let (mut raw, mut options) = (rig.raw(), Options::default());
        if additive.is_some() {
            (raw.additive, raw.additive_base) = (additive, rest);
        }
        if random.chance(0.7) {
            (raw.scalar_count, raw.scalars) = (SCALARS, &scalars);
        }
        options.precision = random.pick(&[1e-3, 1e-3, 1e-8]);
        options.looping = random.pick(&[Looping::Clamp, Looping::Wrap]);
        options.rest_pose = random.chance(0.2).then(|| &rig.poses[..shape.joints]);
        options.store_parents = random.chance(0.5);
        let bytes = random
            .chance(0.8)
            .then(|| clip::compress(&raw, &options).unwrap().bytes);
        options.simd = simd;
        let masked = random.pick(&[None, None, Some(0.3), Some(0.8)]);
        let mask = masked.map(|share| {
            let factor = |_| {
                if random.chance(share) {
                    0.0
                } else {
                    random.unit() as f32
                }
            };
            (0..shape.joints).map(factor).collect()
        });
        let sign = if additive.is_some() && random.chance(0.3) {
            -1.0
        } else {
            1.0
        };
        Self {
            clip: bytes.map(|bytes| open(&bytes, &options)),
            pose: rig.poses[..shape.joints].to_vec(),
            time: random.unit() - 0.1,
            rounding: random.pick(&[
                Rounding::Interpolate,
                Rounding::Interpolate,
                Rounding::Nearest,
            ]),
            weight: (sign * random.unit() * random.pick(&[0.0, 1.0, 1.0, 1.0, 1.5])) as f32,
            additive,
            mode,
            mask,
        }
    }

    fn layer(&self) -> Layer<'_> {
        let mut layer = Layer::from_pose(&self.pose)
            .with_weight(self.weight)
            .with_mode(self.mode);
        match (&self.clip, self.additive) {
            (Some(clip), _) => layer.source = LayerSource::Clip(clip),
            (None, Some(mode)) => layer.source = LayerSource::AdditivePose(&self.pose, mode),
            (None, None) => {}
        }
        (layer.time, layer.rounding, layer.mask) = (self.time, self.rounding, self.mask.as_deref());
        layer
    }

    fn weight_of(&self, joint: usize) -> f64 {
        f64::from(self.weight) * self.mask.as_ref().map_or(1.0, |mask| mask[joint].into())
    }

    fn exact(&self) -> Vec<Exact> {
        match &self.clip {
            Some(clip) => exact(&pose_at(clip, self.time, self.rounding)),
            None => exact(&self.pose),
        }
    }
}

impl Scene {
    pub fn new(seed: u64, simd: Option<SimdLevel>) -> Self {
        Self::with_layers(seed, simd, &[0, 1, 1, 2, 4, 7])
    }

    /// It has one of these `counts` of layers.
    pub fn with_layers(seed: u64, simd: Option<SimdLevel>, counts: &[usize]) -> Self {
        let random = &mut Random(seed);
        let shape = Shape {
            scaled: random.pick(&[0.0, 0.2]),
            chain: random.pick(&[0.3, 0.7]),
            styles: &[Style::Still, Style::Hinge, Style::Sway, Style::Spin],
            ..Shape::character(random.pick(&[1, 3, 8, 9, 23, 70, 131]), 20)
        };
        let scaled = random.pick(&[0.0, shape.scaled]);
        let mut rest = Rig::new(
            random,
            Shape {
                samples: 1,
                scaled,
                ..shape
            },
        );
        if random.chance(0.5) {
            rest.shuffle(random);
        }
        let skin_size = random.pick(&[0, 0, 1, 11]);
        let skin = Vec::from_iter((0..skin_size).map(|_| random.below(shape.joints) as u32));
        let binds = Vec::from_iter(
            (0..if skin.is_empty() {
                shape.joints
            } else {
                skin_size
            })
                .map(|_| random_matrix(random)),
        );
        let mut options = SkeletonOptions::default();
        (options.rest_pose, options.simd) = (&rest.poses, simd);
        (options.skin_joints, options.inverse_binds) = (&skin, &binds);
        let layers = random.pick(counts);
        Self {
            skeleton: Skeleton::new(&rest.parents, &options).unwrap(),
            parts: (0..layers)
                .map(|_| Part::new(random, shape, &rest.parents, &rest.poses, simd))
                .collect(),
            world: random_matrix(random),
            layout: random.pick(&[
                MatrixLayout::Columns3x4,
                MatrixLayout::Rows3x4,
                MatrixLayout::Columns4x4,
                MatrixLayout::Rows4x4,
            ]),
        }
    }

    pub fn layers(&self) -> Vec<Layer<'_>> {
        self.parts.iter().map(Part::layer).collect()
    }

    pub fn blank_outputs(&self) -> Outputs {
        let joints = self.skeleton.joint_count();
        let pose = vec![Transform::from_array([UNTOUCHED; 10]); joints];
        Outputs {
            local: pose.clone(),
            matrices: vec![
                Matrix {
                    axes: [[UNTOUCHED; 3]; 3],
                    translation: [UNTOUCHED; 3]
                };
                joints
            ],
            transforms: pose,
            skinning: vec![UNTOUCHED; self.layout.floats() * self.skeleton.skin_joints().len()],
            scalars: [UNTOUCHED; SCALARS],
        }
    }

    pub fn character<'a>(
        &'a self,
        layers: &'a [Layer<'a>],
        outputs: &'a mut Outputs,
    ) -> Character<'a> {
        let mut character = Character::new(layers);
        character.world = Some(&self.world);
        character.local = Some(&mut outputs.local);
        character.object_matrices = Some(&mut outputs.matrices);
        character.object_transforms = Some(&mut outputs.transforms);
        character.skinning = Some((self.layout, &mut outputs.skinning));
        character.scalars = Some(&mut outputs.scalars);
        character
    }

    /// Every output of `skeleton`, which is the scene's or a subset of it.
    pub fn evaluate(&self, skeleton: &Skeleton, layers: &[Layer]) -> Outputs {
        let mut outputs = self.blank_outputs();
        // Scratch that is misaligned, and full of NaN.
        let scratch = &mut vec![0xff; skeleton.scratch_bytes() + 1][1..];
        skeleton
            .evaluate(&mut [self.character(layers, &mut outputs)], scratch)
            .unwrap();
        outputs
    }

    /// The blend layers from heaviest to lightest, and then the others in order.
    fn in_order(&self) -> Vec<&Part> {
        let (mut blends, others): (Vec<_>, Vec<_>) = self
            .parts
            .iter()
            .partition(|part| part.mode == LayerMode::Blend);
        blends.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        [blends, others].concat()
    }

    /// Where three or more blend layers disagree on the shorter way round, no plain sum is right.
    /// `blending.rs` tests those joints, and here they take the library's own blend.
    pub fn expected_pose(&self) -> Vec<Exact> {
        let parts = Vec::from_iter(self.in_order().into_iter().map(|part| (part, part.exact())));
        let (blends, others) =
            parts.split_at(parts.partition_point(|it| it.0.mode == LayerMode::Blend));
        let layers = Vec::from_iter(blends.iter().map(|(part, _)| part.layer()));
        let found = exact(&local_pose(&self.skeleton, &layers));
        let mut pose = exact(self.skeleton.rest_pose());
        for (joint, result) in pose.iter_mut().enumerate() {
            let members = blends
                .iter()
                .map(|(part, pose)| (pose[joint], part.weight_of(joint)));
            let members = Vec::from_iter(members.filter(|&(_, weight)| weight > 0.0));
            if !members.is_empty() {
                *result = average(&members, found[joint].rotation);
            }
        }
        for (part, own) in others {
            let before = pose.clone();
            for (joint, result) in pose.iter_mut().enumerate() {
                let weight = part.weight_of(joint);
                *result = match part.additive {
                    _ if weight == 0.0 => *result,
                    None => result.mix(own[joint], weight),
                    Some(mode) => {
                        let mut neutral = Exact::from(&Transform::IDENTITY);
                        neutral.scale *= f64::from(mode != Additive::OnePlusScale);
                        result.plus(neutral.slerp(own[joint], weight), mode)
                    }
                };
            }
            if part.mode == LayerMode::OverrideObject {
                self.turn_in_object_space(part, [&before, own], &mut pose);
            }
        }
        pose
    }

    fn turn_in_object_space(&self, part: &Part, [base, own]: [&[Exact]; 2], pose: &mut [Exact]) {
        let parents = self.skeleton.parents();
        let object = |pose: &[Exact], mut joint: i32| {
            let mut rotation = DQuat::IDENTITY;
            while let Ok(at) = usize::try_from(joint) {
                (rotation, joint) = (pose[at].rotation * rotation, parents[at]);
            }
            rotation
        };
        for &joint in self.skeleton.evaluated_joints() {
            let (at, parent) = (usize::from(joint), parents[usize::from(joint)]);
            let weight = part.weight_of(at);
            let shared = usize::try_from(parent).map_or(0.0, |it| part.weight_of(it).min(weight));
            let above = object(pose, parent);
            let carried = above
                * object(base, parent)
                    .lerp(object(own, parent), shared)
                    .inverse();
            let result =
                (carried * object(base, joint.into())).lerp(object(own, joint.into()), weight);
            pose[at].rotation = (above.inverse() * result).normalize();
        }
    }

    pub fn expected_scalar(&self, scalar: usize) -> f64 {
        let (mut value, mut sum, mut total) = (0.0, 0.0, 0.0);
        for part in self
            .in_order()
            .into_iter()
            .filter(|part| part.weight != 0.0)
        {
            let Some(Ok(own)) = part
                .clip
                .as_ref()
                .map(|clip| clip.decode_scalar(part.time, part.rounding, scalar))
            else {
                continue;
            };
            let (own, weight) = (f64::from(own), f64::from(part.weight));
            value = match part.mode {
                LayerMode::Blend => {
                    (sum, total) = (sum + own * weight, total + weight);
                    sum / total
                }
                LayerMode::Override | LayerMode::OverrideObject => value + (own - value) * weight,
                _ => value + own * weight,
            };
        }
        value
    }
}

/// Of one joint's transforms and their weights.
fn average(members: &[(Exact, f64)], if_they_disagree: DQuat) -> Exact {
    let first = members[0].0.rotation;
    let side = |own: &Exact| own.rotation * own.rotation.dot(first).signum();
    let agree = (members.iter()).all(|a| members.iter().all(|b| side(&a.0).dot(side(&b.0)) >= 0.0));
    let total: f64 = members.iter().map(|it| it.1).sum();
    let mean = |of: fn(&Exact) -> DVec3| {
        members
            .iter()
            .map(|(own, weight)| of(own) * *weight)
            .sum::<DVec3>()
            / total
    };
    let sum = (members.iter()).fold(DQuat::IDENTITY * 0.0, |sum, (own, weight)| {
        sum + side(own) * *weight
    });
    Exact {
        rotation: if agree {
            sum.normalize()
        } else {
            if_they_disagree
        },
        translation: mean(|own| own.translation),
        scale: mean(|own| own.scale),
    }
}

impl Outputs {
    pub fn bits(&self) -> Vec<u32> {
        let matrices = self.matrices.iter().flat_map(Matrix::to_columns).flatten();
        let floats = matrices
            .chain(self.skinning.iter().copied())
            .chain(self.scalars);
        [
            bits(&self.local),
            bits(&self.transforms),
            floats.map(f32::to_bits).collect(),
        ]
        .concat()
    }
}
