//! What a caller wants from an evaluation, and where it goes.

use super::layer::Layer;
use crate::Transform;
use crate::clip::PoseLayout;
use crate::clip::math::matrix::Matrix;
use crate::memory::Output;
use crate::simd::{F8, Simd};

/// The order of a skinning matrix's floats. The translation is the last column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatrixLayout {
    /// Four columns of three, as in [`Matrix`].
    #[default]
    Columns3x4,
    /// Three rows of four.
    Rows3x4,
    /// Four columns of four, as in glTF and OpenGL.
    Columns4x4,
    /// Four rows of four.
    Rows4x4,
}

impl MatrixLayout {
    /// The floats in one matrix.
    #[inline]
    pub fn floats(self) -> usize {
        match self {
            Self::Columns3x4 | Self::Rows3x4 => 12,
            Self::Columns4x4 | Self::Rows4x4 => 16,
        }
    }

    /// Hands out the floats of eight matrices in this order, as numbered runs of four. `at` gives
    /// the element in a row and a column, and is only asked as each run needs it.
    #[inline(always)]
    pub(super) fn arrange<S: Simd>(
        self,
        simd: S,
        at: impl Fn(usize, usize) -> F8<S>,
        mut write: impl FnMut(usize, [F8<S>; 4]),
    ) {
        let (zero, one) = (simd.splat(0.0), simd.splat(1.0));
        match self {
            Self::Columns3x4 => {
                write(0, [at(0, 0), at(1, 0), at(2, 0), at(0, 1)]);
                write(1, [at(1, 1), at(2, 1), at(0, 2), at(1, 2)]);
                write(2, [at(2, 2), at(0, 3), at(1, 3), at(2, 3)]);
            }
            Self::Columns4x4 => {
                write(0, [at(0, 0), at(1, 0), at(2, 0), zero]);
                write(1, [at(0, 1), at(1, 1), at(2, 1), zero]);
                write(2, [at(0, 2), at(1, 2), at(2, 2), zero]);
                write(3, [at(0, 3), at(1, 3), at(2, 3), one]);
            }
            Self::Rows3x4 | Self::Rows4x4 => {
                write(0, [at(0, 0), at(0, 1), at(0, 2), at(0, 3)]);
                write(1, [at(1, 0), at(1, 1), at(1, 2), at(1, 3)]);
                write(2, [at(2, 0), at(2, 1), at(2, 2), at(2, 3)]);
                if self == Self::Rows4x4 {
                    write(3, [zero, zero, zero, one]);
                }
            }
        }
    }
}

/// One character's layers, and the outputs that are wanted. Each output needs room for all the
/// skeleton's joints, or all of its skin, even when a subset is evaluated.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Character<'a> {
    /// With none, the character takes the rest pose.
    pub layers: &'a [Layer<'a>],
    /// Places the skinning matrices, and nothing else, in the world.
    pub world: Option<&'a Matrix>,
    /// The local pose.
    pub local: Option<&'a mut [Transform]>,
    /// The local pose in the caller's own structs.
    pub local_into: Option<(PoseLayout<'a>, &'a mut [u8])>,
    /// Object space, composed as matrices.
    pub object_matrices: Option<&'a mut [Matrix]>,
    /// Object space, with rotation and scale kept apart.
    pub object_transforms: Option<&'a mut [Transform]>,
    /// `world * object * inverse bind` for each of the skin's joints.
    pub skinning: Option<(MatrixLayout, &'a mut [f32])>,
    /// The blended scalar tracks. The skeleton and each clip must have exactly this many, or none.
    pub scalars: Option<&'a mut [f32]>,
}

impl<'a> Character<'a> {
    /// A character with no outputs yet.
    pub fn new(layers: &'a [Layer<'a>]) -> Self {
        Self {
            layers,
            ..Self::default()
        }
    }

    pub(super) fn targets(&mut self) -> Targets<'_> {
        Targets {
            local: self.local.as_deref_mut().map(Output::from),
            local_into: (self.local_into.as_mut())
                .map(|(layout, bytes)| (*layout, Output::from(&mut **bytes))),
            objects: ObjectTargets {
                world: self.world,
                matrices: self.object_matrices.as_deref_mut().map(Output::from),
                transforms: self.object_transforms.as_deref_mut().map(Output::from),
                skinning: (self.skinning.as_mut())
                    .map(|(layout, floats)| (*layout, Output::from(&mut **floats))),
            },
            scalars: self.scalars.as_deref_mut().map(Output::from),
        }
    }
}

/// The outputs of a [`Character`], in memory that may be a C caller's.
pub(crate) struct Targets<'a> {
    pub local: Option<Output<'a, Transform>>,
    pub local_into: Option<(PoseLayout<'a>, Output<'a, u8>)>,
    pub objects: ObjectTargets<'a>,
    pub scalars: Option<Output<'a, f32>>,
}

/// Those that need object space.
pub(crate) struct ObjectTargets<'a> {
    pub world: Option<&'a Matrix>,
    pub matrices: Option<Output<'a, Matrix>>,
    pub transforms: Option<Output<'a, Transform>>,
    pub skinning: Option<(MatrixLayout, Output<'a, f32>)>,
}

impl Targets<'_> {
    /// Whether any output but `local` needs the pose.
    #[inline]
    pub(super) fn go_past_local(&self) -> bool {
        self.local_into.is_some() || self.objects.are_wanted()
    }
}

impl ObjectTargets<'_> {
    pub(super) const NONE: Self = Self {
        world: None,
        matrices: None,
        transforms: None,
        skinning: None,
    };

    #[inline]
    pub(super) fn are_wanted(&self) -> bool {
        self.matrices.is_some() || self.transforms.is_some() || self.skinning.is_some()
    }
}
