//! Two-bone inverse kinematics: bringing the end of a limb to a target.
//!
//! 1. The middle joint bends, in the plane that the limb already bends in, until the end is as far
//!    from the base as the target is. `limb` finds that plane, and `bend` the end's place in it.
//! 2. The base tilts that plane to hold the target: so that it holds the pole too or, with no pole,
//!    by the least turn from the limb's own line to the target's.
//! 3. The base swings within the plane, until the end is on the target's line.
//!
//! Joints between the three keep their local transforms, and count as parts of the bones. The plane
//! does not depend on the target, so the limb moves smoothly with it. No rule can do that for every
//! direction: this one spins where the target is straight opposite the limb or, with a pole, on the
//! line from the base through the pole.

use super::bend::Bend;
use super::limb::Limb;
use super::space::{
    Entry, Vector, across, check_goal, check_pose, least_turn, sum, turned, unit, vector,
};
use crate::clip::error::require;
use crate::clip::math::algebra::Quat;
use crate::clip::math::matrix::Matrix;
use crate::clip::{ClipError, Skeleton};
use crate::{Error, Transform};

/// A squared length below this share of another counts as none beside it.
const NO_LENGTH: f64 = 1e-18;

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
    /// A point in object space for the middle joint to point at. With none, the limb turns as
    /// little as it can.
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
        let (target, pole) = (vector(goal.target), vector(goal.pole.unwrap_or_default()));
        let softness = f64::from(goal.softness);
        let weight = check_goal(sum(target + pole) + softness, goal.weight)?;
        require(
            (0.0..=1.0).contains(&softness),
            Error::OutOfRange,
            "the softness must be from 0 to 1",
        )?;
        let named = [goal.middle, goal.base];
        let limb = Limb::measure(self, pose, goal.joint, named)?;
        let (start, end) = (
            vector(pose[limb.base].translation),
            limb.outward.apply(limb.upper + limb.lower),
        );
        check_pose(sum(start + end))?;
        let entry = Entry::above(self, limb.base, pose, object)?;
        if !entry.exists() || weight == 0.0 {
            return Ok(());
        }
        let wish = Wish {
            end,
            target: entry.point(target) - start,
            pole: goal.pole.is_some().then_some(entry.point(pole) - start),
            softness,
            weight,
        };
        let at_rest = || Limb::measure(self, self.rest_pose(), goal.joint, named).ok();
        if let Some([base, middle]) = solve(&limb, wish, at_rest) {
            (pose[limb.base].rotation, pose[limb.middle].rotation) = (
                turned(&pose[limb.base], base)?,
                turned(&pose[limb.middle], middle)?,
            );
        }
        Ok(())
    }
}

/// A goal in the space of the base's parent, with the base as its origin.
#[derive(Clone, Copy)]
struct Wish {
    /// Where the end is now.
    end: Vector,
    target: Vector,
    pole: Option<Vector>,
    softness: f64,
    weight: f64,
}

/// The turns of the base and of the middle joint, each in its parent's space and not normalised.
/// There are none if a scale of 0 has left the limb nothing to turn.
#[inline(always)]
fn solve(
    limb: &Limb,
    mut wish: Wish,
    at_rest: impl FnOnce() -> Option<Limb>,
) -> Option<[Quat<f64>; 2]> {
    let [upper, lower] = [limb.upper.length_squared(), limb.lower.length_squared()];
    if upper <= NO_LENGTH * lower || lower <= NO_LENGTH * upper {
        return swing_one_bone(&wish);
    }
    let side = limb.side(wish.pole, wish.weight, at_rest);
    let bend = Bend::new(limb, side);
    let normal = bend.normal;
    if normal.length_squared() < f64::MIN_POSITIVE {
        return None;
    }
    if wish.softness > 0.0 || wish.weight < 1.0 {
        wish = eased(wish, &bend);
    }
    let squared = wish.target.length_squared();
    let line = match squared > NO_LENGTH * bend.plane[0].length_squared() {
        true => wish.target,
        false => own_line(&wish, &bend),
    };

    let tilt = match tilt_to_pole(normal, line, wish.pole) {
        Some(tilt) => tilt,
        None => least_turn(own_line(&wish, &bend), line, || normal),
    };
    let [p, q] = bend.place(squared);
    let line = tilt.conjugate().turn(line);
    let base = tilt * least_turn(bend.end([p, q]), line, || normal);
    let lower = limb.upper.scaled(p - 1.0) + side.scaled(q);
    Some([
        base,
        least_turn(limb.lower, lower, || limb.upper.cross(side)),
    ])
}

/// The least turn that takes the plane with this `normal` to hold the `line` and the `pole`, with
/// the middle joint on the pole's side. There is none if the pole lies on the line.
#[inline(always)]
fn tilt_to_pole(normal: Vector, line: Vector, pole: Option<Vector>) -> Option<Quat<f64>> {
    let pole = pole?;
    let wanted = pole.cross(line);
    match wanted.length_squared() > NO_LENGTH * pole.length_squared() * line.length_squared() {
        true => Some(least_turn(normal, wanted, || line)),
        false => None,
    }
}

/// For a limb in which one bone has no length.
#[inline(never)]
fn swing_one_bone(wish: &Wish) -> Option<[Quat<f64>; 2]> {
    let from = unit(wish.end)?;
    let line = unit(from.lerp(unit(wish.target)?, wish.weight))?;
    Some([
        least_turn(from, line, || across(from)),
        Quat([0.0, 0.0, 0.0, 1.0]),
    ])
}

/// The direction that the limb has now, within its plane. It also serves a target at the base.
#[inline(always)]
fn own_line(wish: &Wish, bend: &Bend) -> Vector {
    let normal = bend.normal;
    let flat = normal
        .cross(wish.end)
        .cross(normal)
        .scaled(1.0 / normal.length_squared());
    match flat.length_squared() > NO_LENGTH * bend.plane[0].length_squared() {
        true => flat,
        false => bend.plane[1],
    }
}

/// The same wish, with its softness and its weight worked into its target and its pole.
#[inline(never)]
fn eased(wish: Wish, bend: &Bend) -> Wish {
    let ([shortest, longest], mut distance) = (bend.range(), wish.target.length());
    // Past the start of the soft part, the end falls behind the target, and nears `longest`.
    let soft = wish.softness * longest;
    let past = distance - (longest - soft);
    if past > 0.0 {
        distance = longest - soft * soft / (soft + past);
    }
    let line = unit(wish.target).or_else(|| unit(own_line(&wish, bend)));
    let target = line.map_or(wish.end, |line| line.scaled(distance.max(shortest)));
    let outward = || unit(wish.end.cross(bend.normal)).or(unit(bend.plane[0]));
    let part_way = |pole| Some(outward()?.lerp(unit(pole)?, wish.weight));
    Wish {
        target: wish.end.lerp(target, wish.weight),
        pole: if wish.weight < 1.0 {
            wish.pole.and_then(part_way)
        } else {
            wish.pole
        },
        ..wish
    }
}
