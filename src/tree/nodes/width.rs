//! What a layout says about its nodes, and what it keeps beside them.

use crate::{
    Error,
    tree::{
        bytes::{Reader, Writer},
        copy::CopyFrom,
    },
};
use std::ops::IndexMut;

/// The number of children in a layout's nodes. The type's alignment is that of the nodes.
pub(crate) trait Width: Copy + Send + Sync {
    const SLOTS: usize;
    /// A bit for each slot.
    const ALL: u8 = ((1u32 << Self::SLOTS) - 1) as u8;
    /// Whether heights are exact, and those of siblings differ by at most one.
    const IS_BALANCED: bool = false;
    /// `[T; SLOTS]`.
    type Slots<T: Copy + Send + Sync>: Copy + Send + Sync + IndexMut<usize, Output = T>;
    type State: LayoutState;

    fn repeat<T: Copy + Send + Sync>(value: T) -> Self::Slots<T>;
    /// Eight values, the last of which are `padding` in a narrower node.
    fn widen<T: Copy + Send + Sync>(slots: &Self::Slots<T>, padding: T) -> [T; 8];
}

/// What a layout remembers besides its nodes. The defaults suit one that has nothing to store.
pub(crate) trait LayoutState: CopyFrom + Sync {
    fn allocated_bytes(&self) -> usize {
        0
    }

    /// Whether the root only joins two nodes, in its first slots, that a search may as well start at.
    fn has_two_tops(&self) -> bool {
        false
    }

    /// Makes room to describe `_total` nodes.
    fn reserve_nodes(&mut self, _total: usize) -> Result<(), Error> {
        Ok(())
    }

    /// Forgets all but the first `_count` nodes, and keeps room for `_total`.
    fn shrink_to(&mut self, _count: usize, _total: usize) {}

    /// For a node that gets a lower index.
    fn copy_node(&mut self, _from: u32, _to: u32) {}

    /// Fetches what it knows about a node. The index need not be that of one.
    fn prefetch(&self, _index: u32) {}

    /// Subtracts `_origin` from the places that it remembers.
    fn shift(&mut self, _origin: [f64; 3]) {}

    /// Writes what holds for the whole tree.
    fn save(&self, _out: &mut Writer) {}

    fn load(&mut self, _reader: &mut Reader, _records: u32) -> Result<(), Error> {
        Ok(())
    }

    /// The number of bytes that `save_node` writes.
    const SAVED_NODE_SIZE: usize = 0;

    fn save_node(&self, _index: u32, _out: &mut Writer) {}

    fn load_node(&mut self, _index: u32, _reader: &mut Reader) -> Result<(), Error> {
        Ok(())
    }
}
