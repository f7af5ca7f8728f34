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

/// The cosine of 30°. Two bodies on one rig differ by less in the direction of a limb.
const ALIGNED: f64 = 0.866;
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

/// The reading that fits the bones best, and of those the one that stands the hips as the
/// skeleton's stand.
pub(super) fn choose(pairs: &Pairs) -> Turn {
    let bones = Vec::from_iter(pairs.bones().map(|(_, offset)| offset));
    let hips = hips_axes(pairs);
    let scored = readings(pairs).into_iter().filter_map(|turn| {
        let (ours, theirs) = (hips[0], turn.world * hips[1] * turn.joints);
        let is_mirrored = ours.determinant() * theirs.determinant() < 0.0;
        // Only a clip that mirrors the hips on purpose may leave them so.
        if is_mirrored && turn.joints != DMat3::IDENTITY {
            return None;
        }
        let astray = bones.iter().filter(|bone| is_astray(bone, &turn)).count();
        let assumes_z_up = turn.guess.is_some_and(|guess| {
            let stated = [pairs.file.axes, pairs.skeleton.axes];
            (0..2).any(|side| stated[side].is_none() && guess[side] == Axes::Z_UP)
        });
        let up = anatomy::up(turn.axes);
        let is_tilted = (ours.transpose() * up).dot(theirs.transpose() * up) < 0.5f64.sqrt();
        let is_turned = matrix::cosine(&ours, &theirs) < 0.0;
        Some((
            (astray, is_mirrored, assumes_z_up, is_tilted, is_turned),
            turn,
        ))
    });
    let best = scored.min_by_key(|(score, _)| *score);
    best.expect("the file's own joint axes are always a reading")
        .1
}

/// The limbs that point another way in their parents' axes, for a message, if two or more do.
pub(super) fn other_joint_axes(pairs: &Pairs, turn: &Turn) -> Option<String> {
    let length = |bone: &Offset| bone.in_skeleton.length();
    let longest = pairs.bones().map(|it| length(&it.1)).fold(0.0, f64::max);
    // A joint's axes follow its longest bone. The others lie where the body puts them.
    let mut limbs = vec![None::<(usize, Offset)>; pairs.skeleton.joint_count()];
    for (joint, bone) in pairs.bones().filter(|it| length(&it.1) >= LIMB * longest) {
        if limbs[bone.from].is_none_or(|(_, other)| length(&other) < length(&bone)) {
            limbs[bone.from] = Some((joint, bone));
        }
    }
    let astray = limbs
        .iter()
        .flatten()
        .filter(|(_, bone)| is_astray(bone, turn));
    let names = Vec::from_iter(astray.map(|&(joint, _)| &pairs.skeleton.joint_names[joint]));
    (names.len() >= 2).then(|| listed(names.into_iter()))
}

/// A bone that the file's keys swing away from its rest pose still has the skeleton's axes.
fn is_astray(bone: &Offset, turn: &Turn) -> bool {
    let ours = turn.joints * bone.in_skeleton;
    let differs = |theirs: DVec3| ours.dot(theirs) < ALIGNED * ours.length() * theirs.length();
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
