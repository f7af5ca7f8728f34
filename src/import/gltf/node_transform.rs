//! A node's own transform, given in parts or as a matrix.

use super::document::Node;
use crate::import::{ImportError, pose::Exact};
use glam::{DMat3, DMat4, DQuat, DVec3};

/// The cosine between two axes above which a matrix is sheared, and not just coarsely printed.
const MOST_SKEW: f64 = 0.01;

pub(super) fn read(node: &Node) -> Result<Exact, ImportError> {
    let mut exact = match &node.matrix {
        Some(matrix) => decompose(&DMat4::from_cols_array(matrix))?,
        None => Exact::IDENTITY,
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
    Ok(exact)
}

/// A mirroring matrix gets a negative x scale.
fn decompose(matrix: &DMat4) -> Result<Exact, ImportError> {
    let linear = DMat3::from_mat4(*matrix);
    let columns = [linear.x_axis, linear.y_axis, linear.z_axis];
    let mut scale = columns.map(DVec3::length);
    if linear.determinant() < 0.0 {
        scale[0] = -scale[0];
    }
    let axes = [0, 1, 2].map(|axis| (scale[axis] != 0.0).then(|| columns[axis] / scale[axis]));
    let [x, y, z] = complete(axes);
    if [x.dot(y), y.dot(z), z.dot(x)]
        .iter()
        .any(|cosine| cosine.abs() > MOST_SKEW)
    {
        let message = "its matrix has shear, which a rotation and a scale cannot express";
        return Err(ImportError::invalid(message));
    }
    Ok(Exact {
        rotation: rotation_from_axes(x, y, z),
        translation: matrix.w_axis.truncate(),
        scale: scale.into(),
    })
}

/// Supplies the axes that a zero scale has wiped out.
fn complete(axes: [Option<DVec3>; 3]) -> [DVec3; 3] {
    let known = |axis: usize| axes[axis % 3].is_some();
    let start = (0..3).find(|&axis| known(axis) && known(axis + 1));
    let start = start.or((0..3).find(|&axis| known(axis))).unwrap_or(0);
    let first = axes[start].unwrap_or(DVec3::X);
    let second = axes[(start + 1) % 3].unwrap_or_else(|| first.any_orthogonal_vector());
    let second = if known(start + 1) {
        second
    } else {
        second.normalize_or_zero()
    };
    let mut completed = [
        first,
        second,
        axes[(start + 2) % 3].unwrap_or(first.cross(second)),
    ];
    completed.rotate_right(start);
    completed
}

/// Each row is the quaternion times one of its own components; the largest is the best conditioned.
fn rotation_from_axes(x: DVec3, y: DVec3, z: DVec3) -> DQuat {
    let rows = [
        [1.0 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y],
        [y.x + x.y, 1.0 - x.x + y.y - z.z, z.y + y.z, z.x - x.z],
        [z.x + x.z, z.y + y.z, 1.0 - x.x - y.y + z.z, x.y - y.x],
        [y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z],
    ];
    let best = (1..4).fold(0, |best, row| {
        if rows[row][row] > rows[best][best] {
            row
        } else {
            best
        }
    });
    DQuat::from_array(rows[best])
}
