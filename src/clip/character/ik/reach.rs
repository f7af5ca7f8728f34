//! Two-bone inverse kinematics: bringing the end of a limb to a target.
//!
//! ```text
//!                middle
//!          a   ·        ·   b
//!          ·                 ·
//!     base · · · · · d · · · · end
//! ```
//!
//! 1. The middle joint bends, in the plane that the limb already bends in, until the end is as far
//!    from the base as the target is. With x along the upper bone, the end then lies at
//!    `x = (d² + a² − b²) / 2a` and `y = √(d² − x²)`.
//! 2. The base takes the least turn that brings the end onto the line to the target.
//! 3. With a pole, the base also rolls about that line, until the middle joint points at the pole.
//!
//! Joints between the three keep their local transforms, and count as parts of the bones. The plane
//! does not depend on the target, so the limb moves smoothly with it. No rule can do that for every
//! direction: this one spins where the target is straight opposite the limb or, with a pole, on the
//! line from the base through the pole.

use super::space::{
    Inverse, Space, Vector, across, axes_of, check_goal, check_pose, least_turn, sum, turned, unit,
    vector,
};
use crate::clip::algebra::{Local, Mat3, Quat};
use crate::clip::error::require;
use crate::clip::matrix::Matrix;
use crate::clip::{ClipError, Skeleton};
use crate::{Error, Transform};

/// The sine of 15°. A limb that is straighter may be bent a little the wrong way, as a locked knee
/// is, so the pole helps to choose its plane.
const NEARLY_STRAIGHT: f64 = 0.26;
/// Below this sine a bend is mostly compression's error, so the rest pose helps to choose.
const STRAIGHT: f64 = 0.01;
/// A length below this share of the limb's counts as none.
const NO_LENGTH: f64 = 1e-9;
/// Scales that differ by less than this share count as equal. Exporters leave such noise.
const EVEN_SCALE: f64 = 1e-5;

/// Where the end of a limb is to go.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ReachGoal {
    /// The end of the limb, such as a wrist or an ankle. It keeps its local transform.
    pub joint: usize,
    /// The elbow or knee: any ancestor of `joint`. By default, its parent.
    pub middle: Option<usize>,
    /// The shoulder or hip: any ancestor of `middle`. By default, its parent.
    pub base: Option<usize>,
    /// A point in object space.
    pub target: [f32; 3],
    /// A point in object space for the middle joint to point at. With none, the limb turns as little
    /// as it can.
    pub pole: Option<[f32; 3]>,
    /// The share of the limb's length, from 0 to 1, over which it falls behind a target that moves
    /// out of reach. That keeps it from snapping straight. With 0, it reaches all that it can.
    pub softness: f32,
    /// The share of the way that the end goes, from 0 to 1.
    pub weight: f32,
}

impl ReachGoal {
    /// A goal of weight 1 for `joint` and the two joints above it, with no pole and no softness.
    pub fn new(joint: usize, target: [f32; 3]) -> Self {
        Self {
            joint,
            middle: None,
            base: None,
            target,
            pole: None,
            softness: 0.0,
            weight: 1.0,
        }
    }
}

impl Skeleton {
    /// Turns two joints of a local `pose`, so that the end of their limb comes as near to a target
    /// as it can. Bones keep their lengths.
    ///
    /// If you have the pose's current `object` matrices, they save composing the joints above. This
    /// does not allocate, and a call that fails changes nothing.
    #[inline]
    pub fn reach(
        &self,
        pose: &mut [Transform],
        object: Option<&[Matrix]>,
        goal: &ReachGoal,
    ) -> Result<(), ClipError> {
        self.check_arrays(&[pose.len(), object.map_or(pose.len(), <[_]>::len)])?;
        self.check_joint(goal.joint)?;
        let (softness, pole) = (goal.softness.into(), goal.pole.unwrap_or_default());
        let weight = check_goal(
            sum(vector(goal.target) + vector(pole)) + softness,
            goal.weight,
        )?;
        require(
            (0.0..=1.0).contains(&softness),
            Error::OutOfRange,
            "the softness must be from 0 to 1",
        )?;
        let limb = Limb::measure(self, pose, goal)?;
        let space = Space::above(self, limb.base, pose, object);
        let Some(enter) = space.entry()?.filter(|_| weight > 0.0) else {
            return Ok(());
        };
        let start = vector(pose[limb.base].translation);
        check_pose(sum(start))?;
        let wish = Wish {
            target: enter(goal.target) - start,
            pole: goal.pole.map(|pole| enter(pole) - start),
            softness,
            weight,
        };
        let at_rest = || Limb::measure(self, self.rest_pose(), goal).ok();
        if let Some([base, middle]) = limb.solve(&wish, at_rest) {
            (pose[limb.base].rotation, pose[limb.middle].rotation) = (
                turned(&pose[limb.base], base)?,
                turned(&pose[limb.middle], middle)?,
            );
        }
        Ok(())
    }
}

