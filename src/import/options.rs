//! What the caller can choose.

use super::{Animation, ImportError, limits};
use crate::Error;
use crate::clip::Looping;
use std::sync::Arc;

/// How a file is read. Start from `Options::default()`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Samples a second. The default starts from a rate that has a sample on the keys, and rises
    /// until the animation follows the curves between them.
    pub sample_rate: Option<f64>,
    /// Multiplies every translation before it is rounded to `f32`. The default is 1.
    pub length_scale: f64,
    /// Lets a glTF file name buffers outside its own folder. Off by default.
    pub allow_outside_buffers: bool,
    /// A slower rate is raised to the first multiple of itself that reaches this, so that keys
    /// stay on samples.
    pub min_sample_rate: Option<f64>,
    /// Gives one animation of one sample, the rest pose, even if the file has no animation. It has
    /// the weights of every morph target. With `skeleton`, it is that one with what this file adds.
    pub skeleton_only: bool,
    /// Brings every animation to this one's joints, axes, bone lengths and scalar tracks, by name.
    /// They get its rest pose, skins and mesh too.
    pub skeleton: Option<Arc<Animation>>,
    /// Plays the file's own bone lengths on `skeleton`, even where they differ from that one's.
    pub keep_bone_lengths: bool,
    /// Keeps only the joints whose names match one of these, and their ancestors. `*` is any text,
    /// and `?` one character. An animation that is brought to `skeleton` has all of that one's.
    pub keep_joints: Vec<String>,
    /// The same for the joints that carry a mesh or a socket. With both, either will do.
    pub keep_carrying_joints: bool,
    /// Starts each animation at its first key, rather than at time 0.
    pub trim_to_first_key: bool,
    /// Then starts it at the sample nearest to this many seconds.
    pub trim_start: f64,
    /// And ends it at the sample nearest to this many seconds, counted from the same place.
    pub trim_end: Option<f64>,
    /// How the clips will be played. [`Looping::Wrap`] makes a seamless loop: it starts at the
    /// first key unless `trim_start` is set, and drops a repeated end.
    pub looping: Looping,
    /// Drops a last sample that repeats the first, even without [`Looping::Wrap`].
    pub drop_repeated_end: bool,
    /// The precision that the clips will have, in the unit of the result. The default is 0.1 mm.
    pub precision: Option<f64>,
    /// How far a clip may be from the curves between samples, in the same unit. The default is ten
    /// precisions, and no bound with a named rate. Infinity is no bound.
    pub between: Option<f64>,
    /// Replaces the 3 cm of [`Animation::object_shell`].
    pub object_shell: Option<f64>,
    /// Optional: as in [`crate::clip::Options`], for the joints of the result.
    pub joint_precisions: Vec<f32>,
    /// Optional: the same. A joint with 0 has the default shell and its mesh.
    pub joint_shell_distances: Vec<f32>,
    /// Optional: the same, for the scalar tracks.
    pub scalar_precisions: Vec<f32>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            sample_rate: None,
            length_scale: 1.0,
            allow_outside_buffers: false,
            min_sample_rate: None,
            skeleton_only: false,
            skeleton: None,
            keep_bone_lengths: false,
            keep_joints: Vec::new(),
            keep_carrying_joints: false,
            trim_to_first_key: false,
            trim_start: 0.0,
            trim_end: None,
            looping: Looping::Clamp,
            drop_repeated_end: false,
            precision: None,
            between: None,
            object_shell: None,
            joint_precisions: Vec::new(),
            joint_shell_distances: Vec::new(),
            scalar_precisions: Vec::new(),
        }
    }
}

impl Options {
    /// The distance that replaces ten precisions.
    pub(super) fn named_between(&self) -> Option<f64> {
        self.between.filter(|&distance| distance != f64::INFINITY)
    }

    /// Whether only some joints are to be kept.
    pub(super) fn prunes(&self) -> bool {
        self.keep_carrying_joints || !self.keep_joints.is_empty()
    }

    /// Whether the rate rises until the samples follow the curves.
    pub(super) fn follows_curves(&self) -> bool {
        match self.between {
            Some(distance) => distance.is_finite(),
            None => self.sample_rate.is_none(),
        }
    }

