//! The joints that a skeleton evaluates, each with its seat in the lanes of a pose.

use super::skin_groups::{SkinGroup, group_skins};
use super::skins::Skins;
use crate::clip::forest::Forest;
use crate::clip::lanes::group::{Group, Roster};
use crate::clip::math::algebra::Quat;
use crate::{Allocator, Buffer, Error, Transform};

/// One step down the hierarchy.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub joint: u16,
    /// Where the joint is in a pose: 8 times the index of its roster, plus its lane.
    pub seat: u16,
    /// Or -1.
    pub parent: i32,
    /// A crowd holds a joint in object space only until its last child is done. These are the
    /// slots for this joint and for its parent, and may be the same.
    pub slots: [u16; 2],
    /// How many skinning matrices follow this joint.
    pub skinned: u16,
}

/// A pose of this seating has one group for each roster.
///
/// Unsafe code relies on this: the set, the rosters and the links have the same joints, all below
/// [`Self::joint_count`]; a parent's link comes before its children's; and the skin names only
/// those joints.
#[derive(Debug)]
pub(super) struct Seating {
    joint_count: usize,
    set: Buffer<u64>,
    rosters: Buffer<Roster>,
    /// For each group of the whole skeleton, the index of its roster, or else `u16::MAX`.
    ranks: Buffer<u16>,
    joints: Buffer<u16>,
    links: Buffer<Link>,
    slot_count: usize,
    rest: Buffer<Group>,
    skin: Buffer<SkinGroup>,
    skin_order: Buffer<u32>,
}

#[inline(always)]
fn has(set: &[u64], joint: usize) -> bool {
    set[joint / 64] >> (joint % 64) & 1 == 1
}

impl Seating {
    /// Seats `wanted`, which are joints of the forest, and their ancestors.
    pub fn new(
        forest: Forest,
        wanted: impl Iterator<Item = usize>,
        rest_pose: &[Transform],
        skinning: &Skins,
        allocator: Allocator,
    ) -> Result<Self, Error> {
        let joint_count = rest_pose.len();
        let mut set = Buffer::filled(allocator, joint_count.div_ceil(64), 0u64)?;
        for joint in wanted {
            let mut next = Some(joint);
            while let Some(joint) = next.filter(|&joint| !has(&set, joint)) {
                set[joint / 64] |= 1 << (joint % 64);
                next = forest.parent(joint);
            }
        }
        let (mut rosters, mut ranks) = (Buffer::new(allocator), Buffer::new(allocator));
        for (group, lanes) in set.iter().flat_map(|word| word.to_le_bytes()).enumerate() {
            ranks.push(if lanes == 0 {
                u16::MAX
            } else {
                rosters.len() as u16
            })?;
            if lanes != 0 {
                rosters.push(Roster::new(group, lanes))?;
            }
        }
        let rest = rosters.iter().map(|roster| {
            let joint = |lane: usize| (8 * roster.group() + lane).min(joint_count - 1);
            Group::new(std::array::from_fn(|lane| {
                let rest = rest_pose[joint(lane)];
                Transform {
                    rotation: Quat(rest.rotation).normalized().0,
                    ..rest
                }
            }))
        });
        let order = forest.order(allocator)?;
        let order = order.iter().filter(|&&joint| has(&set, joint));
        let mut seating = Self {
            joint_count,
            joints: Buffer::collect(allocator, order.map(|&joint| joint as u16))?,
            links: Buffer::new(allocator),
            slot_count: 0,
            rest: Buffer::collect(allocator, rest)?,
            skin: group_skins(skinning, forest, rest_pose, |joint| has(&set, joint))?,
            skin_order: Buffer::new(allocator),
            set,
            rosters,
            ranks,
        };
        seating.link(forest, allocator)?;
        seating.order_skin(allocator)?;
        Ok(seating)
    }

    fn link(&mut self, forest: Forest, allocator: Allocator) -> Result<(), Error> {
        let mut children = Buffer::filled(allocator, self.joint_count, 0u16)?;
        for parent in self
            .joints
            .iter()
            .filter_map(|&it| forest.parent(it.into()))
        {
            children[parent] += 1;
        }
        let mut slots = Buffer::filled(allocator, self.joint_count, 0u16)?;
        let mut free = Buffer::new(allocator);
        self.links.reserve_exact(self.joints.len())?;
        for joint in self.joints.iter().map(|&joint| usize::from(joint)) {
            let parent = forest.parent(joint);
            if let Some(parent) = parent {
                children[parent] -= 1;
                if children[parent] == 0 {
                    free.push(slots[parent])?;
                }
            }
            if free.is_empty() {
                free.push(self.slot_count as u16)?;
                self.slot_count += 1;
            }
            slots[joint] = free[free.len() - 1];
            if children[joint] > 0 {
                free.truncate(free.len() - 1);
            }
            self.links.push_reserved(Link {
                joint: joint as u16,
                seat: 8 * self.ranks[joint / 8] + joint as u16 % 8,
                parent: parent.map_or(-1, |parent| parent as i32),
                slots: [slots[joint], slots[parent.unwrap_or(joint)]],
                skinned: 0,
            });
        }
        Ok(())
    }

    fn order_skin(&mut self, allocator: Allocator) -> Result<(), Error> {
        let mut positions = Buffer::filled(allocator, self.joint_count, 0)?;
        for (position, &joint) in self.joints.iter().enumerate() {
            positions[usize::from(joint)] = position;
        }
        let link_of = |seat: u32| {
            let joints = self.skin[seat as usize / 8].joints?;
            Some(positions[usize::from(joints[seat as usize % 8])])
        };
        for (first, group) in (0..).step_by(8).zip(&*self.skin) {
            for seat in first..first + u32::from(group.count) {
                self.skin_order.push(seat)?;
                if let Some(link) = link_of(seat) {
                    self.links[link].skinned += 1;
                }
            }
        }
        (self.skin_order).sort_unstable_by_key(|&seat| (link_of(seat).unwrap_or(usize::MAX), seat));
        Ok(())
    }

    /// The joints of the whole skeleton.
    #[inline(always)]
    pub fn joint_count(&self) -> usize {
        self.joint_count
    }

    /// The joints that are evaluated, each after its parent.
    #[inline(always)]
    pub fn joints(&self) -> &[u16] {
        &self.joints
    }

    /// One for each of those.
    #[inline(always)]
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// How many slots the links name. A subset has no more than its skeleton.
    #[inline(always)]
    pub fn slot_count(&self) -> usize {
        self.slot_count
    }

    /// The groups that have an evaluated joint, in rising order.
    #[inline(always)]
    pub fn rosters(&self) -> &[Roster] {
        &self.rosters
    }

    /// Where each group of the whole skeleton is in a pose.
    #[inline(always)]
    pub fn ranks(&self) -> &[u16] {
        &self.ranks
    }

    /// The index of the roster that has a joint of the skeleton, if it is evaluated.
    #[inline(always)]
    pub fn roster_of(&self, joint: usize) -> Option<usize> {
        self.has(joint).then(|| self.ranks[joint / 8].into())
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

    /// Each skinning matrix, as 8 times its index in [`Self::skin`] plus its lane. Those that
    /// follow a joint come in the order of the links, and then those that stay put.
    #[inline(always)]
    pub fn skin_order(&self) -> &[u32] {
        &self.skin_order
    }
}
