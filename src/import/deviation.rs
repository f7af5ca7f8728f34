//! How far the blend of two samples gets from a take's own curves.

use super::error::quoted;
use super::trace::{Interval, Moment};
use super::{Animation, ImportError, Options};
use crate::clip::Gauge;
use crate::clip::math::steady;
use crate::clip::measure::allowance::{self, SCALAR_PRECISION};
use crate::clip::measure::surface::Shell;
use crate::{Error, Transform};

/// Between the times that are traced, an error can be this much larger. An arch plus an S of any
/// size peaks at most 8% above the three.
const UNSEEN: f64 = 1.1;

/// The track that uses the most of what it is allowed.
#[derive(Clone, Copy, Default)]
pub(super) struct Worst {
    pub ratio: f64,
    /// Scalar tracks count on from the joints.
    track: usize,
    pub time: f64,
    error: f64,
}

impl Worst {
    fn note(&mut self, track: usize, time: f64, error: f64, allowed: f64) {
        if error > self.ratio * allowed {
            *self = Self {
                ratio: error / allowed,
                track,
                time,
                error,
            };
        }
    }

    /// As in `joint "Hand" is 5.000 mm from the file at 0.2 s`.
    pub(super) fn describe(&self, animation: &Animation) -> String {
        let (error, joints) = (self.error, animation.joint_count());
        let what = match (self.track.checked_sub(joints), animation.meters_per_unit) {
            (Some(scalar), _) => {
                format!("{} is {error:.4}", quoted(&animation.scalar_names[scalar]))
            }
            (None, unit) => {
                let name = quoted(&animation.joint_names[self.track]);
                match unit {
                    Some(unit) => format!("joint {name} is {:.3} mm", error * unit * 1e3),
                    None => format!("joint {name} is {error:.4} units"),
                }
            }
        };
        format!("{what} from the file at {:.4} s", self.time)
    }
}

/// What the moments that it has seen come to.
pub(super) struct Deviation {
    gauge: Gauge,
    /// For each joint and then each scalar track, the error that sampling may leave.
    allowed: Vec<f64>,
    precisions: Vec<f64>,
    blend: Vec<Transform>,
    /// What a higher rate can mend.
    pub worst: Worst,
    /// What it cannot: the shear that is lost at samples, against the precision.
    pub shear: Worst,
    /// Each joint's largest error, from both causes.
    errors: Vec<f64>,
}

impl Deviation {
    pub(super) fn new(animation: &Animation, options: &Options) -> Result<Self, ImportError> {
        let (joints, scalars) = (animation.joint_count(), animation.scalar_names.len());
        let fits = |values: &[f32], count| values.is_empty() || values.len() == count;
        if !(fits(&options.joint_precisions, joints)
            && fits(&options.joint_shell_distances, joints)
            && fits(&options.scalar_precisions, scalars))
        {
            let message =
                "an array in the options does not have one entry for each joint or scalar track";
            return Err(ImportError::new(Error::InvalidArgument, message));
        }
        let shells = (0..joints).map(|joint| match options.joint_shell_distances.get(joint) {
            None | Some(0.0) => Shell::Object(animation.object_shell),
            Some(&named) => Shell::Named(named),
        });
        let own =
            |values: &[f32], at: usize, default| f64::from(*values.get(at).unwrap_or(&default));
        let precisions = Vec::from_iter(
            (0..joints).map(|at| own(&options.joint_precisions, at, animation.precision)),
        );
        let named = named_between(options).map(f64::from);
        let of_joints = precisions.iter().map(|&precision| {
            allowance::for_sampling(allowance::for_joint(precision, named), precision)
        });
        let of_scalars = (0..scalars).map(|at| {
            let precision = own(
                &options.scalar_precisions,
                at,
                SCALAR_PRECISION * animation.scalar_spans[at],
            );
            allowance::for_sampling(allowance::for_scalar(precision), precision)
        });
        Ok(Self {
            gauge: Gauge::with_shells(&animation.raw_clip(), &Vec::from_iter(shells))?,
            allowed: of_joints.chain(of_scalars).map(|it| it / UNSEEN).collect(),
            precisions,
            blend: vec![Transform::IDENTITY; joints],
            worst: Worst::default(),
            shear: Worst::default(),
            errors: vec![0.0; joints],
        })
    }

    /// `rate` is that of the interval's samples.
    pub(super) fn include(&mut self, interval: &Interval, moment: &Moment, rate: f64) {
        const SAME_JOINTS: &str = "the gauge has the sampler's joints";
        if moment.is_sample && !moment.has_lost_shear() {
            return;
        }
        let (time, [from, to]) = (moment.time, &interval.ends);
        let alpha = (time * rate - interval.sample as f64).clamp(0.0, 1.0);
        for (joint, blend) in self.blend.iter_mut().enumerate() {
            *blend = steady::between(
                &from.pose[joint],
                &to.pose[joint],
                interval.held[joint],
                alpha,
            );
        }
        let errors = self
            .gauge
            .errors(moment.pose, &self.blend)
            .expect(SAME_JOINTS);
        for (joint, &error) in errors.iter().enumerate() {
            self.worst.note(joint, time, error, self.allowed[joint]);
            self.errors[joint] = self.errors[joint].max(error);
        }
        if moment.has_lost_shear() {
            let errors = moment
                .errors(&mut self.gauge, &self.blend)
                .expect(SAME_JOINTS);
            for (joint, &error) in errors.iter().enumerate() {
                self.errors[joint] = self.errors[joint].max(error);
                if moment.is_sample {
                    self.shear.note(joint, time, error, self.precisions[joint]);
                }
            }
        }
        for (scalar, &wanted) in moment.scalars.iter().enumerate() {
            let [from, to] = [from, to].map(|end| f64::from(end.scalars[scalar]));
            let share = if interval.held_scalars[scalar] {
                0.0
            } else {
                alpha
            };
            let (track, error) = (
                self.blend.len() + scalar,
                from + (to - from) * share - f64::from(wanted),
            );
            self.worst
                .note(track, time, error.abs(), self.allowed[track]);
        }
    }

    /// As [`Animation::sampling_errors`] has them.
    pub(super) fn sampling_errors(&self) -> Vec<f32> {
        let errors = self
            .errors
            .iter()
            .map(|error| ((error * UNSEEN) as f32).min(f32::MAX));
        errors.collect()
    }
}

/// The distance that replaces ten precisions, as a clip will store it.
pub(super) fn named_between(options: &Options) -> Option<f32> {
    options.named_between().map(super::unit::tolerance)
}
