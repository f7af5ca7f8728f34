//! Decoding from an unpacked clip.

use super::table::{Request, Unpacked};
use crate::Transform;
use crate::clip::decode::{CallerLayout, PoseLayout, Position};
use crate::clip::lanes::group::{self, Group, Roster};
use crate::clip::lanes::group_set::GroupSet;
use crate::memory::Output;
use crate::simd::Backend;

/// The indices of the groups that are read in one go, so that their blends overlap.
const BLOCK: [u16; 5] = [0, 1, 2, 3, 4];

impl Unpacked {
    /// `pose` has room for just the clip's joints.
    #[inline(never)]
    pub(in crate::clip::decode) fn write_pose(
        &self,
        backend: Backend,
        position: &Position,
        mut pose: Output<Transform>,
    ) {
        self.by_blocks(backend, position, pose.len(), &[], |rosters, groups| {
            group::write(backend, rosters, groups, GroupSet::ALL, &mut pose)
        });
    }

    /// Writes those of the clip's `joints` that the layout wants.
    #[inline(never)]
    pub(in crate::clip::decode) fn write_fields(
        &self,
        backend: Backend,
        position: &Position,
        joints: usize,
        mut fields: CallerLayout,
    ) {
        self.by_blocks(
            backend,
            position,
            joints,
            fields.slots(),
            |rosters, groups| fields.write_groups(backend, rosters, groups, GroupSet::ALL),
        );
    }

    /// Passes over each block in which all `slots` are skipped.
    #[inline(always)]
    fn by_blocks(
        &self,
        backend: Backend,
        position: &Position,
        joints: usize,
        slots: &[u32],
        mut write: impl FnMut(&[Roster], &[Group]),
    ) {
        let (mut groups, mut rosters) = (
            [Group::default(); BLOCK.len()],
            [Roster::new(0, 1); BLOCK.len()],
        );
        for first in (0..self.still.len()).step_by(BLOCK.len()) {
            let count = BLOCK.len().min(self.still.len() - first);
            let own = slots.get(8 * first..joints.min(8 * (first + count)));
            if own.is_some_and(|own| own.iter().all(|&slot| slot == PoseLayout::SKIP)) {
                continue;
            }
            let (rosters, seats) = (&mut rosters[..count], &BLOCK[..count]);
            for (group, roster) in (first..).zip(&mut *rosters) {
                *roster = Roster::below(joints, group);
            }
            let request = Request {
                first,
                seats,
                rosters,
                stale: GroupSet::ALL,
            };
            self.read(backend, position, &request, &mut groups);
            write(rosters, &groups);
        }
    }

    #[inline(never)]
    pub(in crate::clip::decode) fn joint(
        &self,
        backend: Backend,
        position: &Position,
        joint: usize,
    ) -> Transform {
        let request = Request {
            first: joint / 8,
            seats: &BLOCK[..1],
            rosters: &[],
            stale: GroupSet::default(),
        };
        let mut group = [self.still[joint / 8]];
        self.read(backend, position, &request, &mut group);
        group[0].transform(joint % 8)
    }
}
