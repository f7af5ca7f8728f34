//! A character's path as the parent of the joint that carries it sees it.

use super::rigid::Rigid;
use crate::clip::decode::Position;
use crate::clip::math::algebra::{Local, Quat, Vec3};
use crate::clip::math::series;
use crate::{Allocator, Buffer, Error, Transform};

/// The parent in object space.
#[derive(Clone, Copy)]
pub(super) struct Parent(pub Local<f64>);

/// A frame of the path.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// Undoes its heading.
    turn: Quat<f32>,
    point: Vec3<f32>,
}

/// Where the joint stands once it is in place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    anchor: Vec3<f32>,
    /// The parent's scale, under which a turn is rigid, and its inverse.
    scales: [Vec3<f32>; 2],
}

impl Origin {
    /// Carries `transform` from `frame` to here.
    #[inline(always)]
    pub fn keep_in_place(&self, frame: Frame, transform: &mut Transform) {
        let offset = (Vec3(transform.translation) - frame.point) * self.scales[0];
        transform.translation =
            (self.anchor + (offset + frame.turn.unit_change(offset)) * self.scales[1]).0;
        transform.rotation = (frame.turn * Quat(transform.rotation)).0;
    }
}

/// Each of these takes its argument in object space.
impl Parent {
    pub fn frame(&self, frame: Rigid) -> Frame {
        let own = self.0.rotation;
        Frame {
            turn: rounded(own.conjugate() * frame.rotation.conjugate() * own),
            point: self.point(frame.translation),
        }
    }

    pub fn origin(&self, anchor: Vec3<f64>) -> Origin {
        let Vec3(scale) = self.0.scale;
        Origin {
            anchor: self.point(anchor),
            scales: [scale, scale.map(f64::recip)].map(|it| Vec3(it.map(|value| value as f32))),
        }
    }

    /// Puts a `child` at `object`.
    pub fn place(&self, object: Rigid, child: &mut Transform) {
        child.rotation = rounded(self.0.rotation.conjugate() * object.rotation).0;
        child.translation = self.point(object.translation).0;
    }

    fn point(&self, point: Vec3<f64>) -> Vec3<f32> {
        let Vec3(turned) = self.0.rotation.conjugate().turn(point - self.0.translation);
        Vec3([0, 1, 2].map(|axis| (turned[axis] / self.0.scale.0[axis]) as f32))
    }
}

fn rounded(rotation: Quat<f64>) -> Quat<f32> {
    Quat(rotation.normalized().0.map(|value| value as f32))
}

/// Under a parent that never moves, blending two frames and bringing them into its space can be
/// done in either order. So each is brought there once.
#[derive(Debug)]
pub(super) struct UnderFixedParent {
    origin: Origin,
    /// One for each sample, and the gap to the next if that is a narrow turn and nothing holds.
    frames: Buffer<(Frame, Option<f32>)>,
}

impl UnderFixedParent {
    pub fn new(
        parent: Parent,
        frames: impl Iterator<Item = (Rigid, Option<f64>)>,
        anchor: Vec3<f64>,
        allocator: Allocator,
    ) -> Result<Self, Error> {
        Ok(Self {
            origin: parent.origin(anchor),
            frames: Buffer::collect(
                allocator,
                frames.map(|(frame, gap)| (parent.frame(frame), gap.map(|gap| gap as f32))),
            )?,
        })
    }

    /// Does so, unless the position lies in a wide turn, a hold or a seam. Returns whether it did.
    #[inline(always)]
    pub fn keep_in_place(&self, position: Position, transform: &mut Transform) -> bool {
        let (mut frame, gap) = self.frames[position.first];
        if position.is_between() {
            let Some(gap) = gap.filter(|_| position.first < position.second) else {
                return false;
            };
            let (next, _) = &self.frames[position.second];
            frame.turn = series::turn(frame.turn, next.turn, gap, position.alpha);
            frame.point = frame.point.lerp(next.point, position.alpha);
        }
        self.origin.keep_in_place(frame, transform);
        true
    }
}
