//! A joint's local transform, and how it moves between samples.

/// Ten floats that map a point `p` to `translation + rotation * (scale * p)`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// A quaternion in the order x, y, z, w.
    pub rotation: [f32; 4],
    /// In the caller's unit of length.
    pub translation: [f32; 3],
    /// One factor for each local axis. Zero and negative factors are allowed.
    pub scale: [f32; 3],
}

impl Transform {
    /// The transform that moves nothing.
    pub const IDENTITY: Self = Self {
        rotation: [0.0, 0.0, 0.0, 1.0],
        translation: [0.0; 3],
        scale: [1.0; 3],
    };

    /// A transform from arrays, or from types that convert to them, such as glam's.
    pub fn new(
        rotation: impl Into<[f32; 4]>,
        translation: impl Into<[f32; 3]>,
        scale: impl Into<[f32; 3]>,
    ) -> Self {
        Self {
            rotation: rotation.into(),
            translation: translation.into(),
            scale: scale.into(),
        }
    }

    /// The ten floats in memory order.
    #[inline]
    pub fn to_array(&self) -> [f32; 10] {
        let ([x, y, z, w], [tx, ty, tz]) = (self.rotation, self.translation);
        let [sx, sy, sz] = self.scale;
        [x, y, z, w, tx, ty, tz, sx, sy, sz]
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        (self.to_array().iter()).fold(true, |all, value| all & value.is_finite())
    }

    /// The inverse of [`Self::to_array`].
    #[inline]
    pub fn from_array([x, y, z, w, tx, ty, tz, sx, sy, sz]: [f32; 10]) -> Self {
        Self {
            rotation: [x, y, z, w],
            translation: [tx, ty, tz],
            scale: [sx, sy, sz],
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// Which of a joint's tracks hold each sample until the next, instead of being interpolated.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stepped(pub u8);

impl Stepped {
    /// Every track is interpolated.
    pub const NONE: Self = Self(0);
    /// The rotation is stepped.
    pub const ROTATION: Self = Self(1);
    /// The translation is stepped.
    pub const TRANSLATION: Self = Self(2);
    /// The scale is stepped.
    pub const SCALE: Self = Self(4);
    /// All three tracks are stepped.
    pub const ALL: Self = Self(7);

    /// Whether every track of `tracks` is stepped.
    pub fn contains(self, tracks: Self) -> bool {
        self.0 & tracks.0 == tracks.0
    }
}

impl std::ops::BitOr for Stepped {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