/// A goal in the space of the base's parent, with the base as its origin.
struct Wish {
    target: Vector,
    pole: Option<Vector>,
    softness: f64,
    weight: f64,
}

/// Two bones, in the space of the middle joint's parent, where that joint turns.
struct Limb {
    base: usize,
    middle: usize,
    upper: Vector,
    lower: Vector,
    /// From there to the space of the base's parent.
    outward: Mat3<f64>,
}

impl Limb {
    #[inline(always)]
    fn measure(
        skeleton: &Skeleton,
        pose: &[Transform],
        goal: &ReachGoal,
    ) -> Result<Self, ClipError> {
        let above = |joint| {
            let detail = "the limb needs a middle joint above its end, and a base above that";
            let error = || ClipError::new(Error::InvalidParents, detail).at_joint(goal.joint);
            skeleton.parent(joint).ok_or_else(error)
        };
        let (mut middle, mut lower) = (above(goal.joint)?, vector(pose[goal.joint].translation));
        loop {
            let local = Local::from(&pose[middle]);
            lower = local.rotation.turn(local.scale * lower);
            if goal.middle.is_none_or(|named| named == middle) {
                break;
            }
            (middle, lower) = (above(middle)?, lower + local.translation);
        }
        let (mut base, mut upper) = (above(middle)?, vector(pose[middle].translation));
        let mut outward = axes_of(&pose[base]);
        while goal.base.is_some_and(|named| named != base) {
            let inward = Inverse::of(&outward);
            if inward.exists() {
                upper = upper + inward.apply(vector(pose[base].translation));
            }
            base = above(base)?;
            outward = axes_of(&pose[base]).times(outward);
        }
        check_pose(sum(outward.apply(upper + lower)))?;
        Ok(Self {
            base,
            middle,
            upper,
            lower,
            outward,
        })
    }

    /// The turns of the base and of the middle joint, each in its parent's space and not normalised.
    /// There are none if a scale of 0 has left the limb nothing to turn.
    #[inline(always)]
    fn solve(&self, wish: &Wish, at_rest: impl FnOnce() -> Option<Self>) -> Option<[Quat<f64>; 2]> {
        let (a, b) = (self.upper.length(), self.lower.length());
        let end = self.outward.apply(self.upper + self.lower);
        if a.min(b) <= NO_LENGTH * (a + b) {
            let line = unit(end)?.lerp(unit(wish.target)?, wish.weight);
            let swing = least_turn(end, unit(line)?, || across(end));
            return Some([swing, Quat([0.0, 0.0, 0.0, 1.0])]);
        }
        let along = self.upper.scaled(1.0 / a);
        let side = self.side(along, b, wish, at_rest);
        let plane = [self.outward.apply(along), self.outward.apply(side)];
        let (normal, scale) = (plane[0].cross(plane[1]), plane[0].length());
        if !normal.length_squared().is_normal() {
            return None;
        }

        let (longest, own_line) = ((a + b) * scale, || unit(end).or(unit(plane[0])));
        let shortest = ((a - b).abs() * scale).max(NO_LENGTH * longest);
        let (mut line, wanted) = match wish.target.length() {
            length if length > NO_LENGTH * longest => (wish.target, length),
            _ => (own_line()?, 0.0),
        };
        let mut distance = softened(wanted, longest, wish.softness).max(shortest);
        if wish.weight < 1.0 {
            let point = end.lerp(unit(line)?.scaled(distance), wish.weight);
            (line, distance) = (unit(point).or_else(own_line)?, point.length().max(shortest));
        }

        let [x, y] = place_end(plane, [a, b], distance / scale);
        let lower = along.scaled(x - a) + side.scaled(y);
        let bend = least_turn(self.lower, lower, || along.cross(side));
        let mut swing = least_turn(plane[0].scaled(x) + plane[1].scaled(y), line, || normal);
        if let Some(mut pole) = wish.pole {
            if wish.weight < 1.0 {
                let own = unit(end.cross(normal)).or(unit(plane[0]))?;
                pole = own.lerp(unit(pole).unwrap_or(own), wish.weight);
            }
            let wanted = pole.cross(line);
            let least = NO_LENGTH * NO_LENGTH * pole.length_squared() * line.length_squared();
            if wanted.length_squared() > least {
                swing = least_turn(swing.turn(normal), wanted, || line) * swing;
            }
        }
        Some([swing, bend])
    }

