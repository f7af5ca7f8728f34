//! Affine matrices.

use super::algebra::{Mat3, Quat, Vec3};
use crate::Transform;

/// An affine map: a point `p` goes to
/// `translation + axes[0] * p.x + axes[1] * p.y + axes[2] * p.z`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Matrix {
    /// Where the unit x, y and z axes point.
    pub axes: [[f32; 3]; 3],
    /// Where the origin goes.
    pub translation: [f32; 3],
}

impl From<&Transform> for Matrix {
    #[inline]
    fn from(transform: &Transform) -> Self {
        let axes = Quat(transform.rotation)
            .to_matrix()
            .with_columns_scaled(Vec3(transform.scale));
        Self {
            axes: axes.0.map(|axis| axis.0),
            translation: transform.translation,
        }
    }
}

impl Matrix {
    /// The matrix that moves nothing.
    pub const IDENTITY: Self = Self {
        axes: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        translation: [0.0; 3],
    };

    #[inline]
    pub(in crate::clip) fn is_finite(&self) -> bool {
        let columns = self.to_columns();
        columns
            .as_flattened()
            .iter()
            .fold(true, |all, value| all & value.is_finite())
    }

    /// `other`, and then this. It has the bits that a joint gets in lanes.
    #[inline]
    pub(in crate::clip) fn times(&self, other: &Self) -> Self {
        let axes = Mat3(self.axes.map(Vec3));
        Self {
            axes: other.axes.map(|axis| axes.apply(Vec3(axis)).0),
            translation: (Vec3(self.translation) + axes.apply(Vec3(other.translation))).0,
        }
    }

    /// The inverse, if it is finite.
    pub(in crate::clip) fn inverse(&self) -> Option<Self> {
        let [x, y, z, origin] = self.to_columns().map(|column| Vec3(column.map(f64::from)));
        let (rows, determinant) = Mat3([x, y, z]).adjugate();
        let rows = rows.map(|row| row.scaled(1.0 / determinant));
        let inverse = Self {
            axes: [0, 1, 2].map(|column| rows.map(|row| row.0[column] as f32)),
            translation: rows.map(|row| -row.dot(origin) as f32),
        };
        inverse.is_finite().then_some(inverse)
    }

    /// The three axes and then the translation, as `glam::Affine3A::from_cols_array_2d` takes them.
    #[inline]
    pub fn to_columns(&self) -> [[f32; 3]; 4] {
        let [x, y, z] = self.axes;
        [x, y, z, self.translation]
    }
}
