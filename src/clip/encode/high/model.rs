//! A linear model of one segment: how each point's error changes when one code does.
//!
//! Here the lanes run across eight joints, since each sample is repaired on its own. A channel's
//! effect is a twist: one unit of it moves the point at `p` by `turn × p + shift`.

use super::family::{Family, Influence};
use crate::clip::encode::splines::transpose_eight;
use crate::clip::encode::steps::{Simulator, Spread};
use crate::clip::format::SEGMENT;
use crate::clip::math::algebra::Vec3;
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};
use std::ops::Range;

/// A point whose squared error, in precisions, is above this counts as being in trouble.
const TROUBLE_FROM: f32 = 0.7;
const LANES: [f32; 8] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];

/// Three points of each of eight joints, at one sample.
#[derive(Clone, Copy)]
struct Points<T> {
    /// From the joint's root.
    positions: [Vec3<T>; 3],
    /// In precisions.
    errors: [Vec3<T>; 3],
    /// See [`Spread::variances`].
    variances: [T; 3],
    /// The largest of each joint's squared errors.
    worst: T,
    /// The sum of each joint's [`trouble`].
    trouble: T,
}

/// One channel at one sample.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    turn: Vec3<f32>,
    shift: Vec3<f32>,
    /// The channel's error with a residual of zero.
    pub bias: f32,
}

/// The point that breaks the bound by the most.
pub(super) struct Offender {
    pub place: usize,
    position: Vec3<f32>,
    error: Vec3<f32>,
}

impl Offender {
    /// Positive when raising the channel takes the point further from its source.
    #[inline(always)]
    pub fn slope(&self, effect: &Effect) -> f32 {
        (effect.turn.cross(self.position) + effect.shift).dot(self.error)
    }
}

pub(super) struct Model<S: Simd> {
    simd: S,
    /// How many groups of eight places there are.
    pub groups: usize,
    channels: usize,
    /// How many sets of three points each joint has.
    triples: usize,
    /// Each sample's groups, each with its sets.
    points: Buffer<Points<F8<S>>>,
    /// Each sample's channels.
    effects: Buffer<Effect>,
    /// One over the precision at each place, or zero where there can be no error.
    strictness: Buffer<[f32; 8]>,
    /// Each joint's position from its root, in lanes across time.
    origins: Buffer<Vec3<F8<S>>>,
}

impl<S: Simd> Model<S> {
    pub fn new(simulator: &Simulator<S>, family: &Family) -> Result<Self, Error> {
        let (simd, job) = (simulator.stage.simd, simulator.stage.job);
        let (groups, channels) = (job.joints().div_ceil(8), simulator.channels.count());
        let zero = simd.splat(0.0);
        let points = Points {
            positions: [Vec3([zero; 3]); 3],
            errors: [Vec3([zero; 3]); 3],
            variances: [zero; 3],
            worst: zero,
            trouble: zero,
        };
        let effect = Effect {
            turn: Vec3([0.0; 3]),
            shift: Vec3([0.0; 3]),
            bias: 0.0,
        };
        let mut strictness = job.filled(groups, [0.0; 8])?;
        for (strictness, &joint) in strictness
            .as_flattened_mut()
            .iter_mut()
            .zip(&*family.joints)
        {
            if !simulator.scheme.joints[joint].verbatim {
                *strictness = 1.0 / job.precision(joint);
            }
        }
        Ok(Self {
            simd,
            groups,
            channels,
            triples: job.triples(),
            points: job.filled(SEGMENT * groups * job.triples(), points)?,
            effects: job.filled(SEGMENT * channels, effect)?,
            strictness,
            origins: job.filled(job.joints(), Vec3([zero; 3]))?,
        })
    }

