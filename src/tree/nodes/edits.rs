//! The edits in which the layouts differ.

use super::{
    bvh::Bvh,
    node::Entry,
    plan::Plan,
    width::{LayoutState, Width},
};
use crate::{
    Aabb, Error,
    memory::Output,
    simd::Simd,
    tree::{
        bad_row::Refusal,
        bodies::{Id, Location, Moves},
        geometry::{Corners, Margin, Strided},
    },
};

/// How many bodies ahead a batch fetches nodes: enough to hide a miss in the last cache.
const ROWS_AHEAD: usize = 8;

/// When a layout gets a turn for upkeep.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Occasion {
    AfterEdit,
    EndOfStep,
}

pub(crate) trait Edits {
    /// Whether adding `count` bodies should, or must, rebuild the tree.
    fn rebuilds_to_add(&self, count: usize) -> bool;
    /// After this, `attach` can be called `count` times.
    fn reserve_to_attach(&mut self, count: usize) -> Result<(), Error>;
    fn attach(&mut self, leaf: &Entry);
    /// Whether these boxes are best built apart, and attached as one subtree.
    fn is_chunk(&self, _boxes: Strided<Aabb>) -> bool {
        false
    }
    /// Makes the plan's nodes for such a chunk, and attaches them. There must be room for those
    /// nodes, and for [`MAX_HEIGHT`](super::MAX_HEIGHT) more.
    fn attach_chunk(&mut self, _entries: &[Entry], _plan: &mut Plan) {
        unreachable!("this layout takes no chunks");
    }
    /// Takes a body out of the nodes, and leaves its record alone.
    fn detach(&mut self, location: Location);
    /// Gives a body a new box, and marks it as moved.
    fn relocate<S: Simd>(&mut self, simd: S, location: Location, to: Corners<S>);
    /// Carries out a batch whose boxes have been checked, unless an id is bad. It fills `replaced`
    /// if that is not empty.
    fn move_batch(
        &mut self,
        moves: &Moves,
        margin: Margin,
        replaced: &mut Output<bool>,
    ) -> Result<(), Refusal>;

    /// Groups entries into nodes.
    fn plan(&self, entries: &[Entry], plan: &mut Plan) -> Result<(), Error>;
    /// The usual number of nodes for so many bodies.
    fn expected_nodes(bodies: usize) -> usize;

    /// Optional work, which is skipped when memory runs out.
    fn keep_up(&mut self, _occasion: Occasion) {}
    /// Called when every node is new: those of a plan, or else an empty root.
    fn note_rebuilt(&mut self, _plan: Option<&Plan>) {}
    /// Whether well-formed nodes are as the layout's state says.
    fn agrees_with_state(&self) -> bool {
        true
    }
}

impl<W: Width> Bvh<W> {
    /// Fetches what an edit reads for a body a few rows after `row`.
    #[inline(always)]
    pub(crate) fn prefetch_ahead(&self, ids: &[Id], row: usize) {
        if let Some(id) = ids.get(row + ROWS_AHEAD) {
            let node = self.records.location(id.index()).node();
            self.prefetch_node(node);
            self.state.prefetch(node);
        }
    }

    /// Calls `relocate` for each row whose stored box will not do, and returns how many there were.
    #[inline(always)]
    pub(crate) fn move_each<S: Simd>(
        &mut self,
        simd: S,
        (moves, margin): (&Moves, Margin),
        replaced: &mut Output<bool>,
        mut relocate: impl FnMut(&mut Self, Location, Corners<S>),
    ) -> usize {
        // A copy, which no store can be taken to change.
        let (moves, mut count) = (*moves, 0);
        for (row, id) in moves.ids.iter().enumerate() {
            self.prefetch_ahead(moves.ids, row);
            let location = self.records.location(id.index());
            let fresh = moves.replacement(simd, row, margin, &self.entry(location).bounds);
            if row < replaced.len() {
                replaced.set(row, fresh.is_some());
            }
            if let Some(fresh) = fresh {
                relocate(self, location, fresh);
                count += 1;
            }
        }
        count
    }
}
