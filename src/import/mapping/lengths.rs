//! Fitting a file's translations to a skeleton whose bones have other lengths.

use super::pairs::{Offset, Pairs};
use super::spaces::{self, Space};
use crate::Transform;
use crate::import::anatomy::{self, parent};
use crate::import::error::quoted;
use crate::import::{ImportError, matrix, pose};
use glam::{DAffine3, DVec3, Vec3};

/// Two rigs are one unless two bones differ by more than this share.
const SAME_BONE: f64 = 0.1;
/// Bones this much alike in their own spaces are one rig's, which a node above it has resized.
const SAME_RIG: f64 = 0.01;
/// Where a unit is not stated, a rig this many times as large or as small is in another.
const OTHER_UNIT: f64 = 2.0;

/// Each translation `t` becomes `factor * t + shift`.
pub(super) struct Fit {
    changes: Vec<(f64, DVec3)>,
    /// What takes the file's lengths to the skeleton's unit, where one of them states none.
    pub unit_factor: f64,
    pub warning: String,
}

impl Fit {
    /// `None` if the rigs are the same. `still` is [`Pairs::still`] on the skeleton.
    pub(super) fn new(pairs: &Pairs, spaces: &[Space], still: &[Transform]) -> Option<Self> {
        let (skeleton, hips) = (&pairs.skeleton, pairs.hips);
        let differing = Vec::from_iter(pairs.bones().filter(|(_, bone)| differs(bone, spaces)));
        let is_resized = hips.is_some_and(|hips| is_resized(pairs, &spaces[hips]));
        if differing.len() < 2 && !is_resized {
            return None;
        }
        let legs = leg_ratio(pairs, spaces);
        let lacks_unit = skeleton
            .meters_per_unit
            .and(pairs.file.meters_per_unit)
            .is_none();
        let unit_factor = if lacks_unit && legs.max(legs.recip()) > OTHER_UNIT {
            legs
        } else {
            1.0
        };

        let translation =
            |pose: &[Transform], joint: usize| Vec3::from(pose[joint].translation).as_dvec3();
        let mut changes = vec![(1.0, DVec3::ZERO); skeleton.joint_count()];
        let tops = pairs.tops();
        for (joint, _) in pairs.matched() {
            changes[joint] = if pairs.is_above_hips[joint] || hips == Some(joint) {
                (legs, (legs - 1.0) * resting_offset(pairs, joint))
            } else if pairs.offsets[joint].is_some() || tops[joint] {
                let rest = translation(&skeleton.rest_pose, joint);
                (unit_factor, rest - unit_factor * translation(still, joint))
            } else {
                // It hangs from another joint in the file, and so keeps its offset from this one.
                (unit_factor, DVec3::ZERO)
            };
        }
        let longest = |it: &(usize, Offset)| it.1.in_skeleton.length();
        let examples = if differing.is_empty() {
            Vec::from_iter(pairs.bones())
        } else {
            differing
        };
        let (joint, bone) = examples
            .into_iter()
            .max_by(|a, b| longest(a).total_cmp(&longest(b)))?;
        let warning = format!(
            "its bones have other lengths than those of {} ({} is {:.0}% as long), so they take the \
             skeleton's, and the hips move {legs:.3} times as far; the keep-bone-lengths option \
             turns that off",
            pairs.skeleton_name(),
            quoted(&skeleton.joint_names[joint]),
            100.0 * in_skeleton_space(&bone, spaces).length()
                / bone.in_skeleton.length().max(1e-30),
        );
        Some(Self {
            changes,
            unit_factor,
            warning,
        })
    }

    pub(super) fn apply(&self, pose: &mut [Transform]) -> Result<(), ImportError> {
        for (local, &(factor, shift)) in pose.iter_mut().zip(&self.changes) {
            let fitted = factor * Vec3::from(local.translation).as_dvec3() + shift;
            local.translation = pose::round(fitted.to_array())?;
        }
        Ok(())
    }
}

