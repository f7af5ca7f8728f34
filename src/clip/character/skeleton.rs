//! What all of a character's clips share: its joints, axes, skins and scalar tracks.

use super::descendants::Descendants;
use super::scalar_table::ScalarTable;
use super::scratch::Needs;
use super::seating::Seating;
use super::skins::{self, Skin, Skins};
use crate::clip::error::require;
use crate::clip::forest::Forest;
use crate::clip::lanes::group_set::GroupSet;
use crate::clip::math::matrix::Matrix;
use crate::clip::raw::{Role, check_transforms, is_optional};
use crate::clip::{Axes, Clip, ClipError, Names};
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
    /// The joint of each skinning matrix. By default, those of the first of `skins`, or else every
    /// joint in order.
    pub skin_joints: &'a [u32],
    /// One for each skinning matrix. By default, the inverse of its joint's rest pose in object
    /// space, or the identity where that has no inverse.
    pub inverse_binds: &'a [Matrix],
    /// Every skin of the character, for [`Skeleton::for_skins`].
    pub skins: &'a [Skin<'a>],
    /// The name of each scalar track. A clip that names others is refused.
    pub scalar_names: &'a [&'a str],
    /// What each track takes when no blend layer gives it weight. By default, 0.
    pub rest_scalars: &'a [f32],
    /// The joint through which masks apply to each track, or -1, the default, for none.
    pub scalar_joints: &'a [i32],
    /// Those of object space. A clip that states others is refused.
    pub axes: Option<Axes>,
    /// The level to evaluate with; the best by default. Each clip decodes at its own.
    pub simd: Option<SimdLevel>,
    /// For the skeleton, its subsets and the clips that it unpacks.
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
    pub(super) seating: Seating,
    pub(super) needs: Needs,
    pub(super) descendants: Descendants,
    pub(super) backend: Backend,
    /// Of the rest pose.
    pub(super) scaled: GroupSet,
    /// The checksum of the parents, as a clip would store them.
    pub(in crate::clip) parents_hash: u32,
    parents: Buffer<i32>,
    rest_pose: Buffer<Transform>,
    /// A NUL follows each.
    names: Buffer<u8>,
    skins: Skins,
    /// What the skinning output has matrices for.
    skinning: Skins,
    pub(in crate::clip) scalars: ScalarTable,
    axes: Option<Axes>,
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
        let skins = Skins::new(
            options.skins.iter().copied(),
            parents,
            &rest_pose,
            allocator,
        )?;
        let every_joint = Buffer::collect(allocator, 0..joints as u32)?;
        let first = skins.get(0).filter(|first| !first.joints.is_empty());
        let skinned = match (options.skin_joints, options.inverse_binds, first) {
            ([], [], Some(first)) => first,
            (given, inverse_binds, _) => Skin {
                name: "",
                joints: if given.is_empty() {
                    &every_joint
                } else {
                    given
                },
                inverse_binds,
            },
        };
        let skinning = Skins::new([skinned], parents, &rest_pose, allocator)?;
        let names = options
            .joint_names
            .iter()
            .flat_map(|name| name.bytes().chain([0]));
        let mut hasher = crc32fast::Hasher::new();
        for &parent in parents {
            hasher.update(&(parent as u16).to_le_bytes());
        }
        let seating = Seating::new(forest, 0..joints, &rest_pose, &skinning, allocator)?;
        let scalars = ScalarTable::new(
            options.scalar_names,
            options.rest_scalars,
            options.scalar_joints,
            joints,
            allocator,
        )?;
        Ok(Self {
            needs: Needs::new(joints, seating.slot_count(), scalars.count()),
            seating,
            descendants: Descendants::new(forest, joints, allocator)?,
            backend,
            scaled: GroupSet::of((0..joints).filter(|&joint| rest_pose[joint].scale != [1.0; 3])),
            parents_hash: hasher.finalize(),
            parents: Buffer::from_slice(allocator, parents)?,
            names: Buffer::collect(allocator, names)?,
            rest_pose,
            skins,
            skinning,
            scalars,
            axes: options.axes,
        })
    }

    /// The same skeleton, but one that evaluates only `joints` and their ancestors, for a level of
    /// detail or a socket. Joints keep their numbers, so it takes the same layers and arrays, and
    /// gives the same bits. In the skinning output, each other joint follows its nearest evaluated
    /// ancestor, as it lies in the rest pose. Its other outputs are left alone.
    pub fn subset(&self, joints: &[u32]) -> Result<Self, ClipError> {
        require(
            joints
                .iter()
                .all(|&joint| (joint as usize) < self.joint_count()),
            Error::OutOfRange,
            "the subset names a joint that the skeleton does not have",
        )?;
        let wanted = joints.iter().map(|&joint| joint as usize);
        self.copy(wanted, self.skinning.iter())
    }

    /// The same skeleton, but one whose skinning output has the matrices of these skins, one skin
    /// after another. So a character of several meshes is still evaluated once.
    pub fn for_skins(&self, skins: &[u32]) -> Result<Self, ClipError> {
        let chosen = skins.iter().map(|&index| self.skin(index as usize));
        require(
            chosen.clone().all(|skin| skin.is_some()),
            Error::OutOfRange,
            "the skeleton has no such skin",
        )?;
        let counts = chosen.clone().flatten().map(|skin| skin.joints.len());
        let matrices = counts.fold(0, usize::saturating_add);
        skins::check_count(matrices)?;
        require(
            matrices > 0,
            Error::InvalidArgument,
            "the chosen skins have no joints",
        )?;
        let wanted = self.evaluated_joints().iter().map(|&joint| joint.into());
        self.copy(wanted, chosen.flatten())
    }

    /// A copy of `clip` that plays faster, for about a dozen times the memory: its joints are
    /// decoded once, at every sample. It works wherever a clip does, with any skeleton that `clip`
    /// fits, and does not refer to either. It has the same bits at samples, and differs only by
    /// rounding between them. [`crate::clip::Info::unpacked_bytes`] says what it adds, which is at
    /// most [`crate::clip::MAX_UNPACKED_BYTES`].
    pub fn unpack(&self, clip: &Clip) -> Result<Clip<'static>, ClipError> {
        self.check_clip(clip)?;
        clip.unpack(self.allocator())
    }

    /// One that evaluates the `wanted` joints, and gives the matrices of the `skinned` skins.
    fn copy<'a>(
        &self,
        wanted: impl Iterator<Item = usize>,
        skinned: impl Iterator<Item = Skin<'a>>,
    ) -> Result<Self, ClipError> {
        let (allocator, parents, rest_pose) = (self.allocator(), self.parents(), self.rest_pose());
        let skinning = Skins::new(skinned, parents, rest_pose, allocator)?;
        let forest = Forest::new(parents)?;
        Ok(Self {
            seating: Seating::new(forest, wanted, rest_pose, &skinning, allocator)?,
            descendants: Descendants::new(forest, parents.len(), allocator)?,
            parents: Buffer::from_slice(allocator, parents)?,
            rest_pose: Buffer::from_slice(allocator, rest_pose)?,
            names: Buffer::from_slice(allocator, &self.names)?,
            skins: Skins::new(self.skins(), parents, rest_pose, allocator)?,
            skinning,
            scalars: self.scalars.copy(allocator)?,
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
        self.seating.joints()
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

    /// The first joint with this name.
    pub fn joint(&self, name: &str) -> Option<usize> {
        self.joint_names()?.position(|own| own == name)
    }

    /// The joint of each skinning matrix.
    #[inline]
    pub fn skin_joints(&self) -> &[u32] {
        self.skinning.joints()
    }

    /// The inverse bind matrix of each skinning matrix.
    pub fn inverse_binds(&self) -> &[Matrix] {
        self.skinning.inverse_binds()
    }

    /// Every skin that the skeleton was given, with its inverse binds.
    pub fn skins(&self) -> impl ExactSizeIterator<Item = Skin<'_>> + Clone {
        self.skins.iter()
    }

    /// One of those.
    pub fn skin(&self, index: usize) -> Option<Skin<'_>> {
        self.skins.get(index)
    }

    /// The number of scalar tracks that the skeleton was given. With none, it takes its clips'.
    #[inline]
    pub fn scalar_count(&self) -> usize {
        self.scalars.count()
    }

    /// Each scalar track's name, when they were given.
    pub fn scalar_names(&self) -> Option<Names<'_>> {
        (!self.scalars.names.is_empty()).then(|| Names::new(&self.scalars.names))
    }

    /// What each scalar track takes when no blend layer gives it weight.
    pub fn rest_scalars(&self) -> &[f32] {
        &self.scalars.rest
    }

    /// The joint through which masks apply to each scalar track, or -1.
    pub fn scalar_joints(&self) -> &[i32] {
        &self.scalars.joints
    }

    /// Those of object space, when they were given.
    pub fn axes(&self) -> Option<Axes> {
        self.axes
    }

    /// The level that evaluates this skeleton.
    pub fn simd(&self) -> SimdLevel {
        self.backend.level()
    }

    pub(crate) fn allocator(&self) -> Allocator {
        self.parents.allocator()
    }

    /// A joint's parent, then that one's, and so on.
    #[inline]
    pub(super) fn ancestors(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(joint), |&joint| self.parent(joint))
    }

    #[inline(always)]
    pub(super) fn parent(&self, joint: usize) -> Option<usize> {
        usize::try_from(self.parents[joint]).ok()
    }

    #[inline]
    pub(super) fn check_joint(&self, joint: usize) -> Result<(), ClipError> {
        require(
            joint < self.joint_count(),
            Error::OutOfRange,
            "the skeleton has no such joint",
        )
    }

    /// Fails unless `clip` animates these joints and scalar tracks, in these axes.
    #[inline]
    pub(in crate::clip) fn check_fit(&self, clip: &Clip) -> Result<(), ClipError> {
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
        )?;
        require(
            self.axes
                .zip(clip.axes)
                .is_none_or(|(ours, theirs)| ours == theirs),
            Error::InvalidArgument,
            "the clip's axes are not the skeleton's; import it onto the skeleton",
        )?;
        self.scalars.check(clip)
    }

    /// Fails unless `clip` fits, and can decode its joints.
    #[inline]
    pub(super) fn check_clip(&self, clip: &Clip) -> Result<(), ClipError> {
        self.check_fit(clip)?;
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
    check_transforms(options.rest_pose, joints, Role::RestPose)
}
