//! A box after the origin has moved.

use crate::Aabb;

/// The box less `origin`, rounded outward, and whether it is exact.
pub(crate) fn shift_box(bounds: &Aabb, origin: [f64; 3]) -> (Aabb, bool) {
    let (mut shifted, mut exact) = (*bounds, true);
    for (axis, &origin) in origin.iter().enumerate() {
        let (min, min_exact) = add_rounding_down(bounds.min[axis], -origin);
        let (negated_max, max_exact) = add_rounding_down(-bounds.max[axis], origin);
        (shifted.min[axis], shifted.max[axis]) = (min, -negated_max);
        exact &= min_exact & max_exact;
    }
    (shifted, exact)
}

/// The largest `f32` that is at most `a + b`, and whether it equals the sum.
fn add_rounding_down(a: f32, b: f64) -> (f32, bool) {
    // Knuth's two-sum: `sum + lost` is the exact result.
    let a = f64::from(a);
    let sum = a + b;
    let b_part = sum - a;
    let lost = (a - (sum - b_part)) + (b - b_part);

    let nearest = sum as f32;
    let excess = f64::from(nearest) - sum;
    if excess > lost {
        (nearest.next_down(), false)
    } else {
        (nearest, excess == lost)
    }
}
