//! Boxes and paths from double precision, rounded so that no hit is lost.

use super::path::Sweep;
use crate::{Aabb, Error, tree::geometry::MAX_COORDINATE};
use std::array::from_fn;

/// The largest `f32` that is at most `value`.
fn round_down(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) > value {
        nearest.next_down()
    } else {
        nearest
    }
}

fn round_up(value: f64) -> f32 {
    -round_down(-value)
}

impl Aabb {
    /// The smallest box that contains the one with these corners. It is refused as a tree would
    /// refuse it.
    pub fn from_doubles(min: impl Into<[f64; 3]>, max: impl Into<[f64; 3]>) -> Result<Self, Error> {
        let (min, max) = (min.into(), max.into());
        // Rounding outward could put an inverted box in order.
        if !(0..3).all(|axis| min[axis] <= max[axis]) {
            return Err(Error::InvalidBox);
        }
        // The limit as a float is a little less than it is as a double.
        let in_reach = |value: f64| match value.abs() <= 1e18 {
            true => value.clamp((-MAX_COORDINATE).into(), MAX_COORDINATE.into()),
            false => value,
        };
        let bounds = Self::new(
            min.map(in_reach).map(round_down),
            max.map(in_reach).map(round_up),
        );
        bounds.check().map(|()| bounds)
    }
}

impl Sweep {
    /// A sweep that hits every box that this one in double precision would, and at no later `t`
    /// than rounding accounts for. For a ray, pass its origin as both corners.
    ///
    /// Far from the origin, a ray whose start is merely rounded to `f32` passes beside the true
    /// one. This sweeps the smallest box around the true start instead.
    pub fn from_doubles(
        min: impl Into<[f64; 3]>,
        max: impl Into<[f64; 3]>,
        direction: impl Into<[f64; 3]>,
        max_t: f64,
    ) -> Result<Self, Error> {
        let (given, along) = (Aabb::from_doubles(min, max)?, direction.into());
        if max_t.is_nan() || !along.iter().all(|speed| speed.is_finite()) {
            return Err(Error::NotFinite);
        }
        if max_t < 0.0 {
            return Err(Error::InvalidArgument);
        }
        // A cast allows for half an ulp of error in each speed. A speed that is too small for a
        // normal `f32` has more, so it is dropped, and the box covers the distance that it adds.
        let is_tiny = along.map(|speed| speed.abs() < f64::from(f32::MIN_POSITIVE));
        let longest = max_t.min(f32::MAX.into());
        let drift: [f64; 3] = from_fn(|axis| {
            if is_tiny[axis] {
                along[axis] * longest
            } else {
                0.0
            }
        });
        let extend = |axis: usize,
                      edge: f32,
                      is_outward: bool,
                      round: fn(f64) -> f32,
                      step: fn(f32) -> f32| {
            // The step past the rounded sum makes up for the rounding of the sum itself.
            if is_outward {
                step(round(f64::from(edge) + drift[axis]))
            } else {
                edge
            }
        };
        let sweep = Self {
            bounds: Aabb {
                min: from_fn(|axis| {
                    extend(
                        axis,
                        given.min[axis],
                        drift[axis] < 0.0,
                        round_down,
                        f32::next_down,
                    )
                }),
                max: from_fn(|axis| {
                    extend(
                        axis,
                        given.max[axis],
                        drift[axis] > 0.0,
                        round_up,
                        f32::next_up,
                    )
                }),
            },
            direction: from_fn(|axis| {
                if is_tiny[axis] {
                    0.0
                } else {
                    along[axis].clamp(f32::MIN.into(), f32::MAX.into()) as f32
                }
            }),
            max_t: round_up(max_t),
        };
        sweep.check().map(|()| sweep)
    }
}
