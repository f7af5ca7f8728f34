//! The space of each joint.
//!
//! A joint with the object matrix `O` in the file gets `W·O·K` on the skeleton. `W` converts the
//! axes of object space. `K` takes the joint's space in the skeleton to its space in the file, so
//! that the skeleton's inverse bind matrices give the skin that the file meant. Blender's Armature
//! node, for one, scales all that hangs from it by 0.01.

use super::axes::Turn;
use super::pairs::Pairs;
use crate::Transform;
use crate::import::anatomy::{ancestors, parent};
use crate::import::pose::Exact;
use crate::import::{ImportError, anatomy, matrix};
use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};

/// A cosine above this is of no angle but rounding.
const PARALLEL: f64 = 1.0 - 1e-8;
/// The same for an exporter's right angle, which is within a degree.
const NEARLY_PARALLEL: f64 = 0.9998;

/// One joint's `K`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Space {
    pub turn: DMat3,
    pub scale: f64,
}

impl Space {
    pub(super) const SAME: Self = Self {
        turn: DMat3::IDENTITY,
        scale: 1.0,
    };

    pub(super) fn matrix(&self) -> DAffine3 {
        DAffine3::from_mat3(self.turn * self.scale)
    }

    /// `K⁻¹·local·K`, for a joint whose parent has this space too. The turn must only swap and
    /// negate axes, so each track stays one track.
    pub(super) fn convert(&self, local: &Transform) -> Result<Transform, ImportError> {
        if *self == Self::SAME {
            return Ok(*local);
        }
        let (local, back) = (Exact::from(local), self.turn.transpose());
        let axis = back * local.rotation.xyz() * back.determinant();
        let converted = Exact {
            rotation: DQuat::from_vec4(axis.extend(local.rotation.w)),
            translation: back * local.translation,
            scale: back.abs() * local.scale,
        };
        converted.round(self.scale.recip())
    }
}

/// For each of the skeleton's joints. One that the file lacks has the space of the joint above it.
pub(super) fn find(pairs: &Pairs, turn: &Turn) -> Vec<Space> {
    let (skeleton, file) = (&pairs.skeleton, &pairs.file);
    let rests = Rests {
        pairs,
        turn,
        ours: matrix::objects(&skeleton.rest_pose, &skeleton.parents),
        theirs: matrix::objects(&file.rest_pose, &file.parents),
        rescaled: anatomy::nearest(&file.parents, |joint| pairs.survey.rescales[joint]),
    };
    let (hips_scale, tops) = (rests.hips_scale().unwrap_or(1.0), pairs.tops());
    let mut spaces = Vec::<Space>::with_capacity(tops.len());
    for (joint, is_top) in tops.into_iter().enumerate() {
        let above = parent(&skeleton.parents, joint).map_or(1.0, |above| spaces[above].scale);
        let mut space = Space {
            turn: turn.joints,
            scale: above,
        };
        match pairs.source(joint) {
            None => {}
            Some(source) if pairs.is_above_hips[joint] => {
                space.turn = rests.wrapper_turn(joint, source).unwrap_or(turn.joints);
                space.scale = rests.own_scale(joint, source).unwrap_or(hips_scale);
            }
            Some(_) if pairs.hips == Some(joint) => space.scale = hips_scale,
            Some(source) if is_top => {
                let wrapped = rests.wrapped_scale(joint, source).unwrap_or(hips_scale);
                let own = rests.own_scale(joint, source).unwrap_or(wrapped);
                space.scale = nearest([wrapped, hips_scale], own);
            }
            Some(_) => space.scale *= pairs.offsets[joint].map_or(1.0, |offset| offset.growth),
        }
        spaces.push(space);
    }
    spaces
}

/// The file's bones over the skeleton's, each measured in the space of the joint above it.
pub(super) fn local_length_ratio(pairs: &Pairs) -> Option<f64> {
    let lengths = pairs
        .bones()
        .map(|(_, bone)| [bone.in_file.length(), bone.in_skeleton.length()]);
    let [theirs, ours] = lengths.fold([0.0; 2], |sum, one| [sum[0] + one[0], sum[1] + one[1]]);
    Some(theirs / ours).filter(|ratio| ratio.is_normal())
}

