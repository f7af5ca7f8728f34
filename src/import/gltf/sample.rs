//! An animation's channels, evaluated at any time.

use super::channel::{Channel, Interpolation};
use super::target::Target;
use crate::Stepped;
use crate::import::take::{Curves, Frame, Player, Rig, Time};
use crate::import::{ImportError, jumps, matrix, pose};
use glam::{DAffine3, DQuat};
use std::{array, sync::Arc};

pub(super) struct Channels {
    /// Each channel with the joint, or the first scalar track, that it drives.
    pub driven: Vec<(Channel, usize)>,
    /// Each joint whose matrix has shear, with that matrix.
    pub sheared: Arc<[(usize, DAffine3)]>,
}

impl Channels {
    /// Sets the shear that `frame` lacks.
    fn add_shear(&self, rig: &Rig, frame: &mut Frame) {
        let mut wanted = Vec::with_capacity(frame.pose.len());
        let mut sheared = self.sheared.iter().peekable();
        for (joint, local) in frame.pose.iter().enumerate() {
            let mut local = matrix::compose(&local.into());
            if let Some((_, whole)) = sheared.next_if(|(at, _)| *at == joint) {
                local.matrix3 = whole.matrix3;
                frame.sheared.get_or_insert(joint);
            }
            wanted.push(matrix::of_parent(&wanted, rig.parents[joint]) * local);
        }
        let pairs = wanted
            .iter()
            .zip(matrix::objects(&frame.pose, &rig.parents));
        frame.shear.clear();
        frame
            .shear
            .extend(pairs.map(|(wanted, held)| matrix::difference(wanted, &held, 1.0)));
    }
}

impl Curves for Channels {
    fn mark_steps(&self, joints: &mut [Stepped], scalars: &mut [bool]) {
        for &(ref channel, at) in &self.driven {
            let is_stepped = channel.interpolation == Interpolation::Step;
            match channel.target {
                Target::Weights(..) | Target::Number(_) => {
                    scalars[at..][..channel.track_count].fill(is_stepped)
                }
                _ if !is_stepped => {}
                Target::Rotation(_) => joints[at] = joints[at] | Stepped::ROTATION,
                Target::Translation(_) => joints[at] = joints[at] | Stepped::TRANSLATION,
                Target::Scale(_) => joints[at] = joints[at] | Stepped::SCALE,
            }
        }
    }

    fn is_straight(&self) -> bool {
        self.driven
            .iter()
            .all(|(channel, _)| match channel.interpolation {
                Interpolation::Step => true,
                Interpolation::Linear => channel.jumps().next().is_none(),
                Interpolation::CubicSpline => false,
            })
    }

    fn player<'a>(&'a self, rig: &'a Rig, length_scale: f64) -> Player<'a> {
        let mut reached_keys = vec![0; self.driven.len()];
        Box::new(move |time: Time, frame: &mut Frame| {
            for ((channel, at), key) in self.driven.iter().zip(&mut reached_keys) {
                let moment = Moment::find(channel, time.seconds(), key);
                let written = moment.write(channel, frame, *at, length_scale);
                written.map_err(|error| moment.locate(error).in_channel(channel.index))?;
            }
            if !self.sheared.is_empty() {
                self.add_shear(rig, frame);
            }
            Ok(())
        })
    }
}

/// Where a time falls among a channel's keys.
struct Moment {
    key: usize,
    /// From 0 at `key` to 1 at the next. It is 0 outside the keys, where the nearest one holds.
    fraction: f64,
    /// Seconds from `key` to the next.
    gap: f64,
}

impl Moment {
    /// The search starts at `key`, and leaves its result there.
    fn find(channel: &Channel, time: f64, key: &mut usize) -> Self {
        let (times, reached) = (&channel.times, time + jumps::slack_at(time));
        let last = times.count() - 1;
        while *key > 0 && times.get(*key) > reached {
            *key -= 1;
        }
        while *key < last && times.get(*key + 1) <= reached {
            *key += 1;
        }
        let (key, start) = (*key, times.get(*key));
        let gap = times.get(last.min(key + 1)) - start;
        let fraction = if gap >= jumps::BRIEF || (gap > 0.0 && !channel.jumps_after(key)) {
            ((time - start) / gap).clamp(0.0, 1.0)
        } else {
            0.0
        };
        Self { key, fraction, gap }
    }

    fn write(
        &self,
        channel: &Channel,
        frame: &mut Frame,
        at: usize,
        length_scale: f64,
    ) -> Result<(), ImportError> {
        let vector = |scale: f64| pose::round(self.value(channel, 0).map(|part| part * scale));
        match channel.target {
            Target::Rotation(_) => {
                frame.pose[at].rotation =
                    self.rotation(channel)?.to_array().map(|part| part as f32);
            }
            Target::Translation(_) => frame.pose[at].translation = vector(length_scale)?,
            Target::Scale(_) => frame.pose[at].scale = vector(1.0)?,
            Target::Weights(..) | Target::Number(_) => {
                let weights = &mut frame.scalars[at..][..channel.track_count];
                for (track, weight) in weights.iter_mut().enumerate() {
                    [*weight] = pose::round(self.value(channel, track))?;
                }
            }
        }
        Ok(())
    }

    fn value<const N: usize>(&self, channel: &Channel, track: usize) -> [f64; N] {
        let element = |index: usize| channel.values.get::<N>(index * channel.track_count + track);
        let (key, t) = (self.key, self.fraction);
        match channel.interpolation {
            Interpolation::Linear if t > 0.0 => {
                let (from, to) = (element(key), element(key + 1));
                array::from_fn(|part| from[part] + (to[part] - from[part]) * t)
            }
            Interpolation::CubicSpline if t > 0.0 => {
                // This key's value and tangent out, then the next key's tangent in and value.
                let points = [1, 2, 3, 4].map(|offset| element(3 * key + offset));
                let (rest, arrived) = (1.0 - t, t * t * (3.0 - 2.0 * t));
                let slope = self.gap * t * rest;
                let weights = [1.0 - arrived, slope * rest, -slope * t, arrived];
                array::from_fn(|part| points.iter().zip(weights).map(|(p, w)| p[part] * w).sum())
            }
            Interpolation::CubicSpline => element(3 * key + 1),
            Interpolation::Linear | Interpolation::Step => element(key),
        }
    }

    fn rotation(&self, channel: &Channel) -> Result<DQuat, ImportError> {
        if channel.interpolation == Interpolation::Linear && self.fraction > 0.0 {
            let at = |key| pose::unit(DQuat::from_array(channel.values.get(key)));
            return pose::unit(pose::slerp(at(self.key)?, at(self.key + 1)?, self.fraction));
        }
        pose::unit(DQuat::from_array(self.value(channel, 0)))
    }

    fn locate(&self, error: ImportError) -> ImportError {
        match (self.key, self.fraction > 0.0) {
            (key, true) => error.about(format_args!("between keys {key} and {}", key + 1)),
            (key, false) => error.about(format_args!("key {key}")),
        }
    }
}
