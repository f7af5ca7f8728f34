//! A node's own transform, given in parts or as a matrix.

use super::document::Node;
use crate::import::{matrix, pose::Exact};
use glam::{DAffine3, DMat4, DQuat};

/// The cosine between two axes above which a matrix is sheared, and not just coarsely printed.
const MOST_SKEW: f64 = 0.01;

/// The transform, and whether shear was lost on the way to it.
pub(super) fn read(node: &Node) -> (Exact, bool) {
    let (mut exact, skew) = match &node.matrix {
        Some(matrix) => matrix::decompose(&DAffine3::from_mat4(DMat4::from_cols_array(matrix))),
        None => (Exact::IDENTITY, 0.0),
    };
    // Some writers put an identity matrix beside the parts.
    if node
        .matrix
        .as_deref()
        .is_none_or(|matrix| *matrix == DMat4::IDENTITY.to_cols_array())
    {
        exact.rotation = node
            .rotation
            .as_deref()
            .map_or(exact.rotation, |&q| DQuat::from_array(q));
        exact.translation = node
            .translation
            .as_deref()
            .map_or(exact.translation, |&v| v.into());
        exact.scale = node.scale.as_deref().map_or(exact.scale, |&v| v.into());
    }
    (exact, skew > MOST_SKEW)
}

/// The transform as a matrix, with any shear.
pub(super) fn whole(node: &Node) -> DAffine3 {
    match node.matrix.as_deref().map(DMat4::from_cols_array) {
        Some(matrix) if matrix != DMat4::IDENTITY => DAffine3::from_mat4(matrix),
        _ => matrix::compose(&read(node).0),
    }
}
