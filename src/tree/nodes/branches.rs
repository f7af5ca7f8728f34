//! Dividing a tree's nodes among jobs.
//!
//! The tree is cut at one height. Each subtree that hangs at or below the cut is a *branch*, and the
//! few nodes above it are the *trunk*.

use super::{
    bvh::Bvh,
    node::{Entry, LEAF, Node, slots},
    width::Width,
};
use crate::{
    Buffer,
    tree::jobs::{JobSystem, MOST_JOBS, Shared},
};
use std::ops::ControlFlow;

/// A level has up to eight times the nodes of the one above, so this leaves a piece for each job.
const MOST_PIECES: usize = 8 * MOST_JOBS;

/// The nodes of the trunk and the tops of the branches, each before its children.
struct Pieces {
    cut: u8,
    indices: [u32; MOST_PIECES],
    len: usize,
}

impl Pieces {
    /// Cuts as low as the number of pieces allows.
    fn new<W: Width>(nodes: &[Node<W>], root: u32) -> Self {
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
            if lower.list(nodes, root).is_break() {
                break;
            }
            pieces = lower;
        }
        pieces
    }

    fn list<W: Width>(&mut self, nodes: &[Node<W>], index: u32) -> ControlFlow<()> {
        let Some(place) = self.indices.get_mut(self.len) else {
            return ControlFlow::Break(());
        };
        (*place, self.len) = (index, self.len + 1);
        let node = &nodes[index as usize];
        if node.height <= self.cut {
            return ControlFlow::Continue(());
        }
        slots(node.inner()).try_for_each(|slot| self.list(nodes, node.child(slot)))
    }

    /// One job's pieces. The jobs' shares follow one another.
    fn share(&self, job: usize) -> &[u32] {
        &self.indices[job * self.len / MOST_JOBS..(job + 1) * self.len / MOST_JOBS]
    }
}

/// The sole right to change a node and those below it. Its holder must leave their children alone.
pub(crate) struct Branch<'a, W: Width> {
    nodes: Shared<'a, Node<W>>,
    index: u32,
}

impl<W: Width> Branch<'_, W> {
    #[inline(always)]
    pub(crate) fn index(&self) -> u32 {
        self.index
    }

    #[inline(always)]
    pub(crate) fn node(&mut self) -> &mut Node<W> {
        // SAFETY: `change_nodes` gives out subtrees that do not overlap, and a child's branch
        // borrows its parent's.
        unsafe { self.nodes.get_mut(self.index as usize) }
    }

    /// The slot must hold a node.
    #[inline(always)]
    pub(crate) fn child(&mut self, slot: usize) -> Branch<'_, W> {
        assert!(self.node().inner() >> slot & 1 == 1);
        Branch {
            index: self.node().child(slot),
            nodes: self.nodes,
        }
    }
}

/// Which nodes one call of a change is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// The branch's node and all below it.
    Subtree,
    /// Its node alone. Those below it are done.
    Node,
}

/// Has `change` cover every node once, in jobs where it can.
#[inline(always)]
pub(crate) fn change_nodes<W: Width>(
    jobs: JobSystem,
    nodes: &mut [Node<W>],
    root: u32,
    change: &(dyn Fn(Branch<W>, Reach) + Sync),
) {
    if jobs.is_parallel() {
        return change_in_jobs(jobs, nodes, root, change);
    }
    let nodes = Shared::new(nodes);
    change(Branch { nodes, index: root }, Reach::Subtree);
}

#[inline(never)]
fn change_in_jobs<W: Width>(
    jobs: JobSystem,
    nodes: &mut [Node<W>],
    root: u32,
    change: &(dyn Fn(Branch<W>, Reach) + Sync),
) {
    let pieces = Pieces::new(nodes, root);
    let nodes = Shared::new(nodes);
    // A node has one parent, so branches do not overlap. The trunk's nodes only have their heights
    // read, each by one job, until the branches are done.
    let change_if = |reach, index| {
        let mut branch = Branch { nodes, index };
        if (branch.node().height <= pieces.cut) == (reach == Reach::Subtree) {
            change(branch, reach);
        }
    };
    jobs.run(MOST_JOBS, &|job| {
        for &index in pieces.share(job) {
            change_if(Reach::Subtree, index);
        }
    });
    for &index in pieces.indices[..pieces.len].iter().rev() {
        change_if(Reach::Node, index);
    }
}

impl<W: Width> Bvh<W> {
    /// The height at or below which a subtree is a small enough share of the tree for one job.
    pub(crate) fn branch_height(&self) -> u8 {
        Pieces::new(&self.nodes, self.root).cut
    }

    /// Appends the entries of [`Self::for_each_leaf`], in its order, in reserved room.
    pub(crate) fn append_leaves(&self, entries: &mut Buffer<Entry>) {
        if self.jobs.for_size(self.records.live()).is_parallel() {
            self.append_leaves_in_jobs(entries);
        } else {
            self.for_each_leaf(|entry| entries.push_reserved(entry));
        }
    }

    #[inline(never)]
    fn append_leaves_in_jobs(&self, entries: &mut Buffer<Entry>) {
        let pieces = Pieces::new(&self.nodes, self.root);
        let mut lens = [0; MOST_JOBS];
        self.jobs.for_each(&mut lens, |job, len| {
            let mut count = 0;
            self.visit_share(&pieces, job, |node| {
                count += node.marked(LEAF).count_ones() as usize;
            });
            *len = count;
        });
        self.jobs.append_runs(entries, &lens, |job, entries| {
            self.visit_share(&pieces, job, |node| {
                slots(node.marked(LEAF)).for_each(|slot| entries.push(node.entry(slot)));
            });
        });
    }

    fn visit_share(&self, pieces: &Pieces, job: usize, mut visit: impl FnMut(&Node<W>)) {
        for &top in pieces.share(job) {
            let _ = self.try_descend(top, &mut |_, node| {
                visit(node);
                let below = if node.height <= pieces.cut { W::ALL } else { 0 };
                ControlFlow::<(), u8>::Continue(below)
            });
        }
    }
}
