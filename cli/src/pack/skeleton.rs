//! The one skeleton that a pack's clips share.

use crate::output::Problems;
use anyhow::{Context, Result};
use boxbone::clip::{Skeleton, SkeletonOptions};
use boxbone::import::{Animation, Skin};
use std::path::Path;

/// How `other` differs from `first` in its joints, if it does. Their rest poses may differ, since a
/// clip stores whatever is not the pack's.
pub fn difference(first: &Animation, other: &Animation) -> Option<String> {
    let (count, expected) = (other.joint_count(), first.joint_count());
    if count != expected {
        return Some(format!("it has {count} joints, not {expected}"));
    }
    (0..count).find_map(|joint| {
        let (name, expected) = (&other.joint_names[joint], &first.joint_names[joint]);
        if name != expected {
            return Some(format!("its joint {joint} is {name:?}, not {expected:?}"));
        }
        let is_rehung = other.parents[joint] != first.parents[joint];
        is_rehung.then(|| format!("its joint {name:?} has another parent"))
    })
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
