//! Seeded rigs and motion, with the same bits on every platform.

#[path = "../support/random.rs"]
mod random;

pub use random::Random;

use boxbone::clip::{Additive, Estimate, Looping, Mode, Options, RawClip, ScaleComposition};
use boxbone::{Stepped, Transform};
use glam::{DQuat, DVec3};
use std::f64::consts::PI;

impl Random {
    pub fn vector(&mut self) -> DVec3 {
        DVec3::new(self.signed(), self.signed(), self.signed())
    }
}

pub fn turn(axis: [f64; 3], degrees: f64) -> [f32; 4] {
    DQuat::from_axis_angle(DVec3::from(axis).normalize(), degrees * PI / 180.0)
        .as_quat()
        .to_array()
}

pub fn at(translation: [f32; 3]) -> Transform {
    Transform {
        translation,
        ..Transform::IDENTITY
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Still,
    Hinge,
    Sway,
    Spin,
    HalfTurn,
    Noise,
    Glitch,
}

const STYLES: [Style; 7] = [
    Style::Still,
    Style::Hinge,
    Style::Sway,
    Style::Spin,
    Style::HalfTurn,
    Style::Noise,
    Style::Glitch,
];

#[derive(Clone, Copy)]
pub struct Shape {
    pub joints: usize,
    pub samples: usize,
    /// A typical bone's length.
    pub bone: f64,
    /// The chance that a joint hangs from the one before it.
    pub chain: f64,
    /// The chance that a joint has an odd scale.
    pub scaled: f64,
    pub styles: &'static [Style],
}

impl Shape {
    pub fn character(joints: usize, samples: usize) -> Self {
        Self {
            joints,
            samples,
            bone: 0.1,
            chain: 0.7,
            scaled: 0.0,
            styles: &[Style::Still, Style::Hinge, Style::Sway, Style::Sway],
        }
    }
}

pub struct Rig {
    pub parents: Vec<i32>,
    pub poses: Vec<Transform>,
    pub samples: usize,
}

impl Rig {
    pub fn new(random: &mut Random, shape: Shape) -> Self {
        let parent = |joint: usize| {
            if random.chance(shape.chain) {
                joint as i32 - 1
            } else {
                random.below(joint + 1) as i32 - 1
            }
        };
        let parents = (0..shape.joints).map(parent).collect();
        let mut poses = vec![Transform::IDENTITY; shape.joints * shape.samples];
        for joint in 0..shape.joints {
            animate(
                random,
                shape,
                poses.iter_mut().skip(joint).step_by(shape.joints),
            );
        }
        Self {
            parents,
            poses,
            samples: shape.samples,
        }
    }

    /// Renumbers the joints, so that children can come before their parents.
    pub fn shuffle(&mut self, random: &mut Random) {
        let joints = self.parents.len();
        for a in 1..joints {
            let b = random.below(a + 1);
            self.parents.swap(a, b);
            for parent in &mut self.parents {
                *parent = if *parent == a as i32 {
                    b as i32
                } else if *parent == b as i32 {
                    a as i32
                } else {
                    *parent
                };
            }
            self.poses
                .chunks_mut(joints)
                .for_each(|pose| pose.swap(a, b));
        }
    }

    pub fn raw(&self) -> RawClip<'_> {
        RawClip::new(&self.poses, &self.parents, self.samples, 30.0)
    }
}

