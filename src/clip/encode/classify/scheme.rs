//! Which way each track is stored, as plain data for the later steps to read.

use crate::clip::format::codes::power_of_two;
use crate::clip::format::{ByPart, Kind, Part};
use crate::clip::math::algebra::Vec3;
use crate::{Buffer, Transform};

#[derive(Clone, Copy)]
pub(in crate::clip::encode) struct JointScheme {
    /// `None` stores nothing.
    pub kinds: ByPart<Option<Kind>>,
    /// What each constant track decodes to, and the base of each moving translation and scale.
    pub value: Transform,
    /// The parameters of a moving rotation's reference, or of a 16-bit constant, as decoded.
    pub reference: Vec3<f32>,
    /// The parameters of a moving rotation's basis, as decoded.
    pub basis: Vec3<f32>,
    pub first_channels: ByPart<usize>,
    /// The joint and all its ancestors keep the source's own values, so it has no error.
    pub verbatim: bool,
    /// The scale hides the joint at times, and is stored in full so that it is then exactly zero.
    pub hides: bool,
}

impl JointScheme {
    /// The channels of one of the three tracks.
    #[inline(always)]
    pub fn channels(&self, part: Part) -> std::ops::Range<usize> {
        self.first_channels[part]
            ..self.first_channels[part] + self.kinds[part].map_or(0, Kind::channels)
    }

    /// Whether a track has channels.
    #[inline(always)]
    pub fn moves(&self, part: Part) -> bool {
        !self.channels(part).is_empty()
    }
}

/// How a clip stores its 16-bit translations.
#[derive(Clone, Copy)]
pub(in crate::clip::encode) struct Shorts {
    /// They count in 2 to this power.
    pub exponent: i8,
    /// The axis that most bones lie along. Those store one value.
    pub bone_axis: u8,
}

pub(in crate::clip::encode) struct Scheme {
    pub joints: Buffer<JointScheme>,
    /// References and bases are stored as floats, not as 16-bit values.
    pub wide_references: bool,
    pub shorts: Shorts,
    /// Translation channels count in 2 to this power.
    pub channel_exponent: i8,
}

impl Scheme {
    /// The joints that have a track of `kind`, in their stored order.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (usize, &JointScheme)> + Clone {
        self.joints
            .iter()
            .enumerate()
            .filter(move |(_, joint)| joint.kinds[kind.part()] == Some(kind))
    }

    /// What the channels of a translation or a scale count in.
    #[inline(always)]
    pub fn unit(&self, part: Part) -> f32 {
        if part == Part::Translation {
            power_of_two(self.channel_exponent)
        } else {
            1.0
        }
    }
}
