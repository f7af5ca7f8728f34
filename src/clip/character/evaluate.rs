//! The stages of an evaluation.

use super::check::Checker;
use super::crowd::Crowd;
use super::kept::Progress;
use super::layer::Layer;
use super::layers::Layers;
use super::mixer::Mixer;
use super::outputs::Pose;
use super::sampler::Sampler;
use super::scalars;
use super::skeleton::Skeleton;
use super::targets::{Character, Targets};
use crate::clip::decode::is_worth_picking;
use crate::clip::{Clip, ClipError};
use crate::memory::Output;
use crate::{Error, Transform};

impl Skeleton {
    /// The scratch memory that [`Self::evaluate`] needs, for any number of layers and characters.
    /// A subset needs as much as its skeleton.
    #[inline]
    pub fn scratch_bytes(&self) -> usize {
        self.needs.bytes()
    }

    /// Evaluates each character's layers into its outputs. This keeps no state and does not
    /// allocate. Every character is checked first, so a call that fails writes nothing.
    ///
    /// Several characters in one call take less time than each alone, and get the same bits.
    pub fn evaluate(
        &self,
        characters: &mut [Character],
        scratch: &mut [u8],
    ) -> Result<(), ClipError> {
        let (count, scratch) = (characters.len(), &mut Output::from(scratch));
        let mut checker = Checker::new(self, scratch)?;
        for (index, character) in characters.iter_mut().enumerate() {
            (checker.check(character.layers, character.targets()))
                .map_err(|error| error.at_character(index, count))?;
        }
        let characters = characters.iter_mut();
        self.write(characters.map(|one| (one.layers, one.targets())), scratch)
    }

    /// Evaluates characters that a [`Checker`] accepted.
    #[inline]
    pub(crate) fn write<'a, 'b, L: Layers<'a>>(
        &self,
        characters: impl ExactSizeIterator<Item = (L, Targets<'b>)>,
        scratch: &mut Output<u8>,
    ) -> Result<(), ClipError> {
        let (seating, backend, count) = (&self.seating, self.backend, characters.len());
        let mut scratch = self.needs.split(scratch);
        let mut mixer = Mixer {
            skeleton: self,
            sampler: Sampler::new(seating, backend, scratch.sampling),
            room: scratch.mixing,
        };
        let mut crowd = Crowd::new(seating, backend, scratch.poses, scratch.objects);
        for (index, (layers, mut targets)) in characters.enumerate() {
            if let Some(values) = &mut targets.scalars {
                scalars::mix(&self.scalars, &layers, values, &mut scratch.scalars);
            }
            if !targets.go_past_local() && self.finish_early(&layers, targets.local.as_mut())? {
                continue;
            }
            let groups = crowd.next_pose();
            mixer.sampler.progress = Progress {
                character: index,
                characters: count,
            };
            let scaled = mixer.mix(&layers, groups)?;
            let pose = Pose {
                backend,
                seating,
                groups,
                scaled,
            };
            pose.write_locals(targets.local, targets.local_into)?;
            crowd.join(scaled, targets.objects);
        }
        crowd.finish();
        Ok(())
    }

    /// Serves a character that wants no pose, or just the local pose of one clip. Returns whether
    /// this one is such.
    #[inline]
    fn finish_early<'a>(
        &self,
        layers: &impl Layers<'a>,
        local: Option<&mut Output<Transform>>,
    ) -> Result<bool, ClipError> {
        let Some(local) = local else {
            return Ok(true);
        };
        if layers.count() != 1 || layers.blend_weight(0) <= 0.0 {
            return Ok(false);
        }
        let layer = layers.again(0);
        match layer.clip() {
            Some(clip) if layer.mask.is_none() && clip.unnormalized.is_empty() => {
                self.decode_plainly(clip, &layer, local)
            }
            _ => Ok(false),
        }
    }

    /// Decodes straight into `local`, unless that would write a joint that is not evaluated.
    #[inline(never)]
    fn decode_plainly(
        &self,
        clip: &Clip,
        layer: &Layer,
        local: &mut Output<Transform>,
    ) -> Result<bool, ClipError> {
        let (seating, position) = (&self.seating, layer.position(clip));
        let (count, joints) = (seating.joints().len(), seating.joint_count());
        let room = local.part(0, joints).ok_or(Error::BufferTooSmall)?;
        if count == joints {
            clip.decode_position(position, room)?;
        } else if is_worth_picking(count, joints) && clip.unpacked.is_none() {
            clip.decode_some(position, [seating.set(); 3], room)?;
        } else {
            return Ok(false);
        }
        if let Some(motion) = layer
            .root_motion
            .filter(|motion| seating.has(motion.joint()))
        {
            // SAFETY: a joint of the seating is inside the pose, and was just written.
            let transform = unsafe { &mut *local.as_mut_ptr().add(motion.joint()) };
            motion.keep_in_place(clip, position, transform)?;
        }
        Ok(true)
    }
}
