//! Splitting a clip into the path of its character and a pose that stays in place.
//!
//! At sample `i`, the joint has a frame `F(i)` in object space: its position on the chosen axes,
//! and its chosen turn since sample 0. The path is `A(i) = F(i) F(0)⁻¹`, and the joint in place is
//! `A(i)⁻¹` times the joint, so the two together give back the clip. With `L` as the path at the
//! end of a loop, the path `k` loops later is `Lᵏ A`.

use super::rigid::{Rigid, turn};
use super::skeleton::Skeleton;
use crate::clip::algebra::{Local, Quat, Real, Vec3};
use crate::clip::decode::Position;
use crate::clip::error::require;
use crate::clip::format::Travel;
use crate::clip::{
    Additive, Axes, Axis, Clip, ClipError, Looping, Rounding, SAMPLE_TOLERANCE, steady,
};
use crate::{Allocator, Buffer, Error, Stepped, Transform};

/// Times are refused beyond this many samples, where `f64` no longer tells two of them apart.
const FURTHEST: f64 = (1u64 << 52) as f64;

/// The ground, when y is up.
const X_AND_Z: [bool; 3] = [true, false, true];

/// Which part of a joint's turning belongs to the character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turning {
    /// Its twist about the up axis: the skeleton's, or else the clip's, or else y.
    #[default]
    AboutUp,
    /// None of it.
    None,
    /// Its twist about the x axis of object space.
    AboutX,
    /// Its twist about y.
    AboutY,
    /// Its twist about z.
    AboutZ,
    /// All of it.
    All,
}

/// Which motion is taken out of a clip. The default suits a walk.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RootMotionOptions {
    /// Whether the joint's movement along x, y and z of object space is taken.
    pub along: [bool; 3],
    /// Lets x and z in `along`, which are its default, stand for the two axes that are not up. On by
    /// default.
    pub along_ground: bool,
    /// Which of its turning is taken.
    pub turning: Turning,
    /// Loops a clamped clip whose last sample is the first of the next loop. A wrapped clip always
    /// loops.
    pub repeat: bool,
    /// For the result.
    pub allocator: Allocator,
}

impl Default for RootMotionOptions {
    fn default() -> Self {
        Self {
            along: X_AND_Z,
            along_ground: true,
            turning: Turning::default(),
            repeat: false,
            allocator: Allocator::default(),
        }
    }
}

impl RootMotionOptions {
    /// The same choice, with its axes named.
    fn with_up(mut self, up: Axis) -> Self {
        if self.along_ground && self.along == X_AND_Z {
            self.along = [0, 1, 2].map(|axis| axis != up.index());
        }
        if self.turning == Turning::AboutUp {
            self.turning = [Turning::AboutX, Turning::AboutY, Turning::AboutZ][up.index()];
        }
        self
    }
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    path: Rigid,
    /// The joint's local rotation and translation, in place.
    rotation: [f32; 4],
    translation: [f32; 3],
    /// What holds until the next sample.
    held: Stepped,
    /// Whether it holds for a cut, so that the step to the next sample is no stride.
    is_cut: bool,
}

