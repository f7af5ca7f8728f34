//! Classifying a rotation track, and turning it into channels.
//!
//! A moving rotation is stored as `reference · turn(v) · basis`. The channels are the three
//! modified Rodrigues parameters `v = xyz / (1 + w)` of the turn. The constant reference centres
//! them on zero, and the constant basis lines their axes up with the track's motion.

use super::basis;
use super::extent::Extent;
use super::scheme::JointScheme;
use crate::clip::encode::caution::{Caution, ROTATION_ROUNDING};
use crate::clip::encode::channels::Channels;
use crate::clip::encode::job::Job;
use crate::clip::encode::source::gather;
use crate::clip::format::codes::SHORT_PARAMETER_STEP;
use crate::clip::format::{Kind, Part};
use crate::clip::math::algebra::{Quat, Vec3};
use crate::simd::{F8, Simd};
use crate::{Buffer, Error, Transform};

/// Near the reference, one unit of a parameter is this many radians.
pub(in crate::clip::encode) const RADIANS_PER_PARAMETER: f32 = 4.0;
/// A track keeps its sign until w falls below minus this, so that one which hovers around a half
/// turn from its reference does not keep jumping.
const FLIP_AT: f32 = 0.4;
/// Rounding a constant or dropping a hinge's other axes may use this many constant tolerances.
const ROUNDING_ALLOWANCE: f32 = 1.5;
/// A basis is kept when it saves more than its own three 16-bit values.
const BASIS_BITS: f32 = 48.0;
/// The reference moves to the middle of the range only when that is near (squared parameters).
const RECENTRE_WITHIN: f32 = 0.04;

const NO_TURN: Vec3<f32> = Vec3([0.0; 3]);

/// Scratch space for one joint at a time.
pub(super) struct RotationTrack<'a, S: Simd> {
    simd: S,
    job: &'a Job<'a>,
    /// Unit length.
    rotations: Buffer<Quat<F8<S>>>,
    /// One plane for each axis, each with a spare block at its end.
    parameters: Buffer<[f32; 8]>,
}

impl<'a, S: Simd> RotationTrack<'a, S> {
    pub fn new(simd: S, job: &'a Job<'a>) -> Result<Self, Error> {
        let blocks = if job.joints() == 0 { 0 } else { job.blocks() };
        let rotations = job.filled(blocks, Quat([simd.splat(0.0); 4]))?;
        Ok(Self {
            simd,
            job,
            rotations,
            parameters: job.filled(3 * (blocks + 1), [0.0; 8])?,
        })
    }

    /// Sets the rotation of `scheme`, which holds the joint's default. `lever` is the error that
    /// one radian causes, in precisions, and `wide` is [`super::Scheme::wide_references`].
    pub fn classify(
        &mut self,
        joint: usize,
        lever: f32,
        caution: &Caution,
        wide: bool,
        scheme: &mut JointScheme,
    ) {
        let job = self.job;
        let first = job.raw.transform(0, joint).rotation;
        let unchanging =
            (1..job.samples()).all(|sample| job.raw.transform(sample, joint).rotation == first);
        if unchanging && first == scheme.value.rotation {
            return;
        }
        if caution.needs_exact(lever * ROTATION_ROUNDING) {
            scheme.kinds[Part::Rotation] = Some(if unchanging {
                Kind::RotationExact
            } else {
                Kind::RotationRaw
            });
            scheme.value.rotation = first;
            return;
        }

        let mean = self.load(joint);
        let tolerance = caution.constant_tolerance / lever;
        if self.deviation(mean) > tolerance {
            self.classify_moving(mean, lever, tolerance, wide, scheme);
        } else if self.deviation(Quat(scheme.value.rotation).normalized()) > tolerance {
            scheme.reference = stored(mean, false);
            let short = Quat::unit_from_parameters(scheme.reference);
            let fits = !wide && self.deviation(short) <= ROUNDING_ALLOWANCE * tolerance;
            scheme.kinds[Part::Rotation] = Some(if fits {
                Kind::RotationShort
            } else {
                Kind::RotationExact
            });
            scheme.value.rotation = if fits { short.0 } else { mean.0 };
        }
    }

    fn classify_moving(
        &mut self,
        mean: Quat<f32>,
        lever: f32,
        tolerance: f32,
        wide: bool,
        scheme: &mut JointScheme,
    ) {
        let extent = self.parametrise(mean, Quat(Transform::IDENTITY.rotation));
        let finest = 1.0 / (RADIANS_PER_PARAMETER * lever);
        let plane = self.parameters.len() / 3;
        let planes = [0, 1, 2].map(|axis| self.parameters[axis * plane..][..plane].as_flattened());
        let axes = basis::principal_axes(self.simd, planes, self.job.samples(), finest);
        let free = centred(mean, &extent, wide);

        let basis = stored(axes.rotation.conjugate(), wide);
        let unit_basis = Quat::unit_from_parameters(basis);
        let reference = mean * unit_basis.conjugate();
        let framed = centred(reference, &self.parametrise(reference, unit_basis), wide);
        let [_, y, z] = self
            .parametrise(Quat::unit_from_parameters(framed), unit_basis)
            .magnitudes();

        (scheme.kinds[Part::Rotation], scheme.reference, scheme.basis) =
            if y.max(z) * RADIANS_PER_PARAMETER <= ROUNDING_ALLOWANCE * tolerance {
                (Some(Kind::RotationHinge), framed, basis)
            } else if axes.bits_saved > BASIS_BITS {
                (Some(Kind::RotationFramed), framed, basis)
            } else {
                (Some(Kind::RotationFree), free, NO_TURN)
            };
    }