    pub(super) fn check(&self) -> Result<(), ImportError> {
        let refuse = |message| Err(ImportError::new(Error::InvalidArgument, message));
        let skeleton_unit = self.skeleton.as_ref().and_then(|it| it.meters_per_unit);
        let numbers = [
            ("sample rate", self.sample_rate.unwrap_or(1.0)),
            ("least sample rate", self.min_sample_rate.unwrap_or(1.0)),
            ("length scale", self.length_scale),
            ("skeleton's unit", skeleton_unit.unwrap_or(1.0)),
            ("precision", self.precision.unwrap_or(1.0)),
            (
                "distance between samples",
                self.named_between().unwrap_or(1.0),
            ),
            ("shell", self.object_shell.unwrap_or(1.0)),
        ];
        let precisions = self.joint_precisions.iter().chain(&self.scalar_precisions);
        let shells = self.joint_shell_distances.iter().filter(|&&it| it != 0.0);
        let of_tracks = precisions
            .map(|&it| ("precision", it.into()))
            .chain(shells.map(|&it| ("shell", it.into())));
        for (name, value) in numbers.into_iter().chain(of_tracks) {
            if !(value.is_normal() && value > 0.0) {
                return refuse(format!(
                    "the {name} must be a finite number above zero, not {value}"
                ));
            }
        }
        let (start, end) = (self.trim_start, self.trim_end.unwrap_or(f64::INFINITY));
        if !(start.is_finite() && 0.0 <= start && start <= end) {
            return refuse(format!(
                "a trimmed range must start at 0 or later, and not end before it starts, as \
                 {start} to {end} s does"
            ));
        }
        self.skeleton.as_deref().map_or(Ok(()), check_skeleton)
    }
}

/// The fields are public, so a skeleton need not have come from a file.
pub(super) fn check_skeleton(skeleton: &Animation) -> Result<(), ImportError> {
    let refuse = |kind, fault: &str| Err(ImportError::new(kind, format!("the skeleton {fault}")));
    let joints = limits::JOINTS.check(skeleton.joint_count() as u64)?;
    if skeleton.joint_names.len() != joints || skeleton.rest_pose.len() != joints {
        return refuse(
            Error::InvalidArgument,
            "needs a name and a rest transform for each joint",
        );
    }
    let mut parents = (0..).zip(&skeleton.parents);
    if !parents.all(|(joint, parent)| (-1..joint).contains(parent)) {
        return refuse(
            Error::InvalidParents,
            "must have each parent before its children",
        );
    }
    for rest in &skeleton.rest_pose {
        let rounded = super::pose::Exact::from(rest).round(1.0);
        rounded.map_err(|error| error.about("the skeleton's rest pose"))?;
    }
    let is_sound = |skin: &super::Skin| {
        let binds = skin.inverse_binds.len();
        skin.joints.iter().all(|&joint| (joint as usize) < joints)
            && (binds == 0 || binds == skin.joints.len())
    };
    if !skeleton.skins.iter().all(is_sound) {
        return refuse(
            Error::InvalidArgument,
            "has a skin that does not fit its joints",
        );
    }
    let (tracks, owners) = (
        limits::SCALARS.check(skeleton.rest_scalars.len() as u64)?,
        &skeleton.scalar_joints,
    );
    let is_table = skeleton.scalar_names.len() == tracks
        && skeleton.rest_scalars.iter().all(|rest| rest.is_finite())
        && (owners.is_empty() || owners.len() == tracks)
        && owners
            .iter()
            .all(|joint| (-1..joints as i32).contains(joint));
    if tracks > 0 && !is_table {
        return refuse(
            Error::InvalidArgument,
            "needs a name, a finite rest value, and a joint or -1 for each scalar track",
        );
    }
    let is_box = |it: &crate::Aabb| (0..3).all(|at| it.min[at] <= it.max[at]);
    let boxes = &skeleton.mesh_boxes;
    if !(boxes.is_empty() || boxes.len() == joints) || !boxes.iter().all(is_box) {
        return refuse(
            Error::InvalidBox,
            "needs a valid mesh box for each joint, or none",
        );
    }
    Ok(())
}
