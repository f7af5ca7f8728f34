//! A character's list of layers, and the order in which they are mixed.

use super::layer::{Layer, LayerMode};
use crate::clip::ClipError;
use std::ptr;

/// A list of layers, in Rust's form or in C's.
pub(crate) trait Layers<'a>: Sized {
    fn count(&self) -> usize;
    fn layer(&self, index: usize) -> Result<Layer<'a>, ClipError>;
    /// A layer's weight if it is a blend layer, and otherwise 0. It may be a little below 0.
    fn blend_weight(&self, index: usize) -> f32;

    /// Whether `other` has a layer at `index` too, and that differs in no more than its weight and
    /// its times.
    fn has_parts_of(&self, other: &Self, index: usize) -> bool;

    /// A layer that [`Self::layer`] has given before, or whose parts it has.
    fn again(&self, index: usize) -> Layer<'a>;

    /// The indices of the blend layers with weight, from heaviest to lightest. The layers must have
    /// been checked.
    ///
    /// Each rotation joins the sum on its nearer side. For rotations that lie far apart, that
    /// depends on which came before, so the order is fixed here and not left to the caller.
    #[inline(always)]
    fn blends(&self) -> Blends<'_, Self> {
        Blends {
            layers: self,
            sorted: [0; SORTED],
            next: SORTED,
            len: 0,
        }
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

/// How many blend layers are sorted in one pass over the list, which may be of any length.
const SORTED: usize = 8;

pub(crate) struct Blends<'l, L> {
    layers: &'l L,
    sorted: [usize; SORTED],
    next: usize,
    len: usize,
}

impl<'a, L: Layers<'a>> Blends<'_, L> {
    /// Finds the first few that follow `previous`.
    #[inline(never)]
    fn sort(&mut self, previous: Option<usize>) {
        let (layers, mut len) = (self.layers, 0);
        for index in 0..layers.count() {
            if layers.blend_weight(index) <= 0.0
                || previous.is_some_and(|previous| !layers.precedes(previous, index))
            {
                continue;
            }
            let mut at = len;
            while at > 0 && layers.precedes(index, self.sorted[at - 1]) {
                if at < SORTED {
                    self.sorted[at] = self.sorted[at - 1];
                }
                at -= 1;
            }
            if at < SORTED {
                self.sorted[at] = index;
            }
            len = SORTED.min(len + 1);
        }
        (self.next, self.len) = (0, len);
    }
}

impl<'a, L: Layers<'a>> Iterator for Blends<'_, L> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.next == SORTED {
            self.sort(self.sorted[..self.len].last().copied());
        }
        let index = *self.sorted[..self.len].get(self.next)?;
        self.next += 1;
        Some(index)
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
    fn has_parts_of(&self, other: &Self, index: usize) -> bool {
        let parts = |layer: &Layer| {
            (
                (
                    layer.clip().map(ptr::from_ref).map(<*const _>::addr),
                    ptr::from_ref(layer.pose()),
                ),
                (
                    layer.mask.map(ptr::from_ref),
                    layer.root_motion.map(ptr::from_ref),
                ),
                (layer.mode, layer.additive()),
            )
        };
        (other.get(index)).is_some_and(|other| parts(other) == parts(&self[index]))
    }

    #[inline]
    fn again(&self, index: usize) -> Layer<'a> {
        self[index]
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
