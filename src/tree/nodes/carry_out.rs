//! Making the nodes of a plan.

use super::{
    bvh::Bvh,
    node::{Entry, Node},
    plan::{Members, Plan, Run, planned_node},
    width::Width,
};
use crate::{
    simd::prefetch,
    tree::{
        bodies::{Filter, Location},
        jobs::{Links, MOST_JOBS},
    },
};
use std::array::from_fn;

/// The entries that members stand for.
struct Sources<'a> {
    entries: &'a [Entry],
    /// The planned nodes from number `first_made` on.
    made: &'a mut [Entry],
    first_made: usize,
}

impl Sources<'_> {
    #[inline(always)]
    fn get(&self, member: u32) -> &Entry {
        let (source, at) = match planned_node(member) {
            Some(number) => (&*self.made, number - self.first_made),
            None => (self.entries, member as usize),
        };
        &source[at]
    }

    #[inline(always)]
    fn prefetch(&self, members: &[u32]) {
        for &member in members {
            let at = (member as usize).min(self.entries.len());
            prefetch(self.entries.as_ptr().wrapping_add(at));
        }
    }
}

impl<W: Width> Bvh<W> {
    /// Makes the plan's nodes from reserved room, and returns the entry for the top one.
    pub(crate) fn carry_out(&mut self, plan: &mut Plan, entries: &[Entry]) -> Entry {
        let (plan, made) = plan.split();
        let mut sources = Sources {
            entries,
            made,
            first_made: 0,
        };
        if self.nodes.is_empty() && !plan.branches.is_empty() {
            self.make_branches_in_jobs(&plan, &mut sources);
        } else {
            for &run in plan.branches {
                self.make_run(&plan, run, &mut sources);
            }
        }
        self.make_run(&plan, plan.trunk, &mut sources);
        sources.made[plan.trunk.first_node + plan.trunk.nodes - 1]
    }

    fn make_run(&mut self, plan: &Members, run: Run, sources: &mut Sources) {
        for ([members, later], number) in plan.nodes_of(run).zip(run.first_node..) {
            sources.prefetch(later);
            let index = self.new_node();
            let node = self.fill(index, members.iter().map(|&member| sources.get(member)));
            sources.made[number] = node;
        }
    }

    /// There are no nodes yet, so each branch's nodes can lie side by side, and all entries are bodies.
    #[inline(never)]
    fn make_branches_in_jobs(&mut self, plan: &Members, all: &mut Sources) {
        let (count, mut rest) = (plan.branches.len(), &mut *all.made);
        let run_of = |branch: usize| plan.branches.get(branch).copied().unwrap_or(plan.trunk);
        let lens: [usize; MOST_JOBS] = from_fn(|branch| run_of(branch).nodes);
        let mut tasks: [&mut [Entry]; MOST_JOBS] = from_fn(|branch| {
            let room = run_of(branch + 1).first_node - run_of(branch).first_node;
            rest.split_off_mut(..room).expect("the runs lie in order")
        });
        let (table, filters) = self.records.table_and_filters();
        let (links, entries) = (Links::new(table), all.entries);
        self.jobs.append_runs_for(
            &mut self.nodes,
            &lens[..count],
            &mut tasks[..count],
            |branch, made, nodes| {
                let (run, first_index) =
                    (run_of(branch), lens[..branch].iter().sum::<usize>() as u32);
                let sources = Sources {
                    entries,
                    made,
                    first_made: run.first_node,
                };
                for (at, [members, later]) in plan.nodes_of(run).enumerate() {
                    sources.prefetch(later);
                    let (index, children) = (
                        first_index + at as u32,
                        members.iter().map(|&member| sources.get(member)),
                    );
                    let (mut filter, mut height) = (Filter::NOTHING, 0);
                    for (slot, child) in children.clone().enumerate() {
                        let location = Location::new(index, slot);
                        if child.is_leaf() {
                            links.set(child.child, location);
                            filter = filter.union(filters.of(child.child));
                        } else {
                            let child = &mut nodes.stored()[(child.child - first_index) as usize];
                            child.parent = location;
                            (filter, height) =
                                (filter.union(child.filter), height.max(child.height));
                        }
                    }
                    nodes.push(Node::empty());
                    sources.made[at] = nodes.stored()[at].fill(index, children, (filter, height));
                }
            },
        );
    }
}
