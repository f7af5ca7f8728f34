//! Running a character's layers.

use super::group::Group;
use super::layer::{Layer, LayerMode};
use super::layers::Layers;
use super::mix::{self, Input};
use super::outputs::Pose;
use super::scratch::{self, Room};
use super::skeleton::Skeleton;
use super::targets::{Character, Targets};
use super::{consensus, object_override, scalars};
use crate::Error;
use crate::clip::decode::{CallerLayout, is_worth_picking};
use crate::clip::pose::neutral;
use crate::clip::{Clip, ClipError};
use crate::memory::Output;
use crate::simd::dispatch;

impl Skeleton {
    /// The scratch memory that [`Self::evaluate`] needs, for any number of layers and characters.
    /// A subset needs as much as its skeleton.
    #[inline]
    pub fn scratch_bytes(&self) -> usize {
        scratch::bytes_for(self.joint_count()).max(scratch::bytes_for_scalars(self.scalar_count()))
    }

    /// Evaluates each character's layers into its outputs. This keeps no state and does not
    /// allocate. Every character is checked first, so a call that fails writes nothing.
    pub fn evaluate(
        &self,
        characters: &mut [Character],
        scratch: &mut [u8],
    ) -> Result<(), ClipError> {
        let (count, scratch) = (characters.len(), &mut Output::from(scratch));
        self.check_scratch(scratch)?;
        for (index, character) in characters.iter_mut().enumerate() {
            self.check(&{ character.layers }, character.targets())
                .map_err(|error| error.at_character(index, count))?;
        }
        (characters.iter_mut())
            .try_for_each(|one| self.write(&{ one.layers }, one.targets(), scratch))
    }

