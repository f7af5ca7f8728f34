//! A character's joints, rest pose and skin.

use super::plan::Plan;
use crate::clip::error::require;
use crate::clip::forest::Forest;
use crate::clip::matrix::Matrix;
use crate::clip::raw::{Role, check_transforms, is_optional};
use crate::clip::{Clip, ClipError, MAX_JOINTS, Names, pose};
use crate::simd::Backend;
use crate::{Allocator, Buffer, Error, SimdLevel, Transform};

/// What a skeleton has besides its parents. Each list may be left empty.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SkeletonOptions<'a> {
    /// What a joint takes when no blend layer gives it weight. By default, the identity.
    pub rest_pose: &'a [Transform],
    /// One for each joint.
    pub joint_names: &'a [&'a str],
    /// The joint of each skinning matrix. By default, every joint in order.
    pub skin_joints: &'a [u32],
    /// One for each skinning matrix. By default, the inverse of its joint's rest pose in object
    /// space, or the identity where that has no inverse.
    pub inverse_binds: &'a [Matrix],
    /// The level to evaluate with; the best by default. Each clip decodes at its own.
    pub simd: Option<SimdLevel>,
    /// For the skeleton and its subsets.
    pub allocator: Allocator,
}

/// A hierarchy of joints that is ready to evaluate. It never changes, so threads may share it.
///
/// ```
/// use boxbone::Transform;
/// use boxbone::clip::{Character, Layer, Skeleton, SkeletonOptions, pose::Matrix};
///
/// let skeleton = Skeleton::new(&[-1, 0], &SkeletonOptions::default())?;
/// let slide = |x| [Transform { translation: [x, 0.0, 0.0], ..Transform::IDENTITY }; 2];
/// let (near, far) = (slide(1.0), slide(3.0));
/// let layers = [Layer::from_pose(&near), Layer::from_pose(&far).with_weight(3.0)];
///
/// let mut object = [Matrix::default(); 2];
/// let mut character = Character::new(&layers);
/// character.object_matrices = Some(&mut object);
/// skeleton.evaluate(&mut [character], &mut vec![0; skeleton.scratch_bytes()])?;
/// assert!((object[1].translation[0] - 5.0).abs() < 1e-6);
/// # Ok::<(), boxbone::clip::ClipError>(())
/// ```
#[derive(Debug)]
pub struct Skeleton {
    pub(super) plan: Plan,
    pub(super) backend: Backend,
    /// Whether any scale of the rest pose is not 1.
    pub(super) scaled: bool,
    /// The checksum of the parents, as a clip would store them.
    pub(in crate::clip) parents_hash: u32,
    parents: Buffer<i32>,
    rest_pose: Buffer<Transform>,
    /// A NUL follows each.
    names: Buffer<u8>,
    skin_joints: Buffer<u32>,
    inverse_binds: Buffer<Matrix>,
}

impl Skeleton {
    /// `parents` has each joint's parent, or -1 for a root, in any order. Everything is copied.
    pub fn new(parents: &[i32], options: &SkeletonOptions) -> Result<Self, ClipError> {
        let (allocator, joints) = (options.allocator, parents.len());
        let (backend, forest) = (Backend::new(options.simd)?, Forest::new(parents)?);
        check(options, joints)?;
        let rest_pose = match options.rest_pose {
            [] => Buffer::filled(allocator, joints, Transform::IDENTITY)?,
            given => Buffer::from_slice(allocator, given)?,
        };
        let skin_joints = match options.skin_joints {
            [] => Buffer::collect(allocator, 0..joints as u32)?,
            given => Buffer::from_slice(allocator, given)?,
        };
        let inverse_binds = match options.inverse_binds {
            [] => {
                let mut object = Buffer::filled(allocator, joints, Matrix::default())?;
                pose::to_object_matrices(&rest_pose, parents, &mut object)?;
                let inverse = |&joint: &u32| object[joint as usize].inverse();
                let inverses = skin_joints.iter().map(inverse);
                Buffer::collect(
                    allocator,
                    inverses.map(|one| one.unwrap_or(Matrix::IDENTITY)),
                )?
            }
            given => Buffer::from_slice(allocator, given)?,
        };
        let names = options
            .joint_names
            .iter()
            .flat_map(|name| name.bytes().chain([0]));
        let mut hasher = crc32fast::Hasher::new();
        for &parent in parents {
            hasher.update(&(parent as u16).to_le_bytes());
        }
        let skin = (&*skin_joints, &*inverse_binds);
        Ok(Self {
            plan: Plan::new(forest, 0..joints, &rest_pose, skin, allocator)?,
            backend,
            scaled: rest_pose.iter().any(|rest| rest.scale != [1.0; 3]),
            parents_hash: hasher.finalize(),
            parents: Buffer::from_slice(allocator, parents)?,
            names: Buffer::collect(allocator, names)?,
            rest_pose,
            skin_joints,
            inverse_binds,
        })
    }

