//! How far the channels' errors would move each point if none of them cancelled another.
//!
//! A channel that errs by `d` moves a point at `p` from its joint by `d·(a × p)` if it turns about
//! `a`, by `d·a` if it shifts along `a`, and by about `d·a·(a·p)` if it stretches `a`. With random
//! signs, the mean squared movement is the sum of the squares of those. That sum is a quadratic in
//! `p`, which each joint inherits from its parent and adds its own channels to, so one pass finds
//! it for every point.

use super::sensitivity::{directions, rotation_axes, squared_stretch, translation_axis};
use super::simulate::Simulator;
use crate::clip::format::Part;
use crate::clip::math::algebra::{Mat3, Real, Vec3};
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};

/// `pᵀ·square·p + 2·linear·p + constant`.
#[derive(Clone, Copy)]
struct Quadratic<T> {
    square: Mat3<T>,
    linear: Vec3<T>,
    constant: T,
}

impl<T: Real> Quadratic<T> {
    /// The same function of a point, when points are measured from `origin`.
    #[inline(always)]
    fn moved_to(&self, origin: Vec3<T>) -> Self {
        let linear = self.linear + self.square.apply(origin);
        Self {
            square: self.square,
            linear,
            constant: self.constant + (self.linear + linear).dot(origin),
        }
    }

    /// Adds the square of a channel's effect. `axis` includes the channel's error.
    #[inline(always)]
    fn add(&mut self, part: Part, axis: Vec3<T>) {
        let squared = axis.length_squared();
        if part == Part::Translation {
            self.constant = self.constant + squared;
            return;
        }
        for (index, column) in self.square.0.iter_mut().enumerate() {
            let outer = axis.scaled(axis.0[index]);
            if part == Part::Scale {
                *column = *column + outer;
            } else {
                // |a × p|² = |a|²·|p|² − (a·p)²
                *column = *column - outer;
                column.0[index] = column.0[index] + squared;
            }
        }
    }
}

/// Each array has an entry for each of the two loaded blocks.
pub(in crate::clip::encode) struct Spread<S: Simd> {
    /// For each channel, the `a` of one unit, in object space.
    pub axes: Buffer<[Vec3<F8<S>>; 2]>,
    /// Each channel's error, which the caller sets.
    pub deviations: Buffer<[F8<S>; 2]>,
    /// The mean squared movement of each of each joint's sets of three points, in precisions.
    pub variances: Buffer<[[F8<S>; 3]; 2]>,
    quadratics: Buffer<Quadratic<F8<S>>>,
}

impl<S: Simd> Spread<S> {
    pub fn new(simulator: &Simulator<S>) -> Result<Self, Error> {
        let (job, channels) = (simulator.stage.job, simulator.channels.count());
        let zero = simulator.stage.simd.splat(0.0);
        let none = Vec3([zero; 3]);
        let nothing = Quadratic {
            square: Mat3([none; 3]),
            linear: none,
            constant: zero,
        };
        Ok(Self {
            axes: job.filled(channels, [none; 2])?,
            deviations: job.filled(channels, [zero; 2])?,
            variances: job.filled(job.joints() * job.triples(), [[zero; 3]; 2])?,
            quadratics: job.filled(job.joints() + 1, nothing)?,
        })
    }

    /// Sets `axes` for the simulator's loaded blocks.
    pub fn find_axes(&mut self, simulator: &Simulator<S>) {
        let (stage, scheme) = (&*simulator.stage, simulator.scheme);
        stage.simd.enter(
            #[inline(always)]
            || {
                for (joint, tracks) in scheme.joints.iter().enumerate() {
                    for half in 0..2 {
                        let rotation = tracks.channels(Part::Rotation);
                        if !rotation.is_empty() {
                            let strips = &simulator.strips[rotation.clone()];
                            let turns = rotation_axes(stage, tracks, strips, joint, half);
                            for (axis, channel) in rotation.enumerate() {
                                self.axes[channel][half] = turns.0[axis];
                            }
                        }
                        for (axis, channel) in tracks.channels(Part::Translation).enumerate() {
                            self.axes[channel][half] =
                                translation_axis(stage, scheme, joint, half, axis);
                        }
                        for (axis, channel) in tracks.channels(Part::Scale).enumerate() {
                            let direction = directions(&stage.axes(joint, half)).0.0[axis];
                            let stretch = squared_stretch(stage, joint, half, axis).sqrt();
                            self.axes[channel][half] = direction.scaled(stretch);
                        }
                    }
                }
            },
        );
    }

    /// Sets `variances` from `axes` and `deviations`.
    pub fn sum(&mut self, simulator: &Simulator<S>) {
        let (stage, scheme) = (&*simulator.stage, simulator.scheme);
        let (simd, job) = (stage.simd, stage.job);
        simd.enter(
            #[inline(always)]
            || {
                for half in 0..2 {
                    for &joint in job.order.iter() {
                        let (tracks, parent) = (&scheme.joints[joint], stage.parent(joint));
                        if tracks.verbatim {
                            continue;
                        }
                        let mut own = self.quadratics[parent].moved_to(stage.bone(joint, half));
                        for part in Part::ALL {
                            for channel in tracks.channels(part) {
                                let deviation = self.deviations[channel][half];
                                own.add(part, self.axes[channel][half].scaled(deviation));
                            }
                        }
                        let strictness = 1.0 / (job.precision(joint) * job.precision(joint));
                        for triple in 0..job.triples() {
                            let variances =
                                &mut self.variances[joint * job.triples() + triple][half];
                            for (variance, point) in
                                variances.iter_mut().zip(stage.arms(joint, half, triple).0)
                            {
                                *variance = own.moved_to(point).constant * strictness;
                            }
                        }
                        self.quadratics[joint] = own;
                    }
                }
            },
        );
    }
}
