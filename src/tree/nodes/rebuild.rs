//! A rebuild has two halves: making a plan, which can fail, and carrying it out, which cannot.

use super::{
    bvh::Bvh,
    plan::{Memory, Workspace},
    shape::Shape,
    width::Width,
};
use crate::Error;

impl<W: Width> Bvh<W>
where
    Self: Shape,
{
    pub(crate) fn with_workspace<T>(
        &mut self,
        memory: Memory,
        work: impl FnOnce(&mut Self, &mut Workspace) -> T,
    ) -> T {
        let mut workspace = Workspace::new(self.allocator());
        let keeps = memory == Memory::Keep;
        if keeps {
            std::mem::swap(&mut workspace, &mut self.workspace);
        }
        let result = work(self, &mut workspace);
        if keeps {
            self.workspace = workspace;
        }
        result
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
        self.note_rebuilt();
    }
}
