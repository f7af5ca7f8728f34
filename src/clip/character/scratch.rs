//! The caller's scratch memory, and a layer's pose in it.

use super::group::Group;
use super::layer::{Layer, LayerMode};
use super::plan::Plan;
use crate::Transform;
use crate::clip::decode::is_worth_picking;
use crate::clip::eight::Eight;
use crate::clip::matrix::Matrix;
use crate::clip::{Clip, ClipError};
use crate::memory::Output;
use crate::simd::{Backend, Simd, dispatch};
use std::ptr::NonNull;

/// What an override in object space keeps for each joint.
pub(super) type Rotations = [[f32; 4]; 3];

/// The size of each part, in order. Each is a multiple of the alignment of those after it.
#[inline]
fn sizes(joints: usize) -> [usize; 4] {
    [
        joints.div_ceil(8) * size_of::<Group>(),
        joints.div_ceil(64) * size_of::<u64>(),
        joints * size_of::<Matrix>(),
        joints * size_of::<Rotations>(),
    ]
}

/// The bytes that a skeleton needs, at any address.
#[inline]
pub(super) fn bytes_for(joints: usize) -> usize {
    sizes(joints).iter().sum::<usize>() + align_of::<Group>()
}

/// The same for its scalar tracks, which are mixed first and so can use the same bytes.
#[inline]
pub(super) fn bytes_for_scalars(tracks: usize) -> usize {
    tracks * size_of::<(f64, [f32; 2])>() + align_of::<f64>()
}

/// A total and two weights for each scalar track, all zeros. Panics if the bytes are too few.
pub(super) fn for_scalars<'a>(
    tracks: usize,
    bytes: &'a mut Output<u8>,
) -> (&'a mut [f64], &'a mut [[f32; 2]]) {
    assert!(bytes.len() >= bytes_for_scalars(tracks));
    let start = bytes.as_mut_ptr();
    // SAFETY: both arrays have items of eight bytes, for which zeros are valid. They are aligned
    // and apart, and lie inside the bytes, which stay borrowed.
    unsafe {
        let totals = start
            .add(start.addr().wrapping_neg() % align_of::<f64>())
            .cast::<f64>();
        totals.write_bytes(0, 2 * tracks);
        (
            std::slice::from_raw_parts_mut(totals, tracks),
            std::slice::from_raw_parts_mut(totals.add(tracks).cast(), tracks),
        )
    }
}

/// Splits `bytes` into a pose in lanes, which is all zeros, and the rest. Panics if they are too few.
#[inline]
pub(super) fn split<'a>(plan: &'a Plan, bytes: &'a mut Output<u8>) -> (&'a mut [Group], Room<'a>) {
    assert!(bytes.len() >= bytes_for(plan.joint_count()));
    let ([groups, words, matrices, _], start) = (sizes(plan.joint_count()), bytes.as_mut_ptr());
    // SAFETY: the parts are aligned and apart, and lie inside the bytes, which stay borrowed.
    // Zeros are a valid `Group`.
    unsafe {
        let start =
            NonNull::new_unchecked(start).add(start.addr().wrapping_neg() % align_of::<Group>());
        let room = Room {
            plan,
            wanted: Output::from_raw_parts(start.add(groups).cast(), plan.set().len()),
            joints: Output::from_raw_parts(start.add(groups + words).cast(), plan.joint_count()),
            rotations: Output::from_raw_parts(
                start.add(groups + words + matrices).cast(),
                plan.joint_count(),
            ),
        };
        let (groups, count) = (start.cast::<Group>().as_ptr(), plan.joints().len());
        groups.write_bytes(0, count);
        (std::slice::from_raw_parts_mut(groups, count), room)
    }
}

/// Holds one layer's pose after another, and then the object-space matrices.
pub(super) struct Room<'a> {
    plan: &'a Plan,
    wanted: Output<'a, u64>,
    joints: Output<'a, Matrix>,
    rotations: Output<'a, Rotations>,
}

