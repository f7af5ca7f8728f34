//! The nodes that a build is going to make, and the memory that a build works in.

use super::node::Entry;
use crate::{Allocator, Buffer, Error};

/// What a layout sorts an entry by.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Key(pub(crate) [f32; 4]);

/// A planned node's *members* are indices of entries or, with this bit, numbers of earlier nodes.
const IS_NODE: u32 = 1 << 31;

/// The number of the planned node that a member stands for, unless it is an entry.
#[inline(always)]
pub(super) fn planned_node(member: u32) -> Option<usize> {
    (member & IS_NODE != 0).then_some((member & !IS_NODE) as usize)
}

/// Where a plan holds some of its nodes, children first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    first_member: usize,
    pub(super) first_node: usize,
    members: usize,
    pub(crate) nodes: usize,
}

/// Room to plan one run in.
#[derive(Default)]
pub(crate) struct PlannedNodes<'a> {
    members: &'a mut [u32],
    sizes: &'a mut [u8],
    run: Run,
}

impl PlannedNodes<'_> {
    /// Plans a node, and returns the member that stands for it.
    #[inline(always)]
    pub(crate) fn add(&mut self, members: &[u32]) -> u32 {
        for (place, &member) in self.members[self.run.members..][..members.len()]
            .iter_mut()
            .zip(members)
        {
            *place = member;
        }
        self.sizes[self.run.nodes] = members.len() as u8;
        self.run.members += members.len();
        self.run.nodes += 1;
        IS_NODE | (self.run.first_node + self.run.nodes - 1) as u32
    }

    /// Before anything is added, gives up the room for `nodes` nodes over so many entries.
    pub(crate) fn split_off(&mut self, entries: usize, nodes: usize) -> Self {
        let enough = "the plan was started with this room";
        let front = Self {
            members: self.members.split_off_mut(..entries + nodes).expect(enough),
            sizes: self.sizes.split_off_mut(..nodes).expect(enough),
            run: self.run,
        };
        self.run.first_member += entries + nodes;
        self.run.first_node += nodes;
        front
    }

    pub(crate) fn run(&self) -> Run {
        self.run
    }
}

pub(crate) struct Plan {
    keys: Buffer<Key>,
    members: Buffer<u32>,
    sizes: Buffer<u8>,
    /// By number, the entry for each node that has been made.
    made: Buffer<Entry>,
    /// Runs that have no entry in common, so that they can be made at once.
    pub(crate) branches: Buffer<Run>,
    /// The run that comes after those, and ends with the top node.
    pub(crate) trunk: Run,
}

impl Plan {
    /// Empties the plan, and makes room for `count` keys and up to `nodes` nodes over them.
    pub(crate) fn start(
        &mut self,
        count: usize,
        nodes: usize,
    ) -> Result<(&mut Buffer<Key>, PlannedNodes<'_>), Error> {
        self.keys.clear();
        self.branches.clear();
        self.keys.reserve(count)?;
        self.members
            .resize(self.members.len().max(count + nodes), 0)?;
        self.sizes.resize(self.sizes.len().max(nodes), 0)?;
        self.made.resize(self.made.len().max(nodes), Entry::EMPTY)?;
        let room = PlannedNodes {
            members: &mut self.members,
            sizes: &mut self.sizes,
            run: Run::default(),
        };
        Ok((&mut self.keys, room))
    }

    pub(crate) fn node_count(&self) -> usize {
        self.trunk.nodes + self.branches.iter().map(|run| run.nodes).sum::<usize>()
    }

    /// The entry for each node of a plan that was carried out, in runs.
    pub(crate) fn made_nodes(&self) -> impl Iterator<Item = &[Entry]> {
        let runs = self.branches.iter().chain([&self.trunk]);
        runs.map(|run| &self.made[run.first_node..][..run.nodes])
    }

    pub(super) fn split(&mut self) -> (Members<'_>, &mut [Entry]) {
        let members = Members {
            members: &self.members,
            sizes: &self.sizes,
            branches: &self.branches,
            trunk: self.trunk,
        };
        (members, &mut self.made)
    }
}

/// The part of a plan that carrying it out only reads.
pub(super) struct Members<'a> {
    members: &'a [u32],
    sizes: &'a [u8],
    pub(super) branches: &'a [Run],
    pub(super) trunk: Run,
}

impl Members<'_> {
    /// Each node's members, and some members that come a few nodes later, for prefetching.
    #[inline(always)]
    pub(super) fn nodes_of(&self, run: Run) -> impl Iterator<Item = [&[u32]; 2]> {
        const DISTANCE: usize = 24;
        let mut rest = &self.members[run.first_member..][..run.members];
        self.sizes[run.first_node..][..run.nodes]
            .iter()
            .map(move |&size| {
                let later = rest.get(DISTANCE..DISTANCE + usize::from(size));
                let members;
                (members, rest) = rest.split_at(size.into());
                [members, later.unwrap_or_default()]
            })
    }
}

/// Nothing in it lasts from one call to the next.
pub(crate) struct Workspace {
    /// What a build puts into nodes, or the bodies that a batch has set aside.
    pub(crate) entries: Buffer<Entry>,
    /// The nodes that a partial rebuild replaces.
    pub(crate) opened: Buffer<u32>,
    pub(crate) plan: Plan,
    /// For each record, its row in a batch that scans the tree.
    pub(crate) rows: Buffer<u32>,
    /// The rows of such a batch whose bodies must be inserted again.
    pub(crate) far_rows: Buffer<u32>,
    /// The nodes whose bodies a batch has moved, until their paths are refitted.
    pub(crate) stale: Buffer<u32>,
}

/// What becomes of a workspace's memory after a build.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Memory {
    /// For builds that recur, so that a steady scene does not allocate.
    Keep,
    /// For a single build, whose workspace is half as large as the tree.
    Release,
}

impl Workspace {
    pub(crate) fn new(allocator: Allocator) -> Self {
        Self {
            entries: Buffer::new(allocator),
            opened: Buffer::new(allocator),
            plan: Plan {
                keys: Buffer::new(allocator),
                members: Buffer::new(allocator),
                sizes: Buffer::new(allocator),
                made: Buffer::new(allocator),
                branches: Buffer::new(allocator),
                trunk: Run::default(),
            },
            rows: Buffer::new(allocator),
            far_rows: Buffer::new(allocator),
            stale: Buffer::new(allocator),
        }
    }

    /// Empties the workspace, and makes room for a build over `count` entries.
    #[inline(never)]
    pub(crate) fn start(&mut self, count: usize) -> Result<(), Error> {
        self.entries.clear();
        self.entries.reserve(count)?;
        self.opened.clear();
        let Plan {
            keys,
            members,
            sizes,
            made,
            ..
        } = &mut self.plan;
        keys.clear();
        keys.reserve(count)?;
        members.reserve((2 * count + 1).saturating_sub(members.len()))?;
        // A wide plan has at most a node for every three entries.
        made.reserve((count / 3 + 1).saturating_sub(made.len()))?;
        sizes.reserve((count + 1).saturating_sub(sizes.len()))
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.entries.allocated_bytes()
            + self.opened.allocated_bytes()
            + self.plan.keys.allocated_bytes()
            + self.plan.members.allocated_bytes()
            + self.plan.sizes.allocated_bytes()
            + self.plan.made.allocated_bytes()
            + self.plan.branches.allocated_bytes()
            + self.rows.allocated_bytes()
            + self.far_rows.allocated_bytes()
            + self.stale.allocated_bytes()
    }
}