    /// Sets the positions and the effects for the loaded segment, whose axes `spread` has.
    // This and `take_errors` each have 8 KB of arrays, which must not stay on the stack.
    #[inline(never)]
    pub fn load(&mut self, simulator: &Simulator<S>, spread: &Spread<S>, family: &Family) {
        let (simd, stage) = (self.simd, &*simulator.stage);
        simd.enter(
            #[inline(always)]
            || {
                let none = Vec3([simd.splat(0.0); 3]);
                for half in 0..2 {
                    for &joint in stage.job.order.iter() {
                        if let Some(parent) = stage.job.forest.parent(joint) {
                            self.origins[joint] = self.origins[parent] + stage.bone(joint, half);
                        }
                    }
                    for (set, _, joints, triple) in sets(family, self.triples) {
                        let mut across_time = [[none; 3]; 8];
                        for (points, &joint) in across_time.iter_mut().zip(joints) {
                            for (point, arm) in
                                points.iter_mut().zip(stage.arms(joint, half, triple).0)
                            {
                                *point = self.origins[joint] + arm;
                            }
                        }
                        for (lane, positions) in by_sample(simd, &across_time).iter().enumerate() {
                            self.points[(8 * half + lane) * self.groups * self.triples + set]
                                .positions = *positions;
                        }
                    }
                    for (channel, influence) in family.influences.iter().enumerate() {
                        let (axis, strip) =
                            (spread.axes[channel][half], &simulator.strips[channel]);
                        let (Vec3([a, b, c]), Vec3([d, e, f])) = match influence.turns {
                            true => (axis, self.origins[influence.joint].cross(axis)),
                            false => (none, axis),
                        };
                        let bias =
                            simd.load(&strip.predicted[half]) - simd.load(&strip.values[half]);
                        let rows = transpose_eight(simd, [a, b, c, d, e, f, bias, bias]);
                        for (lane, row) in rows.into_iter().enumerate() {
                            let [a, b, c, d, e, f, bias, _] = row.to_array();
                            self.effects[(8 * half + lane) * self.channels + channel] = Effect {
                                turn: Vec3([a, b, c]),
                                shift: Vec3([d, e, f]),
                                bias,
                            };
                        }
                    }
                }
            },
        );
    }

    /// Takes the errors that the simulator measured last, and the variances that `spread` has.
    #[inline(never)]
    pub fn take_errors(&mut self, simulator: &Simulator<S>, spread: &Spread<S>, family: &Family) {
        let simd = self.simd;
        simd.enter(
            #[inline(always)]
            || {
                let zero = simd.splat(0.0);
                for half in 0..2 {
                    for (set, group, joints, triple) in sets(family, self.triples) {
                        let (mut errors, mut variances) =
                            ([[Vec3([zero; 3]); 3]; 8], [[zero; 8]; 3]);
                        for (lane, &joint) in joints.iter().enumerate() {
                            let strictness = simd.splat(self.strictness[group][lane]);
                            let displacements = simulator.displacements(joint, half, triple);
                            for point in 0..3 {
                                errors[lane][point] = displacements[point].scaled(strictness);
                                variances[point][lane] =
                                    spread.variances[joint * self.triples + triple][half][point];
                            }
                        }
                        for rows in &mut variances {
                            *rows = transpose_eight(simd, *rows);
                        }
                        for (lane, errors) in by_sample(simd, &errors).iter().enumerate() {
                            let points = &mut self.points
                                [(8 * half + lane) * self.groups * self.triples + set];
                            points.errors = *errors;
                            let [x, y, z] = &variances;
                            points.variances = [x[lane], y[lane], z[lane]];
                            judge(simd, points);
                        }
                    }
                }
            },
        );
    }

    #[inline(always)]
    pub fn effect(&self, sample: usize, channel: usize) -> &Effect {
        &self.effects[sample * self.channels + channel]
    }

    /// Where the points of some groups are, at one sample.
    #[inline(always)]
    fn span(&self, sample: usize, groups: Range<usize>) -> Range<usize> {
        let at = |group: usize| (sample * self.groups + group) * self.triples;
        at(groups.start)..at(groups.end)
    }

    /// The worst point among `groups`, if its squared error is above `limit`.
    #[inline(always)]
    pub fn offender(&self, sample: usize, groups: Range<usize>, limit: f32) -> Option<Offender> {
        let all = &self.points[self.span(sample, groups.clone())];
        let (mut worst, mut found) = (limit, None);
        for (set, points) in all.iter().enumerate() {
            if self.simd.splat(worst).lt(points.worst).bits() != 0 {
                for (lane, error) in points.worst.to_array().into_iter().enumerate() {
                    if error > worst {
                        (worst, found) = (error, Some((set, lane)));
                    }
                }
            }
        }
        let (set, lane) = found?;
        let (points, place) = (&all[set], 8 * (groups.start + set / self.triples) + lane);
        let mut point = 0;
        for other in 1..3 {
            if lane_of::<S>(points.errors[other], lane).length_squared() == worst {
                point = other;
            }
        }
        Some(Offender {
            place,
            position: lane_of::<S>(points.positions[point], lane),
            error: lane_of::<S>(points.errors[point], lane),
        })
    }

    /// Whether any point among `groups` has a variance above `limit`.
    #[inline(always)]
    pub fn spreads_beyond(&self, sample: usize, groups: Range<usize>, limit: f32) -> bool {
        let mut largest = self.simd.splat(0.0);
        for points in &self.points[self.span(sample, groups)] {
            let [x, y, z] = points.variances;
            largest = x.max(y).max(z).max(largest);
        }
        self.simd.splat(limit).lt(largest).bits() != 0
    }