/// How one joint of a clip carries its character. It does not refer to the clip or the skeleton.
#[derive(Debug)]
pub struct RootMotion {
    /// One for each sample. A wrapped clip has one more, for the end of its loop.
    samples: Buffer<Sample>,
    rate: f64,
    loops: bool,
    /// Whether the clip's rotations blend at a steady rate.
    is_steady: bool,
    /// Where the joint starts, on the axes that are taken. The path turns about this point.
    pivot: Vec3<f64>,
    joint: usize,
    /// The clip that this was made from: its checksum, and how it was opened.
    clip: (u32, Looping),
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
        let info = clip.info();
        require(
            joint < info.joint_count,
            Error::OutOfRange,
            "the skeleton has no such joint",
        )?;
        require(
            info.additive.is_none(),
            Error::InvalidArgument,
            "an additive clip has no root motion",
        )?;
        let axes = skeleton.axes().or(info.axes);
        let options = &options.with_up(axes.map_or(Axis::Y, Axes::up));
        let mut samples =
            Buffer::<Sample>::with_capacity(options.allocator, info.sample_count + 1)?;
        let mut start = None;
        let stepped = clip.stepped().nth(joint).unwrap_or_default();
        for index in 0..info.sample_count {
            let (parent, local) = parent_and_local(skeleton, clip, joint, index, None)?;
            let object = parent.with_additive(&local, Additive::Relative);
            let mut sample = split(&parent, &object, start.get_or_insert(object), options);
            let cuts = cuts_of(skeleton, clip, joint, index);
            (sample.held, sample.is_cut) = (stepped | cuts, cuts != Stepped::NONE);
            let mut values = sample.rotation.iter().chain(&sample.translation);
            if !values.all(|value| value.is_finite()) {
                let detail = "an ancestor's scale is zero, so the joint cannot be kept in place";
                return Err(ClipError::new(Error::NotFinite, detail)
                    .at_joint(joint)
                    .at_sample(index));
            }
            samples.push_reserved(sample);
        }
        let wraps = info.looping == Looping::Wrap;
        if wraps && let (Some(travel), Some(start)) = (clip.travel(), &start) {
            let (parent, local) = parent_and_local(skeleton, clip, joint, 0, Some(travel))?;
            let object = parent.with_additive(&local, Additive::Relative);
            let path = split(&parent, &object, start, options).path;
            samples.push_reserved(Sample { path, ..samples[0] });
        } else if wraps
            && let [first, second, ..] = samples[..]
            && let [.., before, last] = samples[..]
        {
            let ending = before.path.inverse() * last.path;
            let step = match (before.is_cut, first.is_cut) {
                (false, false) => ending.toward(second.path, 0.5),
                (false, true) => ending,
                (true, false) => second.path,
                (true, true) => Rigid::IDENTITY,
            };
            samples.push_reserved(Sample {
                path: last.path * step,
                ..first
            });
        }
        Ok(Self {
            samples,
            rate: info.sample_rate,
            loops: wraps || options.repeat,
            is_steady: clip.header().is_steady(),
            pivot: start.map_or(Vec3([0.0; 3]), |it| it.translation)
                * Vec3(options.along.map(f64::from)),
            joint,
            clip: (clip.checksum(), info.looping),
        })
    }

    /// How the character moves from one time to another, through any number of loops, and backward
    /// too. It is in the character's space at `from`, so the new world transform is `world * result`.
    pub fn between(&self, from: f64, to: f64) -> Result<Transform, ClipError> {
        Ok(self.motion(from, to, Rounding::Interpolate)?.rounded())
    }

    /// The joint that carries the character.
    #[inline]
    pub fn joint(&self) -> usize {
        self.joint
    }

    #[inline]
    pub(super) fn is_of(&self, clip: &Clip) -> bool {
        self.clip == (clip.checksum(), clip.looping)
    }

    #[inline(always)]
    pub(super) fn motion(
        &self,
        from: f64,
        to: f64,
        rounding: Rounding,
    ) -> Result<Rigid, ClipError> {
        let ((first_loop, from), (last_loop, to)) =
            (self.locate(from, rounding)?, self.locate(to, rounding)?);
        let (start, mut end) = (self.path_at(from), self.path_at(to));
        if last_loop != first_loop {
            end.rotation = end.rotation.normalized();
            let whole_loop = self.samples[self.samples.len() - 1].path;
            end = whole_loop.repeated(last_loop - first_loop) * end;
        }
        let back = start.rotation.conjugate();
        Ok(Rigid {
            rotation: (back * end.rotation).normalized(),
            translation: turn(back, end.translation - start.translation),
        })
    }

    /// Fails for a time that [`Self::locate`] refuses.
    #[inline]
    pub(super) fn check_time(&self, time: f64) -> Result<(), ClipError> {
        require(
            time.is_finite(),
            Error::NotFinite,
            "a time is NaN or infinite",
        )?;
        require(
            !self.loops || (time * self.rate).abs() < FURTHEST,
            Error::OutOfRange,
            "a time is too large for its loops to be counted",
        )
    }

    /// The whole loops before `time`, and its place among the samples.
    #[inline(always)]
    fn locate(&self, time: f64, rounding: Rounding) -> Result<(i64, Position), ClipError> {
        self.check_time(time)?;
        let (mut along, mut loops) = (time * self.rate, 0);
        let spans = f64::from(self.samples.len() as u32 - 1);
        if self.loops && spans > 0.0 && !(0.0..spans - SAMPLE_TOLERANCE).contains(&along) {
            // A time that counts as the end of a loop is the start of the next, as in a pose.
            let exact = (along + SAMPLE_TOLERANCE) / spans;
            loops = exact as i64 - i64::from(exact < (exact as i64) as f64);
            along -= loops as f64 * spans;
        }
        let samples = self.samples.len();
        Ok((
            loops,
            Position::along(along.clamp(0.0, spans), samples, rounding),
        ))
    }

    /// Its rotation is not normalised.
    #[inline(always)]
    fn path_at(&self, position: Position) -> Rigid {
        let Sample {
            path: first, held, ..
        } = self.samples[position.first];
        let (second, alpha) = (self.samples[position.second].path, position.alpha.into());
        let holds = [Stepped::ROTATION, Stepped::TRANSLATION].map(|track| held.contains(track));
        let mut path = first;
        if !holds[0] {
            path.rotation = self.turned(first.rotation, second.rotation, alpha);
        }
        if !holds[1] {
            path.translation = first.translation.lerp(second.translation, alpha);
        }
        // The path's translation has a part that comes of its turn, which must hold or move with
        // the turn and not with the joint's own translation.
        if self.is_steady && holds[0] != holds[1] {
            let [from, to] = [first, second].map(|it| turn(it.rotation, self.pivot));
            let counted = from.lerp(to, if holds[1] { 0.0 } else { alpha });
            path.translation = path.translation + counted - turn(path.rotation, self.pivot);
        }
        path
    }

    /// Blends two unit quaternions as the clip does. The result is not normalised.
    #[inline(always)]
    fn turned<T: Real>(&self, from: Quat<T>, to: Quat<T>, alpha: T) -> Quat<T> {
        match self.is_steady {
            true => steady::mix(from, to, alpha),
            false => from.mix(alpha.constant(1.0) - alpha, to, alpha),
        }
    }

    /// Where to decode the clip at `time`, and the joint's rotation and translation in place there.
    #[inline]
    pub(super) fn in_place(
        &self,
        time: f64,
        rounding: Rounding,
    ) -> Result<(Position, [f32; 4], [f32; 3]), ClipError> {
        let mut position = self.locate(time, rounding)?.1;
        let (first, second) = (
            &self.samples[position.first],
            &self.samples[position.second],
        );
        let alpha = |track| {
            if first.held.contains(track) {
                0.0
            } else {
                position.alpha
            }
        };
        let rotation = self.turned(
            Quat(first.rotation),
            Quat(second.rotation),
            alpha(Stepped::ROTATION),
        );
        let translation =
            Vec3(first.translation).lerp(Vec3(second.translation), alpha(Stepped::TRANSLATION));
        if self.clip.1 == Looping::Wrap {
            // The extra sample is the clip's first.
            for sample in [&mut position.first, &mut position.second] {
                if *sample == self.samples.len() - 1 {
                    *sample = 0;
                }
            }
        }
        Ok((position, rotation.normalized().0, translation.0))
    }
}

