//! The edits in which the layouts differ.

use super::{
    bvh::Bvh,
    node::Entry,
    plan::{Plan, Run},
    width::Width,
};
use crate::{
    Error,
    memory::Output,
    simd::Simd,
    tree::{
        bodies::{Id, Location, Moves},
        geometry::{Corners, Margin},
    },
};

/// How many bodies ahead a batch fetches nodes: enough to hide a miss in the last cache.
const ROWS_AHEAD: usize = 8;

pub(crate) trait Shape {
    /// Whether adding `count` bodies should, or must, rebuild the tree.
    fn rebuilds_to_add(&self, count: usize) -> bool;
    /// After this, `attach` can be called `count` times.
    fn reserve_to_attach(&mut self, count: usize) -> Result<(), Error>;
    fn attach(&mut self, leaf: &Entry);
    /// Takes a body out of the nodes, and leaves its record alone.
    fn detach(&mut self, location: Location);
    /// Gives a body a new box, and marks it as moved.
    fn relocate<S: Simd>(&mut self, simd: S, location: Location, to: Corners<S>);
    /// Carries out a whole batch whose boxes have been checked, if the layout has a quicker way
    /// for one of its size. It returns false, and changes nothing, if not or if an id is bad.
    fn sweep_batch(
        &mut self,
        _moves: &Moves,
        _margin: Margin,
        _replaced: &mut Output<bool>,
    ) -> bool {
        false
    }
    /// Comes before the first `relocate_in_batch`.
    fn start_batch(&mut self) {}
    /// Fetches what a move out of this node reads besides the node.
    fn prefetch_for_move(&self, _index: u32) {}
    /// As `relocate`, but the nodes may be inconsistent until `finish_batch`.
    #[inline(always)]
    fn relocate_in_batch<S: Simd>(&mut self, simd: S, location: Location, to: Corners<S>) {
        self.relocate(simd, location, to);
    }
    /// Takes the number of bodies in the batch.
    fn finish_batch(&mut self, _moves: usize) {}
    /// Optional work after any edit. It is skipped when memory runs out.
    fn keep_up(&mut self) {}
    /// Optional work once a step.
    fn end_step(&mut self) {}

    /// Groups entries into nodes.
    fn plan(&self, entries: &[Entry], plan: &mut Plan) -> Result<(), Error>;
    /// Called for each node that a plan makes, with the entry that stands for it.
    fn note_built(&mut self, _node: &Entry) {}
    /// Called in place of `note_built` for the first nodes, when jobs made them in these runs.
    fn note_branches_built(&mut self, _runs: &[Run]) {}
    /// Called when every node is new.
    fn note_rebuilt(&mut self) {}
    /// The usual number of nodes for so many bodies.
    fn expected_nodes(bodies: usize) -> usize;
}

impl<W: Width> Bvh<W>
where
    Self: Shape,
{
    /// Fetches the node of a body a few rows after `row`.
    #[inline(always)]
    pub(crate) fn prefetch_ahead(&self, ids: &[Id], row: usize) {
        if let Some(id) = ids.get(row + ROWS_AHEAD) {
            let node = self.records.location(id.index()).node();
            self.prefetch_node(node);
            self.prefetch_for_move(node);
        }
    }
}
