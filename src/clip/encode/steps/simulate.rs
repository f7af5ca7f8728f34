//! Quantising two blocks, parents first, and measuring the result in object space. Phase 1 does
//! this on a few probes, and phase 2 on every segment.

use super::sensitivity::{SHIFT, Sensitivity, TURN, Twist, directions};
use crate::clip::encode::Mode;
use crate::clip::encode::channels::{Channels, Strip};
use crate::clip::encode::classify::{JointScheme, Scheme};
use crate::clip::encode::progress::{Phase, Progress};
use crate::clip::encode::source::{Stage, blocks_of, largest_or_infinity};
use crate::clip::encode::splines::Curves;
use crate::clip::format::{ByPart, Kind, Part};
use crate::clip::math::algebra::{Frame, Local, Quat, Real, Vec3};
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};

/// One joint over one block, as the decoder would give it.
#[derive(Clone, Copy)]
pub(in crate::clip::encode) struct Decoded<T> {
    frame: Frame<T>,
    /// From the source's position. Carrying the difference keeps `f32` accurate far from the
    /// origin.
    offset: Vec3<T>,
    /// In precisions, squared.
    pub error: T,
}

/// Where the channels' values come from. A number multiplies every step.
#[derive(Clone, Copy)]
enum Values {
    /// The source.
    Exact,
    /// New codes, which are left in the strips.
    Quantised(f32),
    /// The codes that the strips have.
    Coded(f32),
}

pub(in crate::clip::encode) struct Simulator<'s, 'a, S: Simd> {
    pub stage: &'s mut Stage<'a, S>,
    pub scheme: &'s Scheme,
    pub channels: Channels,
    pub strips: Buffer<Strip>,
    pub sensitivity: Sensitivity<S>,
    /// Laid out as the stage's sources are.
    pub decoded: Buffer<[Decoded<F8<S>>; 2]>,
    /// How many joints have been measured.
    pub evaluations: u64,
}

impl<'s, 'a, S: Simd> Simulator<'s, 'a, S> {
    #[inline(never)]
    pub fn new(
        stage: &'s mut Stage<'a, S>,
        scheme: &'s Scheme,
        channels: Channels,
    ) -> Result<Self, Error> {
        let (job, zero) = (stage.job, stage.simd.splat(0.0));
        let origin = Decoded {
            frame: stage.sources[job.joints()][0].frame,
            offset: Vec3([zero; 3]),
            error: zero,
        };
        Ok(Self {
            strips: job.filled(channels.count(), Strip::default())?,
            sensitivity: Sensitivity::new(
                stage,
                scheme,
                channels.count(),
                job.options.mode == Mode::Smallest,
            )?,
            decoded: job.filled(job.joints() + 1, [origin; 2])?,
            evaluations: 0,
            stage,
            scheme,
            channels,
        })
    }

    pub fn load(&mut self, blocks: [usize; 2], curves: Option<&Curves>) {
        self.stage.load(blocks);
        Strip::load_all(&mut self.strips, &self.channels, blocks);
        if let Some(curves) = curves {
            curves.predict(self.stage.simd, blocks, &mut self.strips);
        }
    }

    pub fn analyse(&mut self) {
        self.sensitivity
            .analyse(self.stage, self.scheme, &self.strips);
    }

    /// The largest error over the clip when no channel is quantised, in precisions.
    pub fn error_of_constants(&mut self, progress: &mut Progress) -> Result<f32, Error> {
        let segments = self.stage.job.segments();
        let mut worst = 0.0f32;
        for segment in 0..segments {
            progress.count(Phase::Constants, segment, segments)?;
            self.load(blocks_of(segment), None);
            worst = worst.max(self.simulate(Values::Exact, f32::INFINITY));
        }
        Ok(worst)
    }

    /// Quantises the loaded blocks with every step times `scale`, and returns the largest error in
    /// precisions. Stops at the first joint past `give_up`.
    pub fn run(&mut self, scale: f32, give_up: f32) -> f32 {
        self.simulate(Values::Quantised(scale), give_up)
    }

