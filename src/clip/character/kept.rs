//! Which clips keep a pose of their own during one call.
//!
//! A crowd plays the same few clips, and most of a clip's tracks are constant. So a clip that finds
//! its pose as it left it writes only what moves.

use crate::clip::Clip;

/// The most poses that clips can keep. There is one more, the spare, which none keeps.
pub(super) const KEPT_POSES: usize = 8;
/// A clip keeps its pose for so many characters after its last use, so that a crowd with more clips
/// than poses does not drive each out in turn.
const PATIENCE: usize = 8;

/// Large skeletons keep fewer, so that any of up to 256 joints has room in 256 KiB of scratch
/// memory.
#[inline]
pub(super) fn kept_poses(joints: usize) -> usize {
    if joints <= 160 { KEPT_POSES } else { 3 }
}

/// The clips must stay where they are for as long as this lives.
pub(super) struct Kept {
    /// For each pose, the address of its clip or 0, and its root.
    owners: [(usize, usize); KEPT_POSES],
    /// For each pose, the character from which on another clip may have it.
    free_from: [usize; KEPT_POSES],
    count: usize,
}

/// How far a call has come.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub character: usize,
    pub characters: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    /// The clip had this pose last.
    Again(usize),
    /// It must write all of this one, and then keeps it.
    First(usize),
    Spare,
}

impl Claim {
    /// The spare pose is the first, so that a character alone needs no other.
    #[inline(always)]
    pub fn pose(self) -> usize {
        match self {
            Self::Again(kept) | Self::First(kept) => kept + 1,
            Self::Spare => 0,
        }
    }
}

impl Kept {
    #[inline]
    pub fn new(joints: usize) -> Self {
        Self {
            owners: Default::default(),
            free_from: Default::default(),
            count: kept_poses(joints),
        }
    }

    /// `root` is a joint that is changed in the pose each time.
    #[inline(always)]
    pub fn claim(&mut self, clip: &Clip, root: Option<usize>, progress: &Progress) -> Claim {
        let owner = (std::ptr::from_ref(clip).addr(), root.unwrap_or(usize::MAX));
        let now = progress.character;
        if let Some(kept) = self.owners.iter().position(|&other| other == owner) {
            self.free_from[kept] = now + PATIENCE;
            return Claim::Again(kept);
        }
        match self.free_from.iter().position(|&from| from <= now) {
            Some(kept) if kept < self.count && now + 1 < progress.characters => {
                (self.owners[kept], self.free_from[kept]) = (owner, now + PATIENCE);
                Claim::First(kept)
            }
            _ => Claim::Spare,
        }
    }
}