impl<'a> Room<'a> {
    #[inline]
    pub fn into_matrices(self) -> Output<'a, Matrix> {
        self.joints
    }

    /// The pose of a checked layer, and room for an override in object space. In the other modes,
    /// joints that its mask leaves out have any values.
    #[inline]
    pub fn sample<'b>(
        &'b mut self,
        backend: Backend,
        layer: &Layer<'b>,
    ) -> Result<(Sampled<'b>, &'b mut Output<'a, Rotations>), ClipError> {
        let plan = self.plan;
        let Some(clip) = layer.clip() else {
            assert_eq!(layer.pose().len(), plan.joint_count());
            return Ok((
                Sampled::new(plan, layer.pose().as_ptr()),
                &mut self.rotations,
            ));
        };
        let start = self.joints.as_mut_ptr().cast::<Transform>();
        // SAFETY: a transform is smaller than a matrix and as aligned, and `self` stays borrowed.
        let pose =
            unsafe { Output::from_raw_parts(NonNull::new_unchecked(start), plan.joint_count()) };
        let wanted = match layer
            .mask
            .filter(|_| layer.mode != LayerMode::OverrideObject)
        {
            None => (plan.set(), plan.count()),
            Some(mask) => {
                let words = self.wanted.fill(plan.set().iter().copied());
                let count = dispatch!(backend, |simd| keep_weighted(simd, words, mask));
                (&*words, count)
            }
        };
        decode(plan, clip, layer, wanted, pose)?;
        Ok((Sampled::new(plan, start), &mut self.rotations))
    }
}

/// Clears the bit of each joint with no weight, and counts those that are left.
#[inline(always)]
fn keep_weighted<S: Simd>(simd: S, words: &mut [u64], mask: &[f32]) -> usize {
    let mut count = 0;
    for (word, mask) in words.iter_mut().zip(mask.chunks(64)) {
        let (groups, rest) = mask.as_chunks::<8>();
        let mut weighted = 0;
        for &weight in rest.iter().rev() {
            weighted = weighted << 1 | u64::from(weight > 0.0);
        }
        for group in groups.iter().rev() {
            weighted = weighted << 8 | u64::from(simd.splat(0.0).lt(simd.load(group)).bits());
        }
        *word &= weighted;
        count += word.count_ones() as usize;
    }
    count
}

/// Writes every joint of the plan, and others too if [`is_worth_picking`] says no. Those that are
/// `wanted`, a set and its size, get the layer's values.
#[inline]
pub(super) fn decode(
    plan: &Plan,
    clip: &Clip,
    layer: &Layer,
    (wanted, count): (&[u64], usize),
    mut pose: Output<Transform>,
) -> Result<(), ClipError> {
    assert_eq!(usize::from(clip.header().joints), plan.joint_count());
    let position = layer.position(clip)?;
    assert!(position.first.max(position.second) < (clip.header().samples as usize).max(1));
    let room = pose.part(0, plan.joint_count()).expect("the pose fits");
    match is_worth_picking(count, plan.joint_count()) {
        true => clip.decode_some(position, [plan.set(), wanted], room)?,
        false => clip.decode_position(position, room)?,
    }
    if let Some(motion) = layer.root_motion
        && plan.has(motion.joint())
    {
        // SAFETY: a joint of the plan is inside the pose, and was just written.
        let transform = unsafe { &mut *pose.as_mut_ptr().add(motion.joint()) };
        motion.keep_in_place(clip, position, transform)?;
    }
    Ok(())
}

/// A pose in which every joint of the plan is initialised.
#[derive(Clone, Copy)]
pub(super) struct Sampled<'a> {
    joints: &'a [[u16; 8]],
    offsets: &'a [[u32; 8]],
    groups_in_order: usize,
    start: *const Transform,
}

impl<'a> Sampled<'a> {
    #[inline(always)]
    fn new(plan: &'a Plan, start: *const Transform) -> Self {
        Self {
            joints: plan.joints(),
            offsets: plan.offsets(),
            groups_in_order: plan.groups_in_order(),
            start,
        }
    }

    /// The joints of each of the plan's groups.
    #[inline(always)]
    pub fn joints(&self) -> &'a [[u16; 8]] {
        self.joints
    }

    /// As [`Plan::groups_in_order`].
    #[inline(always)]
    pub fn groups_in_order(&self) -> usize {
        self.groups_in_order
    }

    /// The transform in one lane of one of the plan's groups.
    #[inline(always)]
    pub fn transform(&self, index: usize, lane: usize) -> &'a Transform {
        // SAFETY: this is a joint of the plan, and the pose is borrowed for `'a`.
        unsafe { &*self.start.byte_add(self.offsets[index][lane] as usize) }
    }

    /// The transforms of one of the plan's groups.
    #[inline(always)]
    pub fn group(&self, index: usize) -> Eight<'a> {
        Eight::new(|lane| self.transform(index, lane))
    }
}
