//! Bringing one layer's pose into lanes: in place, and with rotations of unit length.

use super::decoder::Decoder;
use super::kept::{Claim, Kept, Progress};
use super::layer::Layer;
use super::root_motion::RootMotion;
use super::scratch::SamplingRoom;
use super::seating::Seating;
use crate::Error;
use crate::clip::Clip;
use crate::clip::decode::Request;
use crate::clip::lanes::group::{self, Group};
use crate::clip::lanes::group_set::GroupSet;
use crate::clip::lanes::transforms::Transforms;
use crate::clip::math::algebra::Quat;
use crate::memory::Filling;
use crate::simd::Backend;

/// The layers that it is given must have been checked, and their clips must stay where they are for
/// as long as it lives. A pose has a group for each roster, and scales at least where it is
/// `scaled`.
pub(super) struct Sampler<'a> {
    reader: Reader<'a>,
    /// The spare pose, and those that clips keep.
    poses: Filling<'a, Group>,
    kept: Kept,
    pub progress: Progress,
}

/// All but the room for the result.
struct Reader<'a> {
    seating: &'a Seating,
    backend: Backend,
    decoder: Decoder<'a>,
}

impl<'a> Sampler<'a> {
    #[inline]
    pub fn new(seating: &'a Seating, backend: Backend, room: SamplingRoom<'a>) -> Self {
        Self {
            reader: Reader {
                seating,
                backend,
                decoder: Decoder::new(seating, backend, room.decoded, room.wanted),
            },
            poses: room.poses,
            kept: Kept::new(seating.joint_count()),
            progress: Progress::default(),
        }
    }

    /// Gives a pose of the sampler's own.
    #[inline(always)]
    pub fn sample(&mut self, layer: &Layer, scaled: GroupSet) -> Result<&[Group], Error> {
        let claim = self.claim(layer);
        self.read(layer, scaled, claim)
    }

    #[inline(always)]
    pub fn sample_into(
        &mut self,
        layer: &Layer,
        scaled: GroupSet,
        pose: &mut [Group],
    ) -> Result<(), Error> {
        // An unpacked clip's constants are copied as quickly from the clip itself.
        let is_stored = layer.clip().is_some_and(|clip| clip.unpacked.is_none());
        let claim = if is_stored {
            self.claim(layer)
        } else {
            Claim::Spare
        };
        match claim {
            Claim::Spare => self.reader.read(layer, scaled, Claim::Spare, pose)?,
            claim => pose.copy_from_slice(self.read(layer, scaled, claim)?),
        }
        Ok(())
    }

    #[inline(always)]
    fn claim(&mut self, layer: &Layer) -> Claim {
        match layer.clip() {
            Some(clip) => {
                let root = layer.root_motion.map(RootMotion::joint);
                self.kept.claim(clip, root, &self.progress)
            }
            None => Claim::Spare,
        }
    }

    #[inline(always)]
    fn read(&mut self, layer: &Layer, scaled: GroupSet, claim: Claim) -> Result<&[Group], Error> {
        let (index, count) = (claim.pose(), self.reader.seating.rosters().len());
        let pose = &mut self.poses.first((index + 1) * count)[index * count..];
        self.reader.read(layer, scaled, claim, pose)?;
        Ok(pose)
    }
}

impl Reader<'_> {
    #[inline(never)]
    fn read(
        &mut self,
        layer: &Layer,
        scaled: GroupSet,
        claim: Claim,
        pose: &mut [Group],
    ) -> Result<(), Error> {
        match layer.clip() {
            Some(clip) => self.read_clip(clip, layer, (scaled, claim), pose)?,
            None => {
                let given = Transforms::new(layer.pose(), self.seating.rosters());
                given.gather(self.backend, pose, [GroupSet::ALL, GroupSet::ALL, scaled]);
            }
        }
        let loose = layer.clip().map_or(GroupSet::ALL, |clip| clip.unnormalized);
        if !loose.is_empty() {
            group::normalize_some(self.backend, self.seating.rosters(), pose, loose);
        }
        Ok(())
    }

    #[inline(always)]
    fn read_clip(
        &mut self,
        clip: &Clip,
        layer: &Layer,
        (scaled, claim): (GroupSet, Claim),
        pose: &mut [Group],
    ) -> Result<(), Error> {
        let (seating, backend, position) = (self.seating, self.backend, layer.position(clip));
        let root = (layer.root_motion).and_then(|it| Some((it, seating.roster_of(it.joint())?)));
        // Root motion and normalising change constants too.
        let moved = GroupSet::of(root.map(|(motion, _)| motion.joint()));
        let turned = moved | clip.unnormalized;
        if let Some(unpacked) = &clip.unpacked {
            let request = Request {
                first: 0,
                seats: seating.ranks(),
                rosters: seating.rosters(),
                stale: match claim {
                    Claim::Again(_) => turned,
                    _ => GroupSet::ALL,
                },
            };
            unpacked.read(backend, &position, &request, pose);
        } else {
            let [rotations, translations, scales] = clip.animated;
            let stale = match claim {
                Claim::Again(_) => [rotations | turned, translations | moved, scales],
                Claim::Spare => [GroupSet::ALL, GroupSet::ALL, scaled],
                Claim::First(_) => [GroupSet::ALL; 3],
            };
            (self.decoder.decode(clip, layer, position, claim)?).gather(backend, pose, stale);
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
