//! Moving the origin.

use crate::{
    Aabb, Error,
    tree::{
        bodies::Location,
        handle::{Tree, on_layout},
        nodes::{Bvh, LEAF, LayoutState, MOVED, Width, slots},
    },
};

impl Tree {
    /// Subtracts `origin` from every box, rounding outward.
    ///
    /// A box that had to be rounded has grown, so it is marked as moved.
    pub fn shift_origin(&mut self, origin: [f64; 3]) -> Result<(), Error> {
        if !origin.iter().all(|value| value.is_finite()) {
            return Err(Error::NotFinite);
        }
        if let Some(bounds) = self.bounds() {
            shift_box(&bounds, origin).0.check()?;
        }
        on_layout!(&mut self.bvh, |bvh| bvh.shift(origin));
        Ok(())
    }
}

impl<W: Width> Bvh<W> {
    /// Rounding keeps the order of coordinates, so each node's box is still its children's union.
    fn shift(&mut self, origin: [f64; 3]) {
        for index in 0..self.nodes.len() as u32 {
            for slot in slots(self.node(index).used) {
                let node = self.node_mut(index);
                let (shifted, exact) = shift_box(&node.slot_bounds(slot), origin);
                node.set_slot_bounds(slot, &shifted);
                let marks = node.slot_marks(slot);
                if !exact && marks & LEAF != 0 {
                    self.set_marks(Location::new(index, slot), marks | MOVED);
                }
            }
            if self.node(index).used != 0 {
                self.state.note_shifted(index, &self.node(index).bounds());
            }
        }
    }
}

/// The shifted box, and whether it is exact.
fn shift_box(bounds: &Aabb, origin: [f64; 3]) -> (Aabb, bool) {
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
