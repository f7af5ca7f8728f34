//! How each channel's error moves the points of all its descendants at once.
//!
//! # The form
//!
//! A small error at a joint is a twist: a turn `t` and a shift `s`, both in object space. It moves
//! a point at `p` from the joint by `s + t × p`. Summed over all shell points at or below the
//! joint, the weighted squared movement is a quadratic form, `[t s]ᵀ F [t s]`, where `F` is a
//! symmetric 6×6 matrix. A channel whose unit causes the twist `a` has the sensitivity `aᵀ F a`.
//!
//! One pass from the leaves to the roots finds every `F`, in time linear in the joints: a joint's
//! is that of its own three points ([`Form::add_points`]) plus those of its children, each moved
//! along its bone ([`Form::add_child`]).
//!
//! # Steering
//!
//! In the smallest mode, a channel is not quantised towards its own value, but towards the one
//! that best cancels the twist `e` which it inherits: a change of `−(aᵀ F e) / (aᵀ F a)`. What it
//! cancels is taken out of `F`, so that its ancestors can have coarser steps.

use crate::clip::encode::channels::Strip;
use crate::clip::encode::classify::{JointScheme, Scheme};
use crate::clip::encode::source::Stage;
use crate::clip::format::Part;
use crate::clip::math::algebra::{Mat3, Quat, Real, Vec3};
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};

/// Steering stops this much short of full cancellation, which keeps the residuals calm.
const DAMPING: f32 = 1.15;
/// Keeps a collapsed joint from dividing by zero.
const TINY: f32 = 1e-30;
/// A scale below the root of this no longer raises its own sensitivity.
const SMALLEST_SCALE_SQUARED: f32 = 1e-4;

/// A small rigid motion, indexed by [`TURN`] and [`SHIFT`].
pub(super) type Twist<T> = [Vec3<T>; 2];
pub(super) const TURN: usize = 0;
pub(super) const SHIFT: usize = 1;

/// How one channel acts over one block.
#[derive(Clone, Copy)]
pub(in crate::clip::encode) struct Steering<T> {
    /// The turn or the shift that one unit of the channel causes.
    pub axis: Vec3<T>,
    /// The change of the channel that best cancels an incoming twist.
    pub gain: Twist<T>,
}

/// How much a twist of one joint moves the points at and below it.
#[derive(Clone, Copy)]
struct Form<T> {
    /// The matrix `F`. Rows 0 to 2 are the turn's and rows 3 to 5 the shift's.
    rows: [Twist<T>; 6],
    /// About `Σ weight·|p|²`: how much an error of scale moves the points. Steering leaves it
    /// alone.
    spread: T,
}

pub(in crate::clip::encode) struct Sensitivity<S: Simd> {
    /// How much each joint's own points count.
    pub weights: Buffer<f32>,
    /// Each channel's squared sensitivity, summed over the samples seen.
    pub totals: Buffer<f32>,
    /// Each joint's measured error to the eighth power, summed over the samples seen.
    pub eighth_powers: Buffer<f32>,
    /// Empty unless children cancel their parents' error.
    pub steering: Buffer<[Steering<F8<S>>; 2]>,
    /// The order in which each joint quantises its rotation's channels.
    pub axis_orders: Buffer<[u8; 3]>,
    forms: Buffer<Form<F8<S>>>,
}

