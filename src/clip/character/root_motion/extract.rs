//! Finding a character's path in a clip.

use super::ancestors::{Ancestors, unit};
use super::heading::{self, Attitude, Ending, Settings, twist, upright_twist};
use super::options::{RootMotionOptions, Taken, Turning};
use super::parent::{Parent, UnderFixedParent};
use super::rigid::Rigid;
use super::{RootMotion, Sample};
use crate::clip::decode::Position;
use crate::clip::error::require;
use crate::clip::math::algebra::{Local, Quat};
use crate::clip::math::{series, steady};
use crate::clip::{Additive, Clip, ClipError, Looping, Skeleton};
use crate::{Allocator, Buffer, Error, Stepped};

/// A tilt above this many radians, which is 1.5°, is never put down to compression. Hips sway more.
const LARGEST_ERROR: f64 = 0.026;

/// The joint at one sample.
#[derive(Clone, Copy)]
struct Key {
    object: Rigid,
    /// What holds until the next sample.
    held: Stepped,
    /// Whether it holds for a cut, so that the step to the next sample is no stride.
    is_cut: bool,
}

/// One joint of a clip.
struct Source<'a> {
    clip: &'a Clip<'a>,
    joint: usize,
    ancestors: Ancestors,
}

impl RootMotion {
    /// Decodes `joint` and its ancestors at every sample of a plain clip.
    ///
    /// A wrapped clip that was given its [`crate::clip::RawClip::loop_end`] knows how far the joint
    /// goes from its last sample to the next loop's first. In any other, that step is taken to be
    /// the mean of the two steps beside it.
    pub fn new(
        skeleton: &Skeleton,
        clip: &Clip,
        joint: usize,
        options: &RootMotionOptions,
    ) -> Result<Self, ClipError> {
        skeleton.check_clip(clip)?;
        skeleton.check_joint(joint)?;
        let (info, allocator) = (clip.info(), options.allocator);
        require(
            info.additive.is_none(),
            Error::InvalidArgument,
            "an additive clip has no root motion",
        )?;
        let taken = Taken::new(options, skeleton.axes().or(info.axes));
        let mut source = Source {
            clip,
            joint,
            ancestors: Ancestors {
                joints: Buffer::collect(allocator, skeleton.ancestors(joint))?,
                fixed: None,
            },
        };
        let rest = source.object(|joint| Ok(unit(&skeleton.rest_pose()[joint])))?;
        let mut keys = source.keys(allocator)?;
        let wraps = info.looping == Looping::Wrap;
        let ending = match wraps {
            true => source.close_loop(&mut keys, &taken)?,
            false if options.repeat => Ending::Decoded,
            false => Ending::Open,
        };
        let settings = Settings {
            up: taken.axis,
            rate: info.sample_rate,
            error: source.turning_error(),
            ending,
        };
        let first = keys[0].object;
        let facing = upright_twist(first.rotation * rest.rotation.conjugate(), taken.axis);
        let facing = facing.filter(|_| options.face_forward);
        let samples = frames(&keys, &taken, &settings, facing)?;

        // Height is not the rest pose's to decide, even where it is taken.
        let mut anchor = rest.translation;
        anchor.0[taken.up] = first.translation.0[taken.up];
        let whole_loop = samples[samples.len() - 1].frame * samples[0].frame.inverse();
        let anchor = anchor * taken.along;
        let under = |parent| {
            let frames = samples.iter().map(|sample| (sample.frame, sample.gap));
            UnderFixedParent::new(Parent(parent), frames, anchor, allocator)
        };
        Ok(Self {
            fixed: source.ancestors.fixed.map(under).transpose()?,
            seam: (keys.len().checked_sub(2).filter(|_| wraps))
                .map(|last| [keys[last].object, whole_loop * first]),
            samples,
            anchor,
            whole_loop,
            ancestors: source.ancestors,
            rate: info.sample_rate,
            loops: ending != Ending::Open,
            joint,
            clip: (clip.checksum, info.looping),
        })
    }
}

