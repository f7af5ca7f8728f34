//! Rays and swept boxes, and where they meet a node's children.

use super::ordered::Metric;
use crate::{
    Aabb, Error,
    aabb::lesser,
    simd::{F4, F8, Simd, order},
    tree::{
        geometry::{Corners, check_coordinates, check_distance, vector},
        nodes::{Node, Width},
    },
};
use std::array::from_fn;

/// The relative error that comparing two times allows for: seven half-ulps from the operations
/// behind them, and two from a direction that was rounded from double precision.
const TIME_ROUNDING: f32 = 5.0 * f32::EPSILON;

/// The points `origin + t * direction` for `t` from 0 to `max_t`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ray {
    /// Where `t` is 0.
    pub origin: [f32; 3],
    /// Of any length, zero included.
    pub direction: [f32; 3],
    /// At least 0, and possibly infinite.
    pub max_t: f32,
}

impl Ray {
    /// A ray from arrays or from `glam::Vec3`.
    pub fn new(origin: impl Into<[f32; 3]>, direction: impl Into<[f32; 3]>, max_t: f32) -> Self {
        Self {
            origin: origin.into(),
            direction: direction.into(),
            max_t,
        }
    }
}

/// A box moved by `t * direction` for `t` from 0 to `max_t`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sweep {
    /// The box where `t` is 0.
    pub bounds: Aabb,
    /// Of any length, zero included.
    pub direction: [f32; 3],
    /// At least 0, and possibly infinite.
    pub max_t: f32,
}

impl From<Ray> for Sweep {
    #[inline(always)]
    fn from(ray: Ray) -> Self {
        Self {
            bounds: Aabb::new(ray.origin, ray.origin),
            direction: ray.direction,
            max_t: ray.max_t,
        }
    }
}

impl Sweep {
    #[inline(always)]
    pub(super) fn check(&self) -> Result<(), Error> {
        self.bounds.check()?;
        check_coordinates(&self.direction)?;
        check_distance(self.max_t)
    }
}

/// The largest computed `t` that may truly be within `max_t`. It is finite, because an infinite
/// `t` stands for a slab that is never entered.
#[inline(always)]
pub(super) fn limit(max_t: f32) -> f32 {
    lesser(max_t * (1.0 + TIME_ROUNDING) + f32::MIN_POSITIVE, f32::MAX)
}

/// On each axis, the path is inside a box from its `entry` face to its `exit` face.
pub(super) struct Slabs<S: Simd> {
    entry: Faces<S>,
    exit: Faces<S>,
}

/// Where a node's rows of minimums and of maximums start. As a type, it needs no check of range.
#[derive(Clone, Copy)]
enum Corner {
    Min = 0,
    Max = 3,
}

/// On each axis, a face at one corner is reached at `t = (face - start) * rate`.
struct Faces<S: Simd> {
    corners: [Corner; 3],
    start: [F8<S>; 3],
    rate: [F8<S>; 3],
}

impl<S: Simd> Slabs<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, sweep: &Sweep) -> Self {
        let (Corners { min, max }, speed) = (
            Corners::load(simd, &sweep.bounds),
            vector(simd, sweep.direction),
        );
        // Entries may come out early and exits late, but never the reverse. That includes a speed
        // so small that its reciprocal overflows.
        let (zero, rate) = (simd.splat4(0.0), simd.splat4(1.0) / speed);
        let finite_rate = rate.max(simd.splat4(f32::MIN)).min(simd.splat4(f32::MAX));
        let is_back = rate.lt(zero);
        let corners = |bits: u32| {
            from_fn(|axis| {
                if bits >> axis & 1 == 1 {
                    Corner::Max
                } else {
                    Corner::Min
                }
            })
        };
        Self {
            entry: Faces {
                corners: corners(is_back.bits()),
                start: spread(simd, is_back.select(min, max)),
                rate: spread(simd, speed.abs().le(zero).select(rate, finite_rate)),
            },
            exit: Faces {
                corners: corners(!is_back.bits()),
                start: spread(simd, is_back.select(max, min)),
                rate: spread(simd, rate * (1.0 + TIME_ROUNDING)),
            },
        }
    }
}

/// Each of the first three lanes in every lane of its own vector.
#[inline(always)]
fn spread<S: Simd>(simd: S, lanes: F4<S>) -> [F8<S>; 3] {
    let both = simd.join(lanes, lanes);
    [
        both.shuffle::<{ order(0, 0, 0, 0) }>(both),
        both.shuffle::<{ order(1, 1, 1, 1) }>(both),
        both.shuffle::<{ order(2, 2, 2, 2) }>(both),
    ]
}

impl<S: Simd> Faces<S> {
    #[inline(always)]
    fn times<W: Width>(&self, simd: S, node: &Node<W>, axis: usize) -> F8<S> {
        (node.row(simd, self.corners[axis] as usize + axis) - self.start[axis]) * self.rate[axis]
    }
}

impl<S: Simd> Slabs<S> {
    /// When each child is entered, and a mask of those that are met within `limit`. It says nothing
    /// of the lanes past a narrow node's slots.
    #[inline(always)]
    pub(super) fn meet<W: Width>(&self, simd: S, node: &Node<W>, limit: f32) -> (F8<S>, F8<S>) {
        let (mut entry, mut exit) = (simd.splat(0.0), simd.splat(limit));
        // A path that runs along a face gives 0 × ∞. As the first operand, that NaN is dropped.
        for axis in 0..3 {
            entry = self.entry.times(simd, node, axis).max(entry);
            exit = self.exit.times(simd, node, axis).min(exit);
        }
        (entry, entry.le(exit))
    }
}

impl<S: Simd> Metric<S> for Slabs<S> {
    #[inline(always)]
    fn measure<W: Width>(&self, simd: S, node: &Node<W>, limit: f32) -> (F8<S>, u8) {
        let (times, met) = self.meet(simd, node, limit);
        (times, met.bits() as u8 & W::ALL)
    }
}