impl<S: Simd> Sensitivity<S> {
    pub fn new(
        stage: &Stage<S>,
        scheme: &Scheme,
        channels: usize,
        steers: bool,
    ) -> Result<Self, Error> {
        let (job, zero) = (stage.job, stage.simd.splat(0.0));
        let none = Vec3([zero; 3]);
        let channels_of = |joint: &JointScheme| {
            Part::ALL
                .map(|part| joint.channels(part).len())
                .iter()
                .sum::<usize>()
        };
        let weights = scheme
            .joints
            .iter()
            .map(|joint| 0.5 * channels_of(joint).max(1) as f32);
        Ok(Self {
            weights: Buffer::collect(job.allocator, weights)?,
            totals: job.filled(channels, 0.0)?,
            eighth_powers: job.filled(job.joints(), 0.0)?,
            steering: job.filled(
                if steers { channels } else { 0 },
                [Steering {
                    axis: none,
                    gain: [none; 2],
                }; 2],
            )?,
            axis_orders: job.filled(job.joints(), [0, 1, 2])?,
            forms: job.filled(
                job.joints() + 1,
                Form {
                    rows: [[none; 2]; 6],
                    spread: zero,
                },
            )?,
        })
    }

    #[inline(always)]
    pub fn steers(&self) -> bool {
        !self.steering.is_empty()
    }

    /// Adds the staged blocks to `totals`, and sets their steering.
    pub fn analyse(&mut self, stage: &Stage<S>, scheme: &Scheme, strips: &[Strip]) {
        let simd = stage.simd;
        simd.enter(
            #[inline(always)]
            || {
                let zero = simd.splat(0.0);
                for half in 0..2 {
                    self.forms.fill(Form {
                        rows: [[Vec3([zero; 3]); 2]; 6],
                        spread: zero,
                    });
                    for &joint in stage.job.order.iter().rev() {
                        let [form, parent] =
                            (self.forms.get_disjoint_mut([joint, stage.parent(joint)]))
                                .expect("no joint is its own parent");
                        let precision = stage.job.precision(joint);
                        let weight =
                            simd.splat(self.weights[joint] / (3.0 * precision * precision));
                        form.add_points(
                            &stage.arms(joint, half, stage.job.furthest_triple(joint)),
                            weight,
                        );
                        let mut visit = Visit {
                            totals: &mut self.totals,
                            steering: &mut self.steering,
                            form,
                            half,
                        };
                        visit.channels(stage, scheme, strips, joint, self.axis_orders[joint]);
                        parent.add_child(form, stage.bone(joint, half));
                    }
                }
            },
        );
    }
}

/// The channels of one joint over one block, as they are counted and steered.
struct Visit<'a, S: Simd> {
    totals: &'a mut [f32],
    steering: &'a mut [[Steering<F8<S>>; 2]],
    form: &'a mut Form<F8<S>>,
    half: usize,
}

impl<S: Simd> Visit<'_, S> {
    /// Goes through the channels in the reverse of the order in which they are quantised.
    #[inline(always)]
    fn channels(
        &mut self,
        stage: &Stage<S>,
        scheme: &Scheme,
        strips: &[Strip],
        joint: usize,
        order: [u8; 3],
    ) {
        let (simd, tracks, half) = (stage.simd, &scheme.joints[joint], self.half);
        let rotation = tracks.channels(Part::Rotation);
        if !rotation.is_empty() {
            let axes = rotation_axes(stage, tracks, &strips[rotation.clone()], joint, half);
            for &axis in order[..rotation.len()].iter().rev() {
                let axis = usize::from(axis);
                self.channel(simd, TURN, axes.0[axis], rotation.start + axis);
            }
        }
        for (axis, channel) in tracks.channels(Part::Translation).enumerate().rev() {
            let shift = translation_axis(stage, scheme, joint, half, axis);
            self.channel(simd, SHIFT, shift, channel);
        }
        for (axis, channel) in tracks.channels(Part::Scale).enumerate() {
            // Scale is not a twist, so this is an estimate from the points' distances. Half the
            // trace of the turn's block is `Σ weight·|p|²` too, less what steering has cancelled.
            let form = &*self.form;
            let turning =
                form.rows[0][TURN].0[0] + form.rows[1][TURN].0[1] + form.rows[2][TURN].0[2];
            let relative = squared_stretch(stage, joint, half, axis);
            self.totals[channel] += simd.sum((form.spread + turning * 0.5) * relative);
        }
    }

    /// Counts one channel, whose unit turns about `axis` or shifts along it, as `motion` says.
    #[inline(always)]
    fn channel(&mut self, simd: S, motion: usize, axis: Vec3<F8<S>>, channel: usize) {
        let (form, half) = (&mut *self.form, self.half);
        // `F a`, and then `aᵀ F a`.
        let mut response = [axis; 2];
        for row in 0..6 {
            response[row / 3].0[row % 3] = form.rows[row][motion].dot(axis);
        }
        let sensitivity = response[motion].dot(axis).max(simd.splat(TINY));
        self.totals[channel] += simd.sum(sensitivity);
        if let Some(steering) = self.steering.get_mut(channel) {
            let factor = simd.splat(-1.0 / DAMPING) / sensitivity;
            let gain = [
                response[TURN].scaled(factor),
                response[SHIFT].scaled(factor),
            ];
            steering[half] = Steering { axis, gain };
            // F -= (F a)(F a)ᵀ / (DAMPING · aᵀ F a): ancestors need not pay for what is cancelled.
            for (index, row) in form.rows.iter_mut().enumerate() {
                let gain = gain[index / 3].0[index % 3];
                *row = [
                    row[TURN] + response[TURN].scaled(gain),
                    row[SHIFT] + response[SHIFT].scaled(gain),
                ];
            }
        }
    }
}

