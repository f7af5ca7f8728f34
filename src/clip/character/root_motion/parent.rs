//! A character's path as the parent of the joint that carries it sees it.

use super::rigid::Rigid;
use crate::clip::algebra::{Local, Quat, Vec3};
use crate::clip::decode::Position;
use crate::clip::mix::InPlace;
use crate::clip::steady;
use crate::{Allocator, Buffer, Error, Stepped};

/// The parent in object space.
#[derive(Clone, Copy)]
pub(super) struct Parent(pub Local<f64>);

impl Parent {
    /// What takes `joint` from a `frame` in object space to the `anchor`.
    pub fn in_place(&self, joint: usize, frame: Rigid, anchor: Vec3<f64>) -> InPlace {
        let Local {
            rotation, scale, ..
        } = self.0;
        InPlace {
            joint,
            across_seam: None,
            turn: rounded(rotation.conjugate() * frame.rotation.conjugate() * rotation),
            from: self.point(frame.translation),
            to: self.point(anchor),
            scale: [scale.0, scale.0.map(f64::recip)].map(|it| Vec3(it.map(|value| value as f32))),
        }
    }

    /// A child's rotation and translation, from its place in object space.
    pub fn local(&self, object: Rigid) -> (Quat<f32>, Vec3<f32>) {
        (
            rounded(self.0.rotation.conjugate() * object.rotation),
            self.point(object.translation),
        )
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
    /// All but its `turn` and `from` holds at any time.
    first: InPlace,
    /// Those two at each sample.
    frames: Buffer<(Quat<f32>, Vec3<f32>)>,
}

impl UnderFixedParent {
    pub fn new(
        parent: Parent,
        joint: usize,
        frames: impl Iterator<Item = Rigid>,
        anchor: Vec3<f64>,
        allocator: Allocator,
    ) -> Result<Self, Error> {
        let frames = frames.map(|frame| parent.in_place(joint, frame, anchor));
        Ok(Self {
            first: parent.in_place(joint, Rigid::IDENTITY, anchor),
            frames: Buffer::collect(allocator, frames.map(|it| (it.turn, it.from)))?,
        })
    }

    /// At a position that is not across a seam, where the frame holds the parts in `held`.
    #[inline(always)]
    pub fn at(&self, position: Position, held: Stepped) -> InPlace {
        let (mut turn, mut from) = self.frames[position.first];
        if position.is_between() {
            let next = self.frames[position.second];
            if !held.contains(Stepped::ROTATION) {
                turn = steady::mix(turn, next.0, position.alpha).normalized();
            }
            if !held.contains(Stepped::TRANSLATION) {
                from = from.lerp(next.1, position.alpha);
            }
        }
        InPlace {
            turn,
            from,
            ..self.first
        }
    }
}
