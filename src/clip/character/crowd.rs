//! Characters that wait to go to object space together.
//!
//! A hierarchy is a chain, so lanes of joints wait for each other. Lanes of characters do not. Each
//! character is mixed with its joints in the lanes, and the poses of eight are then transposed.

use super::abreast::Abreast;
use super::outputs::Pose;
use super::plan::Plan;
use super::scratch::{CROWD, ObjectRoom};
use super::targets::ObjectTargets;
use crate::clip::group::Group;
use crate::memory::Filling;
use crate::simd::Backend;

/// Fewer characters than this take less time one by one than in eight lanes.
const FEWEST_ABREAST: usize = 4;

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
        let (plan, backend, groups) = (self.plan, self.backend, self.plan.rosters().len());
        let (waiting, scaled) = (
            std::mem::take(&mut self.waiting),
            std::mem::take(&mut self.scaled),
        );
        let targets = &mut self.targets[..waiting];
        if waiting >= FEWEST_ABREAST {
            let poses = self.poses.first(waiting * groups);
            return Abreast::new(plan, backend, poses, waiting, scaled)
                .write(targets, &mut self.room);
        }
        let poses = self.poses.first(waiting * groups);
        for (index, targets) in targets.iter_mut().enumerate() {
            let (groups, scaled) = (&poses[index * groups..][..groups], scaled >> index & 1 == 1);
            Pose {
                backend,
                plan,
                groups,
                scaled,
            }
            .write_objects(targets, &mut self.room);
        }
    }
}
