//! An animation as a skeleton: what it says of the character, apart from its samples.

use super::{Animation, ImportError, Skin, carried, pose};
use crate::clip::{self, ClipError, Names, Skeleton, SkeletonOptions};
use glam::{DAffine3, DVec3};

impl Animation {
    /// A skeleton that plays the clips which are imported onto this one. It has the joints, the
    /// rest pose, the axes, the scalar tracks and every skin, and skins with the first.
    pub fn to_skeleton(&self) -> Result<Skeleton, ClipError> {
        let [joint_names, scalar_names] = [&self.joint_names, &self.scalar_names]
            .map(|names| Vec::from_iter(names.iter().map(String::as_str)));
        let options = SkeletonOptions {
            rest_pose: &self.rest_pose,
            joint_names: &joint_names,
            skins: &Vec::from_iter(self.skins.iter().map(clip::Skin::from)),
            scalar_names: &scalar_names,
            rest_scalars: &self.rest_scalars,
            scalar_joints: &self.scalar_joints,
            axes: self.axes,
            ..SkeletonOptions::default()
        };
        Skeleton::new(&self.parents, &options)
    }

    /// Whether import added this joint above another.
    pub(super) fn is_helper(&self, joint: usize) -> bool {
        self.joint_names[joint].ends_with(Self::HELPER_SUFFIX)
    }

    /// The same skeleton with no samples but its rest pose, in another unit if both are known.
    /// It must have passed the options' check.
    pub(super) fn skeleton_in(&self, meters_per_unit: Option<f64>) -> Result<Self, ImportError> {
        let mut skeleton = self.with_joints(&Vec::from_iter(0..self.joint_count()));
        skeleton.warnings.clear();
        let Some((from, to)) = self.meters_per_unit.zip(meters_per_unit) else {
            return Ok(skeleton);
        };
        let binds = skeleton
            .skins
            .iter_mut()
            .flat_map(|skin| &mut skin.inverse_binds);
        let lengths = skeleton
            .rest_pose
            .iter_mut()
            .map(|rest| &mut rest.translation);
        for length in lengths.chain(binds.map(|bind| &mut bind.translation)) {
            *length = pose::round(length.map(|part| f64::from(part) * (from / to)))?;
        }
        for own in &mut skeleton.mesh_boxes {
            *own = carried::moved_box(own, &DAffine3::from_scale(DVec3::splat(from / to)));
        }
        skeleton.poses.clone_from(&skeleton.rest_pose);
        skeleton.meters_per_unit = Some(to);
        Ok(skeleton)
    }

    /// The skeleton with these joints in this order. They must include every joint that the
    /// others, the skins and the scalar tracks refer to.
    pub(super) fn with_joints(&self, joints: &[usize]) -> Self {
        let mut places = vec![-1; self.joint_count()];
        (0..)
            .zip(joints)
            .for_each(|(place, &joint)| places[joint] = place);
        let place = |joint: i32| usize::try_from(joint).map_or(-1, |joint| places[joint]);
        let skins = self.skins.iter().map(|skin| Skin {
            joints: Vec::from_iter(skin.joints.iter().map(|&it| places[it as usize] as u32)),
            ..skin.clone()
        });
        let tracks = self.rest_scalars.len();
        let scalar_joints =
            (0..tracks).map(|track| self.scalar_joints.get(track).map_or(-1, |&it| place(it)));
        Self {
            name: self.name.clone(),
            scalar_names: self.scalar_names[..tracks].to_vec(),
            scalars: self.rest_scalars.clone(),
            rest_scalars: self.rest_scalars.clone(),
            stepped_scalars: vec![false; tracks],
            scalar_joints: scalar_joints.collect(),
            scalar_spans: Vec::from_iter(
                (0..tracks).map(|it| self.scalar_spans.get(it).copied().unwrap_or(1.0)),
            ),
            skins: skins.collect(),
            mesh_boxes: Vec::from_iter(
                joints
                    .iter()
                    .filter_map(|&it| self.mesh_boxes.get(it).copied()),
            ),
            meters_per_unit: self.meters_per_unit,
            axes: self.axes,
            precision: self.precision,
            object_shell: self.object_shell,
            warnings: self.warnings.clone(),
            ..Self::from_skeleton(
                joints
                    .iter()
                    .map(|&it| self.joint_names[it].clone())
                    .collect(),
                joints.iter().map(|&it| place(self.parents[it])).collect(),
                joints.iter().map(|&it| self.rest_pose[it]).collect(),
            )
        }
    }
}

/// For [`super::Options::skeleton`], to import more clips for a pack. Set the unit yourself. Only
/// joints and scalar tracks that have names can be matched.
impl From<&Skeleton> for Animation {
    fn from(skeleton: &Skeleton) -> Self {
        let names = |names: Option<Names>, count| {
            let mut names = Vec::from_iter(names.into_iter().flatten().map(str::to_owned));
            names.resize(count, String::new());
            names
        };
        let joint_names = names(skeleton.joint_names(), skeleton.joint_count());
        Self {
            scalar_names: names(skeleton.scalar_names(), skeleton.scalar_count()),
            scalars: skeleton.rest_scalars().to_vec(),
            rest_scalars: skeleton.rest_scalars().to_vec(),
            stepped_scalars: vec![false; skeleton.scalar_count()],
            scalar_joints: skeleton.scalar_joints().to_vec(),
            scalar_spans: vec![1.0; skeleton.scalar_count()],
            skins: skeleton.skins().map(Skin::from).collect(),
            axes: skeleton.axes(),
            ..Self::from_skeleton(
                joint_names,
                skeleton.parents().to_vec(),
                skeleton.rest_pose().to_vec(),
            )
        }
    }
}

impl<'a> From<&'a Skin> for clip::Skin<'a> {
    fn from(skin: &'a Skin) -> Self {
        Self {
            name: &skin.name,
            joints: &skin.joints,
            inverse_binds: &skin.inverse_binds,
        }
    }
}

impl From<clip::Skin<'_>> for Skin {
    fn from(skin: clip::Skin) -> Self {
        Self {
            name: skin.name.to_owned(),
            joints: skin.joints.to_vec(),
            inverse_binds: skin.inverse_binds.to_vec(),
        }
    }
}
