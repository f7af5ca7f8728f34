//! Taking a character's path out of the joint that carries it, at one time.

use crate::Transform;
use crate::clip::algebra::{Quat, Real, Vec3};

/// All of this is in the space of the joint's parent.
#[derive(Clone, Copy, Debug)]
pub(in crate::clip) struct InPlace {
    pub joint: usize,
    /// Stands for the joint's own rotation and translation, where a clip slides back to its start.
    pub across_seam: Option<(Quat<f32>, Vec3<f32>)>,
    /// Undoes the heading. It has unit length.
    pub turn: Quat<f32>,
    /// Where the path is, and where that point goes.
    pub from: Vec3<f32>,
    pub to: Vec3<f32>,
    /// The parent's scale, under which the turn is rigid, and its inverse.
    pub scale: [Vec3<f32>; 2],
}

impl InPlace {
    /// One joint and a lane of eight get the same bits.
    #[inline(always)]
    pub fn apply<T: Real>(&self, own: (Quat<T>, Vec3<T>)) -> (Quat<T>, Vec3<T>) {
        let like = own.0.w();
        let (rotation, translation) = match self.across_seam {
            Some((rotation, translation)) => (
                Quat::constant(like, rotation.0),
                Vec3::constant(like, translation.0),
            ),
            None => own,
        };
        let turn = Quat::constant(like, self.turn.0);
        let offset = (translation - Vec3::constant(like, self.from.0))
            * Vec3::constant(like, self.scale[0].0);
        let offset = turn.turn(offset) * Vec3::constant(like, self.scale[1].0);
        (turn * rotation, Vec3::constant(like, self.to.0) + offset)
    }

    #[inline]
    pub fn apply_to(&self, transform: &mut Transform) {
        let own = (Quat(transform.rotation), Vec3(transform.translation));
        (Quat(transform.rotation), Vec3(transform.translation)) = self.apply(own);
    }
}
