//! The box of one interval between two samples.
//!
//! # Why it holds
//!
//! Within an interval every track is smooth: a line, a turn about one axis, or, when stepped or
//! cut, a constant. So each joint's position is a smooth curve `p(α)`, and [`Motion`] bounds `|p″|` by
//! the product rule down the chain. Cut the interval into `n` equal parts. A curve strays from the
//! chord of a part by at most `|p″| / (8n²)`, and a box that holds both ends holds the chord. So
//! the box of the `n + 1` decoded points, grown by that and by the radius, holds the whole curve.
//!
//! A held track jumps at the end, so the last of those points is the limit from the left, and
//! the next sample is added too. Every rounding mode gives one of the two samples, and a loop's
//! seam is an interval like any other. The decoder leaves the ideal curve only by `f32` rounding,
//! for which [`Enclosure::rounding`] grows every box at the end.
//!
//! Root motion's path is a line and a turn in each interval too, so a clip that plays in place has
//! one more link in its chain.

use super::motion::{Jet, Motion};
use super::options::BoundsOptions;
use super::rounding::{is_finite, round_outward};
use crate::clip::decode::Position;
use crate::clip::error::require;
use crate::clip::forest::Forest;
use crate::clip::math::algebra::{Frame, Local, Vec3};
use crate::clip::math::steady;
use crate::clip::pose::blend_one;
use crate::clip::{Clip, ClipError, Info, RootMotion};
use crate::{Aabb, Buffer, Error, Stepped, Transform};

/// An interval is cut until the allowance for curvature is this share of the pose's size.
const TIGHTNESS: f64 = 0.005;
/// Or until it has this many parts. The box then still holds, but is looser.
const MOST_PARTS: f64 = 32.0;
/// What one joint's `f32` decoding and composing can add to the relative error of all below it:
/// about twice the sum of their worst cases.
const ROUNDING_PER_JOINT: f64 = 4e-6;

#[derive(Clone, Copy)]
struct Joint {
    frame: Frame<f64>,
    position: Vec3<f64>,
    motion: Motion,
    /// The radius, plus the allowance for curvature.
    padded_radius: f64,
    /// The largest local scale and translation in any interval.
    largest: [f64; 2],
    depth: f64,
}

type Corners = [[f64; 3]; 2];
const EMPTY: Corners = [[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]];

pub(super) struct Enclosure<'a> {
    clip: &'a Clip<'a>,
    info: Info,
    forest: Forest<'a>,
    order: Buffer<usize>,
    radii: &'a [f32],
    base: &'a [Transform],
    root_motion: Option<&'a RootMotion>,
    joints: Buffer<Joint>,
    start: Buffer<Transform>,
    pose: Buffer<Transform>,
}

impl<'a> Enclosure<'a> {
    pub fn new(
        clip: &'a Clip,
        forest: Forest<'a>,
        radii: &'a [f32],
        options: &BoundsOptions<'a>,
    ) -> Result<Self, Error> {
        let (info, allocator) = (clip.info(), options.allocator);
        let origin = Joint {
            frame: Frame::identity(0.0),
            position: Vec3([0.0; 3]),
            motion: Motion::STILL,
            padded_radius: 0.0,
            largest: [0.0; 2],
            depth: 0.0,
        };
        Ok(Self {
            clip,
            info,
            forest,
            order: forest.order(allocator)?,
            radii,
            base: options.additive_base,
            root_motion: options.root_motion,
            // One more entry, the origin, is the parent of every root.
            joints: Buffer::filled(allocator, info.joint_count + 1, origin)?,
            start: Buffer::filled(allocator, info.joint_count, Transform::IDENTITY)?,
            pose: Buffer::filled(allocator, info.joint_count, Transform::IDENTITY)?,
        })
    }

    pub fn fill(mut self, boxes: &mut [Aabb]) -> Result<(), ClipError> {
        for (first, bounds) in boxes.iter_mut().enumerate() {
            let [min, max] = self.interval(first, (first + 1) % self.info.sample_count)?;
            *bounds = round_outward(min, max, 0.0);
        }
        let rounding = self.rounding();
        for bounds in boxes {
            *bounds = round_outward(
                bounds.min.map(f64::from),
                bounds.max.map(f64::from),
                rounding,
            );
            finite(is_finite(bounds))?;
        }
        Ok(())
    }

    fn interval(&mut self, first: usize, second: usize) -> Result<Corners, ClipError> {
        let bend = self.bound_motion(first, second)?;
        self.pad_radii(f64::INFINITY);
        let [min, max] = self.include(Position::at_sample(second), EMPTY)?;
        let size = (Vec3(max) - Vec3(min)).length();
        let allowance = 8.0 * TIGHTNESS * size;
        let wanted = if bend > allowance {
            libm::ceil((bend / allowance).sqrt())
        } else {
            1.0
        };
        let parts = wanted.min(MOST_PARTS);

        self.pad_radii(parts);
        let mut corners = self.include(Position::at_sample(first), [min, max])?;
        // A clamped clip that repeats ends in its first sample.
        if second + 1 == self.info.sample_count && self.root_motion.is_some_and(RootMotion::repeats)
        {
            corners = self.include(Position::at_sample(0), corners)?;
        }
        for part in 1..=parts as u32 {
            corners = self.include(
                Position {
                    first,
                    second,
                    alpha: (f64::from(part) / parts) as f32,
                },
                corners,
            )?;
        }
        Ok(corners)
    }

