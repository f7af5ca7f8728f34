//! Splitting a clip into the path of its character and a pose that stays in place.
//!
//! At each sample, `extract` gives the joint a *frame* `F` in object space: its position on the
//! chosen axes, and its `heading`. The *anchor* `a` is where the rest pose has it on those axes.
//! The path is `A(t) = F(t) · move(−a)`, and the joint in place is `A(t)⁻¹` times the joint as the
//! clip plays it at `t`, so the two give back the clip at every time. With `L` as the change of the
//! frame over one loop, the path `k` loops later is `Lᵏ A`.

mod ancestors;
mod extract;
mod heading;
mod options;
mod parent;
pub(super) mod rigid;

pub use options::{RootMotionOptions, Turning};

use crate::clip::algebra::Vec3;
use crate::clip::decode::{Position, check_loop_time};
use crate::clip::mix::InPlace;
use crate::clip::{Clip, ClipError, Looping, Rounding, SAMPLE_TOLERANCE, steady};
use crate::{Buffer, Error, Stepped, Transform};
use ancestors::Ancestors;
use parent::{Parent, UnderFixedParent};
use rigid::Rigid;

#[derive(Clone, Copy, Debug)]
struct Sample {
    frame: Rigid,
    /// What holds until the next sample.
    held: Stepped,
}

/// How one joint of a clip carries its character. It does not refer to the clip or the skeleton.
#[derive(Debug)]
pub struct RootMotion {
    /// One for each sample. A wrapped clip has one more, for the end of its loop.
    samples: Buffer<Sample>,
    anchor: Vec3<f64>,
    whole_loop: Rigid,
    /// In a wrapped clip, the joint in object space at the last sample and where the next loop
    /// starts. It goes from one to the other, while the clip itself slides back to its start.
    seam: Option<[Rigid; 2]>,
    ancestors: Ancestors,
    /// The frames again, if no ancestor moves.
    fixed: Option<UnderFixedParent>,
    rate: f64,
    loops: bool,
    joint: usize,
    /// The clip that this was made from: its checksum, and how it was opened.
    clip: (u32, Looping),
}

impl RootMotion {
    /// How the character moves from one time to another, through any number of loops, and backward
    /// too. It is in the character's space at `from`, so the new world transform is
    /// `world * result`.
    pub fn between(&self, from: f64, to: f64) -> Result<Transform, ClipError> {
        Ok(self.motion(from, to, Rounding::Interpolate)?.rounded())
    }

    /// Where the character stands in the clip's own space. This times the pose in place is the
    /// clip.
    pub fn at(&self, time: f64) -> Result<Transform, ClipError> {
        let (loops, position) = self.locate(time, Rounding::Interpolate)?;
        let mut path = self.whole_loop.repeated(loops) * self.path_at(position);
        path.rotation = path.rotation.normalized();
        Ok(path.rounded())
    }

    /// The joint that carries the character.
    #[inline]
    pub fn joint(&self) -> usize {
        self.joint
    }

    /// Whether its clip wraps, or was asked to repeat.
    #[inline]
    pub(in crate::clip) fn loops(&self) -> bool {
        self.loops
    }

    /// Whether it loops a clip that does not wrap.
    pub(in crate::clip) fn repeats(&self) -> bool {
        self.loops && self.seam.is_none()
    }

    #[inline]
    pub(in crate::clip) fn is_of(&self, clip: &Clip) -> bool {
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
            end = self.whole_loop.repeated(last_loop - first_loop) * end;
        }
        let back = start.rotation.conjugate();
        Ok(Rigid {
            rotation: (back * end.rotation).normalized(),
            translation: back.turn(end.translation - start.translation),
        })
    }

    /// Fails for a time that [`Self::locate`] refuses.
    #[inline]
    pub(super) fn check_time(&self, time: f64) -> Result<(), ClipError> {
        // With no loops to count, any finite time will do.
        check_loop_time(time, if self.loops { self.rate } else { 0.0 })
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

    /// The frame at a place among the samples. Its rotation is not normalised.
    #[inline(always)]
    fn frame_at(&self, position: Position) -> Rigid {
        let Sample { frame, held } = self.samples[position.first];
        match position.is_between() {
            true => part_way(
                [frame, self.samples[position.first + 1].frame],
                held,
                position,
            ),
            false => frame,
        }
    }

    /// As [`Self::frame_at`], for the path.
    #[inline(always)]
    fn path_at(&self, position: Position) -> Rigid {
        let mut path = self.frame_at(position);
        path.translation = path.translation - path.rotation.turn(self.anchor);
        path
    }

    /// Where to decode the clip at `time`.
    #[inline]
    pub(super) fn position(&self, time: f64, rounding: Rounding) -> Result<Position, ClipError> {
        let mut position = self.locate(time, rounding)?.1;
        if self.seam.is_some() {
            // The extra sample is the clip's first.
            for sample in [&mut position.first, &mut position.second] {
                if *sample == self.samples.len() - 1 {
                    *sample = 0;
                }
            }
        }
        Ok(position)
    }

    /// The frames at a sample and at the next, and if the seam lies between them, its two ends.
    pub(in crate::clip) fn interval(
        &self,
        first: usize,
    ) -> ([Transform; 2], Option<[Transform; 2]>) {
        let second = (first + 1).min(self.samples.len() - 1);
        let seam = self.seam.filter(|_| second == self.samples.len() - 1);
        (
            [first, second].map(|at| self.samples[at].frame.rounded()),
            seam.map(|ends| ends.map(Rigid::rounded)),
        )
    }

    /// What takes the path out of the joint as `clip` decodes it at `position`.
    #[inline(always)]
    pub(in crate::clip) fn in_place(
        &self,
        clip: &Clip,
        position: Position,
    ) -> Result<InPlace, Error> {
        if let Some(fixed) = &self.fixed
            && position.first <= position.second
        {
            return Ok(fixed.at(position, self.samples[position.first].held));
        }
        self.in_place_under_any_parent(clip, position)
    }

    #[inline(never)]
    fn in_place_under_any_parent(&self, clip: &Clip, position: Position) -> Result<InPlace, Error> {
        let parent = Parent(self.ancestors.at(clip, position)?);
        let mut in_place = parent.in_place(self.joint, self.frame_at(position), self.anchor);
        if let Some(ends) = self.seam.filter(|_| position.second < position.first) {
            let object = part_way(ends, self.samples[position.first].held, position);
            in_place.across_seam = Some(parent.local(object));
        }
        Ok(in_place)
    }
}

/// Between two samples, blended as a clip's tracks are. The rotation is not normalised.
#[inline(always)]
fn part_way([mut from, to]: [Rigid; 2], held: Stepped, position: Position) -> Rigid {
    let alpha = position.alpha.into();
    if !held.contains(Stepped::ROTATION) {
        from.rotation = steady::mix(from.rotation, to.rotation, alpha);
    }
    if !held.contains(Stepped::TRANSLATION) {
        from.translation = from.translation.lerp(to.translation, alpha);
    }
    from
}