/// The object-space transform of a joint's parent, with rotation and scale kept apart, and the
/// joint's own local transform. `travel` takes both from the first sample to the next loop.
fn parent_and_local(
    skeleton: &Skeleton,
    clip: &Clip,
    joint: usize,
    sample: usize,
    travel: Option<Travel>,
) -> Result<(Local<f64>, Local<f64>), Error> {
    let decode = |joint: usize| {
        let mut local = Local::from(&clip.joint_at(Position::at_sample(sample), joint)?);
        local = travel.map_or(local, |travel| travel.carry(joint, local));
        local.rotation = local.rotation.normalized();
        Ok::<_, Error>(local)
    };
    let (mut parent, mut next) = (Local::from(&Transform::IDENTITY), skeleton.parents()[joint]);
    while let Ok(ancestor) = usize::try_from(next) {
        parent = decode(ancestor)?.with_additive(&parent, Additive::Relative);
        next = skeleton.parents()[ancestor];
    }
    Ok((parent, decode(joint)?))
}

/// The joint's own cuts after `sample`. A cut above it can both turn and move it.
fn cuts_of(skeleton: &Skeleton, clip: &Clip, joint: usize, sample: usize) -> Stepped {
    if !clip.header().cuts {
        return Stepped::NONE;
    }
    let parent = |&joint: &usize| usize::try_from(skeleton.parents()[joint]).ok();
    let mut ancestors = std::iter::successors(parent(&joint), parent);
    match ancestors.any(|above| clip.cuts_of(sample, above) != Stepped::NONE) {
        true => Stepped::ALL,
        false => Stepped(clip.cuts_of(sample, joint).0 & !Stepped::SCALE.0),
    }
}

/// `object` is the joint at this sample, and `start` at the first.
fn split(
    parent: &Local<f64>,
    object: &Local<f64>,
    start: &Local<f64>,
    options: &RootMotionOptions,
) -> Sample {
    let taken = Vec3(options.along.map(f64::from));
    let rotation = twist(
        object.rotation * start.rotation.conjugate(),
        options.turning,
    );
    let path = Rigid {
        rotation,
        translation: object.translation * taken - turn(rotation, start.translation * taken),
    };
    let rigid = |local: &Local<f64>| Rigid {
        rotation: local.rotation,
        translation: local.translation,
    };
    let mut in_place = rigid(parent).inverse() * path.inverse() * rigid(object);
    in_place.translation = in_place.translation * Vec3(parent.scale.0.map(f64::recip));
    let Transform {
        rotation,
        translation,
        ..
    } = in_place.rounded();
    Sample {
        path,
        rotation,
        translation,
        held: Stepped::NONE,
        is_cut: false,
    }
}

/// The part of `rotation` that `turning` takes.
fn twist(rotation: Quat<f64>, turning: Turning) -> Quat<f64> {
    let [x, y, z, w] = rotation.0;
    let part = Quat(match turning {
        Turning::None => [0.0, 0.0, 0.0, 1.0],
        Turning::AboutX => [x, 0.0, 0.0, w],
        Turning::AboutY | Turning::AboutUp => [0.0, y, 0.0, w],
        Turning::AboutZ => [0.0, 0.0, z, w],
        Turning::All => [x, y, z, w],
    });
    // A joint that has turned right over has no twist.
    match part.dot(part) > 1e-12 {
        true => part.normalized(),
        false => Rigid::IDENTITY.rotation,
    }
}
