//! What a reader returns.

use super::unit;
use crate::clip::math::steady;
use crate::clip::pose::Matrix;
use crate::clip::{self, Axes, Looping, Promise, RawClip};
use crate::{Aabb, Stepped, Transform};

/// A skeleton's local transforms at a fixed rate. Sample `i` is at `i / sample_rate` seconds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    /// A glTF animation's name, an FBX take's, or a Biovision file's stem. It may be empty.
    pub name: String,
    /// One for each joint. They may repeat. An unnamed glTF node is `node_` and its index.
    pub joint_names: Vec<String>,
    /// Each joint's parent, which comes before it, or -1 for a root.
    pub parents: Vec<i32>,
    /// Samples a second.
    pub sample_rate: f64,
    /// At least 1.
    pub sample_count: usize,
    /// Every joint of sample 0, then of sample 1, and so on. Rotations have unit length, and each
    /// has the sign that is nearer to the sample before.
    pub poses: Vec<Transform>,
    /// For each joint, the tracks that the file holds from key to key.
    pub stepped: Vec<Stepped>,
    /// Each joint's transform when nothing animates it.
    pub rest_pose: Vec<Transform>,
    /// One for each scalar track: the morph weights as `node/target`, and then every other number
    /// that changes on a node, a camera or a light, as `node/property`.
    pub scalar_names: Vec<String>,
    /// Every scalar of sample 0, then of sample 1, and so on.
    pub scalars: Vec<f32>,
    /// For each scalar track, whether the file holds it from key to key.
    pub stepped_scalars: Vec<bool>,
    /// The length of one unit of these translations. Biovision files do not state it.
    pub meters_per_unit: Option<f64>,
    /// The file's skins, in its order.
    pub skins: Vec<Skin>,
    /// A sentence for each thing that was irregular, left out or guessed.
    pub warnings: Vec<String>,
    /// Empty, or laid out as `poses` are: the tracks that hold this sample and then jump.
    pub cuts: Vec<Stepped>,
    /// Empty, or the same for `scalars`.
    pub scalar_cuts: Vec<bool>,
    /// For each joint, a box in its own space round the vertices that it carries, or a box of
    /// zeros. It is empty when no joint carries any.
    pub mesh_boxes: Vec<Aabb>,
    /// The precision that the rate was chosen for: by default, 0.1 mm in this unit.
    pub precision: f32,
    /// 3 cm in this unit.
    pub object_shell: f32,
    /// [`Promise::AnyTime`], unless the rate was named or its measuring was turned off.
    pub promise: Promise,
    /// The distance that was named in place of ten precisions.
    pub between: Option<f32>,
    /// For each joint, how far the blend of two samples gets from the file's curves. It is empty
    /// when that was not measured.
    pub sampling_errors: Vec<f32>,
    /// The rate before it was raised to follow the curves.
    pub starting_rate: f64,
    /// Whether these poses are further from the file than the promise allows, because the rate
    /// reached a limit or shear was lost. A warning says where.
    pub misses_promise: bool,
    /// Those of these poses. Biovision files and the oldest FBX files do not state theirs.
    pub axes: Option<Axes>,
    /// Each scalar track's value when nothing animates it.
    pub rest_scalars: Vec<f32>,
    /// For each scalar track, the joint that it belongs to, or -1. That is its node's, or for a
    /// skinned mesh the one that carries most of what the morph target moves.
    pub scalar_joints: Vec<i32>,
    /// For each scalar track, what its precision is a share of: 1 for a morph weight, and for any
    /// other the distance from its least key to its greatest, if that is more.
    pub scalar_spans: Vec<f32>,
    /// What it was imported for.
    pub looping: Looping,
    /// The pose at which the next loop starts, when a repeated end was dropped. Otherwise empty.
    pub loop_end: Vec<Transform>,
}

/// What a mesh's vertices are bound to. It converts to and from a [`clip::Skin`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// It may be empty.
    pub name: String,
    /// The joint of each skinning matrix, in the order that the vertices' indices count in.
    pub joints: Vec<u32>,
    /// One for each of `joints`, from the mesh's space to the joint's. Empty, with a warning, when
    /// they could not be read.
    pub inverse_binds: Vec<Matrix>,
}

impl Animation {
    /// Ends the name of a joint that import adds above another, to undo a stretch of that one's
    /// parent. The rest of the name is the other joint's.
    pub const HELPER_SUFFIX: &str = "_ScaleCompensation";

