//! How far each joint of one pose is from the same joint of another, in `f64`.

use super::surface::{Shell, Surface, surfaces};
use crate::clip::error::require;
use crate::clip::forest::Forest;
use crate::clip::math::algebra::{Frame, Local, Mat3, Vec3};
use crate::clip::{Clip, ClipError, RawClip, ScaleComposition};
use crate::{Allocator, Buffer, Error, Transform};

/// Measures a pose as a clip's bound does: by how far the points of each joint's shell and mesh
/// are from where another pose puts them.
#[derive(Debug)]
pub struct Gauge {
    parents: Buffer<i32>,
    /// Every joint, parents first.
    order: Buffer<usize>,
    surfaces: Buffer<Surface>,
    composition: ScaleComposition,
    /// One more entry, the origin, is the parent of every root.
    joints: Buffer<Compared>,
    errors: Buffer<f64>,
}

/// One joint of both poses, in object space.
#[derive(Clone, Copy, Debug)]
struct Compared {
    wanted: Frame<f64>,
    found: Frame<f64>,
    /// The found position minus the wanted one. Summing the differences down the chain stays
    /// accurate far from the origin, where subtracting two positions would not.
    offset: Vec3<f64>,
    /// The joint and its ancestors have the same values in both, so the error is zero even where
    /// the products overflow.
    exact: bool,
}

impl Gauge {
    /// For the shells that `clip` stores, and the mesh of `source` if the clip covers one.
    pub fn new(clip: &Clip, source: &RawClip) -> Result<Self, ClipError> {
        let (forest, info) = (source.check()?, clip.info());
        require(
            info.joint_count == source.joint_count(),
            Error::InvalidArgument,
            "the clip and the source differ in joints",
        )?;
        Ok(Self::of_checked(clip, source, forest)?)
    }

    pub(in crate::clip) fn of_checked(
        clip: &Clip,
        source: &RawClip,
        forest: Forest,
    ) -> Result<Self, Error> {
        let (allocator, info) = (clip.allocator(), clip.info());
        let shells = Buffer::collect(allocator, clip.shells())?;
        let mut source = *source;
        if !info.covers_mesh {
            source.mesh_boxes = &[];
        }
        let shell_of = |joint: usize| shells[joint];
        Self::build(
            &source,
            forest,
            info.scale_composition,
            &shell_of,
            allocator,
        )
    }

    /// For poses that have no clip yet.
    #[cfg(feature = "import")]
    pub(crate) fn with_shells(source: &RawClip, shells: &[Shell]) -> Result<Self, Error> {
        let forest = Forest::new(source.parents).map_err(|error| error.kind)?;
        let (shell_of, allocator) = (|joint: usize| shells[joint], Allocator::default());
        Self::build(
            source,
            forest,
            ScaleComposition::Matrix,
            &shell_of,
            allocator,
        )
    }

    fn build(
        source: &RawClip,
        forest: Forest,
        composition: ScaleComposition,
        shell_of: &dyn Fn(usize) -> Shell,
        allocator: Allocator,
    ) -> Result<Self, Error> {
        let (order, count) = (forest.order(allocator)?, source.joint_count());
        let origin = Compared {
            wanted: Frame::identity(0.0),
            found: Frame::identity(0.0),
            offset: Vec3([0.0; 3]),
            exact: true,
        };
        Ok(Self {
            parents: Buffer::from_slice(allocator, source.parents)?,
            surfaces: surfaces(source, &order, composition, shell_of, allocator)?,
            order,
            composition,
            joints: Buffer::filled(allocator, count + 1, origin)?,
            errors: Buffer::filled(allocator, count, 0.0)?,
        })
    }

    /// Each joint's error in `found`. Both are whole local poses, so an additive one goes on its
    /// base first.
    pub fn errors(&mut self, wanted: &[Transform], found: &[Transform]) -> Result<&[f64], Error> {
        if wanted.len() != self.errors.len() || found.len() != self.errors.len() {
            return Err(Error::InvalidArgument);
        }
        Ok(self.compare(wanted, found, |_, transform| transform.into()))
    }

    /// `widen` gives a joint's local transform from what a pose has for it.
    #[inline]
    pub(in crate::clip) fn compare(
        &mut self,
        wanted: &[Transform],
        found: &[Transform],
        widen: impl Fn(usize, &Transform) -> Local<f64>,
    ) -> &[f64] {
        let composition = self.composition;
        for &joint in self.order.iter() {
            let parent = usize::try_from(self.parents[joint]).unwrap_or(self.errors.len());
            let above = &self.joints[parent];
            let [own, other] = [widen(joint, &wanted[joint]), widen(joint, &found[joint])];
            let bones = [
                above.wanted.axes(composition).apply(own.translation),
                above.found.axes(composition).apply(other.translation),
            ];
            let compared = Compared {
                wanted: above.wanted.child(&own, composition),
                found: above.found.child(&other, composition),
                offset: above.offset + (bones[1] - bones[0]),
                exact: above.exact && wanted[joint] == found[joint],
            };
            let axes = compared.found.axes(composition);
            let turn = axes.minus(compared.wanted.axes(composition));
            self.errors[joint] = match compared.exact {
                true => 0.0,
                false => distance(&self.surfaces[joint], compared.offset, &turn),
            };
            self.joints[joint] = compared;
        }
        &self.errors
    }

    /// As [`Self::errors`], where the true pose has shear that `wanted` could not hold. `shear`
    /// has each joint's true object matrix minus that of `wanted`, by columns.
    #[cfg(feature = "import")]
    pub(crate) fn errors_with_shear(
        &mut self,
        wanted: &[Transform],
        shear: &[[[f64; 3]; 4]],
        found: &[Transform],
    ) -> Result<&[f64], Error> {
        self.errors(wanted, found)?;
        // An engine that keeps scale apart has chosen to have no shear.
        if self.composition == ScaleComposition::Matrix {
            for (joint, &[x, y, z, origin]) in shear.iter().enumerate() {
                let compared = &self.joints[joint];
                let turn = compared.found.basis.minus(compared.wanted.basis);
                let turn = turn.minus(Mat3([x, y, z].map(Vec3)));
                let offset = compared.offset - Vec3(origin);
                self.errors[joint] = distance(&self.surfaces[joint], offset, &turn);
            }
        }
        Ok(&self.errors)
    }
}

/// An overflow counts as infinite.
#[inline]
fn distance(surface: &Surface, offset: Vec3<f64>, turn: &Mat3<f64>) -> f64 {
    let [x, y, z] = turn.0;
    let error = surface.squared_error(offset, turn).sqrt();
    let [a, b, c] = (x + y + z).0;
    if (error + a + b + c).is_nan() {
        f64::INFINITY
    } else {
        error
    }
}
