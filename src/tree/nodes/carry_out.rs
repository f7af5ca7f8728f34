//! Making the nodes of a plan.

use super::{
    bvh::Bvh,
    node::{Entry, Node},
    plan::{MOST_BRANCHES, Plan, Run},
    shape::Shape,
    width::Width,
};
use crate::{
    simd::prefetch,
    tree::{
        bodies::{Filter, Location},
        jobs::Shared,
    },
};

impl<W: Width> Bvh<W>
where
    Self: Shape,
{
    /// Makes the plan's nodes from reserved room, and returns the entry for the top one.
    pub(crate) fn carry_out(&mut self, plan: &Plan, entries: &mut [Entry]) -> Entry {
        if self.nodes.is_empty() && !plan.branches.is_empty() {
            self.make_branches_in_jobs(plan, entries);
        } else {
            for &run in plan.branches.iter() {
                self.make_run(plan, run, entries);
            }
        }
        self.make_run(plan, plan.trunk, entries)
    }

    fn make_run(&mut self, plan: &Plan, run: Run, entries: &mut [Entry]) -> Entry {
        let mut node = Entry::EMPTY;
        for [members, later] in plan.nodes_of(run) {
            for &member in later {
                prefetch(entries.as_ptr().wrapping_add(member as usize));
            }
            let index = self.new_node();
            node = self.fill(index, members.iter().map(|&at| &entries[at as usize]));
            self.note_built(&node);
            if let Some(&first) = members.first() {
                entries[first as usize] = node;
            }
        }
        node
    }

    /// There are no nodes yet, so each branch's nodes can lie side by side, and all entries are bodies.
    #[inline(never)]
    fn make_branches_in_jobs(&mut self, plan: &Plan, entries: &mut [Entry]) {
        let lens = &mut [0; MOST_BRANCHES][..plan.branches.len()];
        for (len, run) in lens.iter_mut().zip(plan.branches.iter()) {
            *len = run.nodes;
        }
        let (entries, links) = (Shared::new(entries), self.records.links());
        self.jobs
            .append_runs(&mut self.nodes, lens, |branch, nodes| {
                let first_index = lens[..branch].iter().sum::<usize>() as u32;
                // SAFETY: an entry is a member in one branch only, and never twice in one node.
                let entry = |member: u32| unsafe { entries.get_mut(member as usize) };
                for ([members, later], index) in
                    plan.nodes_of(plan.branches[branch]).zip(first_index..)
                {
                    for &member in later {
                        prefetch(entries.address(member as usize));
                    }
                    let (mut filter, mut height) = (Filter::NOTHING, 0);
                    for (slot, &member) in members.iter().enumerate() {
                        let (member, location) = (entry(member), Location::new(index, slot));
                        if member.is_leaf() {
                            // SAFETY: a body has one entry, so no other job has this record.
                            filter = filter.union(unsafe { links.link(member.child, location) });
                        } else {
                            let child = &mut nodes.stored()[(member.child - first_index) as usize];
                            child.parent = location;
                            (filter, height) =
                                (filter.union(child.filter), height.max(child.height));
                        }
                    }
                    nodes.push(Node::empty());
                    let node = &mut nodes.stored()[(index - first_index) as usize];
                    let children = members.iter().map(|&member| &*entry(member));
                    *entry(members[0]) = node.fill(index, children, (filter, height));
                }
            });
        self.note_branches_built(&plan.branches);
    }
}
