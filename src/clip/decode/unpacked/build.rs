//! Unpacking a clip.

use super::table::{GAP_STEP, Moving, Passage, Rows, Unpacked};
use crate::clip::ClipError;
use crate::clip::decode::{Clip, Position, Tracking};
use crate::clip::error::require;
use crate::clip::format::{Bitmap, Kind, Part};
use crate::clip::lanes::group::Group;
use crate::clip::math::algebra::Quat;
use crate::clip::math::{series, steady};
use crate::memory::Boxed;
use crate::{Allocator, Buffer, Error, Transform};

/// The most that unpacking may add to one clip: 256 MiB, which is over half an hour of 64 turning
/// joints at 120 samples a second.
pub const MAX_UNPACKED_BYTES: usize = 1 << 28;

/// For each part and lane of one group, its number among the clip's animated tracks, if it has one.
type Animated = [[Option<u32>; 8]; 3];

impl Clip<'_> {
    /// A copy that borrows nothing, and plays its joints from lanes.
    pub(in crate::clip) fn unpack(&self, allocator: Allocator) -> Result<Clip<'static>, ClipError> {
        let animated = self.animated_tracks(allocator)?;
        let mut table = self.empty_table(&animated, allocator)?;
        self.fill_table(&mut table, &animated, allocator)?;
        let mut copy = self.copy(allocator)?;
        copy.unpacked = Some(Boxed::new(allocator, table)?);
        Ok(copy)
    }

    fn animated_tracks(&self, allocator: Allocator) -> Result<Buffer<Animated>, Error> {
        let mut animated = Buffer::filled(
            allocator,
            self.joint_count().div_ceil(8),
            Animated::default(),
        )?;
        for kind in Kind::ANIMATED {
            let mut joints = self.layout.joints(&self.bytes, kind).members();
            for track in (self.layout.table(kind).first_track..).take(self.layout.count(kind)) {
                let joint = joints.pop();
                animated[joint / 8][kind.part() as usize][joint % 8] = Some(track);
            }
        }
        Ok(animated)
    }

    /// One with room for every sample. A clip that is too large is refused before it is decoded.
    fn empty_table(
        &self,
        animated: &[Animated],
        allocator: Allocator,
    ) -> Result<Unpacked, ClipError> {
        let mut table = Unpacked {
            still: Buffer::with_capacity(allocator, animated.len())?,
            rotations: Moving::new(animated, &[Part::Rotation], allocator)?,
            vectors: Moving::new(animated, &[Part::Translation, Part::Scale], allocator)?,
            is_steady: self.header().is_steady(),
            reader: Unpacked::read_at_any_level,
        };
        let samples = self.header().samples as usize;
        let each = table.rotations.bytes_for_a_sample() + table.vectors.bytes_for_a_sample();
        require(
            each.saturating_mul(samples) <= MAX_UNPACKED_BYTES - table.bytes(),
            Error::LimitExceeded,
            "the clip would take more than 256 MiB unpacked; play it as it is, or split it",
        )?;
        table.rotations.reserve(samples)?;
        table.vectors.reserve(samples)?;
        Ok(table)
    }

    /// Inlined into a loop, this would read the payload of a rest pose that is `None` ahead of
    /// time. That is harmless, but valgrind reports it to whoever runs their program there.
    #[inline(never)]
    fn decode_for_table(
        &self,
        position: Position,
        which: Tracking,
        pose: &mut [Transform],
    ) -> Result<(), Error> {
        self.decode_tracks(position, which, pose.into())
    }

    fn fill_table(
        &self,
        table: &mut Unpacked,
        animated: &[Animated],
        allocator: Allocator,
    ) -> Result<(), Error> {
        let mut first_pose = Buffer::filled(allocator, self.joint_count(), Transform::IDENTITY)?;
        if !first_pose.is_empty() {
            self.decode_for_table(Position::at_sample(0), Tracking::All, &mut first_pose)?;
        }
        for group in 0..animated.len() {
            table.still.push_reserved(group_of(&first_pose, group));
        }
        if table.rotations.parts.is_empty() && table.vectors.parts.is_empty() {
            return Ok(());
        }
        let copy = || Buffer::from_slice(allocator, &first_pose);
        let (mut poses, samples) = ([copy()?, copy()?, copy()?], self.header().samples as usize);
        for first in 0..samples {
            let second = (first + 1) % samples;
            let later = [
                Position {
                    first,
                    second,
                    alpha: 0.5,
                },
                Position::at_sample(second),
            ];
            for (position, pose) in later.into_iter().zip(&mut poses[1..]) {
                self.decode_for_table(position, Tracking::Animated, pose)?;
            }
            let held = self.layout.held(&self.bytes, first);
            let interval = Interval {
                poses: poses.each_ref().map(|pose| &**pose),
                animated,
                held: held.map(|at| Bitmap(&self.bytes[at as usize..])),
            };
            table.rotations.push(|group, _| interval.rotations(group));
            table
                .vectors
                .push(|group, part| interval.vectors(group, part));
            poses.swap(0, 2);
        }
        Ok(())
    }
}

