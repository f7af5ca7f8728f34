//! The binary node, and the rule by which a tree of them is balanced.

use crate::{
    Error,
    tree::{
        copy::CopyFrom,
        nodes::{Bvh, Entry, LayoutState, Width},
    },
};

#[derive(Clone, Copy)]
pub(crate) struct Binary;

impl Width for Binary {
    const SLOTS: usize = 2;
    const IS_BALANCED: bool = true;
    type Slots<T: Copy + Send + Sync> = [T; 2];
    type State = Rule;

    #[inline(always)]
    fn repeat<T: Copy + Send + Sync>(value: T) -> [T; 2] {
        [value; 2]
    }

    #[inline(always)]
    fn widen<T: Copy + Send + Sync>(slots: &[T; 2], padding: T) -> [T; 8] {
        let mut lanes = [padding; 8];
        (lanes[0], lanes[1]) = (slots[0], slots[1]);
        lanes
    }
}

/// How a rotation picks the grandchild that joins the shorter child.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rule {
    /// The shorter grandchild, wherever it lies.
    Height,
    /// The grandchild that makes the smaller box.
    Volume,
}

impl LayoutState for Rule {}

impl CopyFrom for Rule {
    fn reserve_to_copy(&mut self, _source: &Self) -> Result<(), Error> {
        Ok(())
    }

    fn copy_reserved(&mut self, source: &Self) {
        *self = *source;
    }
}

impl Bvh<Binary> {
    #[inline(always)]
    pub(super) fn children(&self, index: u32) -> [Entry; 2] {
        let node = self.node(index);
        [node.entry(0), node.entry(1)]
    }
}
