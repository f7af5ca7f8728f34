//! From a character's layers to its local pose, which stays in lanes.

use super::decoder::Decoder;
use super::layer::{Layer, LayerMode};
use super::layers::Layers;
use super::scratch::MixingRoom;
use super::skeleton::Skeleton;
use super::{consensus, object_override};
use crate::clip::ClipError;
use crate::clip::group::Group;
use crate::clip::mix::{self, Input, Shares, Source, Tally, Transforms};
use crate::clip::modes::neutral;
use std::iter::repeat_n;

pub(super) struct Mixer<'a> {
    pub skeleton: &'a Skeleton,
    pub decoder: Decoder<'a>,
    pub room: MixingRoom<'a>,
}

/// What one pass over a character's layers shows.
#[derive(Clone, Copy, Default)]
struct Survey {
    /// The blend layers that have weight, and whether any has a mask.
    blends: usize,
    is_masked: bool,
    /// Whether any scale of the pose can be other than 1.
    scaled: bool,
}

impl Mixer<'_> {
    /// Fills `pose` from checked layers. Returns whether it holds scales.
    #[inline]
    pub fn mix<'a>(
        &mut self,
        layers: &impl Layers<'a>,
        pose: &mut [Group],
    ) -> Result<bool, ClipError> {
        let survey = self.survey(layers);
        match survey.blends {
            0 => pose.copy_from_slice(self.skeleton.plan.rest()),
            _ => self.average(layers, survey, pose)?,
        }
        for index in 0..layers.count() {
            if let Some(layer) = layers.after_blend(index) {
                self.put_on_top(&layer, survey.scaled, pose)?;
            }
        }
        Ok(survey.scaled)
    }

    #[inline(always)]
    fn survey<'a>(&self, layers: &impl Layers<'a>) -> Survey {
        let (mut survey, mut may_rest) = (Survey::default(), true);
        for index in 0..layers.count() {
            let layer = layers.again(index);
            if !layer.has_weight() {
                continue;
            }
            survey.scaled |= !layer.clip().is_some_and(|clip| clip.has_no_scale);
            if layer.mode == LayerMode::Blend {
                survey.blends += 1;
                survey.is_masked |= layer.mask.is_some();
                may_rest &= layer.mask.is_some();
            }
        }
        survey.scaled |= may_rest && self.skeleton.scaled;
        survey
    }

    #[inline(always)]
    fn average<'a>(
        &mut self,
        layers: &impl Layers<'a>,
        survey: Survey,
        pose: &mut [Group],
    ) -> Result<(), ClipError> {
        let (skeleton, backend) = (self.skeleton, self.skeleton.backend);
        let mut blends = layers.blends();
        let mut shares = if survey.is_masked {
            pose.fill(Group::default());
            Shares::ByJoint(
                self.room
                    .tallies
                    .fill(repeat_n(Tally::default(), pose.len())),
            )
        } else {
            let first = layers.again(blends.next().expect("there is a blend layer"));
            with_input(
                skeleton,
                &mut self.decoder,
                &first,
                survey.scaled,
                |input| mix::replace(backend, pose, input),
            )?;
            if survey.blends == 1 {
                return Ok(());
            }
            Shares::Even {
                heaviest: first.weight,
                total: 1.0,
            }
        };
        let far_apart = self.room.far_apart.fill(repeat_n(0, pose.len()));
        for index in blends {
            with_input(
                skeleton,
                &mut self.decoder,
                &layers.again(index),
                survey.scaled,
                |input| mix::accumulate(backend, pose, input, &mut shares, far_apart),
            )?;
        }
        mix::finish_average(backend, pose, &shares, skeleton.plan.rest());
        // Two rotations always agree on the shorter way round.
        if survey.blends > 2 && far_apart.iter().any(|&lanes| lanes != 0) {
            consensus::settle(layers, skeleton.plan.rosters(), far_apart, pose)?;
        }
        Ok(())
    }

    /// An override or an additive layer.
    #[inline(never)]
    fn put_on_top(
        &mut self,
        layer: &Layer,
        scaled: bool,
        pose: &mut [Group],
    ) -> Result<(), ClipError> {
        let (skeleton, backend, room) = (self.skeleton, self.skeleton.backend, &mut self.room);
        with_input(skeleton, &mut self.decoder, layer, scaled, |input| {
            match (layer.additive(), layer.mode) {
                (Some(mode), _) => mix::add(backend, pose, input, mode),
                (_, LayerMode::OverrideObject) => {
                    let aim = room.aim.fill(repeat_n(Group::default(), pose.len()));
                    mix::replace(backend, aim, input);
                    object_override::turn(&skeleton.plan, pose, layer, aim, &mut room.rotations);
                    mix::move_toward(backend, pose, input, false);
                }
                _ => mix::move_toward(backend, pose, input, true),
            }
        })
    }
}

/// Finds or decodes a layer's pose, and lends it to `join`.
#[inline(always)]
fn with_input(
    skeleton: &Skeleton,
    decoder: &mut Decoder,
    layer: &Layer,
    scaled: bool,
    join: impl FnOnce(&Input),
) -> Result<(), ClipError> {
    let (plan, clip) = (&skeleton.plan, layer.clip());
    let moment;
    let mut in_place = None;
    let source = match clip {
        Some(clip) => {
            let position = layer.position(clip)?;
            if let Some(motion) = layer.root_motion
                && let Some(roster) = plan.roster_of(motion.joint())
            {
                in_place = Some((motion.in_place(clip, position)?, roster));
            }
            moment = clip.moment(position);
            match &moment {
                Some(moment) => Source::Unpacked(moment, plan.rosters()),
                None => Source::Transforms(decoder.decode(clip, layer, position)?),
            }
        }
        None => Source::Transforms(Transforms::new(layer.pose(), plan.rosters())),
    };
    join(&Input {
        source,
        weight: layer.weight,
        mask: layer.mask,
        unit: clip.is_some_and(|clip| clip.has_unit_rotations),
        scaled,
        scale: (clip.filter(|clip| clip.has_no_scale)).map(|_| neutral(layer.additive()).scale[0]),
        in_place: in_place
            .as_ref()
            .map(|(in_place, roster)| (in_place, *roster)),
    });
    Ok(())
}
