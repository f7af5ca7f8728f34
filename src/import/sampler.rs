//! From a take's curves to poses, on the skeleton that was asked for.

use super::clock::Clock;
use super::error::quoted;
use super::mapping::Mapping;
use super::take::{Contents, Frame, Player, Rig, Take, Time};
use super::{Animation, ImportError, Options, Skin, limits, matrix, pose, seam};
use crate::Transform;
use crate::clip::Looping;

/// A pose on a file's own curves. See [`super::Source::trace`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Moment<'a> {
    /// Seconds from the animation's first sample.
    pub time: f64,
    /// Whether any curve has a key here.
    pub is_key: bool,
    /// Whether one of the animation's samples, or its dropped end, is this very pose.
    pub is_sample: bool,
    /// Every joint.
    pub pose: &'a [Transform],
    /// Every morph weight.
    pub scalars: &'a [f32],
}

pub(super) struct Sampler<'a> {
    contents: &'a Contents,
    take: &'a Take,
    options: &'a Options,
    player: Player<'a>,
    frame: Frame,
    mapping: Option<Mapping<'a>>,
    mapped: Vec<Transform>,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(
        contents: &'a Contents,
        take: &'a Take,
        options: &'a Options,
    ) -> Result<Self, ImportError> {
        let rig = &contents.rig;
        let skeleton = options.skeleton.as_deref();
        let mapping = skeleton.map(|skeleton| Mapping::new(rig, skeleton, unit(rig, options)));
        Ok(Self {
            contents,
            take,
            options,
            player: take.curves.player(rig, options.length_scale),
            frame: rig.rest_frame(options.length_scale)?,
            mapping: mapping.transpose()?,
            mapped: Vec::new(),
        })
    }

    fn at(&mut self, time: Time) -> Result<(&[Transform], &[f32]), ImportError> {
        (self.player)(time, &mut self.frame)?;
        let Some(mapping) = &mut self.mapping else {
            return Ok((&self.frame.pose, &self.frame.scalars));
        };
        mapping.apply(&self.frame, &mut self.mapped)?;
        Ok((&self.mapped, &self.frame.scalars))
    }

    pub(super) fn animation(mut self, clock: &Clock) -> Result<Animation, ImportError> {
        let mut animation = at_rest(self.contents, self.options)?;
        (animation.name, animation.sample_rate) = (self.take.name.clone(), clock.rate);
        (self.take.curves).mark_steps(&mut animation.stepped, &mut animation.stepped_scalars);
        if let Some(mapping) = &self.mapping {
            animation.joint_names = mapping.skeleton.joint_names.clone();
            animation.parents = mapping.skeleton.parents.clone();
            animation.rest_pose = mapping.rest_pose.clone();
            animation.skins = mapping.skins.clone();
            animation.stepped = mapping.stepped(&animation.stepped);
            animation.warnings.extend(mapping.warnings());
        }

        let joint_count = animation.joint_count();
        animation.sample_count = clock.count;
        animation.poses = limits::with_room(clock.count * joint_count)?;
        animation.scalars = limits::with_room(clock.count * animation.scalar_names.len())?;
        for sample in 0..clock.count {
            let (pose, scalars) = self.at(clock.time(sample as f64))?;
            animation.poses.extend_from_slice(pose);
            animation.scalars.extend_from_slice(scalars);
        }
        pose::align_signs(&mut animation.poses, joint_count);

        let warnings = self.take.warnings.iter().chain(&clock.warnings);
        animation
            .warnings
            .extend(warnings.cloned().chain(self.shear_warning()));
        self.close_loop(&mut animation);
        Ok(animation)
    }

    fn shear_warning(&self) -> Option<String> {
        let of_file = self
            .frame
            .sheared
            .map(|joint| &self.contents.rig.joint_names[joint]);
        let name = of_file.or_else(|| {
            let mapping = self.mapping.as_ref()?;
            Some(&mapping.skeleton.joint_names[mapping.sheared?])
        })?;
        Some(format!(
            "joint {} would need shear to undo a non-uniform scale above it, so its rotation and \
             scale are only the nearest that a transform can hold",
            quoted(name)
        ))
    }

    fn close_loop(&self, animation: &mut Animation) {
        let (wraps, drops) = (
            self.options.looping == Looping::Wrap,
            self.options.drop_repeated_end,
        );
        let repeats = (wraps || drops) && seam::end_repeats(animation);
        if repeats && drops {
            seam::drop_end(animation);
        }
        if wraps {
            let warnings = seam::warnings(animation, repeats && !drops);
            animation.warnings.extend(warnings);
        }
    }

    /// Visits every key and sample, and three times between each of those and the next.
    pub(super) fn trace(
        mut self,
        clock: &Clock,
        visit: &mut dyn FnMut(Moment),
    ) -> Result<(), ImportError> {
        /// An S-shaped error, such as that of a normalised blend of rotations, is zero halfway.
        const BETWEEN: [f64; 3] = [0.21, 0.5, 0.79];
        let mut report = |position: f64, time: Option<Time>, is_key, is_sample| {
            let (pose, scalars) = self.at(time.unwrap_or_else(|| clock.time(position)))?;
            visit(Moment {
                time: position / clock.rate,
                is_key,
                is_sample,
                pose,
                scalars,
            });
            Ok::<(), ImportError>(())
        };
        let mut keys = clock.keys().peekable();
        let mut samples = (0..clock.count).map(|sample| sample as f64).peekable();
        let mut previous = 0.0;
        loop {
            let next_sample = samples.peek().copied().unwrap_or(f64::INFINITY);
            let key = keys.next_if(|&(position, _)| position <= next_sample);
            let (position, time) = key.unwrap_or((next_sample, None));
            if position == f64::INFINITY {
                return Ok(());
            }
            if position > previous {
                for share in BETWEEN {
                    report(previous + share * (position - previous), None, false, false)?;
                }
            }
            let is_sample = time.is_none() && position < clock.count as f64;
            samples.next_if(|&sample| is_sample && sample == position);
            report(position, time, key.is_some(), is_sample)?;
            previous = position;
        }
    }
}

fn unit(rig: &Rig, options: &Options) -> Option<f64> {
    rig.meters_per_unit.map(|unit| unit / options.length_scale)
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
    Ok(Animation {
        scalar_names: rig.scalar_names.clone(),
        stepped_scalars: vec![false; scalars.len()],
        scalars,
        meters_per_unit: unit(rig, options),
        skins: skins.collect::<Result<_, ImportError>>()?,
        warnings: contents.warnings.clone(),
        ..Animation::from_skeleton(rig.joint_names.clone(), rig.parents.clone(), pose)
    })
}
