//! Unpacking a clip.

use super::table::{Passage, Place, Row, Sizes, Unpacked};
use crate::clip::algebra::Quat;
use crate::clip::decode::{Clip, Position, Tracking};
use crate::clip::error::require;
use crate::clip::format::{Bitmap, Kind, Part};
use crate::clip::{ClipError, steady};
use crate::{Allocator, Buffer, Error, Transform};

/// The most that unpacking may add to one clip: 256 MiB, which is over half an hour of 64 moving
/// joints at 120 samples a second.
pub const MAX_UNPACKED_BYTES: usize = 1 << 28;

/// For each lane of one part, its number among the clip's animated tracks, if it has one.
type Animated = [Option<u32>; 8];

/// One part of one group.
#[derive(Clone, Copy)]
struct Member {
    group: usize,
    part: Part,
    animated: Animated,
}

impl Clip<'_> {
    /// A copy that borrows nothing, and plays its joints from lanes.
    pub(in crate::clip) fn unpack(&self, allocator: Allocator) -> Result<Clip<'static>, ClipError> {
        let members = self.members(allocator)?;
        let mut table = Unpacked::with_room(&members, self.header().samples as usize, allocator)?;
        let mut copy = self.copy(allocator)?;
        table.fill(&copy, &members, allocator)?;
        copy.unpacked = Some(table);
        Ok(copy)
    }

    /// The three parts of each group.
    fn members(&self, allocator: Allocator) -> Result<Buffer<[Member; 3]>, Error> {
        let groups = (0..self.joint_count().div_ceil(8)).map(|group| {
            Part::ALL.map(|part| Member {
                group,
                part,
                animated: [None; 8],
            })
        });
        let mut members = Buffer::collect(allocator, groups)?;
        for kind in Kind::ANIMATED {
            let mut joints = self.layout.joints(&self.bytes, kind).members();
            for track in (self.layout.table(kind).first_track..).take(self.layout.count(kind)) {
                let joint = joints.pop();
                members[joint / 8][kind.part() as usize].animated[joint % 8] = Some(track);
            }
        }
        Ok(members)
    }
}

impl Unpacked {
    /// Gives each part its place, before anything is decoded.
    fn with_room(
        members: &[[Member; 3]],
        samples: usize,
        allocator: Allocator,
    ) -> Result<Self, ClipError> {
        let mut sizes = Sizes::default();
        let mut place = |member: Member| {
            let (rows, moving) = match member.moves() {
                true => (&mut sizes.moving_rows, Some(sizes.moving_parts as u16)),
                false => (&mut sizes.still_rows, None),
            };
            sizes.moving_parts += u32::from(member.moves());
            let row = std::mem::replace(rows, *rows + member.floats().len() as u32);
            Place { row, moving }
        };
        let mut places = Buffer::with_capacity(allocator, members.len())?;
        for group in members {
            places.push_reserved(group.map(&mut place));
        }
        let rows = u64::from(sizes.still_rows) + u64::from(sizes.moving_rows) * samples as u64;
        let passages = u64::from(sizes.moving_parts) * samples as u64;
        let bytes = rows * size_of::<Row>() as u64 + passages * size_of::<Passage>() as u64;
        require(
            bytes + places.allocated_bytes() as u64 <= MAX_UNPACKED_BYTES as u64,
            Error::LimitExceeded,
            "the clip would take more than 256 MiB unpacked; play it as it is, or split it",
        )?;
        Ok(Self {
            places,
            rows: Buffer::with_capacity(allocator, rows as usize)?,
            passages: Buffer::with_capacity(allocator, passages as usize)?,
            sizes,
        })
    }

    fn fill(
        &mut self,
        clip: &Clip,
        members: &[[Member; 3]],
        allocator: Allocator,
    ) -> Result<(), Error> {
        let members = members.as_flattened().iter().copied();
        let moving = Buffer::collect(allocator, members.clone().filter(Member::moves))?;
        let mut pose = Buffer::filled(allocator, clip.joint_count(), Transform::IDENTITY)?;
        if !pose.is_empty() {
            clip.decode_position(Position::at_sample(0), (&mut pose[..]).into())?;
        }
        for member in members.filter(|member| !member.moves()) {
            self.push_rows(&member, &pose);
        }
        let mut next = Buffer::from_slice(allocator, &pose)?;
        let mut halfway = Buffer::from_slice(allocator, &pose)?;
        let samples = if moving.is_empty() {
            0
        } else {
            clip.header().samples as usize
        };
        for first in 0..samples {
            let second = (first + 1) % samples;
            let between = Position {
                first,
                second,
                alpha: 0.5,
            };
            for (position, pose) in [
                (Position::at_sample(second), &mut next),
                (between, &mut halfway),
            ] {
                clip.decode_tracks(position, Tracking::Animated, (&mut pose[..]).into())?;
            }
            let held = clip
                .layout
                .held(&clip.bytes, first)
                .map(|at| Bitmap(&clip.bytes[at as usize..]));
            for member in &*moving {
                self.push_rows(member, &pose);
                self.passages
                    .push_reserved(member.passage(held, [&pose, &halfway, &next]));
            }
            std::mem::swap(&mut pose, &mut next);
        }
        Ok(())
    }

    fn push_rows(&mut self, member: &Member, pose: &[Transform]) {
        let lanes: [_; 8] = std::array::from_fn(|lane| member.joint(pose, lane).to_array());
        for float in member.floats() {
            self.rows
                .push_reserved(Row(lanes.map(|floats| floats[float])));
        }
    }
}

impl Member {
    fn moves(&self) -> bool {
        self.animated != [None; 8]
    }

    /// Where the part is among a transform's ten floats.
    fn floats(&self) -> std::ops::Range<usize> {
        match self.part {
            Part::Rotation => 0..4,
            Part::Translation => 4..7,
            Part::Scale => 7..10,
        }
    }

    fn joint<'a>(&self, pose: &'a [Transform], lane: usize) -> &'a Transform {
        pose.get(8 * self.group + lane)
            .unwrap_or(&Transform::IDENTITY)
    }

    /// From the poses at a sample, halfway to the next, and there. `held` has a bit for each
    /// animated track.
    fn passage(&self, held: Option<Bitmap>, poses: [&[Transform]; 3]) -> Passage {
        let mut passage = Passage {
            is_plain: true,
            held: 0,
            flipped: 0,
        };
        for (lane, track) in self.animated.into_iter().enumerate() {
            let holds =
                track.is_none_or(|track| held.is_some_and(|it| it.contains(track as usize)));
            let [from, halfway, to] = poses.map(|pose| self.joint(pose, lane));
            let changes = from.to_array()[self.floats()] != to.to_array()[self.floats()];
            if self.part != Part::Rotation {
                passage.held |= u8::from(holds && changes) << lane;
                continue;
            }
            let [from, halfway, to] = [from, halfway, to].map(|it| Quat(it.rotation));
            passage.held |= u8::from(holds) << lane;
            // At a half turn, only the stored clip knows which way round it goes.
            passage.flipped |= u8::from(halfway.dot(to) < 0.0) << lane;
            passage.is_plain &= !(holds && changes)
                && from.is_unit()
                && to.is_unit()
                && 1.0 - from.dot(to) <= steady::NARROW;
        }
        passage
    }
}
