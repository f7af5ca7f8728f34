//! From the box that a caller gives to the box that the tree stores.

use super::aabb::{Aabb, MAX_COORDINATE, check_coordinates, check_reach, greater, lesser};
use crate::Error;
use std::array::from_fn;

/// How many margins a stored box may reach past a fresh one. A box that only drifts is at most
/// two past, so this replaces only those that shrank or slowed down.
const SLACK_MARGINS: f32 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Margin(f32);

impl Margin {
    pub(super) fn new(width: f32) -> Result<Self, Error> {
        check_coordinates(&[width])?;
        check_reach(width)?;
        Ok(Self(width.abs()))
    }

    pub(super) fn width(self) -> f32 {
        self.0
    }

    /// The box to store. It stops at the coordinate limit, so every stored box is a valid one.
    #[inline(always)]
    pub(super) fn grow(self, bounds: &Aabb, displacement: Option<&[f32; 3]>) -> Aabb {
        let mut grown = inflate(bounds, self.0);
        if let Some(displacement) = displacement {
            grown.min = from_fn(|axis| grown.min[axis] + lesser(displacement[axis], 0.0));
            grown.max = from_fn(|axis| grown.max[axis] + greater(displacement[axis], 0.0));
        }
        Aabb {
            min: grown.min.map(|value| greater(value, -MAX_COORDINATE)),
            max: grown.max.map(|value| lesser(value, MAX_COORDINATE)),
        }
    }

    /// The box that replaces `stored` after a move, unless `stored` will still do.
    #[inline(always)]
    pub(super) fn replace(
        self,
        stored: &Aabb,
        bounds: &Aabb,
        displacement: Option<&[f32; 3]>,
    ) -> Option<Aabb> {
        let fresh = self.grow(bounds, displacement);
        let still_fits = self.0 > 0.0
            && stored.contains(bounds)
            && inflate(&fresh, SLACK_MARGINS * self.0).contains(stored);
        (!still_fits).then_some(fresh)
    }
}

#[inline(always)]
fn inflate(bounds: &Aabb, by: f32) -> Aabb {
    Aabb {
        min: bounds.min.map(|value| value - by),
        max: bounds.max.map(|value| value + by),
    }
}