    /// The direction, at right angles to the upper bone, to which the lower one is to bend.
    #[inline(always)]
    fn side(
        &self,
        along: Vector,
        b: f64,
        wish: &Wish,
        at_rest: impl FnOnce() -> Option<Self>,
    ) -> Vector {
        let (ahead, side) = (along.dot(self.lower), off(along, self.lower));
        let length = side.length();
        match length
            >= b * if ahead > 0.0 {
                NEARLY_STRAIGHT
            } else {
                STRAIGHT
            } {
            true => side.scaled(1.0 / length),
            false => self.side_when_straight(along, side.scaled(1.0 / b), wish, at_rest),
        }
    }

    /// `side` is the limb's own, with the sine of its bend as its length. Each hint fades in as that
    /// falls, so the plane does not jump when a limb straightens.
    #[inline(never)]
    fn side_when_straight(
        &self,
        along: Vector,
        mut side: Vector,
        wish: &Wish,
        at_rest: impl FnOnce() -> Option<Self>,
    ) -> Vector {
        let inward = Inverse::of(&self.outward);
        let pole = wish
            .pole
            .filter(|_| inward.exists() && along.dot(self.lower) > 0.0);
        if let Some(pole) = pole.and_then(|pole| unit(off(along, inward.apply(pole)))) {
            side = side - pole.scaled(wish.weight * (NEARLY_STRAIGHT - side.length()));
        }
        let any = || unit(across(along)).unwrap_or(along);
        if side.length() < STRAIGHT {
            let resting =
                at_rest().and_then(|rest| unit(off(unit(rest.upper)?, unit(rest.lower)?)));
            let hint = resting.and_then(|side| unit(off(along, side)));
            side = side + hint.unwrap_or_else(any).scaled(STRAIGHT - side.length());
        }
        // What is left of a vector that was nearly along the bone is not quite at right angles to it.
        unit(side)
            .map(|side| off(along, side))
            .filter(|it| it.length() > 0.5)
            .and_then(unit)
            .unwrap_or_else(any)
    }
}

/// The part of `vector` that is at right angles to a unit `axis`.
#[inline(always)]
fn off(axis: Vector, vector: Vector) -> Vector {
    vector - axis.scaled(axis.dot(vector))
}

/// How far a limb goes toward a target at `distance`. Past the start of its soft part, it slows at
/// once from the target's speed, and comes ever nearer to `longest`.
#[inline(always)]
fn softened(distance: f64, longest: f64, softness: f64) -> f64 {
    let soft = softness * longest;
    match distance - (longest - soft) {
        past if past > 0.0 => longest - soft * soft / (soft + past),
        _ => distance,
    }
}

/// Where the end lies when it is `distance` from the base, along the upper bone and across it.
/// `plane` has those two directions as the base's parent sees them, and `distance` counts in the first.
#[inline(always)]
fn place_end(plane: [Vector; 2], [a, b]: [f64; 2], distance: f64) -> [f64; 2] {
    let [first, second] = plane.map(Vector::length_squared);
    if (second - first).abs() + plane[0].dot(plane[1]).abs() <= EVEN_SCALE * first {
        let x = (distance * distance + (a - b) * (a + b)) * (0.5 / a);
        return [x, ((distance - x) * (distance + x)).max(0.0).sqrt()];
    }
    // Under an uneven scale the end moves on an ellipse. Halve the range from straight to folded.
    let end_at = |share: f64| {
        let [c, s] = [1.0 - share, share];
        let b = b / (c * c + s * s);
        [a + b * (c * c - s * s), b * 2.0 * s * c]
    };
    let share = (2..44).fold(0.5, |share: f64, halvings| {
        let [x, y] = end_at(share);
        let reached = (plane[0].scaled(x) + plane[1].scaled(y)).length_squared();
        share + (reached - distance * distance * first).signum() / (1u64 << halvings) as f64
    });
    end_at(share)
}
