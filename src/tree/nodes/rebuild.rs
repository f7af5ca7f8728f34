//! A rebuild has two halves: making a plan, which can fail, and carrying it out, which cannot.

use super::{
    bvh::Bvh,
    edits::Edits,
    node::{Entry, LEAF, Node, slots},
    plan::{Memory, Workspace},
    width::Width,
};
use crate::{
    Buffer, Error,
    tree::jobs::{MOST_CHUNKS, Pieces},
};
use std::ops::ControlFlow;

impl<W: Width> Bvh<W>
where
    Self: Edits,
{
    pub(crate) fn with_workspace<T>(
        &mut self,
        memory: Memory,
        work: impl FnOnce(&mut Self, &mut Workspace) -> T,
    ) -> T {
        let mut workspace = self.take_workspace(memory);
        let result = work(self, &mut workspace);
        self.return_workspace(workspace, memory);
        result
    }

    #[inline(never)]
    fn take_workspace(&mut self, memory: Memory) -> Workspace {
        let fresh = Workspace::new(self.allocator());
        match memory {
            Memory::Keep => std::mem::replace(&mut self.workspace, fresh),
            Memory::Release => fresh,
        }
    }

    #[inline(never)]
    fn return_workspace(&mut self, mut workspace: Workspace, memory: Memory) {
        if memory == Memory::Keep {
            std::mem::swap(&mut self.workspace, &mut workspace);
        }
    }

    /// Lists every body's entry, with room for `spare` more.
    pub(crate) fn gather_leaves(
        &self,
        spare: usize,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        workspace.start(self.records.live() + spare)?;
        self.append_leaves(&mut workspace.entries);
        Ok(())
    }

    pub(crate) fn rebuild(&mut self, memory: Memory) -> Result<(), Error> {
        self.with_workspace(memory, |bvh, workspace| {
            bvh.gather_leaves(0, workspace)?;
            bvh.prepare_rebuild(workspace)?;
            bvh.replace_nodes(workspace);
            Ok(())
        })
    }

    /// Needs only the entries' boxes. It leaves room for the nodes to wear, because growing their
    /// array later would copy all of it in the middle of a frame.
    pub(crate) fn prepare_rebuild(
        &mut self,
        Workspace { entries, plan, .. }: &mut Workspace,
    ) -> Result<(), Error> {
        self.plan(entries, plan)?;
        self.reserve_nodes(plan.node_count().max(Self::expected_nodes(entries.len())))
    }

    pub(crate) fn replace_nodes(&mut self, Workspace { entries, plan, .. }: &mut Workspace) {
        self.free_all_nodes();
        self.root = self.carry_out(plan, entries).child;
        self.note_rebuilt(Some(plan));
    }

    /// Appends the entries of [`Self::for_each_leaf`], in its order, in reserved room.
    fn append_leaves(&self, entries: &mut Buffer<Entry>) {
        if self.jobs.for_size(self.records.live()).is_parallel() {
            self.append_leaves_in_jobs(entries);
        } else {
            self.for_each_leaf(|entry| entries.push_reserved(entry));
        }
    }

    #[inline(never)]
    fn append_leaves_in_jobs(&self, entries: &mut Buffer<Entry>) {
        let pieces = Pieces::new(&self.nodes, self.root);
        let mut lens = [0; MOST_CHUNKS];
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
                let below = if node.height <= pieces.cut() {
                    W::ALL
                } else {
                    0
                };
                ControlFlow::<(), u8>::Continue(below)
            });
        }
    }
}
