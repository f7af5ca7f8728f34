//! Characters that wait to go to object space together.
//!
//! A hierarchy is a chain, so lanes of joints wait for each other. Lanes of characters do not. Each
//! character is mixed with its joints in the lanes, and the poses of eight are then transposed.

use super::batch::{Batch, FEWEST_ABREAST};
use super::outputs::Pose;
use super::plan::Plan;
use super::scratch::{CROWD, ObjectRoom};
use super::targets::ObjectTargets;
use crate::clip::group::Group;
use crate::memory::Filling;
use crate::simd::Backend;
use std::mem::take;

pub(super) struct Crowd<'a, 'b> {
    plan: &'a Plan,
    backend: Backend,
    /// The local pose of each waiting character, one after another.
    poses: Filling<'a, Group>,
    room: ObjectRoom<'a>,
    targets: [ObjectTargets<'b>; CROWD],
    /// A bit for each whose pose holds scales.
    scaled: u8,
    waiting: usize,
}

impl<'a, 'b> Crowd<'a, 'b> {
    #[inline]
    pub fn new(
        plan: &'a Plan,
        backend: Backend,
        poses: Filling<'a, Group>,
        room: ObjectRoom<'a>,
    ) -> Self {
        Self {
            plan,
            backend,
            poses,
            room,
            targets: Default::default(),
            scaled: 0,
            waiting: 0,
        }
    }

    /// Where the next character's local pose goes.
    #[inline]
    pub fn next_pose(&mut self) -> &mut [Group] {
        let groups = self.plan.rosters().len();
        &mut self.poses.first((self.waiting + 1) * groups)[self.waiting * groups..]
    }

    /// Has the character whose pose was just made wait, if it wants anything from object space.
    #[inline]
    pub fn join(&mut self, scaled: bool, targets: ObjectTargets<'b>) {
        if targets.are_wanted() {
            self.targets[self.waiting] = targets;
            self.scaled |= u8::from(scaled) << self.waiting;
            self.waiting += 1;
        }
        if self.waiting == CROWD {
            self.finish();
        }
    }

    /// Writes the outputs of all who wait.
    #[inline(never)]
    pub fn finish(&mut self) {
        let groups = self.plan.rosters().len();
        let (waiting, scaled) = (take(&mut self.waiting), take(&mut self.scaled));
        let (poses, targets) = (
            self.poses.first(waiting * groups),
            &mut self.targets[..waiting],
        );
        for character in (0..waiting).filter(|it| scaled != 0 && scaled >> it & 1 == 0) {
            for group in &mut poses[character * groups..][..groups] {
                group.scale = [[1.0; 8]; 3];
            }
        }
        let batch = Batch {
            plan: self.plan,
            backend: self.backend,
            poses,
            scaled: scaled != 0,
        };
        if waiting >= FEWEST_ABREAST {
            batch.write_transforms(targets, &mut self.room);
            for character in 0..=waiting - FEWEST_ABREAST {
                batch.write_matrices(&mut targets[character..], character, &mut self.room);
            }
        }
        for (character, targets) in targets
            .iter_mut()
            .enumerate()
            .filter(|it| it.1.are_wanted())
        {
            let (plan, backend, groups) = (self.plan, self.backend, batch.pose(character));
            Pose {
                backend,
                plan,
                groups,
                scaled: batch.scaled,
            }
            .write_objects(targets, &mut self.room);
        }
    }
}
