//! A file's frames, as curves that run straight from each to the next.

use super::hierarchy::{Channel, Property};
use crate::import::pose::Exact;
use crate::import::take::{Curves, Frame, Player, Rig, Time};
use glam::DQuat;

/// In frames. A time this near to a frame is that frame.
const SLACK: f64 = 1e-6;

pub(super) struct Frames {
    pub rate: f64,
    /// At least one.
    pub channels: Vec<Channel>,
    /// A value for each channel, frame after frame.
    pub values: Vec<f64>,
    /// The line of each frame. There is at least one.
    pub lines: Vec<u32>,
}

/// A frame's number and its pose.
type Posed = (usize, Vec<Exact>);

impl Frames {
    /// Rotations multiply in the order of the channels; a position replaces its part of the offset.
    fn pose(&self, frame: usize, (number, pose): &mut Posed) {
        if std::mem::replace(number, frame) == frame {
            return;
        }
        for channel in &self.channels {
            pose[usize::from(channel.joint)].rotation = DQuat::IDENTITY;
        }
        let values = &self.values[frame * self.channels.len()..];
        for (channel, &value) in self.channels.iter().zip(values) {
            let (joint, axis) = (
                &mut pose[usize::from(channel.joint)],
                usize::from(channel.axis),
            );
            match channel.property {
                Property::Position => joint.translation[axis] = value,
                Property::Scale => joint.scale[axis] = value,
                Property::Rotation => {
                    let mut turn = [0.0; 4];
                    (turn[axis], turn[3]) = libm::sincos(value.to_radians() / 2.0);
                    joint.rotation *= DQuat::from_array(turn);
                }
            }
        }
    }
}

impl Curves for Frames {
    fn is_straight(&self) -> bool {
        true
    }

    fn player<'a>(&'a self, rig: &'a Rig, length_scale: f64) -> Player<'a> {
        // The even frame and the odd frame that were last used.
        let mut posed = [0, 1].map(|_| (usize::MAX, rig.rest_pose.clone()));
        Box::new(move |time: Time, out: &mut Frame| {
            let frames_per_sample = (self.rate / time.rate).min(f64::MAX);
            let position = time.origin * self.rate + time.samples * frames_per_sample;
            let position = position.clamp(0.0, (self.lines.len() - 1) as f64);
            let frame = (position - SLACK).ceil() as usize;
            let behind = frame as f64 - position;
            self.pose(frame, &mut posed[frame % 2]);
            if behind > SLACK {
                self.pose(frame - 1, &mut posed[1 - frame % 2]);
            }
            let joints = posed[1 - frame % 2].1.iter().zip(&posed[frame % 2].1);
            for ((from, to), out) in joints.zip(&mut out.pose) {
                let exact = if behind > SLACK {
                    from.towards(to, 1.0 - behind)
                } else {
                    *to
                };
                let rounded = exact.round(length_scale);
                *out = rounded.map_err(|error| error.at_line(self.lines[frame] as usize))?;
            }
            Ok(())
        })
    }
}
