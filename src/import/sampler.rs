//! From a take's curves to poses, on the skeleton that was asked for.

use super::clock::Clock;
use super::cuts::{self, Track, Values};
use super::error::quoted;
use super::jumps::slack_at;
use super::mapping::Mapping;
use super::take::{Contents, Frame, Player, Rig, Take, Time};
use super::{Animation, ImportError, Options, Skin, limits, matrix, pose, unit};
use crate::Stepped;
use std::collections::BTreeMap;

pub(super) struct Sampler<'a> {
    contents: &'a Contents,
    take: &'a Take,
    options: &'a Options,
    player: Player<'a>,
    frame: Frame,
    mapping: Option<Mapping<'a>>,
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
        options: &'a Options,
    ) -> Result<Self, ImportError> {
        let rig = &contents.rig;
        let skeleton = options.skeleton.as_deref();
        let mapping =
            skeleton.map(|skeleton| Mapping::new(rig, skeleton, stated_unit(rig, options)));
        let mapping = mapping.transpose()?;
        let mut stepped = vec![Stepped::NONE; rig.parents.len()];
        let mut stepped_scalars = vec![false; rig.scalar_names.len()];
        take.curves.mark_steps(&mut stepped, &mut stepped_scalars);
        Ok(Self {
            contents,
            take,
            options,
            player: take.curves.player(rig, options.length_scale),
            frame: rig.rest_frame(options.length_scale)?,
            mapped: Frame::default(),
            stepped: mapping
                .as_ref()
                .map(|it| it.stepped(&stepped))
                .unwrap_or(stepped),
            stepped_scalars,
            is_straight: take.curves.is_straight()
                && mapping.as_ref().is_none_or(Mapping::only_copies),
            mapping,
        })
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

    pub(super) fn animation(&mut self, clock: &Clock) -> Result<Animation, ImportError> {
        let mut animation = at_rest(self.contents, self.options)?;
        (animation.name, animation.sample_rate) = (self.take.name.clone(), clock.rate);
        animation.starting_rate = clock.rate;
        animation.stepped = self.stepped.clone();
        animation.stepped_scalars = self.stepped_scalars.clone();
        if let Some(mapping) = &self.mapping {
            animation.joint_names = mapping.skeleton.joint_names.clone();
            animation.parents = mapping.skeleton.parents.clone();
            animation.rest_pose = mapping.rest_pose.clone();
            animation.skins = mapping.skins.clone();
            animation.mesh_boxes = mapping.mesh_boxes(&animation.mesh_boxes);
            animation.warnings.extend(mapping.warnings());
        }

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

fn stated_unit(rig: &Rig, options: &Options) -> Option<f64> {
    rig.meters_per_unit.map(|unit| unit / options.length_scale)
}

/// How far across the skeleton is at the start, in the file's unit. Positions may come from
/// channels, so this is not taken from the rest pose where there is a take.
pub(super) fn size(contents: &Contents) -> f64 {
    let rig = &contents.rig;
    let Ok(mut frame) = rig.rest_frame(1.0) else {
        return 0.0;
    };
    if let Some(take) = contents.takes.first() {
        // A fault in the take is reported when it is sampled.
        let _ = take.curves.player(rig, 1.0)(Time::exactly(take.start), &mut frame);
    }
    unit::size(&frame.pose, &rig.parents)
}

/// A file's own skeleton, as an animation of one sample.
pub(super) fn at_rest(contents: &Contents, options: &Options) -> Result<Animation, ImportError> {
    let (rig, scale) = (&contents.rig, options.length_scale);
    let Frame { pose, scalars, .. } = rig.rest_frame(scale)?;
    let skins = rig.skins.iter().map(|skin| {
        let binds = skin
            .inverse_binds
            .iter()
            .map(|bind| matrix::round(bind, scale));
        Ok(Skin {
            name: skin.name.clone(),
            joints: skin.joints.clone(),
            inverse_binds: binds.collect::<Result<_, ImportError>>()?,
        })
    });
    let meters = stated_unit(rig, options)
        .unwrap_or_else(|| unit::likely(size(contents), unit::CENTIMETER, scale));
    Ok(Animation {
        mesh_boxes: rig.carried.boxes(scale),
        precision: unit::tolerance(options.precision.unwrap_or(unit::PRECISION / meters)),
        object_shell: unit::tolerance(options.object_shell.unwrap_or(unit::SHELL / meters)),
        scalar_names: rig.scalar_names.clone(),
        stepped_scalars: vec![false; scalars.len()],
        scalars,
        meters_per_unit: stated_unit(rig, options),
        skins: skins.collect::<Result<_, ImportError>>()?,
        warnings: contents.warnings.clone(),
        ..Animation::from_skeleton(rig.joint_names.clone(), rig.parents.clone(), pose)
    })
}
