//! The largest input that is read. Past any of these the error is [`Error::LimitExceeded`], and no
//! memory is asked for beyond the limit. The last four never refuse a file.

use super::ImportError;
use crate::{Error, Transform};

/// Bytes in a file, and in all the external and embedded buffers that its animations use.
pub const MAX_FILE_BYTES: usize = 512 << 20;
/// Bytes of Biovision, JSON or FBX text.
pub const MAX_TEXT_BYTES: usize = 256 << 20;
/// Joints in a skeleton.
pub const MAX_JOINTS: usize = 65_535;
/// Joints from a root to a leaf.
pub const MAX_DEPTH: usize = 4_096;
/// Scalar tracks in a file or a skeleton.
pub const MAX_SCALARS: usize = 65_535;
/// Samples in an animation: over two hours at 120 Hz.
pub const MAX_SAMPLES: usize = 1 << 20;
/// Entries in any one glTF array, such as `nodes` or `accessors`.
pub const MAX_ARRAY_ENTRIES: usize = 1 << 20;
/// Key times and key values in all of a glTF file's channels, or of an FBX file's curves.
pub const MAX_KEYS: usize = 1 << 26;
/// Bytes in all the animations that one file gives. A joint takes 40 for each sample.
pub const MAX_RESULT_BYTES: usize = 1 << 30;
/// The work of sampling all of a file's animations: each one's joints, times its samples and the
/// keys and jumps between those. Ten scalar tracks count as a joint, and so does each property that
/// an FBX layer above the first animates.
pub const MAX_EVALUATIONS: usize = 1 << 26;
/// Vertices in all the meshes that joints carry, counted again for each morph target and each set
/// of weights. A mesh past this is left out, with a warning.
pub const MAX_VERTICES: usize = 1 << 26;
/// Vertices in one part of a mesh, which are held in memory at once. The same goes for this.
pub const MAX_MESH_VERTICES: usize = 1 << 23;
/// The fastest rate that following the curves leads to, in samples a second. With a named
/// distance, it is four times this.
pub const MAX_RAISED_RATE: f64 = 1000.0;
/// An animation's keys and samples, times its joints and scalar tracks, up to which it is measured
/// against its curves.
pub const MAX_MEASURED: usize = 1 << 25;

/// A limit and what it counts.
pub(super) struct Limit(usize, &'static str);

pub(super) const FILE: Limit = Limit(MAX_FILE_BYTES, "bytes in a file");
pub(super) const BUFFERS: Limit = Limit(MAX_FILE_BYTES, "bytes of buffers");
pub(super) const TEXT: Limit = Limit(MAX_TEXT_BYTES, "bytes of text");
pub(super) const JOINTS: Limit = Limit(MAX_JOINTS, "joints");
pub(super) const DEPTH: Limit = Limit(MAX_DEPTH, "levels of nested joints");
pub(super) const SCALARS: Limit = Limit(MAX_SCALARS, "scalar tracks");
pub(super) const SAMPLES: Limit = Limit(MAX_SAMPLES, "samples");
pub(super) const ARRAY_ENTRIES: Limit = Limit(MAX_ARRAY_ENTRIES, "entries in an array");
pub(super) const KEYS: Limit = Limit(MAX_KEYS, "key times and values");
pub(super) const EVALUATIONS: Limit = Limit(
    MAX_EVALUATIONS,
    "evaluations in one file (samples and keys, times joints and layers)",
);
pub(super) const MESH: Limit = Limit(MAX_MESH_VERTICES, "vertices in a mesh");
pub(super) const VERTICES: Limit = Limit(MAX_VERTICES, "vertices");
pub(super) const RESULT: Limit = Limit(MAX_RESULT_BYTES, "bytes of sampled animation");

impl Limit {
    pub(super) fn check(&self, count: u64) -> Result<usize, ImportError> {
        if count > self.0 as u64 {
            return Err(self.exceeded(count));
        }
        Ok(count as usize)
    }

    pub(super) fn exceeded(&self, count: u64) -> ImportError {
        let Self(most, what) = self;
        let message = format!("{count} {what} are over the limit of {most}");
        ImportError::new(Error::LimitExceeded, message)
    }
}

/// The bytes that an animation takes, from counts that are within their own limits.
pub(super) fn result_bytes(samples: usize, joint_names: &[String], scalar_names: &[String]) -> u64 {
    let row = joint_names.len() * size_of::<Transform>() + scalar_names.len() * size_of::<f32>();
    let names = joint_names.iter().chain(scalar_names);
    let name_bytes: u64 = names
        .map(|name| (size_of::<String>() + name.len()) as u64)
        .sum();
    // The extra row is the rest pose.
    (samples as u64 + 1) * row as u64 + name_bytes
}

/// The bytes that a skin adds to each animation.
pub(super) fn skin_bytes(name: &str, joints: usize) -> u64 {
    let per_joint = size_of::<u32>() + size_of::<crate::clip::pose::Matrix>();
    (size_of::<super::Skin>() + name.len()) as u64 + joints as u64 * per_joint as u64
}

/// An empty vector with room for `count` items, or an error instead of an abort.
pub(super) fn with_room<T>(count: usize) -> Result<Vec<T>, ImportError> {
    let mut items = Vec::new();
    items.try_reserve_exact(count)?;
    Ok(items)
}
