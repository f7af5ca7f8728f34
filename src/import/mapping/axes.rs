//! How a file's axes lie against a skeleton's: those of object space, and those of its joints.
//!
//! An exporter changes axes in one of two ways. It turns the roots, and leaves each joint its own
//! axes; or it rewrites every transform, so that the joints' axes change too. A file does not say
//! which, but the directions of its bones do.

use super::pairs::{Offset, Pairs};
use crate::clip::Axes;
use crate::import::error::listed;
use crate::import::{anatomy, matrix};
use glam::{DMat3, DVec3, Mat3};
use std::f64::consts::FRAC_1_SQRT_2;

/// The cosine of 30°. Two bodies on one rig differ by less in the direction of a limb.
const ALIGNED: f64 = 0.866;
/// The cosine of 60°. They differ by less even in how a hip or a thumb is set on.
const CROSSWISE: f64 = 0.5;
/// A limb is at least this share of the longest bone.
const LIMB: f64 = 0.3;

/// Both matrices only swap and negate axes.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    /// From the file's object space to the skeleton's.
    pub world: DMat3,
    /// From a joint's axes in the skeleton to its axes in the file.
    pub joints: DMat3,
    /// Those of the result.
    pub axes: Option<Axes>,
    /// The file's and the skeleton's, when one of them was not stated and they seem to differ.
    pub guess: Option<[Axes; 2]>,
}

/// Of the readings that fit the bones about as well as the best, the one that stands the hips as the
/// skeleton's stand.
pub(super) fn choose(pairs: &Pairs) -> Turn {
    let bones = Vec::from_iter(pairs.bones().map(|(_, offset)| offset));
    let [ours, of_file] = hips_axes(pairs);
    let theirs = |turn: &Turn| turn.world * of_file * turn.joints;
    let is_mirrored = |turn: &Turn| ours.determinant() * theirs(turn).determinant() < 0.0;
    let is_tilted = |turn: &Turn| {
        let up = anatomy::up(turn.axes);
        (ours.transpose() * up).dot(theirs(turn).transpose() * up) < FRAC_1_SQRT_2
    };
    let astray = |turn: &Turn| {
        bones
            .iter()
            .filter(|bone| is_astray(bone, turn, ALIGNED))
            .count()
    };
    let mut readings = readings(pairs);
    // Only a clip that mirrors the hips on purpose may leave them so.
    readings.retain(|turn| !is_mirrored(turn) || turn.joints == DMat3::IDENTITY);
    // Joints that are rolled about their bones can fit a guess that lays the character down.
    readings.retain(|turn| turn.guess.is_none() || !is_tilted(turn));
    let least = readings.iter().map(astray).min().unwrap_or(0);
    let best = readings.into_iter().min_by_key(|turn| {
        let stated = [pairs.file.axes, pairs.skeleton.axes];
        let assumes_z_up = (turn.guess).is_some_and(|guess| {
            (0..2).any(|side| stated[side].is_none() && guess[side] == Axes::Z_UP)
        });
        let is_turned = matrix::cosine(&ours, &theirs(turn)) < 0.0;
        (
            astray(turn) > 2 * least,
            is_mirrored(turn),
            assumes_z_up,
            is_tilted(turn),
            is_turned,
        )
    });
    best.expect("the file's own joint axes are always a reading")
}

