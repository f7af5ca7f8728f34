//! The ways in which a track can be stored.
//!
//! A channel is one number that is quantised over time. A moving rotation is
//! `reference * turn * basis`: its channels give the turn, and the other two are constant.

use super::Part;

/// A track with no kind has its default: the identity's value, or the rest pose's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::clip) enum Kind {
    /// A constant, as three 16-bit parameters.
    RotationShort,
    /// A constant, as four floats.
    RotationExact,
    /// One channel, between a reference and a basis.
    RotationHinge,
    /// Three channels, between a reference and a basis.
    RotationFramed,
    /// Three channels, after a reference.
    RotationFree,
    /// Four floats at every sample.
    RotationRaw,
    /// A constant along the clip's bone axis, as one 16-bit value.
    TranslationAlong,
    /// A constant, as three 16-bit values.
    TranslationShort,
    /// A constant, as three floats.
    TranslationExact,
    /// Three floats plus three channels.
    TranslationMoving,
    /// Three floats at every sample.
    TranslationRaw,
    /// A constant, as three floats.
    ScaleExact,
    /// Three floats plus three channels.
    ScaleMoving,
    /// Three floats at every sample.
    ScaleRaw,
}

use Kind::*;

impl Kind {
    pub const COUNT: usize = 14;
    pub const ALL: [Self; Self::COUNT] = [
        RotationShort,
        RotationExact,
        RotationHinge,
        RotationFramed,
        RotationFree,
        RotationRaw,
        TranslationAlong,
        TranslationShort,
        TranslationExact,
        TranslationMoving,
        TranslationRaw,
        ScaleExact,
        ScaleMoving,
        ScaleRaw,
    ];
    /// The kinds that change over time, in the order of their channels and their stepped bits.
    pub const ANIMATED: [Self; 8] = [
        RotationHinge,
        RotationFramed,
        RotationFree,
        TranslationMoving,
        ScaleMoving,
        RotationRaw,
        TranslationRaw,
        ScaleRaw,
    ];

    #[inline(always)]
    pub const fn part(self) -> Part {
        match self {
            RotationShort | RotationExact | RotationHinge | RotationFramed | RotationFree
            | RotationRaw => Part::Rotation,
            TranslationAlong | TranslationShort | TranslationExact | TranslationMoving
            | TranslationRaw => Part::Translation,
            ScaleExact | ScaleMoving | ScaleRaw => Part::Scale,
        }
    }

    #[inline(always)]
    pub const fn channels(self) -> usize {
        match self {
            RotationHinge => 1,
            RotationFramed | RotationFree | TranslationMoving | ScaleMoving => 3,
            _ => 0,
        }
    }

    /// The bytes of one track's constant, or of its share of a raw row.
    #[inline(always)]
    pub const fn value_bytes(self) -> usize {
        match self {
            RotationHinge | RotationFramed | RotationFree => 0,
            TranslationAlong => 2,
            RotationShort | TranslationShort => 6,
            RotationExact | RotationRaw => 16,
            _ => 12,
        }
    }
}

/// A set of kinds, one bit each.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::clip) struct Kinds(pub u16);

impl Kinds {
    #[inline(always)]
    pub fn contains(self, kind: Kind) -> bool {
        self.0 >> kind as u16 & 1 == 1
    }
}
