//! Checking a skeleton's parents, and visiting its joints from the roots down.

use super::error::require;
use super::{ClipError, MAX_JOINTS};
use crate::{Allocator, Buffer, Error};

/// Parent indices that are known to form a forest.
#[derive(Clone, Copy)]
pub(super) struct Forest<'a> {
    parents: &'a [i32],
    /// Every parent comes before its children.
    sorted: bool,
}

impl<'a> Forest<'a> {
    #[inline]
    pub fn new(parents: &'a [i32]) -> Result<Self, ClipError> {
        require(
            parents.len() <= MAX_JOINTS,
            Error::LimitExceeded,
            "there are more than 65,535 joints",
        )?;
        // One pass without a branch accepts the usual skeleton.
        let links = parents.iter().zip(0..parents.len() as i32);
        let sorted = links.fold(true, |all, (&parent, joint)| {
            all & (parent >= -1) & (parent < joint)
        });
        let is_stray = |parent: &i32| !(-1..parents.len() as i32).contains(parent);
        if !sorted && let Some(joint) = parents.iter().position(is_stray) {
            let detail = "its parent is neither -1 nor the index of a joint";
            return Err(ClipError::new(Error::InvalidParents, detail).at_joint(joint));
        }
        let forest = Self { parents, sorted };
        if !sorted {
            forest.walk_unsorted(&mut |_| {}).map_err(|joint| {
                ClipError::new(Error::InvalidParents, "its ancestors form a cycle").at_joint(joint)
            })?;
        }
        Ok(forest)
    }

    /// Whether every parent comes before its children.
    pub fn is_sorted(&self) -> bool {
        self.sorted
    }

    #[inline(always)]
    pub fn parent(&self, joint: usize) -> Option<usize> {
        usize::try_from(self.parents[joint]).ok()
    }

    /// Visits every joint after its parent, without allocating.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        if self.sorted {
            (0..self.parents.len()).for_each(visit);
        } else {
            self.walk_unsorted(&mut visit)
                .expect("`new` found no cycle");
        }
    }

    /// The order of [`Self::for_each`].
    pub fn order(&self, allocator: Allocator) -> Result<Buffer<usize>, Error> {
        let mut order = Buffer::with_capacity(allocator, self.parents.len())?;
        self.for_each(|joint| order.push_reserved(joint));
        Ok(order)
    }

    /// For each joint, climbs to its nearest visited ancestor, then visits the chain back down.
    /// Fails with a joint that lies on or under a cycle.
    #[inline(never)]
    fn walk_unsorted(&self, visit: &mut dyn FnMut(usize)) -> Result<(), usize> {
        let mut done = [0u64; MAX_JOINTS.div_ceil(64)];
        for joint in 0..self.parents.len() {
            let waiting = std::iter::successors(Some(joint), |&joint| self.parent(joint))
                .take_while(|&joint| done[joint / 64] >> (joint % 64) & 1 == 0)
                .take(self.parents.len() + 1)
                .count();
            if waiting > self.parents.len() {
                return Err(joint);
            }
            self.descend(joint, waiting, &mut |joint| {
                done[joint / 64] |= 1 << (joint % 64);
                visit(joint);
            });
        }
        Ok(())
    }

    /// Visits the `length` joints that end at `lowest`, top first. Halving keeps the stack shallow.
    fn descend(&self, lowest: usize, length: usize, visit: &mut dyn FnMut(usize)) {
        match length {
            0 => {}
            1 => visit(lowest),
            _ => {
                let lower = length / 2;
                let middle = (0..lower).fold(lowest, |joint, _| self.parents[joint] as usize);
                self.descend(middle, length - lower, visit);
                self.descend(lowest, lower, visit);
            }
        }
    }
}
