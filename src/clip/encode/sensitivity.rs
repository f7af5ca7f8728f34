//! How each channel's error moves the points of all its descendants at once.
//!
//! A small error at a joint is a twist: a turn and a shift in object space. The weighted squared
//! error of all points below the joint is a quadratic form of that twist, a 6×6 matrix, and each
//! joint's matrix is the sum of its own and its children's, carried along their bones.

use super::channels::Strip;
use super::plan::{JointPlan, Plan};
use super::stage::Stage;
use crate::clip::algebra::{Mat3, Quat, Real, Vec3};
use crate::simd::{F8, Simd};
use crate::{Buffer, Error};

/// Steering stops this much short of full cancellation, which keeps the residuals calm.
const DAMPING: f32 = 1.15;
/// Keeps a collapsed joint from dividing by zero.
const TINY: f32 = 1e-30;
/// A scale below the root of this no longer raises its own sensitivity.
const SMALLEST_SCALE_SQUARED: f32 = 1e-4;

/// A turn, then a shift.
pub(super) type Twist<T> = [Vec3<T>; 2];

/// How one channel acts over one block.
#[derive(Clone, Copy)]
pub(super) struct Steering<T> {
    /// The turn or the shift that one unit of the channel causes.
    pub axis: Vec3<T>,
    /// The change of the channel that best cancels an incoming twist.
    pub gain: Twist<T>,
}

#[derive(Clone, Copy)]
struct Form<T> {
    /// Symmetric. Rows 0 to 2 are the turn's and rows 3 to 5 the shift's.
    rows: [Twist<T>; 6],
    /// The weighted squared distance of the points, which steering does not reduce.
    spread: T,
}

pub(super) struct Sensitivity<S: Simd> {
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
        plan: &Plan,
        channels: usize,
        steers: bool,
    ) -> Result<Self, Error> {
        let (job, zero) = (stage.job, stage.simd.splat(0.0));
        let none = Vec3([zero; 3]);
        let channels_of =
            |joint: &JointPlan| (0..3).map(|part| joint.channels(part).len()).sum::<usize>();
        let weights = plan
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
    pub fn analyse(&mut self, stage: &Stage<S>, plan: &Plan, strips: &[Strip]) {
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
                        let mut form = self.forms[joint];
                        let precision = stage.job.precision(joint);
                        let points = stage.axes(joint, half).with_columns_scaled(Vec3(
                            [simd.splat(stage.job.shell_distance(joint)); 3],
                        ));
                        form.add_points(
                            &points,
                            simd.splat(self.weights[joint] / (3.0 * precision * precision)),
                        );
                        self.visit_channels(stage, plan, strips, joint, half, &mut form);
                        let parent = stage.parent(joint);
                        let bone = stage
                            .axes(parent, half)
                            .apply(stage.local(joint, half).translation);
                        self.forms[parent].add_child(form, bone);
                    }
                }
            },
        );
    }

    /// Goes through the channels in the reverse of the order in which they are quantised.
    #[inline(always)]
    fn visit_channels(
        &mut self,
        stage: &Stage<S>,
        plan: &Plan,
        strips: &[Strip],
        joint: usize,
        half: usize,
        form: &mut Form<F8<S>>,
    ) {
        let (simd, tracks) = (stage.simd, &plan.joints[joint]);
        let rotation = tracks.channels(0);
        if !rotation.is_empty() {
            let axes = rotation_axes(stage, tracks, &strips[rotation.clone()], joint, half);
            let order = self.axis_orders[joint];
            for &axis in order[..rotation.len()].iter().rev() {
                self.visit(
                    simd,
                    form,
                    0,
                    axes.0[usize::from(axis)],
                    rotation.start + usize::from(axis),
                    half,
                );
            }
        }
        for (axis, channel) in tracks.channels(1).enumerate().rev() {
            let mut shift = [0.0; 3];
            shift[axis] = plan.unit(1);
            let shift = stage.shift_on_base(joint, half, Vec3::constant(form.spread, shift));
            self.visit(
                simd,
                form,
                1,
                stage.axes(stage.parent(joint), half).apply(shift),
                channel,
                half,
            );
        }
        for (axis, channel) in tracks.channels(2).enumerate() {
            let scale = stage.local(joint, half).scale.0[axis];
            let base = match stage.base(joint, half) {
                Some((base, _)) => base.scale.0[axis],
                None => simd.splat(1.0),
            };
            let turning = form.rows[0][0].0[0] + form.rows[1][0].0[1] + form.rows[2][0].0[2];
            let relative = base * base / (scale * scale).max(simd.splat(SMALLEST_SCALE_SQUARED));
            self.totals[channel] += simd.sum((form.spread + turning * 0.5) * relative);
        }
    }

    #[inline(always)]
    fn visit(
        &mut self,
        simd: S,
        form: &mut Form<F8<S>>,
        part: usize,
        axis: Vec3<F8<S>>,
        channel: usize,
        half: usize,
    ) {
        let mut response = [axis; 2];
        for row in 0..6 {
            response[row / 3].0[row % 3] = form.rows[row][part].dot(axis);
        }
        let sensitivity = response[part].dot(axis).max(simd.splat(TINY));
        self.totals[channel] += simd.sum(sensitivity);
        if let Some(steering) = self.steering.get_mut(channel) {
            let factor = simd.splat(-1.0 / DAMPING) / sensitivity;
            let gain = [response[0].scaled(factor), response[1].scaled(factor)];
            steering[half] = Steering { axis, gain };
            // What this channel cancels, its ancestors need not pay for.
            for (index, row) in form.rows.iter_mut().enumerate() {
                let gain = gain[index / 3].0[index % 3];
                *row = [
                    row[0] + response[0].scaled(gain),
                    row[1] + response[1].scaled(gain),
                ];
            }
        }
    }
}

