//! From a file's scalar tracks to a skeleton's.

use super::pairs::Pairs;
use crate::import::Animation;
use crate::import::anatomy;
use crate::import::error::listed;

/// For each of the skeleton's tracks, where its value comes from.
pub(super) struct Tracks {
    sources: Vec<Option<usize>>,
    /// What each holds if the file has no such track.
    held: Vec<f32>,
    pub warning: Option<String>,
}

impl Tracks {
    /// Gives the skeleton the spans of the file's tracks, and the tracks themselves if it has none.
    /// `constants` are the file's numbers that never change.
    pub(super) fn new(pairs: &mut Pairs, constants: &[(String, f32)]) -> Self {
        if pairs.skeleton.rest_scalars.is_empty() {
            pairs.skeleton.scalar_joints = joints_in(&pairs.file, &pairs.targets());
            pairs
                .skeleton
                .scalar_names
                .clone_from(&pairs.file.scalar_names);
            pairs
                .skeleton
                .rest_scalars
                .clone_from(&pairs.file.rest_scalars);
        }
        let (skeleton, file) = (&mut pairs.skeleton, &pairs.file);
        let names = file
            .scalar_names
            .iter()
            .chain(constants.iter().map(|it| &it.0));
        let mut sources = pairs
            .matches
            .of_scalars(&skeleton.scalar_names, &Vec::from_iter(names.cloned()));
        let (mut held, mut is_spare) = (
            skeleton.rest_scalars.clone(),
            vec![true; file.scalar_names.len()],
        );
        for (source, held) in sources.iter_mut().zip(&mut held) {
            if let Some(constant) = source.take_if(|source| *source >= is_spare.len()) {
                *held = constants[constant - is_spare.len()].1;
            }
            source.iter().for_each(|&source| is_spare[source] = false);
        }
        let spans = sources
            .iter()
            .map(|source| source.map_or(1.0, |it| file.scalar_spans[it]));
        skeleton.scalar_spans = spans.collect();
        let spare = listed(
            file.scalar_names
                .iter()
                .zip(is_spare)
                .filter(|it| it.1)
                .map(|it| it.0),
        );
        Self {
            sources,
            held,
            warning: (!spare.is_empty()).then(|| {
                format!("spare scalar tracks, which the skeleton lacks, are left out: {spare}")
            }),
        }
    }

    pub(super) fn apply(&self, of_file: &[f32], mapped: &mut Vec<f32>) {
        let tracks = self.sources.iter().zip(&self.held);
        mapped.clear();
        mapped.extend(tracks.map(|(source, &held)| source.map_or(held, |it| of_file[it])));
    }

    pub(super) fn stepped(&self, of_file: &[bool]) -> Vec<bool> {
        Vec::from_iter(
            self.sources
                .iter()
                .map(|source| source.is_some_and(|it| of_file[it])),
        )
    }
}

/// The joint of each of `rig`'s tracks in another skeleton, which has `targets` for its joints.
/// Where it has none, that is the nearest above.
pub(super) fn joints_in(rig: &Animation, targets: &[Option<usize>]) -> Vec<i32> {
    let nearest = anatomy::nearest(&rig.parents, |joint| targets[joint].is_some());
    let target = |&joint: &i32| Some(targets[nearest[usize::try_from(joint).ok()?]?]? as i32);
    Vec::from_iter(
        rig.scalar_joints
            .iter()
            .map(|joint| target(joint).unwrap_or(-1)),
    )
}