    /// How much the trouble of all points would grow if a channel's value grew by `change`.
    #[inline(always)]
    pub fn cost(&self, sample: usize, channel: usize, influence: &Influence, change: f32) -> f32 {
        let (simd, effect) = (self.simd, self.effect(sample, channel));
        let mut total = simd.splat(0.0);
        for group in influence.groups() {
            let weight = self.weight(influence, group) * change;
            for points in &self.points[self.span(sample, group..group + 1)] {
                let mut after = simd.splat(0.0);
                for point in 0..3 {
                    let moved = movement(simd, effect, points.positions[point]).scaled(weight);
                    after = after + trouble(simd, (points.errors[point] + moved).length_squared());
                }
                total = total + (after - points.trouble);
            }
        }
        simd.sum(total)
    }

    /// Changes a channel's own error from the first of `deviations` to the second.
    #[inline(always)]
    pub fn apply(
        &mut self,
        sample: usize,
        channel: usize,
        influence: &Influence,
        deviations: [f32; 2],
    ) {
        let (simd, effect) = (self.simd, *self.effect(sample, channel));
        let [before, after] = deviations;
        let (change, growth) = (simd.splat(after - before), after * after - before * before);
        for group in influence.groups() {
            let weight = self.weight(influence, group);
            let span = self.span(sample, group..group + 1);
            for points in &mut self.points[span] {
                for point in 0..3 {
                    let slope = movement(simd, &effect, points.positions[point]).scaled(weight);
                    points.errors[point] = points.errors[point] + slope.scaled(change);
                    points.variances[point] =
                        points.variances[point] + slope.length_squared() * growth;
                }
                judge(simd, points);
            }
        }
    }

    /// The strictness of the joints in `group` that a channel moves, and zero for the others.
    #[inline(always)]
    fn weight(&self, influence: &Influence, group: usize) -> F8<S> {
        let simd = self.simd;
        let places = simd.load(&LANES) + (8 * group) as i32 as f32;
        let (start, end) = (influence.start as i32 as f32, influence.end as i32 as f32);
        let moved = simd.splat(start).le(places) & places.lt(simd.splat(end));
        simd.load(&self.strictness[group]) & moved
    }
}

/// Each set of points: its index, its group, the group's joints, and which of their sets it is.
#[inline(always)]
fn sets(family: &Family, triples: usize) -> impl Iterator<Item = (usize, usize, &[usize], usize)> {
    family
        .joints
        .chunks(8)
        .enumerate()
        .flat_map(move |(group, joints)| {
            (0..triples).map(move |triple| (group * triples + triple, group, joints, triple))
        })
}

/// What repairs try to lower. It rises before the bound does, so that mending one point does not
/// push another over.
#[inline(always)]
fn trouble<S: Simd>(simd: S, squared_error: F8<S>) -> F8<S> {
    let over = (squared_error - TROUBLE_FROM).max(simd.splat(0.0));
    over * over
}

/// Sets what follows from the errors.
#[inline(always)]
fn judge<S: Simd>(simd: S, points: &mut Points<F8<S>>) {
    (points.worst, points.trouble) = (simd.splat(0.0), simd.splat(0.0));
    for error in points.errors {
        let squared = error.length_squared();
        points.worst = squared.max(points.worst);
        points.trouble = points.trouble + trouble(simd, squared);
    }
}

#[inline(always)]
fn movement<S: Simd>(simd: S, effect: &Effect, position: Vec3<F8<S>>) -> Vec3<F8<S>> {
    let like = simd.splat(0.0);
    Vec3::constant(like, effect.turn.0).cross(position) + Vec3::constant(like, effect.shift.0)
}

#[inline(always)]
fn lane_of<S: Simd>(Vec3([x, y, z]): Vec3<F8<S>>, lane: usize) -> Vec3<f32> {
    Vec3([x.to_array()[lane], y.to_array()[lane], z.to_array()[lane]])
}

/// Turns eight joints' points, in lanes across time, into eight samples' in lanes across joints.
#[inline(always)]
fn by_sample<S: Simd>(simd: S, joints: &[[Vec3<F8<S>>; 3]; 8]) -> [[Vec3<F8<S>>; 3]; 8] {
    let mut samples = *joints;
    for point in 0..3 {
        for axis in 0..3 {
            let mut rows = [simd.splat(0.0); 8];
            for (row, joint) in rows.iter_mut().zip(joints) {
                *row = joint[point].0[axis];
            }
            for (sample, row) in samples.iter_mut().zip(transpose_eight(simd, rows)) {
                sample[point].0[axis] = row;
            }
        }
    }
    samples
}
