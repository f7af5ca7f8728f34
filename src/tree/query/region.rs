//! The regions that a query can name, and their tests against a node's children.

use crate::{
    Aabb, Error,
    simd::{F8, Simd},
    tree::{
        geometry::{check_coordinates, check_distance},
        nodes::{BoxLanes, Node, Width, splat3},
    },
};

/// Covers the rounding of the few `f32` operations behind any one comparison: eight half-ulps.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A half-space: the points `p` with `normal · p + offset >= 0`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plane {
    /// Points inward. It need not have length 1.
    pub normal: [f32; 3],
    /// The plane's value at the origin.
    pub offset: f32,
}

/// A closed part of space. Rounding never loses a box that touches it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Region<'a> {
    /// A box.
    Box(Aabb),
    /// A point.
    Point([f32; 3]),
    /// A solid sphere.
    Sphere {
        /// Its centre.
        center: [f32; 3],
        /// Its radius, which may be 0.
        radius: f32,
    },
    /// Finds each box that is not wholly outside one of the planes. As usual in culling, that
    /// includes some boxes near a corner that miss the volume itself.
    Frustum(&'a [Plane]),
}

impl Region<'_> {
    #[inline(always)]
    pub(super) fn check(&self) -> Result<(), Error> {
        match *self {
            Self::Box(bounds) => bounds.check(),
            Self::Point(point) => check_coordinates(&point),
            Self::Sphere { center, radius } => {
                check_coordinates(&[center[0], center[1], center[2], radius])?;
                check_distance(radius)
            }
            Self::Frustum(planes) => planes.iter().try_for_each(|plane| {
                check_coordinates(&plane.normal)?;
                check_coordinates(&[plane.offset])
            }),
        }
    }
}

pub(super) trait Test<S: Simd> {
    /// The used slots whose boxes meet the region.
    fn meets<W: Width>(&self, simd: S, node: &Node<W>) -> u8;
}

impl<S: Simd> Test<S> for BoxLanes<S> {
    #[inline(always)]
    fn meets<W: Width>(&self, simd: S, node: &Node<W>) -> u8 {
        node.overlapping(simd, self)
    }
}

pub(super) struct PointLanes<S: Simd>([F8<S>; 3]);

impl<S: Simd> PointLanes<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, point: [f32; 3]) -> Self {
        Self(splat3(simd, point))
    }

    /// Infinite for an unused slot.
    #[inline(always)]
    pub(super) fn squared_distances<W: Width>(&self, simd: S, node: &Node<W>) -> F8<S> {
        let zero = simd.splat(0.0);
        let mut sum = zero;
        for (axis, &point) in self.0.iter().enumerate() {
            let (before, after) = (
                node.row(simd, axis) - point,
                point - node.row(simd, axis + 3),
            );
            let gap = before.max(after).max(zero);
            sum = sum + gap * gap;
        }
        sum
    }
}

pub(super) struct SphereLanes<S: Simd> {
    center: PointLanes<S>,
    squared_radius: F8<S>,
}

/// The square of a distance, rounded up so that no computed square within it compares greater.
#[inline(always)]
pub(super) fn generous_square(distance: f32) -> f32 {
    distance * distance * (1.0 + ROUNDING) + f32::MIN_POSITIVE
}

impl<S: Simd> SphereLanes<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, center: [f32; 3], radius: f32) -> Self {
        Self {
            center: PointLanes::new(simd, center),
            squared_radius: simd.splat(generous_square(radius)),
        }
    }
}

impl<S: Simd> Test<S> for SphereLanes<S> {
    #[inline(always)]
    fn meets<W: Width>(&self, simd: S, node: &Node<W>) -> u8 {
        let distances = self.center.squared_distances(simd, node);
        distances.le(self.squared_radius).bits() as u8 & W::ALL
    }
}

impl<S: Simd> Test<S> for &[Plane] {
    #[inline(always)]
    fn meets<W: Width>(&self, simd: S, node: &Node<W>) -> u8 {
        let mut outside = simd.splat(0.0);
        for plane in *self {
            // Each term is rounded up by itself, so a node's value is never below its child's.
            let mut value = simd.splat(plane.offset + plane.offset.abs() * ROUNDING);
            for (axis, &normal) in plane.normal.iter().enumerate() {
                let innermost = node.row(simd, if normal < 0.0 { axis } else { axis + 3 });
                let term = innermost * normal;
                value = value + (term * (1.0 + ROUNDING)).max(term * (1.0 - ROUNDING));
            }
            outside = outside | value.lt(simd.splat(-f32::MIN_POSITIVE));
        }
        !outside.bits() as u8 & node.used
    }
}
