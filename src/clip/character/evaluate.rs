//! Checking a character, and running its layers.

use super::group::Group;
use super::layer::{Layer, LayerMode, Layers};
use super::mix::{self, Input};
use super::outputs::Pose;
use super::scalars;
use super::scratch::{self, Room};
use super::skeleton::Skeleton;
use super::targets::{Character, Targets};
use crate::Error;
use crate::clip::decode::{CallerLayout, is_worth_picking};
use crate::clip::error::require;
use crate::clip::pose::neutral;
use crate::clip::{Axis, Clip, ClipError};
use crate::memory::Output;
use crate::simd::dispatch;

/// What a character's clips have stated so far. They must agree even where the skeleton is silent.
#[derive(Default)]
struct Shared {
    up: Option<Axis>,
    scalar_names_hash: Option<u32>,
}

impl Shared {
    #[inline(always)]
    fn admit(&mut self, clip: &Clip, wants_scalars: bool) -> Result<(), ClipError> {
        let valid = |holds, detail| require(holds, Error::InvalidArgument, detail);
        valid(
            (clip.axes).is_none_or(|axes| *self.up.get_or_insert(axes.up()) == axes.up()),
            "the clip has another up axis than those before it; import all onto one skeleton",
        )?;
        // The tracks of format 1 match by position.
        let names = clip
            .scalar_names_hash
            .filter(|_| wants_scalars && clip.header().version > 1);
        valid(
            names.is_none_or(|hash| *self.scalar_names_hash.get_or_insert(hash) == hash),
            "the clip has other scalar tracks than those before it; import all onto one skeleton",
        )
    }
}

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

    #[inline]
    pub(crate) fn check_scratch(&self, scratch: &Output<u8>) -> Result<(), ClipError> {
        require(
            scratch.len() >= self.scratch_bytes(),
            Error::BufferTooSmall,
            "there is too little scratch memory",
        )
    }

    /// After this succeeds, [`Self::write`] cannot fail.
    #[inline]
    pub(crate) fn check<'a>(
        &self,
        layers: &impl Layers<'a>,
        targets: Targets,
    ) -> Result<(), ClipError> {
        let (joints, scalars) = (
            self.joint_count(),
            targets.scalars.as_ref().map(Output::len),
        );
        let mut shared = Shared::default();
        for index in 0..layers.count() {
            let checked = layers
                .layer(index)
                .and_then(|layer| self.check_layer(&layer, scalars, &mut shared));
            checked.map_err(|error| error.at_layer(index))?;
        }
        require(
            self.scalar_count() == 0 || scalars.is_none_or(|room| room == self.scalar_count()),
            Error::InvalidArgument,
            "the skeleton and the output have different numbers of scalar tracks",
        )?;
        require(
            targets.world.is_none_or(|world| world.is_finite()),
            Error::NotFinite,
            "the world matrix is NaN or infinite",
        )?;
        let fits = |holds, detail| require(holds, Error::BufferTooSmall, detail);
        fits(
            targets.local.is_none_or(|room| room.len() >= joints)
                && targets
                    .object_matrices
                    .is_none_or(|room| room.len() >= joints)
                && targets
                    .object_transforms
                    .is_none_or(|room| room.len() >= joints),
            "an output has no room for every joint",
        )?;
        fits(
            (targets.skinning).is_none_or(|(layout, room)| {
                room.len() >= layout.floats() * self.skin_joints().len()
            }),
            "the skinning output has no room for every matrix",
        )?;
        if let Some((layout, room)) = targets.local_into {
            CallerLayout::new(&layout, joints, room)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn check_layer(
        &self,
        layer: &Layer,
        scalars: Option<usize>,
        shared: &mut Shared,
    ) -> Result<(), ClipError> {
        let valid = |holds, detail| require(holds, Error::InvalidArgument, detail);
        valid(
            layer
                .mask
                .is_none_or(|mask| mask.len() == self.joint_count()),
            "the mask needs one weight for each joint",
        )?;
        match layer.clip() {
            Some(clip) => {
                self.check_clip(clip)?;
                let tracks = usize::from(clip.header().scalars);
                valid(
                    tracks == 0 || scalars.is_none_or(|scalars| scalars == tracks),
                    "the clip and the output have different numbers of scalar tracks",
                )?;
                shared.admit(clip, scalars.is_some())?;
            }
            None => valid(
                layer.pose().len() == self.joint_count(),
                "the layer needs a clip, or a pose with one transform for each joint",
            )?,
        }
        layer.check()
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
        if layers.count() != 1 || layers.blend_weight(0) == 0.0 {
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
            scaled |= layer.weight > 0.0 && !layer.clip().is_some_and(|clip| clip.has_no_scale);
        }
        let heaviest = next.map_or(1.0, |index| layers.blend_weight(index));
        let (mut first, mut alone) = (true, false);
        while let Some(index) = next {
            next = layers.next_blend(next);
            let mut layer = layers.again(index);
            // Only the ratios matter, and these cannot overflow a sum.
            layer.weight /= heaviest;
            alone = std::mem::take(&mut first) && next.is_none() && layer.mask.is_none();
            self.mix_layer(&layer, alone, scaled, groups, room)?;
        }
        if !alone {
            self.average(groups, scaled);
        }
        for index in 0..layers.count() {
            if layers.blend_weight(index) == 0.0
                && let layer = layers.again(index)
                && layer.weight > 0.0
            {
                self.mix_layer(&layer, false, scaled, groups, room)?;
            }
        }
        Ok(scaled)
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
        let input = Input {
            pose: room.sample(self.backend, layer)?,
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
            (_, LayerMode::Override) => {
                dispatch!(self.backend, |simd| mix::move_toward(simd, groups, input))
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
