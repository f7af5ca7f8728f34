//! From the box that a caller gives to the box that the tree stores.

use super::{
    coordinates::{MAX_COORDINATE, check_coordinates, check_distance},
    corners::{Corners, vector},
};
use crate::{
    Aabb, Error,
    aabb::{greater, lesser},
    simd::Simd,
    tree::bad_row::{Refusal, check_rows},
};

/// How many margins a stored box may reach past a fresh one. A box that only drifts is at most
/// two past, so this replaces only those that shrank or slowed down.
const SLACK_MARGINS: f32 = 4.0;

#[derive(Clone, Copy)]
pub(crate) struct Margin(f32);

impl Margin {
    pub(crate) fn new(width: f32) -> Result<Self, Error> {
        check_coordinates(&[width])?;
        check_distance(width)?;
        Ok(Self(width.abs()))
    }

    /// The margin that a row gives, which must have been checked, or else this one.
    #[inline(always)]
    pub(crate) fn unless_given(self, width: Option<&f32>) -> Self {
        width.map_or(self, |width| Self(width.abs()))
    }

    pub(crate) fn width(self) -> f32 {
        self.0
    }

    /// The box to store. It stops at the coordinate limit, so every stored box is a valid one.
    #[inline(always)]
    fn grow<S: Simd>(self, simd: S, bounds: &Aabb, displacement: Option<&[f32; 3]>) -> Corners<S> {
        let Corners { mut min, mut max } = Corners::load(simd, bounds).inflate(self.0);
        if let Some(&displacement) = displacement {
            let (along, zero) = (vector(simd, displacement), simd.splat4(0.0));
            (min, max) = (min + along.min(zero), max + along.max(zero));
        }
        Corners {
            min: min.max(simd.splat4(-MAX_COORDINATE)),
            max: max.min(simd.splat4(MAX_COORDINATE)),
        }
    }

    /// As [`Self::grow`] with no displacement, for callers that need no lanes otherwise.
    #[inline(always)]
    pub(crate) fn around(self, bounds: &Aabb) -> Aabb {
        Aabb {
            min: bounds.min.map(|min| greater(min - self.0, -MAX_COORDINATE)),
            max: bounds.max.map(|max| lesser(max + self.0, MAX_COORDINATE)),
        }
    }

    /// The box to store after a move, unless the one that is `stored` will still do.
    #[inline(always)]
    pub(crate) fn replace<S: Simd>(
        self,
        simd: S,
        stored: &Aabb,
        bounds: &Aabb,
        displacement: Option<&[f32; 3]>,
    ) -> Option<Corners<S>> {
        let (stored, fresh) = (
            Corners::gather(simd, stored),
            self.grow(simd, bounds, displacement),
        );
        if self.0 > 0.0
            && stored.contains(Corners::load(simd, bounds))
            && fresh.inflate(SLACK_MARGINS * self.0).contains(stored)
        {
            return None;
        }
        Some(fresh)
    }
}

#[inline(always)]
pub(crate) fn check_margins(widths: &[f32]) -> Result<(), Refusal> {
    check_rows(widths, |&width| Margin::new(width).map(drop))
}