impl<T: Real> Form<T> {
    /// Adds the matrix's three columns as points. With `P` the matrix that takes `v` to `p × v`, a
    /// point moves by `s − P t`, and its squared movement has the form
    ///
    /// ```text
    /// | |p|²·I − p pᵀ   P |
    /// |       Pᵀ        I |
    /// ```
    #[inline(always)]
    fn add_points(&mut self, Mat3([x, y, z]): &Mat3<T>, weight: T) {
        let spread = (x.length_squared() + y.length_squared() + z.length_squared()) * weight;
        let sum = (*x + *y + *z).scaled(weight);
        self.spread = self.spread + spread;
        for axis in 0..3 {
            let outer = x.scaled(x.0[axis]) + y.scaled(y.0[axis]) + z.scaled(z.0[axis]);
            let mut turning = self.rows[axis][TURN] - outer.scaled(weight);
            turning.0[axis] = turning.0[axis] + spread;
            self.rows[axis][TURN] = turning;
            let shifting = &mut self.rows[3 + axis][SHIFT].0[axis];
            *shifting = *shifting + weight * weight.constant(3.0);

            let (next, last, moment) = ((axis + 1) % 3, (axis + 2) % 3, sum.0[axis]);
            for (turn, shift, moment) in [(next, last, -moment), (last, next, moment)] {
                self.rows[turn][SHIFT].0[shift] = self.rows[turn][SHIFT].0[shift] + moment;
                self.rows[3 + shift][TURN].0[turn] = self.rows[3 + shift][TURN].0[turn] + moment;
            }
        }
    }

    /// Adds a child's form, which it spoils. The twist `(t, s)` here is the twist
    /// `(t, s + t × bone)` at the child. With `B` the matrix that takes `v` to `bone × v`, that is
    /// `X [t s]`, so this adds `Xᵀ F X`:
    ///
    /// ```text
    /// X = |  I  0 |      Xᵀ = | I  B |
    ///     | −B  I |           | 0  I |
    /// ```
    #[inline(always)]
    fn add_child(&mut self, child: &mut Self, bone: Vec3<T>) {
        self.spread =
            self.spread + child.spread + bone.length_squared() * child.rows[3][SHIFT].0[0];
        // F X: each row's turn half gains `bone ×` its shift half.
        for row in &mut child.rows {
            row[TURN] = row[TURN] + bone.cross(row[SHIFT]);
        }
        // Xᵀ (F X): the three turn rows gain `bone ×` the three shift rows.
        for axis in 0..3 {
            let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
            for motion in [TURN, SHIFT] {
                let carried = child.rows[3 + last][motion].scaled(bone.0[next])
                    - child.rows[3 + next][motion].scaled(bone.0[last]);
                self.rows[axis][motion] =
                    self.rows[axis][motion] + child.rows[axis][motion] + carried;
                self.rows[3 + axis][motion] =
                    self.rows[3 + axis][motion] + child.rows[3 + axis][motion];
            }
        }
    }
}

