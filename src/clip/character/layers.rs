//! A character's list of layers, and the order in which they are mixed.

use super::layer::{Layer, LayerMode};
use crate::clip::ClipError;

/// A list of layers, in Rust's form or in C's.
pub(crate) trait Layers<'a> {
    fn count(&self) -> usize;
    fn layer(&self, index: usize) -> Result<Layer<'a>, ClipError>;
    /// A layer's weight if it is a blend layer, and otherwise 0. It may be a little below 0.
    fn blend_weight(&self, index: usize) -> f32;

    /// A layer that [`Self::layer`] has given before.
    #[inline(always)]
    fn again(&self, index: usize) -> Layer<'a> {
        match self.layer(index) {
            Ok(layer) => layer,
            Err(_) => unreachable!("the layer was checked"),
        }
    }

    /// The blend layer with weight that follows `previous`, or the first, from heaviest to
    /// lightest. The layers must have been checked.
    ///
    /// Each rotation joins the sum on its nearer side. For rotations that lie far apart, that
    /// depends on which came before, so the order is fixed here and not left to the caller.
    #[inline]
    fn next_blend(&self, previous: Option<usize>) -> Option<usize> {
        let mut best = None;
        for index in 0..self.count() {
            if self.blend_weight(index) > 0.0
                && previous.is_none_or(|previous| self.precedes(previous, index))
                && best.is_none_or(|best| self.precedes(index, best))
            {
                best = Some(index);
            }
        }
        best
    }

    /// A layer that follows the blend: one of another mode, if it has weight.
    #[inline(always)]
    fn after_blend(&self, index: usize) -> Option<Layer<'a>> {
        if self.blend_weight(index) != 0.0 {
            return None;
        }
        let layer = self.again(index);
        layer.has_weight().then_some(layer)
    }

    #[inline(always)]
    fn precedes(&self, a: usize, b: usize) -> bool {
        match (self.blend_weight(a), self.blend_weight(b)) {
            (first, second) if first != second || a == b => first > second,
            _ => self.wins_tie(a, b),
        }
    }

    #[inline(never)]
    fn wins_tie(&self, a: usize, b: usize) -> bool {
        self.again(a)
            .tie_break(&self.again(b))
            .then(a.cmp(&b))
            .is_lt()
    }
}

impl<'a> Layers<'a> for &[Layer<'a>] {
    #[inline]
    fn count(&self) -> usize {
        self.len()
    }

    #[inline]
    fn layer(&self, index: usize) -> Result<Layer<'a>, ClipError> {
        Ok(self[index])
    }

    #[inline]
    fn blend_weight(&self, index: usize) -> f32 {
        if self[index].mode == LayerMode::Blend {
            self[index].weight
        } else {
            0.0
        }
    }
}