    /// Encodes against the reference and basis as they are stored, so that each is rounded once.
    pub fn fill_channels(&mut self, joint: usize, scheme: &JointScheme, channels: &mut Channels) {
        if !scheme.moves(Part::Rotation) {
            return;
        }
        self.load(joint);
        self.parametrise(
            Quat::unit_from_parameters(scheme.reference),
            Quat::unit_from_parameters(scheme.basis),
        );
        let blocks = self.rotations.len();
        for (plane, channel) in self
            .parameters
            .chunks(blocks + 1)
            .zip(scheme.channels(Part::Rotation))
        {
            channels
                .values_mut(channel)
                .copy_from_slice(&plane[..blocks]);
        }
    }

    /// Loads a joint's rotations, and returns their mean.
    fn load(&mut self, joint: usize) -> Quat<f32> {
        let (simd, job) = (self.simd, self.job);
        simd.enter(
            #[inline(always)]
            || {
                let mut total = Quat(job.raw.transform(0, joint).rotation).normalized();
                for (block, rotations) in self.rotations.iter_mut().enumerate() {
                    *rotations = gather(simd, job, joint, block).rotation.normalized();
                    if 8 * block < job.samples() {
                        let side = rotations.dot(Quat::constant(rotations.w(), total.0));
                        for axis in 0..4 {
                            total.0[axis] += simd.sum(rotations.0[axis].flip_by(side));
                        }
                    }
                }
                total.normalized()
            },
        )
    }

    /// The largest angle from `rotation`, when that is small.
    fn deviation(&self, rotation: Quat<f32>) -> f32 {
        let simd = self.simd;
        simd.enter(
            #[inline(always)]
            || {
                let mut largest = simd.splat(0.0);
                let inverse = Quat::constant(largest, rotation.conjugate().0);
                for &rotations in self.rotations.iter() {
                    largest = largest.max((inverse * rotations).vector().length_squared());
                }
                2.0 * simd.largest(largest).sqrt()
            },
        )
    }

    /// Sets `parameters` to the turns that lie between `reference` and `basis`, and returns their
    /// range.
    fn parametrise(&mut self, reference: Quat<f32>, basis: Quat<f32>) -> Extent<f32> {
        let simd = self.simd;
        simd.enter(
            #[inline(always)]
            || {
                let one = simd.splat(1.0);
                let [reference, basis] = [
                    Quat::constant(one, reference.conjugate().0),
                    Quat::constant(one, basis.conjugate().0),
                ];
                let plane = self.rotations.len() + 1;
                let mut extent = Extent::empty(one);
                let mut previous = Quat(Transform::IDENTITY.rotation);
                for (block, &rotations) in self.rotations.iter().enumerate() {
                    let turns = reference * rotations * basis;
                    let mut turns = turns.scaled(one.flip_by(turns.w()));
                    if turns.w().le(simd.splat(FLIP_AT)).bits() != 0 {
                        let lanes = [
                            turns.0[0].to_array(),
                            turns.0[1].to_array(),
                            turns.0[2].to_array(),
                            turns.0[3].to_array(),
                        ];
                        turns = turns.scaled(simd.load(&continuous_signs(&lanes, previous)));
                    }
                    for axis in 0..4 {
                        previous.0[axis] = turns.0[axis].to_array()[7];
                    }
                    let parameters = turns.to_parameters();
                    extent.include(parameters);
                    for axis in 0..3 {
                        self.parameters[axis * plane + block] = parameters.0[axis].to_array();
                    }
                }
                Extent::over_lanes(simd, extent)
            },
        )
    }
}

/// The sign that lets each of eight turns with `w >= 0` follow on from the one before.
fn continuous_signs(turns: &[[f32; 8]; 4], mut previous: Quat<f32>) -> [f32; 8] {
    std::array::from_fn(|lane| {
        let turn = Quat(turns.each_ref().map(|component| component[lane]));
        let sign = if turn.w() <= FLIP_AT && turn.dot(previous) < 0.0 {
            -1.0
        } else {
            1.0
        };
        previous = turn.scaled(sign);
        sign
    })
}

/// The stored parameters of `reference`, moved to the middle of the track's range.
fn centred(reference: Quat<f32>, extent: &Extent<f32>, wide: bool) -> Vec3<f32> {
    let middle = extent.middle();
    let shift = if middle.length_squared() < RECENTRE_WITHIN {
        middle
    } else {
        NO_TURN
    };
    stored(reference * Quat::unit_from_parameters(shift), wide)
}

/// The parameters that the decoder will read for `rotation`.
fn stored(rotation: Quat<f32>, wide: bool) -> Vec3<f32> {
    let parameters = rotation
        .scaled(1.0f32.copysign(rotation.w()))
        .normalized()
        .to_parameters();
    if wide {
        parameters
    } else {
        Vec3(
            parameters
                .0
                .map(|value| f32::from(short_parameter(value)) * SHORT_PARAMETER_STEP),
        )
    }
}

pub(in crate::clip::encode) fn short_parameter(value: f32) -> i16 {
    libm::roundf(value / SHORT_PARAMETER_STEP) as i16
}
