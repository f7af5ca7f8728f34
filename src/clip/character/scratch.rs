//! The caller's scratch memory, divided among the stages of an evaluation.

use super::kept::kept_poses;
use crate::Transform;
use crate::clip::lanes::eight::MatrixRows;
use crate::clip::lanes::group::Group;
use crate::clip::math::matrix::Matrix;
use crate::clip::mix::Totals;
use crate::memory::{Filling, Output};
use std::{marker::PhantomData, ptr::NonNull};

/// The characters that share the lanes.
pub(super) const CROWD: usize = 8;
/// Every part starts on a cache line.
const ALIGNMENT: usize = 64;

/// What an override in object space keeps for each joint.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct InObjectSpace {
    /// Its rotation before the layer, the layer's, and that after it.
    pub base: [f32; 4],
    pub wanted: [f32; 4],
    pub result: [f32; 4],
    pub weight: f32,
    /// 1 if the weight falls at it or above it, and otherwise 0.
    pub is_carried: u32,
}

/// What decides the size of a skeleton's scratch memory. A subset has its skeleton's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Needs {
    joints: usize,
    slots: usize,
    scalars: usize,
    bytes: usize,
}

pub(super) struct Scratch<'a> {
    pub scalars: ScalarRoom<'a>,
    pub sampling: SamplingRoom<'a>,
    pub mixing: MixingRoom<'a>,
    /// [`CROWD`] local poses.
    pub poses: Filling<'a, Group>,
    pub objects: ObjectRoom<'a>,
}

/// These have an entry for each scalar track.
pub(super) struct ScalarRoom<'a> {
    pub totals: Output<'a, f64>,
    pub weights: Output<'a, [f32; 2]>,
}

pub(super) struct SamplingRoom<'a> {
    /// For stored clips: a spare pose and [`kept_poses`] more, each with every joint.
    pub decoded: Output<'a, Transform>,
    /// A bit for each joint.
    pub wanted: Output<'a, u64>,
    /// As many poses in lanes.
    pub poses: Filling<'a, Group>,
}

/// These have an entry for each group, and the last for each joint.
pub(super) struct MixingRoom<'a> {
    pub totals: Output<'a, Totals>,
    pub far_apart: Output<'a, u8>,
    pub rotations: Output<'a, InObjectSpace>,
}

pub(super) struct ObjectRoom<'a> {
    /// For a character alone, the local matrices of each group. For a crowd, the slots.
    pub rows: Output<'a, MatrixRows>,
    /// One for each joint.
    pub matrices: Output<'a, Matrix>,
}

impl Needs {
    pub fn new(joints: usize, slots: usize, scalars: usize) -> Self {
        let (mut needs, mut divider) = (
            Self {
                joints,
                slots,
                scalars,
                bytes: 0,
            },
            Divider::new(None),
        );
        needs.divide(&mut divider);
        needs.bytes = divider.used + ALIGNMENT;
        needs
    }

    /// The bytes, at any address.
    #[inline]
    pub fn bytes(self) -> usize {
        self.bytes
    }

    /// Panics if the bytes are too few.
    #[inline]
    pub fn split<'a>(self, bytes: &'a mut Output<u8>) -> Scratch<'a> {
        let skipped = bytes.as_mut_ptr().addr().wrapping_neg() % ALIGNMENT;
        let room = bytes.part(skipped, bytes.len() - skipped);
        self.divide(&mut Divider::new(Some(room.expect("there are more bytes"))))
    }

    #[inline(always)]
    fn divide<'a>(self, divider: &mut Divider<'a>) -> Scratch<'a> {
        let (joints, groups) = (self.joints, self.joints.div_ceil(8));
        let poses = kept_poses(joints) + 1;
        Scratch {
            scalars: ScalarRoom {
                totals: divider.take(self.scalars),
                weights: divider.take(self.scalars),
            },
            sampling: SamplingRoom {
                decoded: divider.take(poses * joints),
                wanted: divider.take(joints.div_ceil(64)),
                poses: Filling::new(divider.take(poses * groups)),
            },
            mixing: MixingRoom {
                totals: divider.take(groups),
                far_apart: divider.take(groups),
                rotations: divider.take(joints),
            },
            poses: Filling::new(divider.take(CROWD * groups)),
            objects: ObjectRoom {
                rows: divider.take(groups.max(self.slots)),
                matrices: divider.take(joints),
            },
        }
    }
}

/// Hands out one part after another. With no bytes, it only counts, and every part is empty.
struct Divider<'a> {
    /// Where the bytes start, which is aligned, and how many there are.
    bytes: Option<(NonNull<u8>, usize)>,
    used: usize,
    borrow: PhantomData<Output<'a, u8>>,
}

impl<'a> Divider<'a> {
    #[inline(always)]
    fn new(room: Option<Output<'a, u8>>) -> Self {
        Self {
            bytes: room.map(|mut room| (room.start(), room.len())),
            used: 0,
            borrow: PhantomData,
        }
    }

    #[inline(always)]
    fn take<T: Copy>(&mut self, count: usize) -> Output<'a, T> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        let offset = self.used;
        self.used += (count * size_of::<T>()).next_multiple_of(ALIGNMENT);
        let Some((start, len)) = self.bytes else {
            return Output::from(&mut [][..]);
        };
        assert!(self.used <= len);
        // SAFETY: the part is aligned, lies inside the borrowed bytes, and is handed out once. Any
        // value leaves valid bytes behind, since none of these types has padding.
        unsafe { Output::from_raw_parts(start.add(offset).cast(), count) }
    }
}
