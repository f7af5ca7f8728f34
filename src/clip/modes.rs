//! What a clip's samples mean.

use crate::Transform;

/// How a parent's scale reaches its descendants. The two agree when every scale is uniform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScaleComposition {
    /// Transforms multiply as matrices, as in glTF, so non-uniform scale shears a rotated child.
    #[default]
    Matrix,
    /// Rotations multiply, and scales multiply axis by axis, and nothing shears. Unreal and
    /// ACL do this too, except under a negative scale, where they compose through a matrix.
    Separate,
}

/// What happens outside a clip's duration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Looping {
    /// The first and last samples hold. The clip lasts `(samples - 1) / rate`.
    #[default]
    Clamp,
    /// The last sample leads back to the first. The clip lasts `samples / rate`.
    Wrap,
}

impl Looping {
    /// How many intervals between two samples a clip of so many samples has.
    #[inline]
    pub(super) fn intervals(self, samples: usize) -> usize {
        samples.saturating_sub(usize::from(self == Self::Clamp))
    }
}

/// How an additive pose goes on top of its base. In every mode the rotation is `base * additive`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Additive {
    /// The additive transform acts in the base's space: its translation is scaled and rotated by
    /// the base. Scales multiply.
    Relative,
    /// Translations add and scales multiply.
    MultipliedScale,
    /// Translations add, and the scale is `base * (1 + additive)`, so 0 leaves it alone.
    OnePlusScale,
}

/// The transform that changes nothing, in a plain clip or an additive one.
#[inline]
pub(super) fn neutral(additive: Option<Additive>) -> Transform {
    match additive {
        Some(Additive::OnePlusScale) => Transform {
            scale: [0.0; 3],
            ..Transform::IDENTITY
        },
        _ => Transform::IDENTITY,
    }
}

/// When a clip is within a bound of its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Promise {
    /// At its samples, where the bound is its precision.
    #[default]
    Samples,
    /// Between them too, where the bound is ten precisions unless a distance is named.
    AnyTime,
}
