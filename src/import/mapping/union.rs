//! A skeleton with what one more file adds to it: joints, skins, meshes and scalar tracks.

use super::pairs::Pairs;
use super::scalars;
use super::spaces::Space;
use super::transfer::{Mapping, mesh_box};
use crate::import::anatomy::{self, parent};
use crate::import::contents::Contents;
use crate::import::pose::Exact;
use crate::import::{Animation, ImportError, Options, Skin, carried, limits, matrix, rest};
use crate::{Aabb, Transform};
use glam::DAffine3;
use std::collections::BTreeSet;

/// The names of the file's skinned joints, or of its bones if it has no skin, that `skeleton` lacks.
pub(in crate::import) fn missing_bones(
    contents: &Contents,
    skeleton: &Animation,
) -> Result<Vec<String>, ImportError> {
    let file = rest::skeleton(contents, &Options::default())?;
    let body = rest::body(contents, &file);
    let pairs = Pairs::new(contents, &file, skeleton, 1.0)?;
    let (file, targets) = (&pairs.file, pairs.targets());
    let missing =
        (0..body.len()).filter(|&it| body[it] && targets[it].is_none() && !file.is_helper(it));
    Ok(missing
        .map(|joint| file.joint_names[joint].clone())
        .collect())
}

/// The skeleton keeps its unit, its rest pose, and the order of its joints and tracks.
pub(in crate::import) fn unite(
    contents: &Contents,
    skeleton: &Animation,
    options: &Options,
) -> Result<Animation, ImportError> {
    let mut options = options.clone();
    if let Some((theirs, ours)) = contents.rig.meters_per_unit.zip(skeleton.meters_per_unit) {
        options.length_scale = theirs / ours;
    }
    let file = rest::skeleton(contents, &options)?;
    let mapping = Mapping::new(contents, &file, &file.rest_pose, skeleton, &options)?;
    let mut union = Union {
        mapping: &mapping,
        file: &file,
        whole: skeleton.skeleton_in(None)?,
        targets: mapping.pairs.targets(),
        spaces: mapping.spaces.clone(),
    };
    union.add_joints(&contents.rig.bones)?;
    union.add_meshes()?;
    union.add_scalars()?;
    let mut whole = union
        .whole
        .with_joints(&parents_first(&union.whole.parents));
    (whole.axes, whole.warnings) = (mapping.turn.axes, file.warnings.clone());
    Ok(whole)
}

struct Union<'a> {
    mapping: &'a Mapping<'a>,
    file: &'a Animation,
    /// New joints are at its end, even those that go above others.
    whole: Animation,
    /// For each of the file's joints, the one in `whole`.
    targets: Vec<Option<usize>>,
    /// For each joint of `whole`.
    spaces: Vec<Space>,
}

