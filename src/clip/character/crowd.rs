//! Characters that wait to go to object space together.
//!
//! A hierarchy is a chain, so lanes of joints wait for each other. Lanes of characters do not. Each
//! character is mixed with its joints in the lanes, and the poses of eight are then transposed.

use super::batch::{Batch, FEWEST_ABREAST};
use super::outputs::Pose;
use super::scratch::{CROWD, ObjectRoom};
use super::seating::Seating;
use super::targets::ObjectTargets;
use crate::clip::lanes::group::Group;
use crate::clip::lanes::group_set::GroupSet;
use crate::memory::Filling;
use crate::simd::Backend;
use std::mem::take;

pub(super) struct Crowd<'a, 'b> {
    seating: &'a Seating,
    backend: Backend,
    /// The local pose of each waiting character, one after another.
    poses: Filling<'a, Group>,
    room: ObjectRoom<'a>,
    targets: [ObjectTargets<'b>; CROWD],
    /// Where each one's pose holds scales.
    scaled: [GroupSet; CROWD],
    waiting: usize,
}

impl<'a, 'b> Crowd<'a, 'b> {
    #[inline]
    pub fn new(
        seating: &'a Seating,
        backend: Backend,
        poses: Filling<'a, Group>,
        room: ObjectRoom<'a>,
    ) -> Self {
        Self {
            seating,
            backend,
            poses,
            room,
            targets: [ObjectTargets::NONE; CROWD],
            scaled: Default::default(),
            waiting: 0,
        }
    }

    /// Where the next character's local pose goes.
    #[inline]
    pub fn next_pose(&mut self) -> &mut [Group] {
        let groups = self.seating.rosters().len();
        &mut self.poses.first((self.waiting + 1) * groups)[self.waiting * groups..]
    }

    /// Has the character whose pose was just made wait, if it wants anything from object space.
    #[inline]
    pub fn join(&mut self, scaled: GroupSet, targets: ObjectTargets<'b>) {
        if targets.are_wanted() {
            self.targets[self.waiting] = targets;
            self.scaled[self.waiting] = scaled;
            self.waiting += 1;
        }
        if self.waiting == CROWD {
            self.finish();
        }
    }

    /// Writes the outputs of all who wait.
    #[inline(never)]
    pub fn finish(&mut self) {
        if self.waiting >= FEWEST_ABREAST {
            self.write_abreast();
        }
        let (seating, backend, groups) = (self.seating, self.backend, self.seating.rosters().len());
        for character in 0..take(&mut self.waiting) {
            let pose = Pose {
                backend,
                seating,
                groups: &self.poses.first((character + 1) * groups)[character * groups..],
                scaled: self.scaled[character],
            };
            pose.write_objects(&mut self.targets[character], &mut self.room);
        }
    }

    /// Writes the outputs that enough of them want alike, and leaves the others in the targets.
    #[inline(never)]
    fn write_abreast(&mut self) {
        let groups = self.seating.rosters().len();
        let waiting = self.waiting;
        let (poses, targets) = (
            self.poses.first(waiting * groups),
            &mut self.targets[..waiting],
        );
        let scaled = share_scales(self.seating, poses, &self.scaled[..waiting]);
        let batch = Batch {
            seating: self.seating,
            backend: self.backend,
            poses,
            scaled,
        };
        batch.write_transforms(targets, &mut self.room);
        for character in 0..=waiting - FEWEST_ABREAST {
            batch.write_matrices(&mut targets[character..], character, &mut self.room);
        }
    }
}

/// Gives each of `poses` scales wherever any has them, and returns where that is.
#[inline]
fn share_scales(seating: &Seating, poses: &mut [Group], each: &[GroupSet]) -> GroupSet {
    let mut all = GroupSet::default();
    each.iter().for_each(|&own| all |= own);
    for (character, own) in each.iter().enumerate().filter(|&(_, &own)| own != all) {
        let pose = &mut poses[character * seating.rosters().len()..];
        for (group, roster) in pose.iter_mut().zip(seating.rosters()) {
            if !own.has(roster.group()) {
                group.scale = [[1.0; 8]; 3];
            }
        }
    }
    all
}