    /// The same skeleton, but one that evaluates only `joints` and their ancestors, for a level of
    /// detail or a socket. Joints keep their numbers, so it takes the same layers and arrays, and
    /// gives the same bits. The outputs of the other joints are left alone.
    pub fn subset(&self, joints: &[u32]) -> Result<Self, ClipError> {
        require(
            joints
                .iter()
                .all(|&joint| (joint as usize) < self.joint_count()),
            Error::OutOfRange,
            "the subset names a joint that the skeleton does not have",
        )?;
        let (allocator, forest) = (self.allocator(), Forest::new(&self.parents)?);
        let wanted = joints.iter().map(|&joint| joint as usize);
        let skin = (self.skin_joints(), self.inverse_binds());
        Ok(Self {
            plan: Plan::new(forest, wanted, &self.rest_pose, skin, allocator)?,
            parents: Buffer::from_slice(allocator, &self.parents)?,
            rest_pose: Buffer::from_slice(allocator, &self.rest_pose)?,
            names: Buffer::from_slice(allocator, &self.names)?,
            skin_joints: Buffer::from_slice(allocator, &self.skin_joints)?,
            inverse_binds: Buffer::from_slice(allocator, &self.inverse_binds)?,
            ..*self
        })
    }

    /// The number of joints, those that a subset leaves out included.
    #[inline]
    pub fn joint_count(&self) -> usize {
        self.parents.len()
    }

    /// The joints that are evaluated, each after its parent.
    pub fn evaluated_joints(&self) -> &[u16] {
        &self.plan.joints().as_flattened()[..self.plan.count()]
    }

    /// Each joint's parent, or -1.
    pub fn parents(&self) -> &[i32] {
        &self.parents
    }

    /// The rest pose, bit for bit as it was given.
    pub fn rest_pose(&self) -> &[Transform] {
        &self.rest_pose
    }

    /// Each joint's name, when they were given.
    pub fn joint_names(&self) -> Option<Names<'_>> {
        (!self.names.is_empty()).then(|| Names::new(&self.names))
    }

    /// The joint of each skinning matrix.
    #[inline]
    pub fn skin_joints(&self) -> &[u32] {
        &self.skin_joints
    }

    /// The inverse bind matrix of each skinning matrix.
    pub fn inverse_binds(&self) -> &[Matrix] {
        &self.inverse_binds
    }

    /// The level that evaluates this skeleton.
    pub fn simd(&self) -> SimdLevel {
        self.backend.level()
    }

    pub(crate) fn allocator(&self) -> Allocator {
        self.parents.allocator()
    }

    /// Fails unless `clip` animates these joints.
    #[inline]
    pub(in crate::clip) fn check_joints(&self, clip: &Clip) -> Result<(), ClipError> {
        require(
            usize::from(clip.header().joints) == self.joint_count(),
            Error::InvalidArgument,
            "the clip and the skeleton have different numbers of joints",
        )?;
        require(
            clip.parents_hash
                .is_none_or(|hash| hash == self.parents_hash),
            Error::InvalidParents,
            "the parents that the clip stores are not the skeleton's",
        )
    }

    /// Fails unless `clip` animates these joints and can decode them.
    #[inline]
    pub(super) fn check_clip(&self, clip: &Clip) -> Result<(), ClipError> {
        self.check_joints(clip)?;
        require(
            !clip.lacks_rest_pose(),
            Error::RestPose,
            "the clip was opened without the rest pose that it needs",
        )
    }
}

fn check(options: &SkeletonOptions, joints: usize) -> Result<(), ClipError> {
    let valid = |holds, detail| require(holds, Error::InvalidArgument, detail);
    valid(
        is_optional(options.rest_pose, joints) && is_optional(options.joint_names, joints),
        "the rest pose and the names, when given, need one entry for each joint",
    )?;
    valid(
        options.joint_names.iter().all(|name| !name.contains('\0')),
        "a name holds a NUL character",
    )?;
    check_transforms(options.rest_pose, joints, Role::RestPose)?;
    let skin = options.skin_joints;
    require(
        skin.len() <= MAX_JOINTS,
        Error::LimitExceeded,
        "the skin has more than 65,535 matrices",
    )?;
    require(
        skin.iter().all(|&joint| (joint as usize) < joints),
        Error::OutOfRange,
        "the skin names a joint that the skeleton does not have",
    )?;
    valid(
        is_optional(
            options.inverse_binds,
            if skin.is_empty() { joints } else { skin.len() },
        ),
        "the inverse binds, when given, need one entry for each of the skin's joints",
    )?;
    match options
        .inverse_binds
        .iter()
        .position(|matrix| !matrix.is_finite())
    {
        Some(slot) => {
            let error = ClipError::new(Error::NotFinite, "its inverse bind is NaN or infinite");
            Err(error.at_joint(skin.get(slot).map_or(slot, |&joint| joint as usize)))
        }
        None => Ok(()),
    }
}
