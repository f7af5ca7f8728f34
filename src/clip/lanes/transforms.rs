//! From an array of transforms into lanes.

use super::eight::to_rows;
use super::group::{Group, Roster};
use super::group_set::GroupSet;
use crate::Transform;
use crate::simd::{Backend, Simd, dispatch};

/// An array of transforms, in which the joints of some rosters are initialised.
#[derive(Clone, Copy)]
pub(in crate::clip) struct Transforms<'a> {
    start: *const Transform,
    rosters: &'a [Roster],
}

impl<'a> Transforms<'a> {
    /// Panics if a roster has a joint past the end of `pose`.
    #[inline(always)]
    pub fn new(pose: &'a [Transform], rosters: &'a [Roster]) -> Self {
        assert!(rosters.iter().all(|roster| roster.end() <= pose.len()));
        Self {
            start: pose.as_ptr(),
            rosters,
        }
    }

    /// # Safety
    /// The joints of `rosters` must be initialised from `start` on, and not be written for `'a`.
    #[inline(always)]
    pub unsafe fn from_raw_parts(start: *const Transform, rosters: &'a [Roster]) -> Self {
        Self { start, rosters }
    }

    /// Writes to a group for each roster, but only the parts that are `wanted`: rotations,
    /// translations and scales.
    #[inline(never)]
    pub fn gather(self, backend: Backend, groups: &mut [Group], wanted: [GroupSet; 3]) {
        dispatch!(backend, |simd| self.gather_with(simd, groups, wanted));
    }

    #[inline(always)]
    fn gather_with<S: Simd>(
        self,
        simd: S,
        groups: &mut [Group],
        [rotations, translations, scales]: [GroupSet; 3],
    ) {
        let any = rotations | translations | scales;
        for (group, roster) in groups.iter_mut().zip(self.rosters) {
            if !any.has(roster.group()) {
                continue;
            }
            // SAFETY: both constructors see to it.
            let eight = unsafe { roster.read(self.start) };
            if rotations.has(roster.group()) {
                group.rotation = to_rows::<S, 4>(eight.rotations(simd).0);
            }
            if translations.has(roster.group()) {
                group.translation = to_rows::<S, 3>(eight.translations(simd).0);
            }
            if scales.has(roster.group()) {
                group.scale = to_rows::<S, 3>(eight.scales(simd).0);
            }
        }
    }
}