    /// The largest error of the codes that the strips have now.
    pub fn measure_codes(&mut self, scale: f32) -> f32 {
        self.simulate(Values::Coded(scale), f32::INFINITY)
    }

    /// How far each of three of a joint's points was from its source in the last run.
    #[inline(always)]
    pub fn displacements(&self, joint: usize, half: usize, triple: usize) -> [Vec3<F8<S>>; 3] {
        let (stage, decoded) = (&*self.stage, &self.decoded[joint][half]);

        let axes = decoded.frame.axes(stage.composition);
        let mut points = stage
            .points_under(&axes.minus(stage.axes(joint, half)), joint, triple)
            .0;
        for point in &mut points {
            *point = decoded.offset + *point;
        }
        points
    }

    fn simulate(&mut self, from: Values, give_up: f32) -> f32 {
        let (simd, job) = (self.stage.simd, self.stage.job);
        simd.enter(
            #[inline(always)]
            || {
                let (mut worst, give_up) = (simd.splat(0.0), simd.splat(give_up * give_up));
                for &joint in job.order.iter() {
                    self.evaluations += 1;
                    if self.scheme.joints[joint].verbatim {
                        for half in 0..2 {
                            self.decoded[joint][half].frame = self.stage.sources[joint][half].frame;
                        }
                        continue;
                    }
                    let values = self.quantise(joint, from);
                    for (half, values) in values.into_iter().enumerate() {
                        worst = worst.max(
                            self.place(joint, half, values)
                                .min(simd.splat(f32::INFINITY)),
                        );
                    }
                    if give_up.lt(worst).bits() != 0 {
                        break;
                    }
                }
                largest_or_infinity(simd, worst).sqrt()
            },
        )
    }

    /// For each block, the decoded channels of the three tracks, and zero where there are none.
    #[inline(always)]
    fn quantise(&mut self, joint: usize, from: Values) -> [ByPart<Vec3<F8<S>>>; 2] {
        let (simd, tracks) = (self.stage.simd, &self.scheme.joints[joint]);
        let none = Vec3([simd.splat(0.0); 3]);
        let (mut decoded, mut twists) = ([ByPart([none; 3]); 2], [[none; 2]; 2]);
        let steers = self.sensitivity.steers() && matches!(from, Values::Quantised(_));
        if steers && (tracks.moves(Part::Rotation) || tracks.moves(Part::Translation)) {
            for (half, twist) in twists.iter_mut().enumerate() {
                *twist = self.inherited_twist(joint, half);
            }
        }
        // The rotation goes last, so that steering it can make up for the translation's error too.
        for part in [Part::Scale, Part::Translation, Part::Rotation] {
            let motion = if part == Part::Rotation { TURN } else { SHIFT };
            let order = if part == Part::Rotation {
                self.sensitivity.axis_orders[joint]
            } else {
                [0, 1, 2]
            };
            for &axis in &order[..tracks.channels(part).len()] {
                let channel = tracks.first_channels[part] + usize::from(axis);
                let strip = &mut self.strips[channel];
                let exact = [simd.load(&strip.values[0]), simd.load(&strip.values[1])];
                let steering = if steers && part != Part::Scale {
                    &self.sensitivity.steering[channel][..]
                } else {
                    &[]
                };
                let mut values = exact;
                for (half, steering) in steering.iter().enumerate() {
                    let [turn, shift] = twists[half];
                    values[half] = values[half]
                        + (steering.gain[TURN].dot(turn) + steering.gain[SHIFT].dot(shift));
                }
                let (step, overhang) = (self.channels.step(channel), self.channels.overhang);
                match from {
                    Values::Exact => {}
                    Values::Quantised(scale) => {
                        values = strip.quantise(simd, values, step * scale, overhang);
                    }
                    Values::Coded(scale) => values = strip.decode(simd, step * scale),
                }
                for (half, steering) in steering.iter().enumerate() {
                    twists[half][motion] =
                        twists[half][motion] + steering.axis.scaled(values[half] - exact[half]);
                }
                for half in 0..2 {
                    decoded[half][part].0[usize::from(axis)] = values[half];
                }
            }
        }
        decoded
    }

