//! How far each joint's tracks can move the skin.

use super::stage::{Stage, blocks_of};
use crate::clip::Additive;
use crate::clip::encode::job::TAME;
use crate::clip::encode::progress::{Phase, Progress};
use crate::clip::format::{ByPart, Part};
use crate::clip::math::algebra::{Mat3, Vec3};
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};

/// The error, in precisions, that one radian, one unit of length and one unit of scale can cause.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::clip::encode) struct Leverage {
    /// At the joint's own shell.
    pub own: ByPart<f32>,
    /// At the shell of any descendant, each against its own precision, with all bones laid end to
    /// end.
    pub furthest: ByPart<f32>,
}

impl Leverage {
    /// Whether the joint and all its ancestors must keep the source's own values.
    pub fn is_infinite(&self) -> bool {
        self.furthest[Part::Rotation] == f32::INFINITY
    }
}

/// Each joint's largest leverage over the whole clip.
pub(in crate::clip::encode) fn measure_leverage<S: Simd>(
    stage: &mut Stage<S>,
    progress: &mut Progress,
) -> Result<Buffer<Leverage>, Error> {
    let job = stage.job;
    let mut meter = Meter::new(stage)?;
    for segment in 0..job.segments() {
        progress.count(Phase::Leverage, segment, job.segments())?;
        stage.load(blocks_of(segment));
        meter.include(stage);
    }
    mark_untamed(stage, &mut meter.leverage);
    Ok(meter.leverage)
}

/// Makes the leverage of each joint whose lengths are not [`TAME`] infinite, and that of its
/// ancestors, so that those joints, and no others, keep the source's own values.
fn mark_untamed<S: Simd>(stage: &Stage<S>, leverage: &mut [Leverage]) {
    let job = stage.job;
    for &joint in job.order.iter().rev() {
        let tame = job.given_precision(joint) >= 1.0 / TAME
            && job.radius(joint) < TAME
            && leverage[joint].furthest.0.iter().all(|&lever| lever < TAME);
        if !tame {
            for marked in [Some(joint), job.forest.parent(joint)]
                .into_iter()
                .flatten()
            {
                leverage[marked].furthest = ByPart([f32::INFINITY; 3]);
            }
        }
    }
}

/// The largest leverage over the blocks that it has seen.
pub(in crate::clip::encode) struct Meter<S: Simd> {
    pub leverage: Buffer<Leverage>,
    /// One over the smallest precision at or below each joint.
    strictness: Buffer<f32>,
    /// The greatest leverage below each joint, before the joint's own scale.
    below: Buffer<F8<S>>,
}

impl<S: Simd> Meter<S> {
    pub fn new(stage: &Stage<S>) -> Result<Self, Error> {
        let job = stage.job;
        let mut strictness = job.filled(job.joints() + 1, 0.0f32)?;
        for &joint in job.order.iter().rev() {
            strictness[joint] = strictness[joint].max(1.0 / job.precision(joint));
            strictness[stage.parent(joint)] =
                strictness[stage.parent(joint)].max(strictness[joint]);
        }
        let below = job.filled(job.joints() + 1, stage.simd.splat(0.0))?;
        Ok(Self {
            leverage: job.filled(job.joints(), Leverage::default())?,
            strictness,
            below,
        })
    }

    pub fn include(&mut self, stage: &Stage<S>) {
        let simd = stage.simd;
        simd.enter(
            #[inline(always)]
            || {
                for half in 0..2 {
                    self.below.fill(simd.splat(0.0));
                    for &joint in stage.job.order.iter().rev() {
                        self.include_joint(stage, joint, half);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn include_joint(&mut self, stage: &Stage<S>, joint: usize, half: usize) {
        let (simd, job, parent) = (stage.simd, stage.job, stage.parent(joint));
        let local = stage.local(joint, half);
        let (own_strictness, strictness) = (1.0 / job.precision(joint), self.strictness[joint]);
        let own = simd.splat(job.radius(joint) * own_strictness);
        let furthest = self.below[joint].max(own);
        let scale = largest_factor::<S>(local.scale);
        self.below[parent] =
            self.below[parent].max(local.translation.length() * strictness + furthest * scale);

        let gain = longest_column::<S>(stage.axes(parent, half));
        // How much the scales above a track magnify its error.
        let mut gains = ByPart([gain * scale, gain, gain]);
        if let Some((base, mode)) = stage.base(joint, half) {
            gains[Part::Scale] = gain * largest_factor::<S>(base.scale);
            if mode == Additive::Relative {
                gains[Part::Translation] = gains[Part::Scale];
            }
        }
        let leverage = &mut self.leverage[joint];
        let own = ByPart([own, simd.splat(own_strictness), own]);
        let furthest = ByPart([furthest, simd.splat(strictness), furthest]);
        for part in Part::ALL {
            leverage.own[part] =
                leverage.own[part].max(largest_or_infinity(simd, gains[part] * own[part]));
            leverage.furthest[part] = leverage.furthest[part]
                .max(largest_or_infinity(simd, gains[part] * furthest[part]));
        }
    }
}

/// Counts the NaN of an overflow as infinite, where a plain maximum would drop it.
#[inline(always)]
pub(in crate::clip::encode) fn largest_or_infinity<S: Simd>(simd: S, lanes: F8<S>) -> f32 {
    simd.largest(lanes.min(simd.splat(f32::INFINITY)))
}

#[inline(always)]
pub(in crate::clip::encode) fn largest_factor<S: Simd>(Vec3([x, y, z]): Vec3<F8<S>>) -> F8<S> {
    x.abs().max(y.abs()).max(z.abs())
}

#[inline(always)]
pub(in crate::clip::encode) fn longest_column<S: Simd>(Mat3([x, y, z]): Mat3<F8<S>>) -> F8<S> {
    x.length_squared()
        .max(y.length_squared())
        .max(z.length_squared())
        .sqrt()
}