    /// A skeleton of your own for [`super::Options::skeleton`]: one sample, which is the rest pose.
    pub fn from_skeleton(
        joint_names: Vec<String>,
        parents: Vec<i32>,
        rest_pose: Vec<Transform>,
    ) -> Self {
        Self {
            name: String::new(),
            joint_names,
            sample_rate: super::rate::DEFAULT,
            sample_count: 1,
            poses: rest_pose.clone(),
            stepped: vec![Stepped::NONE; parents.len()],
            parents,
            rest_pose,
            scalar_names: Vec::new(),
            scalars: Vec::new(),
            stepped_scalars: Vec::new(),
            meters_per_unit: None,
            skins: Vec::new(),
            warnings: Vec::new(),
            cuts: Vec::new(),
            scalar_cuts: Vec::new(),
            mesh_boxes: Vec::new(),
            precision: unit::PRECISION as f32,
            object_shell: unit::SHELL as f32,
            promise: Promise::Samples,
            between: None,
            sampling_errors: Vec::new(),
            starting_rate: super::rate::DEFAULT,
            misses_promise: false,
            axes: None,
            rest_scalars: Vec::new(),
            scalar_joints: Vec::new(),
            scalar_spans: Vec::new(),
            looping: Looping::Clamp,
            loop_end: Vec::new(),
        }
    }

    /// What [`clip::compress`] takes, with everything filled in but the names.
    pub fn raw_clip(&self) -> RawClip<'_> {
        let mut raw = RawClip::new(
            &self.poses,
            &self.parents,
            self.sample_count,
            self.sample_rate,
        );
        (raw.stepped, raw.cuts) = (&self.stepped, &self.cuts);
        (raw.scalar_count, raw.scalars) = (self.scalar_names.len(), &self.scalars);
        (raw.stepped_scalars, raw.scalar_cuts) = (&self.stepped_scalars, &self.scalar_cuts);
        (raw.mesh_boxes, raw.object_shell) = (&self.mesh_boxes, Some(self.object_shell));
        (raw.promise, raw.between) = (self.promise, self.between);
        (raw.sampling_errors, raw.scalar_spans) = (&self.sampling_errors, &self.scalar_spans);
        (raw.loop_end, raw.axes) = (&self.loop_end, self.axes);
        raw
    }

    /// The default options, with this animation's precision, unit and way of looping.
    pub fn compress_options(&self) -> clip::Options<'static> {
        clip::Options {
            precision: self.precision,
            meters_per_unit: self.meters_per_unit.map(|unit| unit as f32),
            looping: self.looping,
            ..clip::Options::default()
        }
    }

    /// Every scalar at one sample.
    pub(super) fn scalars_at(&self, sample: usize) -> &[f32] {
        &self.scalars[sample * self.scalar_names.len()..][..self.scalar_names.len()]
    }

    /// The number of joints in a pose.
    pub fn joint_count(&self) -> usize {
        self.parents.len()
    }

    /// Seconds from the first sample to the last.
    pub fn duration(&self) -> f64 {
        self.sample_count.saturating_sub(1) as f64 / self.sample_rate
    }

    /// Every joint at one sample.
    ///
    /// # Panics
    /// When there are joints and `sample` is not below `sample_count`.
    pub fn pose(&self, sample: usize) -> &[Transform] {
        &self.poses[sample * self.joint_count()..][..self.joint_count()]
    }

    /// Adds samples that lead from the last to the first, so that a wrapped clip spends so many
    /// intervals on that way, and not one. Import does this for a loop whose rate it has raised.
    pub fn lengthen_seam(&mut self, intervals: usize) {
        let (last, scalars) = (self.sample_count - 1, self.scalar_names.len());
        for alpha in (1..intervals).map(|step| step as f64 / intervals as f64) {
            let ends = self.pose(last).iter().zip(self.pose(0)).zip(&self.stepped);
            let pose = ends.map(|((from, to), &held)| steady::between(from, to, held, alpha));
            let ends = self.scalars_at(last).iter().zip(self.scalars_at(0));
            let weights = ends
                .zip(&self.stepped_scalars)
                .map(|((&from, &to), &is_held)| {
                    let share = if is_held { 0.0 } else { alpha };
                    (f64::from(from) * (1.0 - share) + f64::from(to) * share) as f32
                });
            let (pose, weights) = (Vec::from_iter(pose), Vec::from_iter(weights));
            self.poses.extend(pose);
            self.scalars.extend(weights);
            self.sample_count += 1;
        }
        if !self.cuts.is_empty() {
            self.cuts.resize(self.poses.len(), Stepped::NONE);
        }
        if !self.scalar_cuts.is_empty() {
            self.scalar_cuts.resize(self.sample_count * scalars, false);
        }
    }

    /// Every joint at the share `alpha` of the way from `sample` to the next, as a clip plays it.
    /// The last sample holds.
    ///
    /// # Panics
    /// As [`Self::pose`].
    pub fn pose_after(&self, sample: usize, alpha: f64) -> Vec<Transform> {
        let (raw, next) = (self.raw_clip(), (sample + 1).min(self.sample_count - 1));
        let ends = self.pose(sample).iter().zip(self.pose(next)).enumerate();
        ends.map(|(joint, (from, to))| steady::between(from, to, raw.held(sample, joint), alpha))
            .collect()
    }
}
