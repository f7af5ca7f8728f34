//! The joints in depth-first order, in which a joint's descendants follow it without a gap. A
//! joint's index in that order is its *place*.

use crate::clip::encode::classify::Scheme;
use crate::clip::encode::job::Job;
use crate::clip::format::Part;
use crate::{Buffer, Error};

/// What one channel moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Influence {
    pub joint: usize,
    /// Whether it turns its joint, as opposed to shifting it.
    pub turns: bool,
    /// The places of the joint and its descendants are `start..end`. Both are 0 for a scale's
    /// channel, whose codes stay as rounding left them.
    pub start: usize,
    pub end: usize,
    /// The next channel on the way to the root.
    above: Option<u32>,
}

impl Influence {
    /// The groups of eight places that hold the moved joints.
    #[inline(always)]
    pub fn groups(&self) -> std::ops::Range<usize> {
        self.start / 8..self.end.div_ceil(8)
    }
}

pub(super) struct Family {
    /// The joint at each place.
    pub joints: Buffer<usize>,
    pub influences: Buffer<Influence>,
    /// For each place, the first channel on the way to the root.
    nearest: Buffer<Option<u32>>,
}

impl Family {
    pub fn new(job: &Job, scheme: &Scheme, channels: usize) -> Result<Self, Error> {
        let count = job.joints();
        let parent = |joint| job.forest.parent(joint).unwrap_or(count);
        let mut sizes = job.filled(count + 1, 1)?;
        for &joint in job.order.iter().rev() {
            sizes[parent(joint)] += sizes[joint];
        }
        let mut family = Self {
            joints: job.filled(count, 0)?,
            influences: job.filled(channels, Influence::default())?,
            nearest: job.filled(count, None)?,
        };
        // For each joint, the place of its next child, and its nearest channel.
        let mut handed_down = job.filled(count + 1, (0, None))?;
        for &joint in job.order.iter() {
            let (start, mut above) = handed_down[parent(joint)];
            let end = start + sizes[joint];
            for part in [Part::Translation, Part::Rotation] {
                for channel in scheme.joints[joint].channels(part) {
                    family.influences[channel] = Influence {
                        joint,
                        turns: part == Part::Rotation,
                        start,
                        end,
                        above: above.replace(channel as u32),
                    };
                }
            }
            (family.joints[start], family.nearest[start]) = (joint, above);
            (handed_down[parent(joint)].0, handed_down[joint]) = (end, (start + 1, above));
        }
        Ok(family)
    }

    /// The channels that move the joint at `place`, nearest first.
    #[inline(always)]
    pub fn channels_above(&self, place: usize) -> impl Iterator<Item = usize> {
        let next = |&channel: &u32| self.influences[channel as usize].above;
        std::iter::successors(self.nearest[place], next).map(|channel| channel as usize)
    }
}
