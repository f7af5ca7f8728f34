//! glTF composes transforms as matrices, which a clip with separate scale may not mean.

use crate::stored;
use boxbone::Transform;
use boxbone::clip::{Clip, ScaleComposition, pose};
use glam::{DAffine3, DVec3};

/// A warning, if that moves a joint by more than its precision. `parents` must be a forest.
pub fn warning(clip: &Clip, poses: &[Transform], parents: &[i32]) -> Option<String> {
    if clip.info().scale_composition != ScaleComposition::Separate || parents.is_empty() {
        return None;
    }
    let widen = |matrix: &pose::Matrix| {
        DAffine3::from_cols_array_2d(&matrix.to_columns().map(|column| column.map(f64::from)))
    };
    let (mut matrices, mut furthest) = (vec![pose::Matrix::IDENTITY; parents.len()], 0.0f64);
    // With uniform scale the two ways agree, and only their rounding would be measured.
    let is_stretched = |joint: &Transform| joint.scale != [joint.scale[0]; 3];
    for local in poses
        .chunks(parents.len())
        .filter(|pose| pose.iter().any(is_stretched))
    {
        let mut apart = local.to_vec();
        pose::to_object_transforms(&mut apart, parents).ok()?;
        pose::to_object_matrices(local, parents, &mut matrices).ok()?;
        let joints = apart.iter().zip(&matrices).zip(clip.joint_tolerances());
        for ((apart, matrix), (precision, shell)) in joints {
            let error = shell_error(&widen(&apart.into()), &widen(matrix), shell.into());
            if error > precision.into() {
                furthest = furthest.max(error);
            }
        }
    }
    (furthest > 0.0).then(|| {
        format!(
            "the clip keeps its non-uniform scale separate, but glTF composes matrices, so a viewer \
             shows joints up to {} from where the clip has them",
            stored::unit(clip).times(furthest)
        )
    })
}

/// How far the points at `shell` along a joint's three axes are from one matrix to the other.
fn shell_error(a: &DAffine3, b: &DAffine3, shell: f64) -> f64 {
    let (turn, offset) = (a.matrix3 - b.matrix3, a.translation - b.translation);
    let moves = [turn.x_axis, turn.y_axis, turn.z_axis]
        .map(|axis| (offset + axis * shell).length_squared());
    DVec3::from(moves).max_element().sqrt()
}