    /// Returns the largest bound on a position's second derivative.
    fn bound_motion(&mut self, first: usize, second: usize) -> Result<f64, ClipError> {
        self.clip
            .decode_position(Position::at_sample(first), (&mut self.start[..]).into())?;
        self.clip.decode_position(
            Position {
                first,
                second,
                alpha: 1.0,
            },
            (&mut self.pose[..]).into(),
        )?;
        let mut bend = 0.0f64;
        for &joint in self.order.iter() {
            let mut local =
                Motion::between(&self.start[joint], &self.pose[joint], self.info.additive);
            if let Some(mode) = self.info.additive {
                local = Motion::between(self.base(first, joint), self.base(second, joint), None)
                    .with_additive(local, mode);
            }
            let mut motion = self.joints[self.parent(joint)].motion.then(local);
            if let Some(root_motion) = self.root_motion.filter(|it| it.joint() == joint) {
                let (frames, seam) = root_motion.interval(first);
                motion = motion.in_place(frames, seam);
            }
            finite(motion.position.bend.is_finite())?;
            bend = bend.max(motion.position.bend);
            let joint = &mut self.joints[joint];
            joint.motion = motion;
            joint.largest = [
                joint.largest[0].max(local.linear.size),
                joint.largest[1].max(local.position.size),
            ];
        }
        Ok(bend)
    }

    fn pad_radii(&mut self, parts: f64) {
        for (joint, &radius) in self.joints.iter_mut().zip(self.radii) {
            joint.padded_radius =
                f64::from(radius) + joint.motion.position.bend / (8.0 * parts * parts);
        }
    }

    /// Grows `corners` to hold every joint at one position.
    fn include(
        &mut self,
        position: Position,
        [mut min, mut max]: Corners,
    ) -> Result<Corners, ClipError> {
        self.clip
            .decode_position(position, (&mut self.pose[..]).into())?;
        if let Some(motion) = self.root_motion {
            let (joint, transform) = (motion.joint(), &mut self.pose[motion.joint()]);
            motion.keep_in_place(self.clip, position, transform)?;
            let largest = &mut self.joints[joint].largest[1];
            *largest = largest.max(Local::from(&*transform).translation.length());
        }
        let composition = self.info.scale_composition;
        for &joint in self.order.iter() {
            let mut local = Local::from(&self.pose[joint]);
            if let Some(mode) = self.info.additive {
                let [from, to] = [position.first, position.second].map(|at| self.base(at, joint));
                let base = match self.clip.header().is_steady() {
                    true => steady::between(from, to, Stepped::NONE, position.alpha.into()),
                    false => blend_one(from, to, position.alpha),
                };
                local = Local::from(&base).with_additive(&local, mode);
            }
            let parent = &self.joints[self.parent(joint)];
            let centre = parent.position + parent.frame.axes(composition).apply(local.translation);
            let frame = parent.frame.child(&local, composition);
            finite(centre.length_squared().is_finite())?;
            let joint = &mut self.joints[joint];
            (joint.frame, joint.position) = (frame, centre);
            for axis in 0..3 {
                min[axis] = min[axis].min(centre.0[axis] - joint.padded_radius);
                max[axis] = max[axis].max(centre.0[axis] + joint.padded_radius);
            }
        }
        Ok([min, max])
    }

    /// How far `f32` rounding can move any joint. A moving track rounds in proportion to its
    /// largest value anywhere in the clip, since it is stored as an offset from its middle.
    fn rounding(&mut self) -> f64 {
        let mut worst = 0.0f64;
        for &joint in self.order.iter() {
            let [scale, translation] = self.joints[joint].largest.map(Jet::constant);
            let parent = self.joints[self.parent(joint)];
            let joint = &mut self.joints[joint];
            joint.motion = parent.motion.then(Motion {
                linear: scale,
                position: translation,
            });
            joint.depth = parent.depth + 1.0;
            worst = worst.max(ROUNDING_PER_JOINT * joint.depth * joint.motion.position.size);
        }
        worst
    }

    fn parent(&self, joint: usize) -> usize {
        self.forest.parent(joint).unwrap_or(self.info.joint_count)
    }

    fn base(&self, sample: usize, joint: usize) -> &'a Transform {
        &self.base[(sample * self.info.joint_count + joint) % self.base.len()]
    }
}

fn finite(holds: bool) -> Result<(), ClipError> {
    require(
        holds,
        Error::NotFinite,
        "the clip's positions overflow in object space",
    )
}