impl<T: Real> Form<T> {
    /// A twist moves the point `p` by `shift + turn × p`.
    #[inline(always)]
    fn add_points(&mut self, Mat3([x, y, z]): &Mat3<T>, weight: T) {
        let spread = (x.length_squared() + y.length_squared() + z.length_squared()) * weight;
        let sum = (*x + *y + *z).scaled(weight);
        self.spread = self.spread + spread;
        for axis in 0..3 {
            let outer = x.scaled(x.0[axis]) + y.scaled(y.0[axis]) + z.scaled(z.0[axis]);
            let mut turning = self.rows[axis][0] - outer.scaled(weight);
            turning.0[axis] = turning.0[axis] + spread;
            self.rows[axis][0] = turning;
            let shifting = &mut self.rows[3 + axis][1].0[axis];
            *shifting = *shifting + weight * weight.constant(3.0);

            let (next, last, moment) = ((axis + 1) % 3, (axis + 2) % 3, sum.0[axis]);
            for (turn, shift, moment) in [(next, last, -moment), (last, next, moment)] {
                self.rows[turn][1].0[shift] = self.rows[turn][1].0[shift] + moment;
                self.rows[3 + shift][0].0[turn] = self.rows[3 + shift][0].0[turn] + moment;
            }
        }
    }

    /// A turn here shifts the child by `turn × bone`.
    #[inline(always)]
    fn add_child(&mut self, mut child: Self, bone: Vec3<T>) {
        self.spread = self.spread + child.spread + bone.length_squared() * child.rows[3][1].0[0];
        for row in &mut child.rows {
            row[0] = row[0] + bone.cross(row[1]);
        }
        for axis in 0..3 {
            let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
            for part in 0..2 {
                let carried = child.rows[3 + last][part].scaled(bone.0[next])
                    - child.rows[3 + next][part].scaled(bone.0[last]);
                self.rows[axis][part] = self.rows[axis][part] + child.rows[axis][part] + carried;
                self.rows[3 + axis][part] = self.rows[3 + axis][part] + child.rows[3 + axis][part];
            }
        }
    }
}

/// `basis` with columns of unit length, or of none where they had none.
#[inline(always)]
pub(super) fn directions<T: Real>(basis: &Mat3<T>) -> (Mat3<T>, Vec3<T>) {
    let mut factors = basis.0[0];
    for axis in 0..3 {
        let squared = basis.0[axis].length_squared();
        factors.0[axis] = squared.constant(1.0) / (squared + squared.constant(TINY)).sqrt();
    }
    (basis.with_columns_scaled(factors), factors)
}

/// The turn in object space for one unit of each rotation parameter.
#[inline(always)]
fn rotation_axes<S: Simd>(
    stage: &Stage<S>,
    tracks: &JointPlan,
    strips: &[Strip],
    joint: usize,
    half: usize,
) -> Mat3<F8<S>> {
    let (simd, one) = (stage.simd, stage.simd.splat(1.0));
    let mut parameters = Vec3([simd.splat(0.0); 3]);
    for (parameter, strip) in parameters.0.iter_mut().zip(strips) {
        *parameter = simd.load(&strip.values[half]);
    }
    // The derivative of the stereographic map: 4·((1 − |v|²)·e + 2·v × e + 2·v·(v·e)) / (1 + |v|²)².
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
    // A turn is a pseudovector, so it goes through the cofactors, which also suits mirrored parents.
    let [x, y, z] = directions(&stage.sources[stage.parent(joint)][half].frame.basis)
        .0
        .0;
    Mat3([y.cross(z), z.cross(x), x.cross(y)]).times(reference.to_matrix().times(turns))
}
