//! The three tracks of a joint.

use crate::Stepped;
use std::ops::{Index, IndexMut};

/// The part of a transform that a track holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::clip) enum Part {
    Rotation,
    Translation,
    Scale,
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Rotation, Self::Translation, Self::Scale];

    /// The bit that marks this track as stepped.
    pub fn stepped(self) -> Stepped {
        ByPart([Stepped::ROTATION, Stepped::TRANSLATION, Stepped::SCALE])[self]
    }
}

/// One value each for the rotation, the translation and the scale, in that order.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::clip) struct ByPart<T>(pub [T; 3]);

impl<T> Index<Part> for ByPart<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, part: Part) -> &T {
        &self.0[part as usize]
    }
}

impl<T> IndexMut<Part> for ByPart<T> {
    #[inline(always)]
    fn index_mut(&mut self, part: Part) -> &mut T {
        &mut self.0[part as usize]
    }
}
