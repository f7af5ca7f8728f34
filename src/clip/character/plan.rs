//! The joints that a skeleton evaluates, laid out for lanes.

use super::group::Group;
use super::skin_plan::{SkinGroup, padded, plan_skins};
use super::skins::Skins;
use crate::clip::forest::Forest;
use crate::{Allocator, Buffer, Error, Transform};

/// In every list, the last member fills the lanes that are left, which only repeats its work.
///
/// Unsafe code relies on this: every joint here is below [`Self::joint_count`] and in the set, a
/// parent comes before its children, and the skin names only joints of the plan.
#[derive(Debug)]
pub(super) struct Plan {
    joint_count: usize,
    count: usize,
    groups_in_order: usize,
    joints: Buffer<[u16; 8]>,
    offsets: Buffer<[u32; 8]>,
    parents: Buffer<[i32; 8]>,
    set: Buffer<u64>,
    rest: Buffer<Group>,
    skin: Buffer<SkinGroup>,
}

#[inline(always)]
fn has(set: &[u64], joint: usize) -> bool {
    set[joint / 64] >> (joint % 64) & 1 == 1
}

impl Plan {
    /// Plans `wanted`, which are joints of the forest, and their ancestors.
    pub fn new(
        forest: Forest,
        wanted: impl Iterator<Item = usize>,
        rest_pose: &[Transform],
        skinning: &Skins,
        allocator: Allocator,
    ) -> Result<Self, Error> {
        let mut set = Buffer::filled(allocator, rest_pose.len().div_ceil(64), 0u64)?;
        for joint in wanted {
            let mut next = Some(joint);
            while let Some(joint) = next.filter(|&joint| !has(&set, joint)) {
                set[joint / 64] |= 1 << (joint % 64);
                next = forest.parent(joint);
            }
        }
        let order = forest.order(allocator)?;
        let order = order.iter().copied().filter(|&joint| has(&set, joint));
        let order = Buffer::collect(allocator, order)?;

        let parent = |joint| forest.parent(joint).map_or(-1, |parent| parent as i32);
        let offset = |joint| (joint * size_of::<Transform>()) as u32;
        let rest = |joints: [usize; 8]| Group::new(joints.map(|joint| &rest_pose[joint]));
        Ok(Self {
            joint_count: rest_pose.len(),
            count: order.len(),
            groups_in_order: (0..)
                .zip(&*order)
                .take_while(|&(at, &joint)| at == joint)
                .count()
                / 8,
            joints: Buffer::collect(
                allocator,
                padded(&order).map(|all| all.map(|one| one as u16)),
            )?,
            offsets: Buffer::collect(allocator, padded(&order).map(|all| all.map(offset)))?,
            parents: Buffer::collect(allocator, padded(&order).map(|all| all.map(parent)))?,
            rest: Buffer::collect(allocator, padded(&order).map(rest))?,
            skin: plan_skins(skinning, forest, rest_pose, |joint| has(&set, joint))?,
            set,
        })
    }

    /// The joints of the whole skeleton.
    #[inline(always)]
    pub fn joint_count(&self) -> usize {
        self.joint_count
    }

    /// The joints that are evaluated.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }

    /// How many groups, from the first on, hold the joints 0, 1, 2 and so on.
    #[inline(always)]
    pub fn groups_in_order(&self) -> usize {
        self.groups_in_order
    }

    #[inline(always)]
    pub fn joints(&self) -> &[[u16; 8]] {
        &self.joints
    }

    /// Where each of [`Self::joints`] starts in an array of transforms, in bytes.
    #[inline(always)]
    pub fn offsets(&self) -> &[[u32; 8]] {
        &self.offsets
    }

    #[inline(always)]
    pub fn parents(&self) -> &[[i32; 8]] {
        &self.parents
    }

    /// A bit for each joint of the whole skeleton, set if it is evaluated.
    #[inline(always)]
    pub fn set(&self) -> &[u64] {
        &self.set
    }

    /// Whether a joint of the skeleton is evaluated.
    #[inline(always)]
    pub fn has(&self, joint: usize) -> bool {
        has(&self.set, joint)
    }

    #[inline(always)]
    pub fn rest(&self) -> &[Group] {
        &self.rest
    }

    #[inline(always)]
    pub fn skin(&self) -> &[SkinGroup] {
        &self.skin
    }
}
