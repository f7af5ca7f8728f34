//! Telling whether a batch of new bodies lies apart from the others.

use super::insert::TALLEST_TO_STOP_EARLY;
use crate::{
    Aabb,
    simd::dispatch,
    tree::{
        geometry::{Corners, Strided},
        nodes::{Bvh, slots},
        wide::{layout::Wide, upkeep::policy},
    },
};
use std::ops::ControlFlow;

impl Bvh<Wide> {
    /// Whether the box around these meets few bodies. Finding out takes a fraction of the time that
    /// inserting them would.
    #[inline(never)]
    pub(crate) fn has_room_for_chunk(&self, boxes: Strided<Aabb>) -> bool {
        if usize::from(self.node(self.root).height) >= TALLEST_TO_STOP_EARLY {
            return false;
        }
        let around = dispatch!(self.backend, |simd| {
            let mut around = Corners::load(simd, &Aabb::EMPTY);
            for bounds in boxes.iter() {
                around = around.union(Corners::load(simd, bounds));
            }
            around.to_aabb()
        });
        let mut bodies = policy::most_bodies_in_chunk(boxes.len()) as i64;
        let mut visits = boxes.len();
        let flow = self.try_descend(self.root, &mut |_, node| {
            let mut below = 0;
            for slot in slots(node.used).filter(|&slot| around.overlaps(&node.slot_bounds(slot))) {
                let entry = node.entry(slot);
                if entry.is_leaf() {
                    bodies -= 1;
                } else if around.contains(&entry.bounds) {
                    // Even a worn node has about four children.
                    bodies -= 4i64.pow(self.node(entry.child).height.min(12).into());
                } else {
                    below |= 1 << slot;
                }
            }
            visits -= 1;
            if bodies < 0 || visits == 0 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(below)
            }
        });
        flow.is_continue()
    }
}
