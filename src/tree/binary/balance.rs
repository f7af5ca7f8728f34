//! The two rotations that keep the heights of siblings within one of each other.

use super::layout::{Binary, Rule};
use crate::{
    Aabb,
    tree::nodes::{Bvh, Entry},
};

impl Bvh<Binary> {
    /// Makes a balanced subtree of two balanced ones and the spare node `index`.
    ///
    /// A rotation lifts the taller child, the *pivot*, and joins a part of it to the other, the
    /// *keep* node. One rotation is not enough when the heights differ by more than two, so both
    /// nodes are balanced again. That ends, because each further pivot is shorter than this one.
    pub(super) fn join(&mut self, mut index: u32, mut children: [Entry; 2]) -> Entry {
        loop {
            let heights = [self.height(&children[0]), self.height(&children[1])];
            if heights[0].abs_diff(heights[1]) <= 1 {
                return self.fill(index, children.iter());
            }
            let pivot_side = usize::from(heights[1] > heights[0]);
            let (pivot, keep) = (children[pivot_side].child, children[1 - pivot_side]);
            let [moving, staying] = match self.state {
                Rule::Height => self.part_by_height(pivot),
                Rule::Volume => self.part_by_volume(pivot, &keep),
            };
            children[pivot_side] = moving;
            children = [self.join(index, children), staying];
            index = pivot;
        }
    }

    #[inline(always)]
    fn height(&self, entry: &Entry) -> u8 {
        if entry.is_leaf() {
            0
        } else {
            self.node(entry.child).height
        }
    }

    /// What moves down to the keep node, and what stays with the pivot.
    fn part_by_height(&self, pivot: u32) -> [Entry; 2] {
        let [first, second] = self.children(pivot);
        if self.height(&first) > self.height(&second) {
            [second, first]
        } else {
            [first, second]
        }
    }

    /// As `part_by_height`. When the nearer child is also the taller, moving all of it would only
    /// tip the balance the other way, so it becomes a *sub-pivot* and just its nearer half moves.
    fn part_by_volume(&mut self, pivot: u32, keep: &Entry) -> [Entry; 2] {
        let [near, far] = self.nearer_child_first(pivot, keep);
        if self.height(&near) <= self.height(&far) {
            return [near, far];
        }
        let [moving, sub_pivot_keep] = self.nearer_child_first(near.child, keep);
        [moving, self.fill(near.child, [sub_pivot_keep, far].iter())]
    }

    fn nearer_child_first(&self, index: u32, keep: &Entry) -> [Entry; 2] {
        let [first, second] = self.children(index);
        let with_keep = |child: &Entry| size_of_box(&child.bounds.union(&keep.bounds));
        if with_keep(&second) < with_keep(&first) {
            [second, first]
        } else {
            [first, second]
        }
    }
}

/// Boxes compare by volume. Flat ones have none, so their areas break the tie, and then lengths.
fn size_of_box(bounds: &Aabb) -> (f64, f64, f32) {
    (bounds.volume(), bounds.surface_area(), bounds.girth())
}
