//! A file's joints beside a skeleton's, and the bones that both have.

use super::names::{Joints, Matches};
use crate::import::anatomy::{self, parent};
use crate::import::contents::Contents;
use crate::import::error::{listed, quoted};
use crate::import::survey::Survey;
use crate::import::{Animation, ImportError, matrix, pose, rest};
use crate::{Error, Transform};
use glam::{DAffine3, DVec3, Vec3};

/// A bone shorter than this share of the longest has no length or direction to speak of.
const NEGLIGIBLE: f64 = 0.01;

pub(super) struct Pairs<'a> {
    /// The file's own skeleton. Both have the unit of the result.
    pub file: Box<Animation>,
    pub skeleton: Box<Animation>,
    pub survey: &'a Survey,
    pub matches: Matches,
    /// The file's rest pose, but with the translation that each joint keeps all through its takes.
    pub still: Vec<Transform>,
    /// Of the joints that both have.
    pub hips: Option<usize>,
    /// For each of the skeleton's joints, whether it is above those.
    pub is_above_hips: Vec<bool>,
    /// For each of the skeleton's joints that hangs from the same one in both.
    pub offsets: Vec<Option<Offset>>,
}

/// Where a joint is from the nearest above it that both have, in that one's own space.
#[derive(Clone, Copy)]
pub(super) struct Offset {
    pub from: usize,
    pub in_skeleton: DVec3,
    /// As the file plays it, and as its rest pose has it.
    pub in_file: DVec3,
    pub at_rest: DVec3,
    /// The scale of the joints between them in the skeleton, over that in the file.
    pub growth: f64,
    /// Whether it is below the hips, and never changes in the file.
    pub is_bone: bool,
}

/// The joints between one that both have and a child, composed.
#[derive(Clone, Copy)]
struct Gap {
    from: Option<usize>,
    matrix: DAffine3,
    slides: bool,
    /// Whether its scale is a pose's, and no exporter's.
    is_posed: bool,
}

impl<'a> Pairs<'a> {
    /// `length_scale` is what the file's lengths were multiplied by.
    pub(super) fn new(
        contents: &'a Contents,
        file: &Animation,
        skeleton: &Animation,
        length_scale: f64,
    ) -> Result<Self, ImportError> {
        let (skeleton, file) = (
            Box::new(skeleton.skeleton_in(file.meters_per_unit)?),
            Box::new(file.clone()),
        );
        let bodies = [named_body(&skeleton), rest::body(contents, &file)];
        let [ours, theirs] =
            [(&skeleton, &bodies[0]), (&file, &bodies[1])].map(|(it, body)| Joints {
                names: &it.joint_names,
                parents: &it.parents,
                body,
            });
        let (matches, survey) = (Matches::of_joints(ours, theirs), contents.survey());
        let mut still = file.rest_pose.clone();
        for (joint, still) in still
            .iter_mut()
            .enumerate()
            .filter(|it| !survey.slides[it.0])
        {
            let first = survey.first[joint].translation;
            still.translation = pose::round(first.map(|part| f64::from(part) * length_scale))?;
        }
        let hips = anatomy::hips(&skeleton, |joint| matches.sources[joint].is_some());
        let mut is_above_hips = vec![false; skeleton.joint_count()];
        for joint in hips
            .into_iter()
            .flat_map(|hips| anatomy::ancestors(&skeleton.parents, hips))
        {
            is_above_hips[joint] = true;
        }
        let mut pairs = Self {
            file,
            skeleton,
            survey,
            matches,
            still,
            hips,
            is_above_hips,
            offsets: Vec::new(),
        };
        pairs.offsets = pairs.find_offsets();
        Ok(pairs)
    }

    /// Fails if both have joints, and none is the other's.
    pub(super) fn check_any_match(&self) -> Result<(), ImportError> {
        if self.file.joint_count() == 0 || self.matched().next().is_some() {
            return Ok(());
        }
        let message = format!(
            "none of its joints ({}) is among those of {} ({})",
            listed(self.file.joint_names.iter()),
            self.skeleton_name(),
            listed(self.skeleton.joint_names.iter())
        );
        Err(ImportError::new(Error::InvalidArgument, message))
    }

    /// For a message.
    pub(super) fn skeleton_name(&self) -> String {
        match self.skeleton.name.as_str() {
            "" => "the skeleton".to_owned(),
            name => format!("the skeleton {}", quoted(name)),
        }
    }

    /// The file's joint for one of the skeleton's.
    pub(super) fn source(&self, joint: usize) -> Option<usize> {
        self.matches.sources[joint]
    }

    /// Each of the skeleton's joints that the file has, and the file's.
    pub(super) fn matched(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        (0..self.skeleton.joint_count()).filter_map(|joint| Some((joint, self.source(joint)?)))
    }

    /// For each of the file's joints, the skeleton's.
    pub(super) fn targets(&self) -> Vec<Option<usize>> {
        let mut targets = vec![None; self.file.joint_count()];
        self.matched()
            .for_each(|(joint, source)| targets[source] = Some(joint));
        targets
    }

