//! Which way each track is stored.

use super::caution::Caution;
use super::channels::{Channels, Clamping};
use super::job::Job;
use super::progress::{Phase, Progress};
use super::reach::Reach;
use super::rotations::RotationTrack;
use super::stage::gather;
use super::vectors::{self, Shorts};
use crate::clip::ClipError;
use crate::clip::algebra::Vec3;
use crate::clip::format::Kind;
use crate::clip::format::codes::power_of_two;
use crate::simd::Simd;
use crate::{Buffer, Transform};

/// From this many samples on, float references pay for themselves by finding more hinges.
const WIDE_REFERENCES_FROM: usize = 400;

#[derive(Clone, Copy)]
pub(super) struct JointPlan {
    /// For the rotation, the translation and the scale. `None` stores nothing.
    pub kinds: [Option<Kind>; 3],
    /// What each constant track decodes to, and the base of each moving translation and scale.
    pub value: Transform,
    /// The parameters of a moving rotation's reference, or of a 16-bit constant, as decoded.
    pub reference: Vec3<f32>,
    pub basis: Vec3<f32>,
    pub first_channels: [usize; 3],
}

impl JointPlan {
    /// The channels of one of the three tracks.
    #[inline(always)]
    pub fn channels(&self, part: usize) -> std::ops::Range<usize> {
        self.first_channels[part]
            ..self.first_channels[part] + self.kinds[part].map_or(0, Kind::channels)
    }

    pub fn vector(&self, part: usize) -> [f32; 3] {
        if part == 1 {
            self.value.translation
        } else {
            self.value.scale
        }
    }
}

pub(super) struct Plan {
    pub joints: Buffer<JointPlan>,
    pub wide_references: bool,
    pub shorts: Shorts,
    /// Translation channels count in 2 to this power.
    pub channel_exponent: i8,
}

impl Plan {
    /// Also returns the values of the moving tracks' channels, in their stored order.
    pub fn classify<S: Simd>(
        simd: S,
        job: &Job,
        reach: &[Reach],
        caution: &Caution,
        progress: &mut Progress,
    ) -> Result<(Self, Channels), ClipError> {
        let wide_references = job.samples() >= WIDE_REFERENCES_FROM;
        let mut rotation = RotationTrack::new(simd, job)?;
        let mut joints = Buffer::with_capacity(job.allocator, job.joints())?;
        for (joint, reach) in reach.iter().enumerate() {
            progress.count(Phase::Tracks, joint, job.joints())?;
            let mut plan = JointPlan {
                kinds: [None; 3],
                value: job.default_transform(joint),
                reference: Vec3([0.0; 3]),
                basis: Vec3([0.0; 3]),
                first_channels: [0; 3],
            };
            rotation.classify(
                joint,
                reach.furthest[0],
                caution,
                wide_references,
                &mut plan,
            );
            vectors::classify(simd, job, joint, reach, caution, &mut plan);
            joints.push_reserved(plan);
        }
        let shorts = vectors::shorten_translations(&mut joints, reach, caution);
        let channel_exponent = vectors::channel_exponent(&joints, reach);
        let mut plan = Self {
            joints,
            wide_references,
            shorts,
            channel_exponent,
        };

        let mut channels = Channels::new(job, plan.number_channels(), Clamping::Allowed)?;
        for (joint, tracks) in plan.joints.iter().enumerate() {
            rotation.fill_channels(joint, tracks, &mut channels);
            plan.fill_vector_channels(simd, job, joint, &mut channels);
        }
        Ok((plan, channels))
    }

    /// The joints that have a track of `kind`, in their stored order.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (usize, &JointPlan)> + Clone {
        self.joints
            .iter()
            .enumerate()
            .filter(move |(_, joint)| joint.kinds[kind.part()] == Some(kind))
    }

    /// What the channels of a translation or a scale count in.
    #[inline(always)]
    pub fn unit(&self, part: usize) -> f32 {
        if part == 1 {
            power_of_two(self.channel_exponent)
        } else {
            1.0
        }
    }

    /// Returns the number of channels.
    fn number_channels(&mut self) -> usize {
        let mut next = 0;
        for kind in Kind::ANIMATED {
            for joint in self
                .joints
                .iter_mut()
                .filter(|joint| joint.kinds[kind.part()] == Some(kind))
            {
                joint.first_channels[kind.part()] = next;
                next += kind.channels();
            }
        }
        next
    }

    fn fill_vector_channels<S: Simd>(
        &self,
        simd: S,
        job: &Job,
        joint: usize,
        channels: &mut Channels,
    ) {
        let tracks = &self.joints[joint];
        if tracks.channels(1).is_empty() && tracks.channels(2).is_empty() {
            return;
        }
        simd.enter(
            #[inline(always)]
            || {
                for block in 0..job.blocks() {
                    let input = gather(simd, job, joint, block);
                    for (part, values) in [(1, input.translation), (2, input.scale)] {
                        for (axis, channel) in tracks.channels(part).enumerate() {
                            let offset = values.0[axis] - tracks.vector(part)[axis];
                            channels.values_mut(channel)[block] =
                                (offset * (1.0 / self.unit(part))).to_array();
                        }
                    }
                }
            },
        );
    }
}
