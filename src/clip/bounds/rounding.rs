//! Boxes that are rounded outward.

use crate::Aabb;
use std::hint::select_unpredictable;

/// The smallest `f32` box around `min - slack` and `max + slack`.
pub(super) fn round_outward(min: [f64; 3], max: [f64; 3], slack: f64) -> Aabb {
    let down = |value: f64| {
        let nearest = value as f32;
        select_unpredictable(f64::from(nearest) > value, nearest.next_down(), nearest)
    };
    Aabb {
        min: min.map(|value| down(value - slack)),
        max: max.map(|value| -down(-value - slack)),
    }
}

pub(super) fn is_finite(bounds: &Aabb) -> bool {
    bounds
        .min
        .iter()
        .chain(&bounds.max)
        .all(|value| value.is_finite())
}
