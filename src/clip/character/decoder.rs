//! Decoding the layers' stored clips into scratch memory.

use super::kept::{Claim, KEPT_POSES};
use super::layer::{Layer, LayerMode};
use super::seating::Seating;
use crate::clip::Clip;
use crate::clip::decode::{Position, Tracking, is_worth_picking};
use crate::clip::lanes::transforms::Transforms;
use crate::memory::Output;
use crate::simd::{Backend, Simd, dispatch};
use crate::{Error, Transform};

pub(super) struct Decoder<'a> {
    seating: &'a Seating,
    backend: Backend,
    poses: Output<'a, Transform>,
    wanted: Output<'a, u64>,
    /// Whether every joint of the seating is initialised in each pose.
    is_written: [bool; KEPT_POSES + 1],
}

impl<'a> Decoder<'a> {
    #[inline]
    pub fn new(
        seating: &'a Seating,
        backend: Backend,
        poses: Output<'a, Transform>,
        wanted: Output<'a, u64>,
    ) -> Self {
        Self {
            seating,
            backend,
            poses,
            wanted,
            is_written: Default::default(),
        }
    }

    /// The pose of a checked layer. Joints that its mask leaves out have any values, unless it is
    /// an override in object space.
    #[inline(always)]
    pub fn decode(
        &mut self,
        clip: &Clip,
        layer: &Layer,
        position: Position,
        claim: Claim,
    ) -> Result<Transforms<'_>, Error> {
        let (seating, joints) = (self.seating, self.seating.joint_count());
        assert_eq!(usize::from(clip.header().joints), joints);
        assert!(self.is_written[claim.pose()] || !matches!(claim, Claim::Again(_)));
        let mut pose = (self.poses.part(claim.pose() * joints, joints)).expect("the pose fits");
        let start = pose.as_mut_ptr();
        let (wanted, count) = match layer.mask {
            Some(mask) if layer.mode != LayerMode::OverrideObject => {
                let words = self.wanted.fill(seating.set().iter().copied());
                let count = dispatch!(self.backend, |simd| keep_weighted(simd, words, mask));
                (&*words, count)
            }
            _ => (seating.set(), seating.joints().len()),
        };
        if is_worth_picking(count, joints) {
            let (written, constant) = match claim {
                Claim::Again(_) => (&[][..], &[][..]),
                Claim::First(_) => (seating.set(), seating.set()),
                Claim::Spare => (seating.set(), wanted),
            };
            clip.decode_some(position, [written, constant, wanted], pose)?;
        } else {
            let which = match claim {
                Claim::Again(_) => Tracking::Animated,
                _ => Tracking::All,
            };
            clip.decode_tracks(position, which, pose)?;
        }
        self.is_written[claim.pose()] = true;
        // SAFETY: every joint of the seating was written, now or before, and `self` stays borrowed.
        Ok(unsafe { Transforms::from_raw_parts(start, seating.rosters()) })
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
