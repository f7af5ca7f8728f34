//! Decoding the layers' stored clips into scratch memory.
//!
//! A crowd plays the same few clips, and most of a clip's tracks are constant. So during one call
//! each of a few clips keeps its own pose, and only its animated tracks are decoded again.

use super::layer::{Layer, LayerMode};
use super::plan::Plan;
use super::scratch::{CROWD, KEPT_CLIPS};
use crate::clip::Clip;
use crate::clip::decode::{Position, Tracking, is_worth_picking};
use crate::clip::mix::Transforms;
use crate::memory::Output;
use crate::simd::{Backend, Simd, dispatch};
use crate::{Error, Transform};

pub(super) struct Decoder<'a> {
    plan: &'a Plan,
    backend: Backend,
    poses: Output<'a, Transform>,
    wanted: Output<'a, u64>,
    /// The address of the clip that was decoded into each pose but the spare one, or 0. Every joint
    /// of the plan is initialised in such a pose, and has that clip's constants.
    kept: [usize; KEPT_CLIPS],
    /// For each of those, the character from which on another clip may have the pose.
    free_from: [usize; KEPT_CLIPS],
    character: usize,
    /// Whether any character follows this one.
    expects_more: bool,
}

impl<'a> Decoder<'a> {
    /// The clips that it is given must stay where they are for as long as it lives.
    #[inline]
    pub fn new(
        plan: &'a Plan,
        backend: Backend,
        poses: Output<'a, Transform>,
        wanted: Output<'a, u64>,
    ) -> Self {
        Self {
            plan,
            backend,
            poses,
            wanted,
            kept: [0; KEPT_CLIPS],
            free_from: [0; KEPT_CLIPS],
            character: 0,
            expects_more: false,
        }
    }

    #[inline]
    pub fn start_character(&mut self, character: usize, count: usize) {
        (self.character, self.expects_more) = (character, character + 1 < count);
    }

    /// The pose of a checked layer. Joints that its mask leaves out have any values, unless it is an
    /// override in object space.
    #[inline(never)]
    pub fn decode(
        &mut self,
        clip: &Clip,
        layer: &Layer,
        position: Position,
    ) -> Result<Transforms<'_>, Error> {
        let (plan, joints) = (self.plan, self.plan.joint_count());
        assert_eq!(usize::from(clip.header().joints), joints);
        let (slot, which) = self.choose_pose(clip);
        let mut pose = (self.poses.part(slot * joints, joints)).expect("the pose fits");
        let start = pose.as_mut_ptr();
        let (wanted, count) = match layer.mask {
            Some(mask) if layer.mode != LayerMode::OverrideObject => {
                let words = self.wanted.fill(plan.set().iter().copied());
                let count = dispatch!(self.backend, |simd| keep_weighted(simd, words, mask));
                (&*words, count)
            }
            _ => (plan.set(), plan.joints().len()),
        };
        if is_worth_picking(count, joints) {
            let (written, constant) = match which {
                Tracking::Animated => (&[][..], &[][..]),
                Tracking::All if slot < KEPT_CLIPS => (plan.set(), plan.set()),
                Tracking::All => (plan.set(), wanted),
            };
            clip.decode_some(position, [written, constant, wanted], pose)?;
        } else {
            clip.decode_tracks(position, which, pose)?;
        }
        if let Some(kept) = self.kept.get_mut(slot) {
            (*kept, self.free_from[slot]) = (address(clip), self.character + CROWD);
        }
        // SAFETY: every joint of the plan was written, now or when the clip took this pose, and
        // `self` stays borrowed.
        Ok(unsafe { Transforms::from_raw_parts(start, plan.rosters()) })
    }

    /// A clip keeps its pose while it is in use, so that too many clips cannot drive each other out.
    #[inline(always)]
    fn choose_pose(&self, clip: &Clip) -> (usize, Tracking) {
        if let Some(slot) = self.kept.iter().position(|&kept| kept == address(clip)) {
            return (slot, Tracking::Animated);
        }
        let is_free = |&from: &usize| self.expects_more && from <= self.character;
        (
            self.free_from
                .iter()
                .position(is_free)
                .unwrap_or(KEPT_CLIPS),
            Tracking::All,
        )
    }
}

#[inline(always)]
fn address(clip: &Clip) -> usize {
    std::ptr::from_ref(clip).addr()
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
