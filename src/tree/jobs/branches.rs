//! Dividing a tree's nodes among jobs.
//!
//! The tree is cut at one height. Each subtree that hangs at or below the cut is a *branch*, and the
//! few nodes above it are the *trunk*.
//!
//! Branches cannot overlap, whatever the nodes hold. A step down to a child is checked against the
//! one parent that the child names, the root names none, and no job can change a parent. So only
//! one path leads to each node.

use super::{loops::MOST_CHUNKS, shared::Shared, system::JobSystem};
use crate::{
    Aabb,
    tree::{
        bodies::Location,
        nodes::{Node, Width, set_bounds_in, slots},
    },
};
use std::ops::ControlFlow;

/// A level has up to eight times the nodes of the one above, so this leaves a piece for each job.
const MOST_PIECES: usize = 8 * MOST_CHUNKS;

/// The nodes of the trunk and the tops of the branches, each before its children.
pub(crate) struct Pieces {
    cut: u8,
    indices: [u32; MOST_PIECES],
    len: usize,
}

impl Pieces {
    /// Cuts as low as the number of pieces allows.
    pub(crate) fn new<W: Width>(nodes: &[Node<W>], root: u32) -> Self {
        let mut pieces = Self {
            cut: nodes[root as usize].height,
            indices: [root; _],
            len: 1,
        };
        while pieces.cut > 1 {
            let mut lower = Self {
                cut: pieces.cut - 1,
                len: 0,
                ..pieces
            };
            if lower.list(nodes, root, Location::NONE).is_break() {
                break;
            }
            pieces = lower;
        }
        pieces
    }

    fn list<W: Width>(
        &mut self,
        nodes: &[Node<W>],
        index: u32,
        parent: Location,
    ) -> ControlFlow<()> {
        let Some(place) = self.indices.get_mut(self.len) else {
            return ControlFlow::Break(());
        };
        (*place, self.len) = (index, self.len + 1);
        let node = &nodes[index as usize];
        assert!(node.parent == parent);
        if node.height <= self.cut {
            return ControlFlow::Continue(());
        }
        slots(node.inner())
            .try_for_each(|slot| self.list(nodes, node.child(slot), Location::new(index, slot)))
    }

    /// The height at or below which a subtree is a branch.
    pub(crate) fn cut(&self) -> u8 {
        self.cut
    }

    /// The pieces of one job among [`MOST_CHUNKS`]. The jobs' shares follow one another.
    pub(crate) fn share(&self, job: usize) -> &[u32] {
        &self.indices[job * self.len / MOST_CHUNKS..(job + 1) * self.len / MOST_CHUNKS]
    }
}

/// The sole right to change the boxes and marks of a node, and of those below it.
pub(crate) struct Branch<'a, W: Width> {
    nodes: Shared<'a, Node<W>>,
    index: u32,
    /// The address of `nodes[index]`.
    node: *mut Node<W>,
}

impl<'a, W: Width> Branch<'a, W> {
    /// # Safety
    /// Checked steps from the root must lead to the node. No other branch that is in use may be for
    /// this node, or for one above or below it.
    #[inline(always)]
    unsafe fn new(nodes: Shared<'a, Node<W>>, index: u32) -> Self {
        let node = nodes.element(index as usize);
        Self { nodes, index, node }
    }

    #[inline(always)]
    pub(crate) fn index(&self) -> u32 {
        self.index
    }

    #[inline(always)]
    pub(crate) fn node(&self) -> &Node<W> {
        // SAFETY: only this branch can write to the node, and it stays borrowed.
        unsafe { &*self.node }
    }

    #[inline(always)]
    pub(crate) fn marks_mut(&mut self) -> &mut u32 {
        // SAFETY: of this node, any other branch reads only the parent.
        unsafe { &mut (*self.node).marks }
    }

    #[inline(always)]
    pub(crate) fn set_slot_bounds(&mut self, slot: usize, bounds: &Aabb) {
        // SAFETY: as for the marks.
        set_bounds_in::<W>(unsafe { &mut (*self.node).rows }, slot, bounds);
    }

    /// Panics unless the slot holds a node.
    #[inline(always)]
    pub(crate) fn child(&mut self, slot: usize) -> Branch<'_, W> {
        let (slot, index) = (slot % W::SLOTS, self.node().child(slot));
        // SAFETY: the node is inside the array, and nothing writes a parent.
        let parent = unsafe { (*self.nodes.element(index as usize)).parent };
        assert!(parent == Location::new(self.index, slot));
        // SAFETY: the step was just checked, and this branch is borrowed while the new one lives.
        unsafe { Branch::new(self.nodes, index) }
    }
}

/// Which nodes one call of a change is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// The branch's node and all below it.
    Subtree,
    /// Its node alone. Those below it are done.
    Node,
}

type Change<'a, W> = &'a (dyn Fn(Branch<W>, Scope) + Sync);

/// Has `change` cover every node once, in jobs where it can.
#[inline(always)]
pub(crate) fn change_nodes<W: Width>(
    jobs: JobSystem,
    nodes: &mut [Node<W>],
    root: u32,
    change: Change<W>,
) {
    // With more nodes, two slots could share a location.
    assert!(nodes.len() <= Location::NONE.node() as usize);
    assert!(nodes[root as usize].parent == Location::NONE);
    if jobs.is_parallel() {
        return change_in_jobs(jobs, nodes, root, change);
    }
    // SAFETY: this is the root, and the only branch.
    change(
        unsafe { Branch::new(Shared::new(nodes), root) },
        Scope::Subtree,
    );
}

#[inline(never)]
fn change_in_jobs<W: Width>(jobs: JobSystem, nodes: &mut [Node<W>], root: u32, change: Change<W>) {
    let pieces = Pieces::new(nodes, root);
    let nodes = Shared::new(nodes);
    // SAFETY: the node is inside the array, and nothing writes a height.
    let is_trunk = |index: u32| unsafe { (*nodes.element(index as usize)).height } > pieces.cut;
    jobs.run(MOST_CHUNKS, &|job| {
        for &index in pieces.share(job).iter().filter(|&&index| !is_trunk(index)) {
            // SAFETY: the list was made by checked steps, which stop at a branch's top. Each piece
            // is in one job's share.
            change(unsafe { Branch::new(nodes, index) }, Scope::Subtree);
        }
    });
    for &index in pieces.indices[..pieces.len]
        .iter()
        .rev()
        .filter(|&&index| is_trunk(index))
    {
        // SAFETY: the jobs are done, so this is the only branch.
        change(unsafe { Branch::new(nodes, index) }, Scope::Node);
    }
}
