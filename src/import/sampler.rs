//! From a take's curves to poses, on the skeleton that was asked for.

use super::clock::Clock;
use super::contents::Contents;
use super::cuts::{self, Track, Values};
use super::error::quoted;
use super::jumps::slack_at;
use super::mapping::{self, Mapping};
use super::take::{Frame, Player, Take, Time};
use super::{Animation, ImportError, Options, limits, pose, rest};
use crate::Stepped;
use std::collections::BTreeMap;

pub(super) struct Sampler<'a> {
    take: &'a Take,
    /// The result, before it has any samples but the rest pose.
    at_rest: Box<Animation>,
    player: Player<'a>,
    frame: Frame,
    mapping: Option<Box<Mapping<'a>>>,
    mapped: Frame,
    /// For the joints of the result.
    pub stepped: Vec<Stepped>,
    pub stepped_scalars: Vec<bool>,
    /// As [`super::take::Curves::is_straight`], on those joints.
    pub is_straight: bool,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(
        contents: &'a Contents,
        take: &'a Take,
        options: &Options,
    ) -> Result<Self, ImportError> {
        let rig = &contents.rig;
        let mut sampler = Self {
            take,
            at_rest: Box::new(rest::skeleton(contents, options)?),
            player: take.curves.player(rig, options.length_scale),
            frame: rig.rest_frame(options.length_scale)?,
            mapping: None,
            mapped: Frame::default(),
            stepped: vec![Stepped::NONE; rig.parents.len()],
            stepped_scalars: vec![false; rig.scalars.names.len()],
            is_straight: take.curves.is_straight(),
        };
        take.curves
            .mark_steps(&mut sampler.stepped, &mut sampler.stepped_scalars);
        match &options.skeleton {
            Some(skeleton) => sampler.map_onto(skeleton, contents, options)?,
            None if options.prunes() => sampler.prune(contents, options)?,
            None => {}
        }
        Ok(sampler)
    }

    #[inline(never)]
    fn prune(&mut self, contents: &'a Contents, options: &Options) -> Result<(), ImportError> {
        let pruned = mapping::prune((*self.at_rest).clone(), options)?;
        self.at_rest.warnings.clone_from(&pruned.warnings);
        self.map_onto(&pruned, contents, options)
    }

    #[inline(never)]
    fn map_onto(
        &mut self,
        skeleton: &Animation,
        contents: &'a Contents,
        options: &Options,
    ) -> Result<(), ImportError> {
        let mut first = self.frame.clone();
        (self.player)(Time::exactly(self.take.start), &mut first)?;
        let mapping = Mapping::new(contents, &self.at_rest, &first.pose, skeleton, options)?;
        (self.stepped, self.stepped_scalars) =
            mapping.stepped(&self.stepped, &self.stepped_scalars);
        self.is_straight &= mapping.only_copies();
        *self.at_rest = mapping.at_rest(options);
        self.mapping = Some(mapping);
        Ok(())
    }

    pub(super) fn at(&mut self, time: Time) -> Result<&Frame, ImportError> {
        (self.player)(time, &mut self.frame)?;
        let Some(mapping) = &self.mapping else {
            return Ok(&self.frame);
        };
        mapping.apply(&self.frame, &mut self.mapped)?;
        Ok(&self.mapped)
    }

    /// The tracks that jump after `sample`, and how often. `ends` are that sample and the next.
    /// Stepped tracks may be left out where they jump right at the next.
    pub(super) fn cuts_after(
        &mut self,
        clock: &Clock,
        sample: usize,
        ends: [Values; 2],
    ) -> Result<BTreeMap<Track, usize>, ImportError> {
        let jumps = clock.jumps_after(sample);
        let is_on_time =
            |&jump: &f64| clock.time((sample + 1) as f64).seconds() - jump <= slack_at(jump);
        if self.is_straight && jumps.iter().all(is_on_time) {
            return Ok(BTreeMap::new());
        }
        cuts::find(jumps, ends, |time| self.at(time).cloned())
    }

    /// It is boxed because import must fit a small stack, and passes this through many calls.
    pub(super) fn animation(&mut self, clock: &Clock) -> Result<Box<Animation>, ImportError> {
        let mut animation = self.at_rest.clone();
        (animation.name, animation.sample_rate) = (self.take.name.clone(), clock.rate);
        animation.starting_rate = clock.rate;
        animation.stepped = self.stepped.clone();
        animation.stepped_scalars = self.stepped_scalars.clone();

        let joint_count = animation.joint_count();
        animation.sample_count = clock.count;
        animation.poses = limits::with_room(clock.count * joint_count)?;
        animation.scalars = limits::with_room(clock.count * animation.scalar_names.len())?;
        for sample in 0..clock.count {
            let (pose, scalars) = self.at(clock.time(sample as f64))?.values();
            animation.poses.extend_from_slice(pose);
            animation.scalars.extend_from_slice(scalars);
        }
        pose::align_signs(&mut animation.poses, joint_count);

        self.add_cuts(clock, &mut animation)?;

        let warnings = self.take.warnings.iter().chain(&clock.warnings);
        animation.warnings.extend(warnings.cloned());
        if let Some(joint) = self.sheared() {
            animation.warnings.push(format!(
                "joint {} would need shear, or to undo a scale of zero, so its rotation and scale \
                 are only the nearest that a transform can hold",
                quoted(&animation.joint_names[joint])
            ));
        }
        Ok(animation)
    }

    fn add_cuts(&mut self, clock: &Clock, animation: &mut Animation) -> Result<(), ImportError> {
        let (joints, scalars) = (animation.joint_count(), animation.scalar_names.len());
        let (mut cuts, mut scalar_cuts) = (Vec::new(), Vec::new());
        for sample in 0..clock.count - 1 {
            let ends =
                [sample, sample + 1].map(|at| (animation.pose(at), animation.scalars_at(at)));
            for track in self.cuts_after(clock, sample, ends)?.into_keys() {
                if track.is_marked(&self.stepped, &self.stepped_scalars) {
                    continue;
                }
                match track {
                    Track::Scalar(_) => lengthen(&mut scalar_cuts, animation.scalars.len())?,
                    _ => lengthen(&mut cuts, animation.poses.len())?,
                }
                track.mark(
                    cuts.get_mut(sample * joints..).unwrap_or_default(),
                    scalar_cuts.get_mut(sample * scalars..).unwrap_or_default(),
                );
            }
        }
        (animation.cuts, animation.scalar_cuts) = (cuts, scalar_cuts);
        Ok(())
    }

    /// The first joint of the result whose true pose a transform could not hold, at any time so far.
    pub(super) fn sheared(&self) -> Option<usize> {
        match self.mapping {
            Some(_) => self.mapped.sheared,
            None => self.frame.sheared,
        }
    }
}

fn lengthen<T: Clone + Default>(flags: &mut Vec<T>, length: usize) -> Result<(), ImportError> {
    flags.try_reserve_exact(length - flags.len())?;
    flags.resize(length, T::default());
    Ok(())
}
