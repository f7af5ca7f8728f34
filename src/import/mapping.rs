//! From a file's joints to those of another skeleton, by name.

use super::error::listed;
use super::take::{Frame, Rig};
use super::{Animation, ImportError, Skin, carried, matrix, pose};
use crate::{Aabb, Error, Stepped, Transform};
use glam::{DAffine3, Vec3};
use std::collections::{BTreeMap, VecDeque};

pub(super) struct Mapping<'a> {
    rig: &'a Rig,
    pub skeleton: &'a Animation,
    /// The skeleton's rest pose and skins, in the unit of the result.
    pub rest_pose: Vec<Transform>,
    pub skins: Vec<Skin>,
    /// For each of the skeleton's joints.
    links: Vec<Link>,
    /// From the skeleton's unit to that of the result.
    scale: f64,
}

/// Where one of the skeleton's joints gets its transform.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// The file lacks it, so it rests.
    Missing,
    /// This joint of the file, which hangs from the same parent.
    Copied(usize),
    /// This joint of the file, which hangs from another. It keeps its place in object space.
    Rehung(usize),
}

impl Link {
    fn source(self) -> Option<usize> {
        match self {
            Self::Missing => None,
            Self::Copied(joint) | Self::Rehung(joint) => Some(joint),
        }
    }
}

impl<'a> Mapping<'a> {
    /// `meters_per_unit` is that of the result.
    pub(super) fn new(
        rig: &'a Rig,
        skeleton: &'a Animation,
        meters_per_unit: Option<f64>,
    ) -> Result<Self, ImportError> {
        let sources = match_names(&skeleton.joint_names, &rig.joint_names);
        if !rig.joint_names.is_empty() && sources.iter().all(Option::is_none) {
            let message = format!(
                "none of its joints ({}) is among the skeleton's ({})",
                listed(rig.joint_names.iter()),
                listed(skeleton.joint_names.iter())
            );
            return Err(ImportError::new(Error::InvalidArgument, message));
        }
        let links = sources
            .iter()
            .zip(&skeleton.parents)
            .map(|(source, &parent)| {
                let above = match usize::try_from(parent) {
                    Ok(parent) => sources[parent].map(|joint| joint as i32),
                    Err(_) => Some(-1),
                };
                match *source {
                    None => Link::Missing,
                    Some(joint) if above == Some(rig.parents[joint]) => Link::Copied(joint),
                    Some(joint) => Link::Rehung(joint),
                }
            });

        let units = skeleton.meters_per_unit.zip(meters_per_unit);
        let scale = units.map_or(1.0, |(theirs, ours)| theirs / ours);
        let (mut rest_pose, mut skins) = (skeleton.rest_pose.clone(), skeleton.skins.clone());
        let binds = skins.iter_mut().flat_map(|skin| &mut skin.inverse_binds);
        let lengths = rest_pose.iter_mut().map(|rest| &mut rest.translation);
        for length in lengths.chain(binds.map(|bind| &mut bind.translation)) {
            *length = pose::round(length.map(|part| f64::from(part) * scale))?;
        }
        Ok(Self {
            rig,
            skeleton,
            rest_pose,
            skins,
            links: links.collect(),
            scale,
        })
    }

    /// Whether every joint keeps its local transform.
    pub(super) fn only_copies(&self) -> bool {
        !self
            .links
            .iter()
            .any(|link| matches!(link, Link::Rehung(_)))
    }

    /// Sets `mapped` to what `frame` is on the skeleton.
    pub(super) fn apply(&self, frame: &Frame, mapped: &mut Frame) -> Result<(), ImportError> {
        mapped.scalars.clone_from(&frame.scalars);
        mapped.shear.clear();
        mapped.pose.clear();
        let links = self.links.iter().zip(&self.rest_pose);
        mapped
            .pose
            .extend(links.map(|(link, rest)| link.source().map_or(*rest, |at| frame.pose[at])));
        if self.only_copies() && frame.shear.is_empty() {
            return Ok(());
        }
        let mut wanted = matrix::objects(&frame.pose, &self.rig.parents);
        for (object, shear) in wanted.iter_mut().zip(&frame.shear) {
            let shear = DAffine3::from_cols_array_2d(shear);
            object.matrix3 += shear.matrix3;
            object.translation += shear.translation;
        }
        let mut objects: Vec<DAffine3> = Vec::with_capacity(mapped.pose.len());
        for (joint, local) in mapped.pose.iter_mut().enumerate() {
            let parent = matrix::of_parent(&objects, self.skeleton.parents[joint]);
            if let Link::Rehung(source) = self.links[joint]
                && let Some(exact) = matrix::local_under(&parent, &wanted[source])
            {
                *local = exact.round(1.0)?;
            }
            objects.push(parent * matrix::compose(&(&*local).into()));
        }
        let pairs = self.links.iter().zip(&objects);
        let pairs = pairs.map(|(link, held)| (link.source().map_or(held, |at| &wanted[at]), held));
        if let Some(joint) = pairs
            .clone()
            .position(|(wanted, held)| matrix::is_lost(wanted, held))
        {
            mapped.sheared.get_or_insert(joint);
            mapped
                .shear
                .extend(pairs.map(|(wanted, held)| matrix::difference(wanted, held, 1.0)));
        }
        Ok(())
    }

