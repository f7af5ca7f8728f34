//! What a reader returns.

use crate::clip::pose::Matrix;
use crate::{Stepped, Transform};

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
    /// One for each morph weight, as `node/target`.
    pub scalar_names: Vec<String>,
    /// Every morph weight of sample 0, then of sample 1, and so on.
    pub scalars: Vec<f32>,
    /// For each morph weight, whether the file holds it from key to key.
    pub stepped_scalars: Vec<bool>,
    /// The length of one unit of these translations. Biovision files do not state it.
    pub meters_per_unit: Option<f64>,
    /// The file's skins, in its order.
    pub skins: Vec<Skin>,
    /// A sentence for each thing that was irregular, left out or guessed.
    pub warnings: Vec<String>,
}

/// What a mesh's vertices are bound to, as [`crate::clip::SkeletonOptions`] takes it.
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
        }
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
}