    /// The error that a joint would have if its own tracks were exact.
    #[inline(always)]
    fn inherited_twist(&self, joint: usize, half: usize) -> Twist<F8<S>> {
        let (stage, parent) = (&*self.stage, self.stage.parent(joint));
        let (source, decoded) = (
            &stage.sources[parent][half].frame,
            &self.decoded[parent][half],
        );
        let (axes, per_length) = directions(&source.basis);
        let ([x, y, z], [dx, dy, dz]) = (
            axes.0,
            decoded
                .frame
                .basis
                .minus(source.basis)
                .with_columns_scaled(per_length)
                .0,
        );
        // A small turn `t` changes each axis `x` by `t × x`, and the three `x × (t × x)` sum to
        // `2t`.
        let turn = (x.cross(dx) + y.cross(dy) + z.cross(dz)).scaled(stage.simd.splat(0.5));
        let drift = decoded
            .frame
            .axes(stage.composition)
            .minus(stage.axes(parent, half));
        [
            turn,
            decoded.offset + drift.apply(stage.local(joint, half).translation),
        ]
    }

    /// Composes a joint onto its parent, and returns its squared error.
    #[inline(always)]
    fn place(&mut self, joint: usize, half: usize, channels: ByPart<Vec3<F8<S>>>) -> F8<S> {
        let (stage, parent) = (&*self.stage, self.stage.parent(joint));
        let (job, composition) = (stage.job, stage.composition);
        let input = &stage.sources[joint][half].input;
        let local = decode_local(
            &self.scheme.joints[joint],
            self.scheme.unit(Part::Translation),
            input,
            channels,
        );
        let above = &self.decoded[parent][half];
        let parent_axes = above.frame.axes(composition);

        let mut offset = above.offset
            + parent_axes
                .minus(stage.axes(parent, half))
                .apply(stage.local(joint, half).translation);
        offset = offset
            + parent_axes.apply(stage.shift_on_base(
                joint,
                half,
                local.translation - input.translation,
            ));
        let frame = above
            .frame
            .child(&stage.on_base(joint, half, &local), composition);

        let (turn, precision) = (
            frame.axes(composition).minus(stage.axes(joint, half)),
            job.precision(joint),
        );
        let error = job.surfaces[joint].squared_error(offset, &turn);
        let error = error * (1.0 / (precision * precision));
        self.decoded[joint][half] = Decoded {
            frame,
            offset,
            error,
        };
        error
    }
}

/// The local transform that the decoder makes of `channels`, with its rotation not normalised.
#[inline(always)]
fn decode_local<T: Real>(
    tracks: &JointScheme,
    unit: f32,
    input: &Local<T>,
    channels: ByPart<Vec3<T>>,
) -> Local<T> {
    let like = input.rotation.w();
    let constant = Local::constant(like, &tracks.value);
    let rotation = match tracks.kinds[Part::Rotation] {
        Some(Kind::RotationRaw) => input.rotation,
        Some(kind @ (Kind::RotationHinge | Kind::RotationFramed | Kind::RotationFree)) => {
            let mut turn = Quat::from_parameters(channels[Part::Rotation]);
            if kind != Kind::RotationFree {
                turn = turn * Quat::constant(like, Quat::from_parameters(tracks.basis).0);
            }
            Quat::constant(like, Quat::from_parameters(tracks.reference).0) * turn
        }
        _ => constant.rotation,
    };
    let translation = match tracks.kinds[Part::Translation] {
        Some(Kind::TranslationRaw) => input.translation,
        _ => constant.translation + channels[Part::Translation].scaled(like.constant(unit)),
    };
    let scale = match tracks.kinds[Part::Scale] {
        Some(Kind::ScaleRaw) => input.scale,
        _ => constant.scale + channels[Part::Scale],
    };
    Local {
        rotation,
        translation,
        scale,
    }
}
