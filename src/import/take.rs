//! What every format is read into: a rig, and curves that can be evaluated at any time.

use super::scalar_tracks::ScalarTracks;
use super::{ImportError, carried::Carried, keys::Keys, limits, pose::Exact};
use crate::clip::Axes;
use crate::{Stepped, Transform};
use glam::DAffine3;

/// What all of a file's takes move.
#[derive(Default)]
pub(super) struct Rig {
    pub joint_names: Vec<String>,
    /// A parent comes before its children.
    pub parents: Vec<i32>,
    pub rest_pose: Vec<Exact>,
    /// For each joint, whether the file calls it a bone. Empty for glTF, which has none.
    pub bones: Vec<bool>,
    pub scalars: ScalarTracks,
    pub skins: Vec<ExactSkin>,
    pub carried: Carried,
    pub meters_per_unit: Option<f64>,
    pub axes: Option<Axes>,
}

/// A [`super::Skin`] before its lengths are scaled and rounded.
pub(super) struct ExactSkin {
    pub name: String,
    pub joints: Vec<u32>,
    pub inverse_binds: Vec<DAffine3>,
}

/// One animation of a file. Times are the file's own seconds.
pub(super) struct Take {
    pub name: String,
    pub place: Place,
    pub start: f64,
    pub end: f64,
    pub keys: Keys,
    /// The rate that the file gives, which is used if it has a sample on every key.
    pub stated_rate: Option<f64>,
    /// The rate to use if none has a sample on every key, where the file states one.
    pub fallback_rate: Option<f64>,
    /// A slower rate is raised to a multiple of itself.
    pub least_rate: f64,
    /// Whether another rate stops at or before the end, rather than at the sample nearest to it.
    pub never_overshoots: bool,
    pub warnings: Vec<String>,
    pub curves: Box<dyn Curves>,
}

/// How an error names a take.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Line(usize),
    Animation(usize),
}

pub(super) trait Curves: Send + Sync {
    /// Sets the flags of the tracks that hold from key to key.
    fn mark_steps(&self, _joints: &mut [Stepped], _scalars: &mut [bool]) {}

    /// Whether each track either is stepped, or runs from every key to the next as a clip does
    /// between two samples. Samples on the keys then leave nothing to measure.
    fn is_straight(&self) -> bool;

    /// The work that a pose takes besides that of its tracks, as a number of joints.
    fn overhead(&self) -> u64 {
        0
    }

    /// A function that evaluates the curves. It must be given the same [`Frame`] each time, which
    /// starts as the rest pose. It is fastest when the times rise.
    fn player<'a>(&'a self, rig: &'a Rig, length_scale: f64) -> Player<'a>;
}

pub(super) type Player<'a> = Box<dyn FnMut(Time, &mut Frame) -> Result<(), ImportError> + 'a>;

/// A rig at one time.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub pose: Vec<Transform>,
    pub scalars: Vec<f32>,
    /// The first joint whose true pose, at this or an earlier time, a `Transform` cannot hold.
    pub sheared: Option<usize>,
    /// Empty, unless that is so at this time. Then each joint's true object matrix minus that of
    /// `pose`, by columns.
    pub shear: Vec<[[f64; 3]; 4]>,
}

/// `origin + samples / rate` seconds. The parts are kept, so that a format which counts in frames
/// can find its frame with one rounding.
#[derive(Clone, Copy)]
pub(super) struct Time {
    pub origin: f64,
    pub samples: f64,
    pub rate: f64,
}

impl Time {
    pub(super) fn exactly(seconds: f64) -> Self {
        Self {
            origin: seconds,
            samples: 0.0,
            rate: 1.0,
        }
    }

    pub(super) fn seconds(self) -> f64 {
        self.origin + self.samples / self.rate
    }
}

impl Frame {
    pub(super) fn values(&self) -> (&[Transform], &[f32]) {
        (&self.pose, &self.scalars)
    }
}

impl Take {
    pub(super) fn locate(&self, error: ImportError) -> ImportError {
        match self.place {
            Place::Line(_) if error.line().is_some() => error,
            Place::Line(line) => error.at_line(line),
            Place::Animation(index) => error.in_animation(index, &self.name),
        }
    }
}

impl Rig {
    pub(super) fn rest_frame(&self, length_scale: f64) -> Result<Frame, ImportError> {
        let pose = self.rest_pose.iter().map(|rest| rest.round(length_scale));
        Ok(Frame {
            pose: pose.collect::<Result<_, _>>()?,
            scalars: self.scalars.rest.clone(),
            ..Frame::default()
        })
    }

    /// The bytes that an animation of this rig takes.
    pub(super) fn result_bytes(&self, samples: usize) -> u64 {
        let skins = self.skins.iter();
        let skins = skins.map(|skin| limits::skin_bytes(&skin.name, skin.joints.len()));
        limits::result_bytes(samples, &self.joint_names, &self.scalars.names) + skins.sum::<u64>()
    }
}
