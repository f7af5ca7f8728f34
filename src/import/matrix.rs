//! Between affine matrices and transforms in parts.

use super::ImportError;
use super::pose::{self, Exact};
use crate::clip::pose::Matrix;
use glam::{DAffine3, DMat3, DQuat, DVec3};

/// A matrix has lost shear when an entry is off by more than this share of the largest. Less comes
/// of the rounding of a file's scales, and moves a vertex 30 cm from its joint by 6 µm.
const ROUNDING: f64 = 2e-5;

/// Two sizes that differ by less than this share are one, but for the digits that a file keeps.
const SAME_SIZE: f64 = 1e-4;

/// Whether the axes of `held` differ from those of `wanted` by more than rounding.
pub(super) fn is_lost(wanted: &DAffine3, held: &DAffine3) -> bool {
    let largest = |matrix: DMat3| matrix.abs().to_cols_array().into_iter().fold(0.0, f64::max);
    largest(wanted.matrix3 - held.matrix3) > ROUNDING * largest(wanted.matrix3)
}

/// An entry of [`super::take::Frame::shear`].
pub(super) fn difference(wanted: &DAffine3, held: &DAffine3, length_scale: f64) -> [[f64; 3]; 4] {
    let [x, y, z] = (wanted.matrix3 - held.matrix3).to_cols_array_2d();
    [
        x,
        y,
        z,
        ((wanted.translation - held.translation) * length_scale).to_array(),
    ]
}

pub(super) fn compose(exact: &Exact) -> DAffine3 {
    let rotation = exact.rotation / exact.rotation.length();
    DAffine3::from_scale_rotation_translation(exact.scale, rotation, exact.translation)
}

/// The object matrix of `parent`, which is the identity for -1.
pub(super) fn of_parent(objects: &[DAffine3], parent: i32) -> DAffine3 {
    usize::try_from(parent).map_or(DAffine3::IDENTITY, |parent| objects[parent])
}

/// Each joint's object matrix. Parents must come before their children.
pub(super) fn objects(pose: &[crate::Transform], parents: &[i32]) -> Vec<DAffine3> {
    let mut objects = Vec::with_capacity(pose.len());
    for (local, &parent) in pose.iter().zip(parents) {
        objects.push(of_parent(&objects, parent) * compose(&local.into()));
    }
    objects
}

/// The transform that puts a child of `parent` nearest to `object`.
/// There is none under a parent with zero scale.
pub(super) fn local_under(parent: &DAffine3, object: &DAffine3) -> Option<Exact> {
    let local = Some(parent.inverse() * *object).filter(DAffine3::is_finite)?;
    let (mut exact, _) = decompose(&local);
    exact.rotation = pose::unit(exact.rotation).ok()?;
    Some(exact)
}

/// How many times as large `ours` makes things as `theirs` does, unless one flattens them.
pub(super) fn size_ratio(ours: &DAffine3, theirs: &DAffine3) -> Option<f64> {
    let ratio = libm::cbrt((ours.matrix3.determinant() / theirs.matrix3.determinant()).abs());
    let is_one = (ratio - 1.0).abs() < SAME_SIZE;
    ratio
        .is_normal()
        .then_some(if is_one { 1.0 } else { ratio })
}

/// Its axes without their scale. A mirror stays one.
pub(super) fn unit_axes(matrix: &DAffine3) -> DMat3 {
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.matrix3.col(axis).normalize_or(DVec3::AXES[axis]));
    DMat3::from_cols(x, y, z)
}

/// That of the angle which turns one set of unit axes into the other.
pub(super) fn cosine(from: &DMat3, to: &DMat3) -> f64 {
    let trace: f64 = (0..3).map(|axis| from.col(axis).dot(to.col(axis))).sum();
    ((trace - 1.0) / 2.0).clamp(-1.0, 1.0)
}

pub(super) fn widen(matrix: &Matrix) -> DAffine3 {
    DAffine3::from_cols_array_2d(&matrix.to_columns().map(|column| column.map(f64::from)))
}

pub(super) fn round(matrix: &DAffine3, length_scale: f64) -> Result<Matrix, ImportError> {
    let [x, y, z, origin] = matrix.to_cols_array_2d();
    Ok(Matrix {
        axes: [pose::round(x)?, pose::round(y)?, pose::round(z)?],
        translation: pose::round(origin.map(|part| part * length_scale))?,
    })
}

/// The nearest transform, whose rotation has any length, and the largest cosine between two axes,
/// which is 0 without shear. A mirroring matrix gets a negative x scale.
pub(super) fn decompose(matrix: &DAffine3) -> (Exact, f64) {
    let linear = matrix.matrix3;
    let columns = [linear.x_axis, linear.y_axis, linear.z_axis];
    let mut scale = columns.map(DVec3::length);
    if linear.determinant() < 0.0 {
        scale[0] = -scale[0];
    }
    let axes = [0, 1, 2].map(|axis| (scale[axis] != 0.0).then(|| columns[axis] / scale[axis]));
    let [x, y, z] = complete(axes);
    let exact = Exact {
        rotation: rotation_from_axes(x, y, z),
        translation: matrix.translation,
        scale: scale.into(),
    };
    let cosines = DVec3::new(x.dot(y), y.dot(z), z.dot(x));
    (exact, cosines.abs().max_element())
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

/// Sums and differences of the matrix's entries give the quaternion four times over, each time
/// multiplied by one of its own components. The largest of the four loses the fewest digits.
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
