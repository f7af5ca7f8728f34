//! Which of a skeleton's joints are skinned, and which are its hips.

use super::{Animation, matrix};
use crate::clip::Axes;
use glam::{DAffine3, DVec3, Vec3};

/// A share of the skeleton's height: a joint lower than this is on the ground, and one with a
/// descendant this far below it has legs.
const ANKLE: f64 = 0.1;

pub(super) fn parent(parents: &[i32], joint: usize) -> Option<usize> {
    usize::try_from(parents[joint]).ok()
}

/// Nearest first.
pub(super) fn ancestors(parents: &[i32], joint: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(parent(parents, joint), |&above| parent(parents, above))
}

/// For each joint, whether it is `top` or hangs below it.
pub(super) fn subtree(parents: &[i32], top: Option<usize>) -> Vec<bool> {
    let mut is_inside = Vec::<bool>::with_capacity(parents.len());
    for joint in 0..parents.len() {
        is_inside
            .push(Some(joint) == top || parent(parents, joint).is_some_and(|it| is_inside[it]));
    }
    is_inside
}

/// For each joint, the nearest at or above it that is `chosen`.
pub(super) fn nearest(parents: &[i32], chosen: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
    let mut nearest = Vec::<Option<usize>>::with_capacity(parents.len());
    for joint in 0..parents.len() {
        let above = || nearest[parent(parents, joint)?];
        nearest.push(chosen(joint).then_some(joint).or_else(above));
    }
    nearest
}

/// Also sets the flags of every ancestor of a joint that has its own set.
pub(super) fn with_ancestors(parents: &[i32], mut flags: Vec<bool>) -> Vec<bool> {
    for joint in (0..parents.len()).rev() {
        if let Some(above) = parent(parents, joint) {
            flags[above] |= flags[joint];
        }
    }
    flags
}

/// Y, for a skeleton that does not say.
pub(super) fn up(axes: Option<Axes>) -> DVec3 {
    Vec3::from(axes.unwrap_or(Axes::Y_UP).up().direction()).as_dvec3()
}

/// For each joint, whether any skin has it. `None` if no skin has any.
pub(super) fn skinned(skeleton: &Animation) -> Option<Vec<bool>> {
    let mut is_skinned = vec![false; skeleton.joint_count()];
    for &joint in skeleton.skins.iter().flat_map(|skin| &skin.joints) {
        is_skinned[joint as usize] = true;
    }
    is_skinned.contains(&true).then_some(is_skinned)
}

/// The joints of the character itself: the skinned ones, or else the hips and all below them.
pub(super) fn body(skeleton: &Animation) -> Vec<bool> {
    skinned(skeleton).unwrap_or_else(|| subtree(&skeleton.parents, hips(skeleton, |_| true)))
}

/// Of the joints that are `eligible`, the topmost of the skinned ones, or of all when none is
/// skinned. If that is a root on the ground, it is the first joint below it that has legs.
pub(super) fn hips(skeleton: &Animation, eligible: impl Fn(usize) -> bool) -> Option<usize> {
    let trunk = trunk(skeleton);
    let (objects, up) = (
        matrix::objects(&skeleton.rest_pose, &skeleton.parents),
        up(skeleton.axes),
    );
    let heights = Vec::from_iter(objects.iter().map(|it: &DAffine3| it.translation.dot(up)));
    let mut ranges = Vec::from_iter(heights.iter().map(|&height| (height, height)));
    for joint in (0..heights.len()).rev() {
        if let Some(above) = parent(&skeleton.parents, joint) {
            let ((low, high), own) = (ranges[above], ranges[joint]);
            ranges[above] = (low.min(own.0), high.max(own.1));
        }
    }
    let (low, high) = ranges[*trunk.first()?];
    let ankle = ANKLE * (high - low);
    let has_legs = |joint: usize| heights[joint] - ranges[joint].0 > ankle;
    let raised = (trunk.iter()).position(|&joint| has_legs(joint) || heights[joint].abs() > ankle);
    let start = raised.filter(|&at| has_legs(trunk[at])).unwrap_or(0);
    trunk[start..]
        .iter()
        .copied()
        .find(|&joint| eligible(joint))
}

/// From the lowest joint that has the skinned ones of the largest tree below it, down through each
/// child that has the most. With no skin, every joint counts.
fn trunk(skeleton: &Animation) -> Vec<usize> {
    let (parents, count) = (&skeleton.parents, skeleton.joint_count());
    let counted = skinned(skeleton).unwrap_or_else(|| vec![true; count]);
    let mut weights = Vec::from_iter(counted.into_iter().map(usize::from));
    // The last entry is for the roots.
    let mut heaviest: Vec<Option<usize>> = vec![None; count + 1];
    for joint in (0..count).rev() {
        let above = parent(parents, joint);
        let best = &mut heaviest[above.unwrap_or(count)];
        if best.is_none_or(|best| weights[joint] >= weights[best]) {
            *best = Some(joint);
        }
        above
            .into_iter()
            .for_each(|above| weights[above] += weights[joint]);
    }
    let is_wrapper =
        |&joint: &usize| heaviest[joint].is_some_and(|it| weights[it] == weights[joint]);
    let path = std::iter::successors(heaviest[count], |&joint| heaviest[joint]);
    path.skip_while(is_wrapper).collect()
}
