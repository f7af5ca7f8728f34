//! Decoding from an unpacked clip.

use super::moment::Moment;
use crate::Transform;
use crate::clip::decode::CallerLayout;
use crate::clip::group::{Group, Roster};
use crate::memory::Output;
use crate::simd::{Backend, Simd, dispatch};

impl Moment<'_> {
    /// `pose` has room for just the clip's joints.
    #[inline(never)]
    pub(in crate::clip::decode) fn write_pose(
        &self,
        backend: Backend,
        mut pose: Output<Transform>,
    ) {
        dispatch!(backend, |simd| {
            for group in 0..pose.len().div_ceil(8) {
                let roster = Roster::below(pose.len(), group);
                self.write(simd, &roster, |joint, own| pose.set(joint, own));
            }
        });
    }

    /// Writes those of the clip's `joints` that the layout wants.
    #[inline(never)]
    pub(in crate::clip::decode) fn write_fields(
        &self,
        backend: Backend,
        joints: usize,
        mut fields: CallerLayout,
    ) {
        dispatch!(backend, |simd| {
            for group in 0..joints.div_ceil(8) {
                if fields.wants_any(8 * group..joints.min(8 * group + 8)) {
                    let roster = Roster::below(joints, group);
                    self.write(
                        simd,
                        &roster,
                        #[inline(always)]
                        |joint, own| fields.set(joint, &own),
                    );
                }
            }
        });
    }

    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, roster: &Roster, write: impl FnMut(usize, Transform)) {
        roster.write(simd, &self.locals(simd, roster.group()), write);
    }

    /// Writes `joint` as the first transform.
    #[inline(never)]
    pub(in crate::clip::decode) fn write_joint(
        &self,
        backend: Backend,
        joint: usize,
        mut transform: Output<Transform>,
    ) {
        dispatch!(backend, |simd| transform.set(0, self.joint(simd, joint)));
    }

    #[inline(always)]
    fn joint<S: Simd>(&self, simd: S, joint: usize) -> Transform {
        let (group, lane) = (Group::of::<S>(&self.locals(simd, joint / 8)), joint % 8);
        Transform {
            rotation: group.rotation_of(lane).0,
            translation: group.translation.each_ref().map(|row| row[lane]),
            scale: group.scale.each_ref().map(|row| row[lane]),
        }
    }
}