impl<const N: usize, P: Copy> Moving<N, P> {
    /// Lists those of each group's `parts` that have an animated track.
    fn new(animated: &[Animated], parts: &[Part], allocator: Allocator) -> Result<Self, Error> {
        let all = (0..animated.len() as u16)
            .flat_map(|group| parts.iter().map(move |&part| (group, part)));
        let moves =
            |&(group, part): &(u16, Part)| animated[usize::from(group)][part as usize] != [None; 8];
        Ok(Self {
            parts: Buffer::collect(allocator, all.filter(moves))?,
            rows: Buffer::new(allocator),
            passages: Buffer::new(allocator),
        })
    }

    fn bytes_for_a_sample(&self) -> usize {
        self.parts.len() * (size_of::<Rows<N>>() + size_of::<P>())
    }

    fn reserve(&mut self, samples: usize) -> Result<(), Error> {
        self.rows.reserve_exact(samples * self.parts.len())?;
        self.passages.reserve_exact(samples * self.parts.len())
    }

    /// Appends one sample of each part.
    fn push(&mut self, sample: impl Fn(usize, Part) -> (Rows<N>, P)) {
        for &(group, part) in &*self.parts {
            let (rows, passage) = sample(group.into(), part);
            self.rows.push_reserved(rows);
            self.passages.push_reserved(passage);
        }
    }
}

/// From one sample to the next.
struct Interval<'a> {
    /// At the first, halfway, and at the next.
    poses: [&'a [Transform]; 3],
    animated: &'a [Animated],
    /// A bit for each animated track that holds.
    held: Option<Bitmap<'a>>,
}

impl Interval<'_> {
    /// A track that is not animated always holds.
    fn holds(&self, group: usize, part: Part, lane: usize) -> bool {
        let track = self.animated[group][part as usize][lane];
        track.is_none_or(|track| self.held.is_some_and(|held| held.contains(track as usize)))
    }

    fn rotations(&self, group: usize) -> (Rows<4>, Passage) {
        let mut passage = Passage {
            gaps: [0; 16],
            is_plain: true,
            held: 0,
            flipped: 0,
        };
        for (lane, steps) in passage.gaps.as_chunks_mut().0.iter_mut().enumerate() {
            let [from, halfway, to] = self
                .poses
                .map(|pose| Quat(joint_of(pose, group, lane).rotation));
            let (holds, gap) = (
                self.holds(group, Part::Rotation, lane),
                series::gap(from, to),
            );
            *steps = (((gap / GAP_STEP + 0.5) as u16) ^ 0x8000).to_le_bytes();
            passage.held |= u8::from(holds) << lane;
            // At a half turn, only the stored clip knows which way round it goes.
            passage.flipped |= u8::from(halfway.dot(to) < 0.0) << lane;
            passage.is_plain &= from.is_unit()
                && to.is_unit()
                && gap <= steady::NARROW
                && (!holds || from.0 == to.0);
        }
        (Rows(group_of(self.poses[0], group).rotation), passage)
    }

    fn vectors(&self, group: usize, part: Part) -> (Rows<3>, u8) {
        let [from, to] = [self.poses[0], self.poses[2]].map(|pose| match part {
            Part::Scale => group_of(pose, group).scale,
            _ => group_of(pose, group).translation,
        });
        let changes = |lane: usize| (0..3).any(|axis| from[axis][lane] != to[axis][lane]);
        let held =
            (0..8).map(|lane| u8::from(self.holds(group, part, lane) && changes(lane)) << lane);
        (Rows(from), held.sum())
    }
}

/// A lane past the last joint has the identity.
fn joint_of(pose: &[Transform], group: usize, lane: usize) -> &Transform {
    pose.get(8 * group + lane).unwrap_or(&Transform::IDENTITY)
}

fn group_of(pose: &[Transform], group: usize) -> Group {
    Group::new(std::array::from_fn(|lane| *joint_of(pose, group, lane)))
}
