//! Which tracks jump between two samples.
//!
//! A jump in one curve can reach several tracks: through a pivot, a scale that is undone, or a joint
//! that hangs elsewhere in the skeleton. So the finished pose is compared on both sides of it.

use super::ImportError;
use super::jumps::{just_after, slack_at};
use super::take::{Frame, Time};
use crate::{Stepped, Transform};
use glam::{DVec4, Vec3};
use std::collections::BTreeMap;

/// A jump is this many times what the track moves in as short a time before or after it.
const CONTRAST: f64 = 4.0;
/// It is also this share of the track's change from sample to sample. Holding for less would be a
/// worse fault than sliding through it. If sliding is too far off, the rate rises, and the share
/// with it.
const LEAST_SHARE: f64 = 0.1;
/// A difference that is only the rounding of floats, as a share of the values' size.
const NOISE: f64 = 1e-6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Track {
    Rotation(usize),
    Translation(usize),
    Scale(usize),
    Scalar(usize),
}

/// A pose and its scalars.
pub(super) type Values<'a> = (&'a [Transform], &'a [f32]);

impl Track {
    fn all((pose, scalars): Values) -> impl Iterator<Item = Self> + use<> {
        let of_joint = |joint| [Self::Rotation, Self::Translation, Self::Scale].map(|of| of(joint));
        (0..pose.len())
            .flat_map(of_joint)
            .chain((0..scalars.len()).map(Self::Scalar))
    }

    fn value(self, (pose, scalars): Values) -> DVec4 {
        let vector = |values: [f32; 3]| Vec3::from(values).as_dvec3().extend(0.0);
        match self {
            Self::Rotation(joint) => DVec4::from(pose[joint].rotation.map(f64::from)),
            Self::Translation(joint) => vector(pose[joint].translation),
            Self::Scale(joint) => vector(pose[joint].scale),
            Self::Scalar(scalar) => DVec4::X * f64::from(scalars[scalar]),
        }
    }

    fn change(self, from: Values, to: Values) -> f64 {
        let (from, to) = (self.value(from), self.value(to));
        match self {
            Self::Rotation(_) => from.distance(to).min(from.distance(-to)),
            _ => from.distance(to),
        }
    }

    /// Gives this track of `frame` its value in `source`.
    pub(super) fn copy(self, source: &Frame, frame: &mut Frame) {
        match self {
            Self::Rotation(at) => frame.pose[at].rotation = source.pose[at].rotation,
            Self::Translation(at) => frame.pose[at].translation = source.pose[at].translation,
            Self::Scale(at) => frame.pose[at].scale = source.pose[at].scale,
            Self::Scalar(at) => frame.scalars[at] = source.scalars[at],
        }
    }

    /// Sets this track's flag among those of one sample.
    pub(super) fn mark(self, joints: &mut [Stepped], scalars: &mut [bool]) {
        match self {
            Self::Rotation(at) => joints[at] = joints[at] | Stepped::ROTATION,
            Self::Translation(at) => joints[at] = joints[at] | Stepped::TRANSLATION,
            Self::Scale(at) => joints[at] = joints[at] | Stepped::SCALE,
            Self::Scalar(at) => scalars[at] = true,
        }
    }

    pub(super) fn is_marked(self, joints: &[Stepped], scalars: &[bool]) -> bool {
        match self {
            Self::Rotation(at) => joints[at].contains(Stepped::ROTATION),
            Self::Translation(at) => joints[at].contains(Stepped::TRANSLATION),
            Self::Scale(at) => joints[at].contains(Stepped::SCALE),
            Self::Scalar(at) => scalars[at],
        }
    }
}

/// Each track that jumps between the samples `ends`, and how often. `jumps` are the times at which
/// any curve does, and `evaluate` gives the pose at a time.
pub(super) fn find(
    jumps: &[f64],
    ends: [Values; 2],
    mut evaluate: impl FnMut(Time) -> Result<Frame, ImportError>,
) -> Result<BTreeMap<Track, usize>, ImportError> {
    let (mut found, mut seen_to) = (BTreeMap::new(), f64::NEG_INFINITY);
    for &jump in jumps {
        // Curves whose times differ by rounding jump together.
        if jump <= seen_to {
            continue;
        }
        seen_to = jump + slack_at(jump);
        let step = just_after(jump) - jump;
        let mut at = |steps: f64| evaluate(Time::exactly(jump + steps * step));
        let frames = [at(-2.0)?, at(-1.0)?, at(0.0)?, at(1.0)?];
        let [earlier, before, after, later] = frames.each_ref().map(Frame::values);
        for track in Track::all(before) {
            let beside = track
                .change(earlier, before)
                .min(track.change(after, later));
            let least = (CONTRAST * beside).max(LEAST_SHARE * track.change(ends[0], ends[1]));
            if track.change(before, after) > least + NOISE * track.value(after).length() {
                *found.entry(track).or_default() += 1;
            }
        }
    }
    Ok(found)
}
