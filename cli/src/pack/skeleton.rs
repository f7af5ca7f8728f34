//! The one skeleton that a pack's clips share.

use crate::output::Problems;
use anyhow::{Context, Result};
use boxbone::Aabb;
use boxbone::clip::{Skeleton, SkeletonOptions};
use boxbone::import::{Animation, Skin};
use std::path::Path;

/// A joint that is no helper.
struct Plain {
    joint: usize,
    /// Among the plain joints.
    parent: Option<usize>,
    /// Whether the joint before is its helper. Two files of one rig may differ in that.
    has_helper: bool,
}

fn plain_joints(joints: &Animation) -> Vec<Plain> {
    let (names, parents) = (&joints.joint_names, &joints.parents);
    let (mut plain, mut places) = (Vec::<Plain>::new(), Vec::new());
    let is_helper = |joint: usize| {
        parents.get(joint + 1) == Some(&(joint as i32))
            && names[joint].strip_suffix(Animation::HELPER_SUFFIX) == Some(&names[joint + 1])
    };
    for joint in 0..names.len() {
        places.push(plain.len());
        if !is_helper(joint) {
            let has_helper = joint > 0 && is_helper(joint - 1);
            let parent = usize::try_from(parents[joint - usize::from(has_helper)]).ok();
            plain.push(Plain {
                joint,
                parent: parent.map(|parent| places[parent]),
                has_helper,
            });
        }
    }
    plain
}

/// How `other` differs from `first` in its joints, if it does. Their rest poses may differ, since a
/// clip stores whatever is not the pack's.
pub fn difference(first: &Animation, other: &Animation) -> Option<String> {
    let [ours, theirs] = [first, other].map(plain_joints);
    let (count, expected) = (theirs.len(), ours.len());
    if count != expected {
        return Some(format!("it has {count} joints, not {expected}"));
    }
    ours.iter().zip(&theirs).find_map(|(ours, theirs)| {
        let joint = theirs.joint;
        let (name, expected) = (&other.joint_names[joint], &first.joint_names[ours.joint]);
        if name != expected {
            return Some(format!("its joint {joint} is {name:?}, not {expected:?}"));
        }
        (theirs.parent != ours.parent).then(|| format!("its joint {name:?} has another parent"))
    })
}

/// `first`, with the helper joints and the mesh of `other` too. They must have no [`difference`].
pub fn unite(first: &Animation, other: &Animation) -> Animation {
    let (mut names, mut parents, mut rest_pose) = (Vec::new(), Vec::new(), Vec::new());
    let (mut boxes, mut places) = ([Vec::new(), Vec::new()], Vec::new());
    let mut of_first = vec![0; first.joint_count()];
    for (ours, theirs) in plain_joints(first).iter().zip(&plain_joints(other)) {
        let (file, own) = match theirs.has_helper && !ours.has_helper {
            true => (other, theirs),
            false => (first, ours),
        };
        let mut parent = own.parent.map_or(-1, |parent| places[parent]);
        for joint in own.joint - usize::from(own.has_helper)..=own.joint {
            parents.push(std::mem::replace(&mut parent, names.len() as i32));
            names.push(file.joint_names[joint].clone());
            rest_pose.push(file.rest_pose[joint]);
        }
        places.push(parent);
        of_first[ours.joint] = parent as u32;
        if ours.has_helper {
            of_first[ours.joint - 1] = parent as u32 - 1;
        }
        for (boxes, (file, own)) in boxes.iter_mut().zip([(first, ours), (other, theirs)]) {
            if let Some(&mesh) = file.mesh_boxes.get(own.joint) {
                boxes.resize(names.len() - 1, Aabb::default());
                boxes.push(mesh);
            }
        }
    }
    let mut united = Animation::from_skeleton(names, parents, rest_pose);
    united.scalar_names.clone_from(&first.scalar_names);
    united.skins.clone_from(&first.skins);
    let skinned = united.skins.iter_mut().flat_map(|skin| &mut skin.joints);
    skinned.for_each(|joint| *joint = of_first[*joint as usize]);
    boxes
        .iter()
        .for_each(|it| widen(&mut united.mesh_boxes, it));
    united
}

/// Makes `boxes` hold the mesh of `other` too. Each is empty or has a box for each joint.
pub fn widen(boxes: &mut Vec<Aabb>, other: &[Aabb]) {
    let none = Aabb::default();
    boxes.resize(boxes.len().max(other.len()), none);
    for (own, other) in boxes.iter_mut().zip(other).filter(|it| *it.1 != none) {
        *own = if *own == none {
            *other
        } else {
            own.union(other)
        };
    }
}

/// The skin with this name or index, or else the first. `path` is the file that has `joints`.
pub fn choose_skin<'a>(
    joints: &'a Animation,
    wanted: Option<&str>,
    path: &Path,
    problems: &mut Problems,
) -> Result<Option<&'a Skin>> {
    let skins = &joints.skins;
    let names = Vec::from_iter(skins.iter().map(|skin| &skin.name));
    if let Some(wanted) = wanted {
        let named = skins.iter().find(|skin| skin.name == wanted);
        let found = named.or_else(|| skins.get(wanted.parse::<usize>().ok()?));
        return Ok(Some(found.with_context(|| {
            format!("it has no skin {wanted:?}; its skins are {names:?}")
        })?));
    }
    let is_same =
        |a: &Skin, b: &Skin| (&a.joints, &a.inverse_binds) == (&b.joints, &b.inverse_binds);
    if !skins.iter().all(|skin| is_same(skin, &skins[0])) {
        let cause = format!("a pack has one skin, the first of {names:?}; choose with --skin");
        problems.warn(path, &cause);
    }
    Ok(skins.first())
}

pub fn build(joints: &Animation, skin: Option<&Skin>, has_names: bool) -> Result<Skeleton> {
    let names = joints.joint_names.iter().filter(|_| has_names);
    let names = Vec::from_iter(names.map(String::as_str));
    let mut options = SkeletonOptions::default();
    (options.rest_pose, options.joint_names) = (&joints.rest_pose, &names);
    if let Some(skin) = skin {
        (options.skin_joints, options.inverse_binds) = (&skin.joints, &skin.inverse_binds);
    }
    Ok(Skeleton::new(&joints.parents, &options)?)
}
