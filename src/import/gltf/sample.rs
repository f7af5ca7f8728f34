//! From keys to samples at a fixed rate.

use super::channel::{Channel, Interpolation, KEY_SLACK, Property, Target, Timeline};
use super::{morphs::Morphs, skeleton::Skeleton};
use crate::Stepped;
use crate::import::{Animation, ImportError, Options, limits, pose, text};
use glam::DQuat;
use std::array;

pub(super) fn animation(
    timeline: &Timeline,
    sample_rate: f64,
    sample_count: usize,
    skeleton: &Skeleton,
    morphs: &Morphs,
    options: &Options,
) -> Result<Animation, ImportError> {
    let joint_count = skeleton.parents.len();
    let mut animation = Animation {
        name: text::name(timeline.name),
        joint_names: skeleton.names.clone(),
        parents: skeleton.parents.clone(),
        sample_rate,
        sample_count,
        poses: repeated(&skeleton.rest_pose, sample_count)?,
        stepped: vec![Stepped::NONE; joint_count],
        rest_pose: skeleton.rest_pose.clone(),
        scalar_names: morphs.names.clone(),
        scalars: repeated(&morphs.defaults, sample_count)?,
        stepped_scalars: vec![false; morphs.names.len()],
        meters_per_unit: Some(1.0 / options.length_scale),
    };
    for (index, target) in timeline.targets() {
        let moments = moments(&timeline.channels[index], sample_rate, sample_count);
        let filled = if target.property == Property::Weights {
            fill_weights(
                &mut animation,
                morphs.first_track_of(target.node),
                target,
                moments,
            )
        } else {
            let joint = skeleton.joint_of(target.node);
            fill_joint(&mut animation, joint, target, moments, options.length_scale)
        };
        filled.map_err(|error| error.in_channel(index))?;
    }
    pose::align_signs(&mut animation.poses, joint_count);
    Ok(animation)
}

fn repeated<T: Copy>(row: &[T], count: usize) -> Result<Vec<T>, ImportError> {
    let mut rows = limits::with_room(row.len() * count)?;
    (0..count).for_each(|_| rows.extend_from_slice(row));
    Ok(rows)
}

fn fill_joint(
    animation: &mut Animation,
    joint: usize,
    target: &Target,
    moments: impl Iterator<Item = Moment>,
    length_scale: f64,
) -> Result<(), ImportError> {
    let track = animation.poses[joint..]
        .iter_mut()
        .step_by(animation.parents.len());
    let mut stepped = Stepped::NONE;
    for (transform, moment) in track.zip(moments) {
        let vector = |scale: f64| pose::round(moment.value(target, 0).map(|part| part * scale));
        stepped = match target.property {
            Property::Rotation => {
                let rotation = moment
                    .rotation(target)
                    .map_err(|error| moment.locate(error))?;
                transform.rotation = rotation.to_array().map(|part| part as f32);
                Stepped::ROTATION
            }
            Property::Translation => {
                transform.translation =
                    vector(length_scale).map_err(|error| moment.locate(error))?;
                Stepped::TRANSLATION
            }
            _ => {
                transform.scale = vector(1.0).map_err(|error| moment.locate(error))?;
                Stepped::SCALE
            }
        };
    }
    if target.interpolation == Interpolation::Step {
        animation.stepped[joint] = animation.stepped[joint] | stepped;
    }
    Ok(())
}

fn fill_weights(
    animation: &mut Animation,
    first: usize,
    target: &Target,
    moments: impl Iterator<Item = Moment>,
) -> Result<(), ImportError> {
    let tracks = first..first + target.track_count;
    animation.stepped_scalars[tracks.clone()].fill(target.interpolation == Interpolation::Step);
    let rows = animation.scalars.chunks_mut(animation.scalar_names.len());
    for (row, moment) in rows.zip(moments) {
        for (track, weight) in row[tracks.clone()].iter_mut().enumerate() {
            let rounded = pose::round(moment.value(target, track));
            [*weight] = rounded.map_err(|error| moment.locate(error))?;
        }
    }
    Ok(())
}

/// Where a sample falls among a channel's keys.
struct Moment {
    key: usize,
    /// From 0 at `key` to 1 at the next. It is 0 outside the keys, where the nearest one holds.
    fraction: f64,
    /// Seconds from `key` to the next.
    gap: f64,
}

fn moments(channel: &Channel, rate: f64, count: usize) -> impl Iterator<Item = Moment> {
    let (mut key, last) = (0, channel.key_count() - 1);
    (0..count).map(move |sample| {
        let time = sample as f64 / rate;
        // After a minute or two, one step of an `f32` is more than the fixed slack.
        let reached = time + KEY_SLACK.max(time * f64::from(f32::EPSILON));
        while key < last && channel.time(key + 1) <= reached {
            key += 1;
        }
        let start = channel.time(key);
        let gap = channel.time(last.min(key + 1)) - start;
        let fraction = if gap > 0.0 {
            ((time - start) / gap).clamp(0.0, 1.0)
        } else {
            0.0
        };
        Moment { key, fraction, gap }
    })
}

impl Moment {
    fn value<const N: usize>(&self, target: &Target, track: usize) -> [f64; N] {
        let element = |index: usize| target.values.get::<N>(index * target.track_count + track);
        let (key, t) = (self.key, self.fraction);
        match target.interpolation {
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

    fn rotation(&self, target: &Target) -> Result<DQuat, ImportError> {
        if target.interpolation == Interpolation::Linear && self.fraction > 0.0 {
            let at = |key| pose::unit(DQuat::from_array(target.values.get(key)));
            return pose::unit(pose::slerp(at(self.key)?, at(self.key + 1)?, self.fraction));
        }
        pose::unit(DQuat::from_array(self.value(target, 0)))
    }

    fn locate(&self, error: ImportError) -> ImportError {
        match (self.key, self.fraction > 0.0) {
            (key, true) => error.about(format_args!("between keys {key} and {}", key + 1)),
            (key, false) => error.about(format_args!("key {key}")),
        }
    }
}