fn in_skeleton_space(offset: &Offset, spaces: &[Space]) -> DVec3 {
    let Space { turn, scale } = spaces[offset.from];
    turn.transpose() * offset.in_file / scale
}

/// Whether the bones are the same in their own spaces, but for a metric unit, and a node above
/// gives them another size.
fn is_resized(pairs: &Pairs, hips: &Space) -> bool {
    spaces::local_length_ratio(pairs).is_some_and(|ratio| {
        let unit = libm::exp10(libm::log10(ratio).round());
        (ratio / unit - 1.0).abs() < SAME_RIG && (ratio / hips.scale - 1.0).abs() > 2.0 * SAME_RIG
    })
}

/// Keys that stretch a bone away from a rest pose like the skeleton's are the clip's own doing.
fn differs(bone: &Offset, spaces: &[Space]) -> bool {
    let ours = bone.in_skeleton.length();
    [bone.in_file, bone.at_rest].into_iter().all(|theirs| {
        let theirs = theirs.length() / spaces[bone.from].scale;
        (ours - theirs).abs() > SAME_BONE * ours.min(theirs)
    })
}

/// How far the hips stand above the lowest bone with the skeleton's lengths, over the same with
/// the file's. For a rig with no legs, it is the ratio of all the bones.
fn leg_ratio(pairs: &Pairs, spaces: &[Space]) -> f64 {
    let skeleton = &pairs.skeleton;
    let (objects, up) = (
        matrix::objects(&skeleton.rest_pose, &skeleton.parents),
        anatomy::up(skeleton.axes.or(pairs.file.axes)),
    );
    let in_object_space = |offset: &Offset| {
        [offset.in_skeleton, in_skeleton_space(offset, spaces)]
            .map(|it| objects[offset.from].transform_vector3(it))
    };
    // For each joint below the hips, how far below them it is in both.
    let mut drops: Vec<Option<[f64; 2]>> = Vec::with_capacity(objects.len());
    for (joint, offset) in pairs.offsets.iter().enumerate() {
        let below = || {
            let ([ours, theirs], step) = (
                drops[offset.as_ref()?.from]?,
                in_object_space(offset.as_ref()?),
            );
            Some([ours - step[0].dot(up), theirs - step[1].dot(up)])
        };
        drops.push(
            (pairs.hips == Some(joint))
                .then_some([0.0; 2])
                .or_else(below),
        );
    }
    let lengths = pairs
        .bones()
        .map(|(_, bone)| in_object_space(&bone).map(DVec3::length));
    let longest = lengths
        .clone()
        .fold(0.0, |longest, [ours, _]| ours.max(longest));
    let total = lengths.fold([0.0; 2], |sum, one| [sum[0] + one[0], sum[1] + one[1]]);
    let feet = pairs.bones().filter_map(|(joint, _)| drops[joint]);
    let leg = feet
        .max_by(|a, b| a[0].total_cmp(&b[0]))
        .filter(|it| it[0] > 0.5 * longest);
    let mut ratios = leg
        .into_iter()
        .chain([total])
        .map(|[ours, theirs]| ours / theirs);
    ratios
        .find(|ratio| ratio.is_normal() && *ratio > 0.0)
        .unwrap_or(1.0)
}

/// The translation of the resting joints right above one, in its parent's space. They do not grow
/// with the rest of the way to the hips, so this joint makes up for them.
fn resting_offset(pairs: &Pairs, mut joint: usize) -> DVec3 {
    let mut gap = DAffine3::IDENTITY;
    while let Some(above) =
        parent(&pairs.skeleton.parents, joint).filter(|&it| pairs.source(it).is_none())
    {
        (gap, joint) = (
            matrix::compose(&(&pairs.skeleton.rest_pose[above]).into()) * gap,
            above,
        );
    }
    Some(gap.matrix3.inverse() * gap.translation)
        .filter(|it| it.is_finite())
        .unwrap_or_default()
}
