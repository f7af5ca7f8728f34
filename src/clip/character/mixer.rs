//! From a character's layers to its local pose, which stays in lanes.

use super::layer::{Layer, LayerMode};
use super::layers::Layers;
use super::sampler::Sampler;
use super::scratch::MixingRoom;
use super::seating::Seating;
use super::skeleton::Skeleton;
use super::{consensus, object_override};
use crate::Error;
use crate::clip::lanes::group::Group;
use crate::clip::lanes::group_set::GroupSet;
use crate::clip::mix::{self, Input, Shares};

pub(super) struct Mixer<'a> {
    pub skeleton: &'a Skeleton,
    pub sampler: Sampler<'a>,
    pub room: MixingRoom<'a>,
}

/// What one pass over a character's layers shows.
#[derive(Clone, Copy, Default)]
struct Survey {
    /// The blend layers that have weight, and whether any has a mask.
    blends: usize,
    is_masked: bool,
    scaled: GroupSet,
}

impl Mixer<'_> {
    /// Fills `pose` from checked layers. Returns where it holds scales.
    #[inline]
    pub fn mix<'a>(
        &mut self,
        layers: &impl Layers<'a>,
        pose: &mut [Group],
    ) -> Result<GroupSet, Error> {
        let survey = self.survey(layers);
        match survey.blends {
            0 => pose.copy_from_slice(self.skeleton.seating.rest()),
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
            survey.scaled |= layer.clip().map_or(GroupSet::ALL, |clip| clip.scaled);
            if layer.mode == LayerMode::Blend {
                survey.blends += 1;
                survey.is_masked |= layer.mask.is_some();
                may_rest &= layer.mask.is_some();
            }
        }
        if may_rest {
            survey.scaled |= self.skeleton.scaled;
        }
        survey
    }

    #[inline(always)]
    fn average<'a>(
        &mut self,
        layers: &impl Layers<'a>,
        survey: Survey,
        pose: &mut [Group],
    ) -> Result<(), Error> {
        let (seating, backend) = (&self.skeleton.seating, self.skeleton.backend);
        let mut blends = layers.blends();
        let mut shares = if survey.is_masked {
            pose.fill(Group::default());
            Shares::ByJoint(self.room.totals.afresh(pose.len()))
        } else {
            let first = layers.again(blends.next().expect("there is a blend layer"));
            self.sampler.sample_into(&first, survey.scaled, pose)?;
            if survey.blends == 1 {
                return Ok(());
            }
            Shares::Even {
                heaviest: first.weight,
                total: 1.0,
            }
        };
        let far_apart = self.room.far_apart.afresh(pose.len());
        for index in &mut blends {
            let layer = layers.again(index);
            let input = input(&mut self.sampler, seating, &layer, survey.scaled)?;
            mix::accumulate(backend, pose, &input, &mut shares, far_apart);
        }
        mix::finish_average(backend, pose, &shares, seating.rest());
        // Two rotations always agree on the shorter way round.
        if survey.blends > 2 && far_apart.iter().any(|&lanes| lanes != 0) {
            consensus::settle(layers, seating.rosters(), far_apart, pose)?;
        }
        Ok(())
    }

    /// An override or an additive layer.
    #[inline(always)]
    fn put_on_top(
        &mut self,
        layer: &Layer,
        scaled: GroupSet,
        pose: &mut [Group],
    ) -> Result<(), Error> {
        let (seating, backend) = (&self.skeleton.seating, self.skeleton.backend);
        let input = input(&mut self.sampler, seating, layer, scaled)?;
        match (layer.additive(), layer.mode) {
            (Some(mode), _) => mix::add(backend, pose, &input, mode),
            (_, LayerMode::OverrideObject) => {
                object_override::turn(seating, pose, layer, input.groups, &mut self.room.rotations);
                mix::move_toward(backend, pose, &input, false);
            }
            _ => mix::move_toward(backend, pose, &input, true),
        }
        Ok(())
    }
}

#[inline(always)]
fn input<'a>(
    sampler: &'a mut Sampler,
    seating: &'a Seating,
    layer: &Layer<'a>,
    scaled: GroupSet,
) -> Result<Input<'a>, Error> {
    Ok(Input {
        rosters: seating.rosters(),
        groups: sampler.sample(layer, scaled)?,
        weight: layer.weight,
        mask: layer.mask,
        scaled,
    })
}
