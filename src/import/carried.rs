//! The box round the vertices that each joint carries.

use super::{ImportError, limits};
use crate::Aabb;
use glam::{DAffine3, DMat3, DVec3, Vec3};

/// A box, or a vertex with all the room that its morph targets can move it in.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub low: DVec3,
    pub high: DVec3,
}

impl Extent {
    pub(super) fn point(at: DVec3) -> Self {
        Self { low: at, high: at }
    }

    /// Makes room for `offset` times any weight from the first of `weights` to the second.
    pub(super) fn widen(&mut self, offset: DVec3, weights: [f64; 2]) {
        let [a, b] = weights.map(|weight| offset * weight);
        // A sum keeps a NaN, which a minimum would drop.
        let fault = offset * 0.0;
        (self.low, self.high) = (self.low + a.min(b) + fault, self.high + a.max(b));
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// The box round this one's image.
    pub(super) fn under(self, matrix: &DAffine3) -> Self {
        let centre = matrix.transform_point3(self.low.midpoint(self.high));
        let reach = DMat3::abs(&matrix.matrix3) * (self.high - self.low.midpoint(self.high));
        Self {
            low: centre - reach,
            high: centre + reach,
        }
    }

    pub(super) fn checked(self) -> Result<Self, ImportError> {
        if !(self.low.as_vec3().is_finite() && self.high.as_vec3().is_finite()) {
            return Err(ImportError::invalid(
                "a vertex is NaN, infinite or too large",
            ));
        }
        Ok(self)
    }

    /// The box round all of `extents`, if there are any.
    pub(super) fn round(extents: &[Self]) -> Result<Option<Self>, ImportError> {
        let mut whole: Option<Self> = None;
        for extent in extents {
            let extent = extent.checked()?;
            whole = Some(whole.map_or(extent, |whole| whole.union(extent)));
        }
        Ok(whole)
    }
}

/// What is done about a mesh that cannot be read.
pub(super) const LEFT_OUT: &str = "the error bound may not cover that mesh";

/// Each joint's box, in its own space and the file's unit.
#[derive(Default)]
pub(super) struct Carried {
    extents: Vec<Option<Extent>>,
    /// What has been counted against [`limits::MAX_VERTICES`].
    vertices: u64,
}

impl Carried {
    pub(super) fn new(joints: usize) -> Self {
        Self {
            extents: vec![None; joints],
            vertices: 0,
        }
    }

    /// Call this before reading them. Meshes can share data, so a file's size does not bound the
    /// work. A mesh that is refused leaves its share to smaller ones.
    pub(super) fn admit(&mut self, vertices: u64) -> Result<(), ImportError> {
        self.vertices = limits::VERTICES.check(self.vertices.saturating_add(vertices))? as u64;
        Ok(())
    }

    /// `to_joint` takes `extent` into the joint's space.
    pub(super) fn add(
        &mut self,
        joint: usize,
        to_joint: &DAffine3,
        extent: Extent,
    ) -> Result<(), ImportError> {
        let (added, own) = (extent.under(to_joint).checked()?, &mut self.extents[joint]);
        *own = Some(own.map_or(added, |own| own.union(added)));
        Ok(())
    }

    /// A node with no mesh and no children, such as a socket or a camera, counts as one vertex.
    pub(super) fn add_socket(&mut self, joint: usize, to_joint: &DAffine3) {
        if to_joint.translation != DVec3::ZERO {
            // One that is nowhere cannot be seen, so its fault is not worth a warning.
            let _ = self.add(joint, to_joint, Extent::point(DVec3::ZERO));
        }
    }

    /// As [`super::Animation::mesh_boxes`] has them.
    pub(super) fn boxes(&self, length_scale: f64) -> Vec<Aabb> {
        if self.extents.iter().all(Option::is_none) {
            return Vec::new();
        }
        let rounded = |it: Extent| scaled_box(it.low, it.high, length_scale);
        let boxes = self.extents.iter().map(|extent| extent.map(rounded));
        boxes.map(Option::unwrap_or_default).collect()
    }
}

/// The box round the image of one of [`super::Animation::mesh_boxes`].
pub(super) fn moved_box(own: &Aabb, matrix: &DAffine3) -> Aabb {
    if *own == Aabb::default() || *matrix == DAffine3::IDENTITY {
        return *own;
    }
    let [low, high] = [own.min, own.max].map(|corner| Vec3::from(corner).as_dvec3());
    let moved = Extent { low, high }.under(matrix);
    scaled_box(moved.low, moved.high, 1.0)
}

/// Makes one of those hold another.
pub(super) fn widen(own: &mut Aabb, other: &Aabb) {
    match (*own == Aabb::default(), *other == Aabb::default()) {
        (_, true) => {}
        (true, false) => *own = *other,
        (false, false) => *own = own.union(other),
    }
}

/// Rounded to `f32`, in which its sides have a finite length.
fn scaled_box(low: DVec3, high: DVec3, length_scale: f64) -> Aabb {
    let most = DVec3::splat(f64::from(f32::MAX) / 4.0);
    let [min, max] = [low, high].map(|corner| (corner * length_scale).clamp(-most, most).as_vec3());
    Aabb::new(min, max)
}