impl Union<'_> {
    /// All that the skeleton lacks, but for the nodes that an exporter wraps the rig in.
    fn add_joints(&mut self, bones: &[bool]) -> Result<(), ImportError> {
        let (file, pairs) = (self.file, &self.mapping.pairs);
        let (wrappers, skinned) = (pairs.wrappers(), anatomy::skinned(file).unwrap_or_default());
        let is_new = Vec::from_iter((0..file.joint_count()).map(|it| {
            let is_bone = [&skinned[..], bones]
                .iter()
                .any(|flags| flags.get(it) == Some(&true));
            self.targets[it].is_none() && (!wrappers[it] || is_bone || file.is_helper(it))
        }));
        let count = is_new.iter().filter(|&&is_new| is_new).count();
        limits::JOINTS.check((self.whole.joint_count() + count) as u64)?;
        // For each joint, the skeleton's that hang from it with none of the skeleton's between.
        let mut below = vec![Vec::new(); file.joint_count()];
        for (joint, source) in pairs.matched() {
            let above = anatomy::ancestors(&file.parents, source)
                .take_while(|&it| self.targets[it].is_none());
            above
                .filter(|&it| is_new[it])
                .for_each(|it| below[it].push((joint, source)));
        }
        let theirs = matrix::objects(&file.rest_pose, &file.parents);
        let mut ours = matrix::objects(&self.whole.rest_pose, &self.whole.parents);
        for source in (0..is_new.len()).filter(|&it| is_new[it]) {
            let joint = self.add_joint(
                source,
                below[source].first().map(|it| it.0),
                &theirs[source],
                &ours,
            )?;
            let local = matrix::compose(&(&self.whole.rest_pose[joint]).into());
            ours.push(matrix::of_parent(&ours, self.whole.parents[joint]) * local);
            for &(child, child_source) in &below[source] {
                self.put_below(joint, child, child_source)?;
            }
        }
        Ok(())
    }

    /// It hangs where `child` does, if it has one in the skeleton. `object` is its rest in the
    /// file, and `ours` are those of the joints so far.
    fn add_joint(
        &mut self,
        source: usize,
        child: Option<usize>,
        object: &DAffine3,
        ours: &[DAffine3],
    ) -> Result<usize, ImportError> {
        let (file, turn) = (self.file, &self.mapping.turn);
        let nearest = anatomy::ancestors(&file.parents, source).find_map(|it| self.targets[it]);
        let above = child.map_or(nearest, |child| parent(&self.whole.parents, child));
        let space = Space {
            turn: turn.joints,
            scale: child.or(above).map_or(1.0, |it| self.spaces[it].scale),
        };
        let has_same_parent = above.is_some_and(|above| {
            self.spaces[above] == space
                && parent(&file.parents, source).and_then(|it| self.targets[it]) == Some(above)
        });
        let above = above.map_or(-1, |above| above as i32);
        let mut rest = Exact::from(&space.convert(&file.rest_pose[source])?);
        if !has_same_parent {
            let object = DAffine3::from_mat3(turn.world) * *object * space.matrix();
            rest = matrix::local_under(&matrix::of_parent(ours, above), &object).unwrap_or(rest);
        }
        let unit_factor = self.mapping.fit.as_ref().map_or(1.0, |fit| fit.unit_factor);
        self.whole.rest_pose.push(rest.round(unit_factor)?);
        self.whole.joint_names.push(
            self.mapping
                .pairs
                .matches
                .in_skeleton(&file.joint_names[source]),
        );
        self.whole.parents.push(above);
        self.targets[source] = Some(self.spaces.len());
        self.spaces.push(space);
        Ok(self.spaces.len() - 1)
    }

    /// Hangs `child` from the new `joint`, where it was at rest, if the two have one parent.
    fn put_below(&mut self, joint: usize, child: usize, source: usize) -> Result<(), ImportError> {
        let whole = &mut self.whole;
        if whole.parents[child] != whole.parents[joint] {
            return Ok(());
        }
        whole.parents[child] = joint as i32;
        let compose = |rest: &Transform| matrix::compose(&rest.into());
        let kept = matrix::local_under(
            &compose(&whole.rest_pose[joint]),
            &compose(&whole.rest_pose[child]),
        );
        // Without its helper, the joint may have lost shear.
        whole.rest_pose[child] = match kept.filter(|_| !whole.is_helper(joint)) {
            Some(kept) => kept.round(1.0)?,
            None => self.spaces[child].convert(&self.file.rest_pose[source])?,
        };
        Ok(())
    }

    /// A skin with the name and the joints of one that is there is the same mesh, exported again.
    fn add_meshes(&mut self) -> Result<(), ImportError> {
        let file = self.file;
        if !(file.mesh_boxes.is_empty() && self.whole.mesh_boxes.is_empty()) {
            self.whole
                .mesh_boxes
                .resize(self.spaces.len(), Aabb::default());
            for (source, joint) in self
                .targets
                .iter()
                .enumerate()
                .filter_map(|(at, it)| Some((at, (*it)?)))
            {
                carried::widen(
                    &mut self.whole.mesh_boxes[joint],
                    &mesh_box(file, source, &self.spaces[joint]),
                );
            }
        }
        let sorted = |joints: &[u32]| BTreeSet::from_iter(joints.iter().copied());
        let known = BTreeSet::from_iter(
            self.whole
                .skins
                .iter()
                .map(|it| (it.name.clone(), sorted(&it.joints))),
        );
        for skin in &file.skins {
            let targets = skin.joints.iter().map(|&it| self.targets[it as usize]);
            let joints =
                Vec::from_iter(targets.map(|it| it.expect("every skinned joint is added") as u32));
            if known.contains(&(skin.name.clone(), sorted(&joints))) {
                continue;
            }
            let binds = skin
                .inverse_binds
                .iter()
                .zip(&joints)
                .map(|(bind, &joint)| {
                    matrix::round(
                        &(self.spaces[joint as usize].matrix().inverse() * matrix::widen(bind)),
                        1.0,
                    )
                });
            self.whole.skins.push(Skin {
                name: skin.name.clone(),
                inverse_binds: binds.collect::<Result<_, _>>()?,
                joints,
            });
        }
        Ok(())
    }

    fn add_scalars(&mut self) -> Result<(), ImportError> {
        let (file, whole, matches) = (self.file, &mut self.whole, &self.mapping.pairs.matches);
        let joints = scalars::joints_in(file, &self.targets);
        let mut is_new = vec![true; joints.len()];
        let sources = matches.of_scalars(&whole.scalar_names, &file.scalar_names);
        for (joint, source) in whole
            .scalar_joints
            .iter_mut()
            .zip(sources)
            .filter_map(|(joint, it)| Some((joint, it?)))
        {
            is_new[source] = false;
            if *joint < 0 {
                *joint = joints[source];
            }
        }
        for source in (0..is_new.len()).filter(|&it| is_new[it]) {
            whole
                .scalar_names
                .push(matches.track_in_skeleton(&file.scalar_names[source]));
            whole.rest_scalars.push(file.rest_scalars[source]);
            whole.scalar_joints.push(joints[source]);
        }
        limits::SCALARS
            .check(whole.scalar_names.len() as u64)
            .map(drop)
    }
}

/// The joints in their order, but with each moved up to stand before its first child.
fn parents_first(parents: &[i32]) -> Vec<usize> {
    let (mut order, mut is_placed) = (
        Vec::with_capacity(parents.len()),
        vec![false; parents.len()],
    );
    for joint in 0..parents.len() {
        let start = order.len();
        let path = [joint]
            .into_iter()
            .chain(anatomy::ancestors(parents, joint));
        order.extend(path.take_while(|&it| !std::mem::replace(&mut is_placed[it], true)));
        order[start..].reverse();
    }
    order
}
