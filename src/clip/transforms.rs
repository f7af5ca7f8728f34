//! From an array of transforms into lanes.

use super::eight::to_rows;
use super::group::{Group, Roster};
use super::scaled::Scaled;
use crate::Transform;
use crate::simd::{Backend, Simd, dispatch};

/// An array of transforms, in which the joints of some rosters are initialised.
#[derive(Clone, Copy)]
pub(super) struct Transforms<'a> {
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

    /// Fills a group for each roster, with scales only where it is `scaled`.
    #[inline(never)]
    pub fn gather(self, backend: Backend, groups: &mut [Group], scaled: Scaled) {
        dispatch!(backend, |simd| self.gather_with(simd, groups, scaled));
    }

    #[inline(always)]
    fn gather_with<S: Simd>(self, simd: S, groups: &mut [Group], scaled: Scaled) {
        for (group, roster) in groups.iter_mut().zip(self.rosters) {
            // SAFETY: both constructors see to it.
            let eight = unsafe { roster.read(self.start) };
            group.rotation = to_rows::<S, 4>(eight.rotations(simd).0);
            group.translation = to_rows::<S, 3>(eight.translations(simd).0);
            if scaled.has(roster.group()) {
                group.scale = to_rows::<S, 3>(eight.scales(simd).0);
            }
        }
    }
}