/// The bones that show the joints to have other axes, for a message, if there are such.
pub(super) fn other_joint_axes(pairs: &Pairs, turn: &Turn) -> Option<String> {
    let length = |bone: &Offset| bone.in_skeleton.length();
    let longest = pairs.bones().map(|it| length(&it.1)).fold(0.0, f64::max);
    // A joint's axes follow its longest bone. The others lie where the body puts them, and show
    // only whether the joint is rolled about that one.
    let mut limbs = vec![None::<(usize, Offset)>; pairs.skeleton.joint_count()];
    for (joint, bone) in pairs.bones().filter(|it| length(&it.1) >= LIMB * longest) {
        if limbs[bone.from].is_none_or(|(_, other)| length(&other) < length(&bone)) {
            limbs[bone.from] = Some((joint, bone));
        }
    }
    let limbs = Vec::from_iter(
        limbs
            .into_iter()
            .flatten()
            .filter(|(_, bone)| is_astray(bone, turn, ALIGNED)),
    );
    let crosswise = Vec::from_iter(
        pairs
            .bones()
            .filter(|(_, bone)| is_astray(bone, turn, CROSSWISE)),
    );
    let shown = Some(limbs)
        .filter(|it| it.len() >= 2)
        .or(Some(crosswise).filter(|it| it.len() >= 4))
        .or_else(|| turned_fork(pairs, turn))?;
    Some(listed(
        shown
            .iter()
            .map(|&(joint, _)| &pairs.skeleton.joint_names[joint]),
    ))
}

/// The bones of a joint that has three or more, such as the hips, if they all point elsewhere.
fn turned_fork(pairs: &Pairs, turn: &Turn) -> Option<Vec<(usize, Offset)>> {
    let mut forks = vec![Vec::new(); pairs.skeleton.joint_count()];
    for (joint, bone) in pairs.bones() {
        forks[bone.from].push((joint, bone));
    }
    forks.into_iter().find(|bones| {
        bones.len() >= 3 && bones.iter().all(|(_, bone)| is_astray(bone, turn, ALIGNED))
    })
}

/// Whether its directions in the two have less than this cosine. A bone that the file's keys swing
/// away from its rest pose still has the skeleton's axes.
fn is_astray(bone: &Offset, turn: &Turn, cosine: f64) -> bool {
    let ours = turn.joints * bone.in_skeleton;
    let differs = |theirs: DVec3| ours.dot(theirs) < cosine * ours.length() * theirs.length();
    differs(bone.in_file) && (differs(bone.at_rest) || bone.at_rest == DVec3::ZERO)
}

/// The axes of the hips in the skeleton's object space and in the file's.
fn hips_axes(pairs: &Pairs) -> [DMat3; 2] {
    let Some((hips, source)) = pairs
        .hips
        .and_then(|hips| Some((hips, pairs.source(hips)?)))
    else {
        return [DMat3::IDENTITY; 2];
    };
    // The rest pose of a Biovision file has no rotations.
    let pose = if pairs.file.axes.is_some() {
        &pairs.file.rest_pose
    } else {
        &pairs.survey.first
    };
    [
        matrix::objects(&pairs.skeleton.rest_pose, &pairs.skeleton.parents)[hips],
        matrix::objects(pose, &pairs.file.parents)[source],
    ]
    .map(|object| matrix::unit_axes(&object))
}

/// The likeliest comes first. Axes that are not stated may be the other's, or have y or z up.
fn readings(pairs: &Pairs) -> Vec<Turn> {
    let (file, skeleton) = (pairs.file.axes, pairs.skeleton.axes);
    let between = |from: Axes, to| Mat3::from_cols_array_2d(&from.matrix_to(to)).as_dmat3();
    let mut worlds = vec![match file.zip(skeleton) {
        Some((from, to)) => (between(from, to), None),
        None => (DMat3::IDENTITY, None),
    }];
    if file.is_none() || skeleton.is_none() {
        let possible =
            |stated: Option<Axes>| stated.map_or(vec![Axes::Y_UP, Axes::Z_UP], |it| vec![it]);
        for from in possible(file) {
            let others = possible(skeleton)
                .into_iter()
                .filter(|to| to.up() != from.up());
            worlds.extend(others.map(|to| (between(from, to), Some([from, to]))));
        }
    }
    let readings = worlds.into_iter().flat_map(|(world, guess)| {
        let mirrors = DVec3::AXES.map(|axis| DMat3::from_diagonal(DVec3::ONE - 2.0 * axis));
        let joints = [DMat3::IDENTITY, world.transpose()]
            .into_iter()
            .chain(mirrors);
        joints.map(move |joints| Turn {
            world,
            joints,
            axes: guess.map(|[_, to]| to).or(skeleton).or(file),
            guess,
        })
    });
    readings.collect()
}