    /// The skeleton's stepped tracks, from the file's. A rehung joint also moves with others.
    pub(super) fn stepped(&self, of_file: &[Stepped]) -> Vec<Stepped> {
        let flags = self.links.iter().map(|link| match *link {
            Link::Copied(joint) => of_file[joint],
            Link::Missing | Link::Rehung(_) => Stepped::NONE,
        });
        flags.collect()
    }

    /// The skeleton's mesh, or the file's if the skeleton has none.
    pub(super) fn mesh_boxes(&self, of_file: &[Aabb]) -> Vec<Aabb> {
        if self.skeleton.mesh_boxes.is_empty() && !of_file.is_empty() {
            let boxes = self
                .links
                .iter()
                .map(|link| link.source().map(|at| of_file[at]));
            return boxes.map(Option::unwrap_or_default).collect();
        }
        let boxes = self.skeleton.mesh_boxes.iter().map(|it| {
            let [low, high] = [it.min, it.max].map(|corner| Vec3::from(corner).as_dvec3());
            carried::scaled_box(low, high, self.scale)
        });
        boxes.collect()
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let mut is_used = vec![false; self.rig.parents.len()];
        for joint in self.links.iter().filter_map(|link| link.source()) {
            is_used[joint] = true;
        }
        // Whether a file has a helper joint depends on its takes, and is no difference between rigs.
        let is_helper = |names: &[String], joint: i32| {
            usize::try_from(joint)
                .is_ok_and(|joint| names[joint].ends_with(Animation::HELPER_SUFFIX))
        };
        let (names, parents) = (&self.skeleton.joint_names, &self.skeleton.parents);
        let theirs = || {
            let joints = (0..).zip(names.iter().zip(&self.links));
            joints.filter(|&(joint, _)| !is_helper(names, joint))
        };
        let missing = theirs().filter(|(_, (_, link))| **link == Link::Missing);
        let rehung = theirs().filter(|&(joint, (_, link))| match *link {
            Link::Rehung(source) => {
                !is_helper(names, parents[joint as usize])
                    && !is_helper(&self.rig.joint_names, self.rig.parents[source])
            }
            _ => false,
        });
        let spare = self.rig.joint_names.iter().zip(is_used);
        let spare = spare.filter(|(name, _)| !name.ends_with(Animation::HELPER_SUFFIX));
        let lists = [
            (
                "joints of the skeleton that are missing from the file stay at rest",
                listed(missing.map(|(_, (name, _))| name)),
            ),
            (
                "spare joints, which the skeleton lacks, are left out",
                listed(spare.filter(|(_, is_used)| !is_used).map(|(name, _)| name)),
            ),
            (
                "joints with another parent in the skeleton keep their place in object space",
                listed(rehung.map(|(_, (name, _))| name)),
            ),
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        lists
            .map(|(what, names)| format!("{what}: {names}"))
            .collect()
    }
}

/// For each wanted name, the index of its match. Repeated names pair off in order. Names that are
/// left over then match without their namespaces, so that `mixamorig:Hips` finds `Hips`, and then
/// also without the case, spaces and underscores that exporters change.
fn match_names(wanted: &[String], offered: &[String]) -> Vec<Option<usize>> {
    fn bare(name: &str) -> &str {
        name.rsplit([':', '|']).next().unwrap_or(name)
    }
    let spellings: [fn(&str) -> String; 3] = [
        str::to_owned,
        |name| bare(name).to_owned(),
        |name| bare(name).replace([' ', '_'], "").to_lowercase(),
    ];
    let (mut matches, mut is_taken) = (vec![None; wanted.len()], vec![false; offered.len()]);
    for spell in spellings {
        let mut free: BTreeMap<String, VecDeque<usize>> = BTreeMap::new();
        for (index, name) in offered.iter().enumerate().filter(|(at, _)| !is_taken[*at]) {
            free.entry(spell(name)).or_default().push_back(index);
        }
        for (found, name) in matches.iter_mut().zip(wanted) {
            if found.is_none() {
                *found = free.get_mut(&spell(name)).and_then(VecDeque::pop_front);
                found.iter().for_each(|&index| is_taken[index] = true);
            }
        }
    }
    matches
}
