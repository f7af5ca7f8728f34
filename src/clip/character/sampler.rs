//! Bringing one layer's pose into lanes: in place, and with rotations of unit length.

use super::decoder::Decoder;
use super::kept::{Claim, Kept, Progress};
use super::layer::Layer;
use super::plan::Plan;
use super::root_motion::RootMotion;
use super::scratch::SamplingRoom;
use crate::Error;
use crate::clip::Clip;
use crate::clip::algebra::Quat;
use crate::clip::decode::Request;
use crate::clip::group::{self, Group};
use crate::clip::scaled::Scaled;
use crate::clip::transforms::Transforms;
use crate::memory::Filling;
use crate::simd::Backend;

/// The layers that it is given must have been checked, and their clips must stay where they are for
/// as long as it lives. A pose has a group for each roster, and scales only where it is `scaled`.
pub(super) struct Sampler<'a> {
    reader: Reader<'a>,
    poses: Filling<'a, Group>,
    /// Which unpacked clips have those poses.
    kept: Kept,
}

/// All but the room for the result.
struct Reader<'a> {
    plan: &'a Plan,
    backend: Backend,
    decoder: Decoder<'a>,
    progress: Progress,
}

impl<'a> Sampler<'a> {
    #[inline]
    pub fn new(plan: &'a Plan, backend: Backend, room: SamplingRoom<'a>) -> Self {
        Self {
            reader: Reader {
                plan,
                backend,
                decoder: Decoder::new(plan, backend, room.decoded, room.wanted),
                progress: Progress::default(),
            },
            poses: room.poses,
            kept: Kept::default(),
        }
    }

    #[inline]
    pub fn start(&mut self, progress: Progress) {
        self.reader.progress = progress;
    }

    #[inline(always)]
    pub fn sample_into(
        &mut self,
        layer: &Layer,
        scaled: Scaled,
        pose: &mut [Group],
    ) -> Result<(), Error> {
        self.reader.read(layer, scaled, false, pose)
    }

    /// The same into a pose of the sampler's own.
    #[inline(always)]
    pub fn sample(&mut self, layer: &Layer, scaled: Scaled) -> Result<&[Group], Error> {
        let claim = match layer.clip() {
            // Normalising would change the constants each time.
            Some(clip) if clip.unpacked.is_some() && clip.has_unit_rotations => {
                let root = layer.root_motion.map(RootMotion::joint);
                self.kept.claim(clip, root, &self.reader.progress)
            }
            _ => Claim::Spare,
        };
        let (index, count) = (claim.pose(), self.reader.plan.rosters().len());
        let pose = &mut self.poses.first((index + 1) * count)[index * count..];
        (self.reader).read(layer, scaled, matches!(claim, Claim::Again(_)), pose)?;
        Ok(pose)
    }
}

impl Reader<'_> {
    /// If the pose `is_kept`, it is as the same unpacked clip left it, with the same root.
    #[inline(never)]
    fn read(
        &mut self,
        layer: &Layer,
        scaled: Scaled,
        is_kept: bool,
        pose: &mut [Group],
    ) -> Result<(), Error> {
        match layer.clip() {
            Some(clip) => self.read_clip(clip, layer, (scaled, is_kept), pose)?,
            None => Transforms::new(layer.pose(), self.plan.rosters()).gather(
                self.backend,
                pose,
                scaled,
            ),
        }
        if !layer.clip().is_some_and(|clip| clip.has_unit_rotations) {
            group::normalize(self.backend, pose);
        }
        Ok(())
    }

    #[inline(always)]
    fn read_clip(
        &mut self,
        clip: &Clip,
        layer: &Layer,
        (scaled, is_kept): (Scaled, bool),
        pose: &mut [Group],
    ) -> Result<(), Error> {
        let (plan, backend, position) = (self.plan, self.backend, layer.position(clip));
        let root = (layer.root_motion).and_then(|it| Some((it, plan.roster_of(it.joint())?)));
        if let Some(unpacked) = &clip.unpacked {
            let stale = match root {
                _ if !is_kept => 0..pose.len(),
                Some((_, roster)) => roster..roster + 1,
                None => 0..0,
            };
            let request = Request {
                first: 0,
                seats: plan.ranks(),
                rosters: plan.rosters(),
                stale,
            };
            unpacked.read(backend, &{ position }, &request, pose);
        } else {
            let decoded = self.decoder.decode(clip, layer, position, &self.progress)?;
            decoded.gather(backend, pose, scaled);
        }
        if let Some((motion, roster)) = root {
            let (group, lane) = (&mut pose[roster], motion.joint() % 8);
            let mut joint = group.transform(lane);
            motion.keep_in_place(clip, position, &mut joint)?;
            group.set_rotation(lane, Quat(joint.rotation));
            group.set_translation(lane, joint.translation);
        }
        Ok(())
    }
}