    /// Evaluates a character that [`Self::check`] accepted.
    #[inline]
    pub(crate) fn write<'a>(
        &self,
        layers: &impl Layers<'a>,
        mut targets: Targets,
        scratch: &mut Output<u8>,
    ) -> Result<(), ClipError> {
        let plan = &self.plan;
        if let Some(values) = &mut targets.scalars {
            scalars::mix(&self.scalars, layers, values, scratch)?;
        }
        if !targets.go_past_local() {
            let Some(local) = &mut targets.local else {
                return Ok(());
            };
            if let Some((layer, clip)) = self.plain_decode(layers) {
                let local = local
                    .part(0, plan.joint_count())
                    .ok_or(Error::BufferTooSmall)?;
                return scratch::decode(plan, clip, &layer, (plan.set(), plan.count()), local);
            }
        }
        let (groups, mut room) = scratch::split(plan, scratch);
        let scaled = self.mix_layers(layers, groups, &mut room)?;
        self.write_pose(
            &Pose {
                backend: self.backend,
                plan,
                groups,
                scaled,
            },
            room,
            targets,
        )
    }

    /// The only layer, if decoding its clip gives the local pose and touches no other joint.
    #[inline]
    fn plain_decode<'a>(&self, layers: &impl Layers<'a>) -> Option<(Layer<'a>, &'a Clip<'a>)> {
        let (count, joints) = (self.plan.count(), self.joint_count());
        if layers.count() != 1 || layers.blend_weight(0) <= 0.0 {
            return None;
        }
        let layer = layers.again(0);
        let direct = layer.mask.is_none() && (count == joints || is_worth_picking(count, joints));
        let clip = layer
            .clip()
            .filter(|clip| direct && clip.has_unit_rotations);
        clip.map(|clip| (layer, clip))
    }

    /// Fills `groups`, which start at zero. Returns whether they hold scales.
    #[inline]
    fn mix_layers<'a>(
        &self,
        layers: &impl Layers<'a>,
        groups: &mut [Group],
        room: &mut Room,
    ) -> Result<bool, ClipError> {
        let mut next = layers.next_blend(None);
        let may_rest = next.is_none_or(|index| layers.again(index).mask.is_some());
        let mut scaled = self.scaled && may_rest;
        for index in 0..layers.count() {
            let layer = layers.again(index);
            scaled |= layer.has_weight() && !layer.clip().is_some_and(|clip| clip.has_no_scale);
        }
        let (mut blended, mut alone) = (0, false);
        while let Some(index) = next {
            next = layers.next_blend(next);
            let layer = layers.again(index);
            alone = blended == 0 && next.is_none() && layer.mask.is_none();
            self.mix_layer(&layer, alone, scaled, groups, room)?;
            blended += 1;
        }
        if !alone {
            self.average(groups, scaled);
        }
        // Two rotations always agree on the shorter way round.
        if blended > 2 {
            self.settle_far_joints(layers, groups)?;
        }
        for index in 0..layers.count() {
            if let Some(layer) = layers.after_blend(index) {
                self.mix_layer(&layer, false, scaled, groups, room)?;
            }
        }
        Ok(scaled)
    }

    #[inline]
    fn settle_far_joints<'a>(
        &self,
        layers: &impl Layers<'a>,
        groups: &mut [Group],
    ) -> Result<(), ClipError> {
        for (group, joints) in groups.iter_mut().zip(self.plan.joints()) {
            while group.far_apart != 0 {
                let lane = group.far_apart.trailing_zeros() as usize;
                group.far_apart &= group.far_apart - 1;
                if let Some(rotation) = consensus::settle(layers, joints[lane].into())? {
                    group.set_rotation(lane, rotation);
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn average(&self, groups: &mut [Group], scaled: bool) {
        dispatch!(self.backend, |simd| mix::average(
            simd,
            groups,
            self.plan.rest(),
            scaled
        ));
    }

    #[inline(never)]
    fn mix_layer(
        &self,
        layer: &Layer,
        alone: bool,
        scaled: bool,
        groups: &mut [Group],
        room: &mut Room,
    ) -> Result<(), ClipError> {
        let (pose, rotations) = room.sample(self.backend, layer)?;
        let input = Input {
            pose,
            weight: layer.weight,
            mask: layer.mask,
            unit: layer.clip().is_some_and(|clip| clip.has_unit_rotations),
            scaled,
            scale: layer
                .clip()
                .filter(|clip| clip.has_no_scale)
                .map(|_| neutral(layer.additive()).scale[0]),
        };
        match (layer.additive(), layer.mode) {
            (Some(mode), _) => dispatch!(self.backend, |simd| mix::add(simd, groups, input, mode)),
            (_, LayerMode::Override | LayerMode::OverrideObject) => {
                let is_local = layer.mode == LayerMode::Override;
                if !is_local {
                    object_override::turn(&self.plan, groups, layer, (pose, rotations));
                }
                dispatch!(self.backend, |simd| mix::move_toward(
                    simd, groups, input, is_local
                ))
            }
            _ if alone => dispatch!(self.backend, |simd| mix::replace(simd, groups, input)),
            _ => dispatch!(self.backend, |simd| mix::accumulate(simd, groups, input)),
        }
        Ok(())
    }

    #[inline(never)]
    fn write_pose<'a>(
        &self,
        pose: &Pose<'a>,
        room: Room<'a>,
        targets: Targets<'a>,
    ) -> Result<(), ClipError> {
        if let Some(mut local) = targets.local {
            pose.write_local(&mut local);
        }
        if let Some((layout, bytes)) = targets.local_into {
            pose.write_fields(CallerLayout::new(&layout, self.joint_count(), bytes)?.0);
        }
        if let Some(mut object) = targets.object_transforms {
            pose.write_object_transforms(&mut object);
        }
        if targets.object_matrices.is_some() || targets.skinning.is_some() {
            let object =
                pose.write_object_matrices(targets.object_matrices.unwrap_or(room.into_matrices()));
            if let Some((layout, floats)) = targets.skinning {
                object.write_skinning(targets.world, layout, floats);
            }
        }
        Ok(())
    }
}
