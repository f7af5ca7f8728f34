//! Moving the origin.

use crate::{
    Error,
    tree::{
        bodies::Location,
        geometry::shift_box,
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
        self.kept.note_shift();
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
        }
        self.state.shift(origin);
    }
}
