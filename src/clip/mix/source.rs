//! Where a layer's transforms are.

use crate::Transform;
use crate::clip::algebra::{Quat, Vec3};
use crate::clip::decode::Moment;
use crate::clip::eight::Eight;
use crate::clip::group::Roster;
use crate::simd::{F8, Simd};

#[derive(Clone, Copy)]
pub(in crate::clip) enum Source<'a> {
    /// A caller's pose, or one that was decoded.
    Transforms(Transforms<'a>),
    /// An unpacked clip, which is in lanes already, and the groups that are wanted of it.
    Unpacked(&'a Moment<'a>, &'a [Roster]),
}

/// Gives one part of the joints of the roster at an index. The other lanes are meaningless.
pub(super) trait Read: Copy {
    fn rosters(&self) -> &[Roster];
    fn rotations<S: Simd>(&self, simd: S, index: usize) -> Quat<F8<S>>;
    fn translations<S: Simd>(&self, simd: S, index: usize) -> Vec3<F8<S>>;
    fn scales<S: Simd>(&self, simd: S, index: usize) -> Vec3<F8<S>>;
}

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

    #[inline(always)]
    fn eight(&self, index: usize) -> Eight<'a> {
        // SAFETY: both constructors see to it.
        unsafe { self.rosters[index].read(self.start) }
    }
}

impl Read for Transforms<'_> {
    #[inline(always)]
    fn rosters(&self) -> &[Roster] {
        self.rosters
    }

    #[inline(always)]
    fn rotations<S: Simd>(&self, simd: S, index: usize) -> Quat<F8<S>> {
        self.eight(index).rotations(simd)
    }

    #[inline(always)]
    fn translations<S: Simd>(&self, simd: S, index: usize) -> Vec3<F8<S>> {
        self.eight(index).translations(simd)
    }

    #[inline(always)]
    fn scales<S: Simd>(&self, simd: S, index: usize) -> Vec3<F8<S>> {
        self.eight(index).scales(simd)
    }
}

impl Read for (&Moment<'_>, &[Roster]) {
    #[inline(always)]
    fn rosters(&self) -> &[Roster] {
        self.1
    }

    #[inline(always)]
    fn rotations<S: Simd>(&self, simd: S, index: usize) -> Quat<F8<S>> {
        self.0.rotations(simd, self.1[index].group())
    }

    #[inline(always)]
    fn translations<S: Simd>(&self, simd: S, index: usize) -> Vec3<F8<S>> {
        self.0.translations(simd, self.1[index].group())
    }

    #[inline(always)]
    fn scales<S: Simd>(&self, simd: S, index: usize) -> Vec3<F8<S>> {
        self.0.scales(simd, self.1[index].group())
    }
}