/// The factor that is nearest to `target` as a ratio. The first wins a tie.
fn nearest(factors: impl IntoIterator<Item = f64>, target: f64) -> f64 {
    let distance = |factor: &f64| (factor / target).max(target / factor);
    let best = factors
        .into_iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    best.unwrap_or(1.0)
}

/// Both rest poses in object space.
struct Rests<'a> {
    pairs: &'a Pairs<'a>,
    turn: &'a Turn,
    ours: Vec<DAffine3>,
    theirs: Vec<DAffine3>,
    /// For each of the file's joints, one at or above it whose scale changes. The rest pose of an
    /// FBX file is whatever frame it was saved at, so the size of such a joint says little.
    rescaled: Vec<Option<usize>>,
}

impl Rests<'_> {
    /// A joint's size in the skeleton over its size in the file.
    fn own_scale(&self, joint: usize, source: usize) -> Option<f64> {
        matrix::size_ratio(&self.ours[joint], &self.theirs[source])
            .filter(|_| self.rescaled[source].is_none())
    }

    /// The same for the nodes above it.
    fn wrapped_scale(&self, joint: usize, source: usize) -> Option<f64> {
        let above = parent(&self.pairs.file.parents, source);
        self.parents_ratio(joint, source)
            .filter(|_| above.is_none_or(|it| self.rescaled[it].is_none()))
    }

    fn parents_ratio(&self, joint: usize, source: usize) -> Option<f64> {
        matrix::size_ratio(
            &matrix::of_parent(&self.ours, self.pairs.skeleton.parents[joint]),
            &matrix::of_parent(&self.theirs, self.pairs.file.parents[source]),
        )
    }

    /// A scale above the hips is an exporter's. One on the hips themselves may be that too, or the
    /// clip's own, and the lengths of the bones tell which.
    fn hips_scale(&self) -> Option<f64> {
        let hips = self.pairs.hips?;
        let source = self.pairs.source(hips)?;
        let own = matrix::size_ratio(&self.ours[hips], &self.theirs[source]);
        let is_plain =
            Vec3::from(self.pairs.file.rest_pose[source].scale).abs_diff_eq(Vec3::ONE, 1e-4);
        let is_steady = self.rescaled[source].is_none();
        if is_plain && is_steady {
            return own;
        }
        let unwrapped = self.wrapped_scale(hips, source).is_none().then_some(1.0);
        let mut factors = [self.parents_ratio(hips, source), unwrapped, own]
            .into_iter()
            .flatten();
        match local_length_ratio(self.pairs) {
            Some(ratio) => Some(nearest(factors, ratio)),
            None => factors.next(),
        }
    }

    /// The turn that puts a node above the hips at the skeleton's rest, if an exporter turned it.
    /// Clips can then be blended, whichever of the two holds that turn. A root that was saved in
    /// the middle of a take is told apart by the hips, which turn with it.
    fn wrapper_turn(&self, joint: usize, source: usize) -> Option<DMat3> {
        let (hips, Turn { world, joints, .. }) = (self.pairs.hips?, *self.turn);
        let hips_source = self.pairs.source(hips)?;
        ancestors(&self.pairs.file.parents, hips_source).find(|&above| above == source)?;
        let [ours, our_hips] = [joint, hips].map(|it| matrix::unit_axes(&self.ours[it]));
        let [theirs, their_hips] =
            [source, hips_source].map(|it| world * matrix::unit_axes(&self.theirs[it]) * joints);
        if matrix::cosine(&ours, &theirs) > PARALLEL {
            return None;
        }
        let below = |wrapper: DMat3, hips: DMat3| wrapper.transpose() * hips;
        let angle = |a: DMat3, b: DMat3| libm::acos(matrix::cosine(&a, &b));
        let brings_nearer = 3.0 * angle(our_hips, their_hips)
            < angle(below(ours, our_hips), below(theirs, their_hips));
        let (difference, up) = (ours * theirs.transpose(), anatomy::up(self.turn.axes));
        let is_square = |axis: DVec3| (difference * axis).abs().max_element() > NEARLY_PARALLEL;
        let lays_down = DVec3::AXES.into_iter().all(is_square) && (difference * up).dot(up) < 0.5;
        let turn = joints * theirs.inverse() * ours;
        ((brings_nearer || lays_down) && turn.is_finite()).then_some(turn)
    }
}