fn animate<'a>(random: &mut Random, shape: Shape, track: impl Iterator<Item = &'a mut Transform>) {
    let style = random.pick(shape.styles);
    let rest = DQuat::from_scaled_axis(random.vector() * random.pick(&[0.0, 0.3, 2.0]));
    let (axis, speeds, phases) = (
        random.vector().normalize(),
        random.vector() * 0.2,
        random.vector() * PI,
    );
    let offset =
        random.vector() * shape.bone * random.pick(&[DVec3::Y, DVec3::ONE, DVec3::ZERO, DVec3::Y]);
    let slide = if random.chance(0.15) {
        shape.bone * random.pick(&[0.01, 1.0, 10.0])
    } else {
        0.0
    };
    let odd_scales = [
        DVec3::splat(1.5),
        DVec3::new(0.5, 1.2, 0.9),
        DVec3::new(-1.0, 1.0, 1.0),
        DVec3::ZERO,
        DVec3::new(1.0, 0.0, 1.0),
    ];
    let (scale, squash) = if random.chance(shape.scaled) {
        (random.pick(&odd_scales), random.pick(&[0.0, 0.3]))
    } else {
        (DVec3::ONE, 0.0)
    };
    let spin = random.pick(&[0.1, 1.0, 2.5, PI]);
    for (sample, transform) in track.enumerate() {
        let wave = (speeds * sample as f64 + phases).map(libm::sin);
        let motion = match style {
            Style::Still => DVec3::ZERO,
            Style::Hinge => axis * wave.x,
            Style::Spin => axis * spin * sample as f64,
            Style::HalfTurn => axis * PI * (sample / 5 % 2) as f64 + wave * 1e-3,
            Style::Noise => random.vector() * PI,
            Style::Glitch if random.chance(0.05) => random.vector() * PI,
            Style::Sway | Style::Glitch => wave * 0.5,
        };
        let sign = if style == Style::Glitch && random.chance(0.5) {
            -1.0
        } else {
            1.0
        };
        let rotation = rest * DQuat::from_scaled_axis(motion) * sign;
        *transform = Transform::new(
            rotation.as_quat(),
            (offset + wave * slide).as_vec3(),
            (scale + wave * squash).as_vec3(),
        );
    }
}

/// A random rig with a random mix of every option.
pub struct Scenario {
    pub rig: Rig,
    pub bone: f32,
    stepped: Vec<Stepped>,
    cuts: Vec<Stepped>,
    scalar_cuts: Vec<bool>,
    pub additive: Option<Additive>,
    pub base: Vec<Transform>,
    scalars: Vec<f32>,
    stepped_scalars: Vec<bool>,
    scalar_precisions: Vec<f32>,
    precisions: Vec<f32>,
    shell_distances: Vec<f32>,
    strip: bool,
    options: Options<'static>,
}

