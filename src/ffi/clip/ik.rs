//! Correcting a pose: inverse kinematics, and the ways to and from object space.

use super::skeleton::bxb_skeleton;
use crate::clip::pose::Matrix;
use crate::clip::{AimGoal, ClipError, ReachGoal, Skeleton};
use crate::ffi::boundary::{Handle, status};
use crate::ffi::diagnostic::diagnosed;
use crate::ffi::sized::{self, Growable};
use crate::ffi::{bxb_diagnostic, bxb_matrix, bxb_status, bxb_transform, pointers};
use crate::{Error, Transform};

/// Where the end of a limb is to go.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_reach_goal {
    /// Set by `bxb_reach_goal_init`.
    pub size: u32,
    /// The end of the limb, such as a wrist or an ankle. It keeps its local transform.
    pub joint: u32,
    /// The elbow or knee: any ancestor of `joint`. The default, -1, is its parent.
    pub middle: i32,
    /// The shoulder or hip: any ancestor of `middle`. The default, -1, is its parent.
    pub base: i32,
    /// Optional: x, y and z of a point in object space for the middle joint to point at. With none,
    /// the limb turns as little as it can.
    pub pole: *const f32,
    /// A point in object space.
    pub target: [f32; 3],
    /// The share of the limb's length, from 0 to 1, over which it falls behind a target that moves
    /// out of reach. That keeps it from snapping straight. With the default, 0, it reaches all that
    /// it can.
    pub softness: f32,
    /// The share of the way that the end goes, from 0 to 1. The default is 1.
    pub weight: f32,
    /// Unused.
    pub reserved: u32,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers and a nullable pointer.
unsafe impl Growable for bxb_reach_goal {}

impl Default for bxb_reach_goal {
    fn default() -> Self {
        Self {
            size: 0,
            joint: 0,
            middle: -1,
            base: -1,
            pole: std::ptr::null(),
            target: [0.0; 3],
            softness: 0.0,
            weight: 1.0,
            reserved: 0,
        }
    }
}

/// Fills in the defaults. `size` is your `sizeof(bxb_reach_goal)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_reach_goal_init(goal: *mut bxb_reach_goal, size: usize) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe { sized::init(goal, size) })
}

/// What a joint is to point at.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_aim_goal {
    /// Set by `bxb_aim_goal_init`.
    pub size: u32,
    /// The joint that turns.
    pub joint: u32,
    /// A point in object space.
    pub target: [f32; 3],
    /// The direction that is to point there, in the joint's own space. It must be set, and may have
    /// any length but 0.
    pub forward: [f32; 3],
    /// The share of the turn to make, from 0 to 1. The default is 1.
    pub weight: f32,
}

// SAFETY: `repr(C)`, starts with its size, and holds only numbers.
unsafe impl Growable for bxb_aim_goal {}

impl Default for bxb_aim_goal {
    fn default() -> Self {
        Self {
            size: 0,
            joint: 0,
            target: [0.0; 3],
            forward: [0.0; 3],
            weight: 1.0,
        }
    }
}

/// Fills in the defaults. `size` is your `sizeof(bxb_aim_goal)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_aim_goal_init(goal: *mut bxb_aim_goal, size: usize) -> bxb_status {
    // SAFETY: the conventions.
    status(|| unsafe { sized::init(goal, size) })
}

/// The body of a call that has a solver turn the `local` pose toward a goal.
///
/// # Safety
/// The pointers must follow the conventions, and each array must have `count` entries.
#[inline(always)]
unsafe fn correct<Goal: Growable>(
    skeleton: *const bxb_skeleton,
    goal: *const Goal,
    (local, object, count): (*mut bxb_transform, *const bxb_matrix, usize),
    diagnostic: *mut bxb_diagnostic,
    solve: impl FnOnce(&Skeleton, &mut [Transform], Option<&[Matrix]>, Goal) -> Result<(), ClipError>,
) -> bxb_status {
    // SAFETY: the caller's contract; a `bxb_skeleton` is always a `Handle<Skeleton>`, and the Rust
    // types have the layouts of the C ones.
    unsafe {
        diagnosed(diagnostic, || {
            let (skeleton, goal) = (
                Handle::borrow(skeleton.cast())?,
                sized::read_required(goal)?,
            );
            let local = pointers::array_mut(local.cast(), count)?;
            let object = (!object.is_null()).then(|| pointers::array(object.cast(), count));
            solve(skeleton, local, object.transpose()?, goal)
        })
    }
}

