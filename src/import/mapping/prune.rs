//! A skeleton with only some of its joints.

use super::scalars;
use crate::import::anatomy::{self, parent};
use crate::import::error::quoted;
use crate::import::{Animation, ImportError, Options, carried, matrix};
use crate::{Aabb, Error};
use glam::DAffine3;
use wildmatch::WildMatch;

/// Keeps the joints that the options ask for, and their ancestors. What another joint carries goes
/// to the nearest above it that is kept, where it lies as in the rest pose.
pub(in crate::import) fn prune(
    mut skeleton: Animation,
    options: &Options,
) -> Result<Animation, ImportError> {
    if !options.prunes() {
        return Ok(skeleton);
    }
    let is_kept = choose(&mut skeleton, options)?;
    let heirs = anatomy::nearest(&skeleton.parents, |joint| is_kept[joint]);
    let mut to_heir = Vec::<DAffine3>::with_capacity(heirs.len());
    for (joint, rest) in skeleton.rest_pose.iter().enumerate() {
        to_heir.push(match is_kept[joint] {
            true => DAffine3::IDENTITY,
            false => {
                matrix::of_parent(&to_heir, skeleton.parents[joint]) * matrix::compose(&rest.into())
            }
        });
    }
    for skin in &mut skeleton.skins {
        for (slot, joint) in skin
            .joints
            .iter_mut()
            .enumerate()
            .filter(|it| !is_kept[*it.1 as usize])
        {
            if let Some(bind) = skin.inverse_binds.get_mut(slot) {
                *bind = matrix::round(&(to_heir[*joint as usize] * matrix::widen(bind)), 1.0)?;
            }
            *joint = heirs[*joint as usize].expect("a skinned joint's root is kept") as u32;
        }
    }
    for joint in (0..skeleton.mesh_boxes.len()).filter(|&joint| !is_kept[joint]) {
        if let Some(heir) = heirs[joint] {
            let moved = carried::moved_box(&skeleton.mesh_boxes[joint], &to_heir[joint]);
            carried::widen(&mut skeleton.mesh_boxes[heir], &moved);
        }
    }
    let targets = Vec::from_iter((0..heirs.len()).map(|joint| is_kept[joint].then_some(joint)));
    skeleton.scalar_joints = scalars::joints_in(&skeleton, &targets);
    Ok(skeleton.with_joints(&Vec::from_iter(targets.into_iter().flatten())))
}

/// For each joint, whether it stays. A pattern that matches none gets a warning.
fn choose(skeleton: &mut Animation, options: &Options) -> Result<Vec<bool>, ImportError> {
    let mut is_kept = match options.keep_carrying_joints {
        true => carrying(skeleton),
        false => vec![false; skeleton.joint_count()],
    };
    for text in &options.keep_joints {
        let (pattern, mut is_used) = (WildMatch::new(text), false);
        for (is_kept, name) in is_kept.iter_mut().zip(&skeleton.joint_names) {
            if pattern.matches(name) {
                (*is_kept, is_used) = (true, true);
            }
        }
        if !is_used {
            skeleton
                .warnings
                .push(format!("no joint to keep matches {}", quoted(text)));
        }
    }
    if skeleton.joint_count() > 0 && !is_kept.contains(&true) {
        let message = "none of its joints is among those to keep";
        return Err(ImportError::new(Error::InvalidArgument, message));
    }
    let parents = &skeleton.parents;
    let skinned = anatomy::with_ancestors(
        parents,
        anatomy::skinned(skeleton).unwrap_or_else(|| vec![false; parents.len()]),
    );
    for root in (0..parents.len()).filter(|&joint| parent(parents, joint).is_none()) {
        is_kept[root] |= skinned[root];
    }
    Ok(anatomy::with_ancestors(parents, is_kept))
}

/// The joints with a mesh or a socket. Where the character's own mesh is not there to say, all of
/// its joints count.
fn carrying(skeleton: &Animation) -> Vec<bool> {
    let body = anatomy::body(skeleton);
    let has_box = |joint: usize| {
        skeleton
            .mesh_boxes
            .get(joint)
            .is_some_and(|it| *it != Aabb::default())
    };
    let has_mesh =
        anatomy::skinned(skeleton).is_some() && (0..body.len()).any(|it| body[it] && has_box(it));
    Vec::from_iter((0..body.len()).map(|joint| has_box(joint) || (body[joint] && !has_mesh)))
}