impl Scenario {
    pub fn new(seed: u64) -> Self {
        let random = &mut Random(seed);
        let shape = Shape {
            joints: random.pick(&[1, 2, 5, 9, 17, 30, 70, 130]),
            samples: random.pick(&[1, 2, 3, 15, 16, 17, 33, 50]),
            bone: random.pick(&[0.1, 0.1, 1e-6, 1e5]),
            chain: random.pick(&[0.3, 0.8, 1.0]),
            scaled: random.pick(&[0.0, 0.0, 0.2]),
            styles: random.pick(&[&STYLES[..], &STYLES[..3], &STYLES[2..4]]),
        };
        let shape = Shape {
            samples: if shape.joints <= 5 && random.chance(0.3) {
                410
            } else {
                shape.samples
            },
            ..shape
        };
        let mut rig = Rig::new(random, shape);
        if random.chance(0.3) {
            rig.shuffle(random);
        }
        let mut options = Options::default();
        options.precision = (shape.bone * random.pick(&[1e-3, 1e-3, 1e-2, 0.3, 1e-5, 1e-7])) as f32;
        options.shell_distance = (shape.bone * random.pick(&[0.3, 0.01, 5.0])) as f32;
        options.mode = random.pick(&[Mode::BlendSafe, Mode::Smallest]);
        options.fast_decode = random.chance(0.2);
        options.estimate = random.pick(&[
            Estimate::AllDescendants,
            Estimate::AllDescendants,
            Estimate::FurthestDescendant,
            Estimate::OwnShell,
        ]);
        options.scale_composition =
            random.pick(&[ScaleComposition::Matrix, ScaleComposition::Separate]);
        options.looping = random.pick(&[Looping::Clamp, Looping::Wrap]);

        let each_joint = |random: &mut Random| if random.chance(0.3) { shape.joints } else { 0 };
        let mut varied = |value: f32| {
            (0..each_joint(random))
                .map(|_| value * random.pick(&[0.2, 1.0, 10.0]))
                .collect()
        };
        let (precisions, shell_distances) =
            (varied(options.precision), varied(options.shell_distance));
        let stepped = (0..each_joint(random))
            .map(|_| Stepped(random.below(8) as u8))
            .collect();
        let modes = [
            Additive::Relative,
            Additive::MultipliedScale,
            Additive::OnePlusScale,
        ];
        let additive = random.chance(0.25).then(|| random.pick(&modes));
        if additive == Some(Additive::OnePlusScale) {
            rig.poses
                .iter_mut()
                .for_each(|transform| transform.scale = transform.scale.map(|scale| scale - 1.0));
        }
        let base_samples = additive.map_or(0, |_| random.pick(&[1, shape.samples]));
        let scalar_count = random.pick(&[0, 0, 1, 11]);
        let sizes: Vec<f64> = (0..scalar_count)
            .map(|_| random.pick(&[0.0, 1.0, 1.0, 1e6]))
            .collect();
        let scalar = |index: usize| {
            (sizes[index % scalar_count]
                * libm::sin((index / scalar_count) as f64 * 0.2 + (index % scalar_count) as f64))
                as f32
        };
        let cutting = &mut Random(!seed);
        let share = cutting.pick(&[0.0, 0.0, 0.02, 0.5]);
        let cut = |_| Stepped(u8::from(cutting.chance(share)) * cutting.below(8) as u8);
        let cuts = (0..rig.poses.len()).map(cut).collect();
        let scalar_cuts = (0..scalar_count * shape.samples).map(|_| cutting.chance(share));
        Self {
            base: Rig::new(
                random,
                Shape {
                    samples: base_samples,
                    ..shape
                },
            )
            .poses,
            scalars: (0..scalar_count * shape.samples).map(scalar).collect(),
            stepped_scalars: (0..scalar_count).map(|_| random.chance(0.3)).collect(),
            scalar_precisions: (0..scalar_count)
                .map(|_| random.pick(&[1e-2, 1e-4]))
                .collect(),
            strip: random.chance(0.3),
            bone: shape.bone as f32,
            rig,
            stepped,
            cuts,
            scalar_cuts: scalar_cuts.collect(),
            additive,
            precisions,
            shell_distances,
            options,
        }
    }

    pub fn raw(&self) -> RawClip<'_> {
        let mut raw = self.rig.raw();
        (raw.stepped, raw.additive, raw.additive_base) = (&self.stepped, self.additive, &self.base);
        (raw.scalar_count, raw.scalars, raw.stepped_scalars) = (
            self.stepped_scalars.len(),
            &self.scalars,
            &self.stepped_scalars,
        );
        (raw.cuts, raw.scalar_cuts) = (&self.cuts, &self.scalar_cuts);
        raw
    }

    /// A joint's tracks that hold from `sample` to the next.
    pub fn held(&self, sample: usize, joint: usize) -> Stepped {
        let stepped = self.stepped.get(joint).copied().unwrap_or_default();
        stepped | self.cuts[sample * self.rig.parents.len() + joint]
    }

    pub fn is_scalar_held(&self, sample: usize, scalar: usize) -> bool {
        let is_cut = self.scalar_cuts[sample * self.stepped_scalars.len() + scalar];
        self.stepped_scalars[scalar] || is_cut
    }

    pub fn options(&self) -> Options<'_> {
        let mut options: Options = self.options;
        (options.joint_precisions, options.joint_shell_distances) =
            (&self.precisions, &self.shell_distances);
        options.scalar_precisions = &self.scalar_precisions;
        options.rest_pose = self
            .strip
            .then(|| &self.rig.poses[..self.rig.parents.len()]);
        options
    }
}

/// `usual` seeds, or as many as `BOXBONE_SEEDS` says.
pub fn seeds(usual: u64) -> impl Iterator<Item = u64> {
    let count = std::env::var("BOXBONE_SEEDS").map_or(usual, |count| count.parse().unwrap());
    (0..count).inspect(|seed| println!("seed {seed}"))
}
