//! The two bones of a limb, and the plane in which they bend.

use super::space::{Entry, Vector, across, axes_of, unit, vector};
use crate::clip::math::algebra::{Local, Mat3};
use crate::clip::{ClipError, Skeleton};
use crate::{Error, Transform};

/// The sine of 15°. A limb that is straighter may be bent a little the wrong way, as a locked knee
/// is, so the pole helps to choose its plane.
const NEARLY_STRAIGHT: f64 = 0.26;
/// Below this sine a bend is mostly compression's error, so the rest pose helps to choose.
const STRAIGHT: f64 = 0.01;

/// Two bones, in the space of the middle joint's parent, where that joint turns.
pub(super) struct Limb {
    pub base: usize,
    pub middle: usize,
    pub upper: Vector,
    pub lower: Vector,
    /// From there to the space of the base's parent.
    pub outward: Mat3<f64>,
}

impl Limb {
    /// With no `named_middle` or `named_base`, each is the parent of the joint before.
    #[inline(always)]
    pub fn measure(
        skeleton: &Skeleton,
        pose: &[Transform],
        end: usize,
        [named_middle, named_base]: [Option<usize>; 2],
    ) -> Result<Self, ClipError> {
        let above = |joint| {
            let detail = "the limb needs a middle joint above its end, and a base above that";
            let error = || ClipError::new(Error::InvalidParents, detail).at_joint(end);
            skeleton.parent(joint).ok_or_else(error)
        };
        let (mut middle, mut lower) = (above(end)?, vector(pose[end].translation));
        loop {
            let local = Local::from(&pose[middle]);
            lower = local.rotation.turn(local.scale * lower);
            if named_middle.is_none_or(|named| named == middle) {
                break;
            }
            (middle, lower) = (above(middle)?, lower + local.translation);
        }
        let (mut base, mut upper) = (above(middle)?, vector(pose[middle].translation));
        let mut outward = axes_of(&pose[base]);
        while named_base.is_some_and(|named| named != base) {
            let inward = Entry::of(&outward);
            if inward.exists() {
                upper = upper + inward.point(vector(pose[base].translation));
            }
            base = above(base)?;
            outward = axes_of(&pose[base]).times(outward);
        }
        Ok(Self {
            base,
            middle,
            upper,
            lower,
            outward,
        })
    }

    /// A direction at right angles to the upper bone, to which the lower one is to bend. `pole` is
    /// seen from the base in its parent's space, and has that much `say`. Neither bone may be zero.
    #[inline(always)]
    pub fn side(
        &self,
        pole: Option<Vector>,
        say: f64,
        at_rest: impl FnOnce() -> Option<Self>,
    ) -> Vector {
        let (upper, ahead) = (self.upper.length_squared(), self.upper.dot(self.lower));
        let lengths = upper * self.lower.length_squared();
        let least = if ahead > 0.0 {
            NEARLY_STRAIGHT
        } else {
            STRAIGHT
        };
        match ahead * ahead <= lengths * (1.0 - least * least) {
            true => self.lower - self.upper.scaled(ahead / upper),
            false => self.side_when_straight(pole.filter(|_| ahead > 0.0), say, at_rest),
        }
    }

    /// Each hint fades in as the limb's own bend fades out, so the plane does not jump.
    #[inline(never)]
    fn side_when_straight(
        &self,
        pole: Option<Vector>,
        say: f64,
        at_rest: impl FnOnce() -> Option<Self>,
    ) -> Vector {
        let along = self.upper.scaled(1.0 / self.upper.length());
        // Its length is the sine of the bend.
        let mut side = off(along, self.lower).scaled(1.0 / self.lower.length());
        let inward = Entry::of(&self.outward);
        if let Some(pole) = pole.filter(|_| inward.exists())
            && let Some(pole) = direction_off(along, inward.point(pole))
        {
            side = side - pole.scaled(say * (NEARLY_STRAIGHT - side.length()));
        }
        let any = || across(along).scaled(1.0 / across(along).length());
        if side.length() < STRAIGHT {
            let resting = at_rest().and_then(|rest| direction_off(unit(rest.upper)?, rest.lower));
            let hint = resting.and_then(|side| direction_off(along, side));
            side = side + hint.unwrap_or_else(any).scaled(STRAIGHT - side.length());
        }
        (direction_off(along, side).unwrap_or_else(any)).scaled(self.lower.length())
    }
}

/// The part of `vector` that is at right angles to a unit `axis`.
fn off(axis: Vector, vector: Vector) -> Vector {
    vector - axis.scaled(axis.dot(vector))
}

/// The direction of that part, unless it is no more than the rounding of `f32`.
fn direction_off(axis: Vector, vector: Vector) -> Option<Vector> {
    let part = off(axis, vector);
    unit(part).filter(|_| part.length() > 1e-6 * vector.length())
}