    /// Whether a joint that both have has the same parent in both.
    pub(super) fn has_same_parent(&self, joint: usize, source: usize) -> bool {
        match parent(&self.skeleton.parents, joint) {
            Some(above) => self
                .source(above)
                .is_some_and(|it| Some(it) == parent(&self.file.parents, source)),
            None => self.file.parents[source] < 0,
        }
    }

    /// For each of the skeleton's joints, whether no joint that both have is above it, other than
    /// those above the hips. Exporters differ in the nodes that they wrap these in.
    pub(super) fn tops(&self) -> Vec<bool> {
        let parents = &self.skeleton.parents;
        let inner = anatomy::nearest(parents, |it| {
            self.source(it).is_some() && !self.is_above_hips[it]
        });
        Vec::from_iter(
            (0..parents.len())
                .map(|joint| parent(parents, joint).and_then(|it| inner[it]).is_none()),
        )
    }

    /// For each of the file's joints, whether it is one of [`Self::tops`] or above one.
    pub(super) fn wrappers(&self) -> Vec<bool> {
        let tops = self.tops();
        let is_top = self
            .targets()
            .into_iter()
            .map(|it| it.is_some_and(|joint| tops[joint]));
        anatomy::with_ancestors(&self.file.parents, is_top.collect())
    }

    /// Each bone that is long enough to compare, with its joint.
    pub(super) fn bones(&self) -> impl Iterator<Item = (usize, Offset)> + Clone {
        let offsets = self.offsets.iter().enumerate();
        let bones = offsets.filter_map(|(joint, it)| Some((joint, it.filter(|it| it.is_bone)?)));
        let longest = |of: fn(&Offset) -> DVec3| {
            bones
                .clone()
                .map(|it| of(&it.1).length())
                .fold(0.0, f64::max)
        };
        let least =
            [longest(|it| it.in_skeleton), longest(|it| it.in_file)].map(|it| NEGLIGIBLE * it);
        bones.filter(move |(_, it)| {
            it.in_skeleton.length() > least[0] || it.in_file.length() > least[1]
        })
    }

    fn find_offsets(&self) -> Vec<Option<Offset>> {
        let (skeleton, file, survey, targets) =
            (&self.skeleton, &self.file, self.survey, self.targets());
        let ours = gaps(
            skeleton,
            &skeleton.rest_pose,
            |it| self.source(it).is_some(),
            |_| [false; 2],
        );
        let [theirs, at_rest] = [&self.still, &file.rest_pose].map(|pose| {
            gaps(
                file,
                pose,
                |it| targets[it].is_some(),
                |it| [survey.slides[it], survey.rescales[it]],
            )
        });
        let is_inside = anatomy::subtree(&skeleton.parents, self.hips);
        let place = |gap: &Gap, local: &Transform| {
            gap.matrix
                .transform_point3(Vec3::from(local.translation).as_dvec3())
        };
        let offset = |joint: usize| {
            let source = self.source(joint)?;
            let (ours, theirs) = (&ours[joint], &theirs[source]);
            let from = ours
                .from
                .filter(|&from| theirs.from.is_some() && self.source(from) == theirs.from)?;
            let growth = matrix::size_ratio(&ours.matrix, &theirs.matrix);
            Some(Offset {
                from,
                in_skeleton: place(ours, &skeleton.rest_pose[joint]),
                in_file: place(theirs, &self.still[source]),
                at_rest: place(&at_rest[source], &file.rest_pose[source]),
                growth: growth
                    .filter(|_| !ours.is_posed && !theirs.is_posed)
                    .unwrap_or(1.0),
                is_bone: (is_inside[from] || self.hips.is_none())
                    && !theirs.slides
                    && !survey.slides[source],
            })
        };
        (0..skeleton.joint_count()).map(offset).collect()
    }
}

/// The gap above each joint. `changes` says whether a joint's translation and its scale do.
fn gaps(
    rig: &Animation,
    pose: &[Transform],
    is_shared: impl Fn(usize) -> bool,
    changes: impl Fn(usize) -> [bool; 2],
) -> Vec<Gap> {
    let mut gaps = Vec::<Gap>::with_capacity(pose.len());
    for joint in 0..pose.len() {
        gaps.push(match parent(&rig.parents, joint) {
            Some(above) if !is_shared(above) => {
                let (gap, [slides, rescales]) = (gaps[above], changes(above));
                Gap {
                    from: gap.from,
                    matrix: gap.matrix * matrix::compose(&(&pose[above]).into()),
                    slides: gap.slides || slides,
                    is_posed: gap.is_posed || rescales || rig.is_helper(above),
                }
            }
            from => Gap {
                from,
                matrix: DAffine3::IDENTITY,
                slides: false,
                is_posed: false,
            },
        });
    }
    gaps
}

/// The joints whose names a prefix is looked for in. With no skin to go by, that leaves out the
/// nodes at the origin that an exporter wraps a rig in.
fn named_body(skeleton: &Animation) -> Vec<bool> {
    let mut body = anatomy::body(skeleton);
    if anatomy::skinned(skeleton).is_none() {
        let inside = Vec::from_iter((0..body.len()).filter(|&joint| body[joint]));
        let at_origin = inside.iter().take(inside.len().saturating_sub(2));
        for &joint in at_origin.take_while(|&&it| skeleton.rest_pose[it].translation == [0.0; 3]) {
            body[joint] = false;
        }
    }
    body
}