impl Source<'_> {
    /// The joint in object space, from each joint's `local`.
    fn object(&self, local: impl Fn(usize) -> Result<Local<f64>, Error>) -> Result<Rigid, Error> {
        let parent = self.ancestors.compose(&local)?;
        Ok((parent.with_additive(&local(self.joint)?, Additive::Relative)).into())
    }

    /// One for each sample. It also finds out whether the parent is fixed.
    fn keys(&mut self, allocator: Allocator) -> Result<Buffer<Key>, ClipError> {
        let (clip, joint) = (self.clip, self.joint);
        let samples = clip.header().samples as usize;
        let stepped = clip.stepped().nth(joint).unwrap_or_default();
        let mut keys = Buffer::with_capacity(allocator, samples + 1)?;
        let mut fixed = Some(self.ancestors.at(clip, Position::at_sample(0))?);
        for index in 0..samples {
            let position = Position::at_sample(index);
            let parent = self.ancestors.at(clip, position)?;
            if !(parent.scale.0.iter()).all(|&scale| (scale as f32).is_normal()) {
                let detail = "an ancestor's scale is zero, so the joint cannot be kept in place";
                let error = ClipError::new(Error::NotFinite, detail);
                return Err(error.at_joint(joint).at_sample(index));
            }
            fixed = fixed.filter(|first| first.rounded() == parent.rounded());
            let local = unit(&clip.joint_at(position, joint)?);
            let cuts = self.cuts_after(index);
            keys.push_reserved(Key {
                object: parent.with_additive(&local, Additive::Relative).into(),
                held: stepped | cuts,
                is_cut: cuts != Stepped::NONE,
            });
        }
        self.ancestors.fixed = fixed;
        Ok(keys)
    }

    /// The joint's own cuts after `sample`. A cut above it can both turn and move it.
    fn cuts_after(&self, sample: usize) -> Stepped {
        if !self.clip.header().cuts {
            return Stepped::NONE;
        }
        let cuts = |joint| self.clip.cuts_of(sample, joint);
        match (self.ancestors.joints.iter()).any(|&above| cuts(above) != Stepped::NONE) {
            true => Stepped::ALL,
            false => Stepped(cuts(self.joint).0 & !Stepped::SCALE.0),
        }
    }

    /// Appends the key at which a wrapped clip's next loop starts.
    fn close_loop(&self, keys: &mut Buffer<Key>, taken: &Taken) -> Result<Ending, Error> {
        let (object, ending) = match self.clip.travel() {
            Some(travel) => {
                let first = |joint| self.clip.joint_at(Position::at_sample(0), joint);
                let carried = self.object(|joint| {
                    Ok(unit(
                        &travel.carry(joint, Local::from(&first(joint)?)).rounded(),
                    ))
                })?;
                (carried, Ending::Exact)
            }
            None => (guess_end(keys, taken), Ending::Guessed),
        };
        keys.push_reserved(Key { object, ..keys[0] });
        Ok(ending)
    }

    /// How far compression may have turned the joint between any two samples, in radians. At each,
    /// three points on its axes allow `√1.5 · precision / shell`.
    fn turning_error(&self) -> f64 {
        let (precision, shell) = (self.clip.joint_tolerances().nth(self.joint)).unwrap_or_default();
        /// Rotations that are stored in full still have the rounding of `f32`.
        const ROUNDING: f64 = 1e-6;
        (2.5 * f64::from(precision) / f64::from(shell)).clamp(ROUNDING, LARGEST_ERROR)
    }
}

/// Where the next loop starts, if the step to it is the mean of the two beside it.
fn guess_end(keys: &[Key], taken: &Taken) -> Rigid {
    let ([first, second, ..], [.., before, last]) = (keys, keys) else {
        return keys[0].object;
    };
    let turn_between = |from: &Key, to: &Key| {
        let whole = to.object.rotation * from.object.rotation.conjugate();
        match taken.turning {
            Turning::None => Rigid::IDENTITY.rotation,
            Turning::All => whole,
            _ => taken.heading(twist(whole, taken.axis)),
        }
    };
    // A step, as it would be if it started at the last sample.
    let step = |from: &Key, to: &Key| Rigid {
        rotation: turn_between(from, to),
        translation: turn_between(from, last)
            .turn((to.object.translation - from.object.translation) * taken.along),
    };
    let step = match (before.is_cut, first.is_cut) {
        (false, false) => step(before, last).toward(step(first, second), 0.5),
        (false, true) => step(before, last),
        (true, false) => step(first, second),
        (true, true) => Rigid::IDENTITY,
    };
    Rigid {
        rotation: step.rotation * turn_between(first, last) * first.object.rotation,
        translation: last.object.translation + step.translation,
    }
}

/// The joint's frame at each key. With a `facing`, they start turned by that angle.
fn frames(
    keys: &Buffer<Key>,
    taken: &Taken,
    settings: &Settings,
    facing: Option<f64>,
) -> Result<Buffer<Sample>, Error> {
    let allocator = keys.allocator();
    let attitudes = keys.iter().map(|key| Attitude {
        rotation: key.object.rotation,
        is_cut: key.is_cut,
    });
    let headings = (keys.len() > 1)
        .then(|| heading::find(&Buffer::collect(allocator, attitudes)?, settings, allocator))
        .transpose()?;
    let lead = headings.as_ref().map_or(0.0, |headings| headings.lead);
    let start = taken.heading(facing.map_or(0.0, |angle| angle + lead));
    let turned = |index: usize| -> Quat<f64> {
        match (taken.turning, &headings) {
            (Turning::None, _) | (_, None) => Rigid::IDENTITY.rotation,
            (Turning::All, _) => keys[index].object.rotation * keys[0].object.rotation.conjugate(),
            (_, Some(headings)) => taken.heading(headings.angles[index]),
        }
    };
    let samples = keys.iter().enumerate().map(|(index, key)| Sample {
        frame: Rigid {
            rotation: turned(index) * start,
            translation: key.object.translation * taken.along,
        },
        held: key.held,
        gap: None,
    });
    let mut samples = Buffer::collect(allocator, samples)?;
    for index in 1..samples.len() {
        let (next, sample) = (samples[index].frame.rotation, &mut samples[index - 1]);
        let holds =
            sample.held.contains(Stepped::ROTATION) || sample.held.contains(Stepped::TRANSLATION);
        let gap = series::gap(sample.frame.rotation, next);
        sample.gap = (!holds && gap <= steady::NARROW.into()).then_some(gap);
    }
    Ok(samples)
}
