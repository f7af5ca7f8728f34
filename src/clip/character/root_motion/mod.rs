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

use crate::clip::decode::{Position, check_loop_time};
use crate::clip::math::algebra::Vec3;
use crate::clip::math::{series, steady};
use crate::clip::{Clip, ClipError, Looping, Rounding, SAMPLE_TOLERANCE};
use crate::{Buffer, Error, Stepped, Transform};
use ancestors::Ancestors;
use parent::{Parent, UnderFixedParent};
use rigid::Rigid;

#[derive(Clone, Copy, Debug)]
struct Sample {
    frame: Rigid,
    /// What holds until the next sample.
    held: Stepped,
    /// The [`series::gap`] to the next frame, if nothing holds and the turn is narrow.
    gap: Option<f64>,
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
        let mut motion = self.motion(from, to, Rounding::Interpolate)?;
        motion.rotation = motion.rotation.normalized();
        Ok(motion.rounded())
    }

    /// Where the character stands in the clip's own space. This times the pose in place is the
    /// clip.
    pub fn at(&self, time: f64) -> Result<Transform, ClipError> {
        self.check_time(time)?;
        let (loops, position) = self.locate(time, Rounding::Interpolate);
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
        self.clip == (clip.checksum, clip.looping)
    }

    #[inline(always)]
    pub(super) fn motion(
        &self,
        from: f64,
        to: f64,
        rounding: Rounding,
    ) -> Result<Rigid, ClipError> {
        self.check_time(from)?;
        self.check_time(to)?;
        let (from, to) = (self.locate(from, rounding), self.locate(to, rounding));
        Ok(
            match (self.plain_frame_at(from.1), self.plain_frame_at(to.1)) {
                (Some(start), Some(end)) if from.0 == to.0 => self.step(start, end),
                _ => self.any_motion(from, to),
            },
        )
    }

    /// Apart from the usual case, so that its frames stay in registers.
    #[inline(never)]
    fn any_motion(&self, (first_loop, from): (i64, Position), to: (i64, Position)) -> Rigid {
        let mut end = self.frame_at(to.1);
        if to.0 != first_loop {
            end = self.whole_loop.repeated(to.0 - first_loop) * end;
        }
        self.step(self.frame_at(from), end)
    }

    /// From two frames to the path at the end, as the path at the start sees it.
    #[inline(always)]
    fn step(&self, start: Rigid, end: Rigid) -> Rigid {
        let back = start.rotation.conjugate();
        let rotation = back * end.rotation;
        Rigid {
            rotation,
            translation: (end.translation - start.translation)
                + back.unit_change(end.translation - start.translation)
                - rotation.unit_change(self.anchor),
        }
    }

    /// Fails for a time that has no place on the path.
    #[inline]
    pub(super) fn check_time(&self, time: f64) -> Result<(), ClipError> {
        // With no loops to count, any finite time will do.
        check_loop_time(time, if self.loops { self.rate } else { 0.0 })
    }

    /// The whole loops before a checked `time`, and its place among the samples.
    #[inline(always)]
    fn locate(&self, time: f64, rounding: Rounding) -> (i64, Position) {
        let (mut along, mut loops) = (time * self.rate, 0);
        let spans = f64::from(self.samples.len() as u32 - 1);
        if self.loops && spans > 0.0 && !(0.0..spans - SAMPLE_TOLERANCE).contains(&along) {
            // A time that counts as the end of a loop is the start of the next, as in a pose.
            let exact = (along + SAMPLE_TOLERANCE) / spans;
            loops = exact as i64 - i64::from(exact < (exact as i64) as f64);
            along -= loops as f64 * spans;
        }
        let samples = self.samples.len();
        (
            loops,
            Position::along(along.clamp(0.0, spans), samples, rounding),
        )
    }

    /// The frame at a place among the samples.
    #[inline(always)]
    fn frame_at(&self, position: Position) -> Rigid {
        self.plain_frame_at(position).unwrap_or_else(|| {
            let [from, to] = [0, 1].map(|next| &self.samples[position.first + next]);
            part_way([&from.frame, &to.frame], from.held, position.alpha.into())
        })
    }

    /// The same, unless it lies in a wide turn or a hold.
    #[inline(always)]
    fn plain_frame_at(&self, position: Position) -> Option<Rigid> {
        let Sample { frame, gap, .. } = &self.samples[position.first];
        if !position.is_between() {
            return Some(*frame);
        }
        let (next, alpha) = (
            &self.samples[position.first + 1].frame,
            position.alpha.into(),
        );
        Some(Rigid {
            rotation: series::turn(frame.rotation, next.rotation, (*gap)?, alpha),
            translation: frame.translation.lerp(next.translation, alpha),
        })
    }

    /// As [`Self::frame_at`], for the path.
    #[inline(always)]
    fn path_at(&self, position: Position) -> Rigid {
        let mut path = self.frame_at(position);
        path.translation = path.translation - path.rotation.turn(self.anchor);
        path
    }

    /// Where to decode the clip at a checked `time`.
    #[inline(always)]
    pub(super) fn position(&self, time: f64, rounding: Rounding) -> Position {
        let mut position = self.locate(time, rounding).1;
        if self.seam.is_some() {
            // The extra sample is the clip's first.
            for sample in [&mut position.first, &mut position.second] {
                if *sample == self.samples.len() - 1 {
                    *sample = 0;
                }
            }
        }
        position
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

    /// Takes the path out of `transform`, which is the joint as `clip` decodes it at `position`.
    #[inline(always)]
    pub(in crate::clip) fn keep_in_place(
        &self,
        clip: &Clip,
        position: Position,
        transform: &mut Transform,
    ) -> Result<(), Error> {
        if !matches!(&self.fixed, Some(fixed) if fixed.keep_in_place(position, transform)) {
            *transform = self.in_place_under_any_parent(clip, position, *transform)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn in_place_under_any_parent(
        &self,
        clip: &Clip,
        position: Position,
        mut transform: Transform,
    ) -> Result<Transform, Error> {
        let parent = Parent(self.ancestors.at(clip, position)?);
        if let Some(ends) = (self.seam.as_ref()).filter(|_| position.second < position.first) {
            parent.place(
                part_way(
                    ends.each_ref(),
                    self.samples[position.first].held,
                    position.alpha.into(),
                ),
                &mut transform,
            );
        }
        let frame = parent.frame(self.frame_at(position));
        parent
            .origin(self.anchor)
            .keep_in_place(frame, &mut transform);
        Ok(transform)
    }
}

/// Between two samples, blended as a clip's tracks are.
#[inline(never)]
fn part_way([from, to]: [&Rigid; 2], held: Stepped, alpha: f64) -> Rigid {
    let mut result = *from;
    if !held.contains(Stepped::ROTATION) {
        result.rotation = steady::mix(from.rotation, to.rotation, alpha).normalized();
    }
    if !held.contains(Stepped::TRANSLATION) {
        result.translation = from.translation.lerp(to.translation, alpha);
    }
    result
}