/// Two-bone inverse kinematics. It turns two joints of the `local` pose, so that the end of their
/// limb comes as near to the target as it can. Bones keep their lengths. `count` is the skeleton's
/// joint count. `object` may be null; if you have the pose's current matrices, they save composing
/// the joints above. Joints that are not a chain get `BXB_ERROR_INVALID_PARENTS`, and a NaN gets
/// `BXB_ERROR_NOT_FINITE`. This does not allocate, and nor do the three below.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_reach(
    skeleton: *const bxb_skeleton,
    goal: *const bxb_reach_goal,
    local: *mut bxb_transform,
    object: *const bxb_matrix,
    count: usize,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    let arrays = (local, object, count);
    let named = |joint: i32| (joint != -1).then_some(joint.cast_unsigned() as usize);
    // SAFETY: the conventions.
    unsafe {
        correct(
            skeleton,
            goal,
            arrays,
            diagnostic,
            |skeleton, local, object, given| {
                let goal = ReachGoal {
                    joint: given.joint as usize,
                    middle: named(given.middle),
                    base: named(given.base),
                    target: given.target,
                    pole: (pointers::optional_array(given.pole.cast(), 1)?.first()).copied(),
                    softness: given.softness,
                    weight: given.weight,
                };
                skeleton.reach(local, object, &goal)
            },
        )
    }
}

/// Turns one joint of the `local` pose toward the target, by the least turn. A target at the joint
/// leaves it as it is. The other arguments are those of `bxb_skeleton_reach`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_aim(
    skeleton: *const bxb_skeleton,
    goal: *const bxb_aim_goal,
    local: *mut bxb_transform,
    object: *const bxb_matrix,
    count: usize,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    let arrays = (local, object, count);
    // SAFETY: the conventions.
    unsafe {
        correct(
            skeleton,
            goal,
            arrays,
            diagnostic,
            |skeleton, local, object, given| {
                let goal = AimGoal {
                    joint: given.joint as usize,
                    target: given.target,
                    forward: given.forward,
                    weight: given.weight,
                };
                skeleton.aim(local, object, &goal)
            },
        )
    }
}

/// Brings object space up to date for `joint` and all below it, once their `local` transforms have
/// changed. They get the bits of a whole pass. Either form of object space may be null, and each
/// array has the skeleton's joint count. A subset updates only the joints that it evaluates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_update_object(
    skeleton: *const bxb_skeleton,
    joint: usize,
    local: *const bxb_transform,
    object_matrices: *mut bxb_matrix,
    object_transforms: *mut bxb_transform,
    count: usize,
) -> bxb_status {
    // SAFETY: the conventions; the handle is as above, and the Rust types have the layouts of the C
    // ones.
    unsafe {
        Handle::read(skeleton.cast(), |skeleton: &Skeleton| {
            let local = pointers::array(local.cast(), count)?;
            let matrices = pointers::optional_array_mut(object_matrices.cast(), count)?;
            let transforms = pointers::optional_array_mut(object_transforms.cast(), count)?;
            if matrices.is_none() && transforms.is_none() {
                return Err(Error::NullPointer);
            }
            (matrices.map_or(Ok(()), |all| {
                skeleton.update_object_matrices(local, joint, all)
            }))
            .and_then(|()| {
                transforms.map_or(Ok(()), |all| {
                    skeleton.update_object_transforms(local, joint, all)
                })
            })
            .map_err(|error| error.kind)
        })
    }
}

/// Turns `object_transforms` into the local pose that gives them, in place, as for a ragdoll.
/// `count` is the skeleton's joint count. A subset converts only the joints that it evaluates. On
/// an axis where a parent's scale is 0, a joint takes the rest pose's translation and scale. A NaN
/// or a zero quaternion gets `BXB_ERROR_NOT_FINITE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_skeleton_to_local(
    skeleton: *const bxb_skeleton,
    object_transforms: *mut bxb_transform,
    count: usize,
    diagnostic: *mut bxb_diagnostic,
) -> bxb_status {
    // SAFETY: as in `correct`.
    unsafe {
        diagnosed(diagnostic, || -> Result<(), ClipError> {
            let skeleton: &Skeleton = Handle::borrow(skeleton.cast())?;
            skeleton.to_local(pointers::array_mut(object_transforms.cast(), count)?)
        })
    }
}
