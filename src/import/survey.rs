//! What each joint does over all of a file's takes.

use super::pose::Exact;
use super::take::{Rig, Take, Time};
use crate::Transform;

/// The most keys of a take that are looked at. A movement that falls between them is still played:
/// its joint only counts as a bone.
pub(super) const PROBES: usize = 16;
/// A change below this share of a value is the rounding of a baked file.
const STILL: f64 = 1e-3;

/// Each list has an entry for each joint.
pub(super) struct Survey {
    /// The pose at the first key, in the file's unit, or the rest pose if there is none.
    pub first: Vec<Transform>,
    pub turns: Vec<bool>,
    pub slides: Vec<bool>,
    pub rescales: Vec<bool>,
}

impl Survey {
    /// A fault in a take is reported when that is sampled.
    pub(super) fn new(rig: &Rig, takes: &[Take]) -> Self {
        let (count, rest) = (rig.parents.len(), rig.rest_frame(1.0).unwrap_or_default());
        let mut survey = Self {
            first: Vec::new(),
            turns: vec![false; count],
            slides: vec![false; count],
            rescales: vec![false; count],
        };
        for take in takes.iter().filter(|_| rest.pose.len() == count) {
            let (mut play, mut frame) = (take.curves.player(rig, 1.0), rest.clone());
            let keys = &take.keys.times;
            let spread = keys.iter().step_by(keys.len().div_ceil(PROBES).max(1));
            for &time in spread.chain([&take.end]) {
                if play(Time::exactly(time), &mut frame).is_ok() {
                    survey.include(&frame.pose);
                }
            }
        }
        if survey.first.is_empty() {
            survey.first = rest.pose;
            survey.first.resize(count, Transform::IDENTITY);
        }
        survey
    }

    fn include(&mut self, pose: &[Transform]) {
        if self.first.is_empty() {
            self.first = pose.to_vec();
        }
        for (joint, (first, now)) in self.first.iter().zip(pose).enumerate() {
            let (first, now) = (Exact::from(first), Exact::from(now));
            let differs = |a: glam::DVec3, b| a.distance(b) > STILL * a.length();
            self.turns[joint] |= first.turn_to(&now) > STILL;
            self.slides[joint] |= differs(first.translation, now.translation);
            self.rescales[joint] |= differs(first.scale, now.scale);
        }
    }
}
