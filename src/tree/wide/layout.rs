//! The wide node.

use super::{building::SLOTS, upkeep::Upkeep};
use crate::{
    Aabb,
    simd::Simd,
    tree::nodes::{Node, Width},
};

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Wide;

const _: () = assert!(size_of::<Node<Wide>>() == 256);

impl Width for Wide {
    const SLOTS: usize = SLOTS;
    type Slots<T: Copy + Send + Sync> = [T; 8];
    type State = Upkeep;

    #[inline(always)]
    fn repeat<T: Copy + Send + Sync>(value: T) -> [T; 8] {
        [value; 8]
    }

    #[inline(always)]
    fn widen<T: Copy + Send + Sync>(slots: &[T; 8], _padding: T) -> [T; 8] {
        *slots
    }
}

impl Node<Wide> {
    /// Holds just these slots of `source`, with its filter and height, and keeps its own parent.
    #[inline(always)]
    pub(super) fn take_slots<S: Simd>(&mut self, simd: S, source: &Self, taken: u8) {
        let lanes = simd.mask(taken.into());
        for (at, row) in self.rows.iter_mut().enumerate() {
            let empty = if at < 3 {
                Aabb::EMPTY.min[0]
            } else {
                Aabb::EMPTY.max[0]
            };
            *row = lanes
                .select(source.row(simd, at), simd.splat(empty))
                .to_array();
        }
        self.children = simd.to_ints(source.child_lanes(simd) & lanes);
        self.marks = source.marks & u32::from_ne_bytes([taken; 4]);
        (self.used, self.filter, self.height) = (taken, source.filter, source.height);
    }
}