/// `basis` with its columns normalised, and the factors that did it. A zero column stays zero.
#[inline(always)]
pub(super) fn directions<T: Real>(basis: &Mat3<T>) -> (Mat3<T>, Vec3<T>) {
    let mut factors = basis.0[0];
    for axis in 0..3 {
        let squared = basis.0[axis].length_squared();
        factors.0[axis] = squared.constant(1.0) / (squared + squared.constant(TINY)).sqrt();
    }
    (basis.with_columns_scaled(factors), factors)
}

/// The shift in object space for one unit of a translation's channel.
#[inline(always)]
pub(super) fn translation_axis<S: Simd>(
    stage: &Stage<S>,
    scheme: &Scheme,
    joint: usize,
    half: usize,
    axis: usize,
) -> Vec3<F8<S>> {
    let mut shift = [0.0; 3];
    shift[axis] = scheme.unit(Part::Translation);
    let shift = stage.shift_on_base(joint, half, Vec3::constant(stage.simd.splat(0.0), shift));
    stage.axes(stage.parent(joint), half).apply(shift)
}

/// The square of the share by which one unit of a scale's channel stretches its axis.
#[inline(always)]
pub(super) fn squared_stretch<S: Simd>(
    stage: &Stage<S>,
    joint: usize,
    half: usize,
    axis: usize,
) -> F8<S> {
    let scale = stage.local(joint, half).scale.0[axis];
    let base = match stage.base(joint, half) {
        Some((base, _)) => base.scale.0[axis],
        None => stage.simd.splat(1.0),
    };
    base * base / (scale * scale).max(stage.simd.splat(SMALLEST_SCALE_SQUARED))
}

/// The turn in object space for one unit of each rotation parameter.
#[inline(always)]
pub(super) fn rotation_axes<S: Simd>(
    stage: &Stage<S>,
    tracks: &JointScheme,
    strips: &[Strip],
    joint: usize,
    half: usize,
) -> Mat3<F8<S>> {
    let (simd, one) = (stage.simd, stage.simd.splat(1.0));
    let mut parameters = Vec3([simd.splat(0.0); 3]);
    for (parameter, strip) in parameters.0.iter_mut().zip(strips) {
        *parameter = simd.load(&strip.values[half]);
    }
    // The derivative of the stereographic map: 4·((1 − |v|²)·e + 2·v × e + 2·v·(v·e)) / (1 +
    // |v|²)².
    let squared = parameters.length_squared();
    let factor = simd.splat(4.0) / ((one + squared) * (one + squared));
    let mut turns = Mat3::identity(one);
    for (axis, turn) in turns.0.iter_mut().enumerate() {
        let bent = parameters.cross(*turn) + parameters.scaled(parameters.0[axis]);
        *turn = (turn.scaled(one - squared) + bent + bent).scaled(factor);
    }

    let mut reference = Quat::constant(one, Quat::from_parameters(tracks.reference).0);
    if let Some((base, _)) = stage.base(joint, half) {
        reference = base.rotation * reference;
    }
    // Into object space. A mirrored parent reverses the sense of a turn, so the axes go through the
    // parent's cofactor matrix, which is the parent's own unless it mirrors or shears.
    let [x, y, z] = directions(&stage.sources[stage.parent(joint)][half].frame.basis)
        .0
        .0;
    Mat3([y.cross(z), z.cross(x), x.cross(y)]).times(reference.to_matrix().times(turns))
}
